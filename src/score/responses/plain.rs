//! Records of `id` and `response` or `messages`, as JSONL, a JSON array, CSV or TSV.

use std::path::Path;

use super::batch;
use super::missing::{cause, is_missing, label, optional_label};
use super::response::{ModelReply, Response, RunName, Visit, no_episode, no_single_reply};
use super::transcript::Transcript;
use crate::delivery::{Delivery, Protocol};
use crate::diagnostic::{Diagnostic, Result, count, listed, shorten};
use crate::input::records::{Record, Records, plain_name};
use crate::score::delivery_label::delivery_label;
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
        let is_empty = matches!(&response.reply, ModelReply::Text(text) if is_missing(text));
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

/// The keys of a record that mean something here, and the names of the others.
#[derive(Default)]
struct Fields {
    id: Option<Json>,
    response: Option<Json>,
    messages: Option<Json>,
    error: Option<Json>,
    model: Option<Json>,
    run: Option<Json>,
    finish_reason: Option<Json>,
    ill_formed: Option<Json>,
    prompt_sha256: Option<Json>,
    chat_sha256: Option<Json>,
    protocol: Option<Json>,
    others: Vec<String>,
}

impl Fields {
    fn of(record: Record) -> Result<Fields, Diagnostic> {
        let mut fields = Fields::default();
        for (key, value) in record.fields {
            let is_plain = key.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_'));
            let renamed = (!is_plain).then(|| plain_name(&key));
            let name = renamed.as_deref().unwrap_or(&key);
            match fields.named(name) {
                Some(Some(_)) => {
                    return Err(
                        Diagnostic::new(format!("two keys are named `{name}`")).hint("rename or remove one")
                    );
                }
                Some(field) => *field = Some(value),
                None => fields.others.push(key),
            }
        }
        Ok(fields)
    }

    fn named(&mut self, name: &str) -> Option<&mut Option<Json>> {
        Some(match name {
            "id" => &mut self.id,
            "response" => &mut self.response,
            "messages" => &mut self.messages,
            "error" => &mut self.error,
            "model" => &mut self.model,
            "run" => &mut self.run,
            "finish_reason" => &mut self.finish_reason,
            "ill_formed" => &mut self.ill_formed,
            "prompt_sha256" => &mut self.prompt_sha256,
            "chat_sha256" => &mut self.chat_sha256,
            "protocol" => &mut self.protocol,
            _ => return None,
        })
    }

    /// Refuses a record of another delivery. `scenc run` stores its `protocol`, and leaves it out only for a plain
    /// prompt.
    fn check_protocol(&mut self, id: &str, wanted: Protocol) -> Result<(), Diagnostic> {
        let is_of_run =
            || ["release", "settings"].iter().all(|key| self.others.iter().any(|other| other == key));
        let played = match self.protocol.take() {
            Some(json) if json.get("deliver").is_some() => serde_json::from_value(json).ok(),
            None if !wanted.is_plain() && is_of_run() => Some(Protocol::default()),
            _ => None,
        };
        let Some(played) = played.filter(|played| *played != wanted) else { return Ok(()) };
        let played = delivery_label(played);
        let wanted = delivery_label(wanted);
        let problem = format!(
            "`{}` was delivered as `{played}`, and this release is delivered as `{wanted}`",
            shorten(id, 120)
        );
        Err(Diagnostic::new(problem)
            .hint("score it against the release that was run; `--against` compares two deliveries"))
    }
}

