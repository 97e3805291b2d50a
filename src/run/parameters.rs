//! Which part of a request a server refused, and what mends it.

use super::body::Body;
use super::chat::Chat;
use crate::diagnostic::shorten;
use crate::request::RequestSettings;
use crate::value::Json;

/// What to change, if the server's error blames a field that was sent.
pub fn hint(settings: &RequestSettings, body: &Body) -> Option<String> {
    let message = body.message().to_lowercase();
    let words: Vec<&str> = message.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').collect();
    let named = body.parameter().filter(|name| settings.fields.contains_key(*name));
    let is_blamed = |field: &str| match named {
        Some(name) => name == field,
        None => words.contains(&field) || field == "stop" && words.contains(&"stop_sequences"),
    };
    let blamed = settings.fields.iter().filter(|(field, _)| is_blamed(field));
    let remedies: Vec<String> = blamed.map(|(field, value)| remedy(field, value, &words)).collect();
    (!remedies.is_empty()).then(|| remedies.join("; "))
}

/// What to change, if the error says that the server cannot take a long chat, tools or a system message.
pub fn chat_hint(chat: &Chat, body: &Body) -> Option<&'static str> {
    let message = body.message().to_lowercase();
    let says = |any: &[&str]| any.iter().any(|words| message.contains(words));
    if chat.messages.len() == 1 {
        None
    } else if says(&["context length", "context size", "context window", "prompt is too long"]) {
        Some(
            "each request holds the whole chat so far; give the server a longer context, or lower `--max-tokens`",
        )
    } else if !chat.tools.is_empty() && says(&["not support tool", "enable-auto-tool-choice"]) {
        Some(
            "use a model that can call tools, and turn that on in the server, as with vLLM's `--enable-auto-tool-choice`",
        )
    } else if says(&["system role not supported", "developer instruction is not enabled"]) {
        Some(
            "this model takes no system message; it can be given a release with `--deliver prompt` and no `--system`",
        )
    } else {
        None
    }
}

fn remedy(field: &str, value: &Json, words: &[&str]) -> String {
    let says = |any: &[&str]| any.iter().any(|word| words.contains(word));
    // An error about the context may name both fields too.
    let wants_other_name = says(&["unsupported", "supported", "deprecated", "max_completion_tokens"])
        && !says(&["large", "exceeds", "exceeded", "maximum"]);
    let advice = match field {
        "temperature" if value == 0 => "send none, with `--no-temperature`".into(),
        "temperature" => "use `--no-temperature` in place of `--temperature`".into(),
        "seed" if value == 0 && says(&["positive", "greater", "least", "zero", "nonzero"]) => {
            "send another with `--seed 1`, or none with `--no-seed`".into()
        }
        "seed" if value == 0 => "send none, with `--no-seed`".into(),
        "seed" => "use `--no-seed` in place of `--seed`".into(),
        "max_tokens" if value.is_u64() && wants_other_name => {
            format!("use `--extra-body '{{\"max_completion_tokens\":{value}}}'` in place of `--max-tokens`")
        }
        "max_tokens" => "lower `--max-tokens`, or leave it out".into(),
        "stop" => "leave out `--stop`".into(),
        "response_format" if value["type"] == "json_object" => "leave out `--json-mode`".into(),
        _ => "change it in `--extra-body`, or leave it out".to_string(),
    };
    format!("the server refuses this `{}`: {advice}", shorten(field, 60))
}
