//! Gives each candidate a question, and an answer where those are balanced, before it is drawn.

use super::Candidate;
use super::drawer::{Drawer, Drawn};
use super::dropped::Drops;
use super::pilot::Pilot;
use super::question::{QuestionPlan, question_name};
use super::thin::{Guesser, Shortcut};
use crate::baseline::Solver;
use crate::check::Contract;
use crate::diagnostic::{Diagnostic, Result, WarningKind, Warnings};
use crate::random::{Random, Seed, fraction_of};

/// 2^64 divided by the golden ratio. Its multiples fall evenly into any intervals, in no order that repeats.
const GOLDEN_STEP: u64 = 0x9e37_79b9_7f4a_7c15;
/// A thinned baseline that stays this far above its allowance gets a warning.
const TOLERANCE: f64 = 0.05;

/// One class of answers to one question.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Target {
    question: usize,
    class: usize,
}

pub struct Plan {
    questions: Vec<QuestionPlan>,
    /// Each target, with the sum of its share and those of all before it.
    targets: Vec<(f64, Target)>,
    /// Where the seed starts the walk through the targets.
    offset: u64,
    pub warnings: Warnings,
}

impl Plan {
    pub fn new(drawer: &Drawer, seed: &Seed, patience: u64) -> Result<Plan> {
        let endings = drawer.endings();
        let patience = patience / endings.len().max(1) as u64;
        let mut warnings = Warnings::default();
        let mut questions = Vec::new();
        let mut weights = Vec::new();
        let mut last_drops = Drops::default();
        for (weight, asked) in endings {
            let pilot = Pilot::run(drawer, asked, patience)?;
            if let Some(question) = QuestionPlan::new(drawer, asked, &pilot, patience, &mut warnings)? {
                questions.push(question);
                weights.push(weight as f64);
                continue;
            }
            let cause = pilot.drops.explain(&drawer.settings);
            let message =
                format!("no scenario asks for {}: {}", question_name(drawer.contract, asked), cause.message);
            warnings.push(WarningKind::SkewedAnswers, Diagnostic { message, ..cause });
            last_drops = pilot.drops;
        }
        if questions.is_empty() {
            return Err(drawer.found_none(&last_drops).into());
        }
        check_thinning(drawer, &questions, &mut warnings)?;
        let total: f64 = weights.iter().sum();
        let mut targets = Vec::new();
        let mut so_far = 0.0;
        for (at, question) in questions.iter().enumerate() {
            for class in 0..question.class_count() {
                so_far += weights[at] / total / question.class_count() as f64;
                targets.push((so_far, Target { question: at, class }));
            }
        }
        Ok(Plan { questions, targets, offset: seed.stream(u64::MAX).any(), warnings })
    }

    pub fn candidate(&self, drawer: &Drawer, index: u64, mut random: Random) -> Result<Candidate> {
        let point = fraction_of(index.wrapping_mul(GOLDEN_STEP).wrapping_add(self.offset));
        let at = self.targets.partition_point(|(end, _)| *end <= point).min(self.targets.len() - 1);
        let (_, target) = self.targets[at];
        let question = &self.questions[target.question];
        let mut work = 0;
        let drawn = question.draw(drawer, target.class, &mut random, &mut work)?;
        let is_balanced = match &drawn {
            Ok(run) => question.class_of(run).is_some(),
            Err(_) => question.answer(target.class).is_some(),
        };
        Ok(Candidate { drawn: drawn.map(Drawn::from), target: is_balanced.then_some(target), work })
    }

    /// The targets for all the balanced answers to this target's question.
    pub fn fellows(&self, target: Target) -> impl Iterator<Item = Target> {
        let question = &self.questions[target.question];
        (0..)
            .take_while(|class| question.answer(*class).is_some())
            .map(move |class| Target { class, ..target })
    }

    pub fn describe(&self, contract: &Contract, target: Target) -> String {
        let question = &self.questions[target.question];
        let answer = question.answer(target.class).expect("only targets with an answer are given out");
        question.describe(contract, answer)
    }
}

/// Warns where thinning falls short, and refuses to thin a baseline that solves everything.
fn check_thinning(
    drawer: &Drawer,
    questions: &[QuestionPlan],
    warnings: &mut Warnings,
) -> Result<(), Diagnostic> {
    let contract = drawer.contract;
    let hint = "raise `--steps`, or add moves to the `generate` block that this baseline gets wrong";
    for thinning in &drawer.settings.thin {
        let solves_all = |question: &QuestionPlan| {
            question
                .shortcuts()
                .iter()
                .any(|one| one.name(contract) == thinning.name && one.passes >= 1.0 && one.allowance < 1.0)
        };
        if questions.iter().all(solves_all) {
            let message =
                format!("`{}` cannot be thinned out: it solves every scenario that was drawn", thinning.name);
            return Err(Diagnostic::new(message).hint(hint));
        }
    }
    for question in questions {
        // A kind of step that never bears on one question of several is no shortcut.
        let has_no_bearing = |one: &Shortcut| {
            questions.len() > 1
                && matches!(one.guesser, Guesser::Solver(Solver::Ignore(_)))
                && one.passes >= 1.0
        };
        let too_high = question.shortcuts().iter().filter(|one| one.passes > one.allowance + TOLERANCE);
        for shortcut in too_high.filter(|one| !has_no_bearing(one)) {
            let hint = match shortcut.passes < 1.0 && question.shortcuts().len() > 1 {
                true => {
                    "what it gets wrong, another thinned baseline may get right; name fewer, or add moves that both get wrong"
                }
                false => hint,
            };
            let message = format!(
                "`{}` passes about {:.0}% of the scenarios that ask for {}, and cannot be thinned to {:.0}%",
                shortcut.name(contract),
                100.0 * shortcut.passes,
                question_name(contract, question.asked),
                100.0 * shortcut.allowance,
            );
            warnings.push(WarningKind::Shortcut, Diagnostic::new(message).hint(hint));
        }
    }
    Ok(())
}
