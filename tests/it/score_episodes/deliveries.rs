//! `score --against`: the loss between deliveries of the same scenarios.

use serde_json::{Value, json};

use super::*;

const DRAWING: &str = "generate suite --count 12 --steps 4";

/// The first `failing` episodes give up at once.
fn play(sandbox: &Sandbox, release: &str, model: &str, failing: usize) -> Vec<Value> {
    let mut records = solved(sandbox, release);
    records.iter_mut().for_each(|record| record["model"] = model.into());
    records[..failing].iter_mut().for_each(|record| record["messages"] = json!([says("No.")]));
    records
}

#[test]
fn deliveries_are_compared_as_runs_are() {
    let sandbox = cloakroom(&[]);
    for deliver in ["prompt", "turns", "tools"] {
        sandbox.ok(&format!("{DRAWING} --seed 1 --deliver {deliver} --out {deliver}"));
    }
    sandbox.respond("prompt", "prompt.jsonl", |row| row["expected_state"].to_string());
    sandbox.write_jsonl("turns.jsonl", play(&sandbox, "turns", "m", 2));
    sandbox.write_jsonl(
        "tools.jsonl",
        [play(&sandbox, "tools", "m", 9), play(&sandbox, "tools", "other", 0)].concat(),
    );
    let command = "score prompt prompt.jsonl --against turns turns.jsonl --against tools tools.jsonl";
    let report = sandbox.ok(&format!("{command} --json")).json();
    assert_eq!(report["passed"], 12);
    let deliveries = report["deliveries"].as_array().unwrap();
    let brief = |one: &Value| json!([one["a"], one["b"], one["b_run"], one["a_passed"], one["b_passed"]]);
    assert_eq!(
        deliveries.iter().map(brief).collect::<Value>(),
        json!([
            ["prompt", "turns", "m", 12, 10],
            ["prompt", "tools", "m", 12, 3],
            ["prompt", "tools", "other", 12, 12],
            ["turns", "tools", "m", 10, 3],
        ])
    );
    // The same verdicts, as two runs on one release.
    let within = &sandbox.ok("score tools tools.jsonl --json").json()["comparisons"][0];
    let between = &deliveries[1];
    assert_eq!((&between["difference"], &between["p"]), (&json!(0.75), &within["p"]));
    assert_eq!(between["low"].as_f64(), within["high"].as_f64().map(|high| -high));

    let printed = sandbox.ok(&format!("{command} --html report.html")).stdout;
    assert_holds(&printed, &["`turns` (m) less `tools` (m)", "83.3% : 25.0%", "+58.3"]);
    assert_holds(&sandbox.read("report.html"), &[r#""deliveries":[{"a":"prompt","b":"turns""#]);
    sandbox.refused(&format!("{command} --html turns/report.html"), &["inside the release's folder"]);
}

#[test]
fn a_void_run_is_compared_with_no_other_delivery() {
    let sandbox = cloakroom(&[]);
    sandbox.replace("suite/suite.yaml", "languages:", "failed_calls: void\nlanguages:");
    sandbox.ok("build suite --deliver tools --out tools");
    sandbox.ok("build suite --deliver tools --steps-per-turn 2 --out pairs");
    let mut records = solved(&sandbox, "pairs");
    records[0]["error"] = "timeout".into();
    sandbox.write_jsonl("pairs.jsonl", records);
    let report = report(&sandbox, "--against pairs pairs.jsonl tools", solved(&sandbox, "tools"));
    let between = &report["deliveries"][0];
    assert_eq!(between["b"], "tools, 2 steps a turn");
    assert!(["difference", "p", "b_passed", "only_a_passes"].iter().all(|key| between[key].is_null()));
    assert!(sandbox.ok("score pairs pairs.jsonl --json").json()["calls"].is_null());
}

#[test]
fn releases_of_other_scenarios_are_not_compared() {
    let sandbox = cloakroom(&["turns"]);
    sandbox.write_jsonl("turns.jsonl", solved(&sandbox, "turns"));
    let refuses = |command: &str, problem: &str| {
        sandbox.ok(&format!("{command} --deliver tools --out other"));
        sandbox
            .refused("score turns turns.jsonl --against other turns.jsonl", &["cannot be compared", problem]);
    };
    refuses(DRAWING, "3 and 12 scenarios");
    refuses("generate suite --count 3 --steps 4", "one has `evening` where the other has `g-");
    sandbox.replace("suite/main.scn", r#"leave("Ann")"#, r#"leave("Cy")"#);
    refuses("build suite", "`evening` has other steps");
}
