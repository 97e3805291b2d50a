//! What a phrasing knows besides its operands, and what stands around the steps.

use super::{PARTY, STORY, THREE_SWAPS, party, suite};
use crate::support::{assert_holds, text};

const SWAP: &str = "{{ a }} swaps with {{ b }}";
const START: &str = "Ann has the ball. Bo has the kite. Cy has the drum.";
const IN_TURN: &str = "{{ 'first' if first else 'at last' if last else 'next' }}, {{ a }} swaps with {{ b }}";

#[test]
fn a_phrasing_knows_the_first_and_last_step_and_is_still_proved() {
    let sandbox = party(THREE_SWAPS, SWAP, IN_TURN);
    let steps = "First, Ann swaps with Bo. Next, Bo swaps with Cy. At last, Cy swaps with Ann.";
    assert_eq!(sandbox.first_prompt(), format!("{START} {steps} What does Bo have?"));
    assert_eq!(sandbox.unproved(), 0);

    sandbox.ok("generate suite --count 30 --steps 2..5 --out drawn");
    for (row, steps) in sandbox.rows_with_steps("drawn") {
        let count = |word: &str| text(&row["prompt"]).matches(word).count();
        assert_eq!([count("First"), count("Next"), count("At last")], [1, steps.len() - 3, 1]);
    }
}

#[test]
fn the_same_step_reads_by_its_place_in_a_template_that_computes_and_in_a_guard() {
    let lines = r#"swap("Ann", "Bo"); swap("Ann", "Bo"); remark pause; swap("Ann", "Bo"); remark pause; ask held_by("Bo")"#;
    let book = STORY.replace(
        &format!("\"{SWAP}\""),
        r#"
    - {when: not last, text: "{% set one = a %}{{ one }} swaps with {{ b }}{{ ' to begin' if first }}"}
    - {when: last or a == "Dee", text: "{{ a }} ends by swapping with {{ b }}"}
remarks: {pause: all wait}"#,
    );
    assert_holds(
        &suite(PARTY, lines, "en", &book).first_prompt(),
        &[
            "Ann swaps with Bo to begin. Ann swaps with Bo. All wait. Ann ends by swapping with Bo. All wait. What",
        ],
    );
}

#[test]
fn a_parameter_called_first_hides_the_fact() {
    let contract =
        "contract c { state { n: int = 0 }\n op add(first: int, state: int) { set n += first + state } }";
    let book = "rules: {adding: Adding raises n.}\noperations: {add: 'add {{ first }} and {{ state }}'}";
    assert_holds(&suite(contract, "add(4, 5)", "en", book).first_prompt(), &["1. Add 4 and 5."]);
}

#[test]
fn a_phrasing_and_a_say_read_the_state_before_their_step() {
    let lines = r#"swap("Ann", "Bo"); swap("Ann", "Bo")
      swap("Cy", "Bo") say { en: "{{ a }} wants the {{ state.holds[b] }} and gets it from {{ b }}" }
      ask held_by("Bo")"#;
    let sandbox = party(lines, SWAP, "{{ a }} trades the {{ state.holds[a] }} to {{ b }}");
    let steps =
        "Ann trades the ball to Bo. Ann trades the kite to Bo. Cy wants the kite and gets it from Bo.";
    assert_holds(&sandbox.first_prompt(), &[steps]);
    assert_eq!(sandbox.unproved(), 0);
    sandbox.ok("generate suite --count 10 --steps 4 --out plain");
    sandbox.replace("suite/templates/en.yaml", "{{ a }} trades", "{% set unused = none %}{{ a }} trades");
    assert_holds(&sandbox.first_prompt(), &[steps]);
    sandbox.ok("generate suite --count 10 --steps 4 --out computed");
    assert_eq!(sandbox.rows("plain"), sandbox.rows("computed"));

    let sandbox = party(lines, SWAP, "{{ a }} swaps with {{ b }}");
    assert_holds(&sandbox.first_prompt(), &["Cy wants the kite"]);
}

#[test]
fn the_state_may_stand_for_an_operand_only_while_it_tells_which() {
    let phrasing = "{{ a }} swaps with whoever has the {{ state.holds[b] }}";
    let sandbox = party(THREE_SWAPS, SWAP, phrasing);
    assert_holds(&sandbox.first_prompt(), &["Ann swaps with whoever has the kite."]);

    let two_kites =
        format!(r#"initial {{ holds: {{ "Ann": "ball", "Bo": "kite", "Cy": "kite" }} }}; {THREE_SWAPS}"#);
    party(&two_kites, SWAP, phrasing)
        .refused("check suite", &[r#"`swap("Ann", "Bo")` and `swap("Ann", "Cy")` read alike"#]);
}

#[test]
fn a_part_that_the_state_lacks_is_an_error_at_the_phrasing() {
    let sandbox = party(
        r#"swap("Ann", "Bo"); ask held_by("Bo")"#,
        SWAP,
        "{{ a }} swaps {{ state.holds[state.holds[a]] }} with {{ b }}",
    );
    sandbox.refused("check suite", &["undefined value", "en.yaml:7:"]);
}

#[test]
fn the_question_and_the_initial_state_have_joiners_of_their_own() {
    let joiners = r#"between_steps: " ", after_initial: "\n", before_question: "\nQ: ", question_end: " …""#;
    let sandbox = party(THREE_SWAPS, r#"between_steps: " ""#, joiners);
    sandbox.replace("suite/templates/en.yaml", "What does {{ who }} have?", "in the end, {{ who }} has");
    let steps = "Ann swaps with Bo. Bo swaps with Cy. Cy swaps with Ann.";
    assert_eq!(sandbox.first_prompt(), format!("{START}\n{steps}\nQ: In the end, Bo has …"));
    assert_eq!(sandbox.unproved(), 0);
}

#[test]
fn a_question_that_runs_into_the_last_step_is_refused() {
    let contract = "contract c { state { given n: int = 0 }\n op add(by: int(0..99)) { set n += by }\n fn over(limit: int(0..99)) -> bool = n > limit }";
    let book = r#"rules: none
joiners: {line: "{{ step }}", full_stop: "", before_question: ""}
operations: {add: "add {{ by }}"}
questions: {over: "{{ limit }} is passed?"}"#;
    suite(contract, "add(1); ask over(23)", "en", book).refused("check suite", &["read alike"]);
}

#[test]
fn an_empty_preamble_leaves_no_gap_and_the_release_verifies() {
    for rules in ["rules: none", r#"rules: {task: "", text-is-data: "", answer: ""}"#] {
        let sandbox = party(
            THREE_SWAPS,
            "rules: none\nlayout: \"",
            &format!("{rules}\nlayout: \"{{{{ preamble }}}}\\n\\n"),
        );
        assert!(sandbox.first_prompt().starts_with(START));
        assert_eq!(sandbox.rows("release")[0]["preamble"], "");
        sandbox.ok("verify release");
    }
    party(THREE_SWAPS, "rules: none\n", "")
        .refused("check suite", &["`layout` leaves out `preamble`", "rules: none"]);
}
