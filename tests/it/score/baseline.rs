//! What the report says of the release itself: its independent cases, and its best baseline.

use serde_json::json;

use super::right;
use crate::support::{Sandbox, assert_holds, text};

const REPEATS: &str = r#"contract c { symbol Tag; state { tags: set<Tag> = [] } }
scenario first { family f; add tags "a"; add tags "b"; remove tags "a" }
scenario other { family f; add tags "a"; add tags "b"; remove tags "b" }
scenario renamed { family f; add tags "y"; add tags "x"; remove tags "y" }
"#;

#[test]
fn scenarios_that_are_one_problem_are_one_cluster_in_old_releases_too() {
    let sandbox = Sandbox::with_suite(REPEATS);
    sandbox.ok("build suite --out release");
    sandbox.respond("release", "run.jsonl", right);
    for is_old in [false, true] {
        if is_old {
            let mut manifest = sandbox.json("release/manifest.json");
            manifest["counts"].as_object_mut().unwrap().remove("bases");
            manifest["counts"]["independent_bases"] = json!(3);
            sandbox.write("release/manifest.json", manifest.to_string());
        }
        let report = sandbox.ok("score release run.jsonl --json --html page.html").json();
        assert_eq!([&report["independent_bases"], &report["interval"]["bases"]], [2, 2]);
        // Clopper and Pearson's lower bound for three passes in three would be 0.29.
        assert!(report["interval"]["low"].as_f64().unwrap() < 0.25);
        // A repeat is no variant, so it is compared with no base.
        assert_eq!(report["variants_against_bases"]["compared"], 0);
        assert_holds(&sandbox.ok("score release run.jsonl").stdout, &["9 rows, 2 independent bases"]);
        assert_holds(&sandbox.read("page.html"), &["{\"bases\":2,"]);
    }
}

#[test]
fn a_variant_is_compared_with_its_own_base_among_repeats() {
    let sandbox = Sandbox::with_suite(REPEATS);
    let variants = "variants:\n  - { base: renamed, transform: rename }\n";
    sandbox.write("suite/suite.yaml", sandbox.read("suite/suite.yaml") + variants);
    sandbox.ok("build suite --out release");
    sandbox.respond("release", "run.jsonl", |row| {
        if text(&row["pair_id"]).starts_with("renamed") { right(row) } else { "No.".into() }
    });
    let report = sandbox.ok("score release run.jsonl --json").json();
    let paired = &report["variants_against_bases"];
    assert_eq!([&report["independent_bases"], &paired["compared"], &paired["other_verdict"]], [2, 3, 0]);
}

#[test]
fn the_best_baseline_is_that_of_the_first_thousand_scenarios() {
    let sandbox = Sandbox::new();
    for count in [1000, 1200] {
        sandbox.ok(&format!(
            "generate patch-contracts@1.0.0 --count {count} --steps 4 --format jsonl --out r{count}"
        ));
        sandbox.respond(&format!("r{count}"), &format!("r{count}.jsonl"), right);
    }
    let coverage = sandbox.ok("coverage r1000 --json").json();
    let baselines = coverage["baselines"].as_array().unwrap();
    let best = baselines.iter().rev().max_by_key(|one| one["passed"].as_u64()).unwrap();
    let passes =
        format!("{} passes {:.1}%", text(&best["description"]), best["passed"].as_f64().unwrap() / 10.0);
    for (count, which) in [(1000, "the"), (1200, "the first")] {
        let command = format!("score r{count} r{count}.jsonl");
        let shown = &sandbox.ok(&format!("{command} --json")).json()["best_baseline"];
        assert!(["name", "passed", "total"].iter().all(|key| shown[key] == best[key]), "{shown} {best}");
        assert_holds(
            &sandbox.ok(&command).stdout,
            &[&format!("best baseline: {passes} of {which} 1000 scenarios")],
        );
    }
}
