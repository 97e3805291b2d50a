//! No template can exhaust memory.

use serde_json::json;

use super::values::*;
use super::{capped, lines, refused, suite};
use crate::support::*;

fn with_book(book: &str, steps: &str) -> Sandbox {
    let sandbox = suite(&format!(
        "contract note {{ state {{ size: int = 1 }} }}\nscenario one {{ family plain\n{steps}\n}}\n"
    ));
    sandbox.write("suite/templates/en.yaml", book);
    sandbox
}

#[test]
fn a_template_that_works_too_hard_is_refused_at_its_line() {
    let fuel = format!("limit of {TEMPLATE_FUEL} fuel");
    let size = format!("limit of {} MiB", RENDERED_BYTES >> 20);
    let looped =
        "{% set n = namespace(x=[1]) %}{% for _ in range(99) %}{% set n.x = n.x + n.x %}{% endfor %}";
    let repeated = |start: &str, next: &str| {
        format!("{{% set x = {start} %}}{}{{{{ x }}}}", format!("{{% set x = {next} %}}").repeat(99))
    };
    let length = format!("limit of {TEMPLATE_BYTES} bytes");
    let value = format!("limit of {TEMPLATE_VALUE_PARTS} parts for one value");
    let read = format!("limit of {TEMPLATE_READ_PARTS} parts read");
    let operators = format!("limit of {EXPRESSION_DEPTH} operators");
    let often = |test: &str| {
        format!(
            "{{% set a, b = [[1] * 9999] * 9, [[1] * 9999] * 9 %}}{{% for _ in range(9999) %}}{{{{ 1 if {test} }}}}{{% endfor %}}"
        )
    };
    let cases = [
        (often("a == b"), &*read),
        (often("a in [b]"), &read),
        (often("[1] | select('eq', a) | list"), &read),
        (often("{a: 1}[b]"), &read),
        ("{{ ('a' * 999999) | trim('b' * 999999 ~ 'a') }}".into(), &read),
        ("{{ ['a' * 999999] | map('trim', 'b' * 999999 ~ 'a') }}".into(), &read),
        ("{{ ('%(a)s' * 9999) | format(a='x' * 999999) }}".into(), &value),
        ("{{ ('x' * 99999999) | length }}".into(), &*fuel),
        ("{{ ([1] * 99999999) | list | length }}".into(), &value),
        ("{{ range(9999999999) | list }}".into(), "too many elements"),
        ("{% for a in range(9999) %}{% for b in range(9999) %}{% endfor %}{% endfor %}".into(), &fuel),
        (looped.into(), "a loop cannot carry a value"),
        (repeated("'ab'", "x ~ x"), &fuel),
        (repeated("'aa'", "x | replace('a', x)"), &fuel),
        (repeated("[1]", "[x, x]"), &value),
        (repeated("[1]", "[x]"), "too deep"),
        ("{{ 'x' | indent(9999999999, true) }}".into(), &fuel),
        ("{{ '%9999999999d' | format(1) }}".into(), &fuel),
        ("{{ [1] | batch(9999999999, 0) }}".into(), &fuel),
        ("{% macro f() %}{{ f() }}{% endmacro %}{{ f() }}".into(), "recursion"),
        (format!("{{{{ 1{} }}}}", "+1".repeat(450_000)), &length),
        (format!("{{{{ 1{} + 'x' }}}}", "+1".repeat(TEMPLATE_BYTES / 2 - 8)), &operators),
        (format!("{{{{ 'x' * {} }}}}", RENDERED_BYTES + 1), &size),
        ("{{ (['x' * 999999] * 9) | listed }}".into(), &size),
        ("{{ ['x' * 999999] * 9 }}".into(), &size),
        ("{% set a = ['x' * 9999] * 999 %}{{ ([a] * 999) | string }}".into(), &value),
        ("{% set a = ['x' * 9999] * 999 %}{{ ([a] * 999) ~ '' }}".into(), &value),
    ];
    for (template, cause) in cases {
        let sandbox = with_book(&format!("remarks:\n  aside: {}\n", json!(template)), "remark aside");
        refused(&sandbox, "check suite", &[cause, "en.yaml:2"]);
    }
}

#[test]
fn a_prompt_cannot_be_made_huge_from_small_templates() {
    let size = format!("limit of {} MiB", PROMPT_BYTES >> 20);
    let megabyte = "{{ 'x' * 999999 }}";
    let chain = format!("set size = 1{}", " then 2".repeat(60));
    let sandbox = with_book("steps:\n  then: '{{ previous }} ({{ previous }}) then {{ value }}'", &chain);
    refused(&sandbox, "check suite", &[&size, "main.scn:3"]);

    let sandbox = with_book(&format!("remarks:\n  aside: \"{megabyte}\""), &"remark aside\n".repeat(2_000));
    refused(&sandbox, "check suite", &[&size, "main.scn:19"]);

    let rules = lines(2_000, |at| format!("  rule{at}: \"{megabyte}\""));
    refused(&with_book(&format!("rules:\n{rules}"), "keep size"), "check suite", &[&size, "en.yaml:18"]);

    let layout = "layout: \"{% for _ in range(9999) %}{{ preamble }}{% endfor %}{{ initial_state }}{{ instruction }}\"";
    let sandbox = with_book(&format!("{layout}\nrules:\n  long: \"{megabyte}\""), "keep size");
    refused(&sandbox, "check suite", &[&format!("limit of {FRAME_HOLES}"), "en.yaml:1"]);
}

#[test]
fn the_library_holds_the_same_bounds() {
    let greedy = "{% set a = ['x' * 9999] * 999 %}{{ ([a] * 999) | string }}";
    let sandbox = with_book(&format!("remarks:\n  aside: {}\n", json!(greedy)), "remark aside");
    let error = scenc::Suite::load(sandbox.path("suite")).err().unwrap();
    assert_holds(&error.to_string(), &["parts for one value", "en.yaml:2"]);
    let report = capped(&sandbox, "check suite --json").with_status(1).json();
    assert_eq!(report["diagnostics"][0]["line"], 2);
}

#[test]
fn a_manifest_cannot_multiply_a_prompt() {
    let sandbox = with_book("", "set size = 2");
    capped(&sandbox, "build suite --out release").with_status(0);
    let mut manifest = sandbox.json("release/manifest.json");
    manifest["prompt_layout"]["en"] = "{preamble}".repeat(FRAME_HOLES + 1).into();
    sandbox.write("release/manifest.json", manifest.to_string());
    refused(&sandbox, "verify release", &[&format!("limit of {FRAME_HOLES}"), "manifest.json"]);
}
