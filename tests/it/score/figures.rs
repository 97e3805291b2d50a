//! Intervals, comparisons, pass^k, the length curve and the first wrong step.

use serde_json::{Value, json};

use super::right;
use crate::support::{Sandbox, assert_holds, text};

fn generated(suite: &str, count: usize, steps: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("generate {suite} --count {count} --steps {steps} --format jsonl --out release"));
    sandbox
}

/// Writes a run in which a row passes where `passes(scenario, language)` says so.
fn write_run(sandbox: &Sandbox, file: &str, model: Option<&str>, passes: impl Fn(usize, usize) -> bool) {
    let record = |(at, row): (usize, Value)| {
        let response = if passes(at / 3, at % 3) { right(&row) } else { "No.".into() };
        json!({"id": row["id"], "model": model, "response": response})
    };
    sandbox.write_jsonl(file, sandbox.rows("release").into_iter().enumerate().map(record));
}

#[track_caller]
fn assert_near(found: &Value, expected: f64, within: f64) {
    assert!((found.as_f64().unwrap() - expected).abs() <= within, "{found} is not {expected}");
}

#[test]
fn where_rows_do_alike_the_interval_is_clopper_and_pearson_s() {
    let sandbox = generated("patch-contracts", 30, "3");
    for (passing, low, high) in
        [(30, 0.88430, 1.0), (29, 0.82783, 0.99916), (15, 0.31297, 0.68703), (0, 0.0, 0.11570)]
    {
        write_run(&sandbox, "run.jsonl", None, |scenario, _| scenario < passing);
        let report = sandbox.ok("score release run.jsonl --json").json();
        for interval in [&report["interval"], &report["by_language"]["zh"]] {
            assert_near(&interval["low"], low, 2e-5);
            assert_near(&interval["high"], high, 2e-5);
        }
    }
    write_run(&sandbox, "run.jsonl", None, |scenario, language| scenario + language > 0);
    let low = sandbox.ok("score release run.jsonl --json").json()["interval"]["low"].as_f64().unwrap();
    assert!((0.82783..0.88430).contains(&low), "{low}");
}

#[test]
fn the_interval_follows_the_spread_between_bases() {
    let sandbox = generated("patch-contracts", 2_400, "3");
    // In the second run a base's three rows take every pattern equally often, as independent ones would.
    write_run(&sandbox, "alike.jsonl", None, |scenario, _| scenario % 2 == 0);
    write_run(&sandbox, "apart.jsonl", None, |scenario, language| scenario >> language & 1 == 0);
    let report = sandbox.ok("score release alike.jsonl apart.jsonl --json").json();
    for (run, draws) in report["runs"].as_array().unwrap().iter().zip([2_400.0_f64, 7_200.0]) {
        assert_near(&run["interval"]["high"], 0.5 + 1.96 * (0.25 / draws).sqrt(), 3e-4);
        assert_eq!(run["interval"]["warning"], Value::Null);
    }
}

#[test]
fn variants_do_not_narrow_any_interval() {
    let sandbox = Sandbox::new();
    sandbox.ok("vary reservation-replay --transform rename --count 5 --out release");
    sandbox.respond("release", "all.jsonl", right);
    sandbox.respond("release", "none.jsonl", |_| String::new());
    let report = sandbox.ok("score release all.jsonl none.jsonl --json").json();
    let run = &report["runs"][0];
    assert_near(&run["interval"]["low"], 0.025_f64.powf(1.0 / 8.0), 1e-5);
    assert_eq!(run["by_language"]["en"]["low"], run["interval"]["low"]);
    for (family, estimate) in run["by_family"].as_object().unwrap() {
        let is_base = |row: &&Value| row["family"] == *family && row["transform"] == "identity";
        let bases = sandbox.rows("release").iter().filter(is_base).count() / 3;
        assert_near(&estimate["low"], 0.025_f64.powf(1.0 / bases as f64), 1e-5);
    }
    assert_near(&report["comparisons"][0]["p"], 2.0 / 256.0, 1e-7);
}

