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
    let looped = |start: &str, next: &str| {
        format!("{{% set n = namespace(x={start}) %}}{{% for _ in range(9999) %}}{{% set n.x = {next} %}}{{% endfor %}}{{{{ n.x }}}}")
    };
    let cases = [
        ("{{ ('x' * 99999999) | length }}".into(), &*fuel),
        ("{{ ([1] * 99999999) | list | length }}".into(), &fuel),
        ("{{ range(9999999999) | list }}".into(), "too many elements"),
        ("{% for a in range(9999) %}{% for b in range(9999) %}{% endfor %}{% endfor %}".into(), &fuel),
        (looped("'ab'", "n.x ~ n.x"), &fuel),
        (looped("[1]", "n.x + n.x"), &fuel),
        (looped("[1]", "[n.x, n.x]"), "too deep"),
        (looped("'aa'", "n.x | replace('a', n.x)"), &fuel),
        ("{{ 'x' | indent(9999999999, true) }}".into(), &fuel),
        ("{{ '%9999999999d' | format(1) }}".into(), &fuel),
        ("{{ [1] | batch(9999999999, 0) }}".into(), &fuel),
        ("{% macro f() %}{{ f() }}{% endmacro %}{{ f() }}".into(), "recursion"),
        (format!("{{{{ 1{} }}}}", " + 1".repeat(200_000)), "template"),
        (format!("{{{{ 1{} }}}}", "|abs".repeat(200_000)), "template"),
        (format!("{{{{ 'x' * {} }}}}", RENDERED_BYTES + 1), &size),
        ("{{ (['x' * 999999] * 9999) | listed }}".into(), &size),
        ("{{ ['x' * 999999] * 9999 }}".into(), &size),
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
fn many_large_phrasings_are_refused() {
    let phrasings = lines(1_500, |at| format!("    - \"{at}{{{{ 'x' * 999999 }}}}\""));
    let sandbox = with_book(&format!("remarks:\n  aside:\n{phrasings}"), "remark aside");
    refused(&sandbox, "check suite", &[&format!("limit of {} MiB", WORDING_BYTES >> 20), "main.scn:3"]);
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
