//! No logic in a template is silently ignored, and only what the manual lists is offered.

use super::{instruction, refused_at, suite, with_operation};
use crate::support::{assert_holds, repo};

const STATE: &str = "state { n: int = 0, on: bool = true }";
const STEPS: &str = "set n = 1; dont set n = 2; if on == true { keep n; set n = 3 then 4 }";

#[test]
fn logic_on_a_finished_text_is_refused() {
    for (book, name) in [
        ("steps: {dont: 'do not {{ step | upper }}'}", "step"),
        ("steps: {dont: \"{{ 'never' if 'n to' in step else 'do not' }} {{ step }}\"}", "step"),
        ("steps: {dont: '{% filter upper %}do not {{ step }}{% endfilter %}'}", "step"),
        ("steps: {if: '{{ test | length }}: if {{ test }}, {{ then }}'}", "test"),
        ("joiners: {line: \"{{ 'First' if number == 1 else 'Then' }}, {{ step }}\"}", "number"),
        ("joiners: {line: '{{ number }}. {{ step | lower }}'}", "step"),
        ("joiners: {group: '[{{ steps | upper }}]'}", "steps"),
        ("joiners: {nested: '[{{ step | upper }}]'}", "step"),
        (
            "layout: \"{{ preamble }} {{ initial_state }} {{ instruction | replace('n', 'm') }}\"",
            "instruction",
        ),
    ] {
        refused_at(
            &suite(STATE, book, STEPS),
            1,
            &[&format!("works on `{name}`, which can only be printed")],
        );
    }
    refused_at(
        &suite(STATE, "joiners: {line: '{{ number + 1 }}. {{ step }}'}", STEPS),
        1,
        &["print `{{ number }}` as it is"],
    );
}

#[test]
fn logic_that_changes_nothing_is_kept() {
    let plain = instruction(&suite(STATE, "", STEPS));
    for book in [
        "steps: {dont: \"{{ 'do not ' ~ step }}\"}",
        "steps: {dont: \"{{ ['do not', step | trim] | join(' ') }}\"}",
        "layout: '{% if preamble %}{{ preamble }} {% endif %}{{ initial_state }} {{ instruction | trim }}'",
        "joiners: {line: \"{{ number ~ '. ' }}{{ step | trim }}\"}",
    ] {
        assert_eq!(instruction(&suite(STATE, book, STEPS)), plain, "{book}");
    }
}

#[test]
fn keys_that_would_be_ignored_are_refused() {
    for (book, cause) in [
        ("values: {red: '{{ 1 + 1 }}'}", "a word is no template"),
        ("units: {hour: ['h', '{% if true %}hs{% endif %}']}", "a word is no template"),
        ("steps: {set: [{inherit: true, when: nested}]}", "`inherit` stands alone"),
    ] {
        refused_at(&suite(STATE, book, STEPS), 1, &[cause]);
    }
    let list = with_operation(
        "xs: list<int>",
        "take {{ xs | listed }}\njoiners: {list: \"{{ ';' }} \"}",
        "a([1, 2, 3])",
    );
    assert_eq!(instruction(&list), "1. Take 1; 2 and 3.");
}

#[test]
fn a_quantity_compares_as_its_number() {
    for test in ["d > 90", "90 < d", "d is gt(90)", "d in [120]", "[d] | select('gt', 90) | list"] {
        let template = format!("\"wait {{{{ d }}}}{{{{ ', a long time' if ({test}) }}}}\"");
        let sandbox = with_operation("d: Minutes", &template, "a(2 hours); a(5)");
        assert_eq!(instruction(&sandbox), "1. Wait 2 hours, a long time.\n2. Wait 5 minutes.", "{test}");
    }
}

