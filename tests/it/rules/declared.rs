//! A declared type holds wherever it is written.

use serde_json::json;

use super::*;

const DECLARED: &str = r#"
  quantity Mass { gram/grams = 1 }
  record Point { x: int(0..9), tags: set<int> }
  record Row { id: text, n: int(0..9) }
  state {
    n: int = 0
    ten: int = 10
    digit: int(0..9) = 1
    mass: Mass = 5
    xs: list<int> = [1, 1, 2]
    tags: set<int> = [1]
    point: Point = { x: 1, tags: [] }
    points: list<Point> = []
    twins: list<Row> = [{ id: "a", n: 1 }, { id: "a", n: 2 }]
    rows: table<Row, id> = [{ id: "a", n: 1 }]
  }
  fn from_digit(d: int(0..9)) -> int = d
  fn to_digit(d: int) -> int(0..9) = d
  fn from_set(s: set<int>) -> int = len(s)
  fn to_set(s: list<int>) -> set<int> = s
  fn from_table(t: table<Row, id>) -> int = len(t)
  fn from_point(p: Point) -> int = p.x
  fn from_mass(m: Mass) -> int = m
"#;

#[track_caller]
fn assert_stopped(bodies: &[&str], message: &str) {
    for (body, edition) in bodies.iter().zip(EDITIONS.into_iter().cycle()) {
        assert_refused(edition, DECLARED, body, &[message, "in step 1 of `s`", "see suite/main.scn:"]);
    }
}

#[test]
fn sets_and_tables_hold_no_repeat() {
    let sets = [
        "let s: set<int> = xs; set n = len(s)",
        "let s: set<int> = [1, 1]",
        "let s: set<int>? = xs",
        "let s: list<set<int>> = [tags, xs]",
        "let s: set<int> = if n == 0 { xs } else { tags }",
        "let s: set<int> = []; set s = xs",
        "let s: set<int> = [1]; set s += [1]",
        r#"let m: map<text, set<int>> = {}; set m["a"] = xs"#,
        "let p: Point = point; set p.tags = xs",
        "let s = tags; set s = xs",
        "let s = if n == 1 { tags } else { xs }; set n = from_set(s)",
        "set n = from_set(xs)",
        "set n = from_set(tags + tags)",
        "set n = len(to_set(xs))",
        "let p = { x: 1, tags: xs }",
    ];
    assert_stopped(&sets, "1 is repeated in a set");
    let tables =
        ["let t: table<Row, id> = twins", "set n = from_table(twins)", "let t = rows; set t += rows"];
    assert_stopped(&tables, "\"a\" is repeated in a table");
}

#[test]
fn ranges_hold() {
    let digits = [
        "let d: int(0..9) = 10",
        "let d: int(0..9) = ten",
        "let d: int(0..9)? = ten",
        "let d: int(0..9) = 9; set d += 1",
        "let d: int(0..9) = len(range(0, ten))",
        "let ds: list<int(0..9)> = []; add ds ten",
        "let ds: list<int(0..9)> = [1]; set ds[0] = ten",
        "let ds: list<int(0..9)> = [x + 8 for x in xs]",
        r#"let t: table<Row, id> = rows; set t["a"].n = ten"#,
        "let p: Point = point; set p.x += 9",
        "let p = { x: ten, tags: [] }",
        "set n = from_digit(ten)",
        "set n = to_digit(ten)",
        // Each of these has a type that says it is in range, and is not.
        "let p = point; set p.x = ten; set n = from_point(p)",
        "let p = point; for x in xs { set n = from_digit(p.x); set p.x = ten }",
        "let ds = [digit]; add ds ten; for d in ds { set n = from_digit(d) }",
        "let ps = [point]; set ps[0].x = ten; if let p = ps[0] { set n = from_point(p) }",
    ];
    assert_stopped(&digits, "10 is out of range for `int(0..9)`");
    let masses =
        ["let m: Mass = mass - 6", "set n = from_mass(mass - 6)", "let m = mass - 6; set n = from_mass(m)"];
    assert_stopped(&masses, "-1 is out of range for `Mass`");
}

#[test]
fn an_argument_of_an_action_or_an_operation_is_checked() {
    let declarations = "state { n: int = 10 }\nactions Act { put(d: int(0..9)) { set n = d } }\nop inner(d: int(0..9)) { set n = d }";
    for body in ["run put(n)", "let later = put(n)", "inner(n)"] {
        assert_refused(1, declarations, body, &["10 is out of range for `int(0..9)`"]);
    }
}

#[test]
fn functions_are_checked_in_invariants_and_in_generate() {
    let invariant = format!("{DECLARED}\ninvariant small = from_digit(n) >= 0");
    assert_refused(1, &invariant, "set n = 10", &["10 is out of range", "in step 1"]);

    let sandbox = suite(
        1,
        "contract c { state { n: int = 0 }\nfn digit(d: int) -> int(0..9) = d\nop put(x: int) { set n = x }
         generate { 1: for d in range(1, 40): put(digit(d)) } }\nscenario s { family f; put(1) }",
    );
    assert!(generated(&sandbox, 8).iter().all(|(row, _)| row["expected_state"]["n"].as_i64() < Some(10)));
}

#[test]
fn what_declares_no_range_may_leave_one_for_a_while() {
    for edition in EDITIONS {
        for (body, n) in [
            ("let d = digit; set d -= 5; set n = d", -4),
            ("let m = mass; set m -= 6; set m += 2; set mass = m; set n = mass", 1),
            ("let p = point; set p.x -= 5; if p.x < 0 { set n = p.x } else { set point = p }", -4),
            ("if points lacks { x: ten, tags: [] } and point != { x: -1, tags: [] } { set n = 1 }", 1),
            ("remove points { x: ten, tags: [] }; set n = 2", 2),
            ("if n == 1 { set n = from_digit(10) } else { set n = 3 }", 3),
            ("let s: set<int> = [1]; add s 1; set n = len(s)", 1),
        ] {
            assert_eq!(answer(edition, DECLARED, body)["n"], n, "{body}");
        }
    }
}

#[test]
fn a_mistaken_run_may_break_ranges_and_repeat_members() {
    let mistake = "mistake careless breaks care { fn work() -> int = from_set(xs) + to_digit(ten) }";
    let sandbox = going(1, &format!("{DECLARED}\nfn work() -> int = 1\n{mistake}"), "set n = work()");
    sandbox.ok("build suite --out release");
    sandbox.respond("release", "responses.jsonl", |row| {
        let mut answer = row["expected_state"].clone();
        answer["n"] = json!(13);
        answer.to_string()
    });
    assert_holds(&sandbox.ok("score release responses.jsonl").stdout, &["careless"]);
}
