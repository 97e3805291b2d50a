//! A smaller scenario, whose steps remember how they were worded in the row.

use super::Original;
use crate::check::{Contract, Scenario, Step};
use crate::diagnostic::Diagnostic;
use crate::eval::{self, Machine};
use crate::value::Value;
use crate::wording::Worder;

/// Deleting a step may change which guards of another hold, and so which phrasing a seed picks.
const SEEDS_TRIED: u64 = 500;

#[derive(Clone)]
pub struct Draft {
    pub initial: Vec<Value>,
    pub steps: Vec<Kept>,
    /// It is never deleted.
    pub question: Option<Kept>,
}

#[derive(Clone)]
pub struct Kept {
    pub step: Step,
    /// Its position in the original.
    pub place: usize,
    pub is_changed: bool,
}

impl Kept {
    pub fn unchanged((place, step): (usize, Step)) -> Kept {
        Kept { step, place, is_changed: false }
    }
}

impl Draft {
    pub fn keeping(&self, keeps: impl Fn(usize) -> bool) -> Draft {
        let steps = self.steps.iter().enumerate().filter(|(at, _)| keeps(*at)).map(|(_, kept)| kept.clone());
        Draft { initial: self.initial.clone(), steps: steps.collect(), question: self.question.clone() }
    }

    /// A step that comes to be the same as another is worded as that one, as edition 2 would word it.
    pub fn replacing(&self, contract: &Contract, at: usize, step: Step) -> Draft {
        let text = step.source_text(contract);
        let twin = self.steps.iter().find(|other| other.step.source_text(contract) == text);
        let mut draft = self.clone();
        draft.steps[at] =
            twin.cloned().unwrap_or(Kept { step, place: self.steps[at].place, is_changed: true });
        draft
    }

    fn with_question(&self) -> impl Iterator<Item = &Kept> {
        self.steps.iter().chain(&self.question)
    }

    /// It keeps the row's fixed options for as long as they hold its answer.
    pub fn scenario(&self, original: &Original) -> Scenario {
        let mut scenario = Scenario {
            name: original.scenario.name.clone(),
            family: original.scenario.family.clone(),
            theme: original.scenario.theme.clone(),
            options: original.scenario.options.clone(),
            initial: self.initial.clone(),
            steps: self.with_question().map(|kept| kept.step.clone()).collect(),
            ..Scenario::default()
        };
        let contract = &original.suite.contract;
        let holds_answer = |run: Machine| scenario.check_options(contract, &run.answer()).is_ok();
        if scenario.options.is_some() && !eval::replay(contract, &scenario).is_ok_and(holds_answer) {
            scenario.options = None;
        }
        scenario
    }

    /// Seeds that give each unchanged step the sentence that it had.
    pub fn seeds(&self, original: &Original, scenario: &Scenario) -> Option<Vec<u64>> {
        let suite = original.suite;
        let worder = Worder::unchecked(&suite.contract, &suite.wording);
        let mut all_kept = self.with_question();
        let mut seeds = Vec::new();
        let run = eval::replay_watched(&suite.contract, scenario, |step, machine| {
            let found = all_kept.next().and_then(|kept| {
                let sentence = |step, seed| {
                    worder.sentence_in(scenario, original.language, (step, seed), &machine.state).ok()
                };
                let keeps_its_sentence = |seed: &u64| {
                    sentence(step, *seed)
                        .is_some_and(|text| kept.is_changed || text == original.sentences[kept.place])
                };
                let old_seed = original.seeds[kept.place];
                // A step may have to say that it is now the first or the last. Its copy in the draft is neither.
                let says_its_place = || sentence(step, old_seed) != sentence(&kept.step, old_seed);
                (0..SEEDS_TRIED)
                    .map(|more| old_seed.wrapping_add(more))
                    .find(keeps_its_sentence)
                    .or_else(|| says_its_place().then_some(old_seed))
            });
            seeds.push(found.ok_or_else(|| Diagnostic::new("a step cannot keep its wording"))?);
            Ok(())
        });
        run.ok().map(|_| seeds)
    }
}
