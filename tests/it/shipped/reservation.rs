//! What `reservation-replay` draws.

use std::collections::BTreeSet;

use serde_json::Value;

use super::sample::{Case, assert_between, int, items, percent};
use super::{RESERVATIONS, assert_tells_little};
use crate::support::text;

fn status(case: &Case, at: usize) -> &str {
    text(&case.answer["decisions"][at]["status"])
}

fn change(case: &Case, at: usize) -> &Value {
    &case.steps[at]["args"]["change"]
}

/// Whether a step expects a revision that the booking had until an earlier step replaced it.
fn is_outdated(case: &Case, at: usize) -> bool {
    let expected = &change(case, at)["args"];
    let replaced_it = |earlier: usize| {
        let args = &change(case, earlier)["args"];
        status(case, earlier) == "REPLACED"
            && args["id"] == expected["id"]
            && args["revision"] == expected["revision"]
    };
    let is_newer = |booking: &Value| {
        booking["id"] == expected["id"] && int(&booking["revision"]) > int(&expected["revision"])
    };
    status(case, at) == "STALE_REVISION"
        && (0..at).any(replaced_it)
        && items(&case.before(at)["bookings"]).iter().any(is_newer)
}

fn submits_a_proposal(case: &Case, at: usize) -> bool {
    let step = &case.steps[at];
    let proposed_it = |earlier: &Value| earlier["op"] == "propose" && earlier["args"] == step["args"];
    step["op"] == "submit" && case.steps[..at].iter().any(proposed_it)
}

#[test]
fn revisions_are_often_truly_outdated() {
    let share = RESERVATIONS.share(|case| case.has_step(|at| is_outdated(case, at)));
    assert_between("scenarios", share, 35.0, 100.0);
}

#[test]
fn proposals_of_every_kind_are_submitted_and_meet_every_outcome() {
    let submitted = || RESERVATIONS.steps().filter(|(case, at)| submits_a_proposal(case, *at));
    let kinds = || submitted().map(|(case, at)| (&change(case, at)["op"], status(case, at)));
    assert_tells_little("the kind of change", kinds(), 65.0);
    let seen: BTreeSet<String> = kinds().map(|(kind, status)| format!("{} {status}", text(kind))).collect();
    for (kind, statuses) in [
        ("create", "CREATED EXISTS CONFLICT"),
        ("replace", "REPLACED NOT_FOUND STALE_REVISION CONFLICT"),
        ("cancel", "CANCELLED NOT_FOUND STALE_REVISION"),
    ] {
        assert!(statuses.split(' ').all(|status| seen.contains(&format!("{kind} {status}"))), "{seen:?}");
    }
}

#[test]
fn no_id_revision_or_kind_of_change_gives_the_status_away() {
    for part in ["/args/request", "/args/change/op", "/args/change/args/id", "/args/change/args/revision"] {
        let submissions = RESERVATIONS.steps().filter(|(case, at)| case.steps[*at]["op"] == "submit");
        let outcomes =
            submissions.filter_map(|(case, at)| Some((case.steps[at].pointer(part)?, status(case, at))));
        assert_tells_little(part, outcomes, 50.0);
    }
}

#[test]
fn few_intervals_are_invalid_and_none_runs_back_by_more_than_one() {
    let lengths: Vec<i64> = (RESERVATIONS.steps().map(|(case, at)| &change(case, at)["args"]))
        .filter_map(|args| Some(int(args.get("end")?) - int(&args["start"])))
        .collect();
    assert_eq!(lengths.iter().min(), Some(&-1));
    assert_between("empty", percent(lengths.iter().map(|&length| length == 0)), 1.0, 4.0);
    assert_between("reversed", percent(lengths.iter().map(|&length| length < 0)), 0.3, 2.0);
}

#[test]
fn no_kind_of_change_can_be_ignored() {
    for kind in ["create", "replace", "cancel"] {
        // The calendar must tell, and not only the length of `decisions`.
        let leaves_the_same_calendar = |case: &Case| {
            let answer = case.replay(&case.without(|step| step["args"]["change"]["op"] == kind));
            answer["bookings"] == case.answer["bookings"]
        };
        assert_between(kind, RESERVATIONS.share(leaves_the_same_calendar), 0.0, 60.0);
    }
}
