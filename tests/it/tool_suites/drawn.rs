//! What the two suites generate, and the figures that the manual gives for it.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::{COUNT, SHOP, Sample, samples};
use crate::models::shop::{day_after, last_day, take};
use crate::models::tables::{find, rows};
use crate::shipped::assert_generates;
use crate::shipped::sample::{assert_between, int};
use crate::support::{Sandbox, repo, text};

fn percent_of(count: &Value) -> f64 {
    100.0 * int(count) as f64 / COUNT as f64
}

/// The name of the mistake that the fewest scenarios expose, and their percentage.
fn rarest_mistake(sample: &Sample) -> (&str, f64) {
    let rarest = rows(&sample.coverage["mistakes"]).iter().min_by_key(|one| int(&one["count"])).unwrap();
    (text(&rarest["name"]), percent_of(&rarest["count"]))
}

fn best_baseline(sample: &Sample) -> (&str, f64) {
    let best = rows(&sample.coverage["baselines"]).iter().max_by_key(|one| int(&one["passed"])).unwrap();
    (text(&best["name"]), percent_of(&best["passed"]))
}

#[test]
fn written_and_generated_scenarios_each_test_every_rule() {
    for sample in samples() {
        let written = Sandbox::new().ok(&format!("coverage {} --json", sample.suite)).json();
        for coverage in [&written, &sample.coverage] {
            assert_eq!(coverage["mutants"]["survivors"], json!([]), "{}", sample.suite);
            for gap in ["unexposed_mistakes", "unreached_operations", "unreached_statuses"] {
                assert_eq!(coverage[gap], json!([]), "{}: {gap}", sample.suite);
            }
        }
    }
}

#[test]
fn every_mistake_is_exposed_often_and_no_shortcut_does_well() {
    for sample in samples() {
        let (mistake, exposed) = rarest_mistake(sample);
        assert_between(mistake, exposed, 15.0, 100.0);
        let (baseline, passes) = best_baseline(sample);
        assert!(baseline.starts_with("ignore-"), "{baseline}");
        assert_between(baseline, passes, 0.0, 60.0);
    }
}

#[test]
fn returns_meet_both_sides_of_both_windows() {
    let mut counts: BTreeMap<(String, &str), usize> = BTreeMap::new();
    for case in &SHOP.drawn {
        let mut state = case.initial.clone();
        for step in &case.steps {
            let order = find(&state["orders"], "id", &step["args"]["order"]);
            if let Some(order) =
                order.filter(|order| step["op"] == "send_back" && order["stage"] == "delivered")
            {
                let tier = &find(&state["customers"], "id", &order["customer"]).unwrap()["tier"];
                let last = last_day(&state, order, "");
                for (day, name) in [(day_after(&last), "a day late"), (last, "the last day")] {
                    *counts.entry((tier.to_string(), name)).or_default() +=
                        usize::from(day == state["today"]);
                }
            }
            take(&mut state, step, "");
        }
    }
    assert!(counts.len() == 4 && counts.values().all(|count| *count >= COUNT / 8), "{counts:?}");
}

#[test]
fn the_easy_and_hard_levels_generate_and_so_do_long_scenarios() {
    for suite in ["reservation-desk", "shop"] {
        for flags in ["--level easy", "--level hard", "--steps 200"] {
            assert_generates(suite, &format!("--count 3 --no-balance --lang en {flags}"));
        }
    }
}

#[test]
fn the_manual_gives_the_measured_figures() {
    let manual = std::fs::read_to_string(repo("docs/shipped-measurements.md")).unwrap();
    for sample in samples() {
        let turns = sample.drawn.iter().flat_map(|case| &case.turns);
        let calls: Vec<usize> = turns.map(|turn| rows(&turn["calls"]).len()).collect();
        let mean = calls.iter().sum::<usize>() as f64 / calls.len() as f64;
        let most = calls.iter().max().unwrap();
        let (mistake, exposed) = rarest_mistake(sample);
        let (baseline, passes) = best_baseline(sample);
        let Sample { suite, coverage, .. } = sample;
        let row = format!(
            "| `{suite}` | {mean:.1}, at most {most} | {} | `{mistake}` {exposed:.1}% | `{baseline}` {passes:.1}% | {} of {} |",
            rows(&coverage["mistakes"]).len(),
            coverage["mutants"]["killed"],
            coverage["mutants"]["total"],
        );
        assert!(manual.contains(&row), "docs/shipped-measurements.md should hold this row:\n\n{row}");
    }
}
