//! Transcripts as harnesses store them, and files that are not of the release.

use serde_json::{Value, json};

use super::*;

fn verdicts(report: &Value) -> Vec<&str> {
    report["results"].as_array().unwrap().iter().map(|result| text(&result["verdict"])).collect()
}

#[track_caller]
fn assert_refused(sandbox: &Sandbox, release: &str, records: Vec<Value>, parts: &[&str]) {
    sandbox.write_jsonl("episodes.jsonl", records);
    let output = sandbox.refused(&format!("score {release} episodes.jsonl"), parts);
    assert_holds(&output.stderr, &["episodes.jsonl:"]);
    assert_eq!(output.stdout, "");
}

fn only_replies(mut records: Vec<Value>) -> Vec<Value> {
    for record in &mut records {
        record["messages"].as_array_mut().unwrap().retain(|message| message["role"] == "assistant");
    }
    records
}

#[test]
fn a_transcript_may_be_a_cell_of_a_table() {
    let sandbox = cloakroom(&["tools"]);
    let line = |record: &Value| {
        format!("{},\"{}\",,\n", text(&record["id"]), record["messages"].to_string().replace('"', "\"\""))
    };
    let records = solved(&sandbox, "tools");
    let lines: String = records[..2].iter().map(line).collect();
    sandbox.write("episodes.csv", format!("ID,Messages,response,error\n{lines}again-en,,,\n"));
    let output = sandbox.ok("score tools episodes.csv --json");
    assert_eq!((verdicts(&output.json()), &*output.stderr), (vec!["pass", "pass", "error"], ""));
    sandbox.write("episodes.csv", "id,messages\nevening-en,[{'role': 'assistant'}]\n");
    sandbox.refused("score tools episodes.csv", &["episodes.csv:2", "not JSON", "json.dumps"]);
}

#[test]
fn the_preamble_may_stand_before_the_first_turn_and_content_may_have_parts() {
    let sandbox = cloakroom(&["turns"]);
    let mut records = solved(&sandbox, "turns");
    let messages = records[0]["messages"].as_array_mut().unwrap();
    let system = messages.remove(0);
    messages[0]["content"] =
        format!("{}\n\n{}", text(&system["content"]), text(&messages[0]["content"])).into();
    for message in messages {
        message["content"] = json!([{"type": "text", "text": message["content"]}]);
    }
    assert_eq!(report(&sandbox, "turns", records)["passed"], 3);
}

#[test]
fn a_failed_call_is_not_the_models_failure() {
    let sandbox = cloakroom(&["tools"]);
    let mut records = solved(&sandbox, "tools");
    records[0]["messages"][2]["finish_reason"] = "abort".into();
    records[1] = json!({"id": "asked-en", "model": "m", "error": "HTTP 500", "messages": [says(HUNG)]});
    records[2]["messages"] = Value::Null;
    let report = report(&sandbox, "tools", records);
    assert_eq!(verdicts(&report), ["error"; 3]);
    assert!(report["first_wrong_turn"].is_null() && report["calls"]["made"] == 0);
}

#[test]
fn calls_in_the_form_of_inspect_are_told_from_broken_ones() {
    let sandbox = cloakroom(&["tools"]);
    let call = json!({"id": "c", "function": "assign", "arguments": {"guest": "Ann", "number": 1}});
    let unparsed =
        json!({"id": "c", "function": "list_pegs", "arguments": {}, "parse_error": "Error parsing"});
    let mut evening = thrifty_evening();
    let mut first_result = |first: Value| {
        evening[0] = first;
        let result = &report(&sandbox, "tools", with_evening(&sandbox, "tools", &evening))["results"][0];
        json!([result["verdict"], result["refused_calls"]])
    };
    let of_inspect =
        json!({"role": "assistant", "source": "generate", "content": "", "tool_calls": [unparsed, call]});
    assert_eq!(first_result(of_inspect), json!(["pass", 1]));
    assert_eq!(first_result(json!({"role": "assistant", "tool_calls": [call]})), json!(["value", 1]));
}

