//! Models that send anything at all, through a server that takes back only a sound history.

use serde_json::{Value, json};

use super::cloakroom::Attendant::Careful;
use super::cloakroom::{bench_of, calling, strictly, tool_call};
use crate::run::mock::{Answer, completion, ok, says, sends};
use crate::run::{Bench, OUT};
use crate::support::{assert_holds, text};

/// One episode for each reply. It comes first, and then the attendant takes over.
fn play(flags: &str, first_replies: Vec<Answer>) -> Bench {
    let scenario = |at| format!("scenario s{at:02} {{ family f; arrive(\"g{at}\"); arrive(\"zoe\") }}\n");
    let bench = bench_of(&(0..first_replies.len()).map(scenario).collect::<String>(), flags);
    let mock = bench.serve(move |call, _| match (call.earlier, &first_replies[call.place]) {
        (0, Answer::Bytes(bytes)) => Answer::Bytes(bytes.clone()),
        _ => Careful.answer(call),
    });
    let output = bench.run(&mock, "").with_status(0);
    assert!(
        output.stderr.contains(" 0 failed calls") && !output.stderr.contains("ended early"),
        "{}",
        output.stderr
    );
    bench
}

#[test]
fn a_bad_call_gets_an_error_result_and_the_episode_goes_on() {
    let assign = |arguments: Value| tool_call("abcdefghi", "assign", arguments);
    let bad_calls = [
        tool_call("abcdefghi", "no such tool!", "{}"),
        tool_call("abcdefghi", &"n".repeat(10_000), "{}"),
        assign(r#"{"guest": "g", "numb"#.into()),
        assign(r#"{"guest": "\ud83d", "number": 1}"#.into()),
        assign(r#"{"guest": "g", "number": 1e999}"#.into()),
        assign("[".repeat(10_000).into()),
        assign(json!({"guest": "g".repeat(1 << 20), "number": 1}).to_string().into()),
        assign("[1]".into()),
        assign(json!({"guest": "g", "number": 4})),
        assign(json!(7)),
        assign(Value::Null),
        json!({"function": "assign"}),
        json!({"type": "custom", "id": 7}),
        Value::Null,
    ];
    let count = bad_calls.len();
    let bench = play("--deliver tools", bad_calls.map(|call| sends(calling([call]))).into());
    for place in 0..count {
        let result = &bench.record(place)["messages"][2]["content"];
        assert!(text(result).starts_with("{\"error\": ") && text(result).len() < 1000, "{place}: {result}");
    }
    assert!(bench.sandbox.read(OUT).len() < 1 << 20);
    assert_eq!(bench.score()["passed"], count);
}

#[test]
fn a_call_in_an_odd_form_is_run() {
    let look = |id: Value, arguments: Value| tool_call(id, "list_pegs", arguments);
    let with_content =
        |content: Value| json!({"content": content, "tool_calls": [look(Value::Null, "{}".into())]});
    let messages = [
        calling([look(Value::Null, "".into()), look("".into(), json!({})), look(7.into(), Value::Null)]),
        calling([look("abcdefghi".into(), "{}".into()), look("abcdefghi".into(), "{}".into())]),
        json!({"tool_calls": look("abcdefghi".into(), "{}".into())}),
        with_content(r#"{"result": "FULL"}"#.into()),
        with_content("".into()),
        with_content(
            json!([{"type": "thinking", "thinking": "Hm."}, {"type": "text", "text": "One moment."}]),
        ),
    ];
    let count = messages.len();
    let bench = play("--deliver tools", messages.map(sends).into());
    for place in 0..count {
        assert_eq!(bench.record(place)["messages"][2]["content"], "[]", "{place}");
    }
    assert_eq!(bench.score()["passed"], count);
}

#[test]
fn a_reply_that_is_no_answer_gets_a_verdict_and_all_turns_are_still_played() {
    let replies = vec![
        ok(completion(Value::Null, "stop")),
        says(" \n"),
        ok(completion("{\"result\": \"HU".into(), "length")),
        ok(r#"{"choices": [{"message": {"content": "{\"result\": \"\ud83d\"}"}}]}"#),
        ok(r#"{"choices": [{"finish_reason": "content_filter"}]}"#),
        sends(json!({"content": null, "refusal": "No.", "tool_calls": []})),
        sends(calling([tool_call("abcdefghi", "list_pegs", "{}")])),
        says(&"Hm. ".repeat(500_000)),
    ];
    let count = replies.len();
    let bench = play("--deliver turns", replies);
    assert!((0..count).all(|place| bench.record(place)["requests"] == 3));
    assert!(bench.sandbox.read(OUT).len() < 100_000);
    let score = bench.score();
    assert_eq!(score["verdicts"]["parse"], count);
    assert_eq!(score["failures"][2]["format"], "cut_off");
}

#[test]
fn endless_calls_end_at_the_bound() {
    let scenarios = r#"scenario a { family f; arrive("ann") }
                       scenario b { family f; arrive("bob") }"#;
    let bench = bench_of(scenarios, "--deliver tools --calls-per-turn 5");
    let mock = bench.serve(|call, _| {
        let at_once = if call.place == 0 { 1 } else { 5_000 };
        strictly(call, || sends(calling(vec![tool_call("abcdefghi", "list_pegs", "{}"); at_once])))
    });
    bench.run(&mock, "").with_status(0);
    assert_eq!([&bench.record(0)["requests"], &bench.record(1)["requests"]], [6, 1]);
    assert!(bench.sandbox.read(OUT).len() < 10_000);
    let score = bench.score();
    assert_eq!(score["verdicts"]["parse"], 2);
    assert_holds(text(&score["failures"][1]["problem"]), &["more than 5 calls"]);
}

#[test]
fn an_episode_too_long_to_store_is_a_failed_call() {
    let bench =
        bench_of(r#"scenario s { family f; arrive("ann") }"#, "--deliver tools --calls-per-turn 1000");
    // Arguments of this size are kept whole.
    let reply = calling(vec![tool_call("abcdefghi", "assign", "x".repeat(60_000)); 150]);
    let mock = bench.serve(move |_, _| sends(reply.clone()));
    bench.run(&mock, "").with_status(0);
    assert_holds(text(&bench.record(0)["error"]), &["a history of over 16 MiB"]);
    assert_eq!(mock.calls().len(), 2);
}
