//! Each shipped contract again, in plain Rust over JSON. They share no code with the compiler.

pub mod boxes;
pub mod false_belief;
pub mod ledger;
pub mod liars;
pub mod navigate;
pub mod patch;
pub mod reservation;
pub mod reservation_desk;
pub mod shop;
pub mod swaps;
pub mod tables;
pub mod whereabouts;

use serde_json::Value;

use crate::support::Sandbox;

type Model = fn(&Value, &[Value]) -> Value;

/// The model of a suite, and the keys of its answer under which order is free.
fn model_of(suite: &str) -> (Model, &'static [&'static str]) {
    match suite {
        "patch-contracts" => (patch::answer, &[]),
        "reservation-replay" => (reservation::answer, &["bookings"]),
        "boxes" => (boxes::answer, &["answer"]),
        "ledger" => (ledger::answer, &["accounts", "holds"]),
        "swaps" => (swaps::answer, &[]),
        "navigate" => (navigate::answer, &[]),
        "liars" => (liars::answer, &[]),
        "whereabouts" => (whereabouts::answer, &["answer"]),
        "false-belief" => (false_belief::answer, &[]),
        "reservation-desk" => (reservation_desk::answer, &["bookings"]),
        "shop" => (shop::answer, &["customers", "orders"]),
        other => panic!("{other} has no model"),
    }
}

pub fn answer(suite: &str, initial: &Value, steps: &[Value]) -> Value {
    model_of(suite).0(initial, steps)
}

pub fn is_same_answer(suite: &str, one: &Value, other: &Value) -> bool {
    let (_, unordered) = model_of(suite);
    sorted(one, unordered) == sorted(other, unordered)
}

/// Holds every row of a release against the model of its suite, and gives the number of rows.
#[track_caller]
pub fn agree(sandbox: &Sandbox, release: &str, suite: &str) -> usize {
    let (model, unordered) = model_of(suite);
    let rows = sandbox.rows_with_steps(release);
    for (row, steps) in &rows {
        let modelled = model(&row["initial_state"], steps);
        assert_eq!(sorted(&row["expected_state"], unordered), sorted(&modelled, unordered), "{}", row["id"]);
    }
    rows.len()
}

/// The answer with the lists under these keys in one order.
pub fn sorted(answer: &Value, keys: &[&str]) -> Value {
    let mut answer = answer.clone();
    for key in keys {
        if let Some(Value::Array(items)) = answer.get_mut(key) {
            items.sort_by_key(|item| item.get("id").unwrap_or(item).to_string());
        }
    }
    answer
}
