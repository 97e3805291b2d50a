//! Records of `id` and `response`, as JSONL, a JSON array, CSV or TSV.

use std::path::Path;

use super::missing::{cause, is_missing, label, optional_label};
use super::{Reply, Response, RunName, Visit, batch};
use crate::diagnostic::{Diagnostic, Result, count, listed, shorten};
use crate::input::records::{Record, Records, plain_name};
use crate::value::Json;

/// Gives the file's warnings.
pub fn read(path: &Path, visit: Visit) -> Result<Vec<Diagnostic>> {
    let records = Records::open(path, "id")?.reading_nan_as_null();
    let is_table = records.is_table();
    let mut records = records.peekable();
    if !is_table && records.peek().is_some_and(|first| first.as_ref().is_ok_and(batch::is_batch)) {
        return batch::read(path, records, visit).map(|()| Vec::new());
    }
    let mut empty_cells = 0;
    let mut first_empty = None;
    for record in records {
        let record = record?;
        let line = record.line;
        let (name, response) = response(record, is_table).map_err(|problem| problem.on_line(path, line))?;
        // A table cannot tell an empty reply from a lost one, unless it says how the reply ended.
        let is_empty = matches!(&response.reply, Reply::Text(text) if is_missing(text));
        if is_table && is_empty && response.finish_reason.is_none() {
            empty_cells += 1;
            first_empty.get_or_insert(line);
        }
        visit(name, response)?;
    }
    let warning = |line| {
        let cells = count(empty_cells, "empty `response` cell");
        Diagnostic::new(format!("this table has {cells}, which may stand for failed calls"))
            .on_line(path, line)
            .hint("an empty cell is scored as the model's reply; for a failed call, give its cause in an `error` column")
    };
    Ok(first_empty.map(warning).into_iter().collect())
}

fn response(record: Record, is_table: bool) -> Result<(RunName, Response), Diagnostic> {
    const KEYS: [&str; 8] =
        ["id", "response", "error", "model", "run", "finish_reason", "prompt_sha256", "ill_formed"];
    let mut values: [Option<Json>; KEYS.len()] = Default::default();
    let mut others = Vec::new();
    for (key, value) in record.fields {
        let position = |name: &str| KEYS.iter().position(|known| *known == name);
        let is_plain = key.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_');
        match if is_plain { position(&key) } else { position(&plain_name(&key)) } {
            Some(at) if values[at].is_some() => {
                return Err(Diagnostic::new(format!("two keys are named `{}`", KEYS[at]))
                    .hint("rename or remove one"));
            }
            Some(at) => values[at] = Some(value),
            None => others.push(key),
        }
    }
    let [id, text, error, model, run, finish_reason, prompt_sha256, ill_formed] = values;
    let is_marked = label(ill_formed).is_some_and(|mark| mark.eq_ignore_ascii_case("true"));
    let lacks = |what: &str| {
        let found =
            if others.is_empty() { String::new() } else { format!("; this one has {}", listed(&others)) };
        Diagnostic::new(format!("this record has no {what}"))
            .hint(format!("each has `id` and `response`, or `id` and `error` for a failed call{found}"))
    };
    if id.as_ref().is_some_and(Json::is_object) {
        return Err(Diagnostic::new("`id` holds a whole column, and a record is one response")
            .hint("in pandas, write `to_json(FILE, orient=\"records\", lines=True)`"));
    }
    let id = label(id).ok_or_else(|| lacks("`id`"))?;
    // JavaScript writes an `Error` as `{}`, so with no response beside it that is a failed call.
    let is_bare_error = text.is_none() && error.as_ref().is_some_and(Json::is_object);
    let error = if is_bare_error { label(error) } else { cause(error) };
    let reply = match (error, text) {
        (Some(error), _) => Reply::Failed(error),
        (_, Some(Json::String(text))) => Reply::of_text(text, record.had_lone_surrogate || is_marked),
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
        prompt_sha256: optional_label(prompt_sha256),
        ..Response::new(id, record.line, reply, optional_label(finish_reason))
    };
    Ok((RunName { model: optional_label(model), run: optional_label(run) }, response))
}
