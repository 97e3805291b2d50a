//! Limits on sources, YAML, and files of records.

use std::io::Write;

use serde_json::json;

use super::values::*;
use super::{capped, lines, refused, suite};
use crate::support::*;

const CONTRACT: &str = "contract note { state { size: int = 1, on: bool = true, sizes: list<int> = [] } }\n";
const SCENARIO: &str = "scenario one { family plain; set size = 2 }\n";

/// The step stands on line 3.
fn with_step(step: &str) -> Sandbox {
    suite(&format!("{CONTRACT}scenario one {{ family plain\n{step}\n}}\n"))
}

/// The declarations start on line 3.
fn with_declarations(declarations: &str) -> Sandbox {
    suite(&format!("{SCENARIO}contract note {{ state {{ size: int = 1 }}\n{declarations}\n}}\n"))
}

/// Zeros take no room on disk.
fn grow(sandbox: &Sandbox, name: &str, start: &str, bytes: u64) {
    let mut file = std::fs::File::create(sandbox.path(name)).unwrap();
    file.write_all(start.as_bytes()).and_then(|()| file.set_len(bytes)).unwrap();
}

#[test]
fn a_file_or_an_item_that_is_too_large_is_refused() {
    let sandbox = with_step("set size = 2");
    grow(&sandbox, "suite/big.scn", "\n", 2 << 30);
    refused(&sandbox, "check suite", &[&format!("limit of {} MiB", SOURCE_BYTES >> 20), "big.scn:2"]);
    grow(&sandbox, "suite/suite.yaml", "\n", 2 << 30);
    refused(&sandbox, "check suite", &[&format!("limit of {} MiB", YAML_BYTES >> 20), "suite.yaml:2"]);

    let sandbox = with_step(&format!("// {}", "x".repeat(ITEM_BYTES)));
    refused(&sandbox, "check suite", &[&format!("limit of {} MiB", ITEM_BYTES >> 20), "main.scn:2"]);
    let sandbox = with_step(&format!("set sizes = [{}]", "1,".repeat(ITEM_TOKENS / 2)));
    refused(&sandbox, "check suite", &[&format!("limit of {ITEM_TOKENS} words and signs"), "main.scn:2"]);
}

#[test]
fn a_step_that_is_too_deep_or_too_long_is_refused() {
    let nested =
        |open: &str, depth: usize, close: &str| open.repeat(depth) + "keep on" + &close.repeat(depth);
    let cases = [
        (format!("set size = {}", "(".repeat(100_000)), format!("nesting passes the limit of {NESTING}")),
        (nested("if on == true { ", 10_000, " }"), format!("nesting passes the limit of {NESTING}")),
        (
            nested("if on == true { ", TYPE_DEPTH + 1, " }"),
            format!("conditions pass the limit of {TYPE_DEPTH}"),
        ),
        (["if on == true { }"; 1_000].join(" else "), format!("conditions pass the limit of {TYPE_DEPTH}")),
        (format!("set size = {}1", "-".repeat(10_000)), format!("limit of {EXPRESSION_DEPTH} operators")),
        (
            format!("set size = 1{}", " then 2".repeat(CHAINED_WRITES)),
            format!("limit of {CHAINED_WRITES} writes"),
        ),
        (format!("keep {}", "x".repeat(NAME_BYTES + 1)), format!("limit of {NAME_BYTES} bytes")),
        (format!("set size = {}", MAX_INT + 1), format!("within ±{MAX_INT}")),
    ];
    for (step, cause) in cases {
        refused(&with_step(&step), "check suite", &[&cause, "main.scn:3"]);
    }
}

#[test]
fn a_scenario_with_too_many_steps_is_refused() {
    let sandbox = with_step(&"keep on\n".repeat(STEPS + 1));
    refused(&sandbox, "check suite", &[&format!("limit of {STEPS} steps"), "main.scn:"]);
    let output = sandbox.run(&format!("generate suite --count 1 --steps {} --out out", STEPS + 1));
    assert_holds(&output.with_status(2).stderr, &[&format!("from 1 to {STEPS}")]);
}

#[test]
fn a_contract_that_is_too_deep_or_too_large_is_refused() {
    // Each bracket holds a sum that is within the limit, and is the first term of the next.
    let sums = "(".repeat(40) + "1" + &format!("{})", " + 1".repeat(EXPRESSION_DEPTH - 1)).repeat(40);
    let doubling =
        lines(40, |at| format!("record R{at} {{ a: R{0}, b: R{0} }}", at + 1)) + "record R40 { a: int }";
    let wide = format!("record R {{ {} }}", lines(TYPE_SIZE, |at| format!("f{at}: int")));
    let calls = lines(CALL_DEPTH, |at| format!("fn f{at}() -> int = f{}()", at + 1));
    let cases = [
        (
            format!("fn f() -> int = 1{}", " + 1".repeat(10_000)),
            format!("limit of {EXPRESSION_DEPTH} operators"),
        ),
        (format!("fn f() -> int = {sums}"), format!("limit of {EXPRESSION_DEPTH} operators")),
        (format!("fn f(x: {}int) {{}}", "list<".repeat(100_000)), format!("limit of {NESTING}")),
        (doubling, format!("limit of {TYPE_DEPTH} levels")),
        (wide, format!("{TYPE_SIZE} parts")),
        (lines(DECLARATIONS, |at| format!("symbol S{at}")), format!("limit of {DECLARATIONS} declarations")),
        (
            format!("{calls}fn f{CALL_DEPTH}() -> int = 1"),
            format!("limit of {CALL_DEPTH} inside one another"),
        ),
    ];
    for (declarations, cause) in cases {
        refused(&with_declarations(&declarations), "check suite", &[&cause, "main.scn:"]);
    }
}

