//! When `check` says "sound", the prompt determines the answer; and sound wording is never refused.

mod logic;
mod operands;
mod spoiling;
mod states;
mod structure;

use crate::support::{Output, Sandbox, assert_holds, text};

const TYPES: &str = "enum Colour { red, green, blue }
symbol Name
quantity Minutes { minute/minutes = 1, hour/hours = 60 }
record Point { x: int, y: int }";

/// An English suite with these declarations beside [`TYPES`], this book, and one scenario.
fn suite(declarations: &str, book: &str, steps: &str) -> Sandbox {
    let source = format!("contract c {{\n{TYPES}\n{declarations}\n}}\nscenario s {{\nfamily f\n{steps}\n}}");
    let sandbox = Sandbox::with_suite(&source);
    sandbox.replace("suite/suite.yaml", ", zh, mixed", "");
    sandbox.write("suite/templates/en.yaml", book);
    sandbox
}

/// The operation `a`, whose phrasings are `phrasings`, from line 2 of the book.
fn with_operation(params: &str, phrasings: &str, steps: &str) -> Sandbox {
    let declarations = format!("state {{ total: int = 0 }}\nop a({params}) {{ set total += 1 }}");
    suite(&declarations, &format!("operations:\n  a: {phrasings}"), steps)
}

#[track_caller]
fn instruction(sandbox: &Sandbox) -> String {
    sandbox.ok("build suite --out release");
    text(&sandbox.rows("release")[0]["instruction"]).into()
}

/// `check` and `build` must both refuse, at this line of the book, and write nothing.
#[track_caller]
fn refused_at(sandbox: &Sandbox, line: usize, parts: &[&str]) -> Output {
    let place = format!("--> suite/templates/en.yaml:{line}:");
    let output = sandbox.run("build suite --out release");
    assert_eq!(output.status, Some(1), "{}\n{}", sandbox.read("suite/templates/en.yaml"), output.stderr);
    assert_holds(&output.stderr, &[parts, &[&place]].concat());
    assert!(!sandbox.path("release").exists());
    sandbox.refused("check suite", parts)
}

#[test]
fn check_says_what_is_proved_what_is_tested_and_what_is_not_reached() {
    let book = r#"operations:
  a:
    - add {{ n }}
    - {when: n == 1, text: add one}
    - {when: n > 50, text: "add {{ n // 10 }} tens and {{ n % 10 }}"}
  b: "pay {{ '%03d' | format(n) }}"
  c: drop {{ n }}
"#;
    let declarations =
        "state { total: int = 0 }\nop a(n: int(0..99)) {}\nop b(n: int) {}\nop c(n: int) { set total = n }";
    let sandbox = suite(
        declarations,
        &book.replace("n == 1,", "n == 1, name: one, on_request: true,"),
        "a(2); a(1) @one; b(4)",
    );
    let summary = [
        "5 phrasings: 2 proved, 2 only tested, 1 to be tested when a row first uses it",
        "in `en`, no scenario reached `a` no. 3, `c`",
    ];
    assert_holds(&sandbox.ok("check suite").stderr, &summary);
    let report = &sandbox.ok("check suite --json").json()["phrasings"]["test"];
    assert_eq!([&report["proved"], &report["tested"], &report["untested"]], [2, 2, 1]);
    let unreached = serde_json::json!({
        "language": "en", "section": "operations", "key": "c", "number": 1, "built_in": false, "proved": true,
    });
    assert_eq!(report["unreached"][1], unreached);
}

#[test]
fn the_shipped_operations_are_all_proved() {
    for suite in ["boxes", "ledger", "reservation-replay"] {
        let report = &Sandbox::new().ok(&format!("check {suite} --json")).json()["phrasings"][suite];
        assert_eq!([&report["tested"], &report["untested"]], [0, 0], "{suite}");
    }
}

#[test]
fn a_phrasing_that_only_other_values_would_spoil_is_a_warning_until_a_row_has_them() {
    let sandbox = with_operation("n: int(0..200)", "\"add {{ 'a lot' if n > 100 else n }}\"", "a(5)");
    assert_holds(&sandbox.ok("check suite").stderr, &["warning: on sample values", "ambiguous-phrasing"]);
    assert_eq!(instruction(&sandbox), "1. Add 5.");
    sandbox.refused("generate suite --count 50 --out drawn", &["read alike", "Add a lot", "en.yaml:2:"]);
    assert!(!sandbox.path("drawn").exists());
}

#[test]
fn a_variant_is_checked_as_its_base_is() {
    let sandbox =
        with_operation("who: Name", r#""meet {{ who if who == 'ann' else 'someone' }}""#, "a(\"ann\")");
    sandbox.ok("build suite --out release");
    sandbox.refused("vary suite --transform rename --out varied", &["read alike", "Meet someone"]);
}

#[test]
fn in_edition_2_deleting_a_step_rewords_no_other() {
    let steps: Vec<String> = (0..12).map(|number| format!("a({number}, \"ann\")")).collect();
    let lines = |edition: &str, steps: &[String], command: &str| -> Vec<String> {
        let phrasings = "['add {{ n }} {{ who }}', 'put {{ n }} {{ who }}', 'give {{ n }} {{ who }}']";
        let sandbox = with_operation("n: int, who: Name", phrasings, &steps.join("\n"));
        sandbox.replace("suite/suite.yaml", "edition: 1", edition);
        sandbox.ok(&format!("{command} --out out"));
        let rows = sandbox.rows("out");
        let verb = |line: &str| line.split(' ').nth(1).unwrap().to_string();
        text(&rows.last().unwrap()["instruction"]).lines().map(verb).collect()
    };
    let whole = lines("edition: 2", &steps, "build suite");
    assert!(["Add", "Put", "Give"].iter().all(|verb| whole.contains(&verb.to_string())));
    assert_eq!(lines("edition: 2", &steps[1..], "build suite"), whole[1..]);
    assert_eq!(lines("edition: 2", &steps, "vary suite --transform rename"), whole);
    assert_ne!(
        lines("edition: 1", &steps[1..], "build suite"),
        lines("edition: 1", &steps, "build suite")[1..]
    );
}