#[test]
fn what_is_not_listed_is_refused_even_where_it_never_runs() {
    for (template, cause) in [
        ("{{ n | pprint }}", "no filter `pprint`"),
        ("{{ n | lenght }}", "did you mean `length`?"),
        ("{{ {1: 'st'}.get(n, 'th') }}", "no method `get`"),
        ("{{ n.upper() }}", "no method `upper`"),
        ("{{ n is filter }}", "no test `filter`"),
        ("{% autoescape true %}x{% endautoescape %}", "no tag `autoescape`"),
        ("{% include 'numbers' %}", "no tag `include`"),
    ] {
        let template = format!("\"add {{{{ n }}}}{{% if false %}}{template}{{% endif %}}\"");
        refused_at(&with_operation("n: int", &template, "a(1)"), 2, &[cause]);
    }
}

/// Every construct goes through the rewriting that bounds it, and must come out meaning the same.
#[test]
fn bounding_a_template_does_not_change_its_text() {
    let templates = [
        r#"{{ -2 ** 2 }} {{ 2 - (3 - 4) }} {{ 7 // 2 % 2 }} {{ 1.5 * 2 }} {{ 1e30 > 1 and 'big' }} {{ 1 < 2 <= 2 and 'so' }}"#,
        r#"{{ 'a' ~ 1 ~ ('b' ~ 2) }} {{ "q\"\\" }} {{ 'x' if false else 'y' if true else 'z' }}{{ 'w' if 1 not in [1] }}"#,
        r#"{% raw %}{{ raw }} {%{% endraw %} { {{ '}}' }} {# gone #} {{- ' kept' -}} !"#,
        r#"{% for a, (b, c) in [(1, (2, 3))] if a %}{{ a + b + c }}{{ loop.cycle('x', 'y') }}{% else %}no{% endfor %}"#,
        r#"{% for x in [[1, [2]], 3] recursive %}{{ loop(x) if x is sequence else x }}{% endfor %}"#,
        r#"{% set a, b = 1, 2 %}{% set c | upper | trim %} x{{ a }} {% endset %}{% with d = b, e = c %}{{ d }}{{ e }}{% endwith %}"#,
        r#"{% macro m(a, b=2) %}<{{ a }}{{ b }}{{ caller(5) }}>{% endmacro %}{% call(n) m(1, b=3) %}{{ n }}{% endcall %}"#,
        r#"{% macro m(a, b) %}{{ a }}{{ b }}{% endmacro %}{{ m(*[1], **{'b': 2}) }} {{ dict(k=1).k }} {{ {'a': {'b': 4}}.a['b'] }}"#,
        r#"{% filter replace('a', 'b') | upper %}aa{% endfilter %}{% if 0 %}a{% elif 1 %}b{% else %}c{% endif %}"#,
        r#"{{ 'abcdef'[1:-1:2] }} {{ [1, 2, 3][::-1] | join('-') }} {{ (1,) | length }} {{ () | length }} {{ [4].0 }}"#,
        r#"{{ range(6) | select('odd') | map('string') | map('replace', '1', 'x') | join }} {{ 'yes' if 9 is divisibleby 3 }}"#,
        r#"{{ [{'k': 2}, {'k': 1}] | sort(attribute='k') | map(attribute='k') | join }} {{ 'no' if 1 is not number else {}.x | default('d') }}"#,
    ];
    for template in templates {
        let sandbox = suite(
            STATE,
            &format!("remarks:\n  aside: {}", serde_json::json!(format!("[{template}]"))),
            "remark aside",
        );
        let plain = minijinja::Environment::new().render_str(template, ()).unwrap();
        assert_eq!(instruction(&sandbox), format!("[{plain}]."));
    }
}

#[test]
fn the_manual_lists_what_is_offered() {
    let manual = std::fs::read_to_string(repo("docs/templates.md")).unwrap();
    for (kind, unknown) in [("filters", "{{ n | zzzzzzzz }}"), ("tests", "{{ n is zzzzzzzz }}")] {
        let report =
            with_operation("n: int", &format!("'{unknown}'"), "a(1)").run("check suite --json").json();
        let hint = report["diagnostics"][0]["hint"].as_str().unwrap();
        for name in hint.strip_prefix(&format!("the {kind} are ")).unwrap().split(", ") {
            assert_holds(&manual, &[&format!("`{name}`")]);
        }
    }
}
