//! Records of `id` and `response` or `messages`, as JSONL, a JSON array, CSV or TSV.

use std::path::Path;

use super::missing::{cause, is_missing, label, optional_label};
use super::{Reply, Response, RunName, Transcript, Visit, batch, no_episode, no_single_reply};
use crate::delivery::Protocol;
use crate::diagnostic::{Diagnostic, Result, count, listed, shorten};
use crate::input::records::{Record, Records, plain_name};
use crate::score::labels;
use crate::value::Json;

/// Gives the file's warnings.
pub fn read(path: &Path, protocol: Protocol, visit: Visit) -> Result<Vec<Diagnostic>> {
    let records = Records::open(path, "id")?.reading_nan_as_null();
    let is_table = records.is_table();
    let mut records = records.peekable();
    if !is_table && records.peek().is_some_and(|first| first.as_ref().is_ok_and(batch::is_batch)) {
        if protocol.deliver.is_conversation() {
            let problem = format!(
                "the Batch API gives single replies, and this release is delivered as `{}`",
                protocol.deliver.word()
            );
            return Err(Diagnostic::new(problem)
                .in_file(path)
                .hint("play its episodes with `scenc run`")
                .into());
        }
        return batch::read(path, records, visit).map(|()| Vec::new());
    }
    let mut empty_cells = 0;
    let mut first_empty = None;
    for record in records {
        let record = record?;
        let line = record.line;
        let (name, response) =
            response(record, is_table, protocol).map_err(|problem| problem.on_line(path, line))?;
        // A table cannot tell an empty reply from a lost one, unless it says how the reply ended.
        let is_empty = matches!(&response.reply, Reply::Text(text) if is_missing(text));
        if is_table && is_empty && !protocol.deliver.is_conversation() && response.finish_reason.is_none() {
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

fn response(record: Record, is_table: bool, protocol: Protocol) -> Result<(RunName, Response), Diagnostic> {
    const KEYS: [&str; 11] = [
        "id",
        "response",
        "error",
        "model",
        "run",
        "finish_reason",
        "prompt_sha256",
        "ill_formed",
        "messages",
        "protocol",
        "chat_sha256",
    ];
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
    let [
        id,
        text,
        error,
        model,
        run,
        finish_reason,
        prompt_sha256,
        ill_formed,
        messages,
        played,
        chat_sha256,
    ] = values;
    let is_marked = label(ill_formed).is_some_and(|mark| mark.eq_ignore_ascii_case("true"));
    let was_mended = record.had_lone_surrogate || is_marked;
    let is_conversation = protocol.deliver.is_conversation();
    let judged = if is_conversation { "`messages`" } else { "`response`" };
    let lacks = |what: &str| {
        let found =
            if others.is_empty() { String::new() } else { format!("; this one has {}", listed(&others)) };
        Diagnostic::new(format!("this record has no {what}"))
            .hint(format!("each has `id` and {judged}, or `id` and `error` for a failed call{found}"))
    };
    if id.as_ref().is_some_and(Json::is_object) {
        return Err(Diagnostic::new("`id` holds a whole column, and a record is one response")
            .hint("in pandas, write `to_json(FILE, orient=\"records\", lines=True)`"));
    }
    let id = label(id).ok_or_else(|| lacks("`id`"))?;
    check_protocol(&id, played, &others, protocol)?;
    // JavaScript writes an `Error` as `{}`, so with no response beside it that is a failed call.
    let has_episode = is_conversation && messages.is_some();
    let is_bare_error = text.is_none() && !has_episode && error.as_ref().is_some_and(Json::is_object);
    let error = if is_bare_error { label(error) } else { cause(error) };
    let transcript = match messages.filter(|_| error.is_none()).map(|list| Transcript::read(list, was_mended))
    {
        Some(transcript) if is_conversation => transcript?,
        // Beside a single reply, that key may hold anything.
        other => other.and_then(Result::ok).flatten(),
    };
    let reply = match (error, text) {
        (Some(error), _) => Reply::Failed(error),
        _ if is_conversation && transcript.is_some() => Reply::Text(String::new()),
        (_, Some(Json::Null)) => Reply::Failed("the response is null".into()),
        (_, text)
            if has_episode && text.as_ref().is_none_or(|text| text.as_str().is_some_and(is_missing)) =>
        {
            Reply::Failed("`messages` is null".into())
        }
        (_, Some(_)) if is_conversation => return Err(no_episode(&id, protocol.deliver)),
        (_, Some(Json::String(text))) => Reply::of_text(text, was_mended),
        (_, Some(_)) => {
            let message = format!("the response to `{}` is not text", shorten(&id, 120));
            return Err(
                Diagnostic::new(message).hint("store the model's raw reply as a string, without parsing it")
            );
        }
        (_, None) if transcript.is_some() => return Err(no_single_reply(&id)),
        (_, None) => return Err(lacks(&format!("{judged}{}", if is_table { " column" } else { "" }))),
    };
    let mut response = Response::new(id, record.line, reply, optional_label(finish_reason));
    response.prompt_sha256 = optional_label(prompt_sha256);
    response.chat_sha256 = optional_label(chat_sha256);
    match transcript {
        Some(transcript) if is_conversation => response.set_episode(transcript),
        // A harness may keep what it sent beside the reply. Only the row can tell that from an episode.
        other => response.transcript = other.filter(|transcript| transcript.said.len() > 1).map(Box::new),
    }
    Ok((RunName { model: optional_label(model), run: optional_label(run) }, response))
}

/// `scenc run` stores its delivery as `played`, unless that is a plain prompt. `others` are the record's other keys.
fn check_protocol(
    id: &str,
    played: Option<Json>,
    others: &[String],
    wanted: Protocol,
) -> Result<(), Diagnostic> {
    let is_of_run = || ["release", "settings"].iter().all(|key| others.iter().any(|other| other == key));
    let played = match played {
        Some(json) if json.get("deliver").is_some() => serde_json::from_value(json).ok(),
        None if !wanted.is_plain() && is_of_run() => Some(Protocol::default()),
        _ => None,
    };
    let Some(played) = played.filter(|played| *played != wanted) else { return Ok(()) };
    let (id, played, wanted) = (shorten(id, 120), labels::delivery(played), labels::delivery(wanted));
    Err(Diagnostic::new(format!(
        "`{id}` was delivered as `{played}`, and this release is delivered as `{wanted}`"
    ))
    .hint("score it against the release that was run; `--against` compares two deliveries"))
}
