//! The two copies of a model's message: one to store, and one that a strict server takes back as history.

use serde_json::json;

use super::message::{ModelCall, ModelMessage, calls_in};
use crate::check::is_tool_name;
use crate::diagnostic::shorten;
use crate::input::completion::reasoning_of;
use crate::limits::{ARGUMENT_BYTES, JSON_DEPTH};
use crate::value::{Json, parse_json};

/// Some providers refuse a history that lacks the thinking or the signature which they sent, under its own name.
const SENT_BACK: [&str; 5] =
    ["reasoning_content", "reasoning", "reasoning_details", "thinking_blocks", "extra_content"];
/// The keys of a message that are copied to its stored form.
const STORED: [&str; 3] = ["finish_reason", "refusal", "ill_formed"];
/// How much is kept of thinking, and of a text that comes with calls. No verdict depends on either.
const UNJUDGED_CHARACTERS: usize = 100_000;
/// The id of a call may be this long, since a gateway may pack a signature into it.
const LONGEST_ID: usize = 16 << 10;
/// Servers refuse an empty message in a history.
const NO_REPLY: &str = "(no reply)";

pub struct MessageCopies {
    pub stored: Json,
    pub sent: Json,
    /// The id of each call that is kept.
    pub ids: Vec<String>,
}

/// Keeps the first `kept_calls` calls. `number` is that of the message, and names the calls that lack an id.
pub fn copies_of(message: &Json, said: &ModelMessage, kept_calls: usize, number: usize) -> MessageCopies {
    let has_calls = kept_calls > 0 && !said.calls.is_empty();
    let text = &*shorten(said.reply.text(), if has_calls { UNJUDGED_CHARACTERS } else { usize::MAX });
    let mut stored = json!({"role": "assistant", "content": text});
    copy(message, &STORED, &mut stored);
    if let Some(reasoning) = reasoning_of(message) {
        stored["reasoning"] = shorten(&reasoning, UNJUDGED_CHARACTERS).into();
    }
    let calls: Vec<(&Json, &ModelCall)> =
        calls_in(message).iter().zip(&said.calls).take(kept_calls).collect();
    if !has_calls {
        let mut sent =
            json!({"role": "assistant", "content": if text.trim().is_empty() { NO_REPLY } else { text }});
        copy(message, &SENT_BACK, &mut sent);
        return MessageCopies { stored, sent, ids: Vec::new() };
    }
    let mut ids: Vec<String> = Vec::new();
    let mut stored_calls = Vec::new();
    let mut sent_calls = Vec::new();
    for (original, ModelCall { name, arguments }) in calls {
        let given = original["id"].as_str().filter(|id| (1..=LONGEST_ID).contains(&id.len()));
        let given = given.filter(|id| ids.iter().all(|earlier| earlier != id));
        // Mistral takes only nine letters and digits.
        let id = given.map_or_else(|| format!("c{number:05x}{:03x}", ids.len()), String::from);
        let is_huge = arguments.len() > ARGUMENT_BYTES;
        // Only the start of huge arguments is stored. That is no JSON, so a replay refuses the call too.
        let kept = if is_huge { shorten(arguments, 200) } else { arguments.clone() };
        stored_calls.push(call(&id, name, &kept));
        // A server parses the arguments in a history, and fails the whole request if it cannot.
        let is_object = !is_huge && parse_json(arguments, JSON_DEPTH).is_ok_and(|json| json.is_object());
        let mut sent = call(
            &id,
            if is_tool_name(name) { name } else { "unknown" },
            if is_object { arguments } else { "{}" },
        );
        copy(original, &SENT_BACK, &mut sent);
        sent_calls.push(sent);
        ids.push(id);
    }
    stored["tool_calls"] = stored_calls.into();
    let content = Some(text).filter(|text| !text.trim().is_empty());
    let mut sent = json!({"role": "assistant", "content": content, "tool_calls": sent_calls});
    copy(message, &SENT_BACK, &mut sent);
    MessageCopies { stored, sent, ids }
}

fn call(id: &str, name: &str, arguments: &str) -> Json {
    json!({"id": id, "type": "function", "function": {"name": name, "arguments": arguments}})
}

fn copy(from: &Json, keys: &[&str], to: &mut Json) {
    for &key in keys.iter().filter(|key| !from[**key].is_null()) {
        to[key] = from[key].clone();
    }
}
