//! The tables that take several runs.

use super::cells::{LABEL_CHARACTERS, VOID};
use crate::diagnostic::shorten;
use crate::score::figures::{Comparison, DeliveryComparison, Repeats};
use crate::table::aligned;

const COLUMNS: [&str; 4] = ["points", "95% interval", "p", "rows only one passes"];

fn difference(one: &Comparison) -> Vec<String> {
    let points = |share: f64| format!("{:+.1}", 100.0 * share);
    let figures = || {
        Some(vec![
            points(one.difference?),
            format!("{} to {}", points(one.low?), points(one.high?)),
            if one.p? < 0.001 { "<0.001".into() } else { format!("{:.3}", one.p?) },
            format!("{} : {}", one.only_a_passes?, one.only_b_passes?),
        ])
    };
    figures().unwrap_or_else(|| vec![VOID.into()])
}

fn header(first: &[&str]) -> Vec<String> {
    first.iter().chain(&COLUMNS).map(|heading| heading.to_string()).collect()
}

pub fn comparisons(comparisons: &[Comparison]) -> String {
    let row = |one: &Comparison| {
        let names =
            format!("  {} less {}", shorten(&one.a, LABEL_CHARACTERS), shorten(&one.b, LABEL_CHARACTERS));
        [vec![names], difference(one)].concat()
    };
    let mut rows = vec![header(&["differences, paired by base"])];
    rows.extend(comparisons.iter().map(row));
    aligned(&rows)
}

pub fn deliveries(deliveries: &[DeliveryComparison]) -> String {
    let row = |one: &DeliveryComparison| {
        let side = |delivery: &str, run: &str| format!("`{delivery}` ({})", shorten(run, LABEL_CHARACTERS));
        let [a, b] = [one.a_passed, one.b_passed].map(|passed| {
            passed.map_or(VOID.into(), |passed| {
                format!("{:.1}%", 100.0 * passed as f64 / one.total.max(1) as f64)
            })
        });
        let names =
            format!("  {} less {}", side(&one.comparison.a, &one.a_run), side(&one.comparison.b, &one.b_run));
        [vec![names, format!("{a} : {b}")], difference(&one.comparison)].concat()
    };
    let mut rows = vec![header(&["between deliveries, paired by base", "passed"])];
    rows.extend(deliveries.iter().map(row));
    aligned(&rows)
}

pub fn repeats(repeats: &Repeats) -> String {
    let model = shorten(&repeats.model, LABEL_CHARACTERS);
    let heading =
        format!("{model}, {} runs: the chance that a row passes in all of k tries", repeats.runs.len());
    let rates = repeats.pass_k.iter().map(|one| {
        vec![
            format!("  pass^{}", one.k),
            one.rate.map_or(VOID.into(), |rate| format!("{:.1}%", 100.0 * rate)),
        ]
    });
    aligned(&std::iter::once(vec![heading]).chain(rates).collect::<Vec<_>>())
}
