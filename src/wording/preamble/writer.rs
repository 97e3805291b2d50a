//! Renders a book's rules, for each question and each delivery that needs them.

use std::collections::BTreeMap;

use minijinja::Value as Jinja;

use super::briefing::Briefing;
use super::names::VARIABLES;
use super::{ContractNames, JsonExchange, Rule, describe, glossary, keys, ordering, units};
use crate::analysis::Orders;
use crate::check::{Contract, RoutineId};
use crate::delivery::Delivery;
use crate::diagnostic::{Diagnostic, Error, Result};
use crate::eval::Machine;
use crate::limits::PROMPT_BYTES;
use crate::value::Name;
use crate::wording::book::Book;
use crate::wording::language::{GLOSSARY, Language, Preamble, UnnamedKey, rule_text};
use crate::wording::prose::TemplatePieces;

/// The variable that names the delivery. Unlike the others, it gives way to a name of the contract or the book, since a
/// suite may be older than it is.
const DELIVER: &str = "deliver";

type Preambles = BTreeMap<Option<RoutineId>, Preamble>;

/// Writes one preamble for each type that an answer can have. Says whether a single prompt has any rule.
///
/// A conversation needs its `briefing`. The rules are also written as the other deliveries have them, so that
/// the layout, the variants and the rules that a mistake can cite are the same in all.
pub fn write_preambles(
    contract: &Contract,
    book: &Book,
    briefing: Option<&Briefing>,
    language: &mut Language,
) -> Result<bool> {
    let mut errors = Error::default();
    let names = ContractNames::new(contract);
    let offers_deliver = !names.is_taken(DELIVER, language);
    let variables: Vec<&str> = VARIABLES.into_iter().chain(offers_deliver.then_some(DELIVER)).collect();
    let mut rules = Vec::new();
    for (name, text) in &book.rules {
        rules.extend(errors.keep(Rule::compile(text, &variables, &names, language)).map(|rule| (name, rule)));
    }
    let plain_answer = briefing.and_then(|briefing| briefing.plain_answer.as_ref());
    let plain_answer =
        plain_answer.and_then(|text| errors.keep(Rule::compile(text, &variables, &names, language)));
    let mut writer = PreambleWriter {
        contract,
        book,
        rules,
        plain_answer,
        offers_deliver,
        machine: Machine::new(contract, contract.defaults()),
        orders: Orders::new(contract),
        bytes: 0,
    };

    let in_prompt = writer.preambles(Delivery::Prompt, None, language, &mut errors);
    note_rules(&mut language.rules, &in_prompt, |_| true);
    let prompt_has_rules = !language.rules.is_empty();
    let varies = writer.rules.iter().any(|(_, rule)| reads_delivery(rule));
    let possible = [Delivery::Turns].into_iter().chain(contract.has_tools().then_some(Delivery::Tools));
    for delivery in possible.filter(|_| varies) {
        let preambles = writer.preambles(delivery, None, language, &mut errors);
        note_rules(&mut language.rules, &preambles, |name| language.own.has_rule(name));
        for (asked, preamble) in preambles {
            let is_new = |(name, text): &(Name, String)| {
                language.own.has_rule(name)
                    && in_prompt.get(&asked).and_then(|one| one.rule(name)) != Some(text)
            };
            let texts = language.conversation_rules.entry(asked).or_default();
            texts.extend(preamble.rules.into_iter().filter(is_new).map(|(_, text)| text));
        }
    }
    if briefing.is_some() && errors.is_empty() {
        language.preambles = writer.preambles(language.protocol.deliver, briefing, language, &mut errors);
        language.prompt_preambles = Some(in_prompt);
    } else {
        language.preambles = in_prompt;
    }
    note_rules(&mut language.rules, &language.preambles, |_| true);
    note_rules(&mut language.delivered_rules, &language.preambles, |name| {
        // A conversation finds its own words for these where the book has none.
        briefing.is_none() || !["task", "answer"].contains(&name)
    });
    errors.or_ok(prompt_has_rules)
}

fn note_rules(names: &mut Vec<Name>, preambles: &Preambles, is_wanted: impl Fn(&str) -> bool) {
    for (name, _) in preambles.values().flat_map(|preamble| &preamble.rules) {
        if is_wanted(name) && !names.contains(name) {
            names.push(name.clone());
        }
    }
}

fn reads_delivery(rule: &Rule) -> bool {
    TemplatePieces::of(&rule.template.text.source).names().any(|name| name == DELIVER)
}

/// The rule `answer` is written for every function that could be asked, which an author may not expect.
fn naming_question(fault: Diagnostic, exchange: &JsonExchange) -> Diagnostic {
    let Some(asked) = exchange.asked.map(|at| &exchange.contract.routines[at]) else { return fault };
    let earlier_hint = fault.hint.as_ref().map(|hint| format!("{hint}; ")).unwrap_or_default();
    fault.hint(format!("{earlier_hint}it fails for the answer to `{}`, which can be asked", asked.header()))
}

struct PreambleWriter<'a> {
    contract: &'a Contract,
    book: &'a Book,
    rules: Vec<(&'a Name, Rule)>,
    /// See [`Briefing::plain_answer`].
    plain_answer: Option<Rule>,
    offers_deliver: bool,
    machine: Machine<'a>,
    orders: Orders<'a>,
    /// The size of this delivery's preambles so far.
    bytes: usize,
}

