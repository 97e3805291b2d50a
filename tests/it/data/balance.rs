//! Answers that are few come equally often.

use std::collections::{BTreeMap, BTreeSet};

use super::{WALK, WALK_BOOK, answers, baseline, suite};
use crate::support::{Sandbox, assert_holds, text};

const COINS: &str = "contract coins {
  state { given x: int = 0 }
  op up() { set x += 1 }
  op down() { set x -= 1 }
  fn home() -> bool = x == 0
  generate { 1: up(); 1: down(); 1: ask home() }
}";
const COINS_BOOK: &str = "{operations: {up: go up, down: go down}, questions: {home: 'Is x 0 now?'}}";

#[track_caller]
fn assert_even(counts: &BTreeMap<String, usize>, classes: usize) {
    assert_eq!(counts.len(), classes, "{counts:?}");
    assert!(counts.values().max().unwrap() - counts.values().min().unwrap() <= 4, "{counts:?}");
}

#[test]
fn a_skew_is_reported_and_balanced_on_request() {
    let sandbox = suite(1, WALK, WALK_BOOK);
    let told = sandbox.ok("generate suite --count 300 --steps 8 --out skewed").stderr;
    assert_eq!(answers(&sandbox, "skewed")["false"], 288);
    assert_holds(&told, &["warning: the answers are skewed", "`false` passes 96%", "--balance"]);
    assert_holds(&sandbox.read("skewed/README.md"), &["giving the commonest answer", "**96.0%**"]);

    assert!(
        !sandbox.ok("generate suite --count 300 --steps 8 --balance --out even").stderr.contains("warning")
    );
    assert_even(&answers(&sandbox, "even"), 2);
    sandbox.ok("verify even");
}

#[test]
fn edition_2_balances_unless_told_not_to() {
    let sandbox = suite(2, WALK, WALK_BOOK);
    sandbox.ok("generate suite --count 60 --steps 4 --out even");
    assert_even(&answers(&sandbox, "even"), 2);
    assert_holds(
        &sandbox.ok("generate suite --count 60 --steps 4 --no-balance --out raw").stderr,
        &["skewed"],
    );

    sandbox.ok("generate suite --count 20 --steps 4 --out fewer");
    assert_eq!(sandbox.rows("fewer"), sandbox.rows("even")[..20]);
    let mut sharded = BTreeSet::new();
    for shard in 0..2 {
        sandbox.ok(&format!("generate suite --count 20 --steps 4 --shard {shard}/2 --out part"));
        assert_even(&answers(&sandbox, "part"), 2);
        sharded.extend(sandbox.rows("part").iter().map(ToString::to_string));
    }
    assert_eq!(sharded, sandbox.rows("fewer").iter().map(ToString::to_string).collect());
}

#[test]
fn each_question_is_balanced_by_itself() {
    let source = "contract c {
      enum Side { below, level, above }
      state { given x: int = 0 }
      op step(n: int(-3..9)) { set x += n }
      fn side() -> Side { if x < 0 { return below }; if x == 0 { return level }; return above }
      fn is_far() -> bool = x > 30
      fn tens() -> int = max(0, min(x / 10, 2))
      generate { 1: step(any); 2: ask side(); 1: ask is_far(); 1: ask tens() }
    }";
    let book =
        "{operations: {step: 'move by {{ n }}'}, questions: {side: 'Side?', is_far: 'Far?', tens: 'Tens?'}}";
    let sandbox = suite(2, source, book);
    sandbox.ok("generate suite --count 240 --steps 6 --out drawn");
    let mut by_question = BTreeMap::<String, BTreeMap<String, usize>>::new();
    for (row, steps) in sandbox.rows_with_steps("drawn") {
        let counts = by_question.entry(text(&steps[6]["fn"]).into()).or_default();
        *counts.entry(row["expected_state"].to_string()).or_default() += 1;
    }
    for (question, classes, total) in [("side", 3, 120), ("is_far", 2, 60), ("tens", 3, 60)] {
        assert_even(&by_question[question], classes);
        assert!(by_question[question].values().sum::<usize>().abs_diff(total) <= 3, "{by_question:?}");
    }
}

#[test]
fn an_answer_that_chance_never_gives_is_steered_toward() {
    let source = "contract c {
      record Point { x: int, y: int }
      state { given at: Point = { x: 0, y: 0 }; given height: int = 0 }
      op fly(dx: int(-20..20), dy: int(-20..20)) { set at.x += dx; set at.y += dy }
      op climb(by: int(-20..20)) { set height += by }
      fn has_landed() -> bool = not height != 0
      fn home() -> bool = at == { x: 0, y: 0 } and has_landed()
      generate { 1: fly(any, any); 1: climb(any); 1: ask home() }
    }";
    let book = "{operations: {fly: 'fly {{ dx }} and {{ dy }}', climb: 'climb {{ by }}'}, questions: {home: 'Home?'}}";
    let sandbox = suite(2, source, book);
    sandbox.ok("generate suite --count 20 --steps 8 --out drawn");
    assert_even(&answers(&sandbox, "drawn"), 2);
    for (row, steps) in sandbox.rows_with_steps("drawn") {
        let sum = |name: &str| steps.iter().filter_map(|step| step["args"][name].as_i64()).sum::<i64>();
        assert_eq!(row["expected_state"]["answer"], ["dx", "dy", "by"].map(sum) == [0; 3]);
    }
}

