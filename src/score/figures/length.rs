//! Accuracy against the number of steps.

use std::collections::BTreeMap;

use serde::Serialize;

use super::interval::{BaseResult, Sample};
use super::outcomes::Outcomes;
use super::rate::{Estimate, Rate};

/// The longest scenario of each fixed band, in steps.
const BANDS: [u32; 8] = [2, 5, 10, 20, 50, 100, 1_000, u32::MAX];
const MOST_BINS: u64 = 10;
/// A standard normal draw exceeds this one time in twenty.
const ONE_SIDED_Z: f64 = 1.645;

#[derive(Serialize)]
pub struct LengthCurve {
    pub bins: Vec<LengthBin>,
    /// The number of steps at which accuracy falls to 50%.
    pub half_length: Option<f64>,
    pub half_lies: HalfLies,
}

#[derive(Serialize)]
pub struct LengthBin {
    pub from: u32,
    pub to: u32,
    pub mean_steps: f64,
    #[serde(flatten)]
    pub estimate: Estimate,
}

/// Where accuracy falls to 50%, compared with the range of lengths that the release has.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum HalfLies {
    Within,
    Below,
    Beyond,
    /// The fit crosses 50%, but so might that of a model to which length makes no difference.
    Unclear,
}

/// The pass rate in each band of lengths, such as `3-5`. The bands are the same for every release.
pub fn by_band(outcomes: &Outcomes, run: usize, is_void: bool) -> Vec<(String, Rate)> {
    let samples = outcomes.samples_by(
        |scenario| BANDS.partition_point(|&longest| longest < scenario.steps),
        |scenario| outcomes.result(run, scenario),
    );
    let name = |band: usize| {
        let shortest = band.checked_sub(1).map_or(1, |before| BANDS[before] + 1);
        if band + 1 == BANDS.len() { format!("{shortest}+") } else { format!("{shortest}-{}", BANDS[band]) }
    };
    samples.iter().map(|(&band, sample)| (name(band), Rate::of(sample, is_void))).collect()
}

impl LengthCurve {
    pub(super) fn of(outcomes: &Outcomes, run: usize) -> LengthCurve {
        let result = |scenario: &_| outcomes.result(run, scenario);
        let by_length = outcomes.samples_by(|scenario| scenario.steps, result);
        let ends = bin_ends(&by_length);
        let by_bin =
            outcomes.samples_by(|scenario| ends.partition_point(|&end| end < scenario.steps), result);
        let bin = |(&at, sample): (&usize, &Sample)| {
            let lengths = by_length.range(at.checked_sub(1).map_or(0, |before| ends[before] + 1)..=ends[at]);
            let steps: i64 = lengths.clone().map(|(&steps, one)| i64::from(steps) * one.sum().rows).sum();
            LengthBin {
                from: lengths.map(|(&steps, _)| steps).next().expect("a bin holds the length that ends it"),
                to: ends[at],
                mean_steps: to_tenths(steps as f64 / sample.sum().rows as f64),
                estimate: Estimate::of(sample, false),
            }
        };
        let (half_length, half_lies) = match half(&falling_fit(&by_length)) {
            (Some(_), _) if !falls_with_length(&by_length) => (None, HalfLies::Unclear),
            found => found,
        };
        LengthCurve { bins: by_bin.iter().map(bin).collect(), half_length, half_lies }
    }
}

/// The greatest length in each bin. The bins hold about as many bases each, and never split a length.
fn bin_ends(by_length: &BTreeMap<u32, Sample>) -> Vec<u32> {
    let mut bases_left: u64 = by_length.values().map(Sample::bases).sum();
    let mut bins_left = bases_left.isqrt().clamp(2, MOST_BINS);
    let mut ends = Vec::new();
    let mut held = 0;
    let mut lengths = by_length.iter();
    while let Some((&steps, sample)) = lengths.next() {
        held += sample.bases();
        // The bin ends here if the next length would take it further from its share than it is.
        let next = lengths.clone().next().map_or(0, |(_, sample)| sample.bases());
        if (2 * held + next) * bins_left >= 2 * bases_left || (lengths.len() as u64) < bins_left {
            ends.push(steps);
            bases_left -= std::mem::take(&mut held);
            bins_left -= 1;
        }
    }
    ends
}

/// A one-sided test of trend (Cochran and Armitage's), with the spread taken from the bases.
fn falls_with_length(by_length: &BTreeMap<u32, Sample>) -> bool {
    let total = |part: &dyn Fn(f64, &Sample) -> f64| -> f64 {
        by_length.iter().map(|(&steps, sample)| part(f64::from(steps), sample)).sum()
    };
    let rows = total(&|_, sample| sample.sum().rows as f64);
    let accuracy = total(&|_, sample| sample.sum().score as f64) / rows;
    let mean_steps = total(&|steps, sample| steps * sample.sum().rows as f64) / rows;
    let trend = total(&|steps, sample| (steps - mean_steps) * sample.sum().above(accuracy));
    let variance = total(&|steps, sample| (steps - mean_steps).powi(2) * sample.squared_error(accuracy));
    trend < -ONE_SIDED_Z * variance.sqrt()
}

/// Neighbouring lengths that share one accuracy in the fit.
struct Plateau {
    from: u32,
    to: u32,
    result: BaseResult,
}

impl Plateau {
    fn accuracy(&self) -> f64 {
        self.result.score as f64 / self.result.rows as f64
    }
}

/// The closest curve that never rises (isotonic regression). It assumes no shape, and no bins.
fn falling_fit(by_length: &BTreeMap<u32, Sample>) -> Vec<Plateau> {
    let mut plateaus = Vec::<Plateau>::new();
    for (&steps, sample) in by_length {
        let mut plateau = Plateau { from: steps, to: steps, result: sample.sum() };
        while let Some(before) = plateaus.pop_if(|before| before.accuracy() <= plateau.accuracy()) {
            plateau.from = before.from;
            plateau.result.score += before.result.score;
            plateau.result.rows += before.result.rows;
        }
        plateaus.push(plateau);
    }
    plateaus
}

/// Where the fit crosses 50%, on a straight line between the lengths on either side.
fn half(plateaus: &[Plateau]) -> (Option<f64>, HalfLies) {
    match plateaus.iter().position(|plateau| plateau.accuracy() <= 0.5) {
        None => (None, HalfLies::Beyond),
        Some(0) => (None, HalfLies::Below),
        Some(at) => {
            let (above, below) = (&plateaus[at - 1], &plateaus[at]);
            let way = (above.accuracy() - 0.5) / (above.accuracy() - below.accuracy());
            (Some(to_tenths(f64::from(above.to) + way * f64::from(below.from - above.to))), HalfLies::Within)
        }
    }
}

fn to_tenths(steps: f64) -> f64 {
    (steps * 10.0).round() / 10.0
}
