//! What `navigate` draws.

use serde_json::Value;

use super::NAVIGATE;
use super::sample::{Case, assert_between, best_guess};
use crate::models::navigate::end_of;

fn directions(case: &Case) -> &[Value] {
    case.split_question().0
}

fn paces(case: &Case) -> impl Iterator<Item = i64> {
    directions(case).iter().filter_map(|step| step["args"]["paces"].as_i64())
}

#[test]
fn a_miss_is_near_and_has_the_parity_of_a_return() {
    for case in &NAVIGATE.cases {
        let (east, north) = end_of(directions(case));
        assert!(east % 2 == 0 && north % 2 == 0 && east.abs().max(north.abs()) <= 8, "{east}, {north}");
    }
}

#[test]
fn neither_counting_nor_the_last_step_gives_the_answer() {
    let last = |case: &Case| directions(case).last().unwrap().clone();
    for (feature, passes) in [
        ("the sum of the paces", best_guess(&NAVIGATE, |case| paces(case).sum::<i64>() % 4)),
        ("the number of moves", best_guess(&NAVIGATE, |case| paces(case).count())),
        ("the last kind of step", best_guess(&NAVIGATE, |case| last(case)["op"].to_string())),
        ("the last number", best_guess(&NAVIGATE, |case| paces(case).last())),
    ] {
        assert_between(feature, passes, 50.0, 57.0);
    }
}

#[test]
fn the_turns_and_the_first_half_of_the_walk_are_needed() {
    let unturned = |case: &Case| case.without(|step| step["op"] == "turn" || step["op"] == "turn_around");
    assert_between("with no turn", NAVIGATE.share(|case| case.is_passed_by(&unturned(case))), 45.0, 55.0);
    let second_half = NAVIGATE.share(|case| case.is_passed_by(&case.steps[case.steps.len() / 2..]));
    assert_between("the second half", second_half, 45.0, 55.0);
}
