//! Warnings that depend on the delivery, or that read the descriptions of tools.

use super::*;
use crate::support::assert_holds;

const BOOK: &str = "suite/templates/en.yaml";

fn warnings(sandbox: &Sandbox, delivery: &str) -> String {
    sandbox.ok(&format!("build suite --out release --deliver {delivery}")).stderr
}

#[test]
fn a_sound_book_has_none_in_any_delivery() {
    for delivery in ["prompt", "turns", "tools"] {
        assert_lacks(&warnings(&garage(), delivery), &["warning"]);
    }
}

#[test]
fn descriptions_are_compared_between_languages() {
    let sandbox = suite(2, &["en", "zh"], GARAGE, GARAGE_BOOK);
    let chinese = r#"
rules: {buying: "购买得到 SOLD；若超过 {{ longest() }}，则得到 TOO_LONG。"}
operations: {buy: "为 {{ car }} 购买 {{ time }}", refund: "在 {{ day }} 退款 {{ amount }}", night: 午夜到了}
questions: {time_left: "{{ car }} 还剩多久？"}
tools: {list_tickets: 列出至多 30 张票。, put_ticket: "保存停车票，可超过 {{ longest() }}。", pay_back: Pays the money back.}
"#;
    sandbox.write("suite/templates/zh.yaml", chinese);
    sandbox.replace(BOOK, "Lists the tickets.", "Lists up to 20 tickets.");
    assert_holds(
        &warnings(&sandbox, "prompt"),
        &[
            "the description of `list_tickets` says 20 in `en`, and 30 in `zh`",
            "this wording of `zh` is not in Chinese",
        ],
    );
}

#[test]
fn a_hidden_default_must_be_stated_only_where_no_tool_shows_it() {
    let sandbox = garage();
    sandbox.replace("suite/main.scn", "given refunded", "hidden grace: int = 77\n given refunded");
    sandbox.replace("suite/main.scn", "event night", "tool get_grace() -> int = grace\n event night");
    sandbox.replace("suite/main.scn", "if total > longest()", "if total > longest() or get_grace() == 0");
    add_to(&sandbox, BOOK, "  get_grace: Gives the grace, which is 77 at first.\n");
    assert_holds(&warnings(&sandbox, "turns"), &["`grace` starts as `77`"]);
    sandbox.replace(BOOK, ", which is 77 at first", "");
    assert_lacks(&warnings(&sandbox, "tools"), &["warning"]);
}

#[test]
fn the_order_of_hidden_state_counts_only_with_tools_and_a_description_can_state_it() {
    let sandbox = garage();
    sandbox.replace("suite/main.scn", "given refunded", "hidden log: list<Price> = []\n given refunded");
    sandbox.replace("suite/main.scn", "set refunded += amount", "set log = [amount] + log");
    assert_lacks(&warnings(&sandbox, "turns"), &["warning"]);
    assert_holds(&warnings(&sandbox, "tools"), &["the order of `log` is scored"]);
    sandbox.replace(BOOK, "Pays money back.", "Pays money back, and notes it at the front of the log.");
    assert_lacks(&warnings(&sandbox, "tools"), &["warning"]);
}

#[test]
fn a_result_that_only_the_answer_explains_is_reported_with_tools() {
    let sandbox = garage();
    sandbox.replace(
        BOOK,
        ", which gets TOO_LONG.",
        ".\n  answer: List the outcomes, with TOO_LONG for a refusal.",
    );
    assert_lacks(&warnings(&sandbox, "turns"), &["warning"]);
    assert_holds(&warnings(&sandbox, "tools"), &["only the rule `answer` of `en` speaks of `TOO_LONG`"]);
}

#[test]
fn state_that_stands_for_an_operand_must_be_shown_by_a_tool() {
    let sandbox = garage();
    let phrasings = "refund:\n    - refund {{ amount }} on {{ day }}\n    - when: amount == state.refunded\n      text: refund as much again on {{ day }}";
    sandbox.replace(BOOK, "refund: refund {{ amount }} on {{ day }}", phrasings);
    assert_lacks(&warnings(&sandbox, "turns"), &["only through"]);
    assert_holds(&warnings(&sandbox, "tools"), &["may tell `amount` only through `refunded`"]);
    sandbox.replace("suite/main.scn", "event night", "tool total() -> Price = refunded\n event night");
    add_to(&sandbox, BOOK, "  total: Gives all that was refunded.\n");
    assert_lacks(&warnings(&sandbox, "tools"), &["only through"]);
}

#[test]
fn a_conversation_in_the_words_of_an_extended_book_is_reported() {
    let source =
        "contract c { state { n: int = 0 }\n op bump() { set n += 1 } }\nscenario s { family f; bump() }";
    let book =
        "extends: en\nrules: {task: Tel mee., answer: Geef JSON.}\noperations: {bump: tel er een bij}\n";
    let sandbox = suite(2, &["nl"], source, book);
    assert_lacks(&warnings(&sandbox, "prompt"), &["warning"]);
    assert_holds(
        &warnings(&sandbox, "turns"),
        &["`nl` has these keys of `conversation` in the words of `en`: `closing`"],
    );
}

#[test]
fn a_sentence_in_the_layout_is_reported_where_no_layout_is_used() {
    let sandbox = garage();
    let layout =
        r#"layout: "{{ preamble }}\nVans pay the same as any car.\n{{ initial_state }}\n{{ instruction }}""#;
    add_to(&sandbox, BOOK, layout);
    assert_lacks(&warnings(&sandbox, "turns"), &["warning"]);
    assert_holds(&warnings(&sandbox, "tools"), &["never sees the sentences of this layout", "en.yaml:16"]);
}
