//! `--read final`. `tests/scorers/agree.py` holds the Python scorer to the same table.

use serde_json::{Value, json};

use super::right;
use crate::support::{Sandbox, assert_holds, repo, text};

#[test]
fn every_line_of_the_table_of_final_readings() {
    let table: Value =
        serde_json::from_slice(&std::fs::read(repo("tests/scorers/final.json")).unwrap()).unwrap();
    let sandbox = Sandbox::with_suite(text(&table["source"]));
    sandbox.ok("build suite --out release");
    let cases = table["cases"].as_array().unwrap();
    let record = |(run, case): (usize, &Value)| {
        let reply =
            text(&case[2]).replace("RIGHT", text(&table["right"])).replace("WRONG", text(&table["wrong"]));
        json!({"id": format!("{}-en", text(&case[1])), "run": run, "response": reply})
    };
    let others = |record: &Value| {
        let ids = ["plain-en", "tagged-en"].into_iter().filter(|id| record["id"] != *id);
        ids.map(|id| json!({"id": id, "run": record["run"], "response": ""})).collect::<Vec<_>>()
    };
    let records: Vec<Value> = cases.iter().enumerate().map(record).collect();
    sandbox.write_jsonl(
        "responses.jsonl",
        records.iter().flat_map(|one| [vec![one.clone()], others(one)].concat()),
    );
    let report = sandbox.ok("score release responses.jsonl --lang en --read final --json").json();
    for (case, run) in cases.iter().zip(report["runs"].as_array().unwrap()) {
        assert_eq!(run["results"][usize::from(case[1] == "tagged")]["verdict"], case[0], "{case}");
    }
}

#[test]
fn strict_is_the_default_and_each_report_names_its_reading() {
    let sandbox = Sandbox::with_release("patch-contracts");
    sandbox.respond("release", "responses.jsonl", |row| {
        format!("<think>So.</think>\n```json\n{}\n```", right(row))
    });
    for (flag, reading, passed) in
        [("", "strict", 0), ("--read strict", "strict", 0), ("--read final", "final", 36)]
    {
        let report = sandbox.ok(&format!("score release responses.jsonl --json {flag}")).json();
        assert_eq!(json!([report["reading"], report["passed"]]), json!([reading, passed]));
        let printed = sandbox.ok(&format!("score release responses.jsonl {flag}")).stdout;
        assert_holds(printed.lines().next().unwrap(), &[&format!("reading: {reading}")]);
        assert_eq!(printed.contains("`--read final` would"), passed == 0);
    }
    sandbox.run("score release responses.jsonl --read loose").with_status(2);
}

#[test]
fn a_wrong_final_answer_gets_the_whole_diagnosis() {
    let sandbox = Sandbox::with_release("patch-contracts");
    sandbox.respond("release", "responses.jsonl", |row| match text(&row["id"]) {
        "last-write-en" => {
            let mut answer = row["expected_state"].clone();
            (answer["route"], answer["delay_minutes"]) = (json!("none"), json!(90));
            format!("First {}, or rather {answer}.", right(row))
        }
        "last-write-zh" => format!("<think>{}", right(row)),
        _ => right(row),
    });
    let failures = sandbox.ok("score release responses.jsonl --read final --json").json()["failures"].take();
    assert_eq!(json!([failures[0]["path"], failures[0]["mistakes"]]), json!(["route", ["first-write-wins"]]));
    assert_eq!(json!([failures[1]["verdict"], failures[1]["format"]]), json!(["parse", "reasoning"]));
}

#[test]
fn a_reply_of_a_million_brackets_is_read_once() {
    let sandbox = Sandbox::with_release("patch-contracts");
    let mut noises = ["[", "{\"a\":", "{\"", "<answer>", "[\"\\\""].into_iter();
    sandbox.respond("release", "responses.jsonl", |row| {
        format!("{}\nSo: {}", noises.next().unwrap_or_default().repeat(1_000_000), right(row))
    });
    assert_eq!(sandbox.ok("score release responses.jsonl --read final --json").json()["passed"], 36);
}
