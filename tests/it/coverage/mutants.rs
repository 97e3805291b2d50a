//! The mutants that a suite's scenarios leave alive.

use serde_json::Value;

use super::worded;
use crate::support::{Sandbox, assert_holds, text};

const BOOK: &str = "operations:\n  go: go by {{ n }}\n";
const BOOK_THAT_ASKS: &str = "operations:\n  go: go by {{ n }}\nquestions:\n  is_low: Is it low?\n";

/// A contract with one operation, `go(n)`, and a scenario for each list of steps.
fn suite(contract: &str, scenarios: &[&str], phrasebook: &str) -> Sandbox {
    let scenario = |(at, steps)| format!("\nscenario s{at} {{ family f; {steps} }}");
    let scenarios: String = scenarios.iter().enumerate().map(scenario).collect();
    worded(&format!("{contract}{scenarios}"), phrasebook)
}

fn mutants(sandbox: &Sandbox, source: &str) -> Value {
    let mutants = sandbox.ok(&format!("coverage {source} --json")).json()["mutants"].take();
    let survivors = mutants["survivors"].as_array().unwrap().len() as u64;
    assert_eq!(mutants["killed"].as_u64().unwrap() + survivors, mutants["total"]);
    mutants
}

fn listed(mutants: &Value) -> Vec<String> {
    let survivors = mutants["survivors"].as_array().unwrap().iter();
    survivors.map(|one| format!("{}: {}", one["line"], text(&one["change"]))).collect()
}

fn survivors(contract: &str, scenarios: &[&str]) -> Vec<String> {
    listed(&mutants(&suite(contract, scenarios, BOOK), "suite"))
}

#[track_caller]
fn assert_none(survivors: Vec<String>) {
    assert!(survivors.is_empty(), "{survivors:#?}");
}

const GATE: &str = "contract gate {
  enum Result { OK, ODD, BIG }
  state { total: int = 0 }
  trace results: Result
  op go(n: int(0..99)) -> Result {
    if n % 2 == 1 { return ODD }
    if n > 10 { return BIG }
    set total += n
    return OK
  }
}";

#[test]
fn each_untested_rule_is_listed_until_a_scenario_tests_it() {
    assert_eq!(
        survivors(GATE, &["go(3); go(4); go(20)"]),
        [
            "6: `n > 10` is checked before `n % 2 == 1`",
            "7: `>` becomes `>=` in `n > 10`",
            "7: `10` becomes `11` in `n > 10`",
            "7: `10` becomes `9` in `n > 10`",
        ]
    );
    // 11 is odd, so no scenario can tell `> 10` from `> 11`.
    assert_eq!(
        survivors(GATE, &["go(3); go(4); go(20)", "go(10)", "go(21)"]),
        ["7: `10` becomes `11` in `n > 10`"]
    );
    let never_big = survivors(GATE, &["go(3); go(10)"]).join("\n");
    assert_holds(&never_big, &["7: `return BIG` is dropped", "7: `BIG` becomes `OK` in `return BIG`"]);
}

#[test]
fn lines_are_those_of_the_file_that_was_read() {
    let sandbox = suite(&format!("// A gate.\n\n{GATE}"), &["go(3); go(10); go(20); go(21)"], BOOK);
    assert_holds(&sandbox.ok("coverage suite").stdout, &["does not test", "main.scn:9: `10` becomes `11`"]);
    sandbox.ok("build suite --out release");
    let survivor = &mutants(&sandbox, "release")["survivors"][0];
    assert_eq!((text(&survivor["file"]), &survivor["line"]), ("contract.scn", &7.into()));
    assert!(sandbox.read("release/contract.scn").lines().nth(6).unwrap().contains("n > 10"));
}

#[test]
fn every_kind_of_change_is_made() {
    let contract = r#"contract c {
      quantity Time { minute/minutes = 1, hour/hours = 60 }
      state { x: int = 0, t: Time = 0, on: bool = false, s: text = "", xs: set<int> = [] }
      op go(n: int) {}
      fn unused(a: int) {
        if not on and
          (a + x) * 2 == x { set x -= a } else if xs has a { set on = true }
        set t = if a < x { 1 hour } else if on { t } else { t }
        set s = "hi"
      }
    }"#;
    assert_holds(
        &survivors(contract, &["go(1)"]).join("\n"),
        &[
            "6: `not` is dropped from `not on`",
            "6: `and` becomes `or` in `not on and (a + x) * 2 == x`",
            "6: `xs has a` is checked before `not on and (a + x) * 2 == x`",
            "7: `+` becomes `-` in `a + x`",
            "7: `==` becomes `!=` in `(a + x) * 2 == x`",
            "7: `==` becomes `<=`",
            "7: `-=` becomes `+=` in `set x -= a`",
            "7: `has` becomes `lacks`",
            "7: `true` becomes `false` in `set on = true`",
            "8: `<` becomes `>=`",
            "8: `1 hour` becomes `1 hour + 1`",
            "8: `on` is checked before `a < x`",
            "9: `\"hi\"` becomes `\"\"`",
            "9: `set s = \"hi\"` is dropped",
        ],
    );
}

