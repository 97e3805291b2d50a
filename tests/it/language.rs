//! What expressions and statements mean.

use serde_json::{Value, json};

use crate::support::{Output, Sandbox};

const PRELUDE: &str = r#"
  record Row { id: text, n: int }
  state {
    rows: table<Row, id> = [{ id: "a", n: 1 }, { id: "b", n: 2 }]
    counts: map<text, int(0..9)> = { "x": 1 }
    items: list<int> = [3, 1, 3]
    maybe: int? = null
  }
"#;

/// Runs one operation with this body, in a scenario that then takes these steps.
fn run(declarations: &str, body: &str, steps: &str) -> (Sandbox, Output) {
    let source = format!(
        "contract c {{ {PRELUDE} {declarations}\n op go() {{ {body} }} }}\nscenario s {{ family f; go(); {steps} }}"
    );
    let sandbox = Sandbox::with_suite(&source);
    sandbox.replace("suite/suite.yaml", "[en, zh, mixed]", "[en]");
    let question = if steps.contains("ask") { "questions: {it: 'What is it?'}" } else { "" };
    sandbox.write("suite/templates/en.yaml", format!("operations: {{go: go}}\n{question}"));
    let output = sandbox.run("build suite --out release");
    (sandbox, output)
}

#[track_caller]
fn answer(declarations: &str, body: &str, steps: &str) -> Value {
    let (sandbox, output) = run(declarations, body, steps);
    output.with_status(0);
    sandbox.ok("verify release");
    sandbox.rows("release")[0]["expected_state"].clone()
}

#[track_caller]
fn assert_values(ty: &str, cases: &[(&str, Value)]) {
    let (sources, expected): (Vec<&str>, Vec<Value>) = cases.iter().cloned().unzip();
    let function = format!("fn it() -> list<{ty}> = [{}]", sources.join(",\n"));
    assert_eq!(answer(&function, "", "ask it()"), json!({"answer": expected}));
}

#[test]
fn integers() {
    let cases = [
        ("1 + 2 * 3-4", 3),
        ("10 - 3 - 2", 5),
        ("-7 / 2", -4),
        ("-7 % 2", 1),
        ("7 % -2", -1),
        ("abs(-3) + min(1, 2) + max(items)", 7),
        ("len(\"路径😀\") + len(counts)", 4),
        ("sum(row.n for row in rows where row.id != \"a\")", 2),
        ("rows[\"b\"].n + items[1] + counts[\"x\"]", 4),
        ("counts[\"y\"] ?? maybe ?? 8", 8),
        ("maybe ?? 1 + 1", 2),
        ("first(items) + last(sorted(items))", 6),
        ("if len(items) > 5 { 1 } else if items has 1 { 2 } else { 3 }", 2),
    ];
    assert_values("int", &cases.map(|(source, value)| (source, json!(value))));
}

#[test]
fn truths() {
    let cases = [
        ("true or false and false", true),
        ("not 1 == 2 and true", true),
        ("maybe < 1 or maybe >= 1", false),
        ("maybe == null and counts[\"y\"] == null", true),
        ("rows has \"a\" and counts lacks \"y\"", true),
        ("any row in rows: row.n == 2", true),
        ("all a in rows: all b in rows: a.n <= b.n", false),
        ("false and items[9] == 1", false),
        ("rows[\"a\"] == { id: \"a\", n: 1 }", true),
    ];
    assert_values("bool", &cases.map(|(source, value)| (source, json!(value))));
}

#[test]
fn lists_and_texts() {
    let lists = [
        ("take(items, 2) + drop(items, 9)", json!([3, 1])),
        ("reverse(range(1, 4))", json!([3, 2, 1])),
        ("[n * n for n in items where n > 1]", json!([9, 9])),
        ("values(counts)", json!([1])),
        ("drop_last(items, 1) + take_last(range(0, 9), 2) + take_last(items, -1)", json!([3, 1, 7, 8])),
    ];
    assert_values("list<int>", &lists);
    assert_values(
        "text",
        &[("take(\"路径\", 1) + reverse(\"ab\")", json!("路ba")), ("last(keys(rows))", json!("b"))],
    );
}

#[test]
fn writes_keep_their_place_and_loops_see_a_snapshot() {
    let body = r#"
      set rows["a"].n += 10
      set rows["c"] = { id: "c", n: 0 }
      set counts["y"] = 2
      remove counts "x"
      remove items 3
      for n in items { add items n + 1 }
      let copy = rows["b"]
      set copy.n = 99
      if let found = rows["z"] { set maybe = found.n } else { set maybe = copy.n }
    "#;
    let rows = json!([{"id": "a", "n": 11}, {"id": "b", "n": 2}, {"id": "c", "n": 0}]);
    assert_eq!(
        answer("", body, ""),
        json!({"rows": rows, "counts": {"y": 2}, "items": [1, 3, 2, 4], "maybe": 99})
    );
}

#[test]
fn a_long_table_is_searched_rightly_after_every_kind_of_change() {
    let body = r#"
      let id = ""
      for n in range(0, 100) { set id += "x"; add rows { id, n } }
      let before = rows
      clear items
      add items rows["xxx"].n
      remove rows "a"
      add items rows["xxx"].n
      set rows["new"] = { id: "new", n: -1 }
      set rows["xxx"].n = 7
      add items rows["new"].n + rows["xxx"].n + before["xxx"].n
      set rows = reverse(rows)
      add items rows["xx"].n
      if rows lacks "a" and before has "a" and before lacks "new" { clear rows }
    "#;
    let answer = answer("", body, "");
    assert_eq!([&answer["items"], &answer["rows"]], [&json!([2, 2, 8, 1]), &json!([])]);
}

#[test]
fn a_step_that_cannot_be_taken_names_itself_and_the_rule() {
    for (declarations, body, message) in [
        ("", "require len(items) == 0", "len(items) == 0"),
        ("", "set counts[\"x\"] = 10", "out of range"),
        ("", "set maybe = rows[\"z\"].n", "\"z\""),
        ("", "add rows { id: \"a\", n: 5 }", "already has a row"),
        ("", "set maybe = 9007199254740991 + 1", "overflows"),
        ("", "set maybe = 1 / (len(items) - 3)", "division by zero"),
        ("invariant short = len(items) < 4", "add items 1", "the invariant `short` does not hold"),
        (
            "invariant apart = all a in rows: all b in rows: a.id == b.id or a.n + 1 != b.n or a.n < 2",
            "add rows { id: \"c\", n: 3 }",
            "`apart`",
        ),
    ] {
        let stderr = run(declarations, body, "").1.with_status(1).stderr;
        crate::support::assert_holds(&stderr, &[message, "in step 1 of `s`", "see suite/main.scn:"]);
    }
    let stderr = run("invariant empty = len(items) == 0", "", "").1.with_status(1).stderr;
    crate::support::assert_holds(&stderr, &["`empty` does not hold, at the start of `s`"]);
}

#[test]
fn a_contract_with_operations_takes_no_built_in_step() {
    let stderr = run("", "", "clear items").1.with_status(1).stderr;
    crate::support::assert_holds(&stderr, &["takes only calls and remarks"]);
}

#[test]
fn keywords_are_free_as_names() {
    let sandbox = Sandbox::with_suite(
        "contract set { enum If { none, then, else }; state { if: If = none; set: set<If> = []; given: bool = true } }
         scenario scenario { family family; set if = then then else; add set none; if if == else { set given = false } }",
    );
    sandbox.ok("build suite --out release");
    assert_eq!(
        sandbox.rows("release")[0]["expected_state"],
        json!({"if": "else", "set": ["none"], "given": false})
    );
}
