//! How often the intervals hold the truth. `cargo test --lib coverage -- --nocapture` prints the figures.

use super::{BaseResult, IntervalEnds, Sample};
use crate::random::Seed;

const BASES: [u64; 9] = [5, 8, 12, 20, 30, 100, 300, 1_000, 5_000];
const TRIALS: u64 = 2_000;
const PROMISED: f64 = 0.93;

/// Results that a base can have, each with its chance.
type Population = Vec<(BaseResult, f64)>;

/// Across the whole range, and closely where only a few failures or passes are expected.
fn rates(bases: u64) -> Vec<f64> {
    let near_the_ends = [0.05, 0.17, 0.5, 1.0, 2.0, 3.0, 4.0].map(|expected| expected / bases as f64);
    let low = near_the_ends.into_iter().filter(|rate| *rate < 0.5).chain([0.1, 0.2, 0.3, 0.4]);
    low.flat_map(|rate| [rate, 1.0 - rate]).chain([0.0, 0.5, 1.0]).collect()
}

fn alike(rows: i64, rate: f64) -> Population {
    vec![(BaseResult { score: rows, rows }, rate), (BaseResult { score: 0, rows }, 1.0 - rate)]
}

fn independent(rows: i64, rate: f64) -> Population {
    let chance = |score: i64| {
        let ways: f64 = (0..score).map(|drawn| (rows - drawn) as f64 / (drawn + 1) as f64).product();
        ways * rate.powi(score as i32) * (1.0 - rate).powi((rows - score) as i32)
    };
    (0..=rows).map(|score| (BaseResult { score, rows }, chance(score))).collect()
}

fn mixed(share: f64, one: Population, other: Population) -> Population {
    let scaled = |population: Population, by: f64| {
        population.into_iter().map(move |(base, chance)| (base, chance * by))
    };
    scaled(one, share).chain(scaled(other, 1.0 - share)).collect()
}

/// Two runs that do independently on each base.
fn difference(one: &Population, other: &Population) -> Population {
    let pair = |(a, chance): (BaseResult, f64)| {
        other.iter().map(move |(b, other_chance)| {
            (BaseResult { score: a.score - b.score, ..a }, chance * other_chance)
        })
    };
    one.iter().copied().flat_map(pair).collect()
}

/// The share of seeded trials for which `holds` is true.
fn share_of_trials(population: &Population, bases: u64, holds: impl Fn(&Sample) -> bool) -> f64 {
    let mut random = Seed::new(bases.into(), "coverage").stream(0);
    let mut uniform = move || (random.index(1 << 30) as f64 + 0.5) / f64::from(1 << 30);
    let mut seen = std::collections::BTreeMap::new();
    for _ in 0..TRIALS {
        let mut sample = Sample::default();
        let mut bases_left = bases;
        let mut chance_left = 1.0;
        for (at, &(base, chance)) in population.iter().enumerate() {
            let is_last = at + 1 == population.len();
            let times =
                if is_last { bases_left } else { binomial(bases_left, chance / chance_left, uniform()) };
            if times > 0 {
                *sample.0.entry(base).or_default() += times;
            }
            bases_left -= times;
            chance_left -= chance;
        }
        *seen.entry(sample.0).or_insert(0) += 1;
    }
    let holding: u64 =
        seen.into_iter().map(|(bases, times)| if holds(&Sample(bases)) { times } else { 0 }).sum();
    holding as f64 / TRIALS as f64
}

/// The draw at this quantile, by a search outward from the likeliest count.
fn binomial(count: u64, chance: f64, mut quantile: f64) -> u64 {
    if count == 0 || chance <= 0.0 || chance >= 1.0 {
        return if chance > 0.0 { count } else { 0 };
    }
    let odds = chance / (1.0 - chance);
    let likeliest = (((count + 1) as f64 * chance) as u64).min(count);
    let logarithm = statrs::function::factorial::ln_binomial(count, likeliest)
        + likeliest as f64 * chance.ln()
        + (count - likeliest) as f64 * (1.0 - chance).ln();
    let (mut below, mut above) = (likeliest, likeliest);
    let (mut chance_below, mut chance_above) = (logarithm.exp(), logarithm.exp());
    quantile -= chance_above;
    while quantile > 0.0 && (below > 0 || above < count) {
        if above < count {
            chance_above *= odds * (count - above) as f64 / (above + 1) as f64;
            above += 1;
            quantile -= chance_above;
            if quantile <= 0.0 {
                return above;
            }
        }
        if below > 0 {
            chance_below *= below as f64 / (odds * (count - below + 1) as f64);
            below -= 1;
            quantile -= chance_below;
        }
    }
    below
}