#[test]
fn each_two_runs_get_a_paired_difference() {
    let sandbox = generated("patch-contracts", 100, "3");
    write_run(&sandbox, "a.jsonl", None, |scenario, _| scenario < 60);
    write_run(&sandbox, "b.jsonl", None, |scenario, _| (12..62).contains(&scenario));
    let report = sandbox.ok("score release a.jsonl b.jsonl a.jsonl --json").json();
    let [ab, same, ba] = &report["comparisons"].as_array().unwrap()[..] else { panic!("{report}") };
    assert_eq!(json!([ab["a"], ab["b"], same["b"]]), json!(["a.jsonl", "b", "a.jsonl #2"]));
    assert_eq!(json!([ab["difference"], ab["only_a_passes"], ab["only_b_passes"]]), json!([0.1, 36, 6]));
    // McNemar's exact test of 12 bases against 2. Unpaired, 60 against 50 would be far from significant.
    assert_near(&ab["p"], 2.0 * (1.0 + 14.0 + 91.0) / 16_384.0, 1e-6);
    assert_near(&ab["low"], 0.02, 0.01);
    assert_near(&ab["high"], 0.185, 0.01);
    assert_eq!(json!([ba["difference"], ba["p"]]), json!([-0.1, ab["p"]]));
    assert_near(&ba["high"], -ab["low"].as_f64().unwrap(), 1e-9);
    assert_eq!(json!([same["difference"], same["p"]]), json!([0.0, 1.0]));
    assert_near(&same["high"], 1.0 - 0.025_f64.powf(0.01), 1e-5);
    assert_eq!(report["repeats"], json!([]));
    assert_holds(
        &sandbox.ok("score release a.jsonl ./a.jsonl").stderr,
        &["warning: this file is named twice"],
    );
    let printed = sandbox.ok("score release a.jsonl b.jsonl").stdout;
    assert_holds(
        printed.lines().find(|line| line.contains("a less b")).unwrap(),
        &["+10.0", "0.013", "36 : 6"],
    );
}

#[test]
fn a_loss_in_one_language_on_every_base_is_significant() {
    let sandbox = Sandbox::with_release("patch-contracts");
    write_run(&sandbox, "a.jsonl", None, |_, _| true);
    write_run(&sandbox, "b.jsonl", None, |_, language| language != 1);
    let comparison = &sandbox.ok("score release a.jsonl b.jsonl --json").json()["comparisons"][0];
    assert_near(&comparison["p"], 2.0 / 4_096.0, 1e-8);
    assert!(
        comparison["low"].as_f64() > Some(0.0) && comparison["high"].as_f64() > Some(0.4),
        "{comparison}"
    );
}

#[test]
fn repeats_of_one_model_give_pass_k() {
    let sandbox = Sandbox::with_release("patch-contracts");
    // A quarter of the scenarios pass in three runs, a quarter in two, and a quarter in one.
    for run in 0..3 {
        write_run(&sandbox, &format!("{run}.jsonl"), Some("m"), |scenario, _| scenario % 4 > run);
    }
    write_run(&sandbox, "other.jsonl", Some("other"), |_, _| true);
    let command = "score release 0.jsonl other.jsonl 1.jsonl 2.jsonl";
    let report = sandbox.ok(&format!("{command} --json")).json();
    let [repeats] = &report["repeats"].as_array().unwrap()[..] else { panic!("{report}") };
    assert_eq!(repeats["runs"], json!(["m (0.jsonl)", "m (1.jsonl)", "m (2.jsonl)"]));
    for (k, rate) in [0.5, (1.0 + 1.0 / 3.0) / 4.0, 0.25].into_iter().enumerate() {
        assert_eq!(repeats["pass_k"][k]["k"], k + 1);
        assert_near(&repeats["pass_k"][k]["rate"], rate, 1e-12);
    }
    assert_holds(&sandbox.ok(command).stdout, &["pass^2  33.3%", "pass^3  25.0%"]);
}

#[test]
fn the_length_curve_follows_the_data_and_finds_the_half() {
    let sandbox = generated("patch-contracts", 400, "21..50");
    let rows = sandbox.rows_with_steps("release");
    let curve = |passes: &dyn Fn(usize, usize) -> bool| {
        write_run(&sandbox, "run.jsonl", None, |scenario, _| passes(scenario, rows[3 * scenario].1.len()));
        sandbox.ok("score release run.jsonl --json").json()["length_curve"].take()
    };
    let cliff = curve(&|_, steps| steps <= 33);
    assert_eq!(json!([cliff["half_length"], cliff["half_lies"]]), json!([33.5, "within"]));
    assert_holds(&sandbox.ok("score release run.jsonl").stdout, &["accuracy falls to half at", "33.5 steps"]);
    let bins = cliff["bins"].as_array().unwrap();
    assert_eq!(json!([bins.len(), bins[0]["from"], bins[9]["to"]]), json!([10, 21, 50]));
    for bin in bins {
        let lengths = bin["from"].as_u64().unwrap() as usize..=bin["to"].as_u64().unwrap() as usize;
        let inside = || rows.iter().filter(|(_, steps)| lengths.contains(&steps.len()));
        assert_eq!(bin["total"], inside().count());
        assert_eq!(bin["passed"], inside().filter(|(_, steps)| steps.len() <= 33).count());
        assert!((60..200).contains(&inside().count()) && bin["low"].as_f64() < bin["high"].as_f64(), "{bin}");
    }
    // The share that passes falls in a straight line, from all at 20 steps to none at 52.
    assert_near(&curve(&|scenario, steps| scenario * 13 % 32 >= steps - 20)["half_length"], 36.0, 3.0);
    // Perfect at the shortest length and hopeless at the longest, but on the whole rising.
    let rising = curve(&|_, steps| steps == 21 || (26..50).contains(&steps));
    assert_eq!(json!([rising["half_length"], rising["half_lies"]]), json!([null, "unclear"]));
    for (passes, lies) in [(true, "beyond"), (false, "below")] {
        let flat = curve(&|_, _| passes);
        assert_eq!(json!([flat["half_length"], flat["half_lies"]]), json!([null, lies]));
    }
}

