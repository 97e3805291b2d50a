//! Cheap wrong solvers, which need no declaration. Data that one of them passes does not show that a model follows the steps.

mod chance;
mod deletion;
mod kind;
mod mention;
mod options;
mod summary;
mod tally;

use std::ops::ControlFlow;

pub use chance::Chance;
pub use deletion::steps_that_matter;
pub use options::oddness;
pub use summary::{Baseline, Spread, Summary};
pub use tally::Tally;

use crate::check::{Contract, RoutineId, Scenario, Step};
use crate::eval::Machine;
use crate::value::{Value, canonical, json, same_answer};
use kind::IgnoredKind;
use options::{OptionGuess, OptionGuesses};

/// A card and a report measure the baselines on at most this many scenarios, from the start of a release.
pub const SAMPLE: u64 = 1000;
/// The baseline that always gives the commonest answer. It is no [`Solver`], since it must see all the
/// scenarios first.
pub const COMMONEST_ANSWER: &str = "commonest-answer";
const LAST_FEW: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Solver {
    DoNothing,
    LastSteps(usize),
    LastValue,
    Ignore(IgnoredKind),
}

pub struct Solvers<'a> {
    pub contract: &'a Contract,
    pub all: Vec<Solver>,
}

/// How the solvers did on one scenario.
pub struct Attempt {
    question: Option<RoutineId>,
    /// The right answer in canonical form, so that answers which the scorer takes for the same are counted
    /// together.
    answer: Value,
    /// Whether each solver passes. It is `None` if the solver ignores a kind of step that the scenario does
    /// not have.
    passes: Vec<Option<bool>>,
    names_to_guess_from: Option<usize>,
    /// How guessing from the options does, if the prompt has any.
    guess: Option<OptionGuess>,
}

impl<'a> Solvers<'a> {
    pub fn new(contract: &'a Contract) -> Self {
        let general =
            [Solver::DoNothing, Solver::LastSteps(1), Solver::LastSteps(LAST_FEW), Solver::LastValue];
        let ignoring = IgnoredKind::with_an_effect(contract).into_iter().map(Solver::Ignore);
        Solvers { contract, all: general.into_iter().chain(ignoring).collect() }
    }

    /// `options` are the whole answers that the prompt offers, if it offers any.
    pub fn attempt(&self, scenario: &Scenario, answer: &Value, options: &[Value]) -> Attempt {
        let contract = self.contract;
        let passes = self.all.iter().map(|solver| {
            solver.applies_to(contract, scenario).then(|| solver.passes(contract, scenario, answer))
        });
        let guess = OptionGuess::among(scenario.answer_type(contract), options, answer);
        Attempt {
            question: scenario.asked(),
            answer: canonical(scenario.answer_type(contract), answer),
            passes: passes.collect(),
            names_to_guess_from: guess
                .as_ref()
                .map(|guess| guess.options)
                .or_else(|| Chance::names_in(contract, scenario)),
            guess,
        }
    }
}

impl Solver {
    pub fn name(self, contract: &Contract) -> String {
        match self {
            Solver::DoNothing => "do-nothing".into(),
            Solver::LastSteps(1) => "last-step".into(),
            Solver::LastSteps(steps) => format!("last-{steps}-steps"),
            Solver::LastValue => "last-value".into(),
            Solver::Ignore(kind) => format!("ignore-{}", kind.name(contract)),
        }
    }

    /// What the solver does, worded to stand before "passes" in a message.
    pub fn description(self, contract: &Contract) -> String {
        match self {
            Solver::DoNothing => "doing nothing".into(),
            Solver::LastSteps(1) => "taking only the last step".into(),
            Solver::LastSteps(steps) => format!("taking only the last {steps} steps"),
            Solver::LastValue => "giving the last value mentioned".into(),
            Solver::Ignore(kind) => format!("ignoring every `{}`", kind.name(contract)),
        }
    }

    /// Whether it would leave anything out of this scenario.
    fn applies_to(self, contract: &Contract, scenario: &Scenario) -> bool {
        match self {
            Solver::Ignore(kind) => scenario.steps.iter().any(|step| kind.occurs_in(contract, step)),
            _ => true,
        }
    }

    pub fn passes(self, contract: &Contract, scenario: &Scenario, answer: &Value) -> bool {
        let (steps, question) = scenario.split_question();
        let mut machine = Machine::careless(contract, scenario.initial.clone());
        // Such a reader passes over a step that makes no sense without those that were left out.
        let mut take = |step: &Step| {
            drop(machine.step(step));
            if question.is_none() && departs_from_trace(&machine, answer) {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        };
        let taken = match self {
            Solver::DoNothing => ControlFlow::Continue(()),
            Solver::LastSteps(most) => {
                // Taking more than half of the steps is no shortcut.
                let numbered = steps.iter().filter(|step| step.is_numbered());
                let length = scenario.length();
                numbered.skip(length - most.min(length / 2)).try_for_each(take)
            }
            Solver::Ignore(kind) => steps
                .iter()
                .filter_map(|step| kind.leave_out(contract, step))
                .try_for_each(|step| take(&step)),
            Solver::LastValue => {
                let guess = mention::last_values(contract, scenario);
                return guess
                    .is_some_and(|guess| same_answer(scenario.answer_type(contract), answer, &guess));
            }
        };
        if taken.is_break() {
            return false;
        }
        let asked = question.map_or(Ok(()), |question| machine.step(question));
        asked.is_ok() && same_answer(scenario.answer_type(contract), answer, &machine.answer())
    }
}

/// Whether the latest result differs from that in the right answer. No later step can mend that, so the run
/// can stop.
fn departs_from_trace(machine: &Machine, answer: &Value) -> bool {
    let Some(trace) = &machine.contract.trace else { return false };
    let Some(results) = answer.items().last() else { return false };
    let Some(latest) = machine.trace.last() else { return false };
    results.items().get(machine.trace.len() - 1).is_none_or(|right| !same_answer(&trace.ty, right, latest))
}

/// As JSON, without the `{"answer": …}` around the answer to a question.
pub fn answer_text(contract: &Contract, question: Option<RoutineId>, answer: &Value) -> String {
    let ty = contract.answer_type(question);
    match (question, ty.fields(), answer.items()) {
        (Some(_), [field], [value]) => json::to_string(&field.ty, value),
        _ => json::to_string(ty, answer),
    }
}
