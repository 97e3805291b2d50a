//! The patch contract, modelled from its English prompt alone.

use serde_json::{Value, json};

pub fn answer(initial: &Value, steps: &[Value]) -> Value {
    let mut state = initial.clone();
    for step in steps {
        apply(&mut state, step);
    }
    state
}

fn apply(state: &mut Value, step: &Value) {
    let field = step["field"].as_str().unwrap_or_default();
    let value = &step["value"];
    match step["op"].as_str().unwrap() {
        "set" => state[field] = step["values"].as_array().unwrap().last().unwrap().clone(),
        "correct" => state[field] = value.clone(),
        "add" => {
            let items = state[field].as_array_mut().unwrap();
            if !items.contains(value) {
                items.push(value.clone());
            }
        }
        "remove" => state[field].as_array_mut().unwrap().retain(|item| item != value),
        "clear" => state[field] = if state[field].is_array() { json!([]) } else { Value::Null },
        "if" => {
            let branch =
                if holds(&state[field], step["test"].as_str().unwrap(), value) { "then" } else { "else" };
            for inner in step[branch].as_array().unwrap() {
                apply(state, inner);
            }
        }
        "keep" | "dont" | "remark" | "ask" => {}
        op => panic!("unknown step {op}"),
    }
}

fn holds(current: &Value, test: &str, value: &Value) -> bool {
    // Null has no order, so all four comparisons fail on it.
    let numbers = current.as_i64().zip(value.as_i64());
    match test {
        "==" => current == value,
        "!=" => current != value,
        "<" => numbers.is_some_and(|(a, b)| a < b),
        "<=" => numbers.is_some_and(|(a, b)| a <= b),
        ">" => numbers.is_some_and(|(a, b)| a > b),
        ">=" => numbers.is_some_and(|(a, b)| a >= b),
        "has" => current.as_array().unwrap().contains(value),
        "lacks" => !current.as_array().unwrap().contains(value),
        _ => panic!("unknown test {test}"),
    }
}
