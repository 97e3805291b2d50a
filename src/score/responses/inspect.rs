//! Inspect's logs, as `.eval` archives or JSON. The exported task keeps each raw reply or transcript in the sample's store.

use std::fmt::Display;
use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};
use zip::{CompressionMethod, ZipArchive};

use super::harness_log::{Log, LoggedCall, PackedText, PromptHash, from_another_task};
use super::python_json;
use super::response::ModelReply;
use crate::diagnostic::{Diagnostic, shorten};
use crate::limits::RECORD_BYTES;
use crate::value::Json;

/// Inspect writes the first of these when a run ends, and the second when it starts.
const HEADER: &str = "header.json";
const START: &str = "_journal/start.json";

type Archive = ZipArchive<BufReader<File>>;

/// The structs from here on mirror Inspect's own format, and have only the keys that are read.
#[derive(Deserialize)]
struct Run {
    status: Option<String>,
    eval: Eval,
    samples: Option<Vec<Sample>>,
}

#[derive(Deserialize)]
struct Eval {
    model: Option<String>,
}

#[derive(Deserialize)]
struct Sample {
    id: Json,
    epoch: u64,
    #[serde(deserialize_with = "prompt")]
    input: Option<PromptHash>,
    #[serde(default)]
    store: Store,
    output: Option<Output>,
    /// Only here does the log of a task from an earlier scenc show that the server broke off.
    #[serde(default, rename = "events", deserialize_with = "last_finish_reason")]
    logged_reason: Option<String>,
    error: Option<Failure>,
}

#[derive(Default, Deserialize)]
struct Store {
    /// Absent for another task, and null for a failed call.
    #[serde(default, deserialize_with = "present")]
    scenc_reply: Option<Option<String>>,
    #[serde(default)]
    scenc_reply_was_lost: bool,
    #[serde(default)]
    scenc_call: Json,
    scenc_failure: Option<String>,
    scenc_messages: Option<PackedText>,
}

#[derive(Deserialize)]
struct Event {
    event: String,
    #[serde(default)]
    call: Json,
}

#[derive(Deserialize)]
struct Output {
    #[serde(default)]
    choices: Vec<Choice>,
}

#[derive(Deserialize)]
struct Choice {
    stop_reason: Option<String>,
}

#[derive(Deserialize)]
struct Failure {
    message: String,
}

/// Tells a key that is null from one that is absent.
fn present<'de, D: Deserializer<'de>>(parser: D) -> Result<Option<Option<String>>, D::Error> {
    Option::deserialize(parser).map(Some)
}

fn last_finish_reason<'de, D: Deserializer<'de>>(parser: D) -> Result<Option<String>, D::Error> {
    let events = Vec::<Event>::deserialize(parser)?;
    let last_call = events.iter().rfind(|event| event.event == "model");
    Ok(last_call
        .and_then(|event| event.call["response"]["choices"][0]["finish_reason"].as_str())
        .map(Into::into))
}

/// Another task's input may be a list of messages.
fn prompt<'de, D: Deserializer<'de>>(parser: D) -> Result<Option<PromptHash>, D::Error> {
    Ok(Json::deserialize(parser)?.as_str().map(|text| text.to_string().into()))
}

/// Whether a zip file is an Inspect log, and not a workbook, say. One that does not open is judged by its extension.
pub fn is_archive(path: &Path) -> bool {
    match open(path) {
        Ok(archive) => [HEADER, START].iter().any(|name| archive.index_for_name(name).is_some()),
        Err(_) => path.extension() == Some("eval".as_ref()),
    }
}

pub fn read_json(path: &Path) -> Result<Log, Diagnostic> {
    python_json::read(path).map(log)
}

pub fn read_archive(path: &Path) -> Result<Log, Diagnostic> {
    let read = || {
        let mut archive = open(path)?;
        let header = archive.index_for_name(HEADER).or(archive.index_for_name(START));
        let mut run: Run = entry(&mut archive, header.ok_or_else(|| damaged("it has no header"))?)?;
        let mut samples = Vec::new();
        for index in 0..archive.len() {
            let is_sample = archive.by_index_raw(index).map_err(damaged)?.name_raw().starts_with(b"samples/");
            samples.extend(is_sample.then(|| entry::<Sample>(&mut archive, index)).transpose()?);
        }
        run.samples = Some(samples);
        Ok(log(run))
    };
    read().map_err(|problem: Diagnostic| problem.in_file(path))
}