fn check_coverage(
    name: &str,
    population: impl Fn(f64) -> Population,
    bounds: impl Fn(&Sample) -> IntervalEnds,
) {
    let mut lowest = 1.0_f64;
    for (bases, rate) in
        BASES.into_iter().flat_map(|bases| rates(bases).into_iter().map(move |rate| (bases, rate)))
    {
        let population = population(rate);
        let mean = |part: fn(&BaseResult) -> i64| {
            population.iter().map(|(base, chance)| part(base) as f64 * chance).sum::<f64>()
        };
        let truth = mean(|base| base.score) / mean(|base| base.rows);
        let coverage = share_of_trials(&population, bases, |sample| {
            let IntervalEnds { low, high } = bounds(sample);
            (low - 1e-12..=high + 1e-12).contains(&truth)
        });
        assert!(coverage >= PROMISED, "{name}: {coverage} with {bases} bases at {rate}");
        lowest = lowest.min(coverage);
    }
    println!("{name}: the lowest coverage is {:.1}%", 100.0 * lowest);
}

#[test]
fn the_interval_of_a_rate_holds_it() {
    let bounds = Sample::rate_bounds;
    check_coverage("rows alike", |rate| alike(3, rate), bounds);
    check_coverage("rows independent", |rate| independent(3, rate), bounds);
    check_coverage("half alike", |rate| mixed(0.5, alike(3, rate), independent(3, rate)), bounds);
    check_coverage("a fifth with variants", |rate| mixed(0.2, alike(12, rate), alike(3, rate)), bounds);
}

#[test]
fn the_interval_of_a_difference_holds_it() {
    let bounds = |sample: &Sample| sample.difference_bounds().0;
    check_coverage("difference, alike", |rate| difference(&alike(3, rate), &alike(3, rate * rate)), bounds);
    check_coverage(
        "difference from a perfect run",
        |rate| difference(&alike(3, 1.0), &alike(3, rate)),
        bounds,
    );
    let both_independent = |rate| difference(&independent(2, rate), &independent(2, rate * rate));
    check_coverage("difference, independent", both_independent, bounds);
}

#[test]
fn equal_runs_are_seldom_called_different() {
    for bases in BASES {
        for run in [alike(3, 0.5), alike(3, 0.9), independent(3, 0.5), independent(3, 0.9)] {
            let alarms = share_of_trials(&difference(&run, &run), bases, |sample| {
                let (IntervalEnds { low, high }, p) = sample.difference_bounds();
                assert!(if p < 0.05 { low >= 0.0 || high <= 0.0 } else { low <= 0.0 && high >= 0.0 });
                p < 0.05
            });
            assert!(alarms <= 0.06, "{alarms} with {bases} bases");
        }
    }
}

#[test]
fn one_more_pass_never_lowers_a_bound() {
    let bounds = |scores: &[i64]| {
        let mut sample = Sample::default();
        scores.iter().for_each(|&score| sample.add(BaseResult { score, rows: 3 }));
        sample.rate_bounds()
    };
    let mut random = Seed::new(0, "order").stream(0);
    for bases in [5, 12, 30, 100] {
        for most_at_once in [1, 1, 2, 3] {
            let mut scores = vec![0; bases];
            while scores.iter().any(|&score| score < 3) {
                let before = bounds(&scores);
                let at = random.index(bases);
                scores[at] = (scores[at] + most_at_once).min(3);
                let after = bounds(&scores);
                assert!(after.low >= before.low && after.high >= before.high, "{scores:?}");
            }
        }
    }
}
