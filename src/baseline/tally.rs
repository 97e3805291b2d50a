//! The scores of the baselines over many scenarios, and the spread of their answers.

use std::collections::BTreeMap;

use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64;

use super::{Attempt, COMMONEST_ANSWER, Chance, Solvers};
use crate::check::Contract;
use crate::diagnostic::shorten;

/// How many of a question's commonest answers a [`Spread`] lists.
const LISTED: usize = 5;
const SHOWN_CHARACTERS: usize = 60;

#[derive(Default)]
pub struct Tally {
    questions: BTreeMap<Option<usize>, Answers>,
    /// For each solver: the scenarios that it failed, and whether it ever left anything out.
    solvers: Vec<(u64, bool)>,
}

#[derive(Default)]
struct Answers {
    total: u64,
    /// By the hash of the answer.
    counts: BTreeMap<u64, u64>,
    /// The start of each answer that came twice, and of the first few, so that unique answers take little room.
    texts: BTreeMap<u64, String>,
    chance: Chance,
}

#[derive(Clone, Serialize)]
pub struct Summary {
    /// The commonest answer comes first.
    pub baselines: Vec<Baseline>,
    /// The share that a blind guess would pass.
    pub chance: f64,
    pub answers: Vec<Spread>,
}

#[derive(Clone, Serialize)]
pub struct Baseline {
    pub name: String,
    /// What it does, to stand before "passes".
    pub description: String,
    pub passed: u64,
    pub total: u64,
}

/// The answers to one question.
#[derive(Clone, Serialize)]
pub struct Spread {
    /// `None` is the whole state.
    pub question: Option<String>,
    pub total: u64,
    pub distinct: u64,
    /// One in the number of different answers, or of the symbols that a prompt names where the answer is a symbol.
    pub chance: f64,
    pub commonest: Vec<Common>,
}

#[derive(Clone, Serialize)]
pub struct Common {
    /// As JSON, cut short.
    pub answer: String,
    pub count: u64,
}

impl Tally {
    pub fn add(&mut self, contract: &Contract, attempt: Attempt) {
        self.solvers.resize(attempt.passes.len(), (0, false));
        for ((failed, has_applied), passes) in self.solvers.iter_mut().zip(attempt.passes) {
            *failed += u64::from(passes == Some(false));
            *has_applied |= passes.is_some();
        }
        let answers = self.questions.entry(attempt.question).or_default();
        answers.total += 1;
        answers.chance.add(attempt.names_to_guess_from);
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

    /// A kind of step that no scenario has gives no baseline.
    pub fn summary(&self, solvers: &Solvers) -> Summary {
        let contract = solvers.contract;
        let total = self.total();
        let answers: Vec<Spread> =
            self.questions.iter().map(|(asked, answers)| answers.spread(contract, *asked)).collect();
        let mut baselines = vec![Baseline {
            name: COMMONEST_ANSWER.into(),
            description: "giving the commonest answer".into(),
            passed: answers
                .iter()
                .filter_map(|spread| spread.commonest.first())
                .map(|common| common.count)
                .sum(),
            total,
        }];
        for (solver, (failed, _)) in
            solvers.all.iter().zip(&self.solvers).filter(|(_, (_, has_applied))| *has_applied)
        {
            baselines.push(Baseline {
                name: solver.name(contract),
                description: solver.description(contract),
                passed: total - failed,
                total,
            });
        }
        let lucky: f64 = answers.iter().map(|spread| spread.chance * spread.total as f64).sum();
        Summary { baselines, chance: lucky / total.max(1) as f64, answers }
    }
}

impl Answers {
    fn spread(&self, contract: &Contract, asked: Option<usize>) -> Spread {
        let common =
            |(hash, text): (&u64, &String)| Common { answer: text.clone(), count: self.counts[hash] };
        let mut commonest: Vec<Common> = self.texts.iter().map(common).collect();
        commonest
            .sort_by(|one, other| other.count.cmp(&one.count).then_with(|| one.answer.cmp(&other.answer)));
        commonest.truncate(LISTED);
        Spread {
            question: asked.map(|routine| contract.routines[routine].name().to_string()),
            total: self.total,
            distinct: self.counts.len() as u64,
            chance: self.chance.share(self.counts.len()),
            commonest,
        }
    }
}

impl Summary {
    /// The first of those that pass most.
    pub fn best(&self) -> &Baseline {
        let later = self.baselines[1..].iter();
        later.fold(&self.baselines[0], |best, next| if next.passed > best.passed { next } else { best })
    }
}

impl Baseline {
    pub fn share(&self) -> f64 {
        self.passed as f64 / self.total.max(1) as f64
    }
}
