//! One response, in the form that the readers of all kinds of file give.

use serde::{Deserialize, Serialize};

use super::transcript::Transcript;
use crate::delivery::Delivery;
use crate::diagnostic::{Diagnostic, Result, shorten};
use crate::input::completion::{Unanswered, is_aborted};

/// Responses with the same name, in the same file, are one run.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct RunName {
    pub model: Option<String>,
    pub run: Option<String>,
}

pub struct Response {
    pub id: String,
    pub line: u64,
    pub reply: ModelReply,
    pub finish_reason: Option<String>,
    /// The hash of the prompt that was sent, if the file has it.
    pub prompt_sha256: Option<String>,
    /// The hash of all the messages and tools that were sent, if the file has it.
    pub chat_sha256: Option<String>,
    /// In a conversation this is what is judged, and `reply` only says whether a call failed.
    pub transcript: Option<Box<Transcript>>,
}

#[derive(Serialize, Deserialize)]
pub enum ModelReply {
    Text(String),
    /// The text held half of a surrogate pair, shown here as U+FFFD.
    IllFormed(String),
    /// The call failed, for this reason.
    Failed(String),
}

/// Is given each response that is read, with the run that it belongs to.
pub type Visit<'a> = &'a mut dyn FnMut(RunName, Response) -> Result<()>;

impl Response {
    /// Whoever stored it, a reply that the server broke off is a failed call.
    pub fn new(id: String, line: u64, reply: ModelReply, finish_reason: Option<String>) -> Response {
        let reply = match (reply, &finish_reason) {
            (ModelReply::Text(_) | ModelReply::IllFormed(_), Some(reason)) if is_aborted(reason) => {
                ModelReply::Failed(Unanswered::Aborted(reason.clone()).to_string())
            }
            (reply, _) => reply,
        };
        Response { id, line, reply, finish_reason, prompt_sha256: None, chat_sha256: None, transcript: None }
    }

    /// An episode in which the server broke any reply off is a failed call too.
    pub(super) fn set_episode(&mut self, mut transcript: Transcript) {
        if let Some(reason) = transcript.abort_reason() {
            self.reply = ModelReply::Failed(Unanswered::Aborted(reason.into()).to_string());
        }
        if !matches!(self.reply, ModelReply::Failed(_)) {
            self.finish_reason.iter().for_each(|reason| transcript.end_with(reason));
            self.transcript = Some(Box::new(transcript));
        }
    }
}

impl ModelReply {
    /// `was_mended` says that U+FFFD may stand for something that is no Unicode text.
    pub fn of_text(text: String, was_mended: bool) -> ModelReply {
        if was_mended && text.contains('\u{fffd}') {
            ModelReply::IllFormed(text)
        } else {
            ModelReply::Text(text)
        }
    }

    pub fn text(&self) -> &str {
        let (ModelReply::Text(text) | ModelReply::IllFormed(text) | ModelReply::Failed(text)) = self;
        text
    }
}

/// The error for a response that is one text, where the release is of conversations.
pub fn no_episode(id: &str, deliver: Delivery) -> Diagnostic {
    let id = shorten(id, 120);
    let deliver = deliver.word();
    Diagnostic::new(format!(
        "the response to `{id}` is a single reply, and this release is delivered as `{deliver}`"
    ))
    .hint("store each episode's transcript under `messages`, or score against the release that was run")
}

/// The error for an episode, where the release is of single prompts.
pub fn no_single_reply(id: &str) -> Diagnostic {
    let id = shorten(id, 120);
    Diagnostic::new(format!(
        "the response to `{id}` is an episode, and this release is delivered as `prompt`"
    ))
    .hint(
        "score against the release that was run, or store the one reply under `response`, with no `messages`",
    )
}
