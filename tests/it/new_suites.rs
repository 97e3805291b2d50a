//! `boxes` and `ledger` go through every command with no code that knows of them.

use serde_json::json;

use crate::models;
use crate::support::{Sandbox, files_in, repo};

fn goes_through_every_command(suite: &str, transforms: &str) {
    let sandbox = Sandbox::with_release(suite);
    sandbox.ok(&format!("vary {suite} --transform {transforms} --count 2 --out varied"));
    sandbox.ok(&format!("generate {suite} --count 150 --steps 3..25 --out drawn"));
    for (release, fewest_rows) in [("release", 33), ("varied", 100), ("drawn", 450)] {
        sandbox.ok(&format!("verify {release}"));
        assert!(models::agree(&sandbox, release, suite) >= fewest_rows);
        sandbox.respond(release, "right.jsonl", |row| row["expected_state"].to_string());
        let report = sandbox.ok(&format!("score {release} right.jsonl --json")).json();
        assert_eq!(report["passed"], report["total"]);
    }
    let coverage = sandbox.ok(&format!("coverage {suite} --json")).json();
    assert!(coverage["mistakes"].as_array().unwrap().len() >= 4);
    for gap in ["unexposed_mistakes", "unreached_operations", "unreached_statuses", "passed_by_doing_nothing"]
    {
        assert_eq!(coverage[gap], json!([]), "{gap}");
    }
}

#[test]
fn boxes() {
    goes_through_every_command("boxes", "rename swap rename+swap");
}

#[test]
fn ledger() {
    goes_through_every_command("ledger", "rename shift rename+shift");
}

#[test]
fn each_question_is_scored_by_its_own_type() {
    let sandbox = Sandbox::with_release("boxes");
    sandbox.respond("release", "four.jsonl", |_| r#"{"answer": 4}"#.into());
    let report = sandbox.ok("score release four.jsonl --json").json();
    assert_eq!(report["verdicts"], json!({"pass": 3, "parse": 0, "schema": 30, "value": 0, "error": 0}));
    assert!(sandbox.read("release/README.md").contains("Where `count` is asked: `answer: int(0..)`"));
}

#[test]
fn the_compiler_knows_no_benchmark() {
    for (path, bytes) in files_in(&repo("src")) {
        let source = String::from_utf8(bytes).unwrap();
        for word in ["delay_minutes", "booking", "CONFLICT", "move_all", "authorise", "ledger", "\"boxes\""] {
            assert!(!source.contains(word), "{path} holds {word}");
        }
    }
}
