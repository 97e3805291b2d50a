//! Each fault that `verify` looks for in a conversation is planted, with the hashes brought up to date.

use std::fs;

use serde_json::{Value, json};

use super::cloakroom;
use crate::support::{Sandbox, text};

const ROWS: &str = "cloakroom.jsonl";
const CASES: &str = "cases.jsonl";
const MANIFEST: &str = "manifest.json";

/// A change to the content of a file, and what `verify` must then say. A JSONL file is a list of its lines.
pub type Fault = (fn(&mut Value), &'static str);

/// Plants each fault in turn in this file of `release/`.
#[track_caller]
pub fn assert_each_is_found(sandbox: &Sandbox, file: &str, faults: &[Fault]) {
    let path = format!("release/{file}");
    let is_lines = file.ends_with(".jsonl");
    let sound = fs::read(sandbox.path(&path)).unwrap();
    for (plant, complaint) in faults {
        let mut content = if is_lines { sandbox.jsonl(&path).into() } else { sandbox.json(&path) };
        plant(&mut content);
        match content {
            Value::Array(lines) if is_lines => sandbox.write_jsonl(&path, lines),
            whole => sandbox.write(&path, whole.to_string()),
        }
        sandbox.rehash("release");
        sandbox.refused("verify release", &[complaint]);
        sandbox.write(&path, &sound);
    }
    sandbox.rehash("release");
    sandbox.ok("verify release");
}

pub fn replace(message: &mut Value, old: &str, new: &str) {
    assert!(text(message).contains(old), "{message} does not hold {old}");
    *message = text(message).replace(old, new).into();
}

fn items(list: &mut Value) -> &mut Vec<Value> {
    list.as_array_mut().unwrap()
}

fn built(flags: &str) -> Sandbox {
    let sandbox = cloakroom("");
    sandbox.ok(&format!("build suite {flags} --out release"));
    sandbox
}

/// Takes the first step of the second turn into the first turn.
fn move_a_step(rows: &mut Value) {
    let turns = &mut rows[0]["turns"];
    turns[0] = format!("{}\n{}", text(&turns[0]), text(&turns[1])).into();
    turns[1] = "".into();
}

#[test]
fn messages_that_are_not_the_instruction() {
    let faults: &[Fault] = &[
        (
            |rows| replace(&mut rows[0]["turns"][1], "Bo", "Di"),
            "`twice-en`: its turn 2 parts from its `instruction` at `Di`",
        ),
        (|rows| replace(&mut rows[1]["turns"][1], "到了", "走了"), "`twice-zh`: its turn 2 parts"),
        (|rows| items(&mut rows[0]["turns"]).swap(1, 2), "parts from its `instruction`"),
        (|rows| replace(&mut rows[0]["turns"][0], "1. \"Ann\" arrives", ""), "lack the start"),
        (move_a_step, "its turn 2 lacks the step"),
        (|rows| drop(items(&mut rows[0]["turns"]).pop()), "it has 3 turns, and its steps give 4"),
        (
            |rows| replace(&mut rows[4]["turns"][0], "\"number\": 2", "\"number\": 3"),
            "does not show its `initial_state`",
        ),
        (|rows| drop(rows[0].as_object_mut().unwrap().remove("turns")), "it has no `turns`"),
        (|rows| rows[0]["turns"][0] = json!(7), "it has no `turns`"),
        (|rows| replace(&mut rows[0]["turns"][3], ".", "!"), "`turns` in `cloakroom.csv` differs"),
        (|rows| rows[0]["messages"] = json!([]), "it has `messages`"),
    ];
    assert_each_is_found(&built("--deliver turns"), ROWS, faults);
}

#[test]
fn a_last_turn_with_other_options() {
    let sandbox = cloakroom("");
    sandbox
        .ok("generate suite --count 2 --steps 2 --no-balance --deliver turns --reply choice --out release");
    let fault: Fault = (|rows| replace(&mut rows[0]["turns"][2], "(B)", "(Z)"), "does not show its options");
    assert_each_is_found(&sandbox, ROWS, &[fault]);
}

#[test]
fn a_reference_solution_that_is_not_the_steps() {
    let faults: &[Fault] = &[
        (
            |cases| replace(&mut cases[0]["turns"][1]["reply"], "HUNG", "FULL"),
            "reference solution does not pass",
        ),
        (
            |cases| cases[0]["turns"][1]["calls"][1]["arguments"]["number"] = json!(3),
            "reference solution does not pass",
        ),
        (|cases| cases[0]["turns"][1]["calls"][0]["result"] = json!([]), "a call of `list_pegs` gives [{"),
        (|cases| cases[0]["turns"][1]["calls"][1]["name"] = json!("hang"), "there is no tool `hang`"),
        (
            |cases| cases[0]["turns"][2]["calls"] = json!([]),
            "in turn 3 of its case, `calls` is not what the steps give",
        ),
        (|cases| cases[0]["turns"][0]["steps"] = json!(2), "`steps` is not what the steps give: 1"),
        (|cases| cases[0]["turns"] = json!("none"), "has 0 turns, and its steps give 3"),
        (|cases| cases[0]["idle"] = json!(true), "is no idle task"),
        (|cases| cases[2]["idle"] = json!(false), "it is an idle task"),
    ];
    assert_each_is_found(&built("--deliver tools"), CASES, faults);
}

#[test]
fn tools_that_are_not_the_contracts() {
    fn assign(tools: &mut Value) -> &mut Value {
        &mut tools["zh"][1]["function"]
    }
    let faults: &[Fault] = &[
        (
            |tools| assign(tools)["parameters"]["properties"]["number"]["maximum"] = json!(4),
            "in `zh`, the schema of `assign`",
        ),
        (|tools| assign(tools)["description"] = json!(""), "`assign` has no description"),
        (|tools| assign(tools)["name"] = json!("hang"), "the tool `assign` is missing"),
        (|tools| items(&mut tools["en"]).push(json!({})), "is not in the contract"),
        (|tools| drop(tools.as_object_mut().unwrap().remove("zh")), "it has none for `zh`"),
    ];
    assert_each_is_found(&built("--deliver tools"), "tools.json", faults);
}

#[test]
fn a_manifest_that_misstates_the_delivery() {
    let faults: &[Fault] = &[
        (|manifest| manifest["steps_per_turn"] = json!(2), "it has 3 turns, and its steps give 2"),
        (|manifest| manifest["calls_per_turn"] = json!(1), "it has no reference solution"),
        (
            |manifest| manifest["deliver"] = json!("prompt"),
            "its case has `turns`, and the release is no conversation",
        ),
        (
            |manifest| manifest["deliver"] = json!("prompt"),
            "it has `turns`, and the release is no conversation",
        ),
        (|manifest| manifest["format_version"] = json!(1), "it says format 1"),
        (|manifest| manifest["system"] = json!(true), "do not go with a conversation"),
        (|manifest| manifest["counts"]["idle"] = json!(0), "count `idle` is 0, and the rows give 1"),
        (|manifest| manifest["counts"]["idle"] = Value::Null, "the count `idle` is missing"),
        (|manifest| manifest["result_type"] = json!({"type": "boolean"}), "`result_type` does not describe"),
        (
            |manifest| drop(manifest["files"].as_object_mut().unwrap().remove("tools.json")),
            "does not list `tools.json`",
        ),
    ];
    assert_each_is_found(&built("--deliver tools"), MANIFEST, faults);
}