fn damaged(error: impl Display) -> Diagnostic {
    Diagnostic::new(format!("this Inspect log is damaged or cut off: {}", shorten(&error.to_string(), 200)))
        .hint("wait for the run to end, or copy the log again")
}

#[expect(clippy::disallowed_methods, reason = "an archive needs a file that can seek")]
fn open(path: &Path) -> Result<Archive, Diagnostic> {
    ZipArchive::new(BufReader::new(File::open(path).map_err(damaged)?)).map_err(damaged)
}

fn entry<T: DeserializeOwned>(archive: &mut Archive, index: usize) -> Result<T, Diagnostic> {
    let mut bytes = Vec::new();
    let mut raw = archive.by_index_raw(index).map_err(damaged)?;
    let size = raw.size();
    let checksum = raw.crc32();
    if size > RECORD_BYTES as u64 {
        let problem = format!("a sample of this log passes the limit of {} MiB", RECORD_BYTES >> 20);
        return Err(Diagnostic::new(problem).hint("run the task again with a limit on tokens"));
    }
    if raw.compression() == CompressionMethod::ZSTD {
        // The zip crate's own decoder needs a C library. A large entry has several frames.
        while (bytes.len() as u64) < size {
            let frame = ruzstd::decoding::StreamingDecoder::new(&mut raw).ok();
            let read =
                frame.and_then(|frame| frame.take(size - bytes.len() as u64).read_to_end(&mut bytes).ok());
            read.ok_or_else(|| damaged("an entry does not unpack"))?;
        }
    } else {
        drop(raw);
        archive.by_index(index).map_err(damaged)?.take(size).read_to_end(&mut bytes).map_err(damaged)?;
    }
    if crc32fast::hash(&bytes) != checksum {
        return Err(damaged("a checksum is wrong"));
    }
    python_json::parse(&*bytes).map_err(|error| python_json::unreadable(&error))
}

fn log(Run { status, eval, samples }: Run) -> Log {
    let status = status.unwrap_or("started".into());
    let samples = samples.unwrap_or_default();
    let flaw = if status != "success" {
        let problem = format!("this Inspect run did not finish: its status is `{}`", shorten(&status, 40));
        Some(Diagnostic::new(problem).hint("finish it with `inspect eval-retry`, and name the new log"))
    } else if samples.is_empty() {
        Some(Diagnostic::new("this Inspect log holds no samples").hint("run without `--no-log-samples`"))
    } else if samples.iter().all(|sample| sample.store.scenc_reply.is_none()) {
        Some(from_another_task("inspect"))
    } else if samples.iter().any(|sample| sample.store.scenc_reply_was_lost) {
        let problem =
            Diagnostic::new("Inspect may have changed replies as it read them, and kept no raw text");
        Some(problem.hint("run the task again with `--log-model-api`, and without `--cache`"))
    } else {
        None
    };
    Log { model: eval.model, calls: samples.into_iter().map(call).collect(), flaw }
}

/// Inspect puts the whole request before the server's own words, in the `repr` of an exception.
fn cause(message: &str) -> String {
    let inside = message.strip_prefix("ModelGenerateError('").and_then(|rest| rest.strip_suffix("')"));
    match inside.and_then(|inside| inside.split_once(r"\n}\n\n")) {
        Some((_request, cause)) => cause.replace(r"\'", "'"),
        None => message.into(),
    }
}

fn call(Sample { id, epoch, input, store, output, logged_reason, error }: Sample) -> LoggedCall {
    let failure = store.scenc_failure.or(error.map(|error| cause(&error.message)));
    let reply = match (store.scenc_reply.flatten(), failure) {
        (Some(text), _) => ModelReply::Text(text),
        (None, Some(failure)) => ModelReply::Failed(failure),
        (None, None) => ModelReply::Failed("the sample ended before its reply came".into()),
    };
    let stop_reason = output.and_then(|output| output.choices.into_iter().next()?.stop_reason);
    let stored_reason = store.scenc_call["finish_reason"].as_str().map(Into::into);
    let finish_reason = stored_reason.or(logged_reason).or(stop_reason).map(|reason| match &*reason {
        "max_tokens" | "model_length" => "length".into(),
        _ => reason,
    });
    let id = id.as_str().map_or_else(|| id.to_string(), str::to_string);
    LoggedCall { id, epoch, line: 1, prompt: input, reply, finish_reason, messages: store.scenc_messages }
}
