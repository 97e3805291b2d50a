//! How each language words dates, clock times and money, and which patterns a book may give.

use super::{DIARY, LIBRARY, LIBRARY_BOOK, library, suite};
use crate::support::{Sandbox, assert_holds, text};

fn prompt(sandbox: &Sandbox) -> String {
    sandbox.ok("build suite --out release");
    text(&sandbox.rows("release")[0]["prompt"]).into()
}

#[test]
fn each_built_in_language_has_its_own_way() {
    let sandbox = suite(DIARY, "en, zh, mixed, de, es, ja, ru", "");
    sandbox.ok("build suite --out release");
    let ways = [
        ["29 February 2028", "31 December 1999 at 12:00", "€1,234.50"],
        ["2028年2月29日", "1999年12月31日 12:00", "1,234.50欧元"],
        ["2028年2月29日", "1999年12月31日 12:00", "€1,234.50"],
        ["29. Februar 2028", "31. Dezember 1999, 12:00", "1.234,50 €"],
        ["29 de febrero de 2028", "31 de diciembre de 1999, 12:00", "1.234,50 €"],
        ["2028年2月29日", "1999年12月31日 12:00", "1,234.50ユーロ"],
        ["29 февраля 2028 года", "31 декабря 1999 года, 12:00", "1 234,50 €"],
    ];
    let rows = sandbox.rows("release");
    assert_eq!(rows.len(), ways.len());
    for (row, way) in rows.iter().zip(ways) {
        assert_holds(text(&row["instruction"]), &way);
        assert_holds(text(&row["preamble"]), &["\"2001-12-25\"", "\"23:45\"", "\"1234.50\""]);
    }
}

/// Only a suite's own patterns are checked as it loads, so the built-in ones are given as such.
#[test]
fn the_built_in_patterns_lose_nothing() {
    for language in ["en", "zh", "mixed", "de", "es", "ja", "ru"] {
        let built_in = crate::support::repo(&format!("templates/builtin/notation/{language}.yaml"));
        let book = format!("notation:\n{}", std::fs::read_to_string(built_in).unwrap()).replace('\n', "\n  ");
        suite(DIARY, "en", &book).ok("check suite");
    }
}

#[test]
fn edition_1_states_the_form_too() {
    let sandbox = Sandbox::with_suite(DIARY);
    sandbox.ok("build suite --out release");
    for row in sandbox.rows("release") {
        assert_holds(text(&row["preamble"]), &["\"2001-12-25\"", "\"2001-12-25T23:45\"", "\"1234.50\""]);
        assert!(!text(&row["preamble"]).contains("0.01"), "{row}");
    }
}

#[test]
fn a_book_can_give_its_own_patterns() {
    let book = "
notation:
  date: '{{ weekday }}, {{ month_name }} {{ day_name }}, {{ year }}'
  clock: '{{ hour_12 }}:{{ minute }} {{ am_pm }}'
  am_pm: [AM, PM]
  decimal_mark: ','
  types: {Price: '{{ amount }} euros'}
";
    let parts = [
        "Tuesday, February 29th, 2028",
        "12:05 AM",
        "Friday, December 31st, 1999 at 12:00 PM",
        "1.234,50 euros",
    ];
    assert_holds(&prompt(&suite(DIARY, "en", book)), &parts);
}

#[test]
fn a_pattern_that_loses_something_is_an_error_at_its_line() {
    let months = |first: &str| format!("months: [{first}, B, C, D, E, F, G, H, I, J, K, L]");
    let days = format!("days: [{}]", Vec::from_iter((1..=31).map(|count| "i".repeat(count))).join(", "));
    let faults = [
        ("date: '{{ day }} {{ month_name }}'", "leaves out the year"),
        ("date: '{{ weekday }} {{ month_name }} {{ year }}'", "leaves out the day"),
        ("clock: '{{ hour_12 }}:{{ minute }}'", "leaves out the half of the day"),
        ("datetime: '{{ date }}'", "leaves out the hour"),
        ("date: '{{ year }}-{{ month }}{{ day }}'", "two numbers run together"),
        (
            &format!(
                "date: '{{{{ month_name }}}}{{{{ day_name }}}} {{{{ year }}}}'\n  {days}\n  {}",
                months("Bi")
            ),
            "would both be written `Bii 1112`",
        ),
        ("date: '{{ dya }}'", "did you mean `day`?"),
        ("date: '{day} {month} {year}'", "not a usable pattern"),
        ("clock: '{{ year }}'", "has no part `year`"),
        (&months("b"), "`B` names two things"),
        ("weekdays: [Mon, Tue]", "needs 7 names, and has 2"),
        ("money: '{{ currency }}'", "`{{ amount }}` once"),
        ("money: '{{ amount }}0'", "cannot hold a digit"),
        ("group_mark: '.'", "not a usable mark between thousands"),
        ("decimal_mark: ''", "not a usable decimal mark"),
        ("currencies: {eur: '{{ amount }}'}", "not the code of a currency"),
        ("types: {Dya: '{{ year }}'}", "did you mean `Day`?"),
    ];
    for (line, message) in faults {
        suite(DIARY, "en", &format!("notation:\n  {line}\n"))
            .refused("check suite", &["en.yaml:2:", message]);
    }
}

#[test]
fn two_currencies_cannot_share_a_sign() {
    let source = DIARY.replace("  state {", "  quantity Fee as money \"CHF\"\n  state {");
    let book = "notation:\n  money: '${{ amount }}'\n";
    suite(&source, "en", book).refused("check suite", &["en.yaml:2:", "different currencies"]);
}

#[test]
fn the_rules_say_what_a_reader_could_not_know() {
    let said = prompt(&library());
    assert_holds(&said, &["adds $1.25 to owed", "from one date to another is counted in days"]);
    // A quantity moves the clock, and names its own unit.
    assert!(!said.contains("counted in minutes") && !said.contains("Dates are written"), "{said}");

    let book = format!(
        "{LIBRARY_BOOK}notation: {{date: '{{{{ padded_day }}}}/{{{{ padded_month }}}}/{{{{ year }}}}'}}"
    );
    assert_holds(&prompt(&suite(LIBRARY, "en", &book)), &["Dates are written as in 25/12/2001."]);
}

#[test]
fn a_phrasing_that_prints_parts_of_a_date_must_print_enough() {
    let source = LIBRARY.replace("  renew(10)", "  reset(2028-02-20); renew(10)");
    let with = |parts: &str| suite(&source, "en", &LIBRARY_BOOK.replace("{{ day }}", parts));
    let whole = with("{{ day.weekday }}, day {{ day.day }} of {{ day.month_name }} {{ day.year }}");
    assert_holds(&prompt(&whole), &["due on Sunday, day 20 of February 2028."]);
    with("{{ day.day }} {{ day.month_name }}").refused("check suite", &["en.yaml:8:"]);
}

#[test]
fn a_language_with_no_defaults_keeps_its_decimal_mark() {
    let sandbox = suite(LIBRARY, "fr", "");
    sandbox.write("suite/templates/fr.yaml", LIBRARY_BOOK);
    assert_holds(&prompt(&sandbox), &[" 10,00 USD"]);
}