#[test]
fn only_the_answer_tells_a_mutant_from_the_truth() {
    let contract = "contract c {
      state { hidden calls: int(0..1) = 0, last: int = 0, seen: list<int> unordered = [] }
      op go(n: int) {
        set calls += 1
        set last = n
        set seen = if n > last { [] } else { [n, last - n] }
      }
      invariant counted = last == 0 or calls > 0
    }";
    let found = survivors(contract, &["go(5)"]);
    // Each of the four breaks the range or the invariant.
    assert_eq!(found.iter().filter(|one| one.starts_with("4: ")).count(), 4, "{found:#?}");
    assert_eq!(found.len(), 4, "{found:#?}");

    let either_order = "contract c {
      state { pair: list<int> unordered = [] }
      op go(n: int) { set pair = if n > 7 { [n, n * n] } else { [n * n, n] } }
    }";
    assert_holds(&survivors(either_order, &["go(2); go(9)"]).join("\n"), &["`>` becomes `<=`"]);
}

#[test]
fn a_mutant_that_cannot_run_a_scenario_is_killed() {
    let contract = "contract c {
      state { hidden seen: set<int> = [], last: int = 0 }
      op go(n: int) {
        require n < 5 or seen has 1
        add seen n
        set last = n
      }
    }";
    assert_eq!(survivors(contract, &["go(1); go(2)"]), ["5: `add seen n` is dropped"]);
    assert_none(survivors(contract, &["go(1); go(7)"]));
}

#[test]
fn what_decides_no_answer_is_not_mutated_unless_it_is_asked() {
    let contract = "contract c {
      state { x: int = 0 }
      fn is_low() -> bool = x < 50
      fn is_sane() -> bool = x < 500
      fn next() -> int = x + 1
      fn double(n: int) -> int = n * 2
      fn insist(n: int) { require n != 13 }
      op go(n: int) {
        require is_low()
        if n > 40 { require x < 3 }
        insist(n)
        set x = n
      }
      invariant sane = is_sane()
      mistake doubles breaks going { op go(n: int) { set x = double(n) + 1 } }
      generate { 1: go(next()) }
    }";
    let book = format!("rules:\n  going: Going sets x.\n{BOOK_THAT_ASKS}");
    let unasked = mutants(&suite(contract, &["go(2)"], &book), "suite");
    assert_eq!([&unasked["total"], &unasked["killed"]], [1, 1]);
    let asked = mutants(&suite(contract, &["go(2)", "go(49); ask is_low()"], &book), "suite");
    assert_eq!(listed(&asked), ["3: `<` becomes `<=` in `x < 50`", "3: `50` becomes `51` in `x < 50`"]);
}

#[test]
fn a_question_that_nothing_asks_is_untested() {
    let contract =
        "contract c { state { x: int = 0 }\n op go(n: int) { set x = n }\n fn is_low() -> bool = x < 50 }";
    let found = listed(&mutants(&suite(contract, &["go(2)"], BOOK_THAT_ASKS), "suite"));
    assert!(found.len() == 4 && found.iter().all(|one| one.starts_with("3: ")), "{found:#?}");
}

#[test]
fn changes_that_plainly_change_nothing_are_no_mutants() {
    let contract = "contract c {
      state { xs: list<int> = [], kind: int = 0 }
      op go(n: int(0..9)) {
        if n == 0 { return }
        if n == 9 { return }
        if n == 3 { set kind = n } else if n == 4 { set kind = 0 - n }
        if len(xs) != 0 { clear xs } else { add xs n }
        return
      }
    }";
    let each: Vec<String> = (0..=9).map(|n| format!("go({n})")).chain(["go(1); go(2)".into()]).collect();
    assert_none(survivors(contract, &each.iter().map(String::as_str).collect::<Vec<_>>()));
}

#[test]
fn checks_that_may_both_hold_are_swapped() {
    for (first, second) in
        [("n >= 3", "n <= 3"), ("n < 5", "n == 4"), ("n == x", "n == y"), ("n != 1", "n != 2")]
    {
        let contract = format!(
            "contract c {{ state {{ x: int = 7, y: int = 8 }}
            op go(n: int) {{ if {first} {{ set x = n }} else if {second} {{ set y = n }} }} }}"
        );
        assert_holds(&survivors(&contract, &["go(1)"]).join("\n"), &["is checked before"]);
    }
}

#[test]
fn a_mutant_that_runs_away_is_stopped_and_killed() {
    let contract = "contract c {
      state { hidden spins: int = 0, x: int = 0 }
      op go(n: int) {
        set x = n
        if n < x { for a in range(n, 3000) { for b in range(n, 1000) { set spins += n } } }
      }
    }";
    // Within the ordinary limit on a step, the loop would end and leave the answer as it is.
    let found = survivors(contract, &["go(1)"]);
    assert!(!found.is_empty() && found.iter().all(|one| !one.contains("`<`")), "{found:#?}");
}

#[test]
fn a_huge_contract_is_sampled_and_says_so() {
    let body: String = (0..3000).map(|at| format!("if n == {at} {{ set x += {at} }}\n")).collect();
    let contract = format!("contract c {{ state {{ x: int = 0 }}\n op go(n: int) {{\n{body}}} }}");
    let sandbox = suite(&contract, &["go(5)"], BOOK);
    let found = mutants(&sandbox, "suite");
    assert!(
        found["total"].as_u64().unwrap() > 50 && found["left_out"].as_u64().unwrap() > 20_000,
        "{}",
        found["total"]
    );
    let lines: Vec<u64> =
        found["survivors"].as_array().unwrap().iter().map(|one| one["line"].as_u64().unwrap()).collect();
    assert!(lines.is_sorted() && lines[0] < 500 && lines[lines.len() - 1] > 2500, "{lines:?}");
    let left_out = format!("too large to try every mutant, so this leaves out {} more", found["left_out"]);
    assert_holds(&sandbox.ok("coverage suite").stdout, &[&left_out]);
}
