//! The preamble: named rules, which may describe the contract's types and print its constants.

mod briefing;
mod calls;
mod describe;
mod exchange;
mod glossary;
mod keys;
mod names;
mod ordering;
mod rule;
mod shared_rules;
mod units;
mod writer;

pub use briefing::{BRIEFING_VARIABLES, Briefing, ConversationRules, marks_events, marks_no_result};
pub use describe::describe;
pub use exchange::{ANSWER, JsonExchange, RESULT};
pub use keys::UnnamedKey;
pub use names::{ContractNames, HIDDEN};
pub use rule::Rule;
pub use shared_rules::check_rules;
pub use writer::write_preambles;

use super::Language;
use super::prose::{TemplatePieces, sentences};
use crate::check::Scenario;
use crate::delivery::Delivery;
use crate::value::Name;

/// Only some languages need these rules.
pub const GLOSSARY: &str = "glossary";
pub const NOTATION: &str = "notation";

/// The preamble of the rows that ask one function, or none. In a conversation, it is the system message.
pub struct Preamble {
    /// The rules that say something, with their text.
    pub rules: Vec<(Name, String)>,
    text: String,
    /// The parts whose unit it leaves in doubt.
    pub unclear_amounts: Vec<String>,
    pub unnamed_keys: Vec<UnnamedKey>,
    /// A name in its JSON and the book's word for that, where no rule connects the two.
    pub unexplained: Option<(Name, String)>,
    /// The text for a row that needs one of the `unnamed_keys`, if the book has a rule that names them.
    pub naming_keys: Option<String>,
}

impl Preamble {
    pub fn text_for(&self, scenario: &Scenario) -> &str {
        let is_needed =
            |_: &&String| self.unnamed_keys.iter().any(|key| key.step_needing(scenario).is_some());
        self.naming_keys.as_ref().filter(is_needed).unwrap_or(&self.text)
    }

    pub fn rule(&self, name: &str) -> Option<&str> {
        rule_text(&self.rules, name)
    }
}

fn rule_text<'a>(rules: &'a [(Name, String)], name: &str) -> Option<&'a str> {
    rules.iter().find(|(rule, _)| rule == name).map(|(_, text)| &**text)
}

/// The sentences that the suite's author wrote in these rules, and under `initial` or `tools` if a model sees that.
pub fn own_sentences(language: &Language, rules: &[(Name, String)]) -> Vec<String> {
    let own_rules = rules.iter().filter(|(name, _)| language.own.has_rule(name));
    let section = if language.protocol.deliver == Delivery::Tools { "tools" } else { "initial" };
    let others =
        language.own.section(section).flat_map(|text| sentences(&TemplatePieces::of(&text.source).prose()));
    own_rules.flat_map(|(_, text)| sentences(text)).chain(others).collect()
}
