//! A filter has seen every member before the body sees any.

use serde_json::json;

use super::*;

const STATE: &str = r#"
  record Row { id: text, n: int }
  state {
    n: int = 0
    log: list<int> = []
    rows: table<Row, id> = [{ id: "a", n: 0 }, { id: "b", n: 0 }]
    counts: map<text, int> = { "a": 0, "b": 0 }
  }
  fn next() -> int { set n += 1; return n }
  fn note(x: int) -> bool { add log x; return x != 2 }
"#;

#[test]
fn a_loop_that_changes_what_it_filters_on_visits_all_that_passed() {
    for edition in EDITIONS {
        for (body, n) in [
            ("for x in [1, 2, 3] where n < 2 { set n += 1 }", 3),
            ("for x in [1, 2, 3] where x == 1 or n > 0 { set n += 1 }", 1),
            (r#"for row in rows where rows has row.id { clear rows; set n += 1 }"#, 2),
            (r#"for key in counts where counts[key] == 0 { remove counts "b"; set n += 1 }"#, 2),
            ("let seen = 0; for x in [1, 2, 3] where seen == 0 { set seen += 1 }; set n = seen", 3),
            ("for x in [1, 2] where n < 1 { for y in [1, 2] where n < 3 { set n += 1 } }", 4),
        ] {
            assert_eq!(answer(edition, STATE, body)["n"], n, "{body}");
        }
    }
}

#[test]
fn effects_of_a_filter_come_before_those_of_the_body() {
    for edition in EDITIONS {
        for (body, log) in [
            ("for x in [1, 2, 3] where note(x) { add log 10 * x }", json!([1, 2, 3, 10, 30])),
            ("for x in [1, 2, 3] where note(x) { return }", json!([1, 2, 3])),
            ("set log = [next() for x in [1, 2, 3] where n < 2]", json!([1, 2, 3])),
            ("set log = [n for x in [1, 2, 3] where next() > 1]", json!([3, 3])),
            ("add log sum(next() for x in [1, 2, 3] where n < 2)", json!([6])),
        ] {
            assert_eq!(answer(edition, STATE, body)["log"], log, "{body}");
        }
    }
}

#[test]
fn a_quantifier_reads_a_snapshot_and_stops_at_the_member_that_decides() {
    for edition in EDITIONS {
        for (body, log) in [
            ("require not all x in [1, 2, 3]: note(x)", json!([1, 2])),
            ("require any x in [2, 3, 4]: note(x)", json!([2, 3])),
            ("set log = [5, 6]; require all x in log: note(x)", json!([5, 6, 5, 6])),
        ] {
            assert_eq!(answer(edition, STATE, body)["log"], log, "{body}");
        }
    }
}
