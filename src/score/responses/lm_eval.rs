//! The samples file that lm-eval writes with `--log_samples`.

use std::path::Path;

use serde::Deserialize;

use super::harness_log::{Log, LoggedCall, from_another_task};
use super::python_json;
use super::response::ModelReply;
use crate::diagnostic::Diagnostic;
use crate::input::records::Records;
use crate::value::Json;

/// As in `templates/export/scenc_export.py`.
const FAILED_CALL: &str = "\0scenc: the call failed: ";

pub fn read(path: &Path) -> Result<Log, Diagnostic> {
    let mut calls = Vec::new();
    for record in Records::open(path, "doc_id")? {
        let record = record?;
        let line = record.line;
        let sample = Json::Object(record.fields);
        // `filtered_resps` may have been cut, and `resps` is what the backend gave.
        let replies = sample["resps"][0].as_array().and_then(|all| all.iter().map(Json::as_str).collect());
        let doc = &sample["doc"];
        let (Some(id), Some(prompt), Some::<Vec<&str>>(replies)) =
            (doc["id"].as_str(), doc["prompt"].as_str(), replies)
        else {
            return Ok(Log { model: None, calls, flaw: Some(from_another_task("lm-eval")) });
        };
        // The task adds this to a row whose first reply came through `run.py`.
        let details = &doc["scenc_call"];
        calls.extend(replies.into_iter().zip(1..).map(|(text, epoch)| {
            let reply = match text.strip_prefix(FAILED_CALL) {
                Some(reason) => ModelReply::Failed(reason.into()),
                None if details.is_null() && is_printed_parts(text) => ModelReply::Failed(
                    "the task garbled a reply that came in parts; export it again, and run that".into(),
                ),
                None => ModelReply::of_text(text.into(), record.had_lone_surrogate),
            };
            LoggedCall {
                id: id.into(),
                epoch,
                line,
                prompt: Some(prompt.to_string().into()),
                reply,
                finish_reason: details["finish_reason"].as_str().filter(|_| epoch == 1).map(Into::into),
                messages: None,
            }
        }));
    }
    Ok(Log { model: model(path), calls, flaw: None })
}

/// A task from an earlier scenc stored content in parts as Python prints a list, which is not what the model said.
fn is_printed_parts(text: &str) -> bool {
    let has_part = ["'type': 'text'", "'type': 'thinking'"].iter().any(|part| text.contains(part));
    has_part && text.starts_with("[{'") && text.ends_with("}]")
}

/// `samples_TASK_TIME.jsonl` does not name the model. `results_TIME.json` beside it does.
fn model(samples: &Path) -> Option<String> {
    #[derive(Deserialize)]
    struct Results {
        model_name: String,
    }
    let (_, time) = samples.file_stem()?.to_str()?.rsplit_once('_')?;
    let path = Some(samples.with_file_name(format!("results_{time}.json"))).filter(|path| path.is_file())?;
    python_json::read(&path).ok().map(|results: Results| results.model_name).filter(|name| !name.is_empty())
}
