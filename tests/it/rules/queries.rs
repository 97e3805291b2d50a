//! Conditions give the same results and the same faults by their quick way as by the interpreter.

use super::*;

const STATE: &str = r#"
  record Span { id: text, start: int, end: int }
  state {
    n: int = 0
    xs: list<int> = [3, 0, 2]
    maybe: int? = null
    spans: table<Span, id> = [{ id: "a", start: 0, end: 5 }, { id: "b", start: 5, end: 9 }]
    bins: map<text, set<text>> = { "p": ["x"], "q": ["a long name"], "r": [] }
  }
  fn half(of: int) -> int = 6 / of
  fn digit(d: int(0..9)) -> int = d
  fn sign(of: int) -> int {
    let doubled = of * 2
    if doubled < 0 { return -1 } else if doubled == 0 { return 0 }
    return 1
  }
  fn start_of(id: text) -> int {
    if let span = spans[id] { return span.start }
    return -1
  }
"#;

#[test]
fn conditions_have_the_values_that_the_manual_gives() {
    let cases = [
        ("any x in xs: x == 2", true),
        ("not all x in xs: x > 0", true),
        ("not (maybe < 1) and not (maybe >= 1)", true),
        ("(maybe ?? 4) == 4", true),
        ("-7 / 2 == -4 and -7 % 2 == 1", true),
        ("sum(x for x in xs where x != 3) == 2", true),
        ("sign(n - 1) == -1 and sign(n) == 0 and sign(first(xs)) == 1", true),
        (r#"start_of("b") == 5 and start_of("c") == -1"#, true),
        ("first(drop(xs, 1)) == 0 and last(drop_last(xs, 2)) == 3 and len(take_last(xs, 9)) == 3", true),
        ("any x in take(range(5, 9), 2): x == 7", false),
        ("xs[2] == 2 and (xs[3] ?? -1) == -1 and max(n, abs(-4)) == 4", true),
        (r#"any span in spans: span == { id: "b", start: n + 5, end: 9 }"#, true),
        (r#"keys(spans) has "a" and keys(bins) lacks "x""#, true),
        (r#"any bin in keys(bins): bins[bin] has "a long name""#, true),
        (r#"all bin in keys(bins): any x in bins["q"]: bins[bin] has x"#, false),
        // These fail only where the later member comes first.
        ("all a in spans: all b in spans: a.id == b.id or a.start < b.start", false),
        ("all a in xs: all b in xs: a == b or a == 3 or b != 3", false),
        ("all a in spans: all b in spans: a.id == b.id or a.end <= b.start or b.end <= a.start", true),
        ("all a in spans: all b in spans: a.id == b.id or a.end < b.start or b.end < a.start", false),
    ];
    let tests =
        cases.iter().map(|(test, _)| format!("if {test} {{ add held true }} else {{ add held false }}\n"));
    let declarations = STATE.replace("n: int = 0", "n: int = 0\nheld: list<bool> = []");
    for edition in EDITIONS {
        let held = answer(edition, &declarations, &tests.clone().collect::<String>())["held"].take();
        for (at, (test, wanted)) in cases.iter().enumerate() {
            assert_eq!(held[at], *wanted, "{test}");
        }
    }
}

#[test]
fn a_fault_inside_a_condition_stops_the_step() {
    let cases = [
        ("any x in xs: half(x) == 9", "division by zero"),
        ("digit(n + 10) == 10", "out of range"),
        (r#"spans["c"].start == 0"#, "there is nothing at"),
        ("first(take(xs, n)) == 0", "the list is empty"),
        ("sum(x * 3000000000000000 for x in xs) > 0", "overflows"),
        (r#"any span in spans: span == { id: "z", start: half(n), end: 0 }"#, "division by zero"),
    ];
    for ((test, message), edition) in cases.into_iter().zip(EDITIONS.into_iter().cycle()) {
        assert_refused(edition, STATE, &format!("if {test} {{ set n = 1 }}"), &[message, "in step 1 of `s`"]);
    }
}

#[test]
fn a_thing_in_two_places_breaks_the_invariant_whichever_place_comes_first() {
    let invariant = "invariant one-place = all one in keys(bins): all other in keys(bins):
        one == other or not any thing in bins[one]: bins[other] has thing";
    let declarations = format!("{STATE}\n{invariant}");
    for write in [r#"bins["r"] "x""#, r#"bins["p"] "a long name""#, r#"bins["q"] "x""#] {
        assert_refused(2, &declarations, &format!("add {write}"), &["`one-place` does not hold"]);
    }
    assert_eq!(answer(2, &declarations, r#"add bins["r"] "y""#)["bins"]["r"][0], "y");
}

#[test]
fn lists_are_apart_unless_two_of_them_share_a_member() {
    let many = Vec::from_iter((0..40).map(|number| format!("\"t{number}\""))).join(", ");
    let cases = [
        (r#"["x"]"#.to_string(), r#"["y", "a long name"]"#, true),
        (r#"["x", "x"]"#.into(), r#"["y"]"#, true),
        (r#"["a long name"]"#.into(), r#"["y", "a long name"]"#, false),
        (format!("[{many}]"), r#"["y"]"#, true),
        (format!("[{many}]"), r#"["t39"]"#, false),
    ];
    let test = "all one in keys(rows): all other in keys(rows):
        one == other or not any thing in rows[one]: rows[other] has thing";
    for (first, second, wanted) in cases {
        let rows = format!(r#"rows: map<text, list<text>> = {{ "p": {first}, "q": {second} }}"#);
        let state = format!("state {{\n{rows}\napart: bool = false\n}}");
        let steps = format!("if {test} {{ set apart = true }}");
        assert_eq!(answer(2, &state, &steps)["apart"], wanted, "{first} and {second}");
    }
}
