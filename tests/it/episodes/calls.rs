//! Whatever a model sends gets a result or a verdict.

use scenc::Verdict;

use super::*;
use crate::support::assert_holds;

#[test]
fn a_bad_call_gives_an_error_changes_nothing_and_the_episode_goes_on() {
    let huge = json!({"owner": "x".repeat(70_000), "balance": 1}).to_string();
    let deep = "[".repeat(5_000);
    let bad = [
        ("open", r#"{"owner": "bo"}"#, "there is no tool `open`; the tools are `list_accounts`"),
        ("covers", r#"{"balance": 1, "amount": 1}"#, "there is no tool"),
        ("", "{}", "there is no tool"),
        ("put", r#"{"owner": "bo", "#, "not JSON"),
        ("put", r#"["bo", 10]"#, "must be a JSON object"),
        ("put", &deep, "not JSON"),
        ("put", &huge, "64 KiB"),
        ("put", r#"{"owner": "bo", "owner": "cy", "balance": 1}"#, "not JSON"),
        ("put", r#"{"owner": "bo"}"#, "`balance`: this key is missing"),
        ("put", r#"{"owner": "bo", "balance": 1, "force": true}"#, "`force`: this key does not belong"),
        ("put", r#"{"owner": "bo", "balance": "1"}"#, "expected an integer"),
        ("put", r#"{"owner": "bo", "balance": 1.5}"#, "expected an integer"),
        ("put", r#"{"owner": "bo", "balance": 9223372036854775807}"#, "out of range"),
        ("put", r#"{"owner": "bo", "balance": 101}"#, "101 is out of range"),
        ("balance_of", r#"{"owner": "bo"}"#, "cannot be carried out"),
        ("transfer", r#"{"payer": "ann", "payee": "ann", "amount": 0}"#, "0 is out of range"),
        // The payee has been credited by the time that these fail.
        ("transfer", r#"{"payer": "bo", "payee": "ann", "amount": 1}"#, "cannot be carried out"),
        ("quote", r#"{"on": "2027-02-30", "price": "1.00"}"#, "a date in the form"),
        ("quote", r#"{"on": "2027-03-01", "price": 1}"#, "in the form"),
    ];
    let mut episode = story();
    let before = call(&mut episode, "list_accounts", "");
    assert_eq!(before, json!([{"owner": "ann", "balance": 5, "note": null}]));
    for (name, arguments, problem) in bad {
        let result = call(&mut episode, name, arguments);
        assert_holds(text(&result["error"]), &[problem]);
        assert_eq!(result.as_object().unwrap().len(), 1);
        assert_eq!(call(&mut episode, "list_accounts", "{}"), before);
    }
    play(&mut episode, 1..=2);
    let refused = call(&mut episode, "transfer", json!({"payer": "ann", "payee": "bo", "amount": 6}));
    assert_holds(text(&refused["error"]), &["refused", "covers(balance_of(payer), amount)"]);
    assert_eq!(call(&mut episode, "balance_of", json!({"owner": "bo"})), 10);
    play(&mut episode, 3..=6);
    assert_eq!(episode.diagnosis().verdict, Verdict::Pass);

    // What was stored is small, and gives the same verdict again.
    assert!(json!(episode.transcript()).to_string().len() < 40_000);
    let mut again = story();
    for message in episode.transcript().iter().filter(|message| message["role"] == "assistant") {
        again.step(message);
    }
    assert_eq!(again.diagnosis(), episode.diagnosis());
}

#[test]
fn arguments_are_read_as_their_schema_says() {
    let mut episode = story();
    assert_eq!(call(&mut episode, "put", r#"{"balance": 7.0, "owner": "bo"}"#), Value::Null);
    assert_eq!(call(&mut episode, "balance_of", json!({"owner": "bo"})), 7);
    assert_eq!(call(&mut episode, "quote", json!({"on": "2027-03-02", "price": "1.25"})), "2.50");
    let schema = |name: &str| {
        let tool = episode.tools().iter().find(|tool| tool["function"]["name"] == name).unwrap();
        tool["function"]["parameters"].clone()
    };
    let properties = json!({
        "owner": {"type": "string"},
        "balance": {"type": "integer"},
        "note": {"anyOf": [{"type": "string"}, {"type": "null"}]},
    });
    assert_eq!(
        schema("put"),
        json!({"type": "object", "properties": properties, "required": ["owner", "balance"], "additionalProperties": false})
    );
    assert_eq!(schema("transfer")["properties"]["amount"], json!({"type": "integer", "minimum": 1}));
    assert_eq!(schema("quote")["properties"]["price"]["pattern"], "^(0|[1-9][0-9]*)[.][0-9]{2}$");
}

#[test]
fn the_calls_of_one_reply_run_in_order_and_its_text_is_not_judged() {
    let mut episode = story();
    let calls = [
        tool_call("put", json!({"owner": "bo", "balance": 10})),
        json!({"function": {"name": "no such tool!", "arguments": "{"}}),
        json!({"id": "1", "function": {"name": "balance_of", "arguments": {"owner": "bo"}}}),
        json!(7),
    ];
    let results = episode.step(&json!({"content": "One moment.", "tool_calls": calls})).to_vec();
    assert_eq!([&results[0]["content"], &results[2]["content"]], ["null", "10"]);

    let sent = episode.messages()[2]["tool_calls"].as_array().unwrap().clone();
    let ids: Vec<&str> = sent.iter().map(|call| text(&call["id"])).collect();
    assert_eq!(Vec::from_iter(results.iter().map(|result| text(&result["tool_call_id"]))), ids);
    assert_eq!((ids[0], std::collections::BTreeSet::from_iter(&ids).len()), ("1", 4));
    assert_eq!(sent[1]["function"], json!({"name": "unknown", "arguments": "{}"}));
    assert_eq!(sent[2]["function"]["arguments"], r#"{"owner":"bo"}"#);
    assert_eq!(episode.transcript()[1]["tool_calls"][1]["function"], calls[1]["function"]);

    call(&mut episode, "write_to", json!({"owner": "bo"}));
    say(&mut episode, r#"{"result": "OPENED"}"#);
    play(&mut episode, 2..=6);
    assert_eq!(episode.diagnosis().verdict, Verdict::Pass);
}

#[test]
fn calls_are_bounded_in_each_turn() {
    let flood = |count| json!({"tool_calls": vec![tool_call("list_accounts", "{}"); count]});
    let mut episode = story();
    assert_eq!(episode.step(&flood(48)).len(), 48);
    play(&mut episode, 1..=1);
    assert_eq!(episode.step(&flood(50)).len(), 50);
    let mut at_once = episode.clone();
    assert!(episode.step(&flood(1)).is_empty() && at_once.step(&flood(10_000)).is_empty());
    assert!(episode.is_over());
    assert_eq!(episode.diagnosis(), at_once.diagnosis());
    assert_eq!(episode.transcript(), at_once.transcript());
    assert_eq!(episode.diagnosis().problem, "turn 2, `night()`: it makes more than 50 calls");
}

#[test]
fn a_message_of_any_shape_gets_a_verdict() {
    let start = story();
    let long = json!(format!("{{}}{}", " ".repeat(2 << 20)));
    for message in
        [json!(null), json!(3), json!([]), json!({}), json!({"content": {}, "tool_calls": "x"}), long]
    {
        let mut episode = start.clone();
        play(&mut episode, 1..=1);
        assert!(episode.step(&message).is_empty());
        assert_eq!((episode.diagnosis().verdict, episode.diagnosis().turn), (Verdict::Parse, Some(2)));
        assert!(json!(episode.transcript()).to_string().len() < 2_000);
    }
}
