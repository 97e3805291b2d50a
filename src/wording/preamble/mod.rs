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
pub use names::{ContractNames, HIDDEN, VARIABLES as RULE_VARIABLES};
pub use rule::Rule;
pub use shared_rules::check_rules;
pub use writer::write_preambles;

use super::language::Language;
use super::prose::{TemplatePieces, sentences};
use crate::delivery::Delivery;
use crate::value::Name;

/// The sentences that the suite's author wrote in these rules, and under `initial` or `tools` if a model sees that.
pub fn own_sentences(language: &Language, rules: &[(Name, String)]) -> Vec<String> {
    let own_rules = rules.iter().filter(|(name, _)| language.own.has_rule(name));
    let section = if language.protocol.deliver == Delivery::Tools { "tools" } else { "initial" };
    let others =
        language.own.section(section).flat_map(|text| sentences(&TemplatePieces::of(&text.source).prose()));
    own_rules.flat_map(|(_, text)| sentences(text)).chain(others).collect()
}
