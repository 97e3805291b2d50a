//! Pass rates as a report gives them. In a void run, all but the total is withheld.

use serde::Serialize;

use super::interval::Sample;
use crate::diagnostic::count;

const FEW_BASES: u64 = 30;

#[derive(Clone, Copy, Serialize)]
pub struct Rate {
    pub passed: Option<u64>,
    pub total: u64,
}

/// A rate with its 95% interval.
#[derive(Clone, Copy, Serialize)]
pub struct Estimate {
    #[serde(flatten)]
    pub rate: Rate,
    pub low: Option<f64>,
    pub high: Option<f64>,
}

/// The interval of a whole run.
#[derive(Serialize)]
pub struct Interval {
    pub low: f64,
    pub high: f64,
    pub method: &'static str,
    pub bases: u64,
    pub warning: Option<String>,
}

impl Rate {
    pub(super) fn of(sample: &Sample, is_void: bool) -> Rate {
        let sum = sample.sum();
        Rate { passed: (!is_void).then_some(sum.score as u64), total: sum.rows as u64 }
    }
}

impl Estimate {
    pub(super) fn of(sample: &Sample, is_void: bool) -> Estimate {
        let (low, high) =
            (!is_void).then(|| sample.rate_bounds()).map(|bounds| (bounds.low, bounds.high)).unzip();
        Estimate { rate: Rate::of(sample, is_void), low, high }
    }
}

impl Interval {
    pub(super) fn of(sample: &Sample) -> Interval {
        let bounds = sample.rate_bounds();
        let bases = sample.bases();
        let warning = (bases < FEW_BASES).then(|| {
            let bases = count(bases as usize, "independent base");
            format!("only {bases}: the interval is wide, and small differences mean nothing")
        });
        Interval { low: bounds.low, high: bounds.high, method: "gaffke", bases, warning }
    }
}
