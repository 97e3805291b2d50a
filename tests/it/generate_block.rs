//! The language of the `generate` block.

use serde_json::Value;

use crate::support::{Sandbox, assert_holds, text};

const WORDING: &str = "rules:\n  adding: Bumping adds to n, and the end doubles it.\n\
    operations:\n  bump: add {{ by }} to n\n  end: reach the end\n\
    questions:\n  twice: What is twice n?\n  is_over: Is n over {{ limit }}?\n";

/// An English suite of this edition.
fn suite(edition: u8, source: &str, wording: &str) -> Sandbox {
    let sandbox = Sandbox::with_suite(source);
    sandbox.replace("suite/suite.yaml", "edition: 1", &format!("edition: {edition}"));
    sandbox.replace("suite/suite.yaml", "[en, zh, mixed]", "[en]");
    if !wording.is_empty() {
        sandbox.write("suite/templates/en.yaml", wording);
    }
    sandbox
}

fn counter(edition: u8, block: &str) -> Sandbox {
    let source = format!(
        "contract counter {{
           state {{ n: int = 1 }}
           op bump(by: int(1..50)) {{ set n += by }}
           op end() {{ set n = n * 2 }}
           fn twice() -> int = 2 * n
           fn is_over(limit: int(0..150)) -> bool = n > limit
           generate {{\n{block}\n}}
         }}"
    );
    suite(edition, &source, WORDING)
}

fn asks(row: &Value) -> bool {
    row["expected_state"].get("answer").is_some()
}

#[test]
fn a_release_mixes_scenarios_that_ask_with_ones_that_do_not() {
    for edition in [1, 2] {
        let sandbox = counter(edition, "3: bump(any); 1: end(); 1: ask twice(); 3: end");
        sandbox.ok("generate suite --count 200 --steps 4 --relevant 2 --out drawn");
        let rows = sandbox.rows("drawn");
        let asking = rows.iter().filter(|row| asks(row)).count();
        assert!((25..=75).contains(&asking), "{asking} of 200 ask");
        assert!(rows.iter().all(|row| text(&row["prompt"]).contains("What is twice n?") == asks(row)));
        assert!(rows.iter().any(|row| text(&row["prompt"]).contains("each the end")));
        let answers = ["- The final state: `n: int`", "- Where `twice` is asked: `answer: int`"];
        assert_holds(&sandbox.read("drawn/README.md"), &answers);
        sandbox.ok("verify drawn");
        sandbox.respond("drawn", "right.jsonl", |row| row["expected_state"].to_string());
        assert_holds(&sandbox.ok("score drawn right.jsonl").stdout, &["200/200"]);
        for target in ["inspect", "lm-eval"] {
            sandbox.ok(&format!("export drawn --to {target} --out {target}"));
        }
    }
}

#[test]
fn end_is_refused_where_it_cannot_work() {
    counter(2, "1: for k in range(1, 3): end").refused("check suite", &["`end` takes no `for`"]);
    let source = "contract c { state { given n: int = 0 }; fn twice() -> int = 2 * n; generate { 1: end } }";
    suite(2, source, "").refused("check suite", &["would ask for nothing", "main.scn:1:"]);
}
