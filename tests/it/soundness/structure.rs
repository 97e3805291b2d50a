//! After capitals and joiners, nothing of another meaning may read as a step does.

use super::{instruction, refused_at, suite};

const TWO: &str = "state { xs: list<int> = [] }\nop a(n: int) { add xs n }\nop b(n: int) { remove xs n }";
const EDITS: &str = "state { on: bool = true, n: int = 0, note: text? = null }";

#[test]
fn two_operations_may_not_read_alike() {
    for (a, b, steps) in [
        ("take {{ n }}", "Take {{ n }}.", "a(1)"),
        ("take {{ n }}", "take 1{{ n }}", "a(15)"),
        ("take {{ n }}", "take {{ n + 1 }}", "b(40)"),
        ("take {{ n * 2 }}", "take {{ n * 2 }}", "a(1)"),
        ("take {{ n * 2 }}", "take {{ n * 3 }}", "a(600); b(400)"),
    ] {
        let book = format!("operations: {{a: '{a}', b: '{b}'}}");
        refused_at(&suite(TWO, &book, steps), 1, &["`a(", "`b(", "word the two differently"]);
    }
}

#[test]
fn two_questions_may_not_read_alike() {
    let declarations = "state { n: int = 0 }\nfn low() -> int = n - 1\nfn high() -> int = n + 1";
    let sandbox = suite(
        declarations,
        "questions:\n  low: What is next?\n  high: what is next?",
        "set n = 1; ask low()",
    );
    refused_at(&sandbox, 2, &["`ask low()` and `ask high()`"]);
}

#[test]
fn a_name_is_confused_with_a_word_only_where_a_row_has_it() {
    let declarations = "state { n: int = 0 }\nop go(to: Name) { set n = 1 }\nop home() { set n = 2 }";
    let book = "operations:\n  go: go {{ to | bare }}\n  home: go home";
    assert_eq!(instruction(&suite(declarations, book, "go(\"north\"); home()")), "1. Go north.\n2. Go home.");
    refused_at(&suite(declarations, book, "go(\"home\")"), 2, &["`go(\"home\")` and `home()`"]);
}

#[test]
fn two_guards_may_not_give_one_text() {
    let book = "operations:\n  a:\n    - {when: n == 2, text: add a few}\n    - {when: n == 3, text: add a few}\n  b: drop {{ n }}";
    refused_at(&suite(TWO, book, "a(2)"), 3, &["`a(2)` and `a(3)`"]);
}

#[test]
fn two_guards_on_the_state_may_not_give_one_text() {
    let declarations =
        "state { total: int = 500 }\nop a(n: int) { set total = n }\nop b(n: int) { set total -= n }";
    let book = "operations:\n  a:\n    - {when: n == state.total + 7, text: move a bit}\n    \
        - {when: n == state.total - 7, text: move a bit}\n  b: drop {{ n }}";
    refused_at(&suite(declarations, book, "a(507)"), 3, &["`a(507)` and `a(493)`"]);
    let book = "operations:\n  a: [{when: n == state.total, text: trade it all}]\n  \
        b: [{when: n == state.total, text: trade it all}]";
    refused_at(&suite(declarations, book, "a(500)"), 2, &["`a(500)` and `b(500)`"]);
}

#[test]
fn an_action_and_its_operation_may_not_run_together() {
    let declarations = "state { n: int = 0 }\nactions Job { wait(k: int) { set n += k } }\nop at(time: int, job: Job) { run job }";
    let book = |between: &str| {
        format!("operations:\n  at: 'at {{{{ time }}}}{between}{{{{ job }}}}'\n  wait: '{{{{ k }}}} to wait'")
    };
    assert_eq!(instruction(&suite(declarations, &book(", "), "at(1, wait(23))")), "1. At 1, 23 to wait.");
    refused_at(
        &suite(declarations, &book(""), "at(1, wait(23))"),
        2,
        &["`at(1, wait(23))` and `at(12, wait(3))`"],
    );
}

#[test]
fn an_else_must_show_where_it_belongs() {
    let step = "if on == true { if n > 1 { clear note } else { set n = 2 } }";
    let frames = "steps: {if: 'if {{ test }}, {{ then }}'}";
    suite(EDITS, frames, step).ok("check suite");
    let sandbox = suite(EDITS, &format!("{frames}\njoiners: {{nested: '{{{{ step }}}}'}}"), step);
    refused_at(&sandbox, 2, &["{ clear note } } else { set n = 2 }"]);
}

#[test]
fn a_group_must_show_where_it_ends() {
    let joiners =
        "joiners: {group: '{{ steps }}', line: '{{ step }}', between_steps: ' ', between_grouped: '. '}";
    let book = format!("{joiners}\nsteps: {{keep: 'Keep {{{{ field }}}}'}}");
    refused_at(&suite(EDITS, &book, "if on == true { set n = 1; keep note }"), 1, &["read alike"]);
}

#[test]
fn two_steps_may_not_run_together() {
    let book = |between: &str| {
        format!(
            "joiners: {{line: '{{{{ step }}}}', full_stop: '', between_steps: '{between}'}}\noperations: {{a: '{{{{ n }}}}', b: 'not {{{{ n }}}}'}}"
        )
    };
    assert_eq!(instruction(&suite(TWO, &book(" "), "a(1); a(23)")), "1 23");
    refused_at(&suite(TWO, &book(""), "a(1); a(2)"), 1, &["`a(1); a(2)` and `a(12)`"]);
}

#[test]
fn a_remark_may_not_read_as_a_step() {
    let remark = |text: &str| {
        format!("remarks:\n  aside: \"{text}\"\noperations: {{a: 'add {{{{ n }}}}', b: 'drop {{{{ n }}}}'}}")
    };
    suite(TWO, &remark("Add 5."), "a(1); remark aside").ok("check suite");
    refused_at(&suite(TWO, &remark("2. Add 5."), "a(1); remark aside"), 2, &["`remark aside` and `a(5)`"]);
    let unnumbered = remark("Add 5.") + "\njoiners: {line: '{{ step }}'}";
    suite(TWO, &unnumbered, "a(1); remark aside").refused("check suite", &["`remark aside` and `a(5)`"]);
}

#[test]
fn prose_without_numbers_is_sound() {
    let book = "joiners: {line: '{{ step }}', between_steps: ' '}\noperations: {a: 'add {{ n * 2 }} halves', b: 'Oops. Drop {{ n }}'}";
    let sandbox = suite(TWO, book, "a(1); b(1); a(2)");
    assert_eq!(instruction(&sandbox), "Add 2 halves. Oops. Drop 1. Add 4 halves.");
    sandbox.ok("generate suite --count 40 --out drawn");
}

#[test]
fn a_long_chain_and_deep_conditions_are_read_back_whole() {
    let chain = format!("set n = 0{}", " then 1 then 2".repeat(90));
    let deep = format!("{}clear note{}", "if on == true { ".repeat(20), "; set n = 1 }".repeat(20));
    let sandbox = suite(
        EDITS,
        "steps: {set: 'make {{ field }} {{ value | string if kind == \"int\" else value }}'}",
        &format!("{chain}\n{deep}"),
    );
    sandbox.ok("check suite --deny-warnings");
}
