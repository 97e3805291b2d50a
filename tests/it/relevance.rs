//! `--relevant`, held against deleting each chosen step.

use serde_json::Value;

use crate::data::{RELAY, RELAY_BOOK, suite};
use crate::support::{assert_holds, text};

const STEPS: usize = 8;

/// A write to the hidden field matters only if a later step reads it.
const METER: &str = "contract meter {
  state { hidden level: int = 0 }
  trace readings: int
  op raise(by: int(1..9)) { set level += by }
  op look() -> int = level
  generate { 5: raise(any); 1: look() }
}";
const METER_WORDS: &str = "operations: { raise: 'raise the level by {{ by }}', look: read the level }";

/// The only first step changes nothing that the answer holds.
const DOOR: &str = "contract door {
  state { hidden open: bool = false, inside: int = 0 }
  op unlock() { set open = true }
  op enter(people: int(1..9)) { require open; set inside += people }
}";
const DOOR_WORDS: &str = "operations: { unlock: unlock the door, enter: 'let {{ people }} in' }";

/// A step that only reorders changes no answer.
const SHELF: &str = "contract shelf {
  state { items: set<int(0..5)> unordered = [1, 2, 3] }
  trace seen: list<int> unordered
  op front(n: int(0..5)) { remove items n; add items n }
  op take(n: int(0..5)) { remove items n }
  op look() -> list<int> = [n for n in items]
}";
const SHELF_WORDS: &str = "operations: { front: 'put {{ n }} last', take: 'take {{ n }}', look: list them }";

fn entries(object: &Value) -> String {
    let entries = object.as_object().unwrap().iter().map(|(name, value)| format!("{name}: {value}"));
    entries.collect::<Vec<_>>().join(", ")
}

fn source(step: &Value) -> String {
    match step.get("fn") {
        Some(name) => format!("ask {}({})", text(name), entries(&step["args"])),
        None => format!("{}({})", text(&step["op"]), entries(&step["args"])),
    }
}

/// Each generated scenario must pass as it is, and fail without any one of its chosen steps.
fn assert_chosen_steps_matter(contract: &str, words: &str, chosen: usize) {
    let sandbox = suite(2, contract, words);
    sandbox.ok(&format!("generate suite --count 20 --steps {STEPS} --relevant {chosen} --out drawn"));
    let drawn = sandbox.rows_with_steps("drawn");
    assert_eq!(drawn.len(), 20);
    let (mut whole, mut cut) = (String::new(), String::new());
    let mut names = Vec::new();
    for (number, (row, steps)) in drawn.iter().enumerate() {
        let scenario = |name: &str, deleted: Option<usize>| {
            let kept = steps.iter().enumerate().filter(|(at, _)| Some(*at) != deleted);
            let kept: Vec<String> = kept.map(|(_, step)| source(step)).collect();
            let expected = entries(&row["expected_state"]);
            format!("scenario {name} {{\nfamily f\n{}\nexpect {{ {expected} }}\n}}\n", kept.join("\n"))
        };
        whole += &scenario(&format!("whole-{number}"), None);
        let body = steps.iter().filter(|step| step.get("fn").is_none()).count();
        for at in (0..chosen).map(|nth| nth * body / chosen) {
            let name = format!("cut-{number}-{at}");
            cut += &scenario(&name, Some(at));
            names.push(format!("`{name}`"));
        }
    }
    sandbox.write("suite/scenarios.scn", whole);
    sandbox.ok("check suite");
    sandbox.write("suite/scenarios.scn", cut);
    let errors = sandbox.refused("check suite", &[]).stderr;
    let errors: String = errors.lines().filter(|line| line.starts_with("error")).collect();
    assert_holds(&errors, &names.iter().map(String::as_str).collect::<Vec<_>>());
}

#[test]
fn a_step_that_a_later_one_needs_matters() {
    assert_chosen_steps_matter(RELAY, RELAY_BOOK, 3);
    assert_chosen_steps_matter(DOOR, DOOR_WORDS, 2);
}

#[test]
fn a_change_to_hidden_state_must_reach_the_trace() {
    assert_chosen_steps_matter(METER, METER_WORDS, 2);
}

#[test]
fn an_order_that_the_scorer_ignores_makes_no_step_matter() {
    assert_chosen_steps_matter(SHELF, SHELF_WORDS, 2);
}
