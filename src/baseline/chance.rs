//! What a blind guess would pass.

use std::collections::BTreeMap;

use foldhash::HashSet;

use crate::check::{Contract, Scenario};
use crate::value::Type;

/// For the scenarios that ask one question.
#[derive(Default)]
pub struct Chance {
    /// Where the answer is a symbol or an option: how many scenarios offer each number of them.
    by_names: BTreeMap<usize, u64>,
}

impl Chance {
    /// Where the answer is one symbol, how many the prompt offers to guess from.
    pub fn names_in(contract: &Contract, scenario: &Scenario) -> Option<usize> {
        let [only] = scenario.answer_type(contract).fields() else { return None };
        let Type::Symbol(wanted) = only.ty.required() else { return None };
        let mut names = HashSet::default();
        scenario.each_leaf(contract, &mut |ty, leaf| {
            if matches!(ty, Type::Symbol(name) if name == wanted) {
                names.extend(leaf.as_text().cloned());
            }
        });
        Some((names.len() + usize::from(only.ty.is_optional())).max(1))
    }

    /// Takes what [`Chance::names_in`] gave for a scenario.
    pub fn add(&mut self, names: Option<usize>) {
        if let Some(names) = names {
            *self.by_names.entry(names).or_default() += 1;
        }
    }

    pub fn is_by_names(&self) -> bool {
        !self.by_names.is_empty()
    }

    /// The share that a guess passes, if the question has this many different answers. Even a question that
    /// always gets one answer has a wrong one, so there are at least two.
    pub fn share(&self, answers: usize) -> f64 {
        if !self.is_by_names() {
            return 1.0 / answers.max(2) as f64;
        }
        let lucky: f64 =
            self.by_names.iter().map(|(names, scenarios)| *scenarios as f64 / *names as f64).sum();
        lucky / self.by_names.values().sum::<u64>() as f64
    }
}
