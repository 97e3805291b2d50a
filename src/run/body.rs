//! What a server sent, and the account of an error that it may hold.

use std::borrow::Cow;
use std::time::Duration;

use ureq::http::StatusCode;

use crate::input::records::without_lone_surrogates;
use crate::value::Json;

pub struct Body {
    text: String,
    /// Null where the text is no JSON.
    pub json: Json,
    /// Whether something that is no Unicode text had to be replaced.
    pub is_ill_formed: bool,
    /// Whether the JSON stops before its end.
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

    /// The error that the body reports, or null. Gemini wraps its errors in a list.
    pub fn error(&self) -> &Json {
        let places = [&self.json["error"], &self.json[0]["error"], &self.json["choices"][0]["error"]];
        places.into_iter().find(|error| !error.is_null()).unwrap_or(&Json::Null)
    }

    /// A gateway that has sent 200 already puts the real status in the body.
    pub fn error_status(&self) -> Option<StatusCode> {
        let code = self.error()["code"].as_u64().filter(|code| (400..600).contains(code));
        StatusCode::from_u16(code.unwrap_or(502) as u16).ok().filter(|_| !self.error().is_null())
    }

    /// OpenAI says so with a code, and Anthropic only in words.
    pub fn is_out_of_credit(&self) -> bool {
        const CODES: [&str; 3] = ["insufficient_quota", "billing_hard_limit_reached", "billing_error"];
        let mut codes = ["code", "type"].iter().filter_map(|key| self.error()[key].as_str());
        codes.any(|code| CODES.contains(&code))
            || self.message().to_lowercase().contains("credit balance is too low")
    }

    /// The field of the request that the error blames.
    pub fn parameter(&self) -> Option<&str> {
        self.error()["param"].as_str()
    }

    /// Gemini asks for its wait here, as in `"34s"`, and sends no `Retry-After`.
    pub fn retry_delay(&self) -> Option<Duration> {
        let details = self.error()["details"].as_array()?;
        let delay = details.iter().find_map(|detail| detail["retryDelay"].as_str())?;
        Duration::try_from_secs_f64(delay.strip_suffix('s')?.parse().ok()?).ok()
    }

    /// The server's account of the error. OpenRouter's own says little, so the provider's is added after it.
    pub fn message(&self) -> String {
        let cause = match &self.error()["metadata"]["raw"] {
            Json::Null => return self.own_message(),
            Json::String(raw) => Body::parse(raw.as_bytes()),
            raw => Body::parse(raw.to_string().as_bytes()),
        };
        format!("{} ({})", self.own_message(), cause.own_message())
    }

    fn own_message(&self) -> String {
        let places = [&self.error()["message"], self.error(), &self.json["message"], &self.json["detail"]];
        match places.into_iter().find_map(Json::as_str) {
            Some(message) => message.into(),
            None if self.json.is_null() => self.text.clone(),
            // Written afresh, so that no escape hides a key.
            None => self.json.to_string(),
        }
    }
}
