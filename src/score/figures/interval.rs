//! 95% intervals and p-values. The unit is the independent base: one problem, with the rows of all its scenarios.
//!
//! The method is Gaffke's bound. Add one imagined base that did as badly as a base can, and weight each
//! base by an exponential draw: the lower bound is the 2.5% point of the weighted mean. Where the rows of
//! each base do alike, that is exactly Clopper and Pearson's interval, and McNemar's exact test.

use std::collections::BTreeMap;

use statrs::function::beta::checked_beta_reg;

/// The chance that is left outside each end of a 95% interval.
const TAIL: f64 = 0.025;
/// Halving a range of 2 this often leaves far less than the last digit that is printed.
const HALVINGS: usize = 32;
/// Bounds are rounded to six decimals.
const PRINTED: f64 = 1e6;

/// How the rows of one independent base did.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct BaseResult {
    /// The rows that pass. In a comparison, those that pass in one run less those that pass in the other.
    pub score: i64,
    pub rows: i64,
}

/// How many bases had each result.
#[derive(Default)]
pub struct Sample(BTreeMap<BaseResult, u64>);

pub struct IntervalEnds {
    pub low: f64,
    pub high: f64,
}

impl BaseResult {
    /// By how many rows it does better than `mean`.
    pub fn above(self, mean: f64) -> f64 {
        self.score as f64 - mean * self.rows as f64
    }
}

impl Sample {
    pub fn add(&mut self, base: BaseResult) {
        *self.0.entry(base).or_default() += 1;
    }

    pub fn bases(&self) -> u64 {
        self.0.values().sum()
    }

    pub fn sum(&self) -> BaseResult {
        self.0.iter().fold(BaseResult::default(), |sum, (base, &times)| BaseResult {
            score: sum.score + base.score * times as i64,
            rows: sum.rows + base.rows * times as i64,
        })
    }

    pub fn mean(&self) -> f64 {
        let BaseResult { score, rows } = self.sum();
        score as f64 / rows.max(1) as f64
    }

    /// The sum over bases of the squared distance from what this mean would give.
    pub fn squared_error(&self, mean: f64) -> f64 {
        self.0.iter().map(|(base, &times)| times as f64 * base.above(mean).powi(2)).sum()
    }

    /// The interval of a pass rate.
    pub fn rate_bounds(&self) -> IntervalEnds {
        let rows = self.largest(|base| base.rows);
        let low = self.lower_bound(BaseResult { score: 0, rows });
        let high = -self.negated().lower_bound(BaseResult { score: -rows, rows });
        IntervalEnds::rounded_outward(low, high)
    }

    /// The interval of a difference between two runs, and the two-sided p-value of their being equally good.
    pub fn difference_bounds(&self) -> (IntervalEnds, f64) {
        let (low, chance_not_better) = self.lower_bound_of_difference();
        let (negated_high, chance_not_worse) = self.negated().lower_bound_of_difference();
        let p = (2.0 * chance_not_better.min(chance_not_worse)).min(1.0);
        (IntervalEnds::rounded_outward(low, -negated_high), p)
    }

    /// Between equally good runs, any difference is as likely as its opposite. So the test's imagined base has
    /// only the opposite of the largest difference seen, not the worst possible. If the test finds this run
    /// better, the bound imagines the same base, so that the interval leaves out zero just when p is small.
    fn lower_bound_of_difference(&self) -> (f64, f64) {
        let rows = self.largest(|base| base.rows);
        let opposite = BaseResult { score: -self.largest(|base| base.score.abs()), rows };
        let chance = self.chance_of_at_most(0.0, opposite);
        let imagined = if chance < TAIL { opposite } else { BaseResult { score: -rows, rows } };
        (self.lower_bound(imagined), chance)
    }

    fn largest(&self, part: impl Fn(&BaseResult) -> i64) -> i64 {
        self.0.keys().map(part).max().unwrap_or(0)
    }

    fn negated(&self) -> Sample {
        Sample(
            self.0.iter().map(|(base, &times)| (BaseResult { score: -base.score, ..*base }, times)).collect(),
        )
    }

    /// Finds by bisection the mean below which the weighted mean falls with the chance [`TAIL`].
    fn lower_bound(&self, imagined: BaseResult) -> f64 {
        let mut low = imagined.score as f64 / imagined.rows.max(1) as f64;
        let mut high = self.mean();
        for _ in 0..HALVINGS {
            let middle = (low + high) / 2.0;
            if self.chance_of_at_most(middle, imagined) < TAIL { low = middle } else { high = middle }
        }
        low
    }

    /// The chance that the weighted mean is at most `mean`: that the bases below it outweigh those above.
    fn chance_of_at_most(&self, mean: f64, imagined: BaseResult) -> f64 {
        let mut above = WeightedSum::default();
        let mut below = WeightedSum::default();
        for (base, &times) in self.0.iter().chain([(&imagined, &1)]) {
            let distance = base.above(mean);
            let side = if distance > 0.0 { &mut above } else { &mut below };
            side.add(distance.abs(), times as f64);
        }
        if above.mean == 0.0 {
            return 1.0;
        }
        if below.mean == 0.0 {
            return 0.0;
        }
        let share = below.scale() / (above.scale() + below.scale());
        checked_beta_reg(above.shape(), below.shape(), share).unwrap_or(1.0)
    }
}

/// A sum of distances with exponential weights, taken for the gamma distribution of the same mean and variance.
#[derive(Default)]
struct WeightedSum {
    mean: f64,
    variance: f64,
}

impl WeightedSum {
    fn add(&mut self, distance: f64, times: f64) {
        self.mean += times * distance;
        self.variance += times * distance * distance;
    }

    fn shape(&self) -> f64 {
        self.mean / self.scale()
    }

    fn scale(&self) -> f64 {
        self.variance / self.mean
    }
}

impl IntervalEnds {
    /// Rounding to the nearest could turn 99.99997% into certainty. Adding zero turns -0 into 0.
    fn rounded_outward(low: f64, high: f64) -> IntervalEnds {
        IntervalEnds {
            low: (low * PRINTED).floor() / PRINTED + 0.0,
            high: (high * PRINTED).ceil() / PRINTED + 0.0,
        }
    }
}

#[cfg(test)]
mod coverage;
