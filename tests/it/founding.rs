//! The two founding suites, and the releases in `dist/`.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::models::{self, patch, reservation, sorted};
use crate::support::{Dice, Output, Sandbox, files_in, hashes_in, repo, text};

const HARD_TEXTS: [&str; 14] = [
    "",
    "null",
    "a",
    "A",
    "say \"hi\"",
    "back\\slash",
    "{{ 1 + 1 }}",
    "{% raw %}",
    "two\nlines",
    "😀",
    "a\u{2028}b",
    "路径",
    " // no comment } ",
    "\u{0}\u{85}\r\t",
];

#[test]
fn a_crlf_copy_in_another_folder_and_locale_builds_the_bytes_in_dist() {
    let sandbox = Sandbox::new();
    for folder in ["scenarios", "templates"] {
        for (name, bytes) in files_in(&repo(folder)) {
            let text = String::from_utf8_lossy(&bytes).replace("\r\n", "\n");
            sandbox.write(&format!("{folder}/{name}"), text.replace('\n', "\r\n"));
        }
    }
    Output::of(sandbox.command("build").env("LC_ALL", "tr_TR.UTF-8").env("TZ", "Asia/Tokyo")).with_status(0);
    assert_eq!(hashes_in(&sandbox.path("dist")), hashes_in(&repo("dist")));
}

#[test]
fn an_embedded_suite_builds_the_bytes_in_dist() {
    let sandbox = Sandbox::with_release("patch-contracts");
    assert_eq!(hashes_in(&sandbox.path("release")), hashes_in(&repo("dist/patch-contracts")));
}

#[test]
fn the_written_scenarios_agree_with_the_models() {
    for suite in ["patch-contracts", "reservation-replay"] {
        assert_eq!(models::agree(&Sandbox::with_release(suite), "release", suite), 36);
    }
}

#[test]
fn the_traces_give_the_worked_example_and_reach_every_status() {
    let rows = Sandbox::with_release("reservation-replay").rows("release");
    assert_eq!(rows[0]["id"], "cached-rejection-en");
    let decision = |request, status, cached: Option<&str>| json!({"request": request, "status": status, "cached": cached});
    let decisions = [
        decision("r1", "CREATED", None),
        decision("r2", "CONFLICT", None),
        decision("r3", "CANCELLED", None),
        decision("r2", "REPLAY", Some("CONFLICT")),
        decision("r4", "CREATED", None),
    ];
    assert_eq!(rows[0]["expected_state"]["decisions"], json!(decisions));
    let bases = rows.iter().filter(|row| row["transform"] == "identity");
    let decisions = bases.flat_map(|row| row["expected_state"]["decisions"].as_array().unwrap());
    assert_eq!(decisions.map(|decision| text(&decision["status"])).collect::<BTreeSet<_>>().len(), 11);
}

#[test]
fn rows_have_the_fixed_columns_prompt_and_line_form() {
    let sandbox = Sandbox::with_release("patch-contracts");
    let lines = sandbox.read("release/patch_contracts.jsonl");
    let row = &sandbox.rows("release")[1];
    let state = r#"{"route": "email", "delay_minutes": 20, "active": true, "tags": ["alpha", "beta"], "note": "seed"}"#;
    let (preamble, instruction) = (&row["preamble"], &row["instruction"]);
    let prompt = format!(
        "{}\n\nInitial state / 初始状态:\n{state}\n\nInstructions / 指令:\n{}",
        text(preamble),
        text(instruction)
    );
    let line = format!(
        "{{\"id\": \"last-write-zh\", \"pair_id\": \"last-write\", \"family\": \"correction\", \"instruction_language\": \"zh\", \
         \"contract_language\": \"en\", \"preamble\": {preamble}, \"initial_state\": {state}, \"instruction\": {instruction}, \
         \"prompt\": {}, \"expected_state\": {}}}",
        json!(prompt),
        state.replace("email", "sms").replace("20", "0"),
    );
    assert_eq!(lines.lines().nth(1), Some(&*line));
}

/// A step as source text, and as the model takes it.
type Step = (String, Value);

fn patch_value(dice: &mut Dice, field: &str) -> Step {
    let value = match field {
        "route" => {
            let route = dice.pick(&["email", "sms", "none"]);
            return (route.into(), json!(route));
        }
        "delay_minutes" => {
            let amounts = [
                ("0", 0),
                ("75", 75),
                ("1 hour 15 minutes", 75),
                ("1.75 hours", 105),
                ("7/4 hours", 105),
                ("2 hours", 120),
            ];
            let (source, minutes) = dice.pick(&amounts);
            return (source.into(), json!(minutes));
        }
        "active" => json!(dice.below(2) == 0),
        _ => json!(dice.pick(&HARD_TEXTS)),
    };
    (value.to_string(), value)
}

fn patch_operand(dice: &mut Dice, field: &str) -> Step {
    let is_null = ["delay_minutes", "note"].contains(&field) && dice.below(5) == 0;
    if is_null { ("null".into(), Value::Null) } else { patch_value(dice, field) }
}

