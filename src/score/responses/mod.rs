//! Reads files of responses, and the logs of harnesses. The text of a response is never altered.

mod batch;
mod inspect;
mod kaggle;
mod lm_eval;
mod logs;
mod missing;
mod plain;
mod python_json;

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::diagnostic::{Diagnostic, Result};
use crate::input::completion::{Unanswered, is_aborted};
use crate::release::Release;

/// Responses with the same name, in the same file, are one run.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct RunName {
    pub model: Option<String>,
    pub run: Option<String>,
}

pub struct Response {
    pub id: String,
    pub line: u64,
    pub reply: Reply,
    pub finish_reason: Option<String>,
    /// Of the prompt that was sent, where the file says.
    pub prompt_sha256: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub enum Reply {
    Text(String),
    /// The text held half of a surrogate pair, shown here as U+FFFD.
    IllFormed(String),
    /// The call failed, for this reason.
    Failed(String),
}

impl Response {
    /// Whoever stored it, a reply that the server broke off is a failed call.
    pub fn new(id: String, line: u64, reply: Reply, finish_reason: Option<String>) -> Response {
        let reply = match (reply, &finish_reason) {
            (Reply::Text(_) | Reply::IllFormed(_), Some(reason)) if is_aborted(reason) => {
                Reply::Failed(Unanswered::Aborted(reason.clone()).to_string())
            }
            (reply, _) => reply,
        };
        Response { id, line, reply, finish_reason, prompt_sha256: None }
    }
}

impl Reply {
    /// `was_mended` says that U+FFFD may stand for something that is no Unicode text.
    pub fn of_text(text: String, was_mended: bool) -> Reply {
        if was_mended && text.contains('\u{fffd}') { Reply::IllFormed(text) } else { Reply::Text(text) }
    }

    pub fn text(&self) -> &str {
        let (Reply::Text(text) | Reply::IllFormed(text) | Reply::Failed(text)) = self;
        text
    }
}

type Visit<'a> = &'a mut dyn FnMut(RunName, Response) -> Result<()>;

/// `path` is a file of responses, a harness's log, or a folder with such logs. Gives its warnings.
pub fn read_responses(release: &Release, path: &Path, visit: Visit) -> Result<Vec<Diagnostic>> {
    if path.is_dir() {
        logs::read_folder(release, path, visit)?;
    } else if let Some(harness) = logs::Harness::of(path)? {
        logs::read_file(release, harness, path, visit)?;
    } else {
        return plain::read(path, visit);
    }
    Ok(Vec::new())
}
