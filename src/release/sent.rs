//! What is sent to a model for a row: its prompt, the turns of a conversation, or a list of messages.

use serde_json::json;

use super::digest::sha256;
use super::reader::Release;
use super::row::Row;
use crate::value::Json;
use crate::value::json::untyped_to_string;

/// What goes to a model for one row.
pub enum Sent {
    /// The row's `prompt`, as it is.
    Prompt,
    Turns(Vec<String>),
    Messages(Json),
}

impl Sent {
    /// The column that it adds to a row, as JSON.
    pub fn to_text(&self) -> Option<String> {
        match self {
            Sent::Prompt => None,
            Sent::Turns(turns) => Some(untyped_to_string(&json!(turns))),
            Sent::Messages(messages) => Some(untyped_to_string(messages)),
        }
    }
}

impl Row {
    pub(crate) fn sent(&self) -> Sent {
        match (&self.turns, &self.messages) {
            (Some(turns), _) => Sent::Turns(turns.clone()),
            (_, Some(messages)) => Sent::Messages(messages.clone()),
            _ => Sent::Prompt,
        }
    }

    /// Its `turns` or `messages`, as JSON.
    pub(crate) fn sent_as_text(&self) -> Option<String> {
        self.sent().to_text()
    }
}

/// A hash of all that is sent for a row, by which a stored response is matched to it. There is none where only the
/// row's `prompt` is sent.
pub fn chat_sha256(release: &Release, row: &Row) -> Option<String> {
    if release.manifest.protocol.is_plain() {
        return None;
    }
    let tools = release.tools.get(&row.instruction_language);
    Some(sha256(&serde_json::json!([row.preamble, row.messages, row.turns, tools]).to_string()))
}
