//! What a chat completion says. `reply_of` in `strict_scorer.py` reads one in the same way.

use crate::value::Json;

/// With these, it was the server that gave up, though it answered 200.
const ABORTED: [&str; 6] =
    ["error", "abort", "aborted", "cancelled", "insufficient_system_resource", "network_error"];

/// The model's own reply, however useless.
pub struct Completion {
    pub text: String,
    /// The server sent no content at all, so `text` is empty.
    pub has_no_content: bool,
    /// Thinking that came apart from the text.
    pub reasoning: Option<String>,
    pub refusal: Option<String>,
    /// As the server sent them.
    pub tool_calls: Option<Json>,
    pub finish_reason: Option<String>,
}

/// Why a body holds no reply of the model's.
pub enum Unanswered {
    /// The server stopped the reply, with this finish reason. Another try may succeed.
    Aborted(String),
    NoCompletion,
}

impl std::fmt::Display for Unanswered {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Unanswered::Aborted(reason) => write!(f, "a reply that the server broke off with `{reason}`"),
            Unanswered::NoCompletion => f.write_str("a reply that is no chat completion"),
        }
    }
}

pub fn is_aborted(finish_reason: &str) -> bool {
    ABORTED.iter().any(|aborted| finish_reason.eq_ignore_ascii_case(aborted))
}

/// Gemini leaves out the message when its filter took it, or when thinking used up every token.
fn explains_a_missing_message(finish_reason: &str) -> bool {
    finish_reason.starts_with("content_filter") || finish_reason == "length"
}

pub fn read(body: &Json) -> Result<Completion, Unanswered> {
    let choice = &body["choices"][0];
    let finish_reason = nonempty(&choice["finish_reason"]);
    if let Some(reason) = finish_reason.as_ref().filter(|reason| is_aborted(reason)) {
        return Err(Unanswered::Aborted(reason.clone()));
    }
    // A gateway that fails midway may send what it has so far, with an error and no finish reason.
    if [&body["error"], &choice["error"]].into_iter().any(says_something) {
        return Err(Unanswered::Aborted("error".into()));
    }
    let message = &choice["message"];
    if !message.is_object() && !finish_reason.as_deref().is_some_and(explains_a_missing_message) {
        return Err(Unanswered::NoCompletion);
    }
    let content = &message["content"];
    if !matches!(content, Json::Null | Json::String(_) | Json::Array(_)) {
        return Err(Unanswered::NoCompletion);
    }
    Ok(Completion {
        text: text_of(content),
        has_no_content: content.is_null(),
        reasoning: reasoning_of(message),
        refusal: nonempty(&message["refusal"]),
        tool_calls: Some(&message["tool_calls"]).filter(|calls| !calls[0].is_null()).cloned(),
        finish_reason,
    })
}

/// A message of a chat that has only a text.
pub fn message(role: &str, content: &str) -> Json {
    serde_json::json!({"role": role, "content": content})
}

/// Thinking that came apart from the text, under any of its names.
pub fn reasoning_of(message: &Json) -> Option<String> {
    let thinking: String = parts(&message["content"], "thinking").map(text_of).collect();
    nonempty(&message["reasoning_content"])
        .or_else(|| nonempty(&message["reasoning"]))
        .or_else(|| nonempty(&thinking.into()))
}

fn says_something(error: &Json) -> bool {
    error.as_object().is_some_and(|fields| !fields.is_empty()) || nonempty(error).is_some()
}

/// Content is a text, or a list of parts.
pub fn text_of(content: &Json) -> String {
    match content.as_str() {
        Some(text) => text.into(),
        None => parts(content, "text").filter_map(Json::as_str).collect(),
    }
}

/// A part holds its value under the name of its type.
fn parts<'a>(content: &'a Json, kind: &'a str) -> impl Iterator<Item = &'a Json> {
    content
        .as_array()
        .into_iter()
        .flatten()
        .filter(move |part| part["type"] == kind)
        .map(move |part| &part[kind])
}

fn nonempty(value: &Json) -> Option<String> {
    value.as_str().filter(|text| !text.is_empty()).map(str::to_string)
}
