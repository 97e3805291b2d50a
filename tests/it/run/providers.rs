//! Replies and errors in the shapes that real providers give them.

use std::time::Duration;

use serde_json::{Value, json};

use super::mock::{Answer, completion, fails, http, ok, right};
use super::{Bench, OUT, ROWS};
use crate::support::{Output, assert_holds, text};

const ABORTS: [&str; 3] = ["abort", "insufficient_system_resource", "network_error"];

fn error(status: u16, headers: &[&str], body: Value) -> Answer {
    Answer::Bytes(http(status, headers, body.to_string()))
}

#[test]
fn an_aborted_reply_is_retried_and_then_a_failed_call() {
    let bench = Bench::new();
    let mock = bench.serve(|call, _| match (call.place, call.earlier) {
        (0..3, _) | (3..6, 0) => ok(completion("{\"half".into(), ABORTS[call.place % 3])),
        _ => right(call),
    });
    assert_holds(&bench.run(&mock, "--retries 2").with_status(0).stderr, &["3 failed calls"]);
    assert_eq!(mock.calls().len(), ROWS + 3 * 2 + 3);
    for (place, reason) in ABORTS.iter().enumerate() {
        assert_holds(text(&bench.record(place)["error"]), &[reason]);
        assert!(bench.record(place).get("response").is_none());
    }
    assert_eq!(bench.score()["verdicts"]["error"], 3);
}

#[test]
fn an_aborted_reply_that_was_stored_as_an_answer_is_asked_for_again() {
    let bench = Bench::new();
    bench.run(&bench.serve(|call, _| right(call)), "--concurrency 1").with_status(0);
    let mut records = bench.sandbox.jsonl(OUT);
    for (record, reason) in records.iter_mut().zip(ABORTS) {
        record["response"] = "{\"half".into();
        record["finish_reason"] = reason.into();
    }
    bench.sandbox.write_jsonl(OUT, records);
    let mock = bench.serve(|call, _| right(call));
    assert_holds(&bench.run(&mock, "").with_status(0).stderr, &["resuming: 33 of 36"]);
    assert_eq!(mock.places(), [0, 1, 2]);
    assert_eq!(bench.score()["passed"], ROWS);
}

