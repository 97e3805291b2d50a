//! Thins out the scenarios that a baseline solves, until it passes no more than it is allowed.
//!
//! Each shortcut has a weight, and a scenario is kept with the product of the weights of those that solve it.
//! The weights are fitted on a sample, so that a shortcut comes down to chance and not to zero.

use super::drawer::DrawnRun;
use crate::baseline::{COMMONEST_ANSWER, Solver};
use crate::check::Contract;
use crate::random::Random;
use crate::value::{Value, same_answer};

/// How often each weight is adjusted in a fit.
const ROUNDS: usize = 40;
const LEAST_WEIGHT: f64 = 1e-4;
const GREATEST_WEIGHT: f64 = 10.0;
/// Where a guess passes less than this, knowing one wrong answer is no help.
const TELLING_CHANCE: f64 = 0.02;

/// A way to answer without following the steps.
#[derive(Clone)]
pub enum Guesser {
    Solver(Solver),
    /// Always this answer.
    Answer(Value),
}

/// A guesser that is being thinned out.
#[derive(Clone)]
pub struct Shortcut {
    pub guesser: Guesser,
    /// The share of scenarios that it may pass.
    pub allowance: f64,
    weight: f64,
    /// The share that it passes of the thinned sample.
    pub passes: f64,
}

/// The shortcuts of one question.
#[derive(Default)]
pub struct Sieve {
    pub shortcuts: Vec<Shortcut>,
    /// For each class of answers, the greatest weight in its sample. A scenario with that weight is always
    /// kept.
    greatest: Vec<f64>,
    /// How far the share that a shortcut passes may be from that of the sample, squared.
    pub variance: f64,
}

/// For each scenario that was drawn for one class of answers, whether each shortcut solves it.
pub type ClassSample = Vec<Vec<bool>>;

impl Shortcut {
    pub fn new(guesser: Guesser, allowance: f64) -> Self {
        Shortcut { guesser, allowance, weight: 1.0, passes: 0.0 }
    }

    pub fn name(&self, contract: &Contract) -> String {
        match self.guesser {
            Guesser::Solver(solver) => solver.name(contract),
            Guesser::Answer(_) => COMMONEST_ANSWER.into(),
        }
    }

    pub fn solves(&self, run: &DrawnRun, work: &mut u64) -> bool {
        let contract = run.machine.contract;
        match &self.guesser {
            Guesser::Solver(solver) => {
                // A solver draws nothing and checks no invariant, so it is charged a quarter of the true
                // run's work.
                *work += run.machine.work() / 4;
                solver.passes(contract, &run.scenario, &run.answer)
            }
            Guesser::Answer(answer) => same_answer(run.scenario.answer_type(contract), answer, &run.answer),
        }
    }
}

impl Sieve {
    /// Finds the weights that bring each shortcut down to its allowance on the samples.
    ///
    /// Thinning one shortcut often thins another. That one is weighted up again, to `chance` or to what it
    /// passed before. The weights decide a release's bytes, so only arithmetic that every machine rounds
    /// alike is used.
    pub fn fit(mut shortcuts: Vec<Shortcut>, samples: &[ClassSample], chance: f64) -> Sieve {
        let mut weights: Vec<Vec<f64>> = samples.iter().map(|sample| vec![1.0; sample.len()]).collect();
        let floor =
            |at| if chance < TELLING_CHANCE { 0.0 } else { chance.min(share_solved(samples, &weights, at)) };
        let floors: Vec<f64> = (0..shortcuts.len()).map(floor).collect();
        for _ in 0..ROUNDS {
            for (at, shortcut) in shortcuts.iter_mut().enumerate() {
                let passes = share_solved(samples, &weights, at);
                if passes <= 0.0 || passes >= 1.0 || shortcut.allowance >= 1.0 {
                    continue;
                }
                let odds = |share: f64| share / (1.0 - share);
                let weight_for = |share: f64| shortcut.weight * odds(share) / odds(passes);
                let weight = weight_for(shortcut.allowance).min(weight_for(floors[at]).max(1.0));
                let weight = weight.clamp(LEAST_WEIGHT, GREATEST_WEIGHT);
                for (sample, weights) in samples.iter().zip(&mut weights) {
                    let solved = sample.iter().zip(weights).filter(|(solved, _)| solved[at]);
                    solved.for_each(|(_, kept)| *kept *= weight / shortcut.weight);
                }
                shortcut.weight = weight;
            }
        }
        for (at, shortcut) in shortcuts.iter_mut().enumerate() {
            shortcut.passes = share_solved(samples, &weights, at);
        }
        let greatest = weights.iter().map(|weights| weights.iter().copied().fold(0.0, f64::max)).collect();
        let spread = |shortcut: &Shortcut| shortcut.passes * (1.0 - shortcut.passes);
        let variance = shortcuts.iter().map(spread).fold(0.0, f64::max) / effective_size(&weights);
        Sieve { shortcuts, greatest, variance }
    }

    pub fn keeps(&self, run: &DrawnRun, class: usize, random: &mut Random, work: &mut u64) -> bool {
        let Some(greatest) = self.greatest.get(class) else { return true };
        let mut weight = 1.0;
        for shortcut in self.shortcuts.iter().filter(|shortcut| shortcut.weight != 1.0) {
            if shortcut.solves(run, work) {
                weight *= shortcut.weight;
            }
        }
        weight >= random.fraction() * greatest
    }
}

/// The weighted share that a shortcut solves. Each class counts alike, since thinning leaves them equally
/// common.
fn share_solved(samples: &[ClassSample], weights: &[Vec<f64>], shortcut: usize) -> f64 {
    let within_class = |(sample, weights): (&ClassSample, &Vec<f64>)| {
        let solved = sample.iter().zip(weights).filter(|(solved, _)| solved[shortcut]);
        solved.map(|(_, weight)| weight).sum::<f64>() / weights.iter().sum::<f64>()
    };
    let shares: Vec<f64> =
        samples.iter().zip(weights).filter(|(sample, _)| !sample.is_empty()).map(within_class).collect();
    shares.iter().sum::<f64>() / shares.len().max(1) as f64
}

/// The number of equally weighted scenarios that would tell as much as these. It is small if a few are very
/// heavy.
fn effective_size(weights: &[Vec<f64>]) -> f64 {
    let squared_shares = |class: &Vec<f64>| {
        let all = class.iter().sum::<f64>() * weights.len() as f64;
        class.iter().map(|weight| (weight / all) * (weight / all)).sum::<f64>()
    };
    1.0 / weights.iter().map(squared_shares).sum::<f64>()
}
