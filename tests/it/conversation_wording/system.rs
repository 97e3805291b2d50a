//! The system message.

use super::*;
use crate::support::assert_holds;

const LANGUAGES: [&str; 7] = ["en", "zh", "mixed", "de", "es", "ja", "ru"];
const COUNTER: &str = r#"
contract counter {
  state { count: int = 0 }
  op bump() { set count += 1 }
}
scenario once { family basic; bump() }
"#;

#[test]
fn every_built_in_language_states_the_replies_in_its_own_words() {
    for (edition, languages) in [(1, &LANGUAGES[..3]), (2, &LANGUAGES[..])] {
        let sandbox = suite(edition, languages, GARAGE, GARAGE_BOOK);
        let in_turns = rows(&sandbox, "--deliver turns");
        let with_tools = rows(&sandbox, "--deliver tools --steps-per-turn 17 --calls-per-turn 23");
        for language in languages {
            let [whole, asked] = ["overnight", "asked"].map(|name| format!("{name}-{language}"));
            let turns = system_message(&in_turns, &whole);
            assert_holds(turns, &["{\"result\": RESULT}", "\"SOLD\"", "{}", "outcomes"]);
            let no_result = user_messages(&in_turns, &whole)[1].split_inclusive([']', '】']).next().unwrap();
            assert!(no_result.starts_with(['[', '【']), "{no_result}");
            assert_holds(turns, &[no_result]);
            let tools = system_message(&with_tools, &asked);
            assert_holds(
                tools,
                &["[RESULT, …]", "\"SOLD\"", "{\"result\": ANSWER}", "{\"error\": …}", "17", "23"],
            );
            assert_lacks(system_message(&with_tools, &whole), &["outcomes", "ANSWER"]);
            // The mark that a message has is the one that the system message explains.
            for message in [user_messages(&with_tools, &whole)[1], user_messages(&with_tools, &asked)[1]] {
                assert_holds(tools, &[message.split_inclusive([']', '】']).next().unwrap()]);
            }
            if *language != "en" {
                assert_lacks(&format!("{turns}{tools}"), &["conversation", "Reply"]);
            }
        }
    }
}

#[test]
fn under_tools_the_built_in_rules_describe_the_tools_and_not_the_state() {
    let rows = rows(&garage(), "--deliver tools");
    let system = system_message(&rows, "asked-en");
    assert_holds(
        system,
        &[
            "An entry of list_tickets() is identified by its car.",
            "The items of list_tickets() stand in the order that they have in tickets.",
            "Amounts in ANSWER and list_tickets()[*].time, and in the time of buy and the ticket.time of put_ticket, are",
            "The order of the items in tickets is part of the state.",
        ],
    );
    assert_lacks(system, &["to the initial state", "exactly this key"]);
}

#[test]
fn an_own_rule_for_the_answer_is_confined_to_the_last_turn_and_left_out_with_tools() {
    let sandbox = garage();
    sandbox.replace(
        "suite/templates/en.yaml",
        "rules:",
        "rules:\n  task: You run a garage.\n  answer: Give all tickets.",
    );
    let in_turns = rows(&sandbox, "--deliver turns");
    let system = system_message(&in_turns, "overnight-en");
    assert!(
        system.ends_with("only to your reply to that message. For that reply:\nGive all tickets."),
        "{system}"
    );
    let with_tools = rows(&sandbox, "--deliver tools");
    assert!(system_message(&with_tools, "overnight-en").starts_with("You run a garage."));
    assert_lacks(system_message(&with_tools, "overnight-en"), &["Give all tickets."]);
}

#[test]
fn a_result_is_tied_to_the_trace_where_the_rules_speak_of_that() {
    let sandbox = garage();
    sandbox.replace("suite/templates/en.yaml", "A purchase gets", "In outcomes, a purchase gets");
    let rows = rows(&sandbox, "--deliver tools");
    assert_holds(system_message(&rows, "overnight-en"), &["and so is that step's item of outcomes. It is"]);
}

#[test]
fn a_book_with_no_rules_still_gets_the_protocol_and_the_form_of_the_answer() {
    let sandbox = suite(2, &["en"], COUNTER, "rules: none\noperations: {bump: add one}");
    let rows = rows(&sandbox, "--deliver turns");
    let system = system_message(&rows, "once-en");
    assert!(system.starts_with("This is a conversation."), "{system}");
    assert_holds(system, &["just the empty JSON object {}", "exactly this key: count (an integer)"]);
}

