//! Shortcuts through a story that the built-in baselines do not try.
//!
//! Each should be wrong most of the time, but not always: that would rule out an answer.

use std::ops::RangeInclusive;

use serde_json::{Value, json};

use crate::shipped::sample::{Case, Sample, assert_between, percent};
use crate::shipped::{FALSE_BELIEF, WHEREABOUTS};
use crate::support::text;

#[track_caller]
fn assert_passes(sample: &Sample, asked: &str, range: RangeInclusive<f64>, guess: impl Fn(&Case) -> Value) {
    let cases = sample.cases.iter().filter(|case| question(case)["fn"] == asked);
    let passed = percent(cases.map(|case| guess(case) == case.answer["answer"]));
    assert_between(asked, passed, *range.start(), *range.end());
}

fn question(case: &Case) -> &Value {
    case.steps.last().unwrap()
}

fn story(case: &Case) -> &[Value] {
    &case.steps[..case.steps.len() - 1]
}

fn mentions_of_the_thing(case: &Case) -> Vec<usize> {
    let thing = &question(case)["args"]["thing"];
    (0..story(case).len()).filter(|&at| case.steps[at]["args"]["thing"] == *thing).collect()
}

/// Where the person of one step has last gone, after this many steps.
fn place_of_actor(case: &Case, step: usize, after: usize) -> Value {
    let who = &case.steps[step]["args"]["who"];
    let went = case.steps[..after].iter().rfind(|step| step["op"] == "go" && step["args"]["who"] == *who);
    went.map_or(Value::Null, |step| step["args"]["place"].clone())
}

/// The containers that the thing has been in, the last first.
fn containers(case: &Case) -> Vec<Value> {
    let first = &case.initial["first_places"][text(&question(case)["args"]["thing"])];
    let moves = mentions_of_the_thing(case).into_iter().rev().map(|at| &case.steps[at]["args"]["to"]);
    moves.chain([first]).cloned().collect()
}

#[test]
fn following_one_person_does_not_find_a_thing() {
    let first = |case: &Case| mentions_of_the_thing(case)[0];
    let last = |case: &Case| mentions_of_the_thing(case).pop().unwrap();
    let end = |case: &Case| story(case).len();
    assert_passes(&WHEREABOUTS, "where_is", 1.0..=20.0, |case| {
        place_of_actor(case, first(case), first(case))
    });
    assert_passes(&WHEREABOUTS, "where_is", 20.0..=55.0, |case| place_of_actor(case, first(case), end(case)));
    assert_passes(&WHEREABOUTS, "where_is", 30.0..=65.0, |case| place_of_actor(case, last(case), last(case)));
    assert_passes(&WHEREABOUTS, "where_is", 30.0..=65.0, |case| place_of_actor(case, last(case), end(case)));
}

#[test]
fn no_position_in_the_story_gives_a_belief() {
    let moves_back = |back: usize| move |case: &Case| containers(case).get(back).cloned().unwrap_or_default();
    for asked in ["thinks", "thinks_other_thinks"] {
        assert_passes(&FALSE_BELIEF, asked, 3.0..=25.0, moves_back(0));
        assert_passes(&FALSE_BELIEF, asked, 10.0..=50.0, moves_back(1));
        assert_passes(&FALSE_BELIEF, asked, 10.0..=40.0, moves_back(2));
        assert_passes(&FALSE_BELIEF, asked, 5.0..=20.0, |case| containers(case).pop().unwrap());
    }
}

#[test]
fn a_first_order_belief_does_not_give_a_second_order_one() {
    for person in ["who", "other"] {
        assert_passes(&FALSE_BELIEF, "thinks_other_thinks", 10.0..=40.0, |case| {
            let args = &question(case)["args"];
            let simpler =
                json!({"op": "ask", "fn": "thinks", "args": {"who": args[person], "thing": args["thing"]}});
            case.replay(&[story(case), &[simpler]].concat())["answer"].take()
        });
    }
}