fn response(record: Record, is_table: bool, protocol: Protocol) -> Result<(RunName, Response), Diagnostic> {
    let line = record.line;
    let had_lone_surrogate = record.had_lone_surrogate;
    let mut fields = Fields::of(record)?;
    let is_conversation = protocol.deliver.is_conversation();
    let judged = if is_conversation { "`messages`" } else { "`response`" };
    let lacks = |what: &str, others: &[String]| {
        let found =
            if others.is_empty() { String::new() } else { format!("; this one has {}", listed(others)) };
        Diagnostic::new(format!("this record has no {what}"))
            .hint(format!("each has `id` and {judged}, or `id` and `error` for a failed call{found}"))
    };
    if fields.id.as_ref().is_some_and(Json::is_object) {
        return Err(Diagnostic::new("`id` holds a whole column, and a record is one response")
            .hint("in pandas, write `to_json(FILE, orient=\"records\", lines=True)`"));
    }
    let id = label(fields.id.take()).ok_or_else(|| lacks("`id`", &fields.others))?;
    fields.check_protocol(&id, protocol)?;

    let Fields { response: text, messages, error, .. } = fields;
    let is_marked = label(fields.ill_formed).is_some_and(|mark| mark.eq_ignore_ascii_case("true"));
    let was_mended = had_lone_surrogate || is_marked;
    // JavaScript writes an `Error` as `{}`, so with no response beside it that is a failed call.
    let is_answered = text.is_some() || (is_conversation && messages.is_some());
    let error =
        if !is_answered && error.as_ref().is_some_and(Json::is_object) { label(error) } else { cause(error) };
    let read = match error {
        Some(error) => Some((ModelReply::Failed(error), None)),
        None if is_conversation => episode(&id, text, messages, was_mended, protocol.deliver)?,
        None => single_reply(&id, text, messages, was_mended)?,
    };
    let column = if is_table { " column" } else { "" };
    let (reply, transcript) = read.ok_or_else(|| lacks(&format!("{judged}{column}"), &fields.others))?;

    let mut response = Response::new(id, line, reply, optional_label(fields.finish_reason));
    response.prompt_sha256 = optional_label(fields.prompt_sha256);
    response.chat_sha256 = optional_label(fields.chat_sha256);
    match transcript {
        Some(transcript) if is_conversation => response.set_episode(transcript),
        other => response.transcript = other.map(Box::new),
    }
    Ok((RunName { model: optional_label(fields.model), run: optional_label(fields.run) }, response))
}

/// What a record holds of the model's, or `None` if it lacks the key for that.
type ReadReply = Result<Option<(ModelReply, Option<Transcript>)>, Diagnostic>;

fn single_reply(id: &str, text: Option<Json>, messages: Option<Json>, was_mended: bool) -> ReadReply {
    // Beside a single reply, `messages` may hold anything, so a fault in it is ignored.
    let transcript = messages.and_then(|messages| Transcript::read(messages, was_mended).ok()?);
    let reply = match text {
        Some(Json::String(text)) => ModelReply::of_text(text, was_mended),
        Some(Json::Null) => ModelReply::Failed("the response is null".into()),
        Some(_) => {
            let message = format!("the response to `{}` is not text", shorten(id, 120));
            return Err(
                Diagnostic::new(message).hint("store the model's raw reply as a string, without parsing it")
            );
        }
        None if transcript.is_some() => return Err(no_single_reply(id)),
        None => return Ok(None),
    };
    // A harness may keep what it sent beside the reply. Only the row can tell that from an episode.
    Ok(Some((reply, transcript.filter(|transcript| transcript.said.len() > 1))))
}

fn episode(
    id: &str,
    text: Option<Json>,
    messages: Option<Json>,
    was_mended: bool,
    deliver: Delivery,
) -> ReadReply {
    let has_messages = messages.is_some();
    if let Some(transcript) = Transcript::read(messages.unwrap_or_default(), was_mended)? {
        return Ok(Some((ModelReply::Text(String::new()), Some(transcript))));
    }
    match text {
        None if !has_messages => return Ok(None),
        None | Some(Json::Null) => {}
        Some(Json::String(cell)) if has_messages && is_missing(&cell) => {}
        Some(_) => return Err(no_episode(id, deliver)),
    }
    Ok(Some((ModelReply::Failed("the episode is null".into()), None)))
}
