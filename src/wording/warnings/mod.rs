//! Warnings about the preamble and the phrasebooks: what is suspect, though not provably wrong.
//!
//! These checks look for words and numbers, and cannot read. Each keeps quiet where it is in doubt.

mod briefing;
mod defaults;
mod escapes;
mod look_alike;
mod numbers;
mod numerals;
mod order;
mod results;
mod sorted;
mod unclear;
mod unseen_state;
mod untranslated;

use std::collections::BTreeSet;

use super::Wording;
use crate::check::{Contract, RoutineId, Say, Scenario, StepKind};
use crate::delivery::Delivery;
use crate::diagnostic::{Diagnostic, WarningKind, Warnings};

/// How many warnings one check gives. Finding a place in a book is costly, and this many make the point.
const OF_ONE_KIND: usize = 20;

impl Wording {
    /// Runs every check. `scenarios` are those that the author wrote.
    pub fn warnings(&self, contract: &Contract, scenarios: &[&Scenario]) -> Warnings {
        let answers = self.answers_given(contract, scenarios);
        let says = says_in(scenarios);
        let delivery = self.protocol.deliver;
        let mut warnings = Warnings::default();
        let mut add = |kind: WarningKind, found: &mut dyn Iterator<Item = Diagnostic>| {
            found.take(OF_ONE_KIND).for_each(|warning| warnings.push(kind, warning));
        };
        for languages in &self.by_theme() {
            add(WarningKind::NumeralsDiffer, &mut numerals::check(languages));
            add(WarningKind::NumeralsDiffer, &mut numerals::check_tools(languages));
            add(
                WarningKind::UnstatedOrder,
                &mut order::check(contract, languages, &answers, delivery).into_iter(),
            );
            if delivery == Delivery::Tools {
                add(WarningKind::UnusedLayout, &mut unclear::layouts(languages));
                add(
                    WarningKind::AmbiguousPhrasing,
                    &mut unseen_state::check(contract, languages, scenarios).into_iter(),
                );
            } else {
                // With tools, a model can look up all that the rules read.
                add(
                    WarningKind::UnstatedDefault,
                    &mut defaults::check(contract, languages, &answers).into_iter(),
                );
            }
            add(WarningKind::UnstatedResult, &mut results::check(contract, languages, &answers));
            add(
                WarningKind::UnclearConversation,
                &mut briefing::check(contract, languages, &answers).into_iter(),
            );
            add(WarningKind::UnstatedUnit, &mut unclear::units(languages, &answers));
            add(WarningKind::UnstatedKey, &mut unclear::keys(contract, languages, scenarios));
            add(WarningKind::AmbiguousPhrasing, &mut sorted::check(contract, languages).into_iter());
            add(WarningKind::LookAlikeTexts, &mut look_alike::check(contract, languages).into_iter());
            add(WarningKind::LiteralEscape, &mut escapes::check(languages, &says));
            add(WarningKind::Untranslated, &mut untranslated::check(languages, &says));
            add(WarningKind::UnstatedNames, &mut unclear::names(languages, &answers));
        }
        warnings
    }

    /// The functions that a written or generated row may ask, with `None` for the whole state.
    fn answers_given(&self, contract: &Contract, scenarios: &[&Scenario]) -> Vec<Option<RoutineId>> {
        let mut answers: BTreeSet<Option<RoutineId>> =
            scenarios.iter().map(|scenario| scenario.asked()).collect();
        answers.extend(self.questions(contract).into_iter().map(Some));
        let mut steps = contract.generate.moves.iter().flat_map(|one| &one.step);
        let generator_asks = steps.any(|step| matches!(step.kind, StepKind::Ask { .. }));
        let has_end = contract.generate.moves.iter().any(|one| one.is_end);
        if !contract.answer.fields().is_empty() && (has_end || !generator_asks) {
            answers.insert(None);
        }
        answers.into_iter().collect()
    }
}

fn says_in<'a>(scenarios: &[&'a Scenario]) -> Vec<&'a Say> {
    let mut says = Vec::new();
    for step in scenarios.iter().flat_map(|scenario| &scenario.steps) {
        step.walk(&mut |inner| says.extend(inner.say()));
    }
    says
}
