//! A release stays readable, even if its suite would now be refused.

use serde_json::json;

use super::*;

/// `tests/released/loose` was built by scenc 0.1.0. It mixes units, and a local set holds a repeat.
fn loose_release() -> Sandbox {
    Sandbox::with_copy_in("release", "tests/released/loose")
}

#[track_caller]
fn assert_scores(sandbox: &Sandbox) {
    sandbox.respond("release", "right.jsonl", |row| row["expected_state"].to_string());
    assert_holds(&sandbox.ok("score release right.jsonl").stdout, &["100"]);
    sandbox.respond("release", "wrong.jsonl", |_| json!({"t": 1, "n": 1}).to_string());
    sandbox.ok("score release wrong.jsonl");
}

#[test]
fn a_release_of_a_contract_that_is_now_refused_verifies_and_scores() {
    let sandbox = loose_release();
    sandbox.ok("verify release");
    assert_scores(&sandbox);
    let source = sandbox.read("release/contract.scn") + "scenario s { family f; go() }";
    suite(1, &source).refused("check suite", &["expected `Timeout`, found `Delay`"]);
}

#[test]
fn a_release_opens_however_it_mixed_units() {
    for mixed in
        ["0 + (if n == 0 { d + 1 } else { t })", "max(d + 1, t)", "d * 2 - 4 seconds", "sum([n + 1, d, t])"]
    {
        let sandbox = loose_release();
        sandbox.replace("release/contract.scn", "d + 1 minute", mixed);
        sandbox.rehash("release");
        sandbox.ok("verify release");
    }
}

/// Each loop gave the release's `n` of 3 when filters ran between the turns of the body.
#[test]
fn a_release_with_a_wrong_answer_fails_to_verify_and_still_scores() {
    for (body, problem) in [
        ("for x in [1, 2, 3, 4] where n < 3 { set n += 1 }", "is not the answer that the steps give"),
        ("for x in [1, 0] where n == 0 and 1 / x == 1 { set n = 3 }", "division by zero"),
    ] {
        let sandbox = loose_release();
        sandbox.replace("release/contract.scn", "set n = len(s)", body);
        sandbox.rehash("release");
        sandbox.refused("verify release", &[problem]);
        assert_scores(&sandbox);
    }
}
