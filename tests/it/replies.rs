//! Replies as text, and as the letter of an option.

mod choice;
mod commands;
mod text;

use serde_json::{Value, json};

use crate::support::{Sandbox, repo, text};

const PARTY: &str = r#"contract party {
  symbol Person
  symbol Gift
  state { given holds: map<Person, Gift> = { "Ann": "ball", "Bo": "kite", "Cy": "drum" } }
  op swap(a: Person, b: Person) {
    let gift = holds[a]
    set holds[a] = holds[b]
    set holds[b] = gift
  }
  fn held_by(who: Person) -> Gift = holds[who]
  fn gifts() -> list<Gift> = values(holds)
  mistake one-way breaks task {
    op swap(a: Person, b: Person) { set holds[a] = holds[b] }
  }
  generate {
    pool Person = ["Ann", "Bo", "Cy", "Dee", "Eli", "Flo"]
    pool Gift = ["ball", "kite", "drum", "red vase", "hat", "pen"]
    initial { holds: zip(sample(Person, 6), shuffle(Gift)) }
    1: let pair = sample(holds, 2): swap(pair[0], pair[1])
    1: for who in holds: ask held_by(who)
  }
}
"#;

const PARTY_BOOK: &str = r#"style: {quotes: where-needed}
layout: "{{ preamble }}\n{{ instruction }}"
initial: "{% for who, gift in holds | items %}{{ who }} has {{ gift }}. {% endfor %}"
operations:
  swap: "{{ a }} swaps with {{ b }}"
questions:
  held_by: What does {{ who }} have?
  gifts: What does each have?
"#;

/// Bo ends with the ball, and keeps the kite under the mistake `one-way`.
const ONE_SWAP: &str = r#"swap("Ann", "Bo"); ask held_by("Bo")"#;

/// A suite whose one scenario has these lines, and whose English book ends with `more`.
fn party(reply: &str, lines: &str, more: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let settings = "edition: 2\nname: test\nversion: 1.0.0\nlicence: MIT\nlanguages: [en]\n";
    sandbox.write("suite/suite.yaml", format!("{settings}reply: {reply}\n"));
    sandbox.write("suite/main.scn", format!("{PARTY}\nscenario one {{\n  family basic\n  {lines}\n}}\n"));
    sandbox.write("suite/templates/en.yaml", format!("{PARTY_BOOK}{more}"));
    sandbox
}

/// The suite that the two scorers are compared on, in `suite/`. It asks for each kind of answer.
fn shop() -> Sandbox {
    Sandbox::with_copy_in("suite", "tests/scorers/words")
}

impl Sandbox {
    #[track_caller]
    fn only_row(&self) -> Value {
        self.ok("build suite --out release");
        self.rows("release").remove(0)
    }

    /// Scores each reply to one row of `release` as a run of its own, and gives that row's result in each.
    #[track_caller]
    fn results_of(&self, id: &str, replies: &[&str], reading: &str) -> Vec<Value> {
        let rows = self.rows("release");
        let run = |(run, reply): (usize, &&str)| {
            let record = |row: &Value| {
                let response = if row["id"] == id { reply } else { text(&row["target"]) };
                json!({"id": row["id"], "run": run, "response": response})
            };
            rows.iter().map(record).collect::<Vec<_>>()
        };
        self.write_jsonl("responses.jsonl", replies.iter().enumerate().flat_map(run));
        let report = self.ok(&format!("score release responses.jsonl --json --read {reading}")).json();
        let result = |run: &Value| {
            let mut listed = ["failures", "results"].into_iter().flat_map(|key| run[key].as_array().unwrap());
            listed.find(|result| result["id"] == id).unwrap().clone()
        };
        report["runs"].as_array().unwrap_or(&vec![report.clone()]).iter().map(result).collect()
    }

    #[track_caller]
    fn verdicts_of(&self, replies: &[&str]) -> Vec<String> {
        self.results_of("one-en", replies, "strict")
            .iter()
            .map(|result| text(&result["verdict"]).into())
            .collect()
    }
}

#[test]
fn each_reply_of_the_shared_table_gets_its_verdict() {
    let table: Value =
        serde_json::from_slice(&std::fs::read(repo("tests/scorers/words.json")).unwrap()).unwrap();
    let sandbox = shop();
    for (reply, cases) in table.as_object().unwrap() {
        sandbox.ok(&format!("build suite --reply {reply} --out release"));
        let release = scenc::Release::open(sandbox.path("release")).unwrap();
        let rules = release.rules().unwrap();
        let items: Vec<scenc::Item> = release.items().unwrap().map(Result::unwrap).collect();
        for case in cases.as_array().unwrap() {
            let item = items.iter().find(|item| item.id == case[2]).unwrap();
            for (at, reading) in [scenc::ReadMode::Strict, scenc::ReadMode::Final].into_iter().enumerate() {
                assert_eq!(
                    json!(rules.judge(item, text(&case[3]), reading).unwrap().verdict),
                    case[at],
                    "{case}"
                );
            }
        }
    }
}
