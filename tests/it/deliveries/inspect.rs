//! `show` and `diff` on conversations.

use serde_json::json;

use super::cloakroom;
use crate::support::assert_holds;

#[test]
fn show_prints_the_conversation_with_its_reference_calls() {
    let sandbox = cloakroom("");
    sandbox.ok("build suite --deliver tools --out release");
    let shown = sandbox.ok("show suite counted-en --deliver tools").stdout;
    let reply = "[assistant]\nlist_pegs {} -> []\nassign {\"guest\": \"Cy\", \"number\": 1} -> null\n{\"result\": \"HUNG\"}\n";
    assert_holds(&shown, &["--- tools (en) ---", "[system]\n", "[user, turn 4]\n", reply, "{\"result\": 1}"]);
    let conversation = |shown: &str| shown[shown.find("--- tools").unwrap()..].to_string();
    assert_eq!(conversation(&sandbox.ok("show release counted-en").stdout), conversation(&shown));
    let refused = sandbox.run("show release counted --deliver turns").with_status(2);
    assert_holds(&refused.stderr, &["was written with `--deliver tools`"]);
}

#[test]
fn diff_notices_the_delivery_the_tools_and_the_messages() {
    let sandbox = cloakroom("");
    sandbox.ok("build suite --deliver tools --out old");
    let diff = |flags: &str| {
        sandbox.ok(&format!("build suite {flags} --out new"));
        sandbox.run("diff old new --check --json").with_status(1).json()
    };
    let turns = diff("--deliver turns");
    assert_eq!(turns["delivery"], json!([r#"`deliver` was "tools", and is "turns""#]));
    assert_eq!(turns["reworded"].as_array().unwrap().len(), 6);

    sandbox.replace("suite/templates/en.yaml", "Gives a guest a peg.", "Hands out a peg.");
    let described = diff("--deliver tools");
    assert_eq!(
        described["delivery"],
        json!(["in `en`, the tool `assign` has another description or schema"])
    );
    assert_eq!(described["unchanged"], 6);

    sandbox.replace("new/cloakroom.jsonl", r#""turns": ["1. \"Ed"#, r#""turns": ["1. \"Flo"#);
    assert_eq!(
        sandbox.ok("diff old/cloakroom.csv new/cloakroom.jsonl --json").json()["reworded"],
        json!(["known-en", "known-zh"])
    );
}

#[test]
fn diff_notices_another_reply_on_the_way_to_the_same_answer() {
    let sandbox = cloakroom("deliver: turns\n");
    sandbox.ok("build suite --out old");
    sandbox.replace("suite/main.scn", "return HUNG", "return FULL");
    sandbox.ok("build suite --out new");
    let change = r#"counted-en: `turns[0].reply` was {"result": "HUNG"}, and is {"result": "FULL"}"#;
    assert_holds(&sandbox.ok("diff old new").stdout, &["SAME PROMPT, NEW ANSWER: 4 rows", change]);
}

#[test]
fn a_strangers_columns_of_the_same_names_are_passed_over() {
    let sandbox = cloakroom("");
    sandbox.ok("build suite --out release");
    let mut rows = sandbox.rows("release");
    for row in &mut rows {
        row["turns"] = json!(3);
        row["messages"] = json!("none");
    }
    sandbox.write_jsonl("rows.jsonl", rows);
    sandbox.ok("diff release rows.jsonl --check");
    sandbox.ok("build suite --wording rows.jsonl --out given");
}
