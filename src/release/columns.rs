//! The columns of a row: their names, their meanings, and which of them a release has.

use crate::delivery::Protocol;
use crate::value::Json;

/// Each column with its meaning. Every release has the first ten.
pub const COLUMNS: [(&str, &str); 15] = [
    ("id", "Unique: `pair_id`, a hyphen, and `instruction_language`."),
    ("pair_id", "The scenario. Its rows share a family, an initial state and an answer."),
    ("family", "What the scenario probes."),
    ("instruction_language", "The language of the preamble and the instruction."),
    ("contract_language", "The language of keys and enum values."),
    ("preamble", "The rules, and the form of the answer."),
    ("initial_state", "The state before the first step."),
    ("instruction", "The steps, in words."),
    ("prompt", "The whole text to send, unchanged, as one user message."),
    ("expected_state", "The whole answer, derived by running the steps."),
    ("target", "A reply that passes."),
    ("base_id", "The scenario that this one is a variant of, or else its own `pair_id`."),
    ("transform", "How it came from its base; `identity` for a base."),
    ("turns", "The user's messages, to send one at a time."),
    ("messages", "The messages to send, unchanged, in one request."),
];

pub const CONSTANT_COLUMNS: usize = 10;

/// The columns of one release, in order, each with its meaning. `sent` is its [`sent_column`].
pub(super) fn columns(
    has_targets: bool,
    has_variants: bool,
    sent: Option<&'static str>,
) -> impl Iterator<Item = (&'static str, &'static str)> {
    let is_there = move |(name, _): &(&str, &str)| match *name {
        "target" => has_targets,
        "base_id" | "transform" => has_variants,
        "turns" | "messages" => sent == Some(name),
        _ => true,
    };
    let in_this_delivery = move |(name, meaning)| match (name, sent) {
        ("preamble", Some("turns")) => (name, "The system message: the rules, and the form of each reply."),
        ("prompt", Some(_)) => {
            (name, "The whole task as one text, which identifies it. It is not what is sent.")
        }
        _ => (name, meaning),
    };
    COLUMNS.into_iter().filter(is_there).map(in_this_delivery)
}

/// The column that holds what is sent, unless that is `prompt`.
pub fn sent_column(protocol: Protocol) -> Option<&'static str> {
    (!protocol.is_plain()).then_some(if protocol.deliver.is_conversation() { "turns" } else { "messages" })
}

/// `None` unless it is a list of texts.
pub(super) fn as_turns(json: Json) -> Option<Vec<String>> {
    serde_json::from_value(json).ok()
}

/// `None` unless it is a list of messages, each with a role and a text.
pub(super) fn as_messages(json: Json) -> Option<Json> {
    let is_message = |message: &Json| message["role"].is_string() && message["content"].is_string();
    json.as_array()?.iter().all(is_message).then_some(json)
}
