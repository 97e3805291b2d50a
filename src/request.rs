//! Everything in a request but its messages and tools.

use serde_json::json;

use crate::diagnostic::{Diagnostic, shorten};
use crate::release::Object;
use crate::value::Json;

pub struct RequestSettings {
    pub model: String,
    pub fields: Object,
}

impl RequestSettings {
    /// A field that is `None` is not sent.
    pub fn new(
        model: &str,
        fields: impl IntoIterator<Item = (&'static str, Option<Json>)>,
    ) -> RequestSettings {
        let fields = fields.into_iter().filter_map(|(name, value)| Some((name.into(), value?)));
        RequestSettings { model: model.into(), fields: fields.collect() }
    }

    /// Adds the fields of `--extra-body`, and refuses those that scenc or a flag must set.
    pub fn extend(&mut self, extra: Object) -> Result<(), Diagnostic> {
        for (name, value) in extra {
            let hint = match name.as_str() {
                "messages" => "the messages come from the release",
                "model" => "use `--model`",
                "stream" if value != false => "replies are read whole; remove it",
                "n" if value != 1 => "each row gets one reply; for more, run again with another `--out`",
                _ if self.fields.contains_key(&name) => "a flag sets it already; use that flag alone",
                _ => {
                    self.fields.insert(name, value);
                    continue;
                }
            };
            return Err(
                Diagnostic::new(format!("`--extra-body` cannot set `{}`", shorten(&name, 60))).hint(hint)
            );
        }
        Ok(())
    }

    /// An empty list of tools is left out, since OpenAI refuses one.
    pub fn chat_body(&self, messages: &[Json], tools: &[Json]) -> String {
        let mut body = json!({"model": self.model, "messages": messages});
        if !tools.is_empty() {
            body["tools"] = tools.into();
        }
        for (name, value) in &self.fields {
            body[name] = value.clone();
        }
        body.to_string()
    }
}
