//! A 95% interval for a pass rate. The unit is the independent base, with all its rows.

use std::collections::BTreeMap;

use serde::Serialize;

use super::summary::Rate;
use crate::random::Seed;

const RESAMPLES: usize = 2_000;
/// With more bases than this, the resampled rates are as good as normal, and that is far quicker.
const MOST_RESAMPLED: u64 = 2_000;
const FEW_BASES: u64 = 30;
const Z: f64 = 1.959_964;

#[derive(Serialize)]
pub struct Interval {
    pub low: f64,
    pub high: f64,
    pub method: &'static str,
    pub bases: u64,
    pub warning: Option<String>,
}

/// `bases` counts the bases that had each result.
pub fn interval(bases: &BTreeMap<Rate, u64>) -> Option<Interval> {
    let count: u64 = bases.values().sum();
    let sum = |part: &dyn Fn(&Rate) -> f64| {
        bases.iter().map(|(rate, times)| part(rate) * *times as f64).sum::<f64>()
    };
    let rows = Some(sum(&|base| base.total as f64)).filter(|rows| *rows > 0.0)?;
    let rate = sum(&|base| base.passed as f64) / rows;
    let spread = sum(&|base| (base.passed as f64 - rate * base.total as f64).powi(2)).sqrt() / rows;
    let (method, (low, high)) = match count {
        // Resampling bases that all did alike would claim certainty.
        _ if spread < 1e-12 => ("wilson", wilson(rate, count as f64)),
        // So would resampling a few of which nearly all did.
        ..FEW_BASES => {
            let (resampled, floor) = (bootstrap(bases), wilson(rate, count as f64));
            ("bootstrap+wilson", (resampled.0.min(floor.0), resampled.1.max(floor.1)))
        }
        FEW_BASES..=MOST_RESAMPLED => ("bootstrap", bootstrap(bases)),
        _ => ("normal", (rate - Z * spread, rate + Z * spread)),
    };
    let warning = (count < FEW_BASES).then(|| {
        format!(
            "only {}: the interval is rough, and small differences mean nothing",
            crate::diagnostic::count(count as usize, "independent base")
        )
    });
    let rounded = |share: f64| (share.clamp(0.0, 1.0) * 1e4).round() / 1e4;
    Some(Interval { low: rounded(low), high: rounded(high), method, bases: count, warning })
}

fn wilson(rate: f64, count: f64) -> (f64, f64) {
    let (centre, scale) = (rate + Z * Z / (2.0 * count), 1.0 + Z * Z / count);
    let half = Z * (rate * (1.0 - rate) / count + Z * Z / (4.0 * count * count)).sqrt();
    ((centre - half) / scale, (centre + half) / scale)
}

fn bootstrap(bases: &BTreeMap<Rate, u64>) -> (f64, f64) {
    let all: Vec<Rate> =
        bases.iter().flat_map(|(rate, times)| std::iter::repeat_n(*rate, *times as usize)).collect();
    let mut random = Seed::new(0, "bootstrap").stream(0);
    let mut resample = || {
        let drawn = (0..all.len()).map(|_| all[random.index(all.len())]);
        let (passed, total) =
            drawn.fold((0, 0), |(passed, total), base| (passed + base.passed, total + base.total));
        passed as f64 / total as f64
    };
    let mut rates: Vec<f64> = (0..RESAMPLES).map(|_| resample()).collect();
    rates.sort_by(f64::total_cmp);
    (rates[RESAMPLES / 40], rates[RESAMPLES - 1 - RESAMPLES / 40])
}
