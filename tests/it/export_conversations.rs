//! `export` of releases with a system message, examples, turns or tools. The real Inspect plays conversations in
//! `python/tests/test_inspect.py`.

use serde_json::{Value, json};

use crate::support::{Sandbox, assert_holds, repo, text};

fn cloakroom_suite() -> Sandbox {
    let sandbox = Sandbox::new();
    for file in ["suite.yaml", "main.scn", "templates/en.yaml", "templates/zh.yaml"] {
        let source = std::fs::read(repo("tests/interop/suites/cloakroom").join(file)).unwrap();
        sandbox.write(&format!("suite/{file}"), source);
    }
    sandbox
}

fn cloakroom(flags: &str) -> Sandbox {
    let sandbox = cloakroom_suite();
    sandbox.ok(&format!("build suite --out release {flags}"));
    sandbox
}

/// The generator always ends in the question, so only such scenarios can have examples.
fn cloakroom_with_examples() -> Sandbox {
    let sandbox = cloakroom_suite();
    let source = sandbox.read("suite/main.scn");
    let without_question = source.find("scenario one-guest").unwrap()..source.find("scenario freed").unwrap();
    sandbox.replace("suite/main.scn", &source[without_question], "");
    sandbox.ok("build suite --out release --deliver prompt --system --shots 1");
    sandbox
}

fn messages_of(example: &Value) -> &[Value] {
    example["messages"].as_array().unwrap()
}

fn last_text(example: &Value) -> &str {
    text(&messages_of(example).last().unwrap()["content"])
}

/// How many rows pass with the last message of each example as their reply.
fn passed(sandbox: &Sandbox, reading: &str) -> Value {
    let mut examples = sandbox.jsonl("out/messages.jsonl").into_iter();
    sandbox.respond("release", "responses.jsonl", |_| last_text(&examples.next().unwrap()).into());
    sandbox.ok(&format!("score release responses.jsonl --json --read {reading}")).json()["passed"].clone()
}

#[test]
fn the_conversations_of_a_chat_export_pass() {
    for flags in ["", "--steps-per-turn 2", "--deliver turns"] {
        let sandbox = cloakroom(flags);
        sandbox.ok("export release --to chat --out out --solutions");
        let (examples, rows) = (sandbox.jsonl("out/messages.jsonl"), sandbox.rows("release"));
        let records = examples.iter().zip(&rows).map(|(example, row)| {
            assert_eq!(example["messages"][0], json!({"role": "system", "content": row["preamble"]}));
            json!({"id": row["id"], "messages": messages_of(example)[1..]})
        });
        sandbox.write_jsonl("responses.jsonl", records);
        assert_eq!(sandbox.ok("score release responses.jsonl --json").json()["passed"], 6);
        assert_eq!(examples[0].get("tools").is_some(), !flags.contains("turns"));
        sandbox.ok("export release --to chat --out out");
        assert_eq!(sandbox.jsonl("out/messages.jsonl"), examples);
    }
}

#[test]
fn a_solution_with_tools_has_each_call_with_its_result() {
    let sandbox = cloakroom("");
    sandbox.ok("export release --to chat --out out");
    let example = &sandbox.jsonl("out/messages.jsonl")[1];
    assert_eq!(example["tools"], sandbox.json("release/tools.json")["zh"]);
    let call = |id, name, arguments| {
        let call = json!({"id": id, "type": "function", "function": {"name": name, "arguments": arguments}});
        json!({"role": "assistant", "tool_calls": [call]})
    };
    let expected = [
        call("c00000002", "list_pegs", "{}"),
        json!({"role": "tool", "tool_call_id": "c00000002", "content": "[]"}),
        call("c00000004", "assign", r#"{"peg": {"guest": "Ada", "number": 1}, "note": null}"#),
        json!({"role": "tool", "tool_call_id": "c00000004", "content": "null"}),
        json!({"role": "assistant", "content": r#"{"result": "HUNG"}"#}),
    ];
    assert_eq!(messages_of(example)[2..], expected);
}

#[test]
fn a_conversation_ends_in_the_form_of_reply_that_it_asks_for() {
    let sandbox = cloakroom_suite();
    sandbox.ok("generate suite --count 2 --steps 3 --deliver turns --reply choice --out lettered");
    sandbox.ok("export lettered --to chat --out out");
    for (example, row) in sandbox.jsonl("out/messages.jsonl").iter().zip(sandbox.rows("lettered")) {
        assert_eq!(last_text(example), row["target"]);
        assert_holds(text(&example["messages"][2]["content"]), &["{\"result\": "]);
    }
}

#[test]
fn a_worked_answer_has_the_state_after_each_step() {
    let sandbox = cloakroom_with_examples();
    sandbox.ok("export release --to chat --out out --solutions");
    let (example, row) = (&sandbox.jsonl("out/messages.jsonl")[0], &sandbox.rows("release")[0]);
    assert_eq!(messages_of(example).split_last().unwrap().1, messages_of(row));
    let expected = r#"<think>
{"step": 1, "result": "HUNG", "state": {"pegs": [{"guest": "Cy", "number": 1}]}}
{"step": 2, "result": "HUNG", "state": {"pegs": [{"guest": "Cy", "number": 1}, {"guest": "Di", "number": 2}]}}
{"step": 3, "result": "GONE", "state": {"pegs": [{"guest": "Di", "number": 2}]}}
{"step": 4, "result": "HUNG", "state": {"pegs": [{"guest": "Di", "number": 2}, {"guest": "Eve", "number": 1}]}}
</think>
{"answer": 2}"#;
    assert_eq!(last_text(example), expected);
    assert_eq!((passed(&sandbox, "final"), passed(&sandbox, "strict")), (json!(2), json!(0)));
}

#[test]
fn a_worked_answer_passes_whatever_its_texts_hold_and_in_words() {
    let sandbox = Sandbox::with_suite(
        r#"contract c { state { note: text? = null } }
           scenario thinks { family f; set note = "</think> {} <think>" }
           scenario answers { family f; set note = "<answer>{}</answer>" }"#,
    );
    for build in ["build suite", "generate swaps --count 3 --reply text"] {
        let _ = std::fs::remove_dir_all(sandbox.path("release"));
        sandbox.ok(&format!("{build} --out release"));
        sandbox.ok("export release --to chat --out out --solutions");
        assert_eq!(passed(&sandbox, "final"), sandbox.rows("release").len());
    }
}

#[test]
fn a_batch_sends_the_messages() {
    let sandbox = cloakroom_with_examples();
    sandbox.ok("export release --to batch --model m --out out");
    for (request, row) in sandbox.jsonl("out/requests.jsonl").iter().zip(sandbox.rows("release")) {
        assert_eq!(messages_of(&request["body"]), messages_of(&row));
    }
}

#[test]
fn an_export_that_cannot_serve_says_so() {
    let sandbox = cloakroom("--deliver turns");
    for target in ["lm-eval", "kaggle", "batch --model m"] {
        let parts = ["one call for each row", "`deliver: turns`", "--to inspect"];
        sandbox.refused(&format!("export release --to {target} --out out"), &parts);
    }
    let told = sandbox.run("export release --to inspect --out out --solutions").with_status(2);
    assert_holds(&told.stderr, &["only for `--to chat`"]);
    assert!(!sandbox.path("out").exists());
}