#[test]
fn thinking_and_tool_calls_are_kept_and_a_filtered_reply_is_empty() {
    let bench = Bench::new();
    let calls = json!([{"id": "1", "type": "function", "function": {"name": "f", "arguments": "{}"}}]);
    let called = json!({"choices": [{"message": {"tool_calls": calls}, "finish_reason": "tool_calls"}]});
    let mock = bench.serve(move |call, _| match call.place {
        0 => {
            let thinking = json!({"type": "thinking", "thinking": [{"type": "text", "text": "hm"}]});
            let answer = json!({"type": "text", "text": call.row["expected_state"].to_string()});
            ok(completion(json!([thinking, answer]), "stop"))
        }
        1 => ok(called.to_string()),
        2 => ok(r#"{"choices": [{"index": 0, "finish_reason": "content_filter: PROHIBITED_CONTENT"}]}"#),
        _ => right(call),
    });
    assert_holds(&bench.run(&mock, "").with_status(0).stderr, &["0 failed calls"]);
    assert_eq!(mock.calls().len(), ROWS);
    assert_eq!(bench.record(0)["reasoning"], "hm");
    assert_eq!(bench.record(1)["tool_calls"], calls);
    assert_eq!(bench.record(2)["response"], "");
    assert_eq!(bench.record(2)["finish_reason"], "content_filter: PROHIBITED_CONTENT");
    assert_eq!(bench.score()["passed"], ROWS - 2);
}

#[test]
fn the_hint_for_a_refused_setting_can_be_followed() {
    let openai = |param: &str, message: &str| json!({"error": {"message": message, "param": param}});
    let tokens = "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.";
    let other_name = r#"--extra-body {"max_completion_tokens":64}"#;
    let gemini = json!([{"error": {"code": 400, "message": "Unknown name \"seed\": Cannot find field."}}]);
    let mistral = json!({"message": {"detail": [{"type": "extra_forbidden", "loc": ["body", "seed"]}]}});
    let relayed = json!({"error": {"message": "Provider error", "metadata": {"raw": "no `top_k` here"}}});
    for (field, status, body, flags, hint, mended) in [
        (
            "max_tokens",
            400,
            openai("max_tokens", tokens),
            "--max-tokens 64",
            r#"'{"max_completion_tokens":64}'"#,
            other_name,
        ),
        ("stop", 400, openai("stop", "Not with this model."), "--stop x", "leave out `--stop`", ""),
        (
            "temperature",
            400,
            openai("temperature", "Only 1, with any seed."),
            "",
            "`--no-temperature`",
            "--no-temperature",
        ),
        ("seed", 400, gemini, "", "`--no-seed`", "--no-seed"),
        ("seed", 422, mistral, "--seed 4", "`--no-seed` in place of `--seed`", "--no-seed"),
        ("seed", 400, json!({"error": "Seed must be positive but seed = 0"}), "", "`--seed 1`", "--seed 1"),
        (
            "response_format",
            400,
            openai("", "no response_format"),
            "--json-mode",
            "leave out `--json-mode`",
            "",
        ),
        ("top_k", 400, relayed, r#"--extra-body {"top_k":2}"#, "`--extra-body`", ""),
    ] {
        let bench = Bench::new();
        let mock = bench.serve(move |call, _| match call.body.get(field) {
            Some(value) if value != 1 => error(status, &[], body.clone()),
            _ => right(call),
        });
        let told = bench.run(&mock, flags).with_status(1).stderr;
        assert_holds(&told, &[&format!("refuses this `{field}`"), hint]);
        assert_eq!(told.matches("refuses this").count(), 1, "{told}");
        assert_holds(&bench.run(&mock, mended).with_status(0).stderr, &["starting afresh"]);
        assert_eq!(bench.score()["passed"], ROWS);
    }
}

#[test]
fn a_run_that_ends_with_a_refused_setting_gives_the_hint_too() {
    let bench = Bench::new();
    let mock = bench.serve(|call, _| match call.place {
        5 => fails(400, &[], "'max_tokens' or 'max_completion_tokens' is too large"),
        _ => right(call),
    });
    let told = bench.run(&mock, "--max-tokens 900").with_status(0).stderr;
    assert_holds(&told, &["lower `--max-tokens`", "another file with `--out`"]);
}

#[test]
fn a_file_with_no_answer_takes_another_model() {
    let bench = Bench::new();
    let mock =
        bench.serve(|call, _| if call.body["model"] == "m" { fails(400, &[], "no") } else { right(call) });
    bench.run(&mock, "").with_status(1);
    let other = format!("release --base-url {} --model other --out {OUT} --lang en", mock.url);
    Output::of(&mut bench.bare(&other)).with_status(0);
    let models: Vec<Value> = bench.sandbox.jsonl(OUT).iter().map(|record| record["model"].clone()).collect();
    assert_eq!(models, ["other"; ROWS / 3]);
    assert_eq!(bench.files_out(), ["responses.jsonl"]);
}

#[test]
fn an_error_is_shown_with_its_cause() {
    let bench = Bench::new();
    let relayed =
        |raw: Value| json!({"error": {"code": 403, "message": "Provider error", "metadata": {"raw": raw}}});
    let mock = bench.serve(move |call, _| match call.place {
        0 => error(403, &[], relayed("flagged".into())),
        1 => error(200, &[], relayed(r#"{"error": {"message": "flagged"}}"#.into())),
        2 => error(403, &[], relayed(json!({"message": "flagged"}))),
        3 => error(400, &[], json!([{"error": {"code": 400, "message": "too long"}}])),
        4 if call.earlier == 0 => error(200, &[], json!([{"error": {"code": 503, "message": "busy"}}])),
        _ => right(call),
    });
    bench.run(&mock, "").with_status(0);
    for place in 0..3 {
        assert_eq!(bench.record(place)["error"], "HTTP 403: Provider error (flagged)");
    }
    assert_eq!(bench.record(3)["error"], "HTTP 400: too long");
    assert_eq!(bench.score()["passed"], ROWS - 4);
}

#[test]
fn an_empty_balance_stops_the_run_and_a_held_one_does_not() {
    let bench = Bench::new();
    for (status, message) in [(400, "Your credit balance is too low to access the API."), (402, "pay up")] {
        let mock = bench.serve(move |_, _| fails(status, &[], message));
        assert_holds(&bench.run(&mock, "--concurrency 1").with_status(1).stderr, &[message, "out of credit"]);
        assert!(mock.calls().len() == 1 && bench.files_out().is_empty());
    }
    let mock = bench.serve(|call, _| match call.earlier {
        0 => fails(402, &["Retry-After: 0"], "too much is in flight"),
        _ => right(call),
    });
    bench.run(&mock, "").with_status(0);
    assert_eq!(bench.score()["passed"], ROWS);
}

#[test]
fn a_wait_may_come_in_milliseconds_or_in_the_body() {
    let bench = Bench::new();
    let mock = bench.serve(|call, _| match (call.place, call.earlier) {
        // The coarser header alone would stop the run.
        (0, 0) => fails(429, &["retry-after-ms: 300", "Retry-After: 86400"], "slow down"),
        (0, 1) => error(429, &[], json!([{"error": {"details": [{}, {"retryDelay": "0.3s"}]}}])),
        _ => right(call),
    });
    bench.run(&mock, "--concurrency 1").with_status(0);
    assert!(mock.calls()[..3].windows(2).all(|pair| pair[1].at - pair[0].at >= Duration::from_millis(300)));
}

#[test]
fn prompts_that_the_server_cut_get_a_warning() {
    let mut bench = Bench::new();
    bench.sandbox.ok("generate patch-contracts --count 12 --steps 5..60 --seed 1 --out release");
    bench.rows = bench.sandbox.rows("release");
    let tokens = |row: &Value| text(&row["prompt"]).len() / 3;
    let longest = bench.rows.iter().map(tokens).max().unwrap();
    for (context, evidence) in
        [(longest, None), (longest * 2 / 3, Some("in each of")), (128, Some("which has"))]
    {
        let mock = bench.serve(move |call, _| {
            let usage = json!({"prompt_tokens": tokens(&call.row).min(context)});
            ok(json!({"choices": [{"message": {"content": "{}"}}], "usage": usage}).to_string())
        });
        let told = bench.run(&mock, "").with_status(0).stderr;
        assert_eq!(
            told.contains("warning: the server seems to cut long prompts"),
            evidence.is_some(),
            "{told}"
        );
        assert_holds(&told, evidence.as_slice());
        std::fs::remove_file(bench.sandbox.path(OUT)).unwrap();
    }
}

#[test]
fn a_partial_message_beside_an_error_is_tried_again() {
    let bench = Bench::new();
    let mock = bench.serve(|call, _| {
        let choice = json!({"message": {"content": "{\"rou"}, "finish_reason": null, "error": {"code": 502}});
        if call.place == 3 && call.earlier == 0 {
            ok(json!({"choices": [choice]}).to_string())
        } else {
            right(call)
        }
    });
    Output::of(&mut bench.command(&mock, "")).with_status(0);
    assert_eq!(bench.sandbox.ok(&format!("score release {OUT} --json")).json()["passed"], ROWS);
}
