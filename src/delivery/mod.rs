//! How a scenario reaches a model: as one prompt, in turns, or with tools. It never sees wording.

mod call;
mod idle;
mod layout;
mod mistaken;
mod question;
mod schema;
mod solution;
mod turn;
mod warnings;

use serde::{Deserialize, Serialize};

pub use call::{Call, call_tool, error_result};
pub use idle::{can_be_idle, is_idle};
pub use layout::{Layout, state_in_prompt};
pub use mistaken::{first_wrong_turn, take_turn};
pub use schema::tool_definition;
pub use solution::{Solved, solve};
pub use turn::{Turn, TurnKind, turns};
pub use warnings::warnings;

/// How a scenario reaches a model.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Delivery {
    /// All the steps in one message
    #[default]
    Prompt,
    /// Each step in a message of its own
    Turns,
    /// In turns, with the state behind the contract's tools
    Tools,
}

impl Delivery {
    pub(crate) const ALL: [Delivery; 3] = [Delivery::Prompt, Delivery::Turns, Delivery::Tools];

    pub(crate) fn word(self) -> &'static str {
        ["prompt", "turns", "tools"][self as usize]
    }

    pub(crate) fn is_conversation(self) -> bool {
        self != Delivery::Prompt
    }
}

/// A delivery with its settings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Protocol {
    pub deliver: Delivery,
    pub steps_per_turn: usize,
    pub calls_per_turn: usize,
    /// Under `prompt`, whether the preamble is a system message.
    pub system: bool,
    /// Under `prompt`, how many worked examples come first.
    pub shots: usize,
}

impl Default for Protocol {
    fn default() -> Self {
        Protocol { deliver: Delivery::Prompt, steps_per_turn: 1, calls_per_turn: 50, system: false, shots: 0 }
    }
}

impl Protocol {
    /// Whether all that is sent is the row's `prompt`.
    pub fn is_plain(&self) -> bool {
        self.deliver == Delivery::Prompt && !self.system && self.shots == 0
    }
}
