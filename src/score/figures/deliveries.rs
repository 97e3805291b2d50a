//! What a model loses between two deliveries of the same scenarios.

use serde::Serialize;

use super::compare::{Comparison, compare};
use super::outcomes::Outcomes;
use super::pairs::pairs;
use super::summary::RunSummary;

/// The runs on one release.
pub struct Delivered<'a> {
    /// Tells it from the other releases.
    pub label: String,
    pub outcomes: &'a Outcomes,
    pub runs: &'a [RunSummary],
}

/// A run on one release beside a run on another.
#[derive(Serialize)]
pub struct DeliveryComparison {
    /// Its `a` and `b` name the deliveries.
    #[serde(flatten)]
    pub comparison: Comparison,
    pub a_run: String,
    pub b_run: String,
    pub a_passed: Option<u64>,
    pub b_passed: Option<u64>,
    pub total: u64,
}

pub fn between_deliveries(releases: &[Delivered]) -> Vec<DeliveryComparison> {
    let between = |(a, b): (usize, usize)| {
        let (a, b) = (&releases[a], &releases[b]);
        paired_runs(a.runs, b.runs).into_iter().map(move |(a_run, b_run)| {
            let (one, other) = (&a.runs[a_run], &b.runs[b_run]);
            let figures =
                (!one.void && !other.void).then(|| compare((a.outcomes, a_run), (b.outcomes, b_run)));
            DeliveryComparison {
                comparison: Comparison {
                    a: a.label.clone(),
                    b: b.label.clone(),
                    ..figures.unwrap_or_default()
                },
                a_run: one.label.clone(),
                b_run: other.label.clone(),
                a_passed: one.passed,
                b_passed: other.passed,
                total: one.total,
            }
        })
    };
    pairs(releases.len()).flat_map(between).collect()
}

/// Each run goes with those of its own model. Where the two releases have no model in common, each goes with all.
fn paired_runs(ones: &[RunSummary], others: &[RunSummary]) -> Vec<(usize, usize)> {
    let all = (0..ones.len()).flat_map(|one| (0..others.len()).map(move |other| (one, other)));
    let is_one_model =
        |&(one, other): &(usize, usize)| ones[one].model.is_some() && ones[one].model == others[other].model;
    let has_common_model = all.clone().any(|pair| is_one_model(&pair));
    all.filter(|pair| !has_common_model || is_one_model(pair)).collect()
}
