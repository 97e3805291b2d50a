//! What `patch-contracts` draws.

use serde_json::{Value, json};

use super::PATCHES;
use super::sample::{Case, assert_between, items, percent};
use crate::support::text;

/// The condition of this step, if it has one, on the state that it meets.
fn holds(case: &Case, at: usize) -> Option<bool> {
    let mut probe = case.steps[at].clone();
    probe.get("test")?;
    probe["then"] = json!([{"op": "set", "field": "held", "values": [true]}]);
    probe["else"] = json!([]);
    Some(case.replay(&[&case.steps[..at], &[probe]].concat())["held"] == true)
}

fn tests_a_null_field(case: &Case, at: usize) -> bool {
    let step = &case.steps[at];
    step["op"] == "if" && case.before(at)[text(&step["field"])].is_null()
}

#[test]
fn no_kind_of_step_can_be_ignored_even_if_branches_are_spared() {
    for kind in ["set", "correct", "add", "remove", "clear", "if"] {
        let share = PATCHES.share(|case| case.is_passed_by(&case.without(|step| step["op"] == kind)));
        assert_between(kind, share, 0.0, if kind == "if" { 35.0 } else { 60.0 });
    }
}

#[test]
fn conditions_go_both_ways_and_neither_branch_can_be_taken_blindly() {
    let outcomes = PATCHES.steps().filter_map(|(case, at)| holds(case, at));
    assert_between("true", percent(outcomes), 40.0, 60.0);
    for branch in ["then", "else"] {
        let blindly =
            |step: &Value| step.get(branch).map_or(vec![step.clone()], |steps| items(steps).to_vec());
        let passes =
            |case: &Case| case.is_passed_by(&case.steps.iter().flat_map(blindly).collect::<Vec<_>>());
        assert_between(branch, PATCHES.share(passes), 0.0, 45.0);
    }
}

#[test]
fn conditions_compare_with_null_and_meet_fields_that_are_null() {
    let compares = |step: &Value| step["op"] == "if" && step["value"].is_null();
    assert_between("with null", PATCHES.share(|case| case.steps.iter().any(compares)), 35.0, 100.0);
    let meets = |case: &Case| case.has_step(|at| tests_a_null_field(case, at));
    assert_between("a null field", PATCHES.share(meets), 35.0, 100.0);
    for test in ["==", "!=", "<", "<=", ">", ">="] {
        let is_this = |step: &Value| step["test"] == test && !step["value"].is_null();
        let meets =
            |case: &Case| case.has_step(|at| is_this(&case.steps[at]) && tests_a_null_field(case, at));
        assert_between(test, PATCHES.share(meets), 1.0, 100.0);
    }
}

#[test]
fn every_correction_changes_what_an_earlier_step_wrote() {
    let corrections: Vec<_> =
        PATCHES.steps().filter(|(case, at)| case.steps[*at]["op"] == "correct").collect();
    assert!(corrections.len() > PATCHES.cases.len());
    for (case, at) in corrections {
        let field = text(&case.steps[at]["field"]);
        assert_ne!(case.before(at)[field], case.steps[at]["value"]);
        // With the field blanked, any write to it shows, even of the value that it had.
        let mut blanked = case.initial.clone();
        blanked[field] = json!("unwritten");
        let was_written = case.with_initial(blanked).before(at)[field] != "unwritten"
            || (1..=at).any(|earlier| case.before(earlier)[field] != case.initial[field]);
        assert!(was_written, "{:?}", case.steps);
    }
}
