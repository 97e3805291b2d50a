//! Reads files of responses, and the logs of harnesses. The text of a response is never altered.

mod inspect;
mod kaggle;
mod lm_eval;
mod logs;
mod plain;
mod python_json;

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::diagnostic::Result;
use crate::release::Release;

/// Responses with the same name, in the same file, are one run.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct RunName {
    pub model: Option<String>,
    pub run: Option<String>,
}

#[derive(Serialize, Deserialize)]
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

impl Reply {
    pub fn text(&self) -> &str {
        let (Reply::Text(text) | Reply::IllFormed(text) | Reply::Failed(text)) = self;
        text
    }
}

type Visit<'a> = &'a mut dyn FnMut(RunName, Response) -> Result<()>;

/// `path` is a file of responses, a harness's log, or a folder with such logs.
pub fn read_responses(release: &Release, path: &Path, visit: Visit) -> Result<()> {
    if path.is_dir() {
        return logs::read_folder(release, path, visit);
    }
    match logs::Harness::of(path)? {
        Some(harness) => logs::read_file(release, harness, path, visit),
        None => plain::read(path, visit),
    }
}