#[test]
fn yaml_that_is_too_deep_or_expands_too_far_is_refused() {
    let laughs = lines(12, |at| format!("a{}: &a{0} [{}]", at + 1, format!("*a{at}, ").repeat(12)));
    let wide = format!("a: &a {}\nb: [{}]", "x".repeat(100_000), "*a, ".repeat(10_000));
    let languages: Vec<String> = (0..=LANGUAGES).map(|at| format!("l{at}")).collect();
    let cases = [
        (format!("a0: &a0 x\n{laughs}"), "aliases pass the limit".into()),
        (
            format!("a: &a [{}]\nb: [{}]", "x, ".repeat(999), "*a, ".repeat(999)),
            format!("limit of {YAML_NODES} nodes"),
        ),
        (wide, format!("or {} MiB", YAML_EXPANDED_BYTES >> 20)),
        ("a: &a [*a]".into(), format!("limit of {NESTING}")),
        (format!("a: {}", "[".repeat(900_000)), format!("limit of {NESTING}")),
        (format!("a: {}", "[\"]\", ".repeat(150_000)), format!("limit of {NESTING}")),
        ("- ".repeat(400_000), format!("limit of {NESTING}")),
        (format!("languages: [{}]", languages.join(", ")), format!("from 1 to {LANGUAGES} languages")),
    ];
    let sandbox = with_step("set size = 2");
    for (yaml, cause) in cases {
        sandbox.write("suite/suite.yaml", yaml);
        refused(&sandbox, "check suite", &[&cause, "suite.yaml:"]);
    }
}

#[test]
fn long_yaml_is_read_whole() {
    let sandbox = with_step("set size = 2");
    let text = "路 \"{ [\\ \n".repeat(12_000) + "end";
    sandbox.replace("suite/suite.yaml", "edition", &format!("description: {}\nedition", json!(text)));
    sandbox.ok("build suite --out release");
    assert_eq!(sandbox.json("release/manifest.json")["description"], text);
}

#[test]
fn records_that_are_too_large_or_too_many_are_refused() {
    let sandbox = with_step("set size = 2");
    sandbox.ok("build suite --out release");
    grow(&sandbox, "file", "\n{\"id\": \"", 2 << 30);
    refused(&sandbox, "score release file", &[&format!("limit of {} MiB", RECORD_BYTES >> 20), "file:2"]);
    let runs = lines(RUNS + 1, |run| json!({"id": "one-en", "response": "", "run": run}).to_string());
    let cases = [
        (
            format!("id,response\n{}\n", ",".repeat(TABLE_COLUMNS)),
            format!("limit of {TABLE_COLUMNS} columns"),
            2,
        ),
        (
            "a title\n".repeat(LINES_ABOVE_HEADER + 1) + "id,response\n",
            format!("{LINES_ABOVE_HEADER} lines above"),
            1,
        ),
        (format!("\n{{\"id\": {}", "[".repeat(100_000)), "nested too deeply".into(), 2),
        (runs, format!("limit of {RUNS} runs"), RUNS + 1),
    ];
    for (content, cause, line) in cases {
        sandbox.write("file", content);
        refused(&sandbox, "score release file", &[&cause, &format!("file:{line}")]);
    }
}

#[test]
fn a_response_that_is_too_deep_fails_to_parse() {
    let sandbox = with_step("set size = 2");
    sandbox.ok("build suite --out release");
    for (depth, verdict) in [(JSON_DEPTH, "schema"), (JSON_DEPTH + 1, "parse"), (1_000_000, "parse")] {
        sandbox.respond("release", "file", |_| "[".repeat(depth) + &"]".repeat(depth));
        let report = capped(&sandbox, "score release file --json").with_status(0).json();
        assert_eq!(report["results"][0]["verdict"], verdict, "{depth}");
    }
}

#[test]
fn a_long_line_is_shortened_and_keeps_its_column() {
    let sandbox = with_step(&format!("set sizes = [{}\"路\"{}]", "1, ".repeat(1_000), ", 1".repeat(1_000)));
    refused(&sandbox, "check suite", &["main.scn:3:3014", "| …", "1, \"路\", 1"]);
}

#[test]
fn errors_past_the_limit_are_counted_and_not_shown() {
    let output =
        with_step(&"set size = true\n".repeat(ERRORS_SHOWN + 7)).refused("check suite", &["7 not shown"]);
    assert_eq!(output.stderr.matches("error: ").count(), ERRORS_SHOWN);
}
