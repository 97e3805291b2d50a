//! Servers that answer a model's tool call with an error, where others would pass it on.

use serde_json::json;

use super::body::Body;
use crate::value::Json;

pub const HINT: &str = "the server could not read a reply as a tool call, which may be its parser's fault; \
                        raise `--max-tokens` if replies are cut, or try another server or chat template";

/// What Ollama, llama.cpp (in three ways) and Groq say when they cannot parse a call.
const COMPLAINTS: [&str; 5] = [
    "error parsing tool call",
    "failed to parse input at pos",
    "failed to parse tool call arguments",
    "output that does not match the expected",
    "failed to call a function",
];

/// Whether the server says that it could not parse a tool call. Gemini says so in its finish reason, with a status of
/// 200.
pub fn is_reported(body: &Body) -> bool {
    if body.error().is_null() {
        let finish_reason = body.json["choices"][0]["finish_reason"].as_str().unwrap_or_default();
        return finish_reason.to_lowercase().contains("malformed_function_call");
    }
    let message = body.message().to_lowercase();
    body.error()["code"] == "tool_use_failed" || COMPLAINTS.iter().any(|words| message.contains(words))
}

/// Groq refuses a call of an unknown tool or with bad arguments, and hands it back. This is the completion that
/// another server would have sent, so that the model gets its error result and goes on.
pub fn refused_call(body: &Body) -> Option<Body> {
    let written = body.error()["failed_generation"].as_str()?.trim();
    let (name, arguments) = in_tags(written).or_else(|| as_json(written))?;
    let call = json!({"type": "function", "function": {"name": name, "arguments": arguments}});
    let message = json!({"role": "assistant", "content": null, "tool_calls": [call]});
    let completion = json!({"choices": [{"message": message, "finish_reason": "tool_calls"}]});
    Some(Body::parse(completion.to_string().as_bytes()))
}

/// As in `<function=find>{"id": 1}</function>`.
fn in_tags(written: &str) -> Option<(String, String)> {
    let (name, arguments) =
        written.strip_prefix("<function=")?.strip_suffix("</function>")?.split_once('>')?;
    let is_one_call = !name.contains('{') && !arguments.contains("</function>");
    is_one_call.then(|| (name.into(), arguments.into()))
}

/// As in `{"name": "find", "arguments": {"id": 1}}`.
fn as_json(written: &str) -> Option<(String, String)> {
    let call: Json = serde_json::from_str(written).ok()?;
    let arguments = call.get("arguments")?;
    Some((
        call["name"].as_str()?.into(),
        arguments.as_str().map_or_else(|| arguments.to_string(), String::from),
    ))
}
