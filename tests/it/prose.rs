//! Phrasings that read as prose.

mod forms;
mod macros;
mod names;
mod style;
mod surroundings;
mod themes;

use crate::support::{Sandbox, text};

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
  generate {
    pool Person = ["Ann", "Bo", "Cy", "Dee"]
    pool Gift = ["ball", "kite", "drum", "red vase"]
    initial { holds: zip(sample(Person, 3), shuffle(Gift)) }
    1: let pair = sample(holds, 2): swap(pair[0], pair[1])
    1: for who in holds: ask held_by(who)
  }
}
"#;

const THREE_SWAPS: &str = r#"swap("Ann", "Bo"); swap("Bo", "Cy"); swap("Cy", "Ann"); ask held_by("Bo")"#;

/// A book with no rules, whose steps run on in one paragraph.
const STORY: &str = r#"rules: none
layout: "{{ instruction }}"
style: {quotes: where-needed}
joiners: {line: "{{ step }}", between_steps: " "}
initial: "{% for who, gift in holds | items %}{{ who }} has the {{ gift }}. {% endfor %}"
operations:
  swap: "{{ a }} swaps with {{ b }}"
questions:
  held_by: What does {{ who }} have?
"#;

/// An edition-2 suite in one language, whose one scenario has these lines.
fn suite(contract: &str, lines: &str, language: &str, book: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let settings =
        format!("edition: 2\nname: test\nversion: 1.0.0\nlicence: Apache-2.0\nlanguages: [{language}]\n");
    sandbox.write("suite/suite.yaml", settings);
    sandbox.write("suite/main.scn", format!("{contract}\nscenario one {{\n  family basic\n  {lines}\n}}\n"));
    sandbox.write(&format!("suite/templates/{language}.yaml"), book);
    sandbox
}

/// [`STORY`] with one part replaced.
fn party(lines: &str, old: &str, new: &str) -> Sandbox {
    assert!(STORY.contains(old));
    suite(PARTY, lines, "en", &STORY.replace(old, new))
}

impl Sandbox {
    /// The prompt of the suite's first row.
    #[track_caller]
    fn first_prompt(&self) -> String {
        self.ok("build suite --out release");
        text(&self.rows("release")[0]["prompt"]).into()
    }

    /// How many phrasings are not proved.
    #[track_caller]
    fn unproved(&self) -> u64 {
        let counts = &self.ok("check suite --json").json()["phrasings"]["test"];
        counts["tested"].as_u64().unwrap() + counts["untested"].as_u64().unwrap()
    }
}
