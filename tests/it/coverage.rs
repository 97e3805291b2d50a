//! What `coverage` says of a suite or a release.

mod mutants;

use serde_json::{Value, json};

use crate::support::{SUITE_YAML, Sandbox, assert_holds, text};

const WALK: &str = "contract walk {
  state { given x: int = 0 }
  op step(n: int(-9..9)) { set x += n }
  fn home() -> bool = x == 0
  generate {
    1: step(any)
    1: ask home()
  }
}
scenario one { family f; step(2); step(-2); ask home() }
";

/// An English suite in `suite/`, with this phrasebook.
fn worded(source: &str, phrasebook: &str) -> Sandbox {
    let sandbox = Sandbox::with_suite(source);
    sandbox.write("suite/suite.yaml", SUITE_YAML.replace("[en, zh, mixed]", "[en]"));
    sandbox.write("suite/templates/en.yaml", phrasebook);
    sandbox
}

fn walk() -> Sandbox {
    worded(WALK, "operations:\n  step: move by {{ n }}\nquestions:\n  home: Is x 0 now?\n")
}

fn passed(coverage: &Value, baseline: &str) -> usize {
    let found = coverage["baselines"].as_array().unwrap().iter().find(|one| text(&one["name"]) == baseline);
    found.unwrap()["passed"].as_u64().unwrap() as usize
}

#[test]
fn coverage_names_what_nothing_reaches() {
    let sandbox = Sandbox::new();
    sandbox.ok("new suite --from reservation-replay");
    let settings = sandbox.read("suite/suite.yaml");
    sandbox.write("suite/suite.yaml", settings.split("variants:").next().unwrap());
    let steps = r#"submit("r1", create("x", A, 0, 5)); submit("r2", create("y", B, 0, 5))"#;
    sandbox.write("suite/traces.scn", format!("scenario only {{ family f; {steps} }}"));
    let coverage = sandbox.ok("coverage suite --json").json();
    assert_eq!(
        coverage["scenarios"],
        json!([{"pair_id": "only", "family": "f", "exposes": ["ignores-rooms"]}])
    );
    assert_eq!(coverage["unreached_operations"], json!(["replace", "cancel", "propose"]));
    assert_eq!(
        [&coverage["unexposed_mistakes"], &coverage["unreached_statuses"]]
            .map(|all| all.as_array().unwrap().len()),
        [8, 10]
    );
    sandbox.ok("build suite --out release");
    assert_eq!(sandbox.ok("coverage release --json").json(), coverage);

    let idle = Sandbox::with_suite(
        "contract c { state { n: int = 0 } } scenario undone { family f; set n = 1 then 0 }",
    );
    assert_holds(&idle.ok("coverage suite").stdout, &["scenarios that doing nothing would pass: undone"]);
}

#[test]
fn the_figures_of_a_skewed_release_are_those_of_its_rows() {
    let sandbox = walk();
    sandbox.ok("generate suite --count 300 --steps 8 --out release");
    let rows = sandbox.rows_with_steps("release");
    let at_home = rows.iter().filter(|(row, _)| row["expected_state"]["answer"] == true).count();
    assert!((1..30).contains(&at_home), "{at_home}");

    let coverage = sandbox.ok("coverage release --json").json();
    assert_eq!([&coverage["total"], &coverage["distinct"], &coverage["baselines"][0]["total"]], [300; 3]);
    assert_eq!(passed(&coverage, "commonest-answer"), 300 - at_home);
    assert_eq!(passed(&coverage, "do-nothing"), at_home);
    assert_eq!(passed(&coverage, "ignore-step"), at_home);
    assert_eq!(coverage["chance"], 0.5);
    assert_eq!(coverage["answers"][0]["question"], "home");
    assert_eq!(
        coverage["answers"][0]["commonest"],
        json!([{"answer": "false", "count": 300 - at_home}, {"answer": "true", "count": at_home}])
    );

    let mut matter = 0;
    for (_, steps) in &rows {
        let moves: Vec<i64> = steps.iter().filter_map(|step| step["args"]["n"].as_i64()).collect();
        let end: i64 = moves.iter().sum();
        matter += moves.iter().filter(|&&one| (end == 0) != (end - one == 0)).count();
    }
    assert_eq!(
        [&coverage["steps_that_matter"]["matter"], &coverage["steps_that_matter"]["tried"]],
        [matter, 2100]
    );

    let share = format!("{:.1}%", (300 - at_home) as f64 / 3.0);
    assert_holds(
        &sandbox.ok("coverage release").stdout,
        &[
            &format!("giving the commonest answer passes {share}; chance is 50.0%"),
            &format!("answers to `home`: 2 different in 300 scenarios\n   {share}  false"),
            &format!("({matter} of 2100 tried)"),
        ],
    );
}

#[test]
fn a_renamed_scenario_is_no_new_problem() {
    let sandbox = Sandbox::with_suite(
        r#"contract c { symbol Tag; state { tags: set<Tag> = [] } }
        scenario first { family f; add tags "a"; add tags "b"; remove tags "a" }
        scenario renamed { family g; add tags "y"; add tags "x"; remove tags "y" }
        scenario other { family f; add tags "a"; add tags "b"; remove tags "b" }"#,
    );
    assert_eq!(sandbox.ok("coverage suite --json").json()["distinct"], 2);
    assert_holds(
        &sandbox.ok("coverage suite").stdout,
        &["3 scenarios, 2 distinct problems", "mutants: none"],
    );
}

#[test]
fn a_large_release_leads_with_the_summary_and_a_small_one_with_the_matrix() {
    let sandbox = Sandbox::new();
    for count in [100, 101] {
        sandbox.ok(&format!("generate ledger@1.0.0 --count {count} --steps 4 --format jsonl --out r{count}"));
    }
    let first_id = text(&sandbox.rows("r100")[0]["pair_id"]).to_string();
    let small = sandbox.ok("coverage r100").stdout;
    assert!(small.lines().nth(1).unwrap().starts_with(&first_id), "{small}");
    let large = sandbox.ok("coverage r101").stdout;
    assert!(large.starts_with("101 scenarios, ") && !large.contains(&first_id), "{large}");
    for printed in [small, large] {
        assert_holds(
            &printed,
            &["best baseline: ", "mutants: ", "expires-late", "operations that nothing uses"],
        );
    }
    assert_eq!(sandbox.ok("coverage r101 --json").json()["scenarios"].as_array().unwrap().len(), 101);
}

#[test]
fn the_output_does_not_depend_on_threads() {
    let sandbox = walk();
    sandbox.ok("generate suite --count 2500 --steps 5 --format jsonl --out release");
    let alone = sandbox.ok("coverage release --json --jobs 1");
    assert_eq!(alone.stdout, sandbox.ok("coverage release --json --jobs 5").stdout);
    assert_eq!(
        [&alone.json()["baselines"][1]["total"], &alone.json()["steps_that_matter"]["scenarios"]],
        [2500, 1000]
    );
    assert_holds(&sandbox.ok("coverage release").stdout, &["of 4000 tried in the first 1000 scenarios"]);
}