impl PreambleWriter<'_> {
    fn preambles(
        &mut self,
        delivery: Delivery,
        briefing: Option<&Briefing>,
        language: &Language,
        errors: &mut Error,
    ) -> Preambles {
        let contract = self.contract;
        self.bytes = 0;
        let questions = contract.askable().map(Some);
        let answers = questions.chain((!contract.answer.fields().is_empty()).then_some(None));
        let write = |asked| {
            let preamble = self.preamble(&JsonExchange::new(contract, asked, delivery), briefing, language);
            errors.keep(preamble).map(|preamble| (asked, preamble))
        };
        answers.map_while(write).collect()
    }

    /// Edition 1's books give units and keys only where the prompt would be ambiguous without them.
    /// So the rules are rendered, read for what they leave in doubt, and then rendered again if need be.
    fn preamble(
        &mut self,
        exchange: &JsonExchange,
        briefing: Option<&Briefing>,
        language: &Language,
    ) -> Result<Preamble> {
        let JsonExchange { contract, asked, delivery, .. } = *exchange;
        let mut variables = describe::variables(exchange, language);
        variables.extend(self.offers_deliver.then(|| (DELIVER, delivery.word().into())));
        let amounts = units::QuantityUses::new(exchange, language);
        let glossary = glossary::names(exchange, language);
        let tables = keys::describe_tables(exchange);
        let schema = [
            ("amounts", amounts.describe()),
            ("glossary", glossary::describe(&glossary)),
            ("tables", tables.clone()),
            ("orders", ordering::describe(contract, exchange.described_lists(&mut self.orders))),
            (DELIVER, delivery.word().into()),
        ];
        let context = |units_are_unclear: bool, unnamed_keys: &[UnnamedKey]| {
            let unnamed_keys = match delivery {
                // Nothing else gives the key of a table that a tool takes or returns.
                Delivery::Tools => tables.clone(),
                _ => keys::describe_unnamed(contract, unnamed_keys),
            };
            let doubts = [("units_are_unclear", units_are_unclear.into()), ("unnamed_keys", unnamed_keys)];
            let schema = Jinja::from_pairs(schema.iter().cloned().chain(doubts));
            [&variables[..], &[("schema", schema)]].concat()
        };

        let mut rules = self.render(language, exchange, &context(false, &[]))?;
        let units_are_unclear = !amounts.unclear(&rules).is_empty();
        let mut unclear_amounts = Vec::new();
        if units_are_unclear {
            rules = self.render(language, exchange, &context(true, &[]))?;
            // The built-in rule has now given every unit. A rule in its place may not have.
            if language.own.has_rule("units") || rule_text(&rules, "units").is_none() {
                unclear_amounts = amounts.unclear(&rules);
            }
        }
        let plain_answer = match self.plain_answer.as_ref().filter(|_| rule_text(&rules, "answer").is_none())
        {
            Some(rule) if briefing.is_some() => {
                rule.render(language, &mut self.machine, &context(false, &[]))?
            }
            _ => String::new(),
        };
        let text = self.join(&rules, plain_answer.trim(), exchange, briefing, language)?;
        let unnamed_keys = keys::unnamed(contract, asked, self.book, language, &rules);
        let mut naming_keys = None;
        if !unnamed_keys.is_empty() {
            let naming = self.render(language, exchange, &context(units_are_unclear, &unnamed_keys))?;
            let naming = self.join(&naming, plain_answer.trim(), exchange, briefing, language)?;
            naming_keys = (naming != text).then_some(naming);
        }
        let unexplained = glossary
            .into_iter()
            .next()
            .filter(|_| !language.own.has_rule(GLOSSARY) && rule_text(&rules, GLOSSARY).is_none());
        Ok(Preamble { unexplained, rules, text, unclear_amounts, unnamed_keys, naming_keys })
    }

    /// In `turns`, the rule `answer` comes after the briefing, which confines it to the last reply.
    fn join(
        &mut self,
        rules: &[(Name, String)],
        plain_answer: &str,
        exchange: &JsonExchange,
        briefing: Option<&Briefing>,
        language: &Language,
    ) -> Result<String> {
        let mut texts: Vec<(&str, &str)> = rules.iter().map(|(name, text)| (&**name, &**text)).collect();
        let joined = |texts: &[(&str, &str)]| {
            texts.iter().map(|(_, text)| *text).collect::<Vec<_>>().join(&language.joiners.between_rules)
        };
        let Some(briefing) = briefing else { return Ok(joined(&texts)) };
        let mut answer = "";
        if exchange.delivery == Delivery::Turns {
            answer = rule_text(rules, "answer").unwrap_or(plain_answer);
            texts.retain(|(name, _)| *name != "answer");
        }
        let briefed = briefing.render(
            exchange,
            rules,
            !answer.is_empty(),
            language,
            &mut self.machine,
            &mut self.orders,
        )?;
        if let Some(task) = briefed.task.as_deref() {
            texts.retain(|(name, _)| *name != "task");
            texts.insert(0, ("task", task));
        }
        let text = format!("{}\n\n{}\n{answer}", joined(&texts).trim(), briefed.protocol);
        self.bytes += briefed.protocol.len();
        Ok(text.trim().into())
    }

    fn render(
        &mut self,
        language: &Language,
        exchange: &JsonExchange,
        context: &[(&str, Jinja)],
    ) -> Result<Vec<(Name, String)>> {
        let mut errors = Error::default();
        let mut said = Vec::new();
        for (name, rule) in &self.rules {
            // Under `tools` there is no final answer, so its rule is false unless it was written with that in mind.
            if exchange.delivery == Delivery::Tools && *name == "answer" && !reads_delivery(rule) {
                continue;
            }
            let text = rule.render(language, &mut self.machine, context);
            let text = text
                .map_err(|fault| if *name == "answer" { naming_question(fault, exchange) } else { fault });
            let text = errors.keep(text).unwrap_or_default();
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
