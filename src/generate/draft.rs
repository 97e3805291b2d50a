//! One candidate as it grows. A step that cannot be taken leaves no trace in it.

use super::faults::UnexpectedFaults;
use super::memory::DrawMemory;
use super::relevance::Relevance;
use crate::check::{Scenario, Step, StepKind};
use crate::diagnostic::Result;
use crate::eval::{Fault, FaultKind, Machine};
use crate::random::Random;

pub struct ScenarioDraft<'a> {
    pub scenario: Scenario,
    pub machine: Machine<'a>,
    pub random: Random,
    pub memory: DrawMemory,
    pub relevance: Relevance<'a>,
    /// Why a rule last refused a step.
    pub refusal: Option<Box<Fault>>,
    irrelevant_steps: u64,
}

impl<'a> ScenarioDraft<'a> {
    pub fn new(
        mut machine: Machine<'a>,
        random: Random,
        memory: DrawMemory,
        relevance: Relevance<'a>,
    ) -> Self {
        machine.allow_undoing();
        let scenario = Scenario { initial: machine.state.clone(), ..Scenario::default() };
        ScenarioDraft { scenario, machine, random, memory, relevance, refusal: None, irrelevant_steps: 0 }
    }

    /// All the fuel burnt on this candidate. Undoing a step gives none back.
    pub fn work(&self) -> u64 {
        self.machine.work() + self.relevance.work() + self.memory.pool_work.get()
    }

    /// How many drawn steps could be taken, and were turned down only for `--relevant`.
    pub fn irrelevant_steps(&self) -> u64 {
        self.irrelevant_steps
    }

    /// To be asked after the last step: whether each chosen step has reached the answer, or is needed.
    pub fn chosen_steps_matter(&self) -> bool {
        self.relevance.holds_at_end(&self.machine)
    }

    /// Takes the step, or leaves everything as it was.
    pub fn try_step(
        &mut self,
        step: &Step,
        must_matter: bool,
        unexpected_faults: &UnexpectedFaults,
    ) -> Result<bool> {
        let without_it = must_matter.then(|| Box::new(self.machine.clone()));
        let results_before = self.machine.trace.len();
        match self.machine.step(step) {
            Ok(()) if !must_matter && self.relevance.chosen() == 0 => return Ok(true),
            Ok(()) => {
                let without_it = without_it.map(|machine| *machine);
                if self.relevance.follow(step, &self.machine, results_before, without_it) {
                    return Ok(true);
                }
                self.irrelevant_steps += 1;
            }
            // A built-in step has no rules that could keep an invariant, so it is just drawn again. An
            // operation that breaks one is an error in the contract.
            Err(fault)
                if fault.kind == FaultKind::Invariant && !matches!(step.kind, StepKind::Call { .. }) =>
            {
                self.refusal = Some(fault)
            }
            Err(fault) if matches!(fault.kind, FaultKind::Required | FaultKind::Refused) => {
                unexpected_faults.note(&fault);
                self.refusal = Some(fault);
            }
            Err(fault) => {
                let call = step.source_text(self.machine.contract);
                return Err(fault.explain(&format!("in the generated step `{call}`"), None).into());
            }
        }
        self.machine.undo_step();
        Ok(false)
    }
}
