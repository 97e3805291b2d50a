//! What an author is told while translating a suite with tools into a language that is not built in.

use crate::support::{Sandbox, assert_holds};

const CZECH: &str = "suite/templates/cs.yaml";

fn toolshed() -> Sandbox {
    Sandbox::with_copy_of("tests/golden/edition-2")
}

fn warnings(sandbox: &Sandbox, flags: &str) -> String {
    sandbox.ok(&format!("check suite {flags}")).stderr
}

/// Replaces the book's text from one passage up to another.
fn replace_between(sandbox: &Sandbox, from: &str, to: &str, new: &str) {
    let book = sandbox.read(CZECH);
    sandbox.replace(CZECH, &book[book.find(from).unwrap()..book.find(to).unwrap()], new);
}

#[test]
fn a_whole_translation_has_no_warning_in_any_delivery() {
    for flags in ["", "--deliver turns", "--deliver tools", "--deliver tools --steps-per-turn 3"] {
        toolshed().ok(&format!("check suite --deny-warnings {flags}"));
    }
}

#[test]
fn each_reply_that_the_conversation_leaves_unstated_is_named() {
    let sandbox = toolshed();
    replace_between(
        &sandbox,
        "  step_reply:",
        "  question_reply:",
        "  step_reply: Odpověz výsledkem kroku.\n",
    );
    assert_holds(
        &warnings(&sandbox, "--deliver turns --steps-per-turn 2"),
        &[
            r#"in `turns`, `cs` does not say that the reply to a step is `{"result": …}`"#,
            "the reply to a step with no result is `{}`",
            "`result` is an array",
            "unclear-conversation",
        ],
    );
    // The paragraph on events shows `{}`, and one step in a message needs no array.
    let with_tools = warnings(&sandbox, "--deliver tools");
    assert!(!with_tools.contains("`{}`") && !with_tools.contains("array"), "{with_tools}");
    assert!(!warnings(&sandbox, "").contains("warning"));
}

#[test]
fn a_task_for_one_prompt_is_not_left_to_a_model_with_tools() {
    let sandbox = toolshed();
    sandbox.replace(CZECH, "  task: Prováděj", "  # task: Prováděj");
    assert_holds(
        &warnings(&sandbox, "--deliver tools"),
        &["`cs` keeps this rule, and `en` has one about tools"],
    );
    assert!(!warnings(&sandbox, "--deliver turns").contains("warning"));
}

#[test]
fn a_fault_in_the_rule_answer_names_the_question() {
    let sandbox = toolshed();
    sandbox.replace(CZECH, r#"{%- elif type.kind == "bool" %}true nebo false"#, "");
    sandbox.refused("check suite", &["it fails for the answer to `fn blocked(member: Member) -> bool`"]);
}

#[test]
fn the_examples_of_the_built_in_rule_are_not_numbers_to_translate() {
    let sandbox = toolshed();
    sandbox.replace(CZECH, "{{ type.example }}\"\n      {%- elif", "12.50\"\n      {%- elif");
    assert!(!warnings(&sandbox, "").contains("warning"));
}

#[test]
fn slips_in_the_book_are_placed_and_explained() {
    for (right, wrong, told) in [
        ("Jany, gender", "Jany, gendr", "its key `gendr` is read as a form; write `gender`"),
        ("  pay:", "  # pay:", "--> suite/contract.scn:"),
        ("  text-is-data:", "  # text-is-data:", "`scenc phrasebook en` prints the built-in ones"),
    ] {
        let sandbox = toolshed();
        sandbox.replace(CZECH, right, wrong);
        sandbox.refused("check suite", &[told]);
    }
}

#[test]
fn a_translated_key_is_shown_beside_the_missing_one() {
    let sandbox = toolshed();
    let told = "`debts.George` should be \"75.00\", and is nothing; `debts.Jiří` is there, and should not be";
    assert_holds(&sandbox.ok("score prompt prompt.jsonl").stdout, &[told]);
    sandbox.replace("prompt.jsonl", "ladder", "žebřík");
    let told = r#"and is nothing; `loans[item="žebřík"]` is there, and should not be"#;
    assert_holds(&sandbox.ok("score prompt prompt.jsonl").stdout, &[told]);
}
