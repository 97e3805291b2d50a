//! Servers that fail in the middle of an episode, and runs that are resumed.

use std::process::Stdio;

use serde_json::json;

use super::cloakroom::Attendant::Careful;
use super::cloakroom::{EPISODES, bench};
use super::roles;
use crate::run::mock::{Answer, fails, http, ok, says, stalls};
use crate::run::resume::Running;
use crate::run::{Bench, OUT};
use crate::support::{assert_holds, text};

/// Resumes to the end, and gives the episodes that were played.
fn finish(bench: &Bench) -> Vec<usize> {
    let mock = bench.serve(|call, _| Careful.answer(call));
    bench.run(&mock, "").with_status(0);
    assert_eq!(bench.score()["passed"], EPISODES);
    let mut places = mock.places();
    places.dedup();
    places
}

#[test]
fn a_retry_repeats_one_request() {
    let bench = bench("--deliver tools");
    let mock = bench.serve(|call, _| match call.earlier {
        2 => fails(429, &["retry-after-ms: 1"], "slow down"),
        3 => ok(r#"{"choices": [{"message": {"content": "{"}, "finish_reason": "abort"}]}"#),
        _ => Careful.answer(call),
    });
    bench.run(&mock, "").with_status(0);
    let calls: Vec<_> = mock.calls().into_iter().filter(|call| call.place == 0).collect();
    assert!(calls.len() == 10 && calls[2].body == calls[4].body);
    assert_eq!(bench.record(0)["requests"], 8);
    assert_eq!(bench.score()["passed"], EPISODES);
}

#[test]
fn a_failed_call_is_no_failure_of_the_model_and_its_episode_is_played_again() {
    for deliver in ["turns", "tools"] {
        let bench = bench(&format!("--deliver {deliver}"));
        let mock = bench.serve(|call, _| match (call.place, call.earlier) {
            (1, 2..) => fails(500, &[], "oops"),
            (2, 3) => fails(400, &[], "the request exceeds the available context size"),
            _ => Careful.answer(call),
        });
        let output = bench.run(&mock, "--retries 1 --concurrency 1").with_status(0);
        assert_holds(&output.stderr, &["2 of 4 episodes played, 2 failed calls", "a longer context"]);
        assert_eq!(bench.record(1)["error"], "HTTP 500: oops (in request 3 of the episode)");
        assert!(bench.record(1).get("messages").is_none());
        let verdicts = &bench.score()["verdicts"];
        assert!(verdicts["error"] == 2 && verdicts["pass"] == 2);
        assert_eq!(finish(&bench), [1, 2]);
    }
}

#[test]
fn an_episode_that_was_lost_before_a_call_failed_gets_no_second_chance() {
    let bench = bench("--deliver turns");
    let mock =
        bench.serve(|call, _| if call.earlier == 0 { says("Hello!") } else { fails(400, &[], "too long") });
    assert_holds(
        &bench.run(&mock, "").with_status(0).stderr,
        &["4 episodes that the model had already failed"],
    );
    assert_holds(text(&bench.record(0)["ended_early"]), &["too long"]);
    assert_eq!(bench.score()["verdicts"]["parse"], EPISODES);
    bench.run(&mock, "").with_status(0);
    assert_eq!(mock.calls().len(), 2 * EPISODES);
}

#[test]
fn a_kill_loses_only_the_episodes_under_way() {
    let bench = bench("--deliver tools");
    let mock = bench
        .serve(|call, _| if call.place >= 2 && call.earlier == 3 { stalls() } else { Careful.answer(call) });
    let running = Running(bench.command(&mock, "--concurrency 2").stderr(Stdio::null()).spawn().unwrap());
    mock.wait_for(2 * 8 + 2 * 4);
    drop(running);
    assert_eq!(bench.sandbox.jsonl(OUT).len(), 2);
    assert_eq!(finish(&bench), [2, 3]);
}

#[test]
fn a_run_that_stops_stores_nothing_of_the_episodes_under_way() {
    let bench = bench("--deliver tools");
    let mock = bench.serve(|call, log| match (call.place, call.earlier) {
        (1, 3) => fails(503, &["Retry-After: 600"], "busy"),
        (2, 0) => {
            log.wait_for(8 + 4 + 1);
            fails(401, &[], "the key has expired")
        }
        // The wait that is asked for holds back every call, so the third episode must have begun before it.
        (1, 2) => {
            log.wait_for(8 + 3 + 1);
            Careful.answer(call)
        }
        _ => Careful.answer(call),
    });
    let output = bench.run(&mock, "--concurrency 2").with_status(1);
    assert_holds(
        &output.stderr,
        &["the key has expired", "stopped early: 1 of 4 episodes played, 0 failed calls"],
    );
    assert_eq!(finish(&bench), [1, 2, 3]);
}

#[test]
fn the_file_of_another_delivery_is_refused_untouched() {
    let bench = bench("--deliver tools");
    finish(&bench);
    let refused = |flags: &str, difference: &str| {
        bench.sandbox.ok(&format!("build suite --out other {flags}"));
        bench.assert_refused("other", "--model m", &[difference, "the file is untouched"]);
    };
    refused("", r#"`deliver` set to `"tools"`, and this run has `"prompt"`"#);
    refused("--deliver turns", "`deliver` set to");
    refused("--deliver tools --steps-per-turn 2", "`steps_per_turn` set to `1`");
    refused("--deliver tools --calls-per-turn 9", "`calls_per_turn` set to `50`");
    bench.sandbox.replace("suite/templates/en.yaml", "Gives a guest", "Hands a guest");
    refused("--deliver tools", "the messages or tools of `ann-en` have changed");
}

#[test]
fn the_file_of_other_shots_is_refused_untouched() {
    let bench = bench("--shots 1");
    finish(&bench);
    let refused = |flags: &str, difference: &str| {
        bench.sandbox.ok(&format!("build suite --out other {flags}"));
        bench.assert_refused("other", "--model m", &[difference]);
    };
    refused("--shots 2", "`shots` set to `1`");
    refused("--shots 1 --system", "`system` set to `false`");
    bench.sandbox.replace(
        "suite/main.scn",
        r#""pia", "quin", "ros", "sam""#,
        r#""tam", "uma", "vic", "wes""#,
    );
    refused("--shots 1", "the messages or tools of `ann-en` have changed");
}

fn groq_refuses(written: &str) -> Answer {
    let error = json!({"message": "Tool call validation failed", "code": "tool_use_failed", "failed_generation": written});
    Answer::Bytes(http(400, &[], json!({"error": error}).to_string()))
}

#[test]
fn a_call_that_the_server_refuses_and_hands_back_gets_its_error_result() {
    let bench = bench("--deliver tools");
    let mock = bench.serve(|call, _| match call.earlier {
        0 => groq_refuses(r#"<function=assign>{"guest": "ann", "number": 7}</function>"#),
        1 => groq_refuses(r#"{"name": "look", "arguments": {}}"#),
        _ => Careful.answer(call),
    });
    bench.run(&mock, "").with_status(0);
    let stored = &bench.record(0)["messages"];
    assert!(roles(stored).starts_with("uatatatata"));
    assert_holds(text(&stored[2]["content"]), &["{\"error\"", "number"]);
    assert_holds(text(&stored[4]["content"]), &["no tool `look`"]);
    assert_eq!(bench.score()["passed"], EPISODES);
}

#[test]
fn output_that_the_server_cannot_parse_is_retried_and_is_then_a_failed_call() {
    let bench = bench("--deliver tools");
    let mock = bench.serve(|call, _| match call.place {
        0 => groq_refuses("assign{guest"),
        1 => Answer::Bytes(http(500, &[], r#"{"error": "error parsing tool call: raw='{', err=unexpected end"}"#)),
        2 => fails(500, &[], "Failed to parse input at pos 0: <tool_call>{"),
        _ => ok(r#"{"choices": [{"message": {}, "finish_reason": "function_call_filter: MALFORMED_FUNCTION_CALL"}]}"#),
    });
    assert_holds(
        &bench.run(&mock, "--retries 1").with_status(0).stderr,
        &["4 failed calls", "its parser's fault"],
    );
    assert_eq!(mock.calls().len(), 2 * EPISODES);
    for place in 0..EPISODES {
        assert_holds(text(&bench.record(place)["error"]), &["a tool call that the server could not read"]);
    }
}

#[test]
fn a_server_without_tools_gets_a_hint() {
    let bench = bench("--deliver tools");
    let mock = bench.serve(|_, _| fails(400, &[], "registry.ollama.ai/library/gemma does not support tools"));
    assert_holds(&bench.run(&mock, "").with_status(0).stderr, &["use a model that can call tools"]);
}
