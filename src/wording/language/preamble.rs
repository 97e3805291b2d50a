//! A finished preamble: the text of its rules, and what they leave in doubt.

use super::unnamed_key::UnnamedKey;
use crate::check::Scenario;
use crate::value::Name;

/// Only some languages need these rules.
pub const GLOSSARY: &str = "glossary";
pub const NOTATION: &str = "notation";

/// The preamble of the rows that ask one function, or none. In a conversation, it is the system message.
pub struct Preamble {
    /// The rules that say something, with their text.
    pub rules: Vec<(Name, String)>,
    pub text: String,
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

/// The text of the rule with this name, if it says anything.
pub fn rule_text<'a>(rules: &'a [(Name, String)], name: &str) -> Option<&'a str> {
    rules.iter().find(|(rule, _)| rule == name).map(|(_, text)| &**text)
}
