//! The figures of a report, worked out from a table of every verdict.

mod compare;
mod deliveries;
mod episodes;
mod interval;
mod length;
mod outcomes;
mod pairs;
mod rate;
mod summary;
mod wrong_step;

use serde::Serialize;

pub use compare::{Comparison, Repeats};
pub use deliveries::{Delivered, DeliveryComparison, between_deliveries};
pub use episodes::CallCounts;
pub use length::{HalfLies, LengthCurve};
pub use outcomes::Outcomes;
pub use rate::{Estimate, Rate};
pub use summary::{BestBaseline, RunSummary};
pub use wrong_step::FirstWrongStep;

use super::responses::RunName;
use super::scope::ScoreScope;
use crate::baseline;

#[derive(Serialize)]
pub struct Report {
    pub runs: Vec<RunSummary>,
    pub comparisons: Vec<Comparison>,
    pub repeats: Vec<Repeats>,
    /// Only where other releases were scored beside this one.
    pub deliveries: Vec<DeliveryComparison>,
}

impl Report {
    /// `runs` has the label and the name of each.
    pub fn new(
        scope: &ScoreScope,
        outcomes: &mut Outcomes,
        baselines: Option<&baseline::Summary>,
        runs: Vec<(String, RunName)>,
    ) -> Report {
        outcomes.group_by_problem();
        let summary = |(run, (label, name))| RunSummary::new(scope, outcomes, baselines, run, label, name);
        let runs: Vec<RunSummary> = runs.into_iter().enumerate().map(summary).collect();
        Report {
            comparisons: compare::comparisons(outcomes, &runs),
            repeats: compare::repeats(outcomes, &runs),
            deliveries: Vec::new(),
            runs,
        }
    }
}
