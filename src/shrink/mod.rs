//! Makes a scenario that a model fails as small as it can be, while it still fails in the same way.
//!
//! Calls are dear and running a scenario is not. So where the failure is that of a known mistake, the
//! search goes wide, and the model is only asked about scenarios that expose that mistake.

mod draft;
mod original;
mod print;
mod smaller;
mod trial;

use std::collections::BTreeSet;

pub use original::Original;
pub use trial::Model;

use crate::check::Scenario;
use crate::delivery::solve;
use crate::diagnostic::{Diagnostic, Error, Result};
use crate::eval;
use crate::mistake::{Reading, catalogue};
use crate::release::prompt_hash;
use crate::score::Verdict;
use draft::Draft;
use original::TrialInput;
use trial::{Trial, TrialLog};

/// A scenario of this many steps is easy to read, so no value is changed to make it shorter.
const FEW_STEPS: usize = 4;
/// A wide search finds many scenarios that expose a mistake. If the model passes this many, it passes their like.
const CALLS_FOR_A_WIDE_SEARCH: usize = 12;
/// Bounds the time of one wide search.
const DRAFTS_FOR_A_WIDE_SEARCH: usize = 200_000;

pub struct Shrunk<'a> {
    original: &'a Original<'a>,
    smallest: FailedDraft,
    calls: usize,
    /// The cause of each call that failed.
    pub failed_calls: Vec<String>,
    pub ending: Ending,
}

pub enum Ending {
    NothingSmallerFails,
    BudgetSpent,
    Stopped(Error),
}

/// A scenario that the model was seen to fail.
pub struct FailedDraft {
    draft: Draft,
    question: TrialInput,
    trial: Trial,
}

struct ShrinkSearch<'a, 'm> {
    original: &'a Original<'a>,
    model: &'m Model<'m>,
    budget: usize,
    smallest: FailedDraft,
    /// The mistakes that fit the first reply. If there are any, one of them must fit each later reply too.
    mistakes: Vec<Reading<'a>>,
    /// The hash of the `prompt` of each scenario that was sent, in whatever delivery.
    asked: BTreeSet<u64>,
    failed_calls: Vec<String>,
}

/// An error means that the model was never seen to fail the row.
pub fn shrink<'a>(original: &'a Original, budget: usize, model: &Model) -> Result<Shrunk<'a>> {
    let question = original.whole().expect("finding the row has worded it once already");
    // Only the scenario of the whole row still has its own mistakes.
    let trial = model.attempt(original, &original.scenario, &question)?.map_err(|cause| {
        Diagnostic::new(format!("the call for `{}` met {cause}", original.id))
            .hint("a failed call is not the model's failure; mend its cause, and try again")
    })?;
    if trial.verdict == Verdict::Pass {
        let problem = format!("the model answers `{}` rightly, so there is nothing to shrink", original.id);
        let hint = "name a row that it fails, and use the settings of that run";
        return Err(Diagnostic::new(problem).hint(hint).into());
    }
    let whole = FailedDraft { draft: original.draft(), question, trial };
    let mut search = ShrinkSearch {
        original,
        model,
        budget,
        mistakes: catalogue(&original.suite.contract).filter(|mistake| whole.trial.fits(*mistake)).collect(),
        asked: BTreeSet::from([prompt_hash(&whole.question.item.prompt)]),
        smallest: whole,
        failed_calls: Vec::new(),
    };
    let ending = search.run().err().unwrap_or(Ending::NothingSmallerFails);
    let ShrinkSearch { smallest, asked, failed_calls, .. } = search;
    Ok(Shrunk { original, smallest, calls: asked.len(), failed_calls, ending })
}

impl ShrinkSearch<'_, '_> {
    fn run(&mut self) -> Result<(), Ending> {
        self.delete_later_turns()?;
        self.delete_stretches()?;
        while self.delete_steps()? {}
        if !self.mistakes.is_empty() {
            let fewer = FEW_STEPS.min(self.smallest.draft.steps.len().saturating_sub(1));
            self.try_widely(smaller::with_few_steps(&self.original.draft(), fewer))?;
        }
        while self.simplify()? || self.delete_steps()? {}
        Ok(())
    }

    /// Drops the turns after the first wrong one, since the episode has failed by then.
    fn delete_later_turns(&mut self) -> Result<(), Ending> {
        if let TrialLog::Episode { wrong_turn: Some(solved), .. } = &self.smallest.trial.log {
            let end = solved.turn.steps.end;
            self.try_draft(self.smallest.draft.keeping(|at| at < end))?;
        }
        Ok(())
    }

