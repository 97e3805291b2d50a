//! The liars contract, modelled from its English prompt alone.

use std::collections::BTreeMap;

use serde_json::{Value, json};

/// It supposes each kind in turn for the person who is asked about. Just one of the two must be possible.
pub fn answer(initial: &Value, steps: &[Value]) -> Value {
    let (question, claims) = steps.split_last().unwrap();
    assert_eq!(question["fn"], "is_honest");
    let who = question["args"]["who"].as_str().unwrap();
    let possible: Vec<bool> =
        [true, false].into_iter().filter(|&honest| is_possible(initial, claims, who, honest)).collect();
    assert_eq!(possible.len(), 1, "the claims do not settle whether {who} is honest");
    json!({"answer": possible[0]})
}

/// Draws every conclusion from the supposition, and looks for a contradiction.
fn is_possible(initial: &Value, claims: &[Value], who: &str, is_honest: bool) -> bool {
    let mut supposed = BTreeMap::new();
    let mut pending = vec![(who, is_honest)];
    while let Some((person, is_honest)) = pending.pop() {
        if initial["kinds"].get(person).is_some_and(|kind| (kind == "honest") != is_honest) {
            return false;
        }
        match supposed.insert(person, is_honest) {
            Some(earlier) if earlier != is_honest => return false,
            Some(_) => continue,
            None => {}
        }
        for claim in claims {
            let word = |name: &str| claim["args"][name].as_str().unwrap();
            // People vouch for their own kind, and accuse the other.
            let other_is_honest = is_honest == (word("claim") == "honest");
            if word("speaker") == person {
                pending.push((word("subject"), other_is_honest));
            } else if word("subject") == person {
                pending.push((word("speaker"), other_is_honest));
            }
        }
    }
    true
}
