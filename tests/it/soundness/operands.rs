//! Every part of every operand must show in a step's text.

use std::collections::BTreeSet;

use super::{instruction, refused_at, suite, with_operation};
use crate::support::{Sandbox, assert_holds, text};

fn guarded(when: &str, text: &str) -> String {
    format!("[{{when: {}, text: {}}}]", serde_json::json!(when), serde_json::json!(text))
}

fn quoted(template: &str) -> String {
    serde_json::json!(template).to_string()
}

/// The operation `a`, worded as "take TEMPLATE now".
fn taking(params: &str, template: &str, steps: &str) -> Sandbox {
    with_operation(params, &quoted(&format!("take {template} now")), steps)
}

#[test]
fn a_guard_that_does_not_fix_what_its_phrasing_leaves_out_is_refused() {
    let eggs = with_operation(
        "item: text, n: int",
        &guarded("item == 'egg'", "buy eggs"),
        "a(\"egg\", 5); a(\"egg\", 7)",
    );
    refused_at(
        &eggs,
        2,
        &["`a(\"egg\", 5)` and `a(\"egg\", 6)` read alike in `en`", "both become `Buy eggs`", "{{ n }}"],
    );
    for (params, when, step) in [
        ("n: int", "n in [500, 700]", "a(500)"),
        ("n: int", "n > 9000 and n % 97 == 0", "a(9700)"),
        ("n: int", "n * n == 49", "a(7)"),
        ("n: int", "n > state.total", "a(3)"),
        ("n: int, m: int", "n == m", "a(40, 40)"),
        ("n: int, m: int", "m == 2 * n", "a(4, 8)"),
        ("who: Name", "who in ['ann', 'bob']", "a(\"ann\")"),
        ("who: Name", "who | length == 3", "a(\"ann\")"),
        ("who: Name", "who is startingwith('a')", "a(\"ann\")"),
        ("c: Colour", "c != 'red'", "a(blue)"),
        ("p: Point", "p.x == 0", "a({ x: 0, y: 9 })"),
        ("xs: list<int>", "xs | length == 2", "a([1, 2])"),
        ("note: text?", "not note", "a(null)"),
        ("d: Minutes", "d >= 600", "a(10 hours)"),
    ] {
        refused_at(&with_operation(params, &guarded(when, "do the usual"), step), 2, &["read alike"]);
    }
}

#[test]
fn a_guard_may_fix_an_operand() {
    for (params, when, text, step, expected) in [
        ("item: text, n: int", "item == 'egg'", "buy {{ n }} eggs", "a(\"egg\", 5)", "Buy 5 eggs"),
        ("item: text, n: int", "item == 'egg' and n == 12", "buy a dozen", "a(\"egg\", 12)", "Buy a dozen"),
        ("n: int, m: int", "n == m", "a square of {{ n }}", "a(4, 4)", "A square of 4"),
        ("n: int", "n % 100 == 0", "pay {{ n // 100 }} dollars", "a(300)", "Pay 3 dollars"),
        (
            "n: int",
            "n == state.total",
            "add as much again",
            "a(0); a(1)",
            "Add as much again.\n2. Add as much again",
        ),
        (
            "xs: list<text>",
            "state.total == 0 and xs | length == 2",
            "pick {{ xs[0] }} or {{ xs[1] }}",
            r#"a(["x", "y"])"#,
            r#"Pick "x" or "y""#,
        ),
        ("xs: list<int>", "not xs", "pick nothing", "a([])", "Pick nothing"),
        ("on: bool", "on", "switch it on", "a(true)", "Switch it on"),
    ] {
        let sandbox = with_operation(params, &guarded(when, text), step);
        assert_eq!(instruction(&sandbox), format!("1. {expected}."));
        sandbox.ok("check suite --deny-warnings");
    }
}

