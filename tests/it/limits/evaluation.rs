//! Limits on running a contract.

use super::values::*;
use super::{capped, lines, refused, suite};
use crate::support::*;

/// The first step, which calls the operation, stands on line 2.
fn with_operation(body: &str, functions: &str, steps: usize) -> Sandbox {
    let sandbox = suite(&format!(
        "scenario one {{ family plain\n{}}}\ncontract note {{\nstate {{ size: int = 1, texts: list<text> = [\"a\"] }}\n\
         op go(by: int) {{\n{body}\nset size += by\n}}\n{functions}\n}}\n",
        "go(1)\n".repeat(steps)
    ));
    sandbox.write("suite/templates/en.yaml", "operations:\n  go: go {{ by }}\n");
    sandbox
}

/// A text is paid for as if it were read, though it equals itself at once, so this spends fuel in no time.
fn spending(fuel: u64) -> String {
    let text = "let t = \"abcdefgh\"\nfor n in range(0, 15) { set t += t }";
    format!("{text}\nfor n in range(0, {}) {{ require t == t }}", fuel >> 15)
}

#[test]
fn evaluation_runs_out_of_fuel() {
    let doubling =
        lines(40, |at| format!("fn f{at}() -> int = f{0}() * f{0}()", at + 1)) + "fn f40() -> int = 1";
    let sandbox = with_operation("set size = f0()", &doubling, 1);
    refused(
        &sandbox,
        "check suite",
        &["runs out of fuel", &format!("{STEP_FUEL} operations a step"), "main.scn:2"],
    );

    let steps = (2 * SCENARIO_FUEL / STEP_FUEL) as usize;
    let sandbox = with_operation(&spending(STEP_FUEL / 2), "", steps);
    refused(
        &sandbox,
        "check suite",
        &["runs out of fuel", &format!("{SCENARIO_FUEL} a scenario"), "main.scn:"],
    );
    capped(&with_operation(&spending(STEP_FUEL / 2), "", 2), "check suite").with_status(0);
}

#[test]
fn a_value_cannot_grow_without_bound() {
    let bodies = [
        "let t = \"abcdefgh\"\nfor n in range(0, 64) { set t += t }",
        "for n in range(0, 64) { set texts += texts }",
        "let t = \"abcdefgh\"\nfor n in range(0, 16) { set t += t }\nfor n in range(0, 999) { add texts t }",
        "set size = len(range(0, 9007199254740991))",
        "let all = range(0, 10000)\nset size = len([all for n in all])",
    ];
    for body in bodies {
        let cause = format!("limit of {STORED_WEIGHT} parts");
        refused(&with_operation(body, "", 1), "check suite", &[&cause, "main.scn:2"]);
    }
}

#[test]
fn many_large_values_run_out_of_fuel_before_memory() {
    let body = lines(40, |at| format!("let all{at} = range(0, {})", STORED_WEIGHT - 2));
    refused(&with_operation(&body, "", 1), "check suite", &["runs out of fuel", "main.scn:2"]);
}

#[test]
fn the_deepest_program_that_is_allowed_fits_the_stack() {
    // Quantifiers take the most stack of any operator, and loops of any statement.
    let (loops, operators) = (NESTING - 3, EXPRESSION_DEPTH - 1);
    let function = |at: usize| {
        let call = if at + 2 < CALL_DEPTH { format!("f{}()", at + 1) } else { "true".into() };
        let (open, close) = ("for t in texts { ".repeat(loops), " }".repeat(loops));
        let test = "all t in texts: ".repeat(operators);
        format!("fn f{at}() -> bool {{ {open}return {test}{call}{close}\nreturn false }}")
    };
    let sandbox = with_operation("require f0()", &lines(CALL_DEPTH - 1, function), 1);
    capped(&sandbox, "build suite --out release").with_status(0);
    assert_eq!(sandbox.rows("release")[0]["expected_state"]["size"], 2);
}

#[test]
fn the_deepest_step_and_type_that_are_allowed_build_and_verify() {
    let depth = TYPE_DEPTH - 1;
    let sandbox = suite(&format!(
        "contract note {{ state {{ size: int = 1, deep: {}int{} = [] }} }}\n\
         scenario one {{ family plain\n{}set deep = {}7{}; set size = 1{}{}\n}}",
        "list<".repeat(depth),
        ">".repeat(depth),
        "if size == 1 { ".repeat(TYPE_DEPTH),
        "[".repeat(depth),
        "]".repeat(depth),
        " then 2".repeat(CHAINED_WRITES - 1),
        " }".repeat(TYPE_DEPTH),
    ));
    capped(&sandbox, "build suite --out release").with_status(0);
    capped(&sandbox, "verify release").with_status(0);
    sandbox.respond("release", "file", |row| row["expected_state"].to_string());
    assert_eq!(capped(&sandbox, "score release file --json").with_status(0).json()["passed"], 1);
}

#[test]
fn many_threads_work_under_a_memory_cap() {
    let sandbox = with_operation("", "", 1);
    capped(&sandbox, "generate suite --count 200 --jobs 64 --out release").with_status(0);
    assert_eq!(sandbox.rows("release").len(), 200);
}
