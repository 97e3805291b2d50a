//! The figures of a report, worked out from a table of every verdict.

mod compare;
mod deliveries;
mod episodes;
mod interval;
mod length;
mod outcomes;
mod rate;
mod summary;
mod wrong_step;

use serde::Serialize;

pub use compare::{Comparison, Repeats};
pub use deliveries::{Delivered, DeliveryComparison, between_deliveries};
pub use episodes::Calls;
pub use length::{HalfLies, LengthCurve};
pub use outcomes::Outcomes;
pub use rate::{Estimate, Rate};
pub use summary::{BestBaseline, Scope, Summary};
pub use wrong_step::FirstWrongStep;

use super::RunName;
use crate::baseline;

#[derive(Serialize)]
pub struct Report {
    pub runs: Vec<Summary>,
    pub comparisons: Vec<Comparison>,
    pub repeats: Vec<Repeats>,
    /// Only where other releases were scored beside this one.
    pub deliveries: Vec<DeliveryComparison>,
}

impl Report {
    /// `runs` has the label and the name of each.
    pub fn new(
        scope: &Scope,
        outcomes: &mut Outcomes,
        baselines: Option<&baseline::Summary>,
        runs: Vec<(String, RunName)>,
    ) -> Report {
        outcomes.group_by_problem();
        let summary = |(run, (label, name))| Summary::new(scope, outcomes, baselines, run, label, name);
        let runs: Vec<Summary> = runs.into_iter().enumerate().map(summary).collect();
        Report {
            comparisons: compare::comparisons(outcomes, &runs),
            repeats: compare::repeats(outcomes, &runs),
            deliveries: Vec::new(),
            runs,
        }
    }
}

/// Each pair of positions, once.
fn pairs(count: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..count).flat_map(move |first| (first + 1..count).map(move |second| (first, second)))
}