#[test]
fn a_guard_on_the_state_is_tested_in_each_state() {
    let book = "operations:\n  take:\n    - {when: who in state.here, text: take the one who is here}\n  come: add {{ who }}";
    let declarations = "state { here: set<Name> unordered = [] }\nop take(who: Name) {}\nop come(who: Name) { add here who }";
    suite(declarations, book, r#"come("ann"); take("ann")"#).ok("check suite");
    let two = suite(declarations, book, r#"come("ann"); take("ann"); come("zoe"); take("ann")"#);
    refused_at(&two, 3, &[r#"`take("ann")` and `take("zoe")`"#]);
}

#[test]
fn a_template_that_loses_part_of_a_value_is_refused() {
    let long = format!("a({:?})", (0..300).collect::<Vec<_>>());
    for (params, template, step) in [
        ("n: int", "{{ n % 97 }}", "a(5)"),
        ("n: int", "{{ n | abs }}", "a(5)"),
        ("n: int(0..1439)", "{{ n // 60 % 12 }}:{{ '%02d' | format(n % 60) }}", "a(870)"),
        ("n: int(0..7200)", "{{ n // 60 % 60 }} min {{ n % 60 }} s", "a(3725)"),
        ("n: int(0..9999)", "{{ n // 12 }}{{ n % 12 }}", "a(133)"),
        (
            "xs: list<int(0..)>",
            "{% for x in xs %}{{ x }}{{ ', ' if loop.revindex != 2 }}{% endfor %}",
            "a([1, 23])",
        ),
        ("n: int", "{{ (n / 60) | round }}", "a(120)"),
        ("n: int", "${{ n // 100 }}.{{ n % 100 }}{{ '0' if n % 100 < 10 }}", "a(5205)"),
        ("n: int, m: int", "{{ n + m }}", "a(5, 6)"),
        ("n: int, m: int", "{{ n * 60 + m }}", "a(5, 6)"),
        ("n: int, m: int", "{{ [n, m] | sort | listed }}", "a(5, 6)"),
        ("n: int, on: bool", "{% if on %}{{ n }}{% else %}nothing{% endif %}", "a(5, false)"),
        ("n: int?", "{{ n or 'none' }}", "a(0)"),
        ("who: Name", "{{ who | lower }}", "a(\"ann\")"),
        ("who: Name", "{{ who[:4] }}", "a(\"annabel\")"),
        ("c: Colour", "{{ 'warm' if c == 'red' else 'cool' }}", "a(green)"),
        ("p: Point", "{{ p.x }}", "a({ x: 1, y: 2 })"),
        ("d: Minutes", "{{ d.number // 60 }} hours", "a(2 hours)"),
        ("xs: list<int>", "{{ xs[:200] | listed }}", &long),
        ("xs: list<int>", "{% for x in xs if x != 150 %}{{ x }}, {% endfor %}", &long),
        ("xs: list<int>", "{% for x in xs %}{{ x if loop.index != 150 else 'more' }}, {% endfor %}", &long),
        ("xs: list<int>", "{{ xs | select | listed }}", "a([1, 2])"),
        (
            "m: map<Name, int>",
            "{% for k, n in m | items if n %}{{ k }} {{ n }} {% endfor %}",
            "a({ \"ann\": 1 })",
        ),
        ("xs: list<int>", "{{ xs | unique | listed }}", "a([1, 2])"),
        ("xs: list<int>", "{{ xs | sort | listed }}", "a([1, 2])"),
        ("xs: list<Point>", "{% for p in xs %}{{ p.x }}, {% endfor %}", "a([{ x: 1, y: 2 }])"),
        ("m: map<Name, int>", "{% for k in m %}{{ k }} {% endfor %}", "a({ \"ann\": 1 })"),
    ] {
        refused_at(&taking(params, template, step), 2, &["read alike"]);
    }
}

#[test]
fn a_template_may_compute() {
    for (params, template, step, expected) in [
        ("cents: int(0..)", "${{ cents // 100 }}.{{ '%02d' | format(cents % 100) }}", "a(5250)", "$52.50"),
        ("cents: int(0..99999)", "${{ '%.2f' | format(cents / 100) }}", "a(5250)", "$52.50"),
        ("h: int(0..23), m: int(0..59)", "{{ h }}{{ '%02d' | format(m) }}", "a(1, 23)", "123"),
        ("h: int(0..23), m: int(0..59)", "{{ h * 60 + m }}", "a(1, 23)", "83"),
        ("row: int(1..9), seat: int(10..99)", "{{ row }}{{ seat }}", "a(1, 23)", "123"),
        ("row: Colour, seat: int", "{{ row | bare }}{{ seat }}", "a(red, 23)", "red23"),
        ("n: int", "{{ n | abs }} {{ 'back' if n < 0 else 'on' }}", "a(-2)", "2 back"),
        ("n: int(1..3)", "the {{ ['first', 'second', 'third'][n - 1] }}", "a(2)", "the second"),
        ("n: int", "{{ n }} egg{{ 's' if n != 1 }}", "a(1)", "1 egg"),
        ("c: Colour", "{{ c | bare | upper }}", "a(red)", "RED"),
        ("who: Name", "{{ who | replace('_', ' ') }}", "a(\"red_ball\")", "red ball"),
        ("who: Name", "{{ 'the ' ~ who }}", "a(\"ball\")", "the ball"),
        ("who: Name?", "{{ who | bare if who else 'nobody' }}", "a(null)", "nobody"),
        ("xs: list<Name>", "{{ xs | join(', ') }}", r#"a(["ann", "bob"])"#, "ann, bob"),
        ("xs: list<Name>", "{{ xs | map('bare') | listed if xs else 'nothing' }}", "a([])", "nothing"),
        ("xs: set<int> unordered", "{{ xs | sort | listed }}", "a([2, 1])", "1 and 2"),
        ("d: Minutes", "{{ d.spelled }}", "a(2 hours)", "two hours"),
    ] {
        let sandbox = taking(params, template, step);
        assert_eq!(instruction(&sandbox), format!("1. Take {expected} now."));
        sandbox.ok("check suite --deny-warnings");
    }
}

#[test]
fn operands_may_not_run_together() {
    let alarm = with_operation("h: int(0..23), m: int(0..59)", "alarm at {{ h }}{{ m }}", "a(1, 23)");
    refused_at(&alarm, 2, &["`a(1, 23)` and `a(12, 3)`", "Alarm at 123"]);
    for (params, template, step) in [
        ("n: int, m: int", "{{ n + 0 }}{{ m }}", "a(1, 23)"),
        ("n: int, m: int", "{{ n }}1{{ m }}", "a(21, 3)"),
        ("n: int, m: int?", "{{ n }}{{ m if m is not none }}", "a(1, 2)"),
        ("who: Name, to: Name", "{{ who | bare }}{{ to | bare }}", r#"a("ann", "bob")"#),
        ("who: Name, to: Name", "{{ who | bare }}-{{ to | bare }}", r#"a("mary-ann", "bob")"#),
        ("who: Name, n: int", "{{ who | bare }}{{ n }}", r#"a("b1", 2)"#),
        ("who: Name, to: Name", "{{ who ~ ' and ' ~ to }}", r#"a("salt and pepper", "oil")"#),
        ("xs: list<int>", "{{ xs | join }}", "a([1, 23])"),
        ("xs: list<Name>", "{{ xs | join(', ') }}", r#"a(["ann, bob"])"#),
        (
            "xs: list<list<int>>",
            "{% for r in xs %}{% for x in r %}{{ x }} {% endfor %}{% endfor %}",
            "a([[1], [2, 3]])",
        ),
        ("xs: list<int>, ys: list<int>", "{{ (xs + ys) | listed }}", "a([1], [2, 3])"),
    ] {
        refused_at(&taking(params, template, step), 2, &["read alike"]);
    }
}

#[test]
fn one_prompt_with_two_answers_is_no_mere_repeat() {
    let declarations =
        "state { xs: list<int> = [] }\nop put(h: int(0..23), m: int(0..59)) { set xs = [h, m] }";
    let sandbox = suite(declarations, "operations:\n  put: alarm at {{ h }}{{ m }}", "put(1, 2)");
    assert_eq!(instruction(&sandbox), "1. Alarm at 12.");
    let messages = [1, 2].map(|jobs| {
        sandbox
            .refused(
                &format!("generate suite --count 800 --steps 1 --jobs {jobs} --out drawn"),
                &["read alike"],
            )
            .stderr
    });
    assert_eq!(messages[0], messages[1]);

    // Nothing near a step shows this: only whole prompts do.
    let book = "joiners: {line: '{{ step }}', full_stop: '', between_steps: ''}\noperations:\n  put: \"{{ '*' * n }}\"";
    let sandbox = suite("state { xs: list<int> = [] }\nop put(n: int(1..3)) { add xs n }", book, "put(1)");
    sandbox.refused("generate suite --count 9 --steps 2 --out drawn", &["read alike"]);
}

#[test]
fn two_far_values_that_print_alike_are_refused_when_both_occur() {
    let template = quoted("take {{ who | replace('_', ' ') }}");
    let sandbox = with_operation("who: Name", &template, r#"a("red_ball"); a("red ball")"#);
    refused_at(&sandbox, 2, &[r#"`a("red ball")` and `a("red_ball")`"#]);
}

#[test]
fn two_values_may_not_share_a_word() {
    for (params, words, step, named) in [
        (
            "name: text",
            "values: {red: crimson}",
            r#"a("red"); a("crimson")"#,
            r#"`a("crimson")` and `a("red")`"#,
        ),
        ("name: Name", "values: {ann: A, bob: A}", r#"a("ann")"#, r#"`a("ann")` and `a("bob")`"#),
        ("name: Colour", "values: {red: green}", "a(red)", "`a(red)` and `a(green)`"),
        ("name: Colour", "values: {red: dark, blue: Dark}", "a(red)", "`a(red)` and `a(blue)`"),
        ("name: int", "values: {1: '2'}", "a(1)", "`a(1)` and `a(2)`"),
        ("name: Name?", "values: {null: nobody}", r#"a("nobody")"#, "`a(null)`"),
    ] {
        let sandbox = with_operation(params, &format!("'{{{{ name | bare }}}} is next'\n{words}"), step);
        refused_at(&sandbox, 2, &[named, "see also suite/templates/en.yaml:3:"]);
    }
}

#[test]
fn a_unit_may_be_neither_dropped_nor_shared() {
    for book in [
        "quantities:\n  written: \"{% for p in parts %}{{ p.numeral }} {% endfor %}\"",
        "quantities:\n  written: \"{{ parts[0].numeral }} {{ parts[0].unit }}\"",
        "quantities:\n  written: \"{% for p in parts %}{{ p.whole }} {{ p.unit }} {% endfor %}\"",
        "units:\n  hour: minutes",
    ] {
        let book = format!("{book}\nsteps: {{set: 'set {{{{ field }}}} to {{{{ value }}}}'}}");
        let sandbox = suite("state { n: Minutes = 0 }", &book, "set n = 2 hours");
        sandbox.refused("check suite", &["`set n = 2 hours` and", "en.yaml:2:"]);
    }
    let sandbox =
        suite("state { n: Minutes = 0 }", "quantities:\n  spelled: a while", "set n = 2 hours @spelled");
    refused_at(&sandbox, 2, &["read alike"]);
}

#[test]
fn a_word_is_found_for_any_text() {
    let template =
        "\"{{ x | bare }} {{ y | bare }} {% for o in z %}{{ o | bare }}{% endfor %} {{ one | bare }}\"";
    let book = format!("{template}\nvalues: {{red ball: RB, 1: one}}");
    let sandbox = with_operation(
        "x: text, y: Name, z: list<text>, one: text",
        &book,
        r#"a("red ball", "red ball", ["red ball"], "1")"#,
    );
    assert_eq!(instruction(&sandbox), "1. RB RB RB \"1\".");
}

#[test]
fn a_capital_never_changes_a_value() {
    for template in ["{{ row | bare }}{{ seat }} is booked", "{{ row ~ seat }} is booked"] {
        let sandbox =
            with_operation("row: Name, seat: int", &quoted(template), r#"a("a", 1); a("A", 1); a("é", 1)"#);
        assert_eq!(instruction(&sandbox), "1. a1 is booked.\n2. A1 is booked.\n3. é1 is booked.");
    }
    let word = with_operation("who: Name", "\"{{ 'book ' ~ who }}\"", r#"a("b")"#);
    assert_eq!(instruction(&word), "1. Book b.");
    let translated =
        with_operation("who: Name", "'{{ who | bare }} wins'\nvalues: {cat: chat}", r#"a("cat")"#);
    assert_eq!(instruction(&translated), "1. Chat wins.");
    let own_word =
        with_operation("c: Colour", "'{{ c | bare }} wins'\nvalues: {red: rouge}", "a(red); a(blue)");
    assert_eq!(instruction(&own_word), "1. Rouge wins.\n2. blue wins.");
}

#[test]
fn a_name_that_might_end_in_a_digit_is_a_warning() {
    let sandbox = with_operation("row: Name, seat: int", "book {{ row | bare }}{{ seat }}", r#"a("a", 12)"#);
    assert_holds(
        &sandbox.ok("check suite").stderr,
        &[r#"warning: `a("a", 12)` and `a("a1", 2)` read alike"#],
    );
}

#[test]
fn a_text_printed_raw_cannot_pass_for_more_than_a_value() {
    for template in [
        "{{ 'put ' ~ name ~ ' away' }}",
        "put {{ [name] | join }} away",
        "put {{ name | replace('_', ' ') }} away",
        "put {{ '%s' | format(name) }} away",
        "put {% for c in name %}{{ c }}{% endfor %} away",
    ] {
        for name in [r#""x away.\n2. Put y""#, r#""x\u200by""#] {
            let sandbox = with_operation("name: text", &quoted(template), &format!("a({name})"));
            refused_at(&sandbox, 2, &["raw, with its line breaks or invisible characters"]);
        }
    }
    let own_quotes =
        with_operation("name: text", &quoted("put {{ '\"' ~ name ~ '\"' }}"), r#"a("x\" and \"y")"#);
    refused_at(&own_quotes, 2, &["raw, with its quotes"]);
    let prose = "\"{{ 'put ' ~ name }}\"\njoiners: {between_steps: ' '}";
    refused_at(
        &with_operation("name: text", prose, r#"a("x. 2. Put y")"#),
        2,
        &["what stands between two steps"],
    );
}

#[test]
fn a_say_must_show_every_part_of_its_step() {
    let declarations = "state { on: bool = true, n: int = 0, note: text? = null, xs: list<int> = [] }";
    let long = format!("set xs = {:?}", (0..100).collect::<Vec<_>>());
    for (step, say, cause) in [
        ("set n = 1 then 2", "set n to {{ value }}", "read alike"),
        (&*long, "set xs to {{ value[:80] }}", "read alike"),
        ("if on == true { set n = 1 }", "if {{ test }}, raise n", "read alike"),
        (
            "if on == true { set n = 1 } else { clear note }",
            "if {{ test }}, {{ then }}",
            "leaves out `clear note`",
        ),
        ("if on == true { clear note }", "check that {{ test }}", "leaves out `clear note`"),
        ("dont set n = 2", "set {{ field }} to {{ value }}", "`dont set n = 2` and `set n = 2`"),
    ] {
        let sandbox = suite(declarations, "", &format!("{step} say {{ en: \"{say}\" }}"));
        sandbox.refused("check suite", &[cause, "--> suite/main.scn:10:"]);
    }
    for (step, say) in [
        ("set n = 1 then 2", "set n to {{ values | listed(', then ') }}"),
        ("if on == true { clear note }", "if {{ test }}, wipe the note"),
        (
            "if on == true { set n = 1 } else { clear note }",
            "{{ then }} if {{ test }}, or else {{ otherwise }}",
        ),
    ] {
        suite(declarations, "", &format!("{step} say {{ en: \"{say}\" }}")).ok("check suite --deny-warnings");
    }
    let false_verbatim = suite(declarations, "", "set n = 1 say verbatim { en: \"set n to 2\" }");
    false_verbatim.refused("check suite", &["`set n = 1` and `set n = 2`"]);
}

/// The tests around a quantity take this for granted.
#[test]
fn the_built_in_spellings_lose_no_digit() {
    let whole =
        (0..1300).chain((1..200).map(|number| number * 10_007)).map(|number| format!("{number} minutes"));
    let fractions =
        (1..48).flat_map(|number| [format!("{number}/12 hours"), format!("{number} hours {number} minutes")]);
    let steps: String = whole.chain(fractions).map(|amount| format!("set n = {amount} @spelled\n")).collect();
    for edition in ["edition: 1", "edition: 2"] {
        let sandbox = suite("state { n: Minutes = 0 }", "", &steps);
        sandbox.replace("suite/suite.yaml", "[en]", "[en, zh]");
        sandbox.replace("suite/suite.yaml", "edition: 1", edition);
        sandbox.ok("build suite --out release");
        for row in sandbox.rows("release") {
            let lines = text(&row["instruction"]).lines().map(|line| line.split_once(". ").unwrap().1);
            assert_eq!(lines.collect::<BTreeSet<_>>().len(), steps.lines().count());
        }
    }
}

#[test]
fn a_loop_may_count_its_rounds_and_still_be_proved() {
    let listed = "{% for x in xs %}{{ x }}{% if loop.revindex == 2 %} and {% elif loop.revindex > 2 %}, {% endif %}\
        {% else %}nothing{% endfor %}";
    let numbered = "{% for x in xs %}{{ '; ' if loop.index > 1 }}no. {{ loop.index }} of {{ x }}{% else %}none{% endfor %}";
    for (template, expected) in [
        (listed, ["nothing", "7", "7 and 8", "7, 8, 9 and 6"]),
        (
            numbered,
            [
                "none",
                "no. 1 of 7",
                "no. 1 of 7; no. 2 of 8",
                "no. 1 of 7; no. 2 of 8; no. 3 of 9; no. 4 of 6",
            ],
        ),
    ] {
        let steps = "a([]); a([7]); a([7, 8]); a([7, 8, 9, 6])";
        let sandbox = taking("xs: list<int>", template, steps);
        let lines: Vec<String> =
            (1..).zip(expected).map(|(at, text)| format!("{at}. Take {text} now.")).collect();
        assert_eq!(instruction(&sandbox), lines.join("\n"));
        assert_holds(&sandbox.ok("check suite").stderr, &["1 proved, 0 only tested"]);
    }
}

#[test]
fn sorting_may_not_hide_the_order_that_a_rule_picks_by() {
    for (body, is_warned) in [("first(xs)", true), ("first(sorted(xs))", false), ("sum(xs)", false)] {
        let declarations =
            format!("state {{ total: int = 0 }}\nop a(xs: list<int> unordered) {{ set total = {body} }}");
        let sandbox = suite(&declarations, "operations:\n  a: take {{ xs | sort }} now", "a([5, 2])");
        assert_eq!(sandbox.ok("check suite").stderr.contains("seems to sort `xs`"), is_warned, "{body}");
    }
    let declarations = "state { total: int = 0, stock: map<Colour, int> = { red: 3, blue: 2 } }
        op a() { set total = first(values(stock)) }";
    let book = "layout: '{{ preamble }} {{ instruction }}'\noperations: {a: go}\n\
        initial: '{{ total }}: {% for k, n in stock | dictsort %}{{ n }} {{ k }}; {% endfor %}'";
    assert_holds(&suite(declarations, book, "a()").ok("check suite").stderr, &["seems to sort `stock`"]);
}

#[test]
fn one_say_may_not_word_two_fields() {
    let declarations = "state { x: int = 0, y: int = 0 }";
    let steps = |second: &str| {
        format!(
            "set x = 11 say {{ en: \"make it {{{{ value }}}}\" }}\nset {second} = 12 say {{ en: \"make it {{{{ value }}}}\" }}"
        )
    };
    suite(declarations, "{}", &steps("x")).ok("check suite");
    suite(declarations, "{}", &steps("y")).refused("check suite", &["read alike", "{{ field }}"]);
}

#[test]
fn the_hint_for_a_say_names_a_variable_that_it_has() {
    for (step, variable) in [
        (r#"if x < 5 { set y = 2 } say { en: "if x is under {{ value }}, make y 2" }"#, "{{ then }}"),
        (r#"set x = 3 then 4 say { en: "make x {{ value }}" }"#, "{{ values }}"),
    ] {
        suite("state { x: int = 0, y: int = 0 }", "{}", step)
            .refused("check suite", &["read alike", variable]);
    }
}
