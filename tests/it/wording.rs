//! Phrasebooks: how steps are worded, and the faults of a book.

use crate::support::{Sandbox, assert_holds, text};

const CONTRACT: &str = "contract c {
  symbol Tag
  quantity Minutes { minute/minutes = 1, hour/hours = 60 }
  state { delay: Minutes = 0; on: bool = true; tags: set<Tag> = [\"a\"]; note: text? = null }
}";

fn with_steps(steps: &str) -> Sandbox {
    Sandbox::with_suite(&format!("{CONTRACT}\nscenario s {{\nfamily f\n{steps}\n}}"))
}

/// In en, zh and mixed.
fn instructions(sandbox: &Sandbox) -> Vec<String> {
    sandbox.ok("build suite --out release");
    sandbox.rows("release").iter().map(|row| text(&row["instruction"]).to_string()).collect()
}

#[test]
fn quantities_are_spelled_as_a_fluent_person_would() {
    let cases = [
        ("2 hours 10 minutes", "two hours and ten minutes", "两小时十分钟"),
        ("1.5 hours", "one and a half hours", "一又二分之一小时"),
        ("105", "one hundred five minutes", "一百零五分钟"),
        ("1", "one minute", "一分钟"),
        ("1/2 hours", "half an hour", "半小时"),
        ("12 hours 2 minutes", "twelve hours and two minutes", "十二小时两分钟"),
        ("110", "one hundred ten minutes", "一百一十分钟"),
        ("20022", "twenty thousand twenty-two minutes", "两万零二十二分钟"),
        ("100010", "one hundred thousand ten minutes", "十万零一十分钟"),
    ];
    let worded = instructions(&with_steps(
        &cases.map(|(source, ..)| format!("set delay = {source} @spelled")).join("\n"),
    ));
    for (at, (_, en, zh)) in cases.iter().enumerate() {
        assert_eq!(worded[0].lines().nth(at).unwrap(), format!("{}. Set delay to {en}.", at + 1));
        assert_eq!(worded[1].lines().nth(at).unwrap(), format!("{}. 把 delay 设为{zh}。", at + 1));
    }
}

#[test]
fn a_value_is_data_and_shows_where_it_ends() {
    let values = [
        r#"null"#,
        r#""null""#,
        r#""""#,
        r#""{{ 7 * 7 }} {% x""#,
        r#""a\"b\\ \n""#,
        r#""\u2028\u200b\u00a0""#,
        r#""中 文""#,
    ];
    let worded = instructions(&with_steps(&values.map(|value| format!("set note = {value}")).join("\n")));
    for instruction in worded {
        assert_eq!(instruction.lines().count(), values.len());
        instruction.lines().zip(values).for_each(|(line, value)| {
            assert!(line.trim_end_matches(['.', '。']).ends_with(&format!(" {value}")), "{line}")
        });
    }
}

#[test]
fn nested_branches_show_which_else_belongs_where() {
    let inner = "if on == true { if delay > 1 { clear note } else { clear tags } }";
    let outer = "if on == true { if delay > 1 { clear note } } else { clear tags }";
    let worded =
        instructions(&with_steps(&format!("{inner}\n{outer}"))).remove(0).replace(", at this point,", "");
    let lines = [
        "1. If on is true, do this (if delay is greater than 1 minute, clear note; otherwise, clear tags).",
        "2. If on is true, do this (if delay is greater than 1 minute, clear note); otherwise, clear tags.",
    ];
    assert_eq!(worded, lines.join("\n"));
}

#[test]
fn a_phrasing_that_asserts_a_fact_is_checked_against_the_state() {
    assert_holds(
        &instructions(&with_steps("remove tags \"a\"\nremove tags \"a\" @absent"))[0],
        &["which is not there"],
    );
    with_steps("remove tags \"a\" @absent")
        .refused("check suite", &["does not apply to this step", "`absent`"]);
    with_steps("set on = true @back").refused("check suite", &["does not apply to this step"]);
    with_steps("set note = \"a \\nb\" @lines").refused("check suite", &["does not apply to this step"]);
}

#[test]
fn a_template_that_drops_or_fixes_an_operand_is_an_error_at_its_line() {
    for (book, parts) in [
        ("steps:\n  add: add something to {{ field }}", &["read alike", "{{ value }}"][..]),
        ("steps:\n  set: set note to {{ value }}", &["read alike", "{{ field }}"]),
        ("steps:\n  add: add {{ value | lower }} to {{ field }}", &["read alike"]),
        (
            "steps:\n  remove: add {{ value }} to {{ field }}",
            &["`add tags", "`remove tags", "word the two differently"],
        ),
        ("steps:\n  add: add \"{{ value }}\" to {{ field }}", &["quotes a value twice"]),
        ("rules:\n  task: Start with the #1 step.", &["for a comment"]),
        ("rules:\n  task: The delay is {{ delay }}.", &["word the state under `initial:`"]),
        ("steps:\n  dont: \"{{ step }}\"", &["read alike"]),
        ("steps:\n  if: \"perhaps {{ then }}\"", &["leaves out `test`"]),
        ("tests:\n  '<=': \"{{ field }} is less than {{ value }}\"", &["read alike"]),
        ("\nlayout: \"{{ preamble }} {{ instruction }}\"", &["never shows the initial state"]),
        ("\ninitial: \"The delay is {{ delay }}.\"", &["the initial states", "read alike"]),
    ] {
        let sandbox = with_steps("keep on");
        sandbox.write("suite/templates/en.yaml", book);
        assert_holds(&sandbox.refused("check suite", parts).stderr, &["suite/templates/en.yaml:2:"]);
    }
}

#[test]
fn wording_in_place_must_print_its_operands_unless_it_is_verbatim() {
    let say = |mark: &str, text: &str| {
        with_steps(&format!(
            "add tags \"b\" say {mark} {{ en: \"{text}\", zh: \"加 {{{{ value }}}}\", mixed: \"add {{{{ value }}}}\" }}"
        ))
    };
    assert_eq!(
        instructions(&say("", "tag it {{ value }}")),
        ["1. Tag it \"b\".", "1. 加 \"b\"。", "1. Add \"b\"。"]
    );
    say("", "tag it b").refused("check suite", &["read alike", "say verbatim"]);
    assert_eq!(instructions(&say("verbatim", "tag it b"))[0], "1. Tag it b.");
    with_steps("keep on say { en: \"x\" }").refused("check suite", &["this `say` lacks `zh`"]);
}

#[test]
fn every_language_states_every_rule_and_every_mistake_cites_one() {
    let sandbox = with_steps("remark aside\nkeep on");
    sandbox.refused("check suite", &["`en` has no wording for `aside`"]);
    let sandbox = with_steps("keep on");
    sandbox.write("suite/templates/en.yaml", "rules: {extra: Be exact.}");
    sandbox.refused("check suite", &["`zh` does not state these rules: `extra`", "`mixed` does not state"]);
    sandbox.ok("new boxes --from boxes");
    sandbox.replace("boxes/contract.scn", "breaks removing", "breaks removin");
    sandbox.refused("check boxes", &["the preamble has no rule `removin`", "did you mean `removing`?"]);
}

#[test]
fn a_translated_built_in_book_adds_a_language() {
    let sandbox = with_steps("clear tags");
    sandbox.replace("suite/suite.yaml", "mixed]", "mixed, nl]");
    sandbox.write(
        "suite/templates/nl.yaml",
        sandbox.ok("phrasebook en").stdout.replace("- clear {{ field }}", "- maak {{ field }} leeg"),
    );
    assert_eq!(instructions(&sandbox)[3], "1. Maak tags leeg.");
    sandbox.ok("verify release");
}

#[test]
fn an_if_with_no_else_prints_nothing_and_a_missing_attribute_is_an_error() {
    let sandbox = with_steps("keep on\nkeep tags");
    sandbox.write(
        "suite/templates/en.yaml",
        "steps:\n  keep: keep {{ field }}{{ ' whole' if kind == 'set' }} # a comment",
    );
    assert_eq!(instructions(&sandbox)[0], "1. Keep on.\n2. Keep tags whole.");
    sandbox.write("suite/templates/en.yaml", "steps:\n  keep: keep {{ field }}{{ field.nope }}");
    sandbox.refused("check suite", &["undefined"]);
}

#[test]
fn phrasings_depend_on_the_seed() {
    let sandbox = with_steps(&"set on = false\n".repeat(20));
    let first = instructions(&sandbox);
    assert_holds(&first[0], &["Set on to false", "Update on to false"]);
    sandbox.replace("suite/suite.yaml", "edition: 1", "edition: 1\nseed: 1");
    assert_ne!(instructions(&sandbox), first);
}

#[test]
fn a_layout_of_its_own_is_recorded_and_verified() {
    let sandbox = with_steps("keep on");
    sandbox.write(
        "suite/templates/en.yaml",
        "layout: \"{ {{ initial_state }} }\\n{{ instruction }}\\n{{ preamble }}\\n\"",
    );
    sandbox.ok("build suite --out release");
    sandbox.ok("verify release");
    assert_eq!(
        sandbox.json("release/manifest.json")["prompt_layout"]["en"],
        "{{ {initial_state} }}\n{instruction}\n{preamble}\n"
    );
    assert!(text(&sandbox.rows("release")[0]["prompt"]).ends_with("values.\n"));
}
