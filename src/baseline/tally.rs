//! The scores of the baselines over many scenarios, and the spread of their answers.

use std::collections::BTreeMap;

use xxhash_rust::xxh3::xxh3_64;

use super::summary::{Baseline, CommonAnswer, Spread, Summary, best_of};
use super::{Attempt, COMMONEST_ANSWER, Chance, OptionGuesses, Solver, Solvers};
use crate::check::{Contract, RoutineId};
use crate::diagnostic::shorten;

/// How many of a question's commonest answers a [`Spread`] lists.
const LISTED: usize = 5;
const SHOWN_CHARACTERS: usize = 60;

#[derive(Default)]
pub struct Tally {
    questions: BTreeMap<Option<RoutineId>, QuestionTally>,
    /// For each solver, whether it ever left anything out.
    has_applied: Vec<bool>,
}

#[derive(Default)]
struct QuestionTally {
    total: u64,
    /// How often each answer came, by its hash.
    counts: BTreeMap<u64, u64>,
    /// The start of an answer's text, by its hash. Only the first few answers and those that came twice are
    /// kept, so that unique answers take little room.
    texts: BTreeMap<u64, String>,
    chance: Chance,
    guesses: OptionGuesses,
    /// For each solver, how many of these scenarios it failed.
    failures: Vec<u64>,
}

impl Tally {
    pub fn add(&mut self, contract: &Contract, attempt: Attempt) {
        let answers = self.questions.entry(attempt.question).or_default();
        self.has_applied.resize(attempt.passes.len(), false);
        answers.failures.resize(attempt.passes.len(), 0);
        for (solver, passes) in attempt.passes.into_iter().enumerate() {
            self.has_applied[solver] |= passes.is_some();
            answers.failures[solver] += u64::from(passes == Some(false));
        }
        answers.total += 1;
        answers.chance.add(attempt.names_to_guess_from);
        attempt.guess.iter().for_each(|guess| answers.guesses.add(guess));
        let text = super::answer_text(contract, attempt.question, &attempt.answer);
        let hash = xxh3_64(text.as_bytes());
        let count = answers.counts.entry(hash).or_default();
        *count += 1;
        if *count == 2 || answers.texts.len() < LISTED {
            answers.texts.insert(hash, shorten(&text, SHOWN_CHARACTERS));
        }
    }

    pub fn total(&self) -> u64 {
        self.questions.values().map(|answers| answers.total).sum()
    }

    pub fn summary(&self, solvers: &Solvers) -> Summary {
        let spread = |(asked, answers): (&Option<RoutineId>, &QuestionTally)| {
            answers.spread(solvers.contract, *asked, best_of(&self.baselines(solvers, &[answers])).clone())
        };
        let answers: Vec<Spread> = self.questions.iter().map(spread).collect();
        let lucky: f64 = answers.iter().map(|spread| spread.chance * spread.total as f64).sum();
        Summary {
            baselines: self.baselines(solvers, &self.questions.values().collect::<Vec<_>>()),
            chance: lucky / self.total().max(1) as f64,
            answers,
        }
    }

    /// The scores on the scenarios of these questions. Ignoring a kind of step that no scenario has is no
    /// baseline.
    fn baselines(&self, solvers: &Solvers, questions: &[&QuestionTally]) -> Vec<Baseline> {
        let total = questions.iter().map(|answers| answers.total).sum();
        let commonest = Baseline {
            name: COMMONEST_ANSWER.into(),
            description: "giving the commonest answer".into(),
            passed: questions.iter().filter_map(|answers| answers.counts.values().max()).sum(),
            total,
        };
        // Ignoring a kind of step is no baseline either if that kind bears only on other questions.
        let fails_any = |solver: usize, questions: &[&QuestionTally]| {
            questions.iter().any(|answers| answers.failures[solver] > 0)
        };
        let all: Vec<&QuestionTally> = self.questions.values().collect();
        let has_no_bearing = |solver: usize| {
            matches!(solvers.all[solver], Solver::Ignore(_))
                && !fails_any(solver, questions)
                && fails_any(solver, &all)
        };
        let applied =
            (0..self.has_applied.len()).filter(|&solver| self.has_applied[solver] && !has_no_bearing(solver));
        let others = applied.map(|solver| Baseline {
            name: solvers.all[solver].name(solvers.contract),
            description: solvers.all[solver].description(solvers.contract),
            passed: total - questions.iter().map(|answers| answers.failures[solver]).sum::<u64>(),
            total,
        });
        let guesses: Vec<&OptionGuesses> = questions.iter().map(|answers| &answers.guesses).collect();
        std::iter::once(commonest).chain(others).chain(OptionGuesses::baselines(&guesses, total)).collect()
    }
}

impl QuestionTally {
    fn spread(&self, contract: &Contract, asked: Option<RoutineId>, best_baseline: Baseline) -> Spread {
        let common =
            |(hash, text): (&u64, &String)| CommonAnswer { answer: text.clone(), count: self.counts[hash] };
        let mut commonest: Vec<CommonAnswer> = self.texts.iter().map(common).collect();
        commonest
            .sort_by(|one, other| other.count.cmp(&one.count).then_with(|| one.answer.cmp(&other.answer)));
        commonest.truncate(LISTED);
        Spread {
            question: asked.map(|routine| contract.routines[routine].name().to_string()),
            total: self.total,
            distinct: self.counts.len() as u64,
            chance: self.chance.share(self.counts.len()),
            commonest,
            best_baseline,
        }
    }
}
