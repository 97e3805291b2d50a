//! One candidate as it grows. A step that cannot be taken leaves no trace in it.

use super::fresh::Fresh;
use super::relevance::Relevance;
use super::surprises::Surprises;
use crate::check::{Scenario, Step, StepKind};
use crate::diagnostic::Result;
use crate::eval::{self, FaultKind, Machine};
use crate::random::Random;

pub struct Draft<'a> {
    pub scenario: Scenario,
    pub machine: Machine<'a>,
    pub random: Random,
    pub fresh: Fresh,
    pub relevance: Relevance<'a>,
    /// A checkpoint makes each write copy, so none is taken until a step had to be undone.
    takes_checkpoints: bool,
}

impl<'a> Draft<'a> {
    pub fn new(machine: Machine<'a>, random: Random, fresh: Fresh, relevance: Relevance<'a>) -> Self {
        let scenario = Scenario { initial: machine.state.clone(), ..Scenario::default() };
        Draft { scenario, machine, random, fresh, relevance, takes_checkpoints: false }
    }

    /// Takes the step, or leaves everything as it was.
    pub fn try_step(&mut self, step: &Step, must_matter: bool, surprises: &Surprises) -> Result<bool> {
        self.takes_checkpoints |= must_matter;
        let checkpoint = self.takes_checkpoints.then(|| self.machine.checkpoint());
        let without_it = must_matter.then(|| self.machine.clone());
        let results_before = self.machine.trace.len();
        match self.machine.step(step) {
            Ok(()) if self.relevance.follow(step, &self.machine, results_before, without_it) => {
                return Ok(true);
            }
            Ok(()) => {}
            // Built-in steps have no rules to keep an invariant. Operations do, so theirs is a fault.
            Err(fault)
                if fault.kind == FaultKind::Invariant && !matches!(step.kind, StepKind::Call { .. }) => {}
            Err(fault) if matches!(fault.kind, FaultKind::Required | FaultKind::Refused) => {
                surprises.note(&fault)
            }
            Err(fault) => {
                let call = step.source_text(self.machine.contract);
                return Err(fault.explain(&format!("in the generated step `{call}`"), None).into());
            }
        }
        match checkpoint {
            Some(checkpoint) => self.machine.restore(checkpoint),
            None if self.machine.has_written() => {
                self.machine = eval::run(self.machine.contract, &self.scenario)?;
                self.takes_checkpoints = true;
            }
            None => {}
        }
        Ok(false)
    }
}
