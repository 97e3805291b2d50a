//! Figures that take several runs: paired differences, and pass^k.

use serde::Serialize;

use super::interval::BaseResult;
use super::outcomes::Outcomes;
use super::pairs::pairs;
use super::summary::RunSummary;
use crate::score::verdict::Verdict;

/// Two runs on the same rows. Where either is void, there are no figures.
#[derive(Default, Serialize)]
pub struct Comparison {
    pub a: String,
    pub b: String,
    /// The pass rate of `a` less that of `b`.
    pub difference: Option<f64>,
    pub low: Option<f64>,
    pub high: Option<f64>,
    pub p: Option<f64>,
    /// This and the next count the rows that pass in one run and not in the other.
    pub only_a_passes: Option<u64>,
    pub only_b_passes: Option<u64>,
}

/// The runs of one model.
#[derive(Serialize)]
pub struct Repeats {
    pub model: String,
    pub runs: Vec<String>,
    pub pass_k: Vec<PassK>,
}

/// The chance that a row passes in every one of `k` tries.
#[derive(Serialize)]
pub struct PassK {
    pub k: usize,
    pub rate: Option<f64>,
}

pub fn comparisons(outcomes: &Outcomes, runs: &[RunSummary]) -> Vec<Comparison> {
    let named = |(a, b): (usize, usize)| {
        let figures = (!runs[a].void && !runs[b].void).then(|| compare((outcomes, a), (outcomes, b)));
        Comparison { a: runs[a].label.clone(), b: runs[b].label.clone(), ..figures.unwrap_or_default() }
    };
    pairs(runs.len()).map(named).collect()
}

/// The figures without the labels. The two runs may be on different releases, if those have the same rows.
pub fn compare((of_a, a): (&Outcomes, usize), (of_b, b): (&Outcomes, usize)) -> Comparison {
    let sample = of_a.sample(|scenario| {
        let result = of_a.result(a, scenario);
        BaseResult { score: result.score - of_b.result(b, scenario).score, ..result }
    });
    let (bounds, p) = sample.difference_bounds();
    let only_passes = |one: &[Verdict], other: &[Verdict]| {
        let rows = one.iter().zip(other);
        rows.filter(|(one, other)| **one == Verdict::Pass && **other != Verdict::Pass).count() as u64
    };
    let (a, b) = (&of_a.runs[a].verdicts, &of_b.runs[b].verdicts);
    Comparison {
        difference: Some(sample.mean()),
        low: Some(bounds.low),
        high: Some(bounds.high),
        // Rounded to six digits, since later ones would differ between machines.
        p: format!("{p:.5e}").parse().ok(),
        only_a_passes: Some(only_passes(a, b)),
        only_b_passes: Some(only_passes(b, a)),
        ..Comparison::default()
    }
}

/// The pass^k figures of each model that has several runs.
pub fn repeats(outcomes: &Outcomes, runs: &[RunSummary]) -> Vec<Repeats> {
    let led_by = |first: usize| {
        let model = runs[first].model.clone()?;
        let group: Vec<usize> = (0..runs.len()).filter(|&run| runs[run].model == runs[first].model).collect();
        if group.len() < 2 || group[0] != first {
            return None;
        }
        let is_void = group.iter().any(|&run| runs[run].void);
        let rows = rows_by_passes(outcomes, &group);
        Some(Repeats {
            model,
            runs: group.iter().map(|&run| runs[run].label.clone()).collect(),
            pass_k: (1..=group.len())
                .map(|k| PassK { k, rate: (!is_void).then(|| pass_k(&rows, k)) })
                .collect(),
        })
    };
    (0..runs.len()).filter_map(led_by).collect()
}

/// How many rows pass in none of the runs, in one, in two, and so on.
fn rows_by_passes(outcomes: &Outcomes, group: &[usize]) -> Vec<u64> {
    let mut rows = vec![0; group.len() + 1];
    for row in 0..outcomes.runs[group[0]].verdicts.len() {
        rows[group.iter().filter(|&&run| outcomes.runs[run].verdicts[row] == Verdict::Pass).count()] += 1;
    }
    rows
}

/// For each row, the share of all choices of `k` runs in which each passes. That estimate has no bias.
fn pass_k(rows_by_passes: &[u64], k: usize) -> f64 {
    let runs = rows_by_passes.len() - 1;
    let share =
        |passes: usize| (0..k).map(|drawn| (passes - drawn) as f64 / (runs - drawn) as f64).product::<f64>();
    let passing: f64 = (k..=runs).map(|passes| rows_by_passes[passes] as f64 * share(passes)).sum();
    passing / rows_by_passes.iter().sum::<u64>().max(1) as f64
}