#[test]
fn an_answer_that_cannot_be_reached_is_named() {
    let told = suite(2, COINS, COINS_BOOK).ok("generate suite --count 40 --steps 7 --out drawn").stderr;
    assert_holds(
        &told,
        &["warning: `true` cannot be reached as the answer for `home`", "suite/main.scn:5", "skewed"],
    );
}

#[test]
fn a_scarce_answer_is_waited_for_until_it_has_run_out() {
    // Of the 256 walks of eight steps, 70 come home.
    let sandbox = suite(2, COINS, COINS_BOOK);
    assert!(!sandbox.ok("generate suite --count 136 --steps 8 --out even").stderr.contains("warning"));
    assert_even(&answers(&sandbox, "even"), 2);
    let told = sandbox.ok("generate suite --count 220 --steps 8 --out more").stderr;
    assert_holds(&told, &["the answer `true` for `home` comes in only 70 scenarios"]);
}

#[test]
fn the_idle_answer_comes_as_often_as_any_other() {
    let source = "contract c {
      symbol Person; symbol Gift
      state { given holds: map<Person, Gift> = {} }
      op swap(a: Person, b: Person) { let gift = holds[a]; set holds[a] = holds[b]; set holds[b] = gift }
      fn held_by(who: Person) -> Gift = holds[who]
      generate {
        pool Gift = [\"a\", \"b\", \"c\", \"d\", \"e\", \"f\", \"g\", \"h\", \"i\", \"j\", \"k\", \"l\", \"m\", \"n\", \"o\", \"p\", \"q\", \"r\"]
        initial { holds: zip(sample(Person, 3), sample(Gift, 3)) }
        1: let pair = sample(holds, 2): swap(pair[0], pair[1])
        1: for who in keys(holds): ask held_by(who)
      }
    }";
    let book =
        "{operations: {swap: '{{ a }} swaps with {{ b }}'}, questions: {held_by: 'What has {{ who }}?'}}";
    let sandbox = suite(2, source, book);
    sandbox.ok("generate suite --count 300 --steps 7 --out drawn");
    let idle = baseline(&sandbox, "drawn", "do-nothing");
    assert!((0.25..0.42).contains(&idle), "{idle}");
}

#[test]
fn a_rare_text_and_a_member_that_only_effort_reaches_are_balanced() {
    for question in [
        "fn how() -> text = if x == 25 { \"Yes\" } else { \"No\" }",
        "enum Reach { near, far }; fn how() -> Reach = if x > 50 { far } else { near }",
    ] {
        let source = WALK.replace("fn home() -> bool = x == 0", question).replace("home", "how");
        let sandbox = suite(2, &source, &WALK_BOOK.replace("home", "how"));
        sandbox.ok("generate suite --count 30 --steps 6 --out drawn");
        assert_even(&answers(&sandbox, "drawn"), 2);
    }
}

#[test]
fn an_answer_that_the_trial_missed_still_comes() {
    let source = "contract c {
      state { given x: int = 0 }
      op step(n: int(1..30000)) { set x += n }
      fn home() -> int = if x > 29990 { 9 } else { x % 2 + 1 }
      generate { 1: step(any); 1: ask home() }
    }";
    let sandbox = suite(2, source, WALK_BOOK);
    sandbox.ok("generate suite --count 12000 --steps 1 --format jsonl --out drawn");
    let counts = answers(&sandbox, "drawn");
    assert!((1..10).contains(&counts["9"]), "{counts:?}");
}

#[test]
fn a_question_with_only_its_idle_answer_is_left_out_and_named() {
    let source = WALK.replace("generate {", "fn stuck() -> int(0..1) = 0\n generate { 1: ask stuck();");
    let sandbox = suite(2, &source, &WALK_BOOK.replace("{home:", "{stuck: 'Stuck?', home:"));
    let told = sandbox.ok("generate suite --count 20 --steps 4 --out drawn").stderr;
    assert_holds(&told, &["no scenario asks for `stuck`: doing nothing would pass"]);
    assert_even(&answers(&sandbox, "drawn"), 2);
}

#[test]
fn one_very_common_answer_does_not_make_the_others_rare() {
    // Nearly every member owes nothing, and most of the others owe the highest fee.
    let sandbox = Sandbox::with_copy_of("tests/golden/edition-2");
    sandbox.replace("suite/contract.scn", "1: end", "");
    sandbox.ok("generate suite --count 60 --steps 8 --lang en --out even");
    let counts = answers(&sandbox, "even");
    assert!(counts.len() >= 8 && counts.values().all(|count| *count <= 10), "{counts:?}");
}
