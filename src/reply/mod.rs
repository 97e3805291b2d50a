//! Replies that are not JSON: the answer in words, or the letter of an option.
//!
//! All here is plain data, so that a release can be judged with no phrasebook at hand.

mod ambiguity;
mod frame;
mod letters;
mod options;
mod spelling;
mod text;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use frame::OptionFrame;
pub use letters::{LETTERS, letter, place_in_turn, read_letter, target_of};
pub use options::{Options, USUAL_OPTIONS};
pub use spelling::{FULL_STOPS, folded};
pub use text::{Fit, Kind, Order, TextForm, Word};

use crate::check::{Contract, Scenario};
use crate::value::Json;

/// The form in which a model is asked to reply.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Reply {
    /// One JSON object
    #[default]
    Json,
    /// The answer in the words of the prompt's language
    Text,
    /// The letter of an option
    Choice,
}

impl Reply {
    pub(crate) const ALL: [Reply; 3] = [Reply::Json, Reply::Text, Reply::Choice];

    pub(crate) fn word(self) -> &'static str {
        ["json", "text", "choice"][self as usize]
    }

    pub(crate) fn is_json(&self) -> bool {
        *self == Reply::Json
    }
}

/// The words of each language, as `replies.json` holds them.
pub type Lexicons = BTreeMap<String, Lexicon>;

/// How one language words its answers.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Lexicon {
    /// By the function asked. One whose answer has no text form is left out.
    pub questions: BTreeMap<String, TextForm>,
    /// By theme, the questions that it words otherwise.
    pub themes: BTreeMap<String, BTreeMap<String, TextForm>>,
    /// Only for `choice`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub options: Option<OptionFrame>,
}

impl Lexicon {
    pub fn text_form(&self, contract: &Contract, scenario: &Scenario) -> Option<&TextForm> {
        let question: &str = contract.routines[scenario.asked()?].name();
        let themed = scenario.theme.as_ref().and_then(|theme| self.themes.get(&**theme)?.get(question));
        themed.or_else(|| self.questions.get(question))
    }
}

/// The form that a reply to one row must have, with what is needed to read it.
#[derive(Clone, Copy)]
pub enum Wanted<'a> {
    Json,
    Text(&'a TextForm),
    Choice(&'a Options),
}

/// [`Wanted`] as an item carries it, so that the contract alone can judge the item.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Key<Form = TextForm> {
    Text(Form),
    Choice(Vec<Json>),
}

impl Wanted<'_> {
    /// The [`Key`] as JSON text. A JSON reply needs none.
    pub fn key(self, contract: &Contract, scenario: &Scenario) -> Option<String> {
        match self {
            Wanted::Json => None,
            Wanted::Text(form) => {
                Some(serde_json::to_string(&Key::Text(form)).expect("a text form is plain data"))
            }
            Wanted::Choice(options) => {
                Some(format!("{{\"choice\":{}}}", options.to_json(contract, scenario)))
            }
        }
    }
}
