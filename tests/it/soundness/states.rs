//! An initial state in words must show every part of the state that a row really has.

use super::{instruction, refused_at, suite};
use crate::support::{Sandbox, assert_holds};

fn with_initial(state: &str, template: &str, initial: &str) -> Sandbox {
    let book = format!(
        "layout: \"{{{{ preamble }}}}\\n{{{{ instruction }}}}\"\ninitial: {}\noperations: {{go: go on}}",
        serde_json::json!(template)
    );
    suite(
        &format!("{state}\nstate {{ steps: int(0..) = 0 }}\nop go() {{ set steps += 1 }}"),
        &book,
        &format!("{initial}\ngo()"),
    )
}

const SHOP: &str = "state { open: bool = false, till: int(0..9) = 4 }";
const SHUT: &str =
    "After {{ steps }} steps, {% if open %}the till holds {{ till }}{% else %}the shop is shut{% endif %}.";

#[test]
fn a_field_that_a_branch_hides_is_refused() {
    let states =
        "the initial states `{ open: false, till: 4, steps: 0 }` and `{ open: false, till: 5, steps: 0 }`";
    refused_at(&with_initial(SHOP, SHUT, ""), 2, &[states, "the shop is shut", "{{ till }}"]);
}

#[test]
fn a_generated_state_is_checked_when_it_occurs() {
    let drawn = format!("{SHOP}\ngenerate {{ initial {{ open: any, till: any }} }}");
    let sandbox = with_initial(&drawn, SHUT, "initial { open: true }");
    assert_eq!(instruction(&sandbox), "After 0 steps, the till holds 4.\n1. Go on.");
    sandbox.refused("generate suite --count 10 --out drawn", &["the initial states", "en.yaml:2:"]);
}

#[test]
fn a_member_of_a_long_list_counts() {
    let state = format!("state {{ xs: list<int> = {:?} }}", (0..900).collect::<Vec<_>>());
    let skips_one = "{{ steps }}: {% for x in xs %}{{ x if loop.index != 777 else '…' }} {% endfor %}";
    refused_at(&with_initial(&state, skips_one, ""), 2, &["775, 776, 777", "775, 777, 777"]);
    refused_at(&with_initial(&state, "{{ steps }}: {{ xs[:800] | listed }}", ""), 2, &["read alike"]);
    let whole = with_initial(
        &state,
        "{{ steps }}: {% for x in xs %}{{ x }}{{ ', ' if not loop.last }}{% endfor %}.",
        "",
    );
    assert_holds(&whole.ok("check suite").stderr, &["2 proved, 0 only tested"]);
}

#[test]
fn a_value_too_large_to_test_is_a_warning() {
    let state = format!("state {{ xs: list<int> = {:?} }}", (0..9000).collect::<Vec<_>>());
    let sandbox = with_initial(&state, "{{ steps }}: {{ xs | reverse | listed }}", "");
    assert_holds(&sandbox.ok("check suite").stderr, &["warning: a value is too large", "partly-tested"]);
}

#[test]
fn an_invariant_may_tell_a_part_with_a_warning() {
    let empty = format!("{}\ninvariant shut-is-empty = open or till == 0", SHOP.replace("= 4", "= 0"));
    assert_holds(
        &with_initial(&empty, SHUT, "").ok("check suite").stderr,
        &["only an invariant", "relies-on-invariant"],
    );
    // Neither can change alone, and both can together.
    let pair = "state { a: int = 1, b: int = 2 }\ninvariant double = b == 2 * a";
    refused_at(&with_initial(pair, "After {{ steps }} steps.", ""), 2, &["read alike"]);
}

#[test]
fn words_need_not_repeat_what_the_layout_shows() {
    let sandbox = with_initial(SHOP, SHUT, "");
    sandbox.replace(
        "suite/templates/en.yaml",
        "{{ instruction }}",
        "{{ initial_state }}\\n{{ instruction }}",
    );
    assert_holds(&instruction(&sandbox), &["the shop is shut"]);
    let book = sandbox.read("suite/templates/en.yaml");
    sandbox.write("suite/templates/en.yaml", book.split_once('\n').unwrap().1);
    assert_holds(&instruction(&sandbox), &["the shop is shut"]);
}

#[test]
fn loops_over_tables_and_maps_are_proved() {
    let state = r#"record Pet { name: Name, age: Minutes, toys: set<Colour>, home: Point? }
        state { pets: table<Pet, name> unordered = [{ name: "rex", age: 1, toys: [red, blue], home: null }], fed: map<Colour, bool> = { red: true } }"#;
    let template = "{{ steps }}. {% for pet in pets %}{{ pet.name | bare }} is {{ pet.age }} old, has \
        {{ pet.toys | map('bare') | listed if pet.toys else 'no toys' }}\
        {% if pet.home %} and lives at {{ pet.home.x }}/{{ pet.home.y }}{% endif %}. {% else %}(No pets.) {% endfor %}\
        {% for colour, yes in fed | items %}{{ colour }}: {{ 'fed' if yes else 'hungry' }}; {% endfor %}done.";
    let sandbox = with_initial(state, template, "");
    assert_eq!(
        instruction(&sandbox),
        "0. rex is 1 minute old, has red and blue. \"red\": fed; done.\n1. Go on."
    );
    assert_holds(&sandbox.ok("check suite").stderr, &["2 proved, 0 only tested"]);
}

#[test]
fn a_loop_may_end_the_text_with_white_space() {
    let state = "state { xs: list<int> = [4, 5] }";
    for (each, expected) in [
        ("Box {{ loop.index }} holds {{ x }}. ", "0: Box 1 holds 4. Box 2 holds 5.\n1. Go on."),
        ("- {{ x }}\n", "0: - 4\n- 5\n1. Go on."),
    ] {
        let sandbox =
            with_initial(state, &["{{ steps }}: {% for x in xs %}", each, "{% endfor %}"].concat(), "");
        assert_eq!(instruction(&sandbox), expected);
        assert_holds(&sandbox.ok("check suite").stderr, &["2 proved, 0 only tested"]);
    }
}

#[test]
fn white_space_at_an_end_tells_nothing() {
    for template in [
        "{{ steps }}{% if open %} {% endif %}",
        "{{ steps }}{% if open %}\n{% else %} {% endif %}",
        "{% if open %} {% endif %}{{ steps }}",
    ] {
        refused_at(&with_initial("state { open: bool = true }", template, ""), 2, &["read alike"]);
    }
}
