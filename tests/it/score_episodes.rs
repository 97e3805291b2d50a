//! `score` on stored episodes: the verdicts, and the figures. `tests/browser` tries what the page shows of them.

mod deliveries;
mod files;

use serde_json::{Value, json};

use crate::support::{Sandbox, assert_holds, text};

/// With the cloakroom in `suite/`, and its release in a folder named for each delivery.
fn cloakroom(deliveries: &[&str]) -> Sandbox {
    let sandbox = Sandbox::with_copy_in("suite", "tests/scorers/cloakroom");
    for deliver in deliveries {
        sandbox.ok(&format!("build suite --deliver {deliver} --out {deliver}"));
    }
    sandbox
}

fn says(content: &str) -> Value {
    json!({"role": "assistant", "content": content})
}

fn calls(name: &str, arguments: Value) -> Value {
    let call = json!({"id": "c", "type": "function", "function": {"name": name, "arguments": arguments.to_string()}});
    json!({"role": "assistant", "content": null, "tool_calls": [call]})
}

fn assigns(guest: &str, number: u8) -> Value {
    calls("assign", json!({"guest": guest, "number": number}))
}

/// A record for each row of a release in one language, with the whole transcript of its reference solution.
fn solved(sandbox: &Sandbox, release: &str) -> Vec<Value> {
    let record = |(row, case): (Value, Value)| {
        let mut messages = vec![json!({"role": "system", "content": row["preamble"]})];
        for (asked, turn) in row["turns"].as_array().unwrap().iter().zip(case["turns"].as_array().unwrap()) {
            messages.push(json!({"role": "user", "content": asked}));
            for call in turn["calls"].as_array().into_iter().flatten() {
                messages.push(calls(text(&call["name"]), call["arguments"].clone()));
                messages.push(
                    json!({"role": "tool", "tool_call_id": "c", "content": call["result"].to_string()}),
                );
            }
            messages.push(says(text(&turn["reply"])));
        }
        json!({"id": row["id"], "model": "m", "messages": messages})
    };
    sandbox
        .rows(release)
        .into_iter()
        .zip(sandbox.jsonl(&format!("{release}/cases.jsonl")))
        .map(record)
        .collect()
}

/// The reference solutions, but for these messages in the episode of `evening`.
fn with_evening(sandbox: &Sandbox, release: &str, messages: &[Value]) -> Vec<Value> {
    let mut records = solved(sandbox, release);
    assert_eq!(records[0]["id"], "evening-en");
    records[0]["messages"] = messages.into();
    records
}

fn report(sandbox: &Sandbox, arguments: &str, records: Vec<Value>) -> Value {
    sandbox.write_jsonl("episodes.jsonl", records);
    sandbox.ok(&format!("score {arguments} episodes.jsonl --json")).json()
}

const HUNG: &str = r#"{"result": "HUNG"}"#;
const HAS_ONE: &str = r#"{"result": "HAS_ONE"}"#;
const EVENING: &str = r#"{"pegs": [{"guest": "Bo", "number": 2}], "outcomes": ["HUNG", "HUNG", "HAS_ONE"]}"#;

/// It never looks, and so makes three calls where the reference makes seven.
fn thrifty_evening() -> Vec<Value> {
    let leaves = calls("clear", json!({"guest": "Ann"}));
    vec![assigns("Ann", 1), says(HUNG), assigns("Bo", 2), says(HUNG), leaves, says("{}"), says(HAS_ONE)]
}

#[test]
fn any_calls_that_reach_the_right_state_pass_and_are_counted() {
    let sandbox = cloakroom(&["tools"]);
    let mut evening = thrifty_evening();
    evening.insert(0, calls("open_door", json!({})));
    let report = report(&sandbox, "tools", with_evening(&sandbox, "tools", &evening));
    assert_eq!((&report["deliver"], &report["passed"]), (&json!("tools"), &json!(3)));
    let first = &report["results"][0];
    assert_eq!(["calls", "refused_calls", "reference_calls"].map(|key| &first[key]), [4, 1, 7]);
    assert_eq!(
        report["calls"],
        json!({"made": 10, "errors": 1, "reference": 13, "made_in_passes": 10, "reference_in_passes": 13})
    );
    assert_eq!(report["idle_scenarios"], 1);
    assert!(report["best_baseline"].is_null() && report["first_wrong_turn"].is_null());
    let printed = sandbox.ok("score tools episodes.jsonl").stdout;
    assert_holds(&printed, &["delivery: tools", "10 : 13", "without acting: 1 of 3"]);
    assert!(!printed.contains("baseline"), "{printed}");
}

#[test]
fn stored_results_are_not_trusted() {
    let sandbox = cloakroom(&["tools"]);
    let mut records = solved(&sandbox, "tools");
    let messages = records[1]["messages"].as_array_mut().unwrap();
    messages.iter_mut().filter(|one| one["role"] == "tool").for_each(|one| one["content"] = "a lie".into());
    // The result and the reply say that Bo has a peg, and the call gives him none.
    let messages = records[0]["messages"].as_array_mut().unwrap();
    *messages.iter_mut().find(|one| **one == assigns("Bo", 2)).unwrap() = assigns("Bo", 9);
    let report = report(&sandbox, "tools", records);
    assert_eq!([0, 1].map(|row| &report["results"][row]["verdict"]), ["value", "pass"]);
    assert_holds(text(&report["failures"][0]["problem"]), &["turn 2", "left the state as it was"]);
}