#[test]
fn first_wrong_steps_are_counted_among_the_replies_that_got_there() {
    let sandbox = generated("reservation-replay", 8, "20");
    let mut at = 0..;
    sandbox.respond("release", "run.jsonl", |row| {
        let mut answer = row["expected_state"].clone();
        match at.next().unwrap() % 4 {
            0 => answer["decisions"][2]["request"] = json!("other"),
            1 => answer["decisions"][16]["request"] = json!("other"),
            2 => return "No.".into(),
            _ => {}
        }
        answer.to_string()
    });
    let figures = sandbox.ok("score release run.jsonl --json").json()["first_wrong_step"].take();
    assert_eq!(json!([figures["responses"], figures["median"]]), json!([12, 3]));
    assert_eq!(figures["bins"][1], json!({"from": 3, "to": 4, "responses": 6, "reached": 18}));
    assert_eq!(figures["bins"][8], json!({"from": 17, "to": 18, "responses": 6, "reached": 12}));
    assert_holds(
        &sandbox.ok("score release run.jsonl").stdout,
        &["first wrong step", "6/12  50.0%", "step 3"],
    );
}

#[test]
fn a_void_run_has_no_rate_anywhere() {
    let sandbox = Sandbox::with_release("reservation-replay");
    write_run(&sandbox, "whole.jsonl", Some("m"), |_, _| true);
    let mut records = sandbox.jsonl("whole.jsonl");
    records[5]["error"] = json!("timeout");
    sandbox.write_jsonl("void.jsonl", records);
    let report = sandbox.ok("score release void.jsonl whole.jsonl --json").json();
    fn assert_withheld(figures: &Value) {
        for (key, value) in figures.as_object().into_iter().flatten() {
            let is_figure =
                ["passed", "low", "high", "p", "difference", "rate", "length_curve"].contains(&&**key);
            assert!(!is_figure || value.is_null(), "{key} is {value}");
            assert_withheld(value);
        }
        figures.as_array().into_iter().flatten().for_each(assert_withheld);
    }
    [&report["runs"][0], &report["comparisons"], &report["repeats"]].into_iter().for_each(assert_withheld);
    assert_eq!(report["runs"][0]["by_language"]["en"]["total"], 12);
    assert_eq!(report["runs"][1]["by_language"]["en"]["passed"], 12);
    assert_eq!(text(&report["comparisons"][0]["b"]), "m (whole.jsonl)");
}

#[test]
fn results_keep_the_release_s_order_across_threads_and_so_does_the_first_fault() {
    let sandbox = generated("patch-contracts", 700, "2");
    let rows = sandbox.rows("release");
    write_run(&sandbox, "run.jsonl", None, |scenario, language| (scenario + language) % 5 > 0);
    let mut records = sandbox.jsonl("run.jsonl");
    records.sort_by_key(|record| text(&record["id"]).to_string());
    sandbox.write_jsonl("run.jsonl", records.clone());
    let report = sandbox.ok("score release run.jsonl --json").json();
    for (at, (row, result)) in rows.iter().zip(report["results"].as_array().unwrap()).enumerate() {
        assert_eq!((&result["id"], result["verdict"] == "pass"), (&row["id"], (at / 3 + at % 3) % 5 > 0));
    }
    let is_late = |record: &&mut Value| rows[900..].iter().any(|row| row["id"] == record["id"]);
    records.iter_mut().filter(is_late).for_each(|record| record["prompt_sha256"] = json!("stale"));
    sandbox.write_jsonl("run.jsonl", records);
    sandbox.refused(
        "score release run.jsonl",
        &[&format!("`{}` answers another prompt", text(&rows[900]["id"]))],
    );
}
