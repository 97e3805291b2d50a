//! Plays and judges a conversation in memory. `run`, `score`, `verify` and Python are layers around this.

mod copies;
mod message;
mod referee;
mod task;

use serde_json::json;

pub use message::ModelMessage;
pub use referee::{FollowUp, Referee, ToolResult};

use super::diagnosis::Diagnosis;
use super::owned_wanted::OwnedWanted;
use super::responses::ModelReply;
use crate::delivery::{Delivery, Solved};
use crate::input::completion;
use crate::limits::TURN_REPLY_BYTES;
use crate::value::Json;
use copies::copies_of;

/// One conversation in progress, from [`Rules::episode`](super::Rules::episode). Its messages are those of the chat
/// completions API. To play it twice, clone it first.
#[derive(Clone)]
pub struct Episode {
    referee: Referee,
    wanted: OwnedWanted,
    turns: Vec<String>,
    tools: Vec<Json>,
    messages: Vec<Json>,
    transcript: Vec<Json>,
}

impl Episode {
    /// `turns` has the user's message for each turn of the referee's.
    pub(super) fn new(
        referee: Referee,
        wanted: OwnedWanted,
        system: &str,
        turns: Vec<String>,
        tools: Vec<Json>,
    ) -> Episode {
        let transcript: Vec<Json> =
            turns.first().map(|first| completion::message("user", first)).into_iter().collect();
        let system = (!system.is_empty()).then(|| completion::message("system", system));
        let messages = system.into_iter().chain(transcript.clone()).collect();
        Episode { referee, wanted, turns, tools, messages, transcript }
    }

    /// All that the model is to see now. Its earlier messages are in a form that any server takes back.
    pub fn messages(&self) -> &[Json] {
        &self.messages
    }

    /// The `tools` of each request. There are none under [`Delivery::Turns`].
    pub fn tools(&self) -> &[Json] {
        &self.tools
    }

    /// Takes the model's next message, or just its text, however malformed. Gives the messages that follow it: the
    /// results of its calls, or the user's next one. There are none once the episode is over.
    pub fn step(&mut self, message: &Json) -> &[Json] {
        if self.is_over() {
            return &[];
        }
        let mut said = ModelMessage::read(message);
        // A huge reply would go out again with every later request, so it is replaced. No part of it is kept, since a
        // part might pass where the whole does not.
        if said.reply.text().len() > TURN_REPLY_BYTES {
            said.reply = ModelReply::Text(format!("(a reply of more than {} MiB)", TURN_REPLY_BYTES >> 20));
        }
        let has_tools = self.referee.task().protocol.deliver == Delivery::Tools;
        // One call past the bound is enough for a replay to fail in the same way.
        let kept_calls = if has_tools { self.referee.calls_left() + 1 } else { 0 };
        let copies = copies_of(message, &said, kept_calls, self.messages.len());
        self.transcript.push(copies.stored);
        self.messages.push(copies.sent);

        let next: Vec<Json> = match self.referee.take_message(&said, self.wanted.borrowed()) {
            FollowUp::Results(results) => copies.ids.into_iter().zip(results).map(tool_message).collect(),
            FollowUp::Turn(turn) => vec![completion::message("user", &self.turns[turn])],
            FollowUp::Over => Vec::new(),
        };
        let start = self.messages.len();
        self.transcript.extend(next.clone());
        self.messages.extend(next);
        &self.messages[start..]
    }

    /// With tools, it ends at the first turn that is wrong under every reading. Without them, all turns are played.
    pub fn is_over(&self) -> bool {
        self.referee.is_over()
    }

    /// Whether it has failed under every reading, so that no later message can change its verdict.
    pub(crate) fn is_lost(&self) -> bool {
        self.referee.is_lost()
    }

    /// An episode that is right so far, and not over, does not pass.
    pub fn diagnosis(&self) -> Diagnosis {
        let judgement = self.referee.judgement();
        Diagnosis::of(self.referee.task().partial_reward(&judgement), judgement)
    }

    /// The `messages` of a line that `scenc score` can judge: all but the system message, with the model's calls as it
    /// made them.
    pub fn transcript(&self) -> &[Json] {
        &self.transcript
    }

    pub(crate) fn solution(&self) -> &[Solved] {
        self.referee.solution()
    }
}

fn tool_message((id, result): (String, ToolResult)) -> Json {
    json!({"role": "tool", "tool_call_id": id, "content": result.text})
}
