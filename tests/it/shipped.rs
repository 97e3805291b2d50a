//! What the shipped suites generate: the bar that each must meet, and the figures that the manual gives for them.

mod boxes;
mod ledger;
mod liars;
mod navigate;
mod patch;
mod reservation;
pub mod sample;
mod swaps;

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
static SWAPS: LazyLock<Sample> = LazyLock::new(|| Sample::draw("swaps", ""));
static NAVIGATE: LazyLock<Sample> = LazyLock::new(|| Sample::draw("navigate", ""));
static LIARS: LazyLock<Sample> = LazyLock::new(|| Sample::draw("liars", ""));
pub static WHEREABOUTS: LazyLock<Sample> = LazyLock::new(|| Sample::draw("whereabouts", ""));
pub static FALSE_BELIEF: LazyLock<Sample> = LazyLock::new(|| Sample::draw("false-belief", ""));

/// Those whose steps are numbered. The tests of `puzzles` and `stories` try the others at other lengths.
const NUMBERED: [&str; 4] = ["boxes", "ledger", "patch-contracts", "reservation-replay"];
const GENERAL_BASELINES: [&str; 5] =
    ["commonest-answer", "do-nothing", "last-step", "last-3-steps", "last-value"];
/// The mutants that no scenario can kill, each of which the manual explains.
const EQUIVALENT: [(&str, &str); 2] = [
    ("reservation-replay", "`add proposals { request, change }` is dropped"),
    ("whereabouts", "`add walks { from: people[who] ?? null, to: place }` is dropped"),
];
/// A value of a feature that is rarer than this says nothing reliable about outcomes.
const FEWEST_TO_JUDGE: usize = 50;

fn samples() -> [&'static Sample; 9] {
    [&BOXES, &LEDGER, &PATCHES, &RESERVATIONS, &SWAPS, &NAVIGATE, &LIARS, &WHEREABOUTS, &FALSE_BELIEF]
}

/// Each baseline's name, and the percentage that it passes.
fn baselines(sample: &Sample) -> impl Iterator<Item = (&str, f64)> {
    items(&sample.coverage["baselines"]).iter().map(|baseline| {
        assert_eq!(baseline["total"], COUNT);
        (text(&baseline["name"]), 100.0 * int(&baseline["passed"]) as f64 / COUNT as f64)
    })
}

fn chance(sample: &Sample) -> f64 {
    100.0 * sample.coverage["chance"].as_f64().unwrap()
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
    assert!(baselines(sample).count() > GENERAL_BASELINES.len());
    for (name, passes) in baselines(sample) {
        let most = if name.starts_with("ignore-") { 60.0 } else { f64::max(10.0, chance(sample) + 5.0) };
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
fn the_bar_is_met_with_another_seed() {
    // Half of `navigate` passes whatever is ignored, which leaves it little room.
    for suite in NUMBERED.into_iter().chain(["navigate"]) {
        assert_meets_the_bar(&Sample::draw(suite, "--seed 20"));
    }
}

#[test]
fn the_written_scenarios_kill_every_mutant_that_is_not_equivalent() {
    for Sample { suite, .. } in samples() {
        assert_survivors_are_equivalent(
            suite,
            &Sandbox::new().ok(&format!("coverage {suite} --json")).json(),
        );
    }
}

/// A Markdown table with a row for each suite.
fn table(headings: &[&str], cells: impl Fn(&Sample) -> Vec<String>) -> String {
    let mut table = format!("| Suite | {} |\n|---|{}\n", headings.join(" | "), "---|".repeat(headings.len()));
    for sample in samples() {
        table += &format!("| `{}` | {} |\n", sample.suite, cells(sample).join(" | "));
    }
    table
}

fn table_of_general_baselines() -> String {
    let names = GENERAL_BASELINES.map(|name| format!("`{name}`"));
    let headings: Vec<&str> = ["Chance"].into_iter().chain(names.iter().map(String::as_str)).collect();
    table(&headings, |sample| {
        let passes = |wanted| baselines(sample).find(|(name, _)| *name == wanted).unwrap().1;
        let shares = [chance(sample)].into_iter().chain(GENERAL_BASELINES.map(passes));
        shares.map(|share| format!("{share:.1}%")).collect()
    })
}

fn table_of_steps_and_mutants() -> String {
    table(&["Ignoring one kind of step", "Steps that matter", "Mutants killed"], |sample| {
        let kinds = baselines(sample)
            .filter_map(|(name, passes)| Some(format!("`{}` {passes:.1}%", name.strip_prefix("ignore-")?)));
        let matter = 100.0 * sample.coverage["steps_that_matter"]["share"].as_f64().unwrap();
        let killed = match &sample.coverage["mutants"] {
            mutants if mutants["total"] == 0 => "It has none".into(),
            mutants => format!("{} of {}", mutants["killed"], mutants["total"]),
        };
        vec![kinds.collect::<Vec<_>>().join(", "), format!("{matter:.1}%"), killed]
    })
}

#[test]
fn the_manual_gives_the_measured_figures() {
    let manual = std::fs::read_to_string(repo("docs/shipped-measurements.md")).unwrap().replace("\r\n", "\n");
    let tables = format!("{}\n{}", table_of_general_baselines(), table_of_steps_and_mutants());
    assert!(manual.contains(&tables), "docs/shipped-measurements.md should hold these tables:\n\n{tables}");
    for (_, change) in EQUIVALENT {
        assert!(
            manual.contains(change),
            "docs/shipped-measurements.md does not explain why no answer changes if {change}"
        );
    }
}

/// The command must give no warning, and rows that agree with the model.
pub fn assert_generates(suite: &str, flags: &str) {
    let sandbox = Sandbox::new();
    let output = sandbox.ok(&format!("generate {suite} {flags} --format jsonl --out drawn"));
    assert!(!output.stderr.contains("warning"), "{suite} {flags}: {}", output.stderr);
    assert!(models::agree(&sandbox, "drawn", suite) > 0);
}

#[test]
fn the_numbered_suites_generate_short_and_long_scenarios() {
    for suite in NUMBERED {
        for flags in [
            "--count 10 --steps 1",
            "--count 100 --steps 2",
            "--count 2 --steps 2000",
            "--count 20 --relevant 3",
            "--count 2 --steps 500 --relevant 3 --no-balance",
        ] {
            assert_generates(suite, flags);
        }
    }
}

#[test]
fn each_mistake_of_each_suite_can_be_exposed() {
    for sample in samples() {
        for mistake in items(&sample.coverage["mistakes"]) {
            // Fitting the balance of the answers would take most of the time.
            let flags = format!("--count 5 --no-balance --lang en --expose {}", text(&mistake["name"]));
            assert_generates(sample.suite, &flags);
        }
    }
}
