//! The stored messages of an episode. `_transcript` in `strict_scorer.py` reads them in the same way.

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::missing::is_missing;
use crate::diagnostic::{Diagnostic, shorten};
use crate::input::completion::{is_aborted, text_of};
use crate::input::records::without_lone_surrogates;
use crate::limits::JSON_DEPTH;
use crate::value::{Json, parse_json};

const FORM: &str = "store the messages as the chat completions API has them, each with its `role` and `content`, \
    and calls under `tool_calls`";

/// Only `said` is judged. The rest shows whether the episode was played on this release.
#[derive(Default, Serialize, Deserialize)]
pub struct Transcript {
    /// The assistant's messages.
    pub said: Vec<Json>,
    /// The texts of the system messages.
    pub system: Vec<String>,
    /// The texts of the user's messages.
    pub asked: Vec<String>,
    pub has_tool_results: bool,
}

impl Transcript {
    /// `messages` is a list, or the JSON text of one. An empty cell or a null gives `None`.
    ///
    /// `was_mended` says that U+FFFD may stand for something that is no Unicode text.
    pub fn read(messages: Json, was_mended: bool) -> Result<Option<Transcript>, Diagnostic> {
        match messages {
            Json::Null => Ok(None),
            Json::String(text) if is_missing(&text) => Ok(None),
            Json::String(text) => {
                let mended = without_lone_surrogates(&text);
                let parsed = parse_json(mended.as_ref().unwrap_or(&text), 2 * JSON_DEPTH - 8);
                let parsed = parsed.map_err(|error| {
                    Diagnostic::new(format!("`messages` is text that is not JSON: {error}"))
                        .hint("in a table, write the list with `json.dumps`")
                })?;
                Transcript::of_list(parsed, was_mended || mended.is_some()).map(Some)
            }
            list => Transcript::of_list(list, was_mended).map(Some),
        }
    }

    fn of_list(messages: Json, was_mended: bool) -> Result<Transcript, Diagnostic> {
        let Json::Array(messages) = messages else {
            return Err(Diagnostic::new("`messages` is not a list").hint(FORM));
        };
        let mut transcript = Transcript::default();
        for (mut message, number) in messages.into_iter().zip(1..) {
            let refuse = |problem: &str| Diagnostic::new(format!("message {number} {problem}")).hint(FORM);
            match message["role"].as_str() {
                Some("system" | "developer") => transcript.system.push(text_of(&message["content"])),
                Some("user") => transcript.asked.push(text_of(&message["content"])),
                Some("tool") => transcript.has_tool_results = true,
                Some("assistant") if has_foreign_calls(&message) => {
                    return Err(refuse("calls a tool in the form of another API"));
                }
                Some("assistant") => {
                    convert_calls_of_inspect(&mut message);
                    if was_mended && text_of(&message["content"]).contains('\u{fffd}') {
                        message["ill_formed"] = true.into();
                    }
                    transcript.said.push(message);
                }
                Some(other) => return Err(refuse(&format!("has the unknown role `{}`", shorten(other, 40)))),
                None => return Err(refuse("has no `role`")),
            }
        }
        Ok(transcript)
    }

    /// The finish reason of a whole record is that of its last reply.
    pub fn end_with(&mut self, finish_reason: &str) {
        if let Some(last) = self.said.last_mut().filter(|last| last["finish_reason"].is_null()) {
            last["finish_reason"] = finish_reason.into();
        }
    }

    /// The finish reason of the first reply that the server broke off.
    pub fn abort_reason(&self) -> Option<&str> {
        let mut reasons = self.said.iter().filter_map(|message| message["finish_reason"].as_str());
        reasons.find(|reason| is_aborted(reason))
    }
}

/// Such a message would pass for a reply with no calls, and the model would fail for its harness's sake.
fn has_foreign_calls(message: &Json) -> bool {
    let mut parts = message["content"].as_array().into_iter().flatten();
    let is_old_form = message["function_call"].is_object() && message["tool_calls"][0].is_null();
    is_old_form || parts.any(|part| part["type"] == "tool_use" || part["type"] == "tool-call")
}

/// Inspect has a tool's name under `function`, with the arguments beside it. A server might send such a call
/// too, as a broken one. So it is converted only where a key shows that Inspect wrote the message.
fn convert_calls_of_inspect(message: &mut Json) {
    let has_source = message["source"].is_string();
    let calls = message.get_mut("tool_calls").and_then(Json::as_array_mut).into_iter().flatten();
    for call in calls.filter(|call| call["function"].is_string()) {
        if has_source || call.get("parse_error").is_some() {
            // Inspect puts `{}` in place of arguments that it cannot parse. Its complaint is no JSON either.
            let key = if call["parse_error"].is_string() { "parse_error" } else { "arguments" };
            call["function"] = json!({"name": call["function"], "arguments": call[key]});
        }
    }
}
