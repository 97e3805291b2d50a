//! What the shipped suites generate: the bar that each must meet, and the figures that the manual gives for them.

mod boxes;
mod ledger;
mod patch;
mod reservation;
mod sample;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use serde_json::Value;

use crate::models;
use crate::support::{Sandbox, repo, text};
use sample::{COUNT, Sample, assert_between, int, items, percent};

static BOXES: LazyLock<Sample> = LazyLock::new(|| Sample::draw("boxes", ""));
static LEDGER: LazyLock<Sample> = LazyLock::new(|| Sample::draw("ledger", ""));
static PATCHES: LazyLock<Sample> = LazyLock::new(|| Sample::draw("patch-contracts", ""));
static RESERVATIONS: LazyLock<Sample> = LazyLock::new(|| Sample::draw("reservation-replay", ""));

const SUITES: [&str; 4] = ["boxes", "ledger", "patch-contracts", "reservation-replay"];
const GENERAL_BASELINES: [&str; 5] =
    ["commonest-answer", "do-nothing", "last-step", "last-3-steps", "last-value"];
/// The mutants that no scenario can kill, each of which the manual explains.
const EQUIVALENT: [(&str, &str); 1] =
    [("reservation-replay", "`add proposals { request, change }` is dropped")];
/// A value of a feature that is rarer than this says nothing reliable about outcomes.
const FEWEST_TO_JUDGE: usize = 50;

fn samples() -> [&'static Sample; 4] {
    [&BOXES, &LEDGER, &PATCHES, &RESERVATIONS]
}

/// Each baseline's name, and the percentage that it passes.
fn baselines(sample: &Sample) -> impl Iterator<Item = (&str, f64)> {
    items(&sample.coverage["baselines"]).iter().map(|baseline| {
        assert_eq!(baseline["total"], COUNT);
        (text(&baseline["name"]), 100.0 * int(&baseline["passed"]) as f64 / COUNT as f64)
    })
}

fn assert_survivors_are_equivalent(suite: &str, coverage: &Value) {
    let survivors: Vec<_> =
        items(&coverage["mutants"]["survivors"]).iter().map(|one| text(&one["change"])).collect();
    let equivalent: Vec<_> =
        EQUIVALENT.iter().filter(|(of, _)| *of == suite).map(|(_, change)| *change).collect();
    assert_eq!(survivors, equivalent, "{suite}");
}

fn assert_meets_the_bar(sample: &Sample) {
    assert_eq!(sample.coverage["distinct"], COUNT);
    assert!(baselines(sample).count() >= GENERAL_BASELINES.len() + 4);
    for (name, passes) in baselines(sample) {
        let most = if name.starts_with("ignore-") { 60.0 } else { 10.0 };
        assert_between(&format!("{name} on {}", sample.suite), passes, 0.0, most);
    }
    assert_survivors_are_equivalent(sample.suite, &sample.coverage);
}

/// No value of a feature may go with one outcome in more than `most` percent of its steps.
#[track_caller]
fn assert_tells_little<'a>(feature: &str, outcomes: impl Iterator<Item = (&'a Value, &'a str)>, most: f64) {
    let mut by_value: BTreeMap<String, Vec<&str>> = BTreeMap::new();
    for (value, outcome) in outcomes {
        by_value.entry(value.to_string()).or_default().push(outcome);
    }
    by_value.retain(|_, outcomes| outcomes.len() >= FEWEST_TO_JUDGE);
    assert!(by_value.len() > 1, "{feature} hardly varies");
    for (value, outcomes) in by_value {
        for outcome in outcomes.iter().collect::<BTreeSet<_>>() {
            let share = percent(outcomes.iter().map(|other| other == outcome));
            assert_between(&format!("{outcome} where {feature} is {value}"), share, 0.0, most);
        }
    }
}

#[test]
fn each_suite_meets_the_bar_at_default_settings() {
    samples().into_iter().for_each(assert_meets_the_bar);
}

#[test]
fn each_suite_meets_the_bar_with_another_seed() {
    for suite in SUITES {
        assert_meets_the_bar(&Sample::draw(suite, "--seed 20"));
    }
}

#[test]
fn the_written_scenarios_kill_every_mutant_that_is_not_equivalent() {
    for suite in SUITES {
        assert_survivors_are_equivalent(
            suite,
            &Sandbox::new().ok(&format!("coverage {suite} --json")).json(),
        );
    }
}

fn table_of_figures() -> String {
    let row = |name: &str, cell: &dyn Fn(&Sample) -> String| {
        format!("| {name} | {} |\n", samples().map(cell).join(" | "))
    };
    let mut table = row("", &|sample| format!("`{}`", sample.suite)) + "|---|---|---|---|---|\n";
    for wanted in GENERAL_BASELINES {
        table += &row(&format!("`{wanted}`"), &|sample| {
            let (_, passes) = baselines(sample).find(|(name, _)| *name == wanted).unwrap();
            format!("{passes:.1}%")
        });
    }
    table += &row("Ignoring one kind of step", &|sample| {
        let kinds = baselines(sample)
            .filter_map(|(name, passes)| Some(format!("`{}` {passes:.1}%", name.strip_prefix("ignore-")?)));
        kinds.collect::<Vec<_>>().join(", ")
    });
    table += &row("Steps that matter", &|sample| {
        format!("{:.1}%", 100.0 * sample.coverage["steps_that_matter"]["share"].as_f64().unwrap())
    });
    table
        + &row("Mutants killed", &|sample| match &sample.coverage["mutants"] {
            mutants if mutants["total"] == 0 => "It has none".into(),
            mutants => format!("{} of {}", mutants["killed"], mutants["total"]),
        })
}

#[test]
fn the_manual_gives_the_measured_figures() {
    let manual = std::fs::read_to_string(repo("docs/suites.md")).unwrap().replace("\r\n", "\n");
    let table = table_of_figures();
    assert!(manual.contains(&table), "docs/suites.md should hold this table:\n\n{table}");
    for (_, change) in EQUIVALENT {
        assert!(manual.contains(change), "docs/suites.md does not explain why no answer changes if {change}");
    }
}

/// The command must give no warning, and rows that agree with the model.
fn assert_generates(suite: &str, flags: &str) {
    let sandbox = Sandbox::new();
    let output = sandbox.ok(&format!("generate {suite} {flags} --format jsonl --out drawn"));
    assert!(!output.stderr.contains("warning"), "{suite} {flags}: {}", output.stderr);
    assert!(models::agree(&sandbox, "drawn", suite) > 0);
}

#[test]
fn each_suite_generates_short_and_long_scenarios() {
    for suite in SUITES {
        for flags in [
            "--count 10 --steps 1",
            "--count 100 --steps 2",
            "--count 2 --steps 2000",
            "--count 20 --relevant 3",
            "--count 2 --steps 500 --relevant 3",
        ] {
            assert_generates(suite, flags);
        }
    }
}

#[test]
fn each_mistake_of_each_suite_can_be_exposed() {
    for sample in samples() {
        for mistake in items(&sample.coverage["mistakes"]) {
            assert_generates(sample.suite, &format!("--count 5 --expose {}", text(&mistake["name"])));
        }
    }
}
