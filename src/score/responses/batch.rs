//! The output of the OpenAI Batch API. Its file of errors has lines of the same shape.

use std::path::Path;

use super::missing::{cause, label, optional_label};
use super::response::{ModelReply, Response, RunName, Visit};
use crate::diagnostic::{Diagnostic, Result};
use crate::input::completion;
use crate::input::records::Record;
use crate::value::Json;

/// Whether a record is a result of the Batch API. A `custom_id` does not settle it, since a user's own file may have
/// one beside `id` and a text.
pub fn is_batch(Record { fields, .. }: &Record) -> bool {
    let holds_object = |key: &str| fields.get(key).is_some_and(Json::is_object);
    fields.contains_key("custom_id")
        && !fields.get("response").is_some_and(Json::is_string)
        && (["response", "error"].into_iter().any(holds_object) || !fields.contains_key("id"))
}

/// The whole file is one run, named for the model of its first reply.
pub fn read(
    path: &Path,
    records: impl Iterator<Item = Result<Record, Diagnostic>>,
    visit: Visit,
) -> Result<()> {
    let mut name = None;
    // A failed call names no model, so it waits for a reply that does.
    let mut waiting = Vec::new();
    for record in records {
        let Record { line, fields, had_lone_surrogate } = record?;
        let json = Json::Object(fields);
        let response =
            response(&json, line, had_lone_surrogate).map_err(|problem| problem.on_line(path, line))?;
        if name.is_none() && !matches!(response.reply, ModelReply::Failed(_)) {
            name = Some(RunName {
                model: optional_label(json["response"]["body"].get("model").cloned()),
                run: None,
            });
        }
        waiting.push(response);
        if let Some(name) = &name {
            waiting.drain(..).try_for_each(|response| visit(name.clone(), response))?;
        }
    }
    waiting.into_iter().try_for_each(|response| visit(RunName::default(), response))
}

fn response(json: &Json, line: u64, was_mended: bool) -> Result<Response, Diagnostic> {
    let answer = &json["response"];
    let has_error = cause(json.get("error").cloned()).is_some();
    let id = match label(json.get("custom_id").cloned()) {
        Some(id) if answer.is_object() || has_error => id,
        _ if json.get("body").is_some() => {
            return Err(Diagnostic::new("this is a request for the Batch API, which holds no reply")
                .hint("run the batch, and name its output file"));
        }
        _ => {
            return Err(Diagnostic::new("this record is no result of the Batch API, and the first one is")
                .hint("each has `custom_id`, and `response` or `error`"));
        }
    };
    let failed = |cause: String| Ok(Response::new(id.clone(), line, ModelReply::Failed(cause), None));
    let body = &answer["body"];
    if has_error {
        return failed(message(&json["error"]));
    }
    if let Some(status) = answer["status_code"].as_i64().filter(|status| !(200..300).contains(status)) {
        return failed(format!("HTTP {status}: {}", message(body.get("error").unwrap_or(body))));
    }
    match completion::read(body) {
        Ok(said) => {
            Ok(Response::new(id, line, ModelReply::of_text(said.text, was_mended), said.finish_reason))
        }
        Err(unanswered) => failed(unanswered.to_string()),
    }
}

fn message(error: &Json) -> String {
    error["message"].as_str().or(error.as_str()).map_or_else(|| error.to_string(), str::to_string)
}
