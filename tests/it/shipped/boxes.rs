//! What `boxes` draws.

use serde_json::{Value, json};

use super::BOXES;
use super::sample::{Case, assert_between, items};

fn contents(case: &Case, steps: &[Value], name: &Value) -> Vec<Value> {
    let question = json!({"op": "ask", "fn": "contents", "args": {"box": name}});
    items(&case.replay(&[steps, &[question]].concat())["answer"]).to_vec()
}

/// Without the steps that put an item which is in a box, or that move or remove one which is not.
fn possible(case: &Case, steps: Vec<Value>) -> Vec<Value> {
    let mut boxed: Vec<Value> =
        case.initial["boxes"].as_object().unwrap().values().flat_map(items).cloned().collect();
    let is_possible = |step: &Value| {
        let item = &step["args"]["item"];
        let was_boxed = boxed.contains(item);
        if step["op"] == "put" {
            boxed.push(item.clone());
        } else if step["op"] == "remove" {
            boxed.retain(|other| other != item);
        }
        item.is_null() || was_boxed != (step["op"] == "put")
    };
    steps.into_iter().filter(is_possible).collect()
}

#[test]
fn no_empty_box_is_moved() {
    let moves: Vec<_> = BOXES.steps().filter(|(case, at)| case.steps[*at]["op"] == "move_all").collect();
    assert!(moves.len() > BOXES.cases.len());
    for (case, at) in moves {
        assert!(!contents(case, &case.steps[..at], &case.steps[at]["args"]["from"]).is_empty());
    }
}

#[test]
fn no_kind_of_step_can_be_ignored_whatever_becomes_of_impossible_steps() {
    for kind in ["put", "move", "remove", "move_all"] {
        let rest = |case: &Case| case.without(|step| step["op"] == kind);
        assert_between(kind, BOXES.share(|case| case.is_passed_by(&rest(case))), 0.0, 50.0);
        assert_between(kind, BOXES.share(|case| case.is_passed_by(&possible(case, rest(case)))), 0.0, 50.0);
    }
}

#[test]
fn the_last_steps_do_not_give_the_answer() {
    for (few, most) in [(1, 5.0), (3, 8.0)] {
        let last = |case: &Case| case.steps[case.steps.len() - 1 - few..].to_vec();
        assert_between(
            "from the initial state",
            BOXES.share(|case| case.is_passed_by(&last(case))),
            0.0,
            most,
        );
        let from_nothing = |case: &Case| case.with_initial(json!({"boxes": {}})).is_passed_by(&last(case));
        assert_between("from empty boxes", BOXES.share(from_nothing), 0.0, 10.0);
    }
}

#[test]
fn the_last_item_mentioned_does_not_give_the_answer() {
    let last_item = |case: &Case| {
        case.steps.iter().rev().find_map(|step| step["args"].get("item")).cloned().unwrap_or_default()
    };
    assert_between("alone", BOXES.share(|case| case.answer["answer"] == json!([last_item(case)])), 0.0, 2.0);
    let is_among =
        |case: &Case| case.answer["answer"].as_array().is_some_and(|all| all.contains(&last_item(case)));
    assert_between("among others", BOXES.share(is_among), 10.0, 35.0);
}

#[test]
fn an_empty_box_is_a_rare_answer_but_a_possible_one() {
    assert_between("empty", BOXES.share(|case| case.answer["answer"] == json!([])), 0.5, 5.0);
}