#[test]
fn the_glossary_covers_results_where_the_answer_is_in_words() {
    let sandbox = garage();
    sandbox.replace(
        "suite/main.scn",
        "op refund",
        "op repeat(outcome: Outcome) -> Outcome { return outcome }\n op refund",
    );
    sandbox.replace("suite/main.scn", "  refund(1.50, 2027-03-01)", "  ask time_left(\"Z9\")");
    sandbox.replace(
        "suite/templates/en.yaml",
        "operations:",
        "values: {SOLD: a sale}\noperations:\n  repeat: note {{ outcome | bare }}",
    );
    assert_lacks(system_message(&rows(&sandbox, "--reply text"), "asked-en"), &["stands for"]);
    let in_turns = rows(&sandbox, "--reply text --deliver turns");
    assert_holds(
        system_message(&in_turns, "asked-en"),
        &["\"SOLD\" stands for a sale", "Reply with a whole number of minutes"],
    );
}

#[test]
fn a_mistake_may_cite_a_rule_of_one_delivery_and_every_language_must_state_it() {
    let sandbox = suite(2, &["en", "de"], GARAGE, GARAGE_BOOK);
    let mistake = "mistake lenient breaks looking { fn longest() -> Time = 9 hours }\n  event night";
    sandbox.replace("suite/main.scn", "event night", mistake);
    let rule = "rules:\n  looking: '{% if deliver == \"tools\" %}Look first.{% endif %}'";
    sandbox.replace("suite/templates/en.yaml", "rules:", rule);
    sandbox.refused("check suite", &["`de` does not state these rules: `looking`"]);
    sandbox.replace("suite/templates/de.yaml", "rules:", rule);
    assert_lacks(system_message(&rows(&sandbox, ""), "asked-en"), &["Look first."]);
    assert_holds(system_message(&rows(&sandbox, "--deliver tools"), "asked-en"), &["Look first."]);
}

#[test]
fn a_constant_named_deliver_keeps_its_meaning() {
    let source = COUNTER.replace("op bump", "fn deliver() -> int = 7\n op bump");
    let book = "rules: {days: '{{ deliver() }} days, in {{ schema.deliver }}.'}\noperations: {bump: add one}";
    let rows = rows(&suite(1, &["en"], &source, book), "--deliver turns");
    assert_holds(system_message(&rows, "once-en"), &["7 days, in turns."]);
}

#[test]
fn another_language_needs_the_section_only_for_a_conversation() {
    let book = "rules: {task: Tel mee., answer: Geef JSON.}\noperations: {bump: tel er een bij}\n";
    let sandbox = suite(2, &["nl"], COUNTER, book);
    sandbox.ok("check suite");
    sandbox.refused(
        "build suite --out release --deliver turns",
        &[
            "`nl` cannot be delivered as `turns`",
            "`turns`, `step_reply`, `last_reply`, `closing`",
            "scenc phrasebook en",
        ],
    );
    let section = "conversation: {turns: Een stap per bericht., step_reply: 'Zeg {}.', last_reply: 'Tot slot:', closing: Klaar.}";
    add_to(&sandbox, "suite/templates/nl.yaml", section);
    let rows = rows(&sandbox, "--deliver turns");
    assert_eq!(
        system_message(&rows, "once-nl"),
        "Tel mee.\n\nEen stap per bericht.\nZeg {}.\nTot slot:\nGeef JSON."
    );
    assert_eq!(user_messages(&rows, "once-nl")[1], "Klaar.");
}

#[test]
fn the_printed_book_has_all_that_a_translator_needs() {
    let sandbox = suite(2, &["en", "nl"], GARAGE, GARAGE_BOOK);
    let (own_rules, rest) = GARAGE_BOOK.split_once("operations:").unwrap();
    let printed = sandbox.ok("phrasebook en").stdout.replacen("\nrules:\n", own_rules, 1);
    sandbox.write("suite/templates/nl.yaml", format!("{printed}operations:{rest}"));
    let rows = rows(&sandbox, "--deliver tools");
    let protocol = |id: &str| system_message(&rows, id).split_once("\n\n").unwrap().1;
    assert_eq!(protocol("asked-nl"), protocol("asked-en"));
    assert_lacks(system_message(&rows, "asked-nl"), &["to the initial state"]);
}

#[test]
fn faults_in_the_section_are_refused_with_their_place() {
    for (section, flags, complaint) in [
        ("closng: Done.", "", "unknown key `closng`"),
        ("turns: '{{ steps }}'", "", "unknown variable `steps`"),
        ("event_mark: ''", "--deliver tools", "`event_mark` says nothing"),
        ("event_mark: '[Question]'", "--deliver tools", "`question_mark` and `event_mark` are the same mark"),
    ] {
        let sandbox = garage();
        add_to(&sandbox, "suite/templates/en.yaml", &format!("conversation:\n  {section}\n"));
        sandbox.refused(&format!("build suite --out release {flags}"), &[complaint, "en.yaml:17"]);
    }
}
