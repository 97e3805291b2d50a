//! Capitals, spaces, sentence ends and decimal marks.

use super::suite;
use crate::support::{Sandbox, assert_holds};

const TIMER: &str = "contract timer {
  quantity Time { minute/minutes = 1, hour/hours = 60 }
  state { left: Time = 0 }
  op wait(time: Time) { set left += time }
}";

fn timer(steps: &str, language: &str, phrasing: &str, more: &str) -> Sandbox {
    suite(TIMER, steps, language, &format!("rules: none\noperations: {{wait: \"{phrasing}\"}}\n{more}"))
}

#[test]
fn capitals_follow_the_language_and_the_book() {
    for (language, word, style, expected) in [
        ("tr", "iptal", "", "1. İptal"),
        ("tr", "ıslak", "", "1. Islak"),
        ("ka", "დაელოდე", "", "1. დაელოდე"),
        ("nl", "ijs", "", "1. IJs"),
        ("it", "indugia", "", "1. Indugia"),
        ("it", "indugia", "style: {capitals: off}", "1. indugia"),
        ("crh", "iptal", "style: {capitals: {i: İ}}", "1. İptal"),
    ] {
        let sandbox = timer("wait(5)", language, &format!("{word} {{{{ time }}}}"), style);
        assert_holds(&sandbox.first_prompt(), &[expected]);
    }
}

#[test]
fn edition_1_keeps_its_bytes_until_a_book_sets_its_style() {
    let sandbox = timer("wait(1.5 hours)", "tr", "iptal {{ time }}", "");
    sandbox.replace("suite/suite.yaml", "edition: 2", "edition: 1");
    assert_holds(&sandbox.first_prompt(), &["Iptal 1.5 hours."]);
    sandbox.replace(
        "suite/templates/tr.yaml",
        "rules:",
        "style: {capitals: {i: İ}, decimal_mark: ','}\nrules:",
    );
    assert_holds(&sandbox.first_prompt(), &["İptal 1,5 hours."]);
}

#[test]
fn a_book_says_what_ends_a_sentence() {
    assert_holds(
        &timer("wait(5); wait(6)", "el", "{{ time }};", "style: {sentence_ends: '.;'}").first_prompt(),
        &["5 minutes;\n"],
    );
    assert_holds(
        &timer("wait(5); wait(6)", "hy", "{{ time }}։", "joiners: {full_stop: ։}").first_prompt(),
        &["5 minutes։\n"],
    );
    assert_holds(&timer("wait(5)", "en", "{{ time }} (sic!)", "").first_prompt(), &["(sic!)."]);
    timer("wait(5)", "en", "{{ time }}", "style: {sentence_ends: '.s'}")
        .refused("check suite", &["cannot end a sentence"]);
}

#[test]
fn a_book_can_keep_the_spaces_between_wide_characters() {
    let book = |style: &str| format!("joiners: {{line: 'つぎに {{{{ step }}}}'}}\n{style}");
    assert_holds(&timer("wait(5)", "ja", "まつ {{ time }}", &book("")).first_prompt(), &["つぎにまつ"]);
    assert_holds(
        &timer("wait(5)", "ja", "まつ {{ time }}", &book("style: {spaces: keep}")).first_prompt(),
        &["つぎに まつ"],
    );
}

#[test]
fn a_unit_takes_its_plural_its_case_and_the_decimal_mark() {
    let units = "units:
  minute: {nom: {one: минута, few: минуты, many: минут, other: минуты}, acc: {one: минуту, few: минуты, many: минут, other: минуты}}
  hour: {nom: &hours {one: час, few: часа, many: часов, other: часа}, acc: *hours}";
    let steps = "wait(21 minutes); wait(1.5 hours); wait(5 hours 2 minutes); wait(11)";
    let sandbox = timer(steps, "ru", "осталось {{ time }}", units);
    assert_holds(&sandbox.first_prompt(), &["21 минута.", "1,5 часа.", "5 часов 2 минуты.", "11 минут."]);
    assert_eq!(sandbox.unproved(), 0);
    assert_holds(
        &timer("wait(21 minutes)", "ru", "жди {{ time.acc }}", units).first_prompt(),
        &["Жди 21 минуту."],
    );

    timer("wait(5)", "ru", "{{ time }}", &units.replace(", acc: *hours", ""))
        .refused("check suite", &["the unit `hour` has no form `acc`", "ru.yaml:5:"]);

    let french = "units: {hour: [heure, heures]}";
    assert_holds(
        &timer("wait(1.5 hours); wait(2 hours)", "fr", "{{ time }}", french).first_prompt(),
        &["1,5 heure.", "2 heures."],
    );
    assert_holds(&timer("wait(1.5 hours)", "es-MX", "{{ time }}", "").first_prompt(), &["1.5 hours."]);
}

#[test]
fn two_units_may_not_share_a_form() {
    let units =
        "units: {minute: {one: m, few: mm, many: x, other: mm}, hour: {one: h, few: hh, many: x, other: hh}}";
    timer("wait(5 hours)", "ru", "{{ time }}", units).refused("check suite", &["read alike"]);
}
