//! Keeps chosen steps relevant: for each, a second run without it must end somewhere else.

use smallvec::SmallVec;

use crate::check::{Role, Step, StepKind};
use crate::eval::{FaultKind, Machine};
use crate::value::{same_answer, same_at_a_glance, same_by_digest};

/// After this many steps in a row were turned down, a step may be chosen even if its effect is not yet
/// visible.
const REJECTIONS_BEFORE_ANY_STEP: usize = 100;

pub struct Relevance<'a> {
    /// One for each chosen step that may yet stop mattering.
    runs: Vec<RunWithout<'a>>,
    chosen: usize,
    ends_in_question: bool,
    /// Whether a chosen step matters if a later step cannot be taken without it. If not, that later step is
    /// turned down.
    invalid_is_relevant: bool,
    rejections_in_a_row: usize,
    work: u64,
}

/// A second run that leaves one chosen step out.
struct RunWithout<'a> {
    machine: Machine<'a>,
    divergence: Divergence,
}

/// How a run without a chosen step differs from the main one.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Divergence {
    /// Only in fields that the answer does not hold.
    Unseen,
    /// In a field that can reach the answer. A later step may bring the two together again.
    Apart,
    /// In a result, or in being invalid, which nothing can undo.
    Settled,
}

impl<'a> Relevance<'a> {
    pub fn new(ends_in_question: bool, invalid_is_relevant: bool) -> Self {
        Relevance {
            runs: Vec::new(),
            chosen: 0,
            ends_in_question,
            invalid_is_relevant,
            rejections_in_a_row: 0,
            work: 0,
        }
    }

    /// How many steps have been chosen.
    pub fn chosen(&self) -> usize {
        self.chosen
    }

    /// The fuel that the runs have burnt.
    pub fn work(&self) -> u64 {
        self.work
    }

    /// Follows a step that `main` has taken, unless the step would make a chosen one irrelevant.
    ///
    /// `without_it` is `main` before the step, where this step is to be one of the chosen.
    pub fn follow(
        &mut self,
        step: &Step,
        main: &Machine,
        results_before: usize,
        without_it: Option<Machine<'a>>,
    ) -> bool {
        let is_accepted = match without_it {
            None => self.advance(step, main, results_before),
            Some(machine) => match self.first_divergence(&machine, main) {
                Some(divergence) => {
                    let others_still_matter = self.advance(step, main, results_before);
                    if others_still_matter {
                        self.runs.push(RunWithout { machine, divergence });
                        self.chosen += 1;
                    }
                    others_still_matter
                }
                None => false,
            },
        };
        if self.invalid_is_relevant {
            self.runs.retain(|run| run.divergence != Divergence::Settled);
        }
        self.rejections_in_a_row = if is_accepted { 0 } else { self.rejections_in_a_row + 1 };
        is_accepted
    }

    /// Whether every chosen step matters, if the scenario ends here. A difference in the state may not
    /// have reached the answer.
    pub fn holds_at_end(&self, main: &Machine) -> bool {
        let differs = |run: &RunWithout| match self.ends_in_question {
            true => run.divergence == Divergence::Settled,
            false => !same_answer(&main.contract.answer, &run.machine.answer(), &main.answer()),
        };
        self.runs.iter().all(differs)
    }

    /// Gives nothing where the step that leads from `before` to `after` cannot be chosen.
    fn first_divergence(&self, before: &Machine, after: &Machine) -> Option<Divergence> {
        let takes_any = self.invalid_is_relevant && self.rejections_in_a_row >= REJECTIONS_BEFORE_ANY_STEP;
        let adds_result = !self.ends_in_question && after.trace.len() > before.trace.len();
        match self.compare_states(before, after) {
            Some(Divergence::Apart) => Some(Divergence::Apart),
            _ if !takes_any => None,
            _ if adds_result => Some(Divergence::Settled),
            divergence => divergence,
        }
    }

    /// Takes the step in every run, or in none.
    fn advance(&mut self, step: &Step, main: &Machine, results_before: usize) -> bool {
        let mut runs = std::mem::take(&mut self.runs);
        let mut divergences = SmallVec::<[Divergence; 8]>::new();
        for run in &mut runs {
            let work_before = run.machine.work();
            let divergence = self.divergence_after(step, run, main, results_before);
            self.work += run.machine.work() - work_before;
            let Some(divergence) = divergence else { break };
            divergences.push(divergence);
        }
        let still_matter = divergences.len() == runs.len();
        if still_matter {
            runs.iter_mut().zip(divergences).for_each(|(run, divergence)| run.divergence = divergence);
        } else {
            runs[..=divergences.len()].iter_mut().for_each(|run| run.machine.undo_step());
        }
        self.runs = runs;
        still_matter
    }

    /// Takes the step in one run. Gives nothing if the run's chosen step would then not matter.
    fn divergence_after(
        &self,
        step: &Step,
        run: &mut RunWithout,
        main: &Machine,
        results_before: usize,
    ) -> Option<Divergence> {
        let own_results = run.machine.trace.len();
        if let Err(fault) = run.machine.step(step) {
            return (self.invalid_is_relevant && fault.kind != FaultKind::Fatal)
                .then_some(Divergence::Settled);
        }
        if let StepKind::Ask { routine, .. } = step.kind {
            let ty = main.contract.answer_type(Some(routine));
            return (!same_answer(ty, &run.machine.answer(), &main.answer())).then_some(Divergence::Settled);
        }
        let results = (run.machine.trace.get(own_results), main.trace.get(results_before));
        let has_other_result = match (&main.contract.trace, results) {
            _ if self.ends_in_question => false,
            (Some(trace), (Some(own), Some(true_one))) if self.invalid_is_relevant => {
                !same_answer(&trace.ty, own, true_one)
            }
            (_, (own, true_one)) => own != true_one,
        };
        if has_other_result || run.divergence == Divergence::Settled {
            return Some(Divergence::Settled);
        }
        self.compare_states(&run.machine, main)
            .filter(|&divergence| divergence == Divergence::Apart || run.divergence == Divergence::Unseen)
    }

    /// Where the answer holds no field, any field may reach it. Gives nothing for equal states.
    fn compare_states(&self, one: &Machine, other: &Machine) -> Option<Divergence> {
        let fields = &one.contract.state;
        let any_field = self.ends_in_question || fields.iter().all(|field| field.role != Role::Answered);
        let differ = |among_seen: bool| {
            let pairs = fields.iter().zip(one.state.iter().zip(&other.state));
            let pairs = pairs.filter(|(field, _)| (any_field || field.role == Role::Answered) == among_seen);
            let mut long = SmallVec::<[_; 4]>::new();
            for (field, (one, other)) in pairs {
                match same_at_a_glance(&field.ty, one, other) {
                    Some(true) => {}
                    Some(false) => return true,
                    None => long.push((&field.ty, one, other)),
                }
            }
            long.into_iter().any(|(ty, one, other)| !same_by_digest(ty, one, other))
        };
        if differ(true) { Some(Divergence::Apart) } else { differ(false).then_some(Divergence::Unseen) }
    }
}