fn patch_step(dice: &mut Dice, kinds: usize) -> Step {
    let field = dice.pick(&["route", "delay_minutes", "active", "note"]);
    let (source, value) = patch_operand(dice, field);
    match dice.below(kinds) {
        0 => (format!("set {field} = {source}"), json!({"op": "set", "field": field, "values": [value]})),
        1 => {
            (format!("correct {field} = {source}"), json!({"op": "correct", "field": field, "value": value}))
        }
        2..=4 => {
            let (op, (source, tag)) = (dice.pick(&["add", "add", "remove"]), patch_value(dice, "tags"));
            (format!("{op} tags {source}"), json!({"op": op, "field": "tags", "value": tag}))
        }
        5 => {
            let field = dice.pick(&["delay_minutes", "tags", "note"]);
            (format!("clear {field}"), json!({"op": "clear", "field": field}))
        }
        6 => (format!("keep {field}"), json!({"op": "keep", "field": field})),
        7 => {
            let (later, last) = patch_operand(dice, field);
            (
                format!("set {field} = {source} then\n{later}"),
                json!({"op": "set", "field": field, "values": [value, last]}),
            )
        }
        8 => {
            let (source, step) = patch_step(dice, 6);
            (format!("dont {source}"), json!({"op": "dont", "step": step}))
        }
        _ => {
            let (field, test, (source, value)) = match dice.below(3) {
                0 => (field, dice.pick(&["==", "!="]), (source, value)),
                1 => {
                    ("delay_minutes", dice.pick(&["<", "<=", ">", ">="]), patch_value(dice, "delay_minutes"))
                }
                _ => ("tags", dice.pick(&["has", "lacks"]), patch_value(dice, "tags")),
            };
            let mut branch = |least: usize| -> (Vec<String>, Vec<Value>) {
                (0..least + dice.below(2)).map(|_| patch_step(dice, kinds - 1)).unzip()
            };
            let ((then_source, then), (else_source, otherwise)) = (branch(1), branch(0));
            let otherwise_source = if otherwise.is_empty() {
                String::new()
            } else {
                format!("\nelse {{ {} }}", else_source.join("; "))
            };
            (
                format!("if {field} {test} {source} {{ {} }}{otherwise_source}", then_source.join("; ")),
                json!({"op": "if", "field": field, "test": test, "value": value, "then": then, "else": otherwise}),
            )
        }
    }
}

fn reservation_step(dice: &mut Dice) -> Step {
    let (id, room, revision) =
        (json!(dice.pick(&HARD_TEXTS[..6])), dice.pick(&["A", "B"]), 1 + dice.below(2));
    let start = dice.below(6) as i64 - 2;
    let end = start + dice.below(4) as i64;
    let (source, change) = match dice.below(4) {
        0 => (
            format!("cancel(revision: {revision}, id: {id})"),
            json!({"op": "cancel", "args": {"id": id, "revision": revision}}),
        ),
        1 => (
            format!("replace({id}, {revision}, {room}, {start}, {end})"),
            json!({"op": "replace", "args": {"id": id, "revision": revision, "room": room, "start": start, "end": end}}),
        ),
        _ => (
            format!("create({id}, {room}, {start}, {end})"),
            json!({"op": "create", "args": {"id": id, "room": room, "start": start, "end": end}}),
        ),
    };
    let (op, request) = (
        dice.pick(&["submit", "submit", "submit", "propose"]),
        json!(format!("{}{}", dice.pick(&HARD_TEXTS), dice.below(4))),
    );
    (format!("{op}({request}, {source})"), json!({"op": op, "args": {"request": request, "change": change}}))
}

/// Compiles random scenarios from source, and gives each one's row with the steps that were drawn.
fn compiled(suite: &str, mut draw: impl FnMut(&mut Dice) -> Vec<Step>) -> Vec<(Value, Vec<Value>)> {
    let (sandbox, mut dice) = (Sandbox::new(), Dice(7));
    sandbox.ok(&format!("new suite --from {suite}"));
    let scenarios: Vec<(Vec<String>, Vec<Value>)> =
        (0..150).map(|_| draw(&mut dice).into_iter().unzip()).collect();
    let source = scenarios
        .iter()
        .enumerate()
        .map(|(at, (steps, _))| format!("scenario random-{at} {{\nfamily null\n{}\n}}\n", steps.join("\n")));
    sandbox.write("suite/a-random.scn", source.collect::<String>());
    sandbox.ok("build suite --out release");
    sandbox.ok("verify release");
    assert!(!sandbox.read("release/suite.jsonl").contains(['\u{85}', '\u{2028}']));
    sandbox
        .rows("release")
        .into_iter()
        .step_by(3)
        .zip(scenarios.into_iter().map(|(_, steps)| steps))
        .collect()
}

#[test]
fn random_patch_sources_agree_with_the_model() {
    for (row, steps) in compiled("patch-contracts", |dice| (0..8).map(|_| patch_step(dice, 11)).collect()) {
        assert_eq!(
            row["expected_state"],
            patch::answer(&row["initial_state"], &steps),
            "{}",
            row["instruction"]
        );
    }
}

#[test]
fn random_reservation_sources_agree_with_the_model() {
    let draw = |dice: &mut Dice| {
        let mut steps: Vec<Step> = (0..16).map(|_| reservation_step(dice)).collect();
        steps.extend([dice.pick(&steps), dice.pick(&steps)]);
        steps
    };
    for (row, steps) in compiled("reservation-replay", draw) {
        let modelled = reservation::answer(&row["initial_state"], &steps);
        assert_eq!(
            sorted(&row["expected_state"], &["bookings"]),
            sorted(&modelled, &["bookings"]),
            "{}",
            row["instruction"]
        );
    }
}
