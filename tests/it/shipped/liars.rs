//! What `liars` draws.

use serde_json::Value;

use super::LIARS;
use super::sample::{Case, assert_between, best_guess};

fn accusations(claims: &[Value]) -> usize {
    claims.iter().filter(|claim| claim["args"]["claim"] == "liar").count()
}

fn known_kinds(case: &Case) -> Vec<String> {
    case.initial["kinds"].as_object().unwrap().values().map(Value::to_string).collect()
}

#[test]
fn counting_the_accusations_does_not_give_the_answer() {
    for skipped in [0, 6, 9, 11] {
        let parity = |case: &Case| accusations(&case.split_question().0[skipped..]) % 2;
        let passes = best_guess(&LIARS, |case| (known_kinds(case), parity(case)));
        assert_between(&format!("the parity after {skipped} claims"), passes, 50.0, 57.0);
    }
}

#[test]
fn the_claim_that_brings_in_the_asked_person_does_not_give_the_answer() {
    let first_mention = |case: &Case| {
        let (claims, question) = case.split_question();
        let who = &question["args"]["who"];
        let mut claims = claims.iter().map(|claim| &claim["args"]);
        let claim = claims.find(|claim| claim["speaker"] == *who || claim["subject"] == *who).unwrap();
        (claim["speaker"] == *who, claim["claim"].to_string())
    };
    assert_between("the claim", best_guess(&LIARS, first_mention), 50.0, 55.0);
}
