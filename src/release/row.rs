//! One row of a release, as the library gives it.

use super::columns::{COLUMNS, columns};
use crate::value::Json;

/// One scenario in one language, as a release's JSONL file holds it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Row {
    /// Unique: `pair_id`, a hyphen, and `instruction_language`.
    pub id: String,
    /// The scenario, which its languages share.
    pub pair_id: String,
    /// What the scenario probes.
    pub family: String,
    /// The language of the preamble and the instruction.
    pub instruction_language: String,
    /// The language of keys and enum values.
    pub contract_language: String,
    /// The rules, and the form of the answer.
    pub preamble: String,
    /// The state before the first step.
    pub initial_state: Json,
    /// The steps, in words.
    pub instruction: String,
    /// The whole text to send to a model, unless the row has `turns` or `messages`.
    pub prompt: String,
    /// The whole answer.
    pub expected_state: Json,
    /// Where replies are not JSON: one that passes.
    pub target: Option<String>,
    /// In a release with variants: the base scenario, or this row's own `pair_id`.
    pub base_id: Option<String>,
    /// In a release with variants: the transform, or `identity`.
    pub transform: Option<String>,
    /// In a conversation: the user's messages. The system message is `preamble`.
    pub turns: Option<Vec<String>>,
    /// With a system message or worked examples: all the messages to send in place of `prompt`.
    pub messages: Option<Json>,
}

impl Row {
    /// The names of the columns that this row has, in order.
    pub(crate) fn columns(&self) -> impl Iterator<Item = &'static str> + use<> {
        let sent = self.turns.as_ref().map(|_| "turns").or(self.messages.as_ref().map(|_| "messages"));
        columns(self.target.is_some(), self.base_id.is_some(), sent).map(|(name, _)| name)
    }

    /// The first column in which the rows differ.
    pub(crate) fn differing_column(&self, other: &Row) -> Option<&'static str> {
        let same = [
            self.id == other.id,
            self.pair_id == other.pair_id,
            self.family == other.family,
            self.instruction_language == other.instruction_language,
            self.contract_language == other.contract_language,
            self.preamble == other.preamble,
            self.initial_state == other.initial_state,
            self.instruction == other.instruction,
            self.prompt == other.prompt,
            self.expected_state == other.expected_state,
            self.target == other.target,
            self.base_id == other.base_id,
            self.transform == other.transform,
            self.turns == other.turns,
            self.messages == other.messages,
        ];
        same.iter().position(|same| !same).map(|column| COLUMNS[column].0)
    }
}