#[test]
fn a_log_of_inspect_holds_episodes() {
    let sandbox = cloakroom(&["tools", "turns"]);
    let sample = |(row, record): (Value, Value)| {
        let store = match text(&row["id"]) {
            "again-en" => json!({"scenc_reply": null, "scenc_failure": "HTTP 500"}),
            _ => json!({"scenc_reply": "{}", "scenc_messages": record["messages"].to_string()}),
        };
        json!({"id": row["id"], "epoch": 1, "input": row["prompt"], "store": store})
    };
    let records = with_evening(&sandbox, "tools", &[says(HUNG)]);
    let samples: Value = sandbox.rows("tools").into_iter().zip(records).map(sample).collect();
    let log = json!({"version": 2, "status": "success", "eval": {"model": "m"}, "samples": samples});
    sandbox.write("log.json", log.to_string());
    assert_eq!(verdicts(&sandbox.ok("score tools log.json --json").json()), ["value", "pass", "error"]);
    sandbox.refused("score turns log.json", &["log.json", "same delivery"]);
}

#[test]
fn messages_of_other_apis_are_refused() {
    let sandbox = cloakroom(&["tools"]);
    for (message, problem) in [
        (json!({"type": "ai", "content": HUNG}), "message 1 has no `role`"),
        (json!({"role": "model", "content": HUNG}), "unknown role `model`"),
        (json!({"role": "assistant", "content": [{"type": "tool_use", "name": "assign"}]}), "another API"),
        (json!({"role": "assistant", "function_call": {"name": "assign"}}), "another API"),
    ] {
        assert_refused(&sandbox, "tools", with_evening(&sandbox, "tools", &[message]), &[problem]);
    }
}

#[test]
fn single_replies_and_episodes_are_not_taken_for_each_other() {
    let sandbox = cloakroom(&["prompt", "turns"]);
    let rows = sandbox.rows("prompt");
    let reply = |row: &Value| json!({"id": row["id"], "response": row["expected_state"].to_string()});
    assert_refused(&sandbox, "turns", rows.iter().map(reply).collect(), &["a single reply", "`turns`"]);
    let mut episodes = solved(&sandbox, "turns");
    assert_refused(&sandbox, "prompt", episodes.clone(), &["is an episode", "`prompt`"]);
    episodes.iter_mut().for_each(|record| record["response"] = EVENING.into());
    assert_refused(&sandbox, "prompt", episodes, &["is an episode", "`prompt`"]);

    // A harness may keep its own worked examples beside a single reply.
    let with_examples = |row: &Value| {
        let mut record = reply(row);
        record["messages"] = json!([says("{}"), says("{}"), {"role": "user", "content": row["prompt"]}]);
        record
    };
    assert_eq!(report(&sandbox, "prompt", rows.iter().map(with_examples).collect())["passed"], 3);
}

#[test]
fn episodes_of_another_delivery_are_refused() {
    let sandbox = cloakroom(&["turns", "tools"]);
    sandbox.ok("build suite --deliver turns --steps-per-turn 2 --out pairs");
    let [turns, tools] = ["turns", "tools"].map(|release| solved(&sandbox, release));
    assert_refused(&sandbox, "turns", tools.clone(), &["uses tools"]);
    assert_refused(&sandbox, "turns", only_replies(tools.clone()), &["uses tools"]);
    assert_refused(&sandbox, "tools", turns.clone(), &["system message"]);
    assert_refused(&sandbox, "tools", only_replies(turns.clone()), &["5 replies", "4 turns"]);
    let mut going_on = only_replies(tools.clone());
    going_on[0]["messages"].as_array_mut().unwrap().push(assigns("Cy", 3));
    assert_refused(&sandbox, "tools", going_on, &["a call after its last turn"]);
    let mut bare = turns;
    bare.iter_mut().for_each(|record| drop(record["messages"].as_array_mut().unwrap().remove(0)));
    assert_refused(&sandbox, "pairs", bare, &["another user message", "turn 1"]);

    let mut reworded = tools.clone();
    reworded[1]["chat_sha256"] = "0".repeat(64).into();
    assert_refused(&sandbox, "tools", reworded, &["answers other messages or tools"]);
    let mut bounded = tools;
    bounded[1]["protocol"] = json!({"deliver": "tools", "calls_per_turn": 5});
    assert_refused(&sandbox, "tools", bounded, &["delivered as `tools, 5 calls a turn`", "--against"]);
}
