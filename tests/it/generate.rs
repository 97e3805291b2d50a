//! The generator.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use crate::models::{self, patch, reservation, sorted};
use crate::support::{Sandbox, assert_holds, files_in, hashes_in, text};

const TINY: &str = "contract c { state { on: bool = true; off: bool = true } }";

fn column(sandbox: &Sandbox, release: &str, name: &str) -> BTreeSet<String> {
    sandbox.rows(release).iter().map(|row| text(&row[name]).to_string()).collect()
}

/// One row for each scenario, with its steps.
fn scenarios(arguments: &str) -> Vec<(Value, Vec<Value>)> {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("generate {arguments} --format jsonl --out drawn"));
    sandbox.rows_with_steps("drawn").into_iter().step_by(3).collect()
}

#[test]
fn generated_rows_agree_with_the_models_and_verify() {
    for suite in ["patch-contracts", "reservation-replay"] {
        let sandbox = Sandbox::new();
        sandbox.ok(&format!("generate {suite} --count 200 --steps 2..24 --out drawn"));
        sandbox.ok("verify drawn");
        assert_eq!(models::agree(&sandbox, "drawn", suite), 600);
        let lengths: BTreeSet<usize> =
            sandbox.rows_with_steps("drawn").iter().map(|(_, steps)| steps.len()).collect();
        assert_eq!((lengths.first(), lengths.last()), (Some(&2), Some(&24)));
    }
}

#[test]
fn long_traces_agree_with_the_models() {
    for suite in ["reservation-replay", "ledger"] {
        let sandbox = Sandbox::new();
        sandbox.ok(&format!("generate {suite} --count 2 --steps 600 --out drawn"));
        assert_eq!(models::agree(&sandbox, "drawn", suite), 6);
    }
}

#[test]
fn the_output_does_not_depend_on_threads_and_seeds_share_no_prompt() {
    let sandbox = Sandbox::new();
    for (out, flags) in [
        ("one", "--seed 1 --jobs 1"),
        ("two", "--seed 1 --jobs 2"),
        ("many", "--seed 1 --jobs 7"),
        ("other", "--seed 2"),
    ] {
        sandbox.ok(&format!("generate patch-contracts --count 500 {flags} --out {out}"));
    }
    assert_eq!(hashes_in(&sandbox.path("one")), hashes_in(&sandbox.path("two")));
    assert_eq!(hashes_in(&sandbox.path("one")), hashes_in(&sandbox.path("many")));
    assert!(column(&sandbox, "one", "prompt").is_disjoint(&column(&sandbox, "other", "prompt")));
    sandbox.ok("generate patch-contracts --count 50 --seed 1 --out fewer");
    assert_eq!(sandbox.rows("fewer"), sandbox.rows("one")[..150]);
}

#[test]
fn reservation_traces_reach_every_status_and_replay_conflicts() {
    let traces = scenarios("reservation-replay --count 300 --steps 20");
    let (mut statuses, mut replaying) = (BTreeMap::<&str, usize>::new(), 0);
    for decisions in traces.iter().map(|(row, _)| row["expected_state"]["decisions"].as_array().unwrap()) {
        decisions.iter().for_each(|decision| *statuses.entry(text(&decision["status"])).or_default() += 1);
        replaying += usize::from(decisions.iter().any(|decision| decision["cached"] == "CONFLICT"));
    }
    assert_eq!(statuses.len(), 11);
    assert!(statuses.values().all(|count| count * 50 >= 300 * 20), "{statuses:?}");
    assert!(replaying * 5 >= 300, "{replaying}");
}

#[test]
fn doing_nothing_passes_no_patch_scenario() {
    let drawn = scenarios("patch-contracts --count 400 --steps 1..20");
    assert_eq!(drawn.iter().filter(|(row, _)| row["initial_state"] == row["expected_state"]).count(), 0);
}

#[test]
fn relevant_steps_each_change_the_answer_when_deleted() {
    let matters = |(row, steps): &(Value, Vec<Value>), at: usize| {
        patch::answer(&row["initial_state"], &[&steps[..at], &steps[at + 1..]].concat())
            != row["expected_state"]
    };
    let plain = scenarios("patch-contracts --count 30 --steps 200");
    assert!(plain.iter().filter(|scenario| matters(scenario, 0)).count() <= 3);
    let kept = scenarios("patch-contracts --count 30 --steps 200 --relevant 4");
    assert_eq!(kept.len(), 30);
    assert!(kept.iter().all(|scenario| [0, 50, 100, 150].into_iter().all(|at| matters(scenario, at))));
}

#[test]
fn expose_keeps_only_scenarios_that_expose_the_mistake() {
    for (row, steps) in scenarios("reservation-replay --count 40 --steps 6 --expose conflicts-with-itself") {
        let mistaken = reservation::mistaken(&row["initial_state"], &steps, "conflicts-with-itself");
        assert_ne!(sorted(&mistaken, &["bookings"]), sorted(&row["expected_state"], &["bookings"]));
    }
    let sandbox = Sandbox::new();
    sandbox.refused(
        "generate reservation-replay --count 1 --expose ignores-room --out drawn",
        &["did you mean `ignores-rooms`?"],
    );
}

