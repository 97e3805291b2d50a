//! Themes and fixed options, in scenarios and in the `generate` block.

mod renames;

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::support::{Sandbox, assert_holds, text};

const PARTY: &str = r#"
contract party {
  symbol Person
  symbol Gift
  state { given holds: map<Person, Gift> = {} }
  op swap(a: Person, b: Person) {
    let gift = holds[a]
    set holds[a] = holds[b]
    set holds[b] = gift
  }
  fn held_by(who: Person) -> Gift = holds[who]
  fn has_gift(who: Person) -> bool = holds has who

  generate {
    pool Person = ["Ann", "Bo", "Cy", "Dee"]
    pool Gift = ["red ball", "kite", "drum", "top"]
    pool who = keys(holds)
    theme toys
    theme books { pool Gift = ["Emma", "Moby Dick", "Ulysses"] }
    initial { holds: zip(sample(Person, 3), shuffle(Gift)) }
    1: let pair = sample(holds, 2): swap(pair[0], pair[1])
    1: ask held_by(any)
    options values(holds)
  }
}

scenario one-swap {
  family basic
  theme books
  initial { holds: { "Ann": "Emma", "Bo": "Ulysses" } }
  swap("Ann", "Bo")
  ask held_by("Bo")
  options ["Ulysses", "Moby Dick", "Emma"]
}
"#;

const BOOK: &str = "
rules:
  swapping: When two people swap, each gets the gift that the other held.
operations:
  swap: '{{ a }} swaps with {{ b }}'
questions:
  held_by: Which gift does {{ who }} hold?
  has_gift: Does {{ who }} hold a gift?
";

fn party(edition: u8) -> Sandbox {
    let sandbox = Sandbox::with_suite(PARTY);
    sandbox.replace("suite/suite.yaml", "en, zh, mixed", "en");
    sandbox.replace("suite/suite.yaml", "edition: 1", &format!("edition: {edition}"));
    sandbox.write("suite/templates/en.yaml", BOOK);
    sandbox
}

fn texts<'a>(values: impl IntoIterator<Item = &'a Value>) -> Vec<&'a str> {
    values.into_iter().map(text).collect()
}

#[test]
fn a_release_keeps_the_theme_and_the_options() {
    let sandbox = party(1);
    sandbox.ok("build suite --out release");
    let case = &sandbox.jsonl("release/cases.jsonl")[0];
    assert_eq!(case["theme"], "books");
    assert_eq!(case["options"], json!(["Ulysses", "Moby Dick", "Emma"]));
    sandbox.ok("verify release");
    let source = sandbox.ok("show release one-swap --scn").stdout;
    assert_holds(&source, &["  theme books\n", "  options [\"Ulysses\", \"Moby Dick\", \"Emma\"]\n"]);

    sandbox.replace("release/cases.jsonl", "\"Moby Dick\"", "\"Emma\"");
    sandbox.rehash("release");
    sandbox.refused("verify release", &["appears twice"]);
}

