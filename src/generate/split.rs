//! Draws item `i` of a split. Each problem belongs to one split, by its fingerprint, so no seed can leak one.
//!
//! The answer is left out of that, so a problem stays in its split when a rule is corrected.

use super::dropped::{Cause, Drops};
use super::{Drawn, Generator, PATIENCE};
use crate::check::{Contract, Scenario};
use crate::diagnostic::{Diagnostic, Result};
use crate::problem::fingerprint_without_answer;

/// One problem in so many is a test problem. Long problems are so many that a smaller share serves, and fewer draws
/// for training are then lost. Changing any of these would move problems between published splits.
const SHORT_PROBLEMS_FOR_A_TEST: u64 = 10;
const LONG_PROBLEMS_FOR_A_TEST: u64 = 30;
const MOST_STEPS_OF_A_SHORT_PROBLEM: usize = 12;
/// If this many draws all fall in the other split, that is no bad luck: the space of problems is small.
const UNLUCKY_DRAWS: u64 = 600;

/// A part of the space of problems. The two share none, not even up to renames, swaps and shifts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Split {
    /// Most problems.
    Train,
    /// One problem in ten, or in thirty of those with more than 12 steps.
    Test,
}

impl Split {
    fn of(contract: &Contract, scenario: &Scenario) -> Split {
        let is_short = scenario.length() <= MOST_STEPS_OF_A_SHORT_PROBLEM;
        let problems = if is_short { SHORT_PROBLEMS_FOR_A_TEST } else { LONG_PROBLEMS_FOR_A_TEST };
        let problem = fingerprint_without_answer(contract, scenario);
        if problem.is_multiple_of(problems) { Split::Test } else { Split::Train }
    }

    fn word(self) -> &'static str {
        match self {
            Split::Train => "train",
            Split::Test => "test",
        }
    }
}

impl Generator<'_> {
    /// Draws until a scenario falls in the split. Each draw aims at the same answer, so that answers stay even.
    pub fn in_split(&self, split: Split, index: u64) -> Result<Drawn> {
        let steps = &self.settings().steps;
        let mut drops = Drops::default();
        let mut in_other_split = 0;
        let mut work = 0;
        let mut work_in_vain = 0;
        for attempt in 0..self.settings().patience() + UNLUCKY_DRAWS {
            let purpose = [split as u64, *steps.start() as u64, *steps.end() as u64, attempt];
            let mut random = self.seed.branch(&purpose).stream(index);
            // In a small space, the split may hold no problem with this answer.
            let keeps_answer = attempt < UNLUCKY_DRAWS && work < PATIENCE / 8;
            let turn = if keeps_answer { index } else { random.any() };
            let candidate = self.candidate_from(turn, random)?;
            work += candidate.work;
            work_in_vain += candidate.work;
            match candidate.drawn {
                Ok(drawn) if !drawn.is_relevant => drops.add(Cause::Irrelevant.into()),
                Ok(drawn) => {
                    if Split::of(self.drawer.contract, &drawn.scenario) == split {
                        return Ok(drawn);
                    }
                    in_other_split += 1;
                    if in_other_split < UNLUCKY_DRAWS {
                        work_in_vain = 0;
                    }
                }
                Err(dropped) => drops.add(dropped),
            }
            // The generator found its first scenario within `PATIENCE`, so several times that allows for bad
            // luck.
            if work_in_vain > 8 * PATIENCE {
                break;
            }
        }
        if in_other_split == 0 {
            return Err(self.drawer.found_none(&drops).into());
        }
        let message = format!("the space is too small: no problem was found in the split `{}`", split.word());
        let hint =
            "ask for more steps, or add moves to the contract's `generate` block; more names do not help";
        Err(Diagnostic::new(message).hint(hint).into())
    }
}
