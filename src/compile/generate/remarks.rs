//! What a reviewer would object to in a set that has been generated.

use std::collections::BTreeMap;

use crate::baseline::{Spread, Summary};
use crate::diagnostic::{Diagnostic, WarningKind, Warnings, count};
use crate::generate::{Generator, Target};

/// An answer is skewed when its share is this far above chance.
const SKEW: f64 = 0.1;
/// And when luck does not explain that: it lies this many standard deviations above.
const DEVIATIONS: f64 = 3.0;

pub fn on_repeats(scenarios: u64, problems: u64, leaks: u64, warnings: &mut Warnings) {
    let hint = "pass `--distinct`, or move the suite to edition 2";
    if problems < scenarios {
        let message = format!(
            "the {scenarios} scenarios hold only {}; the rest are the same under other names or in other words",
            count(problems as usize, "different problem")
        );
        warnings.push(WarningKind::RepeatedProblem, Diagnostic::new(message).hint(hint));
    }
    if leaks > 0 {
        let message = format!(
            "{leaks} of the {scenarios} scenarios only rename, swap or shift one that `--exclude` keeps out"
        );
        warnings.push(WarningKind::RepeatedProblem, Diagnostic::new(message).hint(hint));
    }
}

pub fn on_relevance(irrelevant: u64, warnings: &mut Warnings) {
    if irrelevant > 0 {
        let scenarios = count(irrelevant as usize, "scenario");
        let message = format!(
            "in {scenarios}, a step that `--relevant` chose changes only what the answer does not show"
        );
        let hint = "edition 1 keeps such scenarios; edition 2 draws others";
        warnings.push(WarningKind::Relevance, Diagnostic::new(message).hint(hint));
    }
}

/// `by_target` counts the scenarios of each answer that is balanced.
pub fn on_skew(
    generator: &Generator,
    by_target: &BTreeMap<Target, u64>,
    baselines: &Summary,
    warnings: &mut Warnings,
) {
    let scenarios = |target: &Target| by_target.get(target).copied().unwrap_or(0);
    for (target, fellows) in by_target.keys().map(|target| (target, generator.fellows(*target))) {
        for short in fellows.filter(|other| scenarios(target) > scenarios(other) * 5 / 4 + 5) {
            let message = format!(
                "{} comes in only {}, since no more were found",
                generator.describe(short),
                count(scenarios(&short) as usize, "scenario")
            );
            let hint = "lower `--count`, raise `--steps`, or add moves that lead to that answer";
            warnings.push(WarningKind::SkewedAnswers, Diagnostic::new(message).hint(hint));
        }
    }
    for spread in baselines.answers.iter().filter(|spread| is_skewed(spread)) {
        let commonest = &spread.commonest[0];
        let message = format!(
            "the answers are skewed: always answering `{}` passes {:.0}% of {} that ask for {}",
            commonest.answer,
            100.0 * commonest.count as f64 / spread.total as f64,
            count(spread.total as usize, "scenario"),
            spread.question.as_ref().map_or("the final state".into(), |name| format!("`{name}`")),
        );
        let hint = match generator.settings().balance {
            true => {
                "add moves that lead to other answers; where they are many, `--thin commonest-answer` evens them out"
            }
            false => {
                "`--balance` evens out answers that are few, and `--thin commonest-answer` those that are many"
            }
        };
        warnings.push(WarningKind::SkewedAnswers, Diagnostic::new(message).hint(hint));
    }
}

fn is_skewed(spread: &Spread) -> bool {
    let total = spread.total as f64;
    let excess =
        spread.commonest.first().map_or(0.0, |commonest| commonest.count as f64 / total - spread.chance);
    excess > SKEW && excess > DEVIATIONS * (0.25 / total).sqrt()
}
