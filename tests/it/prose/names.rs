//! Names without their quotes.

use super::{PARTY, STORY, party, suite};
use crate::support::assert_holds;

fn with_gifts(first: &str, second: &str) -> String {
    format!(
        r#"initial {{ holds: {{ "Ann": "{first}", "Mary Jo": "{second}" }} }}; swap("Ann", "Mary Jo"); ask held_by("Ann")"#
    )
}

#[test]
fn a_name_keeps_its_quotes_only_where_it_needs_them() {
    for (name, printed) in [
        ("red ball", "red ball"),
        ("The Old Man's Boat", "The Old Man's Boat"),
        ("Catch-22", "Catch-22"),
        ("salt and pepper", r#""salt and pepper""#),
        ("cup. Bo has the pen", r#""cup. Bo has the pen""#),
        ("two  spaces", r#""two  spaces""#),
        ("1984", r#""1984""#),
        ("null", r#""null""#),
    ] {
        let prompt = party(&with_gifts(name, "kite"), "", "").first_prompt();
        let expected = format!(
            "Ann has the {printed}. Mary Jo has the kite. Ann swaps with Mary Jo. What does Ann have?"
        );
        assert_eq!(prompt, expected);
    }
}

#[test]
fn bare_keeps_the_quotes_of_several_words_in_edition_1() {
    let book =
        STORY.replace("style: {quotes: where-needed}\n", "").replace("{{ gift }}", "{{ gift | bare }}");
    let sandbox = suite(PARTY, &with_gifts("red ball", "kite"), "en", &book);
    assert_holds(&sandbox.first_prompt(), &[r#""Ann" has the red ball."#]);
    sandbox.replace("suite/suite.yaml", "edition: 2", "edition: 1");
    assert_holds(&sandbox.first_prompt(), &[r#""Ann" has the "red ball"."#]);
}

#[test]
fn a_name_of_several_words_that_could_be_cut_elsewhere_is_refused() {
    let lines = |first: &str| {
        format!(
            r#"initial {{ holds: {{ "{first}": "ball", "Cy": "kite" }} }}; swap("{first}", "Cy"); ask held_by("Cy")"#
        )
    };
    party(&lines("Ann swaps with Bo"), "", "")
        .refused("check suite", &["read alike", "Ann swaps with Bo swaps with Cy"]);
    party(&lines("Mary Jo"), "{{ a }} swaps with {{ b }}", "swap {{ a }} {{ b }}")
        .refused("check suite", &["read alike"]);
    party(&lines("Mary"), "{{ a }} swaps with {{ b }}", "swap {{ a }} {{ b }}").ok("check suite");
}

#[test]
fn a_name_outside_the_pool_may_not_be_spelled_as_the_word_for_another() {
    let sandbox = party(&with_gifts("orb", "ball"), "operations:", "values: {ball: orb}\noperations:");
    sandbox.refused("check suite", &["read alike"]);
}

#[test]
fn the_word_for_an_enum_member_keeps_no_other_name_from_being_proved() {
    let contract = "contract c {\n symbol Person\n enum Kind { honest, liar }\n state { hidden n: int = 0 }\n\
        op meet(who: Person, kind: Kind) { set n += 1 }\n fn met() -> int = n\n}";
    let book = r#"rules: none
layout: "{{ instruction }}"
style: {quotes: where-needed}
values: {honest: knight, liar: knave}
operations: {meet: "meet {{ who }} the {{ kind }}"}
questions: {met: "How many?"}"#;
    let sandbox = suite(contract, r#"meet("Ann", liar); ask met()"#, "en", book);
    assert_eq!((&*sandbox.first_prompt(), sandbox.unproved()), ("1. Meet Ann the knave.\nHow many?", 0));
    let lines = r#"meet("liar", liar); meet("knave", liar); ask met()"#;
    suite(contract, lines, "en", book).refused("check suite", &["read alike"]);
}

#[test]
fn two_names_of_a_pool_with_one_word_are_never_written() {
    let sandbox =
        party(&with_gifts("ball", "kite"), "operations:", "values: {ball: toy, drum: toy}\noperations:");
    sandbox.refused("check suite", &["read alike"]);
}

#[test]
fn words_that_json_does_not_have_need_a_glossary() {
    let book = STORY
        .replace("rules: none", "rules: {task: Antwoord in JSON.}\nvalues: {ball: bal}")
        .replace("\"{{ instruction", "\"{{ preamble }} {{ instruction");
    let sandbox = suite(PARTY, &with_gifts("ball", "kite"), "nl", &book);
    assert_holds(
        &sandbox.ok("check suite").stderr,
        &["warning: `nl` says `bal` where the JSON has `\"ball\"`"],
    );

    let glossary = "glossary: '{% for one in schema.glossary %}Schrijf {{ one.name }} voor {{ one.word }}.{% endfor %}', task:";
    sandbox.replace("suite/templates/nl.yaml", "task:", glossary);
    sandbox.ok("check suite --deny-warnings");
    assert_holds(&sandbox.first_prompt(), &["Schrijf \"ball\" voor bal."]);
}
