//! Reads what a server sent: a chat completion, or an account of an error.

use std::borrow::Cow;

use serde::Serialize;
use ureq::http::StatusCode;

use crate::input::records::without_lone_surrogates;
use crate::value::Json;

/// A completed call, with the names that its record uses.
#[derive(Serialize)]
pub struct Reply {
    pub response: String,
    pub finish_reason: Option<String>,
    /// The response is then empty. A null would score as a failed call, which this is not.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    null_content: bool,
    /// Something that is no Unicode text stood in the reply, and is now U+FFFD.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    ill_formed: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    reasoning: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    refusal: Option<String>,
    /// The server's own name for the model, which often has its exact version.
    #[serde(skip_serializing_if = "Option::is_none")]
    served_by: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    prompt_tokens: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    completion_tokens: Option<u64>,
}

pub struct Body {
    text: String,
    /// Null where the text is no JSON.
    json: Json,
    is_ill_formed: bool,
    pub is_cut: bool,
}

impl Body {
    pub fn parse(bytes: &[u8]) -> Body {
        let text = String::from_utf8_lossy(bytes);
        let mended = without_lone_surrogates(&text);
        let is_ill_formed = mended.is_some() || matches!(text, Cow::Owned(_));
        let text = mended.unwrap_or_else(|| text.into());
        let json = serde_json::from_str(text.trim_start_matches('\u{feff}'));
        let is_cut = json.as_ref().is_err_and(serde_json::Error::is_eof);
        Body { json: json.unwrap_or_default(), text, is_ill_formed, is_cut }
    }

    /// Each text goes through `hide`.
    pub fn reply(&self, hide: &dyn Fn(&str) -> String) -> Option<Reply> {
        let choice = &self.json["choices"][0];
        let message = choice.get("message").filter(|message| message.is_object())?;
        let response = match &message["content"] {
            _ if choice["finish_reason"] == "error" => return None,
            Json::Null => String::new(),
            Json::String(text) => text.clone(),
            Json::Array(parts) => {
                let texts = parts.iter().filter(|part| part["type"] == "text");
                texts.filter_map(|part| part["text"].as_str()).collect()
            }
            _ => return None,
        };
        let text = |value: &Json| value.as_str().filter(|text| !text.is_empty()).map(hide);
        Some(Reply {
            response: hide(&response),
            finish_reason: text(&choice["finish_reason"]),
            null_content: message["content"].is_null(),
            ill_formed: self.is_ill_formed,
            reasoning: text(&message["reasoning_content"]).or_else(|| text(&message["reasoning"])),
            refusal: text(&message["refusal"]),
            served_by: text(&self.json["model"]),
            prompt_tokens: self.json["usage"]["prompt_tokens"].as_u64(),
            completion_tokens: self.json["usage"]["completion_tokens"].as_u64(),
        })
    }

    fn error(&self) -> &Json {
        let error = &self.json["error"];
        if error.is_null() { &self.json["choices"][0]["error"] } else { error }
    }

    /// A gateway that has sent 200 already puts the real status in the body.
    pub fn error_status(&self) -> Option<StatusCode> {
        let has_failed = !self.error().is_null() || self.json["choices"][0]["finish_reason"] == "error";
        let code = self.error()["code"].as_u64().filter(|code| (400..600).contains(code));
        StatusCode::from_u16(code.unwrap_or(502) as u16).ok().filter(|_| has_failed)
    }

    /// This comes as a 429, and no wait cures it.
    pub fn is_out_of_quota(&self) -> bool {
        ["code", "type"].iter().any(|key| self.error()[key] == "insufficient_quota")
    }

    pub fn message(&self) -> String {
        let places = [&self.error()["message"], self.error(), &self.json["message"], &self.json["detail"]];
        match places.into_iter().find_map(Json::as_str) {
            Some(message) => message.into(),
            None if self.json.is_null() => self.text.clone(),
            // Written afresh, so that no escape hides a key.
            None => self.json.to_string(),
        }
    }
}