#[test]
fn the_first_wrong_turn_and_its_mistake_are_named() {
    let sandbox = cloakroom(&["tools"]);
    let evening = [assigns("Ann", 1), says(HUNG), assigns("Bo", 3), says(HUNG)];
    let report = report(&sandbox, "tools", with_evening(&sandbox, "tools", &evening));
    let failure = &report["failures"][0];
    assert_eq!((&failure["turn"], &failure["mistakes"]), (&json!(2), &json!(["highest-peg"])));
    assert_eq!(failure["reference_calls"], 4);
    assert_eq!(report["by_mistake"], json!([{"name": "highest-peg", "rule": "pegs", "responses": 1}]));
    let turns = &report["first_wrong_turn"];
    assert_eq!(turns["bins"][1], json!({"from": 2, "to": 2, "responses": 1, "reached": 2}));
    assert_eq!((&turns["median"], &report["first_wrong_step"]), (&json!(2), &Value::Null));
    let printed = sandbox.ok("score tools episodes.jsonl").stdout;
    assert_holds(&printed, &["first wrong turn", "evening-en [value] turn 2", "highest-peg (rule pegs)"]);

    let scores =
        scenc::Release::open(sandbox.path("tools")).unwrap().score(sandbox.path("episodes.jsonl")).unwrap();
    assert_eq!((scores[0].passed, scores[0].results[0].turn), (Some(2), Some(2)));
}

#[test]
fn each_turn_is_read_as_the_reading_says() {
    let sandbox = cloakroom(&["tools"]);
    let mut evening = thrifty_evening();
    evening[3] = says(&format!("<think>Peg 2.</think> Done: {HUNG}"));
    let records = with_evening(&sandbox, "tools", &evening);
    let strict = report(&sandbox, "tools", records.clone());
    let failure = &strict["failures"][0];
    assert_eq!((&failure["format"], &failure["turn"]), (&json!("reasoning"), &json!(2)));
    assert_eq!(strict["right_after_extraction"], 1);
    assert_eq!(report(&sandbox, "--read final tools", records)["passed"], 3);
}

#[test]
fn an_episode_that_stops_early_or_never_stops_fails() {
    let sandbox = cloakroom(&["tools"]);
    let endless = vec![calls("list_pegs", json!({})); 60];
    for (evening, format, turn) in
        [(&thrifty_evening()[..5], "unfinished", 3), (&[], "unfinished", 1), (&endless, "endless_calls", 1)]
    {
        let report = report(&sandbox, "tools", with_evening(&sandbox, "tools", evening));
        let failure = &report["failures"][0];
        assert_eq!([&failure["verdict"], &failure["format"]], ["parse", format]);
        assert_eq!(failure["turn"], turn);
    }
}

#[test]
fn a_right_last_answer_does_not_mend_a_wrong_turn() {
    let sandbox = cloakroom(&["turns"]);
    let evening = [HUNG, HUNG, "{}", HUNG, EVENING].map(says);
    let report = report(&sandbox, "turns", with_evening(&sandbox, "turns", &evening));
    assert_eq!([&report["passed"], &report["right_at_the_end"], &report["results"][0]["turn"]], [2, 1, 4]);
    assert!(report["calls"].is_null());
    assert_holds(&sandbox.ok("score turns episodes.jsonl").stdout, &["the last answer right  "]);
}

#[test]
fn a_baseline_is_shown_only_where_the_last_answer_decides() {
    let sandbox = cloakroom(&["turns"]);
    assert!(report(&sandbox, "turns", solved(&sandbox, "turns"))["best_baseline"].is_null());
    sandbox.replace("suite/main.scn", "  ask guests()\n}", "}");
    sandbox.ok("build suite --deliver turns --out traced");
    assert_eq!(report(&sandbox, "traced", solved(&sandbox, "traced"))["best_baseline"]["total"], 3);
}

#[test]
fn repeated_episodes_give_pass_k() {
    let sandbox = cloakroom(&["tools"]);
    sandbox.write_jsonl("first.jsonl", solved(&sandbox, "tools"));
    let report = report(&sandbox, "tools first.jsonl", with_evening(&sandbox, "tools", &[says(HUNG)]));
    let rates = [0, 1].map(|k| report["repeats"][0]["pass_k"][k]["rate"].as_f64().unwrap());
    assert_eq!(rates.map(|rate| (rate * 6.0).round()), [5.0, 4.0]);
}

#[test]
fn a_huge_episode_leaves_the_page_small() {
    let sandbox = cloakroom(&["tools"]);
    let mut evening = thrifty_evening();
    let noise = |at: u32| (0..8_000).map(|word| format!("{at}.{word}<")).collect::<String>();
    evening.splice(0..0, (0..45).map(|at| calls("list_pegs", noise(at).into())));
    *evening.last_mut().unwrap() = says("</script> the end");
    sandbox.write_jsonl("episodes.jsonl", with_evening(&sandbox, "tools", &evening));
    sandbox.ok("score tools episodes.jsonl --html report.html");
    let page = sandbox.read("report.html");
    assert!(page.len() < 700_000 && sandbox.read("episodes.jsonl").len() > 2_500_000, "{}", page.len());
    assert_holds(&page, &[r#"{"more_calls":4"#, r#"{"more_turns":2},{"turn":4}"#, r"\u003c/script> the end"]);
    assert_eq!(page.matches("</script>").count(), 2);
}
