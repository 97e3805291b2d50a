//! The cheap wrong solvers, thinning them out, and aiming at mutants.

use serde_json::Value;

use super::{ROOMS, ROOMS_BOOK, answers, baseline, suite};
use crate::support::{Sandbox, assert_holds};

/// The share of scenarios whose answer is the place of their last step.
fn last_place(sandbox: &Sandbox, release: &str) -> f64 {
    let rows = sandbox.rows_with_steps(release);
    let is_right = |(row, steps): &&(Value, Vec<Value>)| {
        steps[steps.len() - 2]["args"]["to"] == row["expected_state"]["answer"]
    };
    rows.iter().filter(is_right).count() as f64 / rows.len() as f64
}

#[test]
fn each_baseline_passes_what_it_should() {
    let sandbox = suite(
        2,
        "contract c { state { a: int = 0; b: int = 0; tags: set<text> = [] } }
         scenario idle { family f; set a = 1; set a = 0 }
         scenario last { family f; set a = 1; set a = 2; keep b; set a = 3 }
         scenario late { family f; set b = 1; keep a; keep a; set b = 2; set a = 3; add tags \"x\" }
         scenario forbidden { family f; set a = 3; dont set a = 5; if a == 9 { add tags \"y\" } }
         scenario conditional { family f; if a == 0 { set b = 7 }; remove tags \"z\" }",
        "",
    );
    let report = sandbox.ok("coverage suite --json").json();
    let passed = |one: &Value| format!("{} {}", one["name"].as_str().unwrap(), one["passed"]);
    let found: Vec<String> = report["baselines"].as_array().unwrap().iter().map(passed).collect();
    let expected = [
        "commonest-answer 2",
        "do-nothing 1",
        "last-step 2",
        "last-3-steps 3",
        "last-value 3",
        "ignore-set 1",
        "ignore-add 4",
        "ignore-remove 5",
        "ignore-if 4",
    ];
    assert_eq!(found, expected);
}

#[test]
fn the_last_value_is_found_out_and_thinned_to_chance() {
    let sandbox = suite(2, ROOMS, ROOMS_BOOK);
    let told = sandbox.ok("generate suite --count 400 --steps 6 --out plain").stderr;
    assert!(last_place(&sandbox, "plain") > 0.6);
    assert_eq!(baseline(&sandbox, "plain", "last-value"), last_place(&sandbox, "plain"));
    assert_holds(&told, &["best baseline: ", "chance is 20.0%"]);

    for (flag, range) in [("last-value", 0.14..0.26), ("all", 0.14..0.26), ("last-value:45", 0.38..0.52)] {
        sandbox.ok(&format!("generate suite --count 400 --steps 6 --thin {flag} --out thin"));
        let share = last_place(&sandbox, "thin");
        assert!(range.contains(&share), "{flag}: {share}");
        assert!(answers(&sandbox, "thin").values().all(|count| count.abs_diff(80) <= 3));
    }
}

#[test]
fn a_suite_can_thin_by_default() {
    let sandbox = suite(1, ROOMS, ROOMS_BOOK);
    sandbox.replace("suite/suite.yaml", "edition: 1", "edition: 1\nthin: [last-value]");
    sandbox.ok("generate suite --count 200 --steps 7 --out thin");
    assert!(last_place(&sandbox, "thin") < 0.3);
    sandbox.ok("generate suite --count 200 --steps 7 --thin last-value:100 --out plain");
    assert!(last_place(&sandbox, "plain") > 0.55);
    sandbox.replace("suite/suite.yaml", "last-value", "last-valeu");
    sandbox.refused("check suite", &["suite/suite.yaml:2", "did you mean `last-value`?"]);
}

#[test]
fn the_commonest_of_many_answers_can_be_thinned() {
    let source = "contract c {
      state { given n: int = 0 }
      op put(k: int(1..40)) { set n += k }
      op spill() { set n = 1 }
      fn level() -> int = n
      generate { 1: put(any); 1: spill(); 1: ask level() }
    }";
    let sandbox =
        suite(2, source, "{operations: {put: 'add {{ k }}', spill: spill}, questions: {level: 'Level?'}}");
    assert_holds(&sandbox.ok("generate suite --count 200 --out plain").stderr, &["always answering `1`"]);
    assert!(
        !sandbox
            .ok("generate suite --count 200 --thin commonest-answer --out thin")
            .stderr
            .contains("warning")
    );
    assert!(baseline(&sandbox, "thin", "commonest-answer") < 0.06);
}

#[test]
fn a_baseline_that_solves_everything_cannot_be_thinned() {
    let sandbox = suite(2, "contract c { state { n: int(0..99) = 0 }; generate { 1: set n = any } }", "");
    sandbox.refused(
        "generate suite --count 9 --thin last-step --out drawn",
        &["`last-step` cannot be thinned out"],
    );
    assert_holds(
        &sandbox.ok("generate suite --count 9 --thin all --out drawn").stderr,
        &["`last-step` passes about 100%"],
    );
    sandbox.refused("generate suite --count 9 --thin ignore-st --out drawn", &["did you mean `ignore-set`?"]);
    sandbox.run("generate suite --count 9 --thin last-step:many --out drawn").with_status(2);
}

#[test]
fn generate_can_aim_at_the_survivors() {
    let source = "contract c {
      state { fees: int = 0 }
      op ship(grams: int(0..900)) { if grams > 700 { set fees += 5 } else { set fees += 2 } }
    }";
    let sandbox = suite(2, source, "operations: {ship: 'ship {{ grams }}'}");
    let survivors = |release: &str| {
        sandbox.ok(&format!("coverage {release} --json")).json()["mutants"]["survivors"]
            .as_array()
            .unwrap()
            .len()
    };
    sandbox.ok("generate suite --count 5 --steps 4 --out plain");
    assert!(survivors("plain") > 0);
    assert!(
        !sandbox
            .ok("generate suite --count 5 --steps 4 --kill-mutants --out aimed")
            .stderr
            .contains("no answer changes")
    );
    assert_eq!(survivors("aimed"), 0);
    let told = sandbox.ok("generate suite --count 1 --steps 1 --kill-mutants --out one").stderr;
    assert_holds(&told, &["warning: no answer changes if", "suite/main.scn:3", "raise `--count`"]);
}

#[test]
fn a_step_that_bears_on_one_question_is_no_shortcut_to_another() {
    let source = "contract c {
      state { given x: int = 0; given y: int = 0 }
      op east(n: int(1..99)) { set x += n }
      op north(n: int(1..99)) { set y += n }
      fn across() -> int = x
      fn up() -> int = y
      generate { 1: east(any); 1: north(any); 1: ask across(); 1: ask up() }
    }";
    let book =
        "{operations: {east: 'east {{ n }}', north: 'north {{ n }}'}, questions: {across: 'x?', up: 'y?'}}";
    let sandbox = suite(2, source, book);
    let told = sandbox.ok("generate suite --count 60 --thin ignore-east --out drawn").stderr;
    assert!(!told.contains("warning"), "{told}");
    let report = sandbox.ok("coverage drawn --json").json();
    for spread in report["answers"].as_array().unwrap() {
        assert!(spread["best_baseline"]["passed"].as_u64().unwrap() < 10, "{spread}");
    }
    assert_holds(&sandbox.read("drawn/README.md"), &["| `across` | 30 |", "| `up` | 30 |"]);
}