#[test]
fn faulty_themes_and_options_are_errors_at_their_line() {
    let written = r#"options ["Ulysses", "Moby Dick", "Emma"]"#;
    let faults = [
        (
            written,
            r#"options ["Ulysses", "Moby Dick"]"#,
            ":33:",
            "`\"Emma\"`, which is not among the 2 options",
        ),
        (written, r#"options ["Emma"]"#, ":33:", "2 to 26 options, and this one has 1"),
        (written, r#"options ["Emma", "Emma"]"#, ":33:", "appears twice"),
        (written, r#"options ["Emma", 3]"#, ":33:", "expected `Gift`, found `int`"),
        ("  theme books\n", "  theme books; theme toys\n", ":29:", "one line of `theme`"),
        ("theme toys", "theme books", ":19:", "the theme `books` appears twice"),
        ("options values(holds)", "options [1, 2]", ":23:", "expected `Gift`, found `int`"),
        ("options values(holds)", "options holds", ":23:", "must be a collection of `Gift`"),
        ("pair[1])", "pair[1]) options Gift", ":21:", "only a question has options"),
        ("held_by(any)", "held_by(any) options Gift", ":23:", "no question takes these options"),
    ];
    for (old, new, line, message) in faults {
        let sandbox = party(2);
        sandbox.replace("suite/main.scn", old, new);
        sandbox.refused("check suite", &[line, message]);
    }
}

#[test]
fn a_drawn_theme_brings_its_pools_and_a_question_its_options() {
    let sandbox = party(2);
    sandbox.ok("generate suite --count 40 --steps 4..6 --out release");
    sandbox.ok("verify release");
    let mut themes = BTreeSet::new();
    for (row, case) in sandbox.rows("release").iter().zip(sandbox.jsonl("release/cases.jsonl")) {
        let gifts = BTreeSet::from_iter(texts(row["initial_state"]["holds"].as_object().unwrap().values()));
        let pool = match text(&case["theme"]) {
            "books" => BTreeSet::from(["Emma", "Moby Dick", "Ulysses"]),
            _ => BTreeSet::from(["red ball", "kite", "drum", "top"]),
        };
        assert!(gifts.is_subset(&pool), "{case}");
        assert_eq!(BTreeSet::from_iter(texts(case["options"].as_array().unwrap())), gifts);
        themes.insert(text(&case["theme"]).to_string());
    }
    assert_eq!(Vec::from_iter(themes), ["books", "toys"]);
}

#[test]
fn a_shared_pool_that_names_another_follows_the_theme() {
    let sandbox = party(2);
    sandbox.replace("suite/main.scn", "    pool who = keys(holds)\n", "    pool who = take(Person, 1)\n");
    sandbox.replace("suite/main.scn", "theme toys", r#"theme toys { pool Person = ["Xi", "Yan", "Zed"] }"#);
    sandbox.ok("generate suite --count 20 --steps 4..6 --out release");
    for case in sandbox.jsonl("release/cases.jsonl") {
        let asked = &case["steps"].as_array().unwrap().last().unwrap()["args"]["who"];
        assert_eq!(asked, if case["theme"] == "toys" { "Xi" } else { "Ann" });
    }
}

#[test]
fn a_move_has_options_of_its_own_which_must_hold_the_answer() {
    let sandbox = party(2);
    let own = "1: for who in holds: ask held_by(who) options [holds[who], \"Persuasion\"] family own";
    sandbox.replace("suite/main.scn", "1: ask held_by(any)\n    options values(holds)", own);
    sandbox.ok("generate suite --count 10 --steps 4..6 --out release");
    for (row, case) in sandbox.rows("release").iter().zip(sandbox.jsonl("release/cases.jsonl")) {
        assert_eq!(case["options"], json!([row["expected_state"]["answer"], "Persuasion"]));
        assert_eq!(row["family"], "own");
    }
    sandbox.replace("suite/main.scn", "[holds[who], ", "[\"Sanditon\", ");
    sandbox.refused("generate suite --count 10 --out other", &[":22:", "not among the 2 options"]);
}

#[test]
fn the_new_keywords_are_still_free_as_names() {
    let sandbox = Sandbox::with_suite(
        "contract old {
           state { theme: int = 0, options: list<int> = [] }
           op theme(options: int) { set theme = options }
           op options(theme: int) { add options theme }
           generate { pool theme = [1, 2]; 1: theme(any); 1: options(any); family options }
         }
         scenario theme { family theme; theme(3); options(4); expect { theme: 3, options: [4] } }",
    );
    sandbox.replace("suite/suite.yaml", "en, zh, mixed", "en");
    let book = "rules: {all: Do as told.}\noperations:\n  theme: set theme to {{ options }}\n  options: add {{ theme }} to options";
    sandbox.write("suite/templates/en.yaml", book);
    sandbox.ok("generate suite --count 3 --out release");
    assert!(sandbox.jsonl("release/cases.jsonl").iter().all(|case| case.get("theme").is_none()));
}

#[test]
fn a_move_knows_how_many_steps_are_left() {
    let contract = "contract countdown {
      state { left: list<int> = []; noise: int = 0 }
      generate { 1: add left steps_left }
    }
    scenario one { family basic; add left 1 }";
    let sandbox = Sandbox::with_suite(contract);
    sandbox.ok("generate suite --count 3 --steps 4 --out drawn");
    for row in sandbox.rows("drawn") {
        assert!(row["expected_state"]["left"].as_array().unwrap().ends_with(&[3, 2, 1, 0].map(Value::from)));
    }
    sandbox.replace("suite/main.scn", "generate {", "generate { initial { noise: steps_left }\n");
    sandbox
        .refused("generate suite --count 3 --out drawn", &["`steps_left` is not known here", "main.scn:3"]);
}

#[test]
fn another_theme_or_other_options_make_no_other_problem() {
    let sandbox = party(2);
    let twin = PARTY.split_once("scenario one-swap").unwrap().1.replace("theme books", "theme toys");
    let twin =
        twin.replace("Emma", "kite").replace("Ulysses\", \"Moby Dick", "top").replace("Ulysses", "top");
    sandbox.write("suite/twin.scn", format!("scenario twin{twin}"));
    sandbox.ok("build suite --out release");
    assert_eq!(sandbox.ok("coverage release --json").json()["distinct"], 1);
}
