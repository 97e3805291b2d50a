//! Runs a mutant on scenarios.
//!
//! Only the answer counts. Invariants and ranges are not checked, since no reader of the data sees them.

use super::Mutant;
use crate::check::{Contract, Scenario};
use crate::eval::Machine;
use crate::value::{Value, same_answer};

/// A mutant's run may take `RUNAWAY_FACTOR` times the work of the true run, plus `RUNAWAY_WORK`. Past that it
/// is taken to run for ever, which kills it.
const RUNAWAY_FACTOR: u64 = 50;
const RUNAWAY_WORK: u64 = 500_000;

/// A scenario, with what its true run shows.
pub struct TrueRun<'a> {
    scenario: &'a Scenario,
    answer: &'a Value,
    pub work: u64,
    /// For each declared routine, whether the scenario's steps may run it.
    pub reached: Vec<bool>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    Killed,
    Survived,
    CutShort,
}

impl<'a> TrueRun<'a> {
    pub fn new(contract: &Contract, scenario: &'a Scenario, answer: &'a Value, reached: Vec<bool>) -> Self {
        let mut machine = Machine::mistaken(contract, scenario.initial.clone(), None);
        // A scenario that has an answer runs to its end.
        let _ = scenario.steps.iter().try_for_each(|step| machine.step(step));
        TrueRun { scenario, answer, work: machine.work(), reached }
    }
}

/// Tries the scenarios in turn, until one kills the mutant or `budget` is spent. Also gives the work done.
pub fn run(contract: &Contract, mutant: &Mutant, true_runs: &[TrueRun], budget: u64) -> (Fate, u64) {
    let mut dispatch = Vec::new();
    let mut work = 0;
    for TrueRun { scenario, answer, work: true_work, .. } in
        true_runs.iter().filter(|true_run| true_run.reached[mutant.original.index()])
    {
        if work >= budget {
            return (Fate::CutShort, work);
        }
        if dispatch.is_empty() {
            dispatch.extend(contract.declared_ids());
            dispatch[mutant.original.index()] = mutant.replacement;
        }
        let fuel = true_work * RUNAWAY_FACTOR + RUNAWAY_WORK;
        let mut machine = Machine::mutated(contract, scenario.initial.clone(), &dispatch, fuel);
        let has_run = scenario.steps.iter().try_for_each(|step| machine.step(step)).is_ok();
        work += machine.work();
        if !has_run || !same_answer(scenario.answer_type(contract), answer, &machine.answer()) {
            return (Fate::Killed, work);
        }
    }
    (Fate::Survived, work)
}
