//! Rules give the answers that the manual promises, in both editions.

mod declared;
mod loops;
mod oracle;
mod order;
mod queries;
mod releases;
mod tables;
mod units;

use serde_json::Value;

use crate::support::{Sandbox, assert_holds};

const EDITIONS: [u8; 2] = [1, 2];

/// A suite in English, in which each operation or action reads as its name and its arguments.
fn suite(edition: u8, source: &str) -> Sandbox {
    let sandbox = Sandbox::with_suite(source);
    sandbox.replace("suite/suite.yaml", "edition: 1", &format!("edition: {edition}"));
    sandbox.replace("suite/suite.yaml", ", zh, mixed", "");
    let mut book = String::from("rules: {care: Take care.}\n");
    let headers = source.lines().filter_map(|line| {
        let line = line.trim();
        line.strip_prefix("op ").or(line.strip_prefix("actions Act { "))?.split_once('(')
    });
    for (at, (name, rest)) in headers.enumerate() {
        let params = rest.split(") ").next().unwrap().split(", ").filter_map(|param| param.split_once(':'));
        let holes: String = params.map(|(param, _)| format!(" with {param} {{{{ {param} }}}}")).collect();
        book += &format!("{}  {name}: do {name}{holes}\n", if at == 0 { "operations:\n" } else { "" });
    }
    sandbox.write("suite/templates/en.yaml", book);
    sandbox
}

/// A suite whose one scenario calls `go()`, an operation with this body.
fn going(edition: u8, declarations: &str, body: &str) -> Sandbox {
    let source =
        format!("contract c {{\n{declarations}\nop go() {{ {body} }}\n}}\nscenario s {{ family f; go() }}\n");
    suite(edition, &source)
}

#[track_caller]
fn answer(edition: u8, declarations: &str, body: &str) -> Value {
    let sandbox = going(edition, declarations, body);
    sandbox.ok("build suite --out release");
    sandbox.ok("verify release");
    sandbox.rows("release")[0]["expected_state"].clone()
}

#[track_caller]
fn assert_refused(edition: u8, declarations: &str, body: &str, parts: &[&str]) {
    let output = going(edition, declarations, body).run("check suite");
    assert_eq!(output.status, Some(1), "edition {edition} accepts `{body}`");
    assert_holds(&output.stderr, parts);
}

/// The rows of a few generated scenarios, of one step each.
#[track_caller]
fn generated(sandbox: &Sandbox, count: usize) -> Vec<(Value, Vec<Value>)> {
    sandbox.ok(&format!("generate suite --count {count} --steps 1 --seed 1 --out drawn"));
    sandbox.ok("verify drawn");
    sandbox.rows_with_steps("drawn")
}
