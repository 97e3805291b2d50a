//! All the calls for one row: a single request, or an episode from its first turn to its last.

use serde::Serialize;

use super::caller::Caller;
use super::chat::Chat;
use super::context::RequestSize;
use super::failure::{CallFailure, CallFault};
use super::reply::ServerReply;
use crate::diagnostic::Result;
use crate::input::completion::message;
use crate::limits::TRANSCRIPT_BYTES;
use crate::score::Episode;
use crate::value::Json;

/// How far an episode is played.
#[derive(Clone, Copy, PartialEq)]
pub enum Until {
    /// To its end, even after the model has failed it.
    Over,
    /// Only until the model has failed it under every reading.
    Lost,
}

/// What the model did for one row, with the names that its record uses.
#[derive(Serialize)]
#[serde(untagged)]
pub enum ModelOutput {
    Reply(ServerReply),
    Episode(Played),
}

#[derive(Default, Serialize)]
pub struct Played {
    messages: Vec<Json>,
    /// This and the next two are those of the last reply.
    response: String,
    finish_reason: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    served_by: Option<String>,
    /// Why its last turns were not played. The model had failed an earlier one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) ended_early: Option<String>,
    requests: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    prompt_tokens: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    completion_tokens: Option<u64>,
}

/// What the completed calls for one row took.
#[derive(Default)]
pub struct Usage {
    pub(super) requests: Vec<RequestSize>,
    /// The replies that ended at the token limit.
    pub(super) cut_short: u64,
    pub(super) prompt_tokens: Option<u64>,
    pub(super) completion_tokens: Option<u64>,
}

impl Usage {
    fn add(&mut self, messages: &[Json], reply: &ServerReply) {
        let sum = |total: Option<u64>, more: Option<u64>| {
            more.map(|more| more.saturating_add(total.unwrap_or(0))).or(total)
        };
        self.requests.push(RequestSize::new(messages, reply.prompt_tokens.unwrap_or(0)));
        self.cut_short += u64::from(reply.finish_reason.as_deref() == Some("length"));
        self.prompt_tokens = sum(self.prompt_tokens, reply.prompt_tokens);
        self.completion_tokens = sum(self.completion_tokens, reply.completion_tokens);
    }
}

// In both methods the inner error is a failed call, and the outer is a fault that every call would meet.
impl Caller {
    /// Sends a row's `messages`, or else its `prompt`.
    pub fn ask(
        &self,
        prompt: &str,
        messages: Option<&Json>,
        usage: &mut Usage,
    ) -> Result<Result<ServerReply, CallFailure>> {
        let alone = [message("user", prompt)];
        let messages = messages.and_then(Json::as_array).map_or(&alone[..], Vec::as_slice);
        let outcome = self.send(&Chat { messages, tools: &[], prompt })?;
        Ok(outcome.inspect(|reply| usage.add(messages, reply)))
    }

    /// `prompt` is that of the episode's row.
    pub fn play(
        &self,
        episode: &mut Episode,
        prompt: &str,
        until: Until,
        usage: &mut Usage,
    ) -> Result<Result<Played, CallFailure>> {
        let mut played = Played::default();
        let mut bytes = 0;
        while !(episode.is_over() || until == Until::Lost && episode.is_lost()) {
            let chat = Chat { messages: episode.messages(), tools: episode.tools(), prompt };
            // Its record must stay one that `score` reads.
            let outcome = if bytes > TRANSCRIPT_BYTES { Err(too_long()) } else { self.send(&chat)? };
            let reply = match outcome.map_err(|failure| failure.after(usage.requests.len())) {
                Ok(reply) => reply,
                // The verdict stands, and to play it again would give the model a second chance.
                Err(failure) if episode.is_lost() => {
                    played.ended_early = Some(failure.problem);
                    break;
                }
                Err(failure) => return Ok(Err(failure)),
            };
            usage.add(chat.messages, &reply);
            let before = episode.transcript().len();
            episode.step(&reply.message);
            let new = &episode.transcript()[before..];
            bytes += new.iter().map(|message| message.to_string().len()).sum::<usize>();
            // As the episode has kept it, which may be less than was sent.
            played.response = new[0]["content"].as_str().unwrap_or_default().into();
            played.finish_reason = reply.finish_reason;
            played.served_by = reply.served_by.or(played.served_by);
        }
        Ok(Ok(Played {
            messages: episode.transcript().to_vec(),
            requests: usage.requests.len(),
            prompt_tokens: usage.prompt_tokens,
            completion_tokens: usage.completion_tokens,
            ..played
        }))
    }
}

fn too_long() -> CallFailure {
    CallFailure {
        fault: CallFault::Rejected(None),
        problem: format!("a history of over {} MiB", TRANSCRIPT_BYTES >> 20),
    }
}
