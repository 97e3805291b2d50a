//! Why candidates were given up, and what an author can do about it.

use std::collections::BTreeMap;

use super::settings::DrawSettings;
use crate::diagnostic::{Diagnostic, count};
use crate::eval::Fault;

/// Why a candidate was given up. The causes are in the order in which a candidate meets them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cause {
    NoInitialState,
    NoStep,
    NoQuestion,
    /// Steps could be taken, and `--relevant` turned them down.
    Irrelevant,
    /// An agent could pass without changing the state.
    IdleAgent,
    /// Doing nothing would give the right answer.
    Idle,
    /// It does not expose the mistake at this position among those of `--expose`.
    NotExposed(usize),
    /// It does not have the answer that it was drawn for.
    OtherAnswer,
    /// It was thinned out because a baseline solves it.
    Thinned,
}

pub struct Dropped {
    pub(super) cause: Cause,
    /// How many steps it had by then.
    pub(super) steps: usize,
    /// What refused the last draw.
    pub(super) fault: Option<Box<Fault>>,
}

/// For each cause, how often it came, and the candidate that got furthest.
#[derive(Default)]
pub struct Drops(BTreeMap<Cause, (u64, Dropped)>);

impl From<Cause> for Dropped {
    fn from(cause: Cause) -> Self {
        Dropped { cause, steps: 0, fault: None }
    }
}

impl Drops {
    pub fn add(&mut self, dropped: Dropped) {
        let (count, furthest) = self.0.entry(dropped.cause).or_insert_with(|| (0, dropped.cause.into()));
        if *count == 0 || dropped.steps > furthest.steps {
            *furthest = dropped;
        }
        *count += 1;
    }

    pub fn total(&self) -> u64 {
        self.0.values().map(|(count, _)| count).sum()
    }

    /// The cause to report: the latest that came often enough to be no accident, or else the commonest.
    fn main_cause(&self) -> Option<&Dropped> {
        const ENOUGH_TO_TELL: u64 = 30;
        let latest = self.0.values().rev().find(|(count, _)| *count >= ENOUGH_TO_TELL);
        latest.or_else(|| self.0.values().max_by_key(|(count, _)| *count)).map(|(_, dropped)| dropped)
    }

    pub(super) fn explain(&self, settings: &DrawSettings) -> Diagnostic {
        let unknown = Dropped::from(Cause::NoStep);
        let Dropped { cause, steps, fault } = self.main_cause().unwrap_or(&unknown);
        let (problem, hint): (String, &str) = match *cause {
            Cause::NoInitialState => (
                "no drawn initial state can be used".into(),
                "steer it with `initial { … }` in the `generate` block",
            ),
            Cause::NoStep if *steps == 0 => (
                "no first step can be drawn".into(),
                "add a move that applies in the initial state to the `generate` block",
            ),
            Cause::NoStep => (
                format!("every candidate runs out of moves, the longest after {}", count(*steps, "step")),
                "lower `--steps`, or add a move that always applies to the `generate` block",
            ),
            Cause::NoQuestion => (
                "no question can be asked after the last step".into(),
                "add an `ask` move that always applies to the `generate` block, or change `--steps`",
            ),
            Cause::Irrelevant => (
                format!(
                    "`--relevant {}` is not met: the drawn steps change nothing that is asked, or later steps undo them",
                    settings.relevant
                ),
                "lower `--relevant`; a state carries only as many such steps as it has parts that can keep them",
            ),
            Cause::IdleAgent => (
                "an agent that calls no tool, or refuses everything, would pass the candidates".into(),
                "raise `--steps`, or add moves whose requests are carried out",
            ),
            Cause::Idle => (
                "doing nothing would pass the candidates".into(),
                "raise `--steps`, or add moves that change the answer",
            ),
            Cause::NotExposed(at) => (
                format!("the candidates do not expose the mistake `{}`", settings.expose[at].name()),
                "raise `--steps`, or add a move that exposes it; `scenc show` says if the mistake cannot run",
            ),
            Cause::OtherAnswer => (
                "the candidates do not get the answers that a balance needs".into(),
                "add moves that lead to the rare answers, or pass `--no-balance`",
            ),
            Cause::Thinned => (
                "the baselines that are thinned out solve the candidates".into(),
                "thin fewer of them, allow each a percentage as in `last-step:30`, or raise `--steps`",
            ),
        };
        let may_be_luck = matches!(cause, Cause::Irrelevant | Cause::NotExposed(_)) && !settings.is_patient;
        let hint = if may_be_luck { format!("{hint}; `--patient` searches longer") } else { hint.into() };
        match fault.as_ref().filter(|_| *cause != Cause::Irrelevant) {
            Some(fault) => {
                Diagnostic::new(format!("{problem}: {}", fault.message())).hint(hint).or_at(fault.span())
            }
            None => Diagnostic::new(problem).hint(hint),
        }
    }
}
