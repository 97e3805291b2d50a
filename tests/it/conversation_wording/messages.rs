//! How an instruction and its layout are cut into user messages.

use super::*;

const RACE: &str = r#"
contract race {
  enum Boat { red, blue }
  state { given leader: Boat = red }
  op pass(boat: Boat) { set leader = boat }
  fn winner() -> Boat = leader
}
scenario close { family race; pass(blue); remark hush; pass(red); pass(blue); ask winner() }
"#;
const RACE_BOOK: &str = r#"
operations: {pass: "{{ boat | bare }} takes the lead"}
questions: {winner: who wins}
remarks: {hush: the crowd is silent}
"#;

fn race(more: &str, flags: &str) -> Vec<String> {
    let sandbox = suite(2, &["en"], RACE, &format!("{RACE_BOOK}{more}"));
    let rows = rows(&sandbox, &format!("--deliver turns {flags}"));
    user_messages(&rows, "close-en").into_iter().map(String::from).collect()
}

#[test]
fn the_first_message_has_the_state_and_the_last_asks_for_the_answer() {
    let rows = rows(&garage(), "--deliver turns");
    assert_eq!(
        user_messages(&rows, "overnight-en"),
        [
            "Initial state:\n{\"tickets\": [{\"car\": \"Z9\", \"time\": 120}], \"refunded\": \"0.00\"}\n\nSteps:\n1. Buy 2 hours for car \"K7\".",
            "[No result] 2. It is midnight.",
            "3. Buy 1 hour for car \"K7\".",
            "[No result] 4. Refund €1.50 on 1 March 2027.",
            "That was the last step. Now give the final answer.",
        ]
    );
}

#[test]
fn with_tools_no_message_has_the_state_and_an_event_has_a_marked_line() {
    let sandbox = garage();
    let story = r#"
layout: "{{ preamble }}\n\nThe file says {{ initial_state }}. {{ instruction }} Go!"
initial: "Tickets: {{ tickets }}. Refunded: {{ refunded }}."
joiners: {line: "{{ step }}", between_steps: " ", after_initial: " And then: "}
"#;
    add_to(&sandbox, "suite/templates/en.yaml", story);
    let rows = rows(&sandbox, "--deliver tools --steps-per-turn 3");
    assert_eq!(
        user_messages(&rows, "overnight-en"),
        [
            "Buy 2 hours for car \"K7\".",
            "[Event] It is midnight.\nBuy 1 hour for car \"K7\".\n[No result] Refund €1.50 on 1 March 2027."
        ]
    );
    assert_eq!(user_messages(&rows, "asked-en")[1], "[Question] How long has \"K7\" got?");
}

#[test]
fn a_joiner_is_split_where_a_message_ends() {
    let book = r#"
layout: "{{ preamble }}\n\n{{ instruction }}"
initial: "At first {{ leader | bare }} leads"
joiners: {line: "{{ step }}", full_stop: "", question_end: "?", after_initial: "; ", between_steps: ", then ", before_question: ". So "}
style: {capitals: "off"}
"#;
    assert_eq!(
        race(book, "--steps-per-turn 2"),
        [
            "At first red leads; blue takes the lead, then the crowd is silent, then red takes the lead",
            "then blue takes the lead.",
            "[Question] So who wins?"
        ]
    );
}

#[test]
fn the_layout_surrounds_the_conversation_and_its_end_follows_the_options() {
    let layout = r#"layout: "Rules:\n{{ preamble }}\n\nWatch this.\n{{ instruction }}\n\nAt the start: {{ initial_state }}\n\nA:""#;
    let messages = race(layout, "--reply choice");
    assert_eq!(messages[0], "Watch this.\n1. blue takes the lead.\n\nAt the start: {\"leader\": \"red\"}");
    assert_eq!(messages[1], "The crowd is silent.\n2. red takes the lead.");
    assert!(messages[3].starts_with("[Question] Who wins.\nOptions:\n(A) "), "{}", messages[3]);
    assert!(messages[3].ends_with("\n\nA:"), "{}", messages[3]);
}

#[test]
fn chinese_is_cut_where_joining_has_taken_a_space() {
    let book = r#"
operations: {pass: "轮到{{ boat | bare }}领先"}
questions: {winner: 谁赢了？}
remarks: {hush: 观众很安静}
values: {red: 红船, blue: 蓝船}
joiners: {line: "{{ step }}", between_steps: " 然后 "}
"#;
    let rows = rows(&suite(2, &["zh"], RACE, book), "--deliver turns");
    assert_eq!(
        user_messages(&rows, "close-zh")[1..],
        ["然后观众很安静。 然后轮到红船领先。", "然后轮到蓝船领先。", "【问题】然后谁赢了？"]
    );
}
