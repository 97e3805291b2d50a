//! A chat completion, as its record keeps it.

use serde::Serialize;
use serde_json::json;

use super::body::Body;
use crate::input::completion::{self, Unanswered};
use crate::value::Json;

/// A completed call, with the names that its record uses.
#[derive(Serialize)]
pub struct ServerReply {
    pub response: String,
    pub finish_reason: Option<String>,
    /// Whether the content was null. `response` is then empty, since a null would be scored as a failed call.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    null_content: bool,
    /// Something that is no Unicode text stood in the reply, and is now U+FFFD.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub ill_formed: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    reasoning: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    refusal: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tool_calls: Option<Json>,
    /// The server's own name for the model, which often has its exact version.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) served_by: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) prompt_tokens: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) completion_tokens: Option<u64>,
    /// For an episode: the message as it came, since a provider may want parts of it back that we do not know.
    #[serde(skip)]
    pub(super) message: Json,
}

impl ServerReply {
    /// Each text goes through `hide`, which masks secrets.
    pub(super) fn read(body: &Body, hide: &dyn Fn(&str) -> String) -> Result<ServerReply, Unanswered> {
        let completion = completion::read(&body.json)?;
        let usage = &body.json["usage"];
        let finish_reason = completion.finish_reason.as_deref().map(hide);
        let mut message = match &body.json["choices"][0]["message"] {
            message @ Json::Object(_) => hide_within(message.clone(), hide),
            _ => json!({"role": "assistant"}),
        };
        message["finish_reason"] = finish_reason.clone().into();
        message["ill_formed"] = body.is_ill_formed.then_some(true).into();
        Ok(ServerReply {
            message,
            response: hide(&completion.text),
            finish_reason,
            null_content: completion.has_no_content,
            ill_formed: body.is_ill_formed,
            reasoning: completion.reasoning.as_deref().map(hide),
            refusal: completion.refusal.as_deref().map(hide),
            tool_calls: completion.tool_calls.map(|calls| hide_within(calls, hide)),
            served_by: body.json["model"].as_str().filter(|name| !name.is_empty()).map(hide),
            prompt_tokens: usage["prompt_tokens"].as_u64(),
            completion_tokens: usage["completion_tokens"].as_u64(),
        })
    }
}

fn hide_within(json: Json, hide: &dyn Fn(&str) -> String) -> Json {
    match json {
        Json::String(text) => hide(&text).into(),
        Json::Array(items) => items.into_iter().map(|item| hide_within(item, hide)).collect(),
        Json::Object(fields) => {
            fields.into_iter().map(|(key, value)| (hide(&key), hide_within(value, hide))).collect()
        }
        other => other,
    }
}