#[test]
fn a_small_space_has_no_repeats_and_its_end_is_a_clear_error() {
    let sandbox = Sandbox::with_suite(TINY);
    sandbox.ok("generate suite --count 40 --steps 1 --out drawn");
    assert_eq!(column(&sandbox, "drawn", "prompt").len(), 120);
    let before = hashes_in(&sandbox.path("drawn"));
    sandbox.write("suite/main.scn", "contract c { state { on: bool = true }; generate { 1: set on = any } }");
    sandbox.refused(
        "generate suite --count 5 --steps 1 --out drawn",
        &["found only 4 of 5 scenarios", "the space is too small"],
    );
    assert_eq!(hashes_in(&sandbox.path("drawn")), before);
}

#[test]
fn exclude_keeps_out_scenarios_even_in_other_words() {
    let sandbox = Sandbox::with_suite(TINY);
    sandbox.ok("generate suite --count 20 --steps 1 --out test");
    sandbox.replace("suite/suite.yaml", "edition: 1", "edition: 1\nseed: 9");
    sandbox.ok("generate suite --count 20 --steps 1 --exclude test --split train --out train");
    assert!(column(&sandbox, "test", "pair_id").is_disjoint(&column(&sandbox, "train", "pair_id")));
    assert_eq!(sandbox.json("train/manifest.json")["split"], "train");
}

#[test]
fn a_private_seed_stays_out_of_the_release_and_rebuilds_it() {
    let sandbox = Sandbox::new();
    let told = sandbox.ok("generate patch-contracts --count 5 --private --out one").stderr;
    let seed = told.split([' ', ';']).find(|word| word.len() > 20).unwrap();
    assert!(
        files_in(&sandbox.path("one")).values().all(|bytes| !String::from_utf8_lossy(bytes).contains(seed))
    );
    sandbox.ok("generate patch-contracts --count 5 --private --out other");
    assert_ne!(sandbox.rows("one"), sandbox.rows("other"));
    sandbox.ok(&format!("generate patch-contracts --count 5 --private --seed {seed} --out other"));
    assert_eq!(hashes_in(&sandbox.path("one")), hashes_in(&sandbox.path("other")));
}

#[test]
fn shards_divide_the_candidates() {
    let sandbox = Sandbox::new();
    sandbox.ok("generate reservation-replay --count 20 --out whole");
    for first in [0, 1] {
        let mut ids = Vec::new();
        for index in first..first + 3 {
            sandbox.ok(&format!("generate reservation-replay --count 20 --shard {index}/3 --out part"));
            ids.extend(column(&sandbox, "part", "id"));
        }
        ids.sort();
        assert_eq!(ids, Vec::from_iter(column(&sandbox, "whole", "id")));
    }
}

#[test]
fn any_contract_generates_with_no_set_up() {
    let sandbox = Sandbox::with_suite(
        "contract c {
          enum Kind { a, b }; symbol Id; instant At; quantity Mass { gram/grams = 1, kilo/kilos = 1000 }
          record Row { id: Id, at: At, kinds: set<Kind> }; record Inner { n: int(-3..3), note: text? }
          state { rows: table<Row, id> = []; by: map<Kind, Mass> = {}; inner: Inner = { n: 0, note: null }; all: list<bool> = [] }
          invariant short = len(all) < 4
        }",
    );
    sandbox.ok("generate suite --count 100 --format jsonl --out drawn");
    sandbox.ok("verify drawn");
    assert!(!sandbox.path("drawn/test.csv").exists());
    assert!(
        sandbox.rows("drawn").iter().all(|row| row["expected_state"]["all"].as_array().unwrap().len() < 4)
    );
}

#[test]
fn an_operation_that_breaks_an_invariant_is_a_fault_of_the_contract() {
    let sandbox = Sandbox::with_suite(
        "contract c { state { n: int = 0 }; op bump() { set n += 1 }; invariant small = n < 3 }",
    );
    sandbox.replace("suite/suite.yaml", "[en, zh, mixed]", "[en]");
    sandbox.write("suite/templates/en.yaml", "operations: {bump: add one}");
    sandbox.refused(
        "generate suite --count 1 --out drawn",
        &["the invariant `small` does not hold", "`bump()`"],
    );
}

#[test]
fn steps_that_a_slip_keeps_out_are_reported() {
    let sandbox = Sandbox::new();
    sandbox.ok("new suite --from boxes");
    assert!(!sandbox.ok("generate suite --count 20 --out drawn").stderr.contains("warning"));
    sandbox.replace(
        "suite/contract.scn",
        "require from != to",
        "require from != to and boxes[from][0] != boxes[from][1]",
    );
    sandbox.replace(
        "suite/contract.scn",
        "op remove(item: Item) {}",
        "op remove(item: Item) { require false }",
    );
    sandbox
        .write("suite/scenarios.scn", "scenario s { family f; put(\"a\", A); remove(\"a\"); ask count(A) }");
    sandbox.write("suite/suite.yaml", sandbox.read("suite/suite.yaml").split("variants:").next().unwrap());
    assert_holds(
        &sandbox.ok("generate suite --count 20 --out drawn").stderr,
        &["warning: dropped", "at suite/contract.scn:"],
    );
    assert_holds(
        &sandbox.ok("show suite s").stdout,
        &["the mistake removal-ignored cannot run here: `require false` fails"],
    );
}

#[test]
fn wrong_flags_are_usage_errors() {
    let sandbox = Sandbox::new();
    for (flags, message) in [
        ("--steps 0", "from 1"),
        ("--steps 9..3", "range"),
        ("--shard 4/3", "2/8"),
        ("--split my-split", "letters"),
    ] {
        let output =
            sandbox.run(&format!("generate patch-contracts --count 9 {flags} --out drawn")).with_status(2);
        assert_holds(&output.stderr, &[message]);
    }
}
