//! `run` on conversations, and on prompts with a system message or shots: what is sent, and what is stored.

mod cloakroom;
mod faults;
mod shrink;
mod unruly;

use serde_json::{Value, json};

use crate::run::OUT;
use crate::run::mock::{ok, sends};
use crate::support::{assert_holds, text};
use cloakroom::Attendant::{Careful, GivesASecondPeg};
use cloakroom::{EPISODES, bench, bench_of, messages};

fn roles(messages: &Value) -> String {
    messages.as_array().unwrap().iter().map(|message| &text(&message["role"])[..1]).collect()
}

#[test]
fn an_episode_with_tools_is_played_and_stored_as_one_line() {
    let bench = bench("--deliver tools");
    let mock = bench.serve(|call, _| Careful.answer(call));
    let output = bench.run(&mock, "").with_status(0);
    let summary = "32 requests, with 224 prompt tokens and 96 completion tokens";
    assert_holds(&output.stderr, &["4 of 4 episodes played, 0 failed calls", summary]);
    let row = &bench.rows[0];
    let first = mock.calls().into_iter().find(|call| call.place == 0).unwrap();
    let expected = json!({
        "model": "m", "temperature": 0, "seed": 0, "tools": bench.sandbox.json("release/tools.json")["en"],
        "messages": [{"role": "system", "content": row["preamble"]}, {"role": "user", "content": row["turns"][0]}],
    });
    assert_eq!(first.body, expected);
    let record = bench.record(0);
    assert_eq!(roles(&record["messages"]), "uatatauatatauata");
    assert_eq!(record["response"], r#"{"result":"HAS_ONE"}"#);
    assert_eq!([&record["requests"], &record["prompt_tokens"], &record["completion_tokens"]], [8, 56, 24]);
    assert_eq!(bench.score()["passed"], EPISODES);
}

#[test]
fn all_turns_are_played_without_tools_and_none_after_a_wrong_one_with_them() {
    let scenario = r#"scenario s { family f; arrive("ann"); arrive("ann"); arrive("bob") }"#;
    for (flags, played) in [("--deliver turns", "uauauaua"), ("--deliver tools", "uatatauatata")] {
        let bench = bench_of(scenario, flags);
        bench.run(&bench.serve(|call, _| GivesASecondPeg.answer(call)), "").with_status(0);
        assert_eq!(roles(&bench.record(0)["messages"]), played);
        let failure = &bench.score()["failures"][0];
        assert_eq!(failure["mistakes"], json!(["second-peg"]));
        assert_holds(text(&failure["problem"]), &["turn 2"]);
    }
}

#[test]
fn a_row_with_a_system_message_or_shots_sends_its_messages() {
    for (flags, sent) in [("--system", "su"), ("--shots 2", "uauau"), ("--system --shots 1", "suau")] {
        let bench = bench(flags);
        let mock = bench.serve(|call, _| Careful.answer(call));
        assert_holds(&bench.run(&mock, "").with_status(0).stderr, &["4 of 4 rows answered"]);
        assert_eq!(mock.places(), Vec::from_iter(0..EPISODES));
        for call in mock.calls() {
            assert_eq!(
                call.body,
                json!({"model": "m", "messages": call.row["messages"], "temperature": 0, "seed": 0})
            );
            assert_eq!(roles(&call.body["messages"]), sent);
        }
        assert_eq!(bench.score()["passed"], EPISODES);
    }
}

#[test]
fn the_stored_size_is_linear_in_the_turns() {
    let sizes = [10, 20, 30].map(|visits| {
        let scenario =
            format!("scenario s {{ family f\n{}}}", "arrive(\"a\"); leave(\"a\")\n".repeat(visits / 2));
        let bench = bench_of(&scenario, "--deliver tools");
        bench.run(&bench.serve(|call, _| Careful.answer(call)), "").with_status(0);
        assert_eq!(bench.record(0)["requests"], 3 * visits);
        bench.sandbox.read(OUT).len()
    });
    // A count may gain a digit.
    assert!((sizes[2] - sizes[1]).abs_diff(sizes[1] - sizes[0]) < 20, "{sizes:?}");
}

#[test]
fn what_a_provider_wants_back_is_sent_back_as_it_came() {
    let bench = bench("--deliver tools");
    let signature = json!({"google": {"thought_signature": "c2ln"}});
    let details = json!([{"type": "reasoning.encrypted", "data": "ZGF0YQ=="}]);
    let (own_signature, own_details) = (signature.clone(), details.clone());
    let mock = bench.serve(move |call, _| {
        let mut message = Careful.message(call);
        message["reasoning_content"] = "Hm.".into();
        message["reasoning_details"] = own_details.clone();
        if let Some(calls) = message.get_mut("tool_calls") {
            calls[0]["extra_content"] = own_signature.clone();
            calls[0]["id"] = format!("functions.f:{}", call.earlier).into();
        }
        sends(message)
    });
    bench.run(&mock, "").with_status(0);
    let last = mock.calls().into_iter().find(|call| call.earlier == 7).unwrap();
    for (at, message) in messages(&last).iter().filter(|message| message["role"] == "assistant").enumerate() {
        assert!(
            message["reasoning_content"] == "Hm." && message["reasoning_details"] == details,
            "{message}"
        );
        assert!(message.get("reasoning").is_none());
        if let Some(calls) = message.get("tool_calls") {
            assert!(calls[0]["extra_content"] == signature && calls[0]["id"] == format!("functions.f:{at}"));
        }
    }
    assert_eq!(bench.record(0)["messages"][1]["reasoning"], "Hm.");
    assert!(!bench.sandbox.read(OUT).contains("c2ln"));
}

#[test]
fn a_key_that_a_reply_quotes_is_neither_stored_nor_run() {
    const KEY: &str = "sk-0123456789abcdefghij";
    let bench = bench("--deliver tools");
    let mock = bench.serve(|call, _| match call.earlier {
        0 => sends(cloakroom::calling([
            cloakroom::tool_call(KEY, "assign", json!({"guest": KEY, "number": 3}).to_string()),
            cloakroom::tool_call("b", KEY, "{}"),
            cloakroom::tool_call("c", "list_pegs", "{}"),
        ])),
        _ => sends(json!({"content": KEY, "reasoning_content": KEY})),
    });
    let output =
        crate::support::Output::of(bench.command(&mock, "").env("OPENAI_API_KEY", KEY)).with_status(0);
    assert!(!bench.sandbox.read(OUT).contains(KEY) && !output.stderr.contains(KEY));
    assert_holds(text(&bench.record(0)["messages"][4]["content"]), &["[redacted]"]);
}

#[test]
fn extra_body_cannot_bring_tools_to_a_conversation() {
    let flags = r#"--extra-body {"tools":[]}"#;
    for deliver in ["turns", "tools"] {
        let bench = bench(&format!("--deliver {deliver}"));
        let mock = bench.serve(|call, _| Careful.answer(call));
        assert_holds(&bench.run(&mock, flags).with_status(2).stderr, &["cannot set `tools`"]);
        assert!(mock.calls().is_empty());
    }
}

#[test]
fn a_count_of_tokens_that_stops_growing_is_taken_for_a_cut() {
    let bench = bench("--deliver tools");
    let stderr_with = |counts: [u64; 8]| {
        let mock = bench.serve(move |call, _| {
            let choices = json!([{"message": Careful.message(call)}]);
            ok(json!({"choices": choices, "usage": {"prompt_tokens": counts[call.earlier]}}).to_string())
        });
        let _ = std::fs::remove_file(bench.sandbox.path(OUT));
        bench.run(&mock, "").with_status(0).stderr
    };
    // The count falls between turns, where the chat template drops the thinking.
    assert!(!stderr_with([900, 1500, 2000, 1000, 1600, 2100, 1100, 1700]).contains("warning"));
    let cut = stderr_with([900, 950, 1000, 1020, 1010, 1015, 1005, 1020]);
    assert_holds(
        &cut,
        &["seems to cut long conversations", "1005 tokens in turn 3", "1020 in an earlier turn"],
    );
}
