//! What a model said in one message. Any JSON can be read as one.

use crate::diagnostic::shorten;
use crate::input::completion::text_of;
use crate::score::responses::ModelReply;
use crate::value::Json;

/// No tool has a longer name, so the rest can be dropped.
const NAME_CHARACTERS: usize = 200;

pub struct ModelMessage {
    pub reply: ModelReply,
    pub calls: Vec<ModelCall>,
    pub finish_reason: Option<String>,
}

pub struct ModelCall {
    pub name: String,
    /// The text as it was sent, which need not be JSON.
    pub arguments: String,
}

impl ModelMessage {
    /// `message` is an assistant message of the chat completions API, or just its text.
    pub fn read(message: &Json) -> ModelMessage {
        let content = if message.is_object() { &message["content"] } else { message };
        ModelMessage {
            reply: ModelReply::of_text(text_of(content), message["ill_formed"] == true),
            calls: calls_in(message).iter().map(ModelCall::read).collect(),
            finish_reason: message["finish_reason"].as_str().map(String::from),
        }
    }
}

impl ModelCall {
    fn read(call: &Json) -> ModelCall {
        let function = &call["function"];
        let arguments = match &function["arguments"] {
            Json::String(text) => text.clone(),
            Json::Null => String::new(),
            // Some servers send the object itself.
            other => other.to_string(),
        };
        ModelCall { name: shorten(function["name"].as_str().unwrap_or_default(), NAME_CHARACTERS), arguments }
    }
}

pub(super) fn calls_in(message: &Json) -> &[Json] {
    match &message["tool_calls"] {
        Json::Array(calls) => calls,
        single @ Json::Object(fields) if !fields.is_empty() => std::slice::from_ref(single),
        _ => &[],
    }
}
