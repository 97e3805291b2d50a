//! The preamble: named rules, which may describe the contract's types and print its constants.

mod constants;
mod describe;
mod exchange;
mod glossary;
mod keys;
mod ordering;
mod units;
mod writer;

pub use constants::{HIDDEN, Names, Rule};
pub use describe::describe;
pub use exchange::{ANSWER, Exchange, RESULT};
pub use keys::UnnamedKey;
pub use writer::write_preambles;

use super::Language;
use super::prose::{Pieces, sentences};
use crate::check::{Contract, Scenario};
use crate::delivery::Delivery;
use crate::diagnostic::{Diagnostic, Error, Result, listed, suggestion};
use crate::value::Name;

/// A constant or hidden field of one of these names cannot be printed by that name alone.
const VARIABLES: [&str; 12] = [
    "answer",
    "fields",
    "quantities",
    "kinds",
    "operations",
    "asks",
    "reply",
    "replies",
    "trace",
    "given",
    "numbered",
    "schema",
];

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
    /// For a row that needs one of those keys, if the book can name them.
    pub naming_keys: Option<String>,
}

impl Preamble {
    pub fn text_for(&self, scenario: &Scenario) -> &str {
        let is_needed =
            |_: &&String| self.unnamed_keys.iter().any(|key| key.step_needing(scenario).is_some());
        self.naming_keys.as_ref().filter(is_needed).unwrap_or(&self.text)
    }

    pub fn rule(&self, name: &str) -> Option<&str> {
        said(&self.rules, name)
    }
}

fn said<'a>(rules: &'a [(Name, String)], name: &str) -> Option<&'a str> {
    rules.iter().find(|(rule, _)| rule == name).map(|(_, text)| &**text)
}

/// The sentences that the suite's author wrote in these rules, and under `initial` or `tools` if a model sees that.
pub fn own_sentences(language: &Language, rules: &[(Name, String)]) -> Vec<String> {
    let own_rules = rules.iter().filter(|(name, _)| language.own.has_rule(name));
    let section = if language.protocol.deliver == Delivery::Tools { "tools" } else { "initial" };
    let others = language.own.section(section).flat_map(|text| sentences(&Pieces::of(&text.source).prose()));
    own_rules.flat_map(|(_, text)| sentences(text)).chain(others).collect()
}

/// Each of these once, if every language must state it.
fn shared_rules<'a>(rules: impl Iterator<Item = &'a Name>) -> Vec<&'a Name> {
    let mut shared = Vec::new();
    for rule in rules {
        if !shared.contains(&rule) && rule != GLOSSARY && rule != NOTATION {
            shared.push(rule);
        }
    }
    shared
}

/// Every language states the same rules, and every mistake cites one of them.
pub fn check_rules(contract: &Contract, languages: &[&Language]) -> Result<()> {
    let mut errors = Error::default();
    let all = shared_rules(languages.iter().flat_map(|language| &language.rules));
    let delivered = shared_rules(languages.iter().flat_map(|language| &language.delivered_rules));
    for language in languages {
        let is_missing = |rule: &&&Name| {
            !language.rules.contains(rule)
                || delivered.contains(rule) && !language.delivered_rules.contains(rule)
        };
        let missing: Vec<&&Name> = all.iter().filter(is_missing).collect();
        if !missing.is_empty() {
            let message = format!("`{}` does not state these rules: {}", language.name, listed(missing));
            let hint = "every language states every rule; add them under `rules:`. `scenc show` prints the others' text";
            errors.push(language.in_book(Diagnostic::new(message).hint(hint)));
        } else if all.is_empty() && !language.preambles.is_empty() && !language.may_have_no_rules {
            let hint = "under `rules:`, state the task and the form of the answer; or write `rules: none`";
            errors.push(
                language.in_book(Diagnostic::new(format!("`{}` has no preamble", language.name)).hint(hint)),
            );
        }
    }
    if all.is_empty() {
        return errors.or_ok(());
    }
    for rule in
        contract.mistakes.iter().map(|mistake| &mistake.rule).filter(|rule| !all.contains(&&rule.text))
    {
        let hint = format!(
            "{}; rules stand under `rules:` in the phrasebooks",
            suggestion(&rule.text, all.iter().map(|name| &***name))
        );
        errors.push(
            Diagnostic::at(&rule.span, format!("the preamble has no rule `{}`", rule.text))
                .hint(hint.replace("?;", "?")),
        );
    }
    errors.or_ok(())
}
