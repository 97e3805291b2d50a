//! Reads files of responses, and the logs of harnesses. The text of a response is never altered.

mod batch;
mod inspect;
mod kaggle;
mod lm_eval;
mod logs;
mod missing;
mod plain;
mod python_json;
mod transcript;

use std::path::Path;

use serde::{Deserialize, Serialize};

pub use transcript::Transcript;

use crate::delivery::Delivery;
use crate::diagnostic::{Diagnostic, Result, shorten};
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
    /// Of all the messages and tools that were sent, where the file says.
    pub chat_sha256: Option<String>,
    /// In a conversation this is what is judged, and `reply` only says whether a call failed.
    pub transcript: Option<Box<Transcript>>,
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
        Response { id, line, reply, finish_reason, prompt_sha256: None, chat_sha256: None, transcript: None }
    }

    /// An episode in which the server broke any reply off is a failed call too.
    fn set_episode(&mut self, mut transcript: Transcript) {
        if let Some(reason) = transcript.abort_reason() {
            self.reply = Reply::Failed(Unanswered::Aborted(reason.into()).to_string());
        }
        if !matches!(self.reply, Reply::Failed(_)) {
            self.finish_reason.iter().for_each(|reason| transcript.end_with(reason));
            self.transcript = Some(Box::new(transcript));
        }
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

/// For a response that is one text, where the release is of conversations.
fn no_episode(id: &str, deliver: Delivery) -> Diagnostic {
    let (id, deliver) = (shorten(id, 120), deliver.word());
    Diagnostic::new(format!(
        "the response to `{id}` is a single reply, and this release is delivered as `{deliver}`"
    ))
    .hint("store each episode's transcript under `messages`, or score against the release that was run")
}

/// For an episode, where the release is of single prompts.
pub fn no_single_reply(id: &str) -> Diagnostic {
    let id = shorten(id, 120);
    Diagnostic::new(format!(
        "the response to `{id}` is an episode, and this release is delivered as `prompt`"
    ))
    .hint(
        "score against the release that was run, or store the one reply under `response`, with no `messages`",
    )
}

type Visit<'a> = &'a mut dyn FnMut(RunName, Response) -> Result<()>;

/// `path` is a file of responses, a harness's log, or a folder with such logs. Gives its warnings.
pub fn read_responses(release: &Release, path: &Path, visit: Visit) -> Result<Vec<Diagnostic>> {
    if path.is_dir() {
        logs::read_folder(release, path, visit)?;
    } else if let Some(harness) = logs::Harness::of(path)? {
        logs::read_file(release, harness, path, visit)?;
    } else {
        return plain::read(path, release.manifest.protocol, visit);
    }
    Ok(Vec::new())
}
