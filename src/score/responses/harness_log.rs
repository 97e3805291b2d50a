//! What a harness's log says, in the form that the reader of each harness gives.

use std::io::{self, Read};

use flate2::Compression;
use flate2::bufread::{DeflateDecoder, DeflateEncoder};
use xxhash_rust::xxh3::xxh3_64;

use super::response::{ModelReply, Response, no_episode, no_single_reply};
use super::transcript::Transcript;
use crate::delivery::Delivery;
use crate::diagnostic::{Diagnostic, Result};

/// What one run of a harness left behind.
pub struct Log {
    pub model: Option<String>,
    pub calls: Vec<LoggedCall>,
    /// Why it cannot be scored, even if it is a log of this release.
    pub flaw: Option<Diagnostic>,
}

pub struct LoggedCall {
    pub id: String,
    /// Counts from 1, where the harness asks each row several times.
    pub epoch: u64,
    pub line: u64,
    pub prompt: Option<PromptHash>,
    pub reply: ModelReply,
    pub finish_reason: Option<String>,
    /// An episode's transcript, as JSON text.
    pub messages: Option<PackedText>,
}

/// A compressed text. A whole log is held in memory, and transcripts shrink to a fraction of their size.
#[derive(serde::Deserialize)]
#[serde(try_from = "String")]
pub struct PackedText(Box<[u8]>);

impl TryFrom<String> for PackedText {
    type Error = io::Error;

    fn try_from(text: String) -> io::Result<Self> {
        let mut packed = Vec::new();
        DeflateEncoder::new(text.as_bytes(), Compression::fast()).read_to_end(&mut packed)?;
        Ok(PackedText(packed.into()))
    }
}

impl PackedText {
    fn unpacked(&self) -> Result<String, Diagnostic> {
        io::read_to_string(DeflateDecoder::new(&*self.0))
            .map_err(|error| Diagnostic::new(format!("cannot unpack a transcript: {error}")))
    }
}

impl LoggedCall {
    pub fn into_response(self, deliver: Delivery) -> Result<Response, Diagnostic> {
        let LoggedCall { id, line, reply, finish_reason, messages, .. } = self;
        let mut response = Response::new(id, line, reply, finish_reason);
        let messages = messages.as_ref().map(PackedText::unpacked).transpose()?;
        match Transcript::read(messages.into(), false)? {
            _ if matches!(response.reply, ModelReply::Failed(_)) => {}
            Some(transcript) if deliver.is_conversation() => response.set_episode(transcript),
            Some(_) => return Err(no_single_reply(&response.id)),
            None if deliver.is_conversation() => return Err(no_episode(&response.id, deliver)),
            None => {}
        }
        Ok(response)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, serde::Deserialize)]
#[serde(from = "String")]
pub struct PromptHash(u64);

impl From<String> for PromptHash {
    fn from(prompt: String) -> Self {
        PromptHash(xxh3_64(prompt.as_bytes()))
    }
}

/// The error for a log that has no trace of the task that `scenc export` writes.
pub fn from_another_task(target: &str) -> Diagnostic {
    Diagnostic::new("this log is not from a task that scenc exported, so it may not hold the raw replies")
        .hint(format!("run the task that `scenc export RELEASE --to {target}` writes"))
}
