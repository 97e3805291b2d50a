//! Counts the steps that matter, by running a scenario without each in turn.

use crate::check::{Contract, Scenario};
use crate::eval::Machine;
use crate::value::{Value, same_answer};

/// At most this many steps of a scenario are tried, evenly spaced.
const DELETIONS: usize = 32;

/// How many steps change the answer, or make the scenario invalid, when deleted alone; and how many were tried.
pub fn steps_that_matter(contract: &Contract, scenario: &Scenario, answer: &Value) -> (u64, u64) {
    let numbered: Vec<usize> =
        (0..scenario.steps.len()).filter(|&at| scenario.steps[at].is_numbered()).collect();
    let tried = numbered.len().min(DELETIONS);
    let matters = |deleted: usize| {
        let mut machine = Machine::new(contract, scenario.initial.clone());
        let mut others = scenario.steps[..deleted].iter().chain(&scenario.steps[deleted + 1..]);
        let outcome = others.try_for_each(|step| machine.step(step));
        outcome.is_err() || !same_answer(scenario.answer_type(contract), answer, &machine.answer())
    };
    let middles = (0..tried).map(|part| numbered[(2 * part + 1) * numbered.len() / (2 * tried)]);
    (middles.filter(|&at| matters(at)).count() as u64, tried as u64)
}