    /// Halves first, then quarters, and so on. Most of a long scenario goes in a few calls.
    fn delete_stretches(&mut self) -> Result<(), Ending> {
        let mut width = self.smallest.draft.steps.len();
        while width > 1 {
            width = width.min(self.smallest.draft.steps.len()).div_ceil(2);
            // From the end, since no earlier step depends on a later one.
            let mut end = self.smallest.draft.steps.len();
            while end > 0 {
                let start = end.saturating_sub(width);
                self.try_draft(self.smallest.draft.keeping(|at| !(start..end).contains(&at)))?;
                end = start;
            }
        }
        Ok(())
    }

    /// Tries to delete one step, and then two at once. Gives whether it found a smaller failure.
    fn delete_steps(&mut self) -> Result<bool, Ending> {
        let draft = self.smallest.draft.clone();
        Ok(self.try_each(smaller::without_steps(&draft, 1))?
            || self.try_widely(smaller::without_steps(&draft, 2))?)
    }

    /// Tries simpler initial states and steps. Gives whether it found a smaller failure.
    fn simplify(&mut self) -> Result<bool, Ending> {
        let contract = &self.original.suite.contract;
        let draft = self.smallest.draft.clone();
        let may_change_values = !self.mistakes.is_empty() && draft.steps.len() > FEW_STEPS;
        Ok(self.try_each(smaller::with_a_simpler_start(contract, &draft))?
            || self.try_each(smaller::with_a_simpler_step(contract, &draft))?
            || may_change_values && self.try_widely(smaller::with_a_gap_closed(contract, &draft))?)
    }

    fn try_each(&mut self, drafts: impl IntoIterator<Item = Draft>) -> Result<bool, Ending> {
        self.try_within(usize::MAX, drafts)
    }

    fn try_widely(&mut self, drafts: impl Iterator<Item = Draft>) -> Result<bool, Ending> {
        self.try_within(CALLS_FOR_A_WIDE_SEARCH, drafts.take(DRAFTS_FOR_A_WIDE_SEARCH))
    }

    /// Tries drafts until the model fails one, or until `calls` calls have been made.
    fn try_within(&mut self, calls: usize, drafts: impl IntoIterator<Item = Draft>) -> Result<bool, Ending> {
        let calls_before = self.asked.len();
        for draft in drafts {
            if self.try_draft(draft)? {
                return Ok(true);
            }
            if self.asked.len() - calls_before >= calls {
                break;
            }
        }
        Ok(false)
    }

    /// Keeps the draft, if the model fails it in the same way.
    fn try_draft(&mut self, draft: Draft) -> Result<bool, Ending> {
        let scenario = self.original.scenario_of(&draft);
        let Some(question) = self.question_worth_asking(&draft, &scenario) else { return Ok(false) };
        if self.asked.len() >= self.budget {
            return Err(Ending::BudgetSpent);
        }
        self.asked.insert(prompt_hash(&question.item.prompt));
        let trial = match self.model.attempt(self.original, &scenario, &question).map_err(Ending::Stopped)? {
            Ok(trial) => trial,
            Err(cause) => {
                self.failed_calls.push(cause);
                return Ok(false);
            }
        };
        // A failure of format has other causes than a wrong answer.
        let fails_alike = trial.verdict != Verdict::Pass
            && (trial.verdict == Verdict::Parse) == (self.smallest.trial.verdict == Verdict::Parse)
            && (self.mistakes.is_empty() || self.mistakes.iter().any(|mistake| trial.fits(*mistake)));
        if fails_alike {
            self.smallest = FailedDraft { draft, question, trial };
        }
        Ok(fails_alike)
    }

    fn question_worth_asking(&self, draft: &Draft, scenario: &Scenario) -> Option<TrialInput> {
        if scenario.length() == 0 {
            return None;
        }
        let suite = self.original.suite;
        let run = eval::run(&suite.contract, scenario).ok()?;
        let solution = solve(&suite.contract, scenario, suite.protocol).ok()?;
        let is_exposed = |mistake: &Reading| mistake.fails(scenario, &run, suite.protocol, &solution);
        if !self.mistakes.is_empty() && !self.mistakes.iter().any(is_exposed) {
            return None;
        }
        self.original
            .question(draft, scenario)
            .filter(|question| !self.asked.contains(&prompt_hash(&question.item.prompt)))
    }
}
