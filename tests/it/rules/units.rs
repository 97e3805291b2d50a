//! A quantity keeps its type through arithmetic.

use super::*;

const DECLARED: &str = "
  quantity Delay { minute/minutes = 1, hour/hours = 60 }
  quantity Timeout { second/seconds = 1, minute/minutes = 60 }
  state {
    d: Delay = 5
    t: Timeout = 7
    n: int = 2
    ds: list<Delay> = [1, 2]
    ns: list<int> = [3]
    maybe: int? = null
  }
  fn wait(span: Timeout) { set t = span }
";

const PRICED: &str = "
  quantity Stay { minute/minutes = 1, hour/hours = 60 }
  quantity Money { cent/cents = 1 }
  state { stay: Stay = 90, fee: Money = 0, price: Money = 2 }
";

#[track_caller]
fn assert_mixed(bodies: &[&str]) {
    for edition in EDITIONS {
        // One operation for each, so that one run reports them all, each at its own line.
        let operations: String =
            bodies.iter().enumerate().map(|(at, body)| format!("op op{at}() {{ {body} }}\n")).collect();
        let source = format!("contract c {{\n{operations}{DECLARED}}}\nscenario s {{ family f; op0() }}");
        let stderr = suite(edition, &source).refused("check suite", &["`delay / 1 minute * 60`"]).stderr;
        for (at, body) in bodies.iter().enumerate() {
            assert!(stderr.contains(&format!("main.scn:{}:", at + 2)), "`{body}` is accepted:\n{stderr}");
        }
        assert_eq!(stderr.matches("each quantity counts").count(), bodies.len(), "{stderr}");
    }
}

#[test]
fn through_operators_and_built_in_functions() {
    assert_mixed(&[
        "set t = d + 1 minute",
        "set t = 1 + d",
        "set t = d - d",
        "set t = d * 2",
        "set t = n * d",
        "set t = d / 2",
        "set t = d % 2",
        "set t = d % d",
        "set n = d % t",
        "set t = -d",
        "set t += d + 1",
        "set t = t + d * 1",
        "set t = d * (if n > 0 { 2 } else { 3 })",
        "set t = sum(ds)",
        "set t = max(d, 1)",
        "set t = min(1, d)",
        "set n = min(d, t)",
        "set t = abs(d)",
        "set t = last(range(0, d))",
    ]);
}

#[test]
fn through_locals_choices_and_collections() {
    assert_mixed(&[
        "let x = d; set t = x",
        "let x = d; set x = t",
        "let x = 0; set x = d; set t = x",
        "let x = 0; for one in ds { set x += one }; set t = x",
        "let x = 0; for one in ds { set t = x; set x = one }",
        "let xs = [0]; add xs d; set t = xs[1]",
        "let x = if n > 0 { n } else { d }; set t = x",
        "set t = n + (if n > 0 { d } else { 0 })",
        "set n = n + (if n > 0 { t } else { d })",
        "set t = maybe ?? d",
        "set t = first([n, d])",
        "set t = last(ns + [d])",
        "set t = last(ns + ds)",
        "set t = sum(one + 1 for one in ds)",
        "wait(d + 1)",
    ]);
}

#[test]
fn in_comparisons_and_results() {
    assert_mixed(&[
        "require d + 1 > t",
        "require t == d * 2",
        "let x = d; require x != t",
        "require ds has t + 1",
    ]);
    let result = format!("{DECLARED} fn later() -> Timeout = d + 1");
    assert_refused(1, &result, "", &["expected `Timeout`, found `Delay`"]);
}

#[test]
fn sound_arithmetic_is_accepted() {
    for edition in EDITIONS {
        for (body, t) in [
            ("set t = t + 1 minute", 67),
            ("set t = t + t + 1 minute", 74),
            ("let x = t; set x -= 10; set t = x + 1 minute", 57),
            ("set t = n + 1", 3),
            ("set t = t * (d / 1 minute)", 35),
            ("set t = d / 1 minute * 60", 300),
            ("set t = 1 hour / d", 12),
            ("set t = len(ds) * 2 + ns[d - 5]", 7),
            ("let plain: int = d; set t = plain", 5),
            ("set n = if n > 0 { d } else { t }; set t = n", 5),
        ] {
            assert_eq!(answer(edition, DECLARED, body)["t"], t, "{body}");
        }
        for (body, fee) in [("set fee = stay * price", 180), ("set fee = stay / 1 hour * 5 cents", 5)] {
            assert_eq!(answer(edition, PRICED, body)["fee"], fee, "{body}");
        }
    }
}

#[test]
fn a_rate_is_a_warning_in_edition_1_and_an_error_in_edition_2() {
    for (declarations, body, field, value) in [
        (PRICED, "set fee = stay * 5", "fee", 450),
        (PRICED, "let due = stay / 30; set fee = due + price", "fee", 5),
        (DECLARED, "set t = d * 60", "t", 300),
        (DECLARED, "set d = (t + 59) / 60", "d", 1),
    ] {
        assert_eq!(answer(1, declarations, body)[field], value, "{body}");
        assert_holds(
            &going(1, declarations, body).ok("check suite").stderr,
            &["warning:", "each quantity counts"],
        );
        assert_refused(2, declarations, body, &["each quantity counts"]);
    }
    assert_refused(1, PRICED, "set fee = stay + 5", &["expected `Money`, found `Stay`"]);
}

/// The prompt shows whatever a move draws, so no answer is wrong.
#[test]
fn only_edition_2_follows_units_in_a_move() {
    let source = format!(
        "contract c {{ {DECLARED} generate {{ 1: set t = d + 1 }} }}\nscenario s {{ family f; set n = 1 }}"
    );
    generated(&suite(1, &source), 2);
    suite(2, &source).refused("check suite", &["expected `Timeout`, found `Delay`"]);
}
