//! Edition 1 runs fields and arguments as they are declared, and edition 2 as they are written.

use serde_json::json;

use super::*;

const DECLARED: &str = r#"
  record P { x: int, y: int }
  state { n: int = 0, p: P = { x: 0, y: 0 }, m: int = 10, xs: list<int> = [10, 20], counts: map<text, int> = { "a": 1 } }
  fn next() -> int { set n += 1; return n }
  fn bump() -> int { set m += 1; set xs[1] += 1; return m }
  fn forget() -> int { clear counts; return 5 }
  fn pair(x: int, y: int) -> P = { x, y }
  fn keep(x: int, y: int) { set p = { x, y } }
  actions Act { put(x: int, y: int) { set p = { x, y } } }
"#;

#[test]
fn fields_and_named_arguments() {
    for body in [
        "set p = { y: next(), x: next() }",
        "set p = pair(y: next(), x: next())",
        "keep(y: next(), x: next())",
        "run put(y: next(), x: next())",
        "set p = { y: sum(next() for k in [1]), x: sum(next() for k in [1]) }",
    ] {
        assert_eq!(answer(1, DECLARED, body)["p"], json!({"x": 1, "y": 2}), "{body}");
        assert_eq!(answer(2, DECLARED, body)["p"], json!({"x": 2, "y": 1}), "{body}");
    }
}

#[test]
fn an_update_reads_its_place_first_in_edition_2() {
    for (body, field, first, second) in [
        ("set m = m + bump()", "m", json!(21), json!(21)),
        ("set m += bump()", "m", json!(22), json!(21)),
        ("set m -= bump()", "m", json!(0), json!(-1)),
        ("set xs += [bump()]", "xs", json!([10, 21, 11]), json!([10, 20, 11])),
        // The key runs once, before all else.
        ("set xs[next()] += bump() + n", "xs", json!([10, 33]), json!([10, 32])),
    ] {
        assert_eq!(answer(1, DECLARED, body)[field], first, "{body}");
        assert_eq!(answer(2, DECLARED, body)[field], second, "{body}");
    }
    let body = r#"set counts["a"] += forget()"#;
    assert_refused(1, DECLARED, body, &["there is nothing at"]);
    assert_eq!(answer(2, DECLARED, body)["counts"], json!({"a": 6}));
}

#[test]
fn a_move_draws_in_the_same_order() {
    for step in ["name(y: fresh, x: fresh)", "both({ y: fresh, x: fresh })"] {
        let source = format!(
            "contract c {{ symbol Tag; record P {{ x: Tag, y: Tag }}; state {{ p: P? = null }}
             op name(x: Tag, y: Tag) {{ set p = {{ x, y }} }}
             op both(to: P) {{ set p = to }}
             generate {{ 1: {step} }} }}
             scenario s {{ family f; name(\"a\", \"b\") }}"
        );
        let drawn = |edition| generated(&suite(edition, &source), 1)[0].0["expected_state"]["p"].clone();
        assert_eq!(drawn(1), json!({"x": "t1", "y": "t2"}), "{step}");
        assert_eq!(drawn(2), json!({"x": "t2", "y": "t1"}), "{step}");
    }
}
