//! The run file of the Kaggle Benchmarks SDK. Each row is a subrun, whose result holds its id and reply.

use std::path::Path;

use serde::Deserialize;

use super::harness_log::{Log, LoggedCall, PromptHash, from_another_task};
use super::python_json;
use super::response::ModelReply;
use crate::diagnostic::{Diagnostic, shorten};
use crate::value::Json;

/// The SDK leaves out every field that is empty.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Run {
    model_version: Json,
    error_message: String,
    conversations: Vec<Conversation>,
    results: Json,
    subruns: Vec<Run>,
}

#[derive(Deserialize)]
struct Conversation {
    #[serde(default)]
    requests: Vec<Request>,
}

#[derive(Deserialize)]
struct Request {
    #[serde(default)]
    contents: Vec<Content>,
}

#[derive(Deserialize)]
struct Content {
    #[serde(default)]
    parts: Vec<Part>,
}

#[derive(Deserialize)]
struct Part {
    text: Option<PromptHash>,
}

pub fn read(path: &Path) -> Result<Log, Diagnostic> {
    let run: Run = python_json::read(path)?;
    let calls: Vec<LoggedCall> = run.subruns.iter().filter_map(call).collect();
    let is_whole = !calls.is_empty() && calls.len() == run.subruns.len();
    // A void score ends the run in an error too, but after every row.
    let flaw = (!is_whole).then(|| match run.error_message.lines().next_back() {
        None => from_another_task("kaggle"),
        Some(cause) => Diagnostic::new(format!("this Kaggle run did not finish: `{}`", shorten(cause, 200)))
            .hint("run the task again"),
    });
    Ok(Log { model: run.model_version["slug"].as_str().map(Into::into), calls, flaw })
}

fn call(row: &Run) -> Option<LoggedCall> {
    let result = &row.results[0]["dictResult"];
    let reply = match (result["error"].as_str(), result["response"].as_str()) {
        (Some(error), _) => ModelReply::Failed(error.into()),
        (None, text) => ModelReply::Text(text?.into()),
    };
    let first_message = || row.conversations.first()?.requests.first()?.contents.first()?.parts.first()?.text;
    let id = result["id"].as_str()?.into();
    let finish_reason = result["finish_reason"].as_str().map(Into::into);
    // With a system message or worked examples, the first message is not the row's prompt.
    let prompt = result["prompt"].as_str().map(|text| text.to_string().into()).or_else(first_message);
    Some(LoggedCall { id, epoch: 1, line: 1, prompt, reply, finish_reason, messages: None })
}
