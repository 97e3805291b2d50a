//! A request that cannot be met fails with its real cause. The limits are counts, so no test here needs a clock.

use super::{RELAY, RELAY_BOOK, suite};

const PUT: &str = "operations: {put: 'put {{ k }}'}";

#[test]
fn a_rule_that_stops_every_candidate_is_shown() {
    let sandbox = suite(
        1,
        "contract c {\n state { n: int = 0 }\n op put(k: int(4..5)) { require n < 10; set n += k } }",
        PUT,
    );
    sandbox.refused(
        "generate suite --count 5 --steps 900 --out drawn",
        &[
            "runs out of moves, the longest after 3 steps",
            "`require n < 10` fails",
            "suite/main.scn:3",
            "lower `--steps`",
        ],
    );
}

#[test]
fn an_invariant_that_no_initial_state_keeps_is_shown() {
    let source = "contract c { state { n: int = 0 }; op put(k: int) { set n += k }
      invariant small = n < 5
      generate { initial { n: 7 } } }";
    suite(2, source, PUT).refused(
        "generate suite --count 5 --steps 900 --out drawn",
        &["no drawn initial state", "`small`", "suite/main.scn:2"],
    );
}

#[test]
fn a_question_that_never_applies_is_named() {
    let source =
        "contract c { state { given seen: list<int> = [] }; op put(k: int) {}; fn at(k: int) -> int = k
      generate { 1: put(any); 1: for k in seen: ask at(k) } }";
    suite(2, source, &format!("{PUT}\nquestions: {{at: 'What is {{{{ k }}}}?'}}"))
        .refused("generate suite --count 5 --steps 900 --out drawn", &["no question can be asked"]);
}

#[test]
fn the_mistake_that_nothing_exposes_is_named() {
    let source = "contract c { state { n: int = 0 }; op put(k: int(1..9)) { set n += k }
      mistake plain breaks r { op put(k: int(1..9)) {} }
      mistake harmless breaks r { op put(k: int(1..9)) { original(k) } } }";
    suite(1, source, &format!("{PUT}\nrules: {{r: Putting adds to n.}}")).refused(
        "generate suite --count 5 --steps 900 --expose plain --expose harmless --out drawn",
        &["do not expose the mistake `harmless`"],
    );
}

#[test]
fn too_many_relevant_steps_are_blamed_on_the_flag() {
    let sandbox = suite(2, "contract c { state { n: int = 0 }; op put(k: int(1..9)) { set n = k } }", PUT);
    let told = sandbox.refused(
        "generate suite --count 5 --steps 900 --relevant 2 --out drawn",
        &["`--relevant 2` is not met"],
    );
    assert!(!told.stderr.contains("add a move"));
}

#[test]
fn in_edition_1_too_a_step_matters_if_a_later_one_needs_it() {
    let sandbox = suite(1, RELAY, RELAY_BOOK);
    let told = sandbox.ok("generate suite --count 10 --steps 2000 --relevant 3 --out drawn").stderr;
    assert!(told.contains("a step also matters here if a later one needs it"), "{told}");
    assert_eq!(sandbox.rows("drawn").len(), 10);
}

#[test]
fn a_space_that_runs_dry_is_not_searched_to_its_last_scenario() {
    // Each weight is half of the last, so new scenarios trickle in for as long as one draws.
    let moves: String = (0..20).map(|at| format!("{}: put({at}); ", 1 << (19 - at))).collect();
    let source = format!(
        "contract c {{ state {{ n: int = 0 }}; op put(k: int) {{ set n = k + sum(range(0, 3000)) }}; generate {{ {moves} }} }}"
    );
    let told = suite(2, &source, PUT)
        .refused("generate suite --count 5000 --steps 1 --out drawn", &["the space is too small"]);
    assert!(told.stderr.contains("nearly all new candidates repeat"), "{}", told.stderr);
}

#[test]
fn a_small_space_beside_an_endless_one_does_not_run_dry() {
    // The new scenarios fall off while the small space fills, and then go on at a steady rate.
    // The long key burns enough fuel for a forecast to be due during that fall.
    let source = "contract c { state { n: int = 0 }
      op put(k: int) { set n = k + len([i for i in range(0, 200) where [\"a\"] has \"KEY\"]) }
      generate { 7: for k in range(1, 200): put(k); 1: for k in range(1000, 1000000): put(k) } }"
        .replace("KEY", &"x".repeat(40_000));
    let sandbox = suite(2, &source, PUT);
    sandbox.ok("generate suite --count 9000 --steps 1 --format jsonl --out drawn");
    assert_eq!(sandbox.rows("drawn").len(), 9000);
}

#[test]
fn a_patient_search_goes_on_whatever_its_draws_cost() {
    // A search for a long key burns much fuel in little time. One step in 150 exposes the mistake.
    let source = "contract c { state { n: int = 0 }
      fn weight(k: int) -> int = k
      op put(k: int(1..150)) { set n = weight(k) + len([i for i in range(0, 700) where [\"a\"] has \"KEY\"]) }
      mistake odd breaks r { fn weight(k: int) -> int = if k == 139 { 0 } else { k } } }"
        .replace("KEY", &"x".repeat(100_000));
    let sandbox = suite(1, &source, &format!("{PUT}\nrules: {{r: Putting sets n.}}"));
    sandbox.refused(
        "generate suite --count 1 --steps 1 --expose odd --out drawn",
        &["`--patient` searches longer"],
    );
    sandbox.ok("generate suite --count 1 --steps 1 --expose odd --patient --out drawn");
    assert_eq!(sandbox.rows_with_steps("drawn")[0].1[0]["args"]["k"], 139);
}

#[test]
fn edition_1_warns_where_a_chosen_step_reaches_no_answer() {
    let source = "contract c { state { hidden n: int = 0 }; trace told: int
      op put(k: int(1..9)) { set n += k }
      op tell(k: int(1..9)) -> int = k }";
    let sandbox = suite(1, source, "operations: {put: 'put {{ k }}', tell: 'tell {{ k }}'}");
    let told = sandbox.ok("generate suite --count 5 --steps 6 --relevant 1 --out drawn").stderr;
    assert!(told.contains("in 5 scenarios, a step that `--relevant` chose changes only"), "{told}");
}
