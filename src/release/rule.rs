//! The scoring rule, as the manifest and the card state it.

use crate::delivery::{Delivery, Protocol};
use crate::reply::Reply;

const JSON: &str = "only if its whole text is one JSON object with exactly the keys, types and values of \
    `expected_state`. Nothing is stripped, extracted or repaired.";
const TEXT: &str = "only if its whole text says the answer as `target` does, or in other forms of the same words. \
    White space around it and one final full stop do not matter. Nothing is extracted.";
const CHOICE: &str = "only if its whole text is the letter of `target`, with or without its round brackets. Letter \
    case, white space around it and one final full stop do not matter. Nothing is extracted.";

pub fn scoring_rule(reply: Reply, protocol: Protocol) -> String {
    let answer = match reply {
        Reply::Json => JSON,
        Reply::Text => TEXT,
        Reply::Choice => CHOICE,
    };
    match protocol.deliver {
        Delivery::Prompt => format!("A response passes {answer}"),
        Delivery::Turns => format!(
            "An episode passes only if every reply does. Each but the last must be one JSON object with the value \
             of that turn's `reply` in `cases.jsonl`. The last passes {answer}"
        ),
        Delivery::Tools => format!(
            "An episode passes only if, in every turn, the calls leave the state that the steps give, and the reply \
             that ends the turn is one JSON object with the value of that turn's `reply` in `cases.jsonl`. Any \
             calls that reach that state will do, up to {} in a turn. Nothing is stripped, extracted or repaired.",
            protocol.calls_per_turn
        ),
    }
}
