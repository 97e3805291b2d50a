//! Records of `id` and `response`, as JSONL, a JSON array, CSV or TSV.

use std::path::Path;

use super::{Reply, Response, RunName, Visit};
use crate::diagnostic::{Diagnostic, Result, listed, shorten};
use crate::input::records::{Record, Records, plain_name};
use crate::value::Json;

pub fn read(path: &Path, visit: Visit) -> Result<()> {
    let mut records = Records::open(path, "id")?;
    let is_table = records.is_table();
    records.try_for_each(|record| {
        let record = record?;
        let line = record.line;
        let (name, response) = response(record, is_table).map_err(|problem| problem.on_line(path, line))?;
        visit(name, response)
    })
}

fn response(record: Record, is_table: bool) -> Result<(RunName, Response), Diagnostic> {
    const KEYS: [&str; 8] =
        ["id", "response", "error", "model", "run", "finish_reason", "prompt_sha256", "ill_formed"];
    let (mut values, mut others): ([Option<Json>; 8], _) = (Default::default(), Vec::new());
    for (key, value) in record.fields {
        let position = |name: &str| KEYS.iter().position(|known| *known == name);
        match position(&key).or_else(|| position(&plain_name(&key))) {
            Some(at) if values[at].is_some() => {
                return Err(Diagnostic::new(format!("two keys are named `{}`", KEYS[at]))
                    .hint("rename or remove one"));
            }
            Some(at) => values[at] = Some(value),
            None => others.push(key),
        }
    }
    let [id, text, error, model, run, finish_reason, prompt_sha256, ill_formed] = values;
    let is_ill_formed = record.had_lone_surrogate || ill_formed == Some(Json::Bool(true));
    let lacks = |what: &str| {
        let found =
            if others.is_empty() { String::new() } else { format!("; this one has {}", listed(&others)) };
        Diagnostic::new(format!("this record has no {what}"))
            .hint(format!("each has `id` and `response`, or `id` and `error` for a failed call{found}"))
    };
    let id = label(id).ok_or_else(|| lacks("`id`"))?;
    let reply = match (label(error.filter(|error| *error != false)), text) {
        (Some(error), _) => Reply::Failed(error),
        (_, Some(Json::String(text))) if is_ill_formed && text.contains('\u{fffd}') => Reply::IllFormed(text),
        (_, Some(Json::String(text))) => Reply::Text(text),
        (_, Some(Json::Null)) => Reply::Failed("the response is null".into()),
        (_, Some(_)) => {
            let message = format!("the response to `{}` is not text", shorten(&id, 120));
            return Err(
                Diagnostic::new(message).hint("store the model's raw reply as a string, without parsing it")
            );
        }
        (_, None) => return Err(lacks(if is_table { "`response` column" } else { "`response`" })),
    };
    let response = Response {
        id,
        line: record.line,
        reply,
        finish_reason: label(finish_reason),
        prompt_sha256: label(prompt_sha256),
    };
    Ok((RunName { model: label(model), run: label(run) }, response))
}

/// An empty cell and a null are both nothing.
fn label(value: Option<Json>) -> Option<String> {
    match value? {
        Json::Null => None,
        Json::String(text) => Some(text.trim().to_string()).filter(|text| !text.is_empty()),
        other => Some(other.to_string()),
    }
}
