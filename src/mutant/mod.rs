//! Mutants: the contract with one small change to a rule. A scenario kills a mutant by telling it from the
//! truth, so those that survive a set of scenarios mark the rules that it does not test.

mod breed;
mod describe;
mod equivalent;
mod mutation;
mod propose;
mod reach;
mod trial;
mod walk;

use crate::check::{Contract, RoutineId, Scenario};
use crate::diagnostic::{Diagnostic, Span};
use crate::turnstile::map_on_threads;
use crate::value::Value;
use reach::RuleReach;
use trial::{Fate, TrueRun};

/// [`Mutants::kill_within_budget`] may spend `BUDGET`, plus `BUDGET_FACTOR` times the work of the true runs.
const BUDGET: u64 = 1_000_000_000;
const BUDGET_FACTOR: u64 = 100;
/// What is left of the budget is shared out again after this many mutants.
const GROUP: usize = 64;

pub struct Mutant {
    pub span: Span,
    pub line: usize,
    /// A description such as "`<` becomes `<=` in `start < end`".
    pub change: String,
    /// The budget ran out, so some scenario that might have killed it was not run.
    pub is_cut_short: bool,
    /// The declared routine that is changed, and the routine that runs in its place.
    original: RoutineId,
    replacement: RoutineId,
    is_killed: bool,
}

pub struct Mutants {
    /// The contract, with one extra routine for each mutant.
    contract: Contract,
    reach: RuleReach,
    /// Every mutant, in the order of the source.
    all: Vec<Mutant>,
    left_out: usize,
    true_work: u64,
    mutated_work: u64,
}

impl Mutant {
    pub fn diagnostic(&self) -> Diagnostic {
        Diagnostic::at(&self.span, format!("no answer changes if {}", self.change))
    }
}

impl Mutants {
    pub fn of(contract: &Contract) -> Mutants {
        let breed::Brood { contract, reach, mutants, left_out } = breed::breed(contract);
        Mutants { contract, reach, all: mutants, left_out, true_work: 0, mutated_work: 0 }
    }

    /// Runs the survivors on a scenario whose right answer is `answer`, and gives how many it killed.
    pub fn kill(&mut self, scenario: &Scenario, answer: &Value) -> usize {
        self.run(&[(scenario, answer)], 1, u64::MAX)
    }

    /// As [`Mutants::kill`] on each scenario, with the total work kept in proportion to that of the true runs.
    ///
    /// The outcome does not depend on the number of threads.
    pub fn kill_within_budget(&mut self, scenarios: &[(&Scenario, &Value)], threads: usize) -> usize {
        self.run(scenarios, threads, BUDGET)
    }

    /// `budget` is what may be spent in all, beside the part that grows with the true runs.
    fn run(&mut self, scenarios: &[(&Scenario, &Value)], threads: usize, budget: u64) -> usize {
        if self.all.iter().all(|mutant| mutant.is_killed) {
            return 0;
        }
        let true_runs = map_on_threads(threads, scenarios, |(scenario, answer)| {
            TrueRun::new(&self.contract, scenario, answer, self.reach.of_scenario(scenario))
        });
        for true_run in &true_runs {
            self.true_work += true_run.work;
            self.reach.count_as_rules(&true_run.reached);
        }
        let budget = self.true_work.saturating_mul(BUDGET_FACTOR).saturating_add(budget);
        let is_living = |mutant: &Mutant| !mutant.is_killed && self.reach.is_rule(mutant.original);
        let living: Vec<usize> = (0..self.all.len()).filter(|&at| is_living(&self.all[at])).collect();
        let mut waiting = living.len() as u64;
        let mut killed = 0;
        for group in living.chunks(GROUP) {
            let share = budget.saturating_sub(self.mutated_work) / waiting;
            waiting -= group.len() as u64;
            let try_one = |&at: &usize| trial::run(&self.contract, &self.all[at], &true_runs, share);
            for (&at, (fate, work)) in group.iter().zip(map_on_threads(threads, group, try_one)) {
                self.mutated_work += work;
                self.all[at].is_killed = fate == Fate::Killed;
                self.all[at].is_cut_short |= fate == Fate::CutShort;
                killed += usize::from(fate == Fate::Killed);
            }
        }
        killed
    }

    fn counted(&self) -> impl Iterator<Item = &Mutant> {
        self.all.iter().filter(|mutant| self.reach.is_rule(mutant.original))
    }

    /// The mutants that no scenario has killed, in the order of the source.
    pub fn survivors(&self) -> impl Iterator<Item = &Mutant> {
        self.counted().filter(|mutant| !mutant.is_killed)
    }

    /// How many mutants count. That grows if a scenario asks a function that otherwise serves only
    /// requirements or invariants.
    pub fn total(&self) -> usize {
        self.counted().count()
    }

    /// The changes that were never tried, because the contract is too large to try them all.
    pub fn left_out(&self) -> usize {
        self.left_out
    }

    /// The work of all runs so far, as [`crate::eval::Machine::work`] counts it.
    pub fn work(&self) -> u64 {
        self.true_work + self.mutated_work
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::check_sources;
    use crate::diagnostic::{Error, Source};
    use crate::edition::Edition;
    use crate::eval;

    /// The real budget takes too long to spend for a test of the binary.
    #[test]
    fn a_spent_budget_marks_the_survivors_that_skipped_a_scenario() {
        let rules: String = (0..100).map(|at| format!("if n > {} {{ set x = n }}\n", 10 + at)).collect();
        let text = format!(
            "contract c {{ state {{ x: int = 0 }}\n op go(n: int) {{ {rules} }} }}
            scenario low {{ family f; go(1) }}"
        );
        let (contract, scenarios) =
            check_sources(&[Source::new("c.scn", text)], Edition::default(), &mut Error::default()).unwrap();
        let answer = eval::run(&contract, &scenarios[0]).unwrap().answer();
        let repeated = [(&scenarios[0], &answer); 5];
        let outcome = |threads, budget| {
            let mut mutants = Mutants::of(&contract);
            mutants.run(&repeated, threads, budget);
            let marks: Vec<bool> = mutants.survivors().map(|mutant| mutant.is_cut_short).collect();
            (marks, mutants.work())
        };
        let (unbounded, full_work) = outcome(1, u64::MAX);
        assert_eq!(unbounded, [false; 400]);
        let (bounded, work) = outcome(1, 0);
        assert!(bounded.len() >= 400 && bounded.iter().all(|&is_cut_short| is_cut_short));
        assert!(work < full_work / 3, "{work} of {full_work}");
        assert_eq!(outcome(3, 0), (bounded, work));
    }
}
