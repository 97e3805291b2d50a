//! The preamble: named rules, which may describe the contract's types and print its constants.

mod constants;
mod describe;
mod glossary;
mod keys;
mod ordering;
mod units;

use minijinja::Value as Jinja;

pub use constants::{HIDDEN, Names};
pub use keys::UnnamedKey;

use super::Language;
use super::book::Book;
use super::prose::{Pieces, sentences};
use crate::analysis::Orders;
use crate::check::{Contract, Scenario};
use crate::diagnostic::{Diagnostic, Error, Result, listed, suggestion};
use crate::eval::Machine;
use crate::limits::PROMPT_BYTES;
use crate::value::Name;
use constants::{CONSTANTS, Rule};

/// A constant or hidden field of one of these names cannot be printed by that name alone.
const VARIABLES: [&str; 14] = [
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
    HIDDEN,
    CONSTANTS,
];

/// Only some languages need these rules.
pub const GLOSSARY: &str = "glossary";
pub const NOTATION: &str = "notation";

/// The preamble of the rows that ask one function, or none.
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

/// Writes one preamble for each type that an answer can have.
pub fn write_preambles(contract: &Contract, book: &Book, language: &mut Language) -> Result<()> {
    let mut errors = Error::default();
    let names = Names::new(contract);
    let mut rules = Vec::new();
    for (name, text) in &book.rules {
        let used = [&VARIABLES[..], &names.used_by(text)].concat();
        // The long list of all the names is needed only to suggest one in an error.
        let template = (language.engine.add(text, &used))
            .or_else(|_| language.engine.add(text, &[used, names.all()].concat()));
        let rule = template.and_then(|template| Rule::new(template, &names, language));
        rules.extend(errors.keep(rule).map(|rule| (name, rule)));
    }
    let machine = Machine::new(contract, contract.defaults());
    let mut writer = Writer { contract, book, rules, machine, orders: Orders::new(contract), bytes: 0 };
    let questions = contract.askable().map(Some);
    for asked in questions.chain((!contract.answer.fields().is_empty()).then_some(None)) {
        let Some(preamble) = errors.keep(writer.preamble(asked, language)) else { break };
        for (name, _) in &preamble.rules {
            if !language.rules.contains(name) {
                language.rules.push(name.clone());
            }
        }
        language.preambles.insert(asked, preamble);
    }
    errors.or_ok(())
}

struct Writer<'a> {
    contract: &'a Contract,
    book: &'a Book,
    rules: Vec<(&'a Name, Rule)>,
    machine: Machine<'a>,
    orders: Orders<'a>,
    /// Of all the preambles so far.
    bytes: usize,
}

impl Writer<'_> {
    /// Edition 1's books give units and keys only where the prompt would be ambiguous without them.
    /// So the rules are rendered, read for what they leave in doubt, and then rendered again if need be.
    fn preamble(&mut self, asked: Option<usize>, language: &Language) -> Result<Preamble> {
        let contract = self.contract;
        let variables = describe::variables(contract, asked, language);
        let amounts = units::Amounts::new(contract, asked, language);
        let glossary = glossary::names(contract, asked, language);
        let schema = [
            ("amounts", amounts.describe()),
            ("glossary", glossary::describe(&glossary)),
            ("tables", keys::describe_tables(contract, asked)),
            ("orders", ordering::describe(contract, self.orders.scored(asked))),
        ];
        let context = |units_are_unclear: bool, unnamed_keys: &[UnnamedKey]| {
            let doubts = [
                ("units_are_unclear", units_are_unclear.into()),
                ("unnamed_keys", keys::describe_unnamed(contract, unnamed_keys)),
            ];
            let schema = Jinja::from_pairs(schema.iter().cloned().chain(doubts));
            [&variables[..], &[("schema", schema)]].concat()
        };
        let join = |rules: &[(Name, String)]| {
            let texts: Vec<&str> = rules.iter().map(|(_, text)| &**text).collect();
            texts.join(&language.joiners.between_rules)
        };

        let mut rules = self.render(language, &context(false, &[]))?;
        let units_are_unclear = !amounts.unclear(&rules).is_empty();
        let mut unclear_amounts = Vec::new();
        if units_are_unclear {
            rules = self.render(language, &context(true, &[]))?;
            // The built-in rule has now given every unit. A rule in its place may not have.
            if language.own.has_rule("units") || said(&rules, "units").is_none() {
                unclear_amounts = amounts.unclear(&rules);
            }
        }
        let text = join(&rules);
        let unnamed_keys = keys::unnamed(contract, asked, self.book, language, &rules);
        let mut naming_keys = None;
        if !unnamed_keys.is_empty() {
            let naming = join(&self.render(language, &context(units_are_unclear, &unnamed_keys))?);
            naming_keys = (naming != text).then_some(naming);
        }
        let unexplained = glossary
            .into_iter()
            .next()
            .filter(|_| !language.own.has_rule(GLOSSARY) && said(&rules, GLOSSARY).is_none());
        Ok(Preamble { unexplained, rules, text, unclear_amounts, unnamed_keys, naming_keys })
    }

    fn render(&mut self, language: &Language, context: &[(&str, Jinja)]) -> Result<Vec<(Name, String)>> {
        let mut errors = Error::default();
        let mut said = Vec::new();
        for (name, rule) in &self.rules {
            let text = errors.keep(rule.render(language, &mut self.machine, context)).unwrap_or_default();
            if text.trim().is_empty() {
                continue;
            }
            self.bytes += text.len() + language.joiners.between_rules.len();
            if self.bytes > PROMPT_BYTES {
                let message = format!("the preambles pass the limit of {} MiB", PROMPT_BYTES >> 20);
                return Err(Diagnostic::at(&rule.template.text.span(), message)
                    .hint("shorten the rules")
                    .into());
            }
            said.push(((*name).clone(), text.trim().to_string()));
        }
        errors.or_ok(said)
    }
}

/// The sentences that the suite's author wrote in these rules and under `initial`.
pub fn own_sentences(language: &Language, rules: &[(Name, String)]) -> Vec<String> {
    let own_rules = rules.iter().filter(|(name, _)| language.own.has_rule(name));
    let initial =
        language.own.section("initial").flat_map(|text| sentences(&Pieces::of(&text.source).prose()));
    own_rules.flat_map(|(_, text)| sentences(text)).chain(initial).collect()
}

/// Every language states the same rules, and every mistake cites one of them.
pub fn check_rules(contract: &Contract, languages: &[&Language]) -> Result<()> {
    let mut errors = Error::default();
    let mut all: Vec<&Name> = Vec::new();
    for rule in languages.iter().flat_map(|language| &language.rules) {
        if !all.contains(&rule) && rule != GLOSSARY && rule != NOTATION {
            all.push(rule);
        }
    }
    for language in languages {
        let missing: Vec<&&Name> = all.iter().filter(|rule| !language.rules.contains(rule)).collect();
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
