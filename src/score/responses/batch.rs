//! The output of the OpenAI Batch API. Its file of errors has lines of the same shape.

use std::path::Path;

use super::missing::label;
use super::{Reply, Response, RunName, Visit};
use crate::diagnostic::{Diagnostic, Result};
use crate::input::completion;
use crate::input::records::Record;
use crate::value::Json;

pub fn is_batch(record: &Record) -> bool {
    let holds_object = |key: &str| record.fields.get(key).is_some_and(Json::is_object);
    record.fields.contains_key("custom_id") && ["response", "error", "body"].into_iter().any(holds_object)
}

/// The whole file is one run, named for the model of its first reply.
pub fn read(
    path: &Path,
    records: impl Iterator<Item = Result<Record, Diagnostic>>,
    visit: Visit,
) -> Result<()> {
    let mut name = RunName::default();
    // A failed call names no model, so it waits for a reply that does.
    let mut waiting = Vec::new();
    for record in records {
        let Record { line, fields, had_lone_surrogate } = record?;
        let json = Json::Object(fields);
        waiting
            .push(response(&json, line, had_lone_surrogate).map_err(|problem| problem.on_line(path, line))?);
        name.model = name.model.or_else(|| label(json["response"]["body"].get("model").cloned()));
        if name.model.is_some() {
            waiting.drain(..).try_for_each(|response| visit(name.clone(), response))?;
        }
    }
    waiting.into_iter().try_for_each(|response| visit(name.clone(), response))
}

fn response(json: &Json, line: u64, was_mended: bool) -> Result<Response, Diagnostic> {
    let (answer, error) = (&json["response"], &json["error"]);
    let id = match label(json.get("custom_id").cloned()) {
        Some(id) if answer.is_object() || !error.is_null() => id,
        _ if json.get("body").is_some() => {
            return Err(Diagnostic::new("this is a request for the Batch API, which holds no reply")
                .hint("run the batch, and name its output file"));
        }
        _ => {
            return Err(Diagnostic::new("this record is no result of the Batch API, and the first one is")
                .hint("each has `custom_id`, and `response` or `error`"));
        }
    };
    let failed = |cause: String| Ok(Response::new(id.clone(), line, Reply::Failed(cause), None));
    let body = &answer["body"];
    if !error.is_null() {
        return failed(message(error));
    }
    if let Some(status) = answer["status_code"].as_u64().filter(|status| !(200..300).contains(status)) {
        return failed(format!("HTTP {status}: {}", message(body.get("error").unwrap_or(body))));
    }
    match completion::read(body) {
        Ok(said) => Ok(Response::new(id, line, Reply::of_text(said.text, was_mended), said.finish_reason)),
        Err(unanswered) => failed(unanswered.to_string()),
    }
}

fn message(error: &Json) -> String {
    error["message"].as_str().or(error.as_str()).map_or_else(|| error.to_string(), str::to_string)
}
