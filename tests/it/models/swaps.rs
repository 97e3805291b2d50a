//! The swaps contract, modelled from its English prompt alone.

use serde_json::{Value, json};

/// It follows the asked person's thing backward through the swaps, to whoever had it first.
pub fn answer(initial: &Value, steps: &[Value]) -> Value {
    let (question, swaps) = steps.split_last().unwrap();
    assert_eq!(question["fn"], "held_by");
    let mut holder = &question["args"]["who"];
    for swap in swaps.iter().rev() {
        assert_eq!(swap["op"], "swap");
        let (a, b) = (&swap["args"]["a"], &swap["args"]["b"]);
        if holder == a {
            holder = b;
        } else if holder == b {
            holder = a;
        }
    }
    json!({"answer": initial["holds"][holder.as_str().unwrap()]})
}
