//! `new`, `build`, `check`, `show`, `diff` and the other commands of an author.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::{Sandbox, assert_holds, hashes_in, text};

fn copy_of(suite: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("new demo --from {suite}"));
    sandbox
}

#[test]
fn a_new_suite_takes_one_more_file_and_rewords_nothing() {
    let sandbox = copy_of("reservation-replay");
    sandbox.write("demo/more/a.scn", r#"scenario mine { family list; submit("r1", cancel("x", 1)) }"#);
    sandbox.ok("build demo --out release");
    sandbox.ok("verify release");
    assert_eq!(
        sandbox.jsonl("release/demo.jsonl")[0]["expected_state"]["decisions"][0]["status"],
        "NOT_FOUND"
    );
    sandbox.ok("build reservation-replay --out shipped");
    let diff = sandbox.ok("diff shipped release --json").json();
    assert_eq!(json!([diff["added"], diff["unchanged"]]), json!([["mine-en", "mine-zh", "mine-mixed"], 36]));
    sandbox.refused("new demo", &["`demo` is not empty"]);
}

#[test]
fn the_starter_builds_in_its_own_folder_again_and_again() {
    let sandbox = Sandbox::new();
    sandbox.ok("new .");
    sandbox.ok("build");
    sandbox.ok("build --check");
    sandbox.ok("build --out release");
    sandbox.ok("build . --out release --check");
    assert_eq!(sandbox.rows("release").len(), 6);
}

#[test]
fn build_check_fails_on_any_change_and_writes_nothing() {
    let sandbox = copy_of("patch-contracts");
    sandbox.refused("build demo --check", &["has not been built"]);
    assert!(!sandbox.path("dist").exists());
    sandbox.ok("build demo");
    sandbox.replace("dist/demo/demo.csv", "sms", "smz");
    sandbox.refused("build demo --check", &["these differ: `demo.csv`"]);
    sandbox.ok("build demo");
    let built = hashes_in(&sandbox.path("dist"));
    sandbox.replace("demo/scenarios.scn", "keep route", "keep note");
    sandbox.refused("build demo --check", &["`cases.jsonl`", "`manifest.json`"]);
    sandbox.replace("demo/scenarios.scn", "keep note", "keep nothing");
    sandbox.refused("build demo", &["unknown field `nothing`"]);
    assert_eq!(hashes_in(&sandbox.path("dist")), built);
}

#[test]
fn a_changed_rule_is_stopped_by_expect_and_shown_by_diff() {
    let sandbox = copy_of("reservation-replay");
    sandbox.ok("build demo --out before");
    sandbox.replace(
        "demo/contract.scn",
        "b.start < end and start < b.end",
        "b.start <= end and start <= b.end",
    );
    sandbox.refused("build demo --out after", &["`touching-ends` expects", "traces.scn:"]);
    assert_holds(&sandbox.run("show demo touching-ends").with_status(1).stdout, &["CONFLICT"]);
    let source = sandbox.read("demo/traces.scn");
    let parts =
        source.split("  expect {").map(|part| part.split_once("\n  }\n").map_or(part, |(_, after)| after));
    sandbox.write("demo/traces.scn", parts.collect::<String>());
    sandbox.ok("build demo --out after");
    let printed = sandbox.ok("diff before after").stdout;
    assert!(printed.starts_with("SAME PROMPT, NEW ANSWER: 12 rows\n  touching-ends-en:"), "{printed}");
    sandbox.run("diff before after/demo.csv --check").with_status(1);
    sandbox.ok("diff after after/demo.csv --check");
}

#[test]
fn diff_tells_each_kind_of_change_apart() {
    let sandbox = Sandbox::with_release("patch-contracts");
    let mut rows = sandbox.rows("release");
    rows[0]["prompt"] = json!("new words");
    (rows[1]["prompt"], rows[1]["expected_state"]["active"]) = (json!("other words"), json!(false));
    (rows[2]["id"], rows[2]["expected_state"]["tags"][1]) = (json!("moved"), json!("z"));
    rows[3]["family"] = json!("other");
    sandbox.write_jsonl("changed.jsonl", rows);
    let expected = json!({
        "same_prompt_new_answer": [{"id": "moved", "old_id": "last-write-mixed", "path": "tags[1]", "old": "beta", "new": "z"}],
        "new_prompt_new_answer": [{"id": "last-write-zh", "path": "active", "old": true, "new": false}],
        "reworded": ["last-write-en"], "relabelled": ["negation-en"], "added": [], "removed": ["last-write-mixed"], "unchanged": 32,
    });
    assert_eq!(sandbox.ok("diff release changed.jsonl --json").json(), expected);
}

#[test]
fn given_wording_is_taken_by_id_and_all_else_is_derived() {
    let sandbox = Sandbox::with_release("patch-contracts");
    let mut rows = sandbox.rows("release");
    rows.iter_mut().for_each(|row| {
        (row["preamble"], row["instruction"]) = (json!("Rules."), json!(format!("Do {}.", row["id"])))
    });
    let build = |rows: &[Value]| {
        sandbox.write_jsonl("rows.jsonl", rows.iter().rev().cloned());
        sandbox.run("build patch-contracts --wording rows.jsonl --out rebuilt")
    };
    build(&rows).with_status(0);
    sandbox.ok("verify rebuilt");
    let first = &sandbox.rows("rebuilt")[0];
    assert!(
        text(&first["prompt"]).starts_with("Rules.\n")
            && text(&first["prompt"]).ends_with("Do \"last-write-en\".")
    );
    let hash = crate::support::sha256(sandbox.read("rows.jsonl").as_bytes());
    assert_eq!(
        sandbox.json("rebuilt/manifest.json")["wording"],
        json!({"by": null, "taken_as_given": true, "sha256": hash})
    );
    sandbox.ok("build patch-contracts --wording rebuilt/patch_contracts.csv --out again");
    assert_eq!(sandbox.rows("again"), sandbox.rows("rebuilt"));

    rows[0]["id"] = json!("stranger");
    rows[1]["expected_state"]["route"] = json!("none");
    rows[2]["initial_state"]["active"] = json!(false);
    let faults = [
        "`stranger` is not one",
        "missing: `last-write-en`",
        "`last-write-zh` has another `expected_state`",
        "another `initial_state`",
    ];
    assert_holds(&build(&rows).with_status(1).stderr, &faults);
}

#[test]
fn a_formula_stops_the_build_until_the_suite_chooses() {
    let sandbox =
        Sandbox::with_suite("contract c { state { n: int = 0 } } scenario s { family f; set n = 1 }");
    sandbox.write("suite/templates/en.yaml", "joiners: {line: '- {{ step }}'}");
    sandbox.refused("check suite", &["the `instruction` of `s-en` as a formula", "csv_formulas"]);
    let settings = sandbox.read("suite/suite.yaml");
    for (choice, cell) in [("keep", ",\"- "), ("escape", ",\"'- ")] {
        sandbox.write("suite/suite.yaml", format!("{settings}csv_formulas: {choice}"));
        sandbox.ok("build suite --out release");
        sandbox.ok("verify release");
        assert_holds(&sandbox.read("release/test.csv"), &[cell]);
        assert_eq!(sandbox.json("release/manifest.json")["csv_formulas"], choice);
    }
}

#[test]
fn two_scenarios_may_not_share_a_prompt() {
    let sandbox = Sandbox::with_suite(
        "contract c { state { n: int? = 0 } } scenario a { family f; clear n } scenario b { family g; clear n }",
    );
    sandbox.refused("build suite --out release", &["`b` has the same prompt as `a`"]);
    assert!(!sandbox.path("release").exists());
}

#[test]
fn show_gives_each_step_its_wording_effect_and_result() {
    let shown = Sandbox::new().ok("show ledger partial-capture --lang zh").stdout;
    let parts = [
        "step 2: send(\"k2\", capture(\"h1\", 250))\n  zh      2. ",
        "  effect  accounts[\"ana\"].balance.held: 600 -> 350\n",
        "  effect  holds[\"h1\"].remaining: 600 -> 350\n",
        "  result  EXCEEDS_HOLD\n",
        "--- prompt (zh) ---",
        "--- answer ---",
        "capture-closes-hold:",
    ];
    assert_holds(&shown, &parts);
    assert!(!shown.contains("(en)"));
    Sandbox::new().refused("show ledger partial-captur", &["did you mean `partial-capture`?"]);
}

#[test]
fn check_json_gives_places_to_an_editor() {
    let sandbox = Sandbox::with_suite(
        "contract c { state { 名字: text = \"\" } }\nscenario s { family f; set 名字 = 1 }",
    );
    let expected = json!({"ok": false, "diagnostics": [{
        "message": "expected `text`, found `int`", "hint": "put it in double quotes", "file": "suite/main.scn",
        "line": 2, "column": 33, "end_line": 2, "end_column": 34,
    }], "warnings": [], "phrasings": {}});
    assert_eq!(sandbox.run("check suite --json").with_status(1).json(), expected);
    sandbox.replace("suite/main.scn", "= 1", "= \"1\"");
    let report = sandbox.ok("check suite --json").json();
    assert_eq!(json!([report["ok"], report["diagnostics"], report["warnings"]]), json!([true, [], []]));
}

#[test]
fn watch_checks_again_after_each_change() {
    let sandbox = copy_of("boxes");
    let mut watcher = sandbox
        .command("check demo --watch --json")
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(watcher.stdout.take().unwrap()).lines().map(Result::unwrap);
    let first = lines.next();
    sandbox.replace("demo/templates/zh.yaml", "拿走 {{ item }}", "拿走它");
    let broken = lines.find(|line| line.contains("read alike"));
    sandbox.replace("demo/templates/zh.yaml", "拿走它", "拿走 {{ item }}");
    let mended = lines.find(|line| line.contains("\"ok\":true"));
    watcher.kill().and_then(|()| watcher.wait()).unwrap();
    assert!(broken.is_some() && mended == first);
}

#[test]
fn completions_and_usage() {
    let sandbox = Sandbox::new();
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert_holds(&sandbox.ok(&format!("completions {shell}")).stdout, &["generate", "expose"]);
    }
    for usage in ["", "biuld", "verify", "generate boxes --out x"] {
        assert_eq!(sandbox.run(usage).with_status(2).stdout, "");
    }
    sandbox.refused("build", &["there is no `suite.yaml` here", "patch-contracts"]);
}

#[test]
fn a_new_suite_builds_whatever_its_folder_and_wherever_its_books_were() {
    let sandbox =
        Sandbox::with_suite("contract c { state { n: int = 0 } }\nscenario s { family f; set n = 1 }");
    sandbox.write("books/notes.txt", "");
    sandbox.write("suite/suite.yaml", sandbox.read("suite/suite.yaml") + "phrasebooks: ../books\n");
    sandbox.ok("check suite");
    sandbox.ok("new elsewhere/Cases --from suite");
    sandbox.ok("check elsewhere/Cases");
}
