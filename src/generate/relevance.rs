//! Keeps chosen steps relevant: for each, a second run without it must end somewhere else.

use crate::check::{Role, Step, StepKind};
use crate::eval::Machine;
use crate::value::same_answer;

pub struct Relevance<'a> {
    runs: Vec<RunWithout<'a>>,
    ends_in_question: bool,
}

struct RunWithout<'a> {
    machine: Machine<'a>,
    /// A later step gave another result, which nothing can undo.
    has_other_result: bool,
}

impl<'a> Relevance<'a> {
    pub fn new(ends_in_question: bool) -> Self {
        Relevance { runs: Vec::new(), ends_in_question }
    }

    pub fn len(&self) -> usize {
        self.runs.len()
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
        if without_it.as_ref().is_some_and(|before| !self.states_differ(before, main)) {
            return false;
        }
        if self.runs.is_empty() && without_it.is_none() {
            return true;
        }
        let checkpoints: Vec<_> =
            self.runs.iter().map(|run| (run.machine.checkpoint(), run.has_other_result)).collect();
        let mut runs = std::mem::take(&mut self.runs);
        let still_matter = runs.iter_mut().all(|run| {
            let results = run.machine.trace.len();
            if run.machine.step(step).is_err() {
                return false;
            }
            if let StepKind::Ask { routine, .. } = step.kind {
                return !same_answer(
                    main.contract.answer_type(Some(routine)),
                    &run.machine.answer(),
                    &main.answer(),
                );
            }
            run.has_other_result |=
                !self.ends_in_question && run.machine.trace[results..] != main.trace[results_before..];
            run.has_other_result || self.states_differ(&run.machine, main)
        });
        if still_matter {
            runs.extend(without_it.map(|machine| RunWithout { machine, has_other_result: false }));
        } else {
            for (run, (checkpoint, has_other_result)) in runs.iter_mut().zip(checkpoints) {
                run.machine.restore(checkpoint);
                run.has_other_result = has_other_result;
            }
        }
        self.runs = runs;
        still_matter
    }

    /// Looks at the fields that the answer holds, or at all of them where it holds none.
    fn states_differ(&self, one: &Machine, other: &Machine) -> bool {
        let fields = &one.contract.state;
        let any_field = self.ends_in_question || fields.iter().all(|field| field.role != Role::Answered);
        let mut pairs = fields.iter().zip(one.state.iter().zip(&other.state));
        pairs.any(|(field, (one, other))| {
            (any_field || field.role == Role::Answered) && !same_answer(&field.ty, one, other)
        })
    }
}
