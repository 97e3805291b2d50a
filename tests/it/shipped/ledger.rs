//! What `ledger` draws.

use serde_json::Value;

use super::LEDGER;
use super::sample::{Case, assert_between, int, items, percent};

/// The status of a request. Moving the clock has none.
fn status(case: &Case, at: usize) -> Option<&str> {
    let is_request = |step: &&Value| step["op"] == "send";
    let earlier = case.steps[..at].iter().filter(is_request).count();
    case.answer["results"][earlier].as_str().filter(|_| is_request(&&case.steps[at]))
}

/// The status of a request whose key was last used for one that was rejected.
fn retry_of_rejection(case: &Case, at: usize) -> Option<&str> {
    let key = case.steps[at]["args"].get("key")?;
    let earlier = (0..at).rfind(|&earlier| case.steps[earlier]["args"]["key"] == *key)?;
    status(case, at).filter(|_| !matches!(status(case, earlier), Some("OK" | "DUPLICATE")))
}

/// For each open hold, how far past its expiry this step moves the clock.
fn lateness(case: &Case, at: usize) -> Vec<i64> {
    let Some(to) = case.steps[at]["args"].get("to") else { return Vec::new() };
    items(&case.before(at)["holds"]).iter().map(|hold| int(to) - int(&hold["expires"])).collect()
}

#[test]
fn rejected_keys_often_succeed_later_and_often_do_not() {
    let succeeds = |case: &Case| case.has_step(|at| retry_of_rejection(case, at) == Some("OK"));
    assert_between("scenarios", LEDGER.share(succeeds), 25.0, 100.0);
    let retries = LEDGER.steps().filter_map(|(case, at)| retry_of_rejection(case, at));
    assert_between("retries", percent(retries.map(|status| status == "OK")), 30.0, 70.0);
}

#[test]
fn holds_often_expire_on_the_dot_and_later() {
    let share = |holds: fn(i64) -> bool| {
        LEDGER.share(|case| case.has_step(|at| lateness(case, at).into_iter().any(holds)))
    };
    assert_between("on the dot", share(|late| late == 0), 40.0, 100.0);
    assert_between("later", share(|late| late > 0), 40.0, 100.0);
    assert_between("a moment too early", share(|late| late == -1), 25.0, 100.0);
    assert_between("still open", LEDGER.share(|case| !items(&case.answer["holds"]).is_empty()), 40.0, 80.0);
}

#[test]
fn no_kind_of_step_can_be_ignored() {
    for kind in ["advance", "transfer", "authorise", "capture", "void"] {
        let is_of_kind = |step: &Value| step["op"] == kind || step["args"]["request"]["op"] == kind;
        // The money must tell, and not only the length of `results`.
        let leaves_the_same_money = |case: &Case| {
            let answer = case.replay(&case.without(is_of_kind));
            ["accounts", "holds"].iter().all(|key| answer[key] == case.answer[key])
        };
        assert_between(kind, LEDGER.share(leaves_the_same_money), 0.0, 60.0);
    }
}

#[test]
fn no_id_or_kind_of_request_gives_the_status_away() {
    let requests = || LEDGER.steps().filter(|(case, at)| status(case, *at).is_some());
    for part in ["/args/key", "/args/request/op", "/args/request/args/hold"] {
        let outcomes =
            requests().filter_map(|(case, at)| Some((case.steps[at].pointer(part)?, status(case, at)?)));
        super::assert_tells_little(part, outcomes, 70.0);
    }
}
