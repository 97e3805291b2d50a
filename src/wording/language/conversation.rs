//! A language's finished texts for conversations: its marks, and its descriptions of tools.

use std::collections::BTreeMap;

use super::surround::Surround;
use crate::check::RoutineId;
use crate::value::{Json, Name};
use crate::wording::template_text::TemplateText;

#[derive(Default)]
pub struct Conversation {
    pub closing: String,
    pub question_mark: String,
    pub event_mark: String,
    pub no_result_mark: String,
    /// Whether the `task` under `conversation` stands in place of the rule of that name.
    pub replaces_task: bool,
    pub surround: Surround,
    /// One for each tool, in every delivery.
    pub descriptions: Vec<Description>,
    /// The tools as a request carries them. It is empty unless the delivery is `tools`.
    pub definitions: Vec<Json>,
    /// The templates that this delivery uses, by key.
    pub used: BTreeMap<&'static str, TemplateText>,
}

/// What a book says of one tool.
#[derive(PartialEq)]
pub struct Description {
    pub tool: RoutineId,
    pub name: Name,
    pub text: String,
    pub parameters: BTreeMap<String, String>,
}

impl Description {
    /// The tool's description, and then a line for that of each parameter.
    pub fn whole_text(&self) -> String {
        self.parameters.values().fold(self.text.clone(), |text, parameter| text + "\n" + parameter)
    }
}
