//! Macros in a book, and in files that books share.

use super::{THREE_SWAPS, party};
use crate::support::assert_holds;

const OPERATIONS: &str = "operations:\n  swap: \"{{ a }} swaps with {{ b }}\"";

#[test]
fn a_books_macros_serve_all_its_phrasings_and_know_the_steps_place() {
    let book = r#"macros: |
  {% macro then() %}{{ "first" if first else "last" if last else "then" }}{% endmacro %}
  {% macro both(a, b) %}{{ then() }} {{ a }} and {{ b }}{% endmacro %}
operations:
  swap: "{{ both(a, b) }} swap""#;
    let sandbox = party(THREE_SWAPS, OPERATIONS, book);
    assert_holds(
        &sandbox.first_prompt(),
        &["First Ann and Bo swap. Then Bo and Cy swap. Last Cy and Ann swap."],
    );
    assert_eq!(sandbox.unproved(), 0);
    sandbox.replace("suite/templates/en.yaml", " and {{ b }}{% endmacro", " and a friend{% endmacro");
    sandbox.refused("check suite", &["read alike"]);
}

#[test]
fn a_macro_gives_the_same_text_in_a_plan_as_in_the_engine() {
    let book = r#"macros: |
  {% from "lists" import each as all %}
  {% macro one(b, word="with") %}{{ word }} {{ b }}{{ "!" if last }}{% endmacro %}
  {% macro pair(b, a, verb) %}{{ b }} {{ verb }} {{ one(a) }} ({{ all(state.holds, "/") }}){% endmacro %}
operations:
  swap: "{{ pair(a, b, 'swaps') }}""#;
    let sandbox = party(THREE_SWAPS, OPERATIONS, book);
    let each =
        "{% macro each(map, sign) %}{% for a, b in map | items %}{{ sign }}{{ b }}{% endfor %}{% endmacro %}";
    sandbox.write("suite/templates/lists.jinja", each);
    let prompt = sandbox.first_prompt();
    assert_holds(
        &prompt,
        &["Ann swaps with Bo (/ball/kite/drum). Bo", "Cy swaps with Ann! (/kite/drum/ball). What"],
    );
    assert_eq!(sandbox.unproved(), 0);
    sandbox.replace("suite/templates/en.yaml", "{{ pair(", "{% set unused = none %}{{ pair(");
    assert_eq!((sandbox.first_prompt(), sandbox.unproved()), (prompt, 1));
}

#[test]
fn a_shared_file_is_a_source_of_the_suite_once_a_book_imports_it() {
    let book = "operations:\n  swap: \"{% from 'lists' import both %}{{ both(a, b) }} swap\"";
    let sandbox = party(THREE_SWAPS, OPERATIONS, book);
    sandbox.refused("check suite", &["NAME.jinja"]);
    sandbox.write("suite/templates/lists.jinja", "{% import \"signs.jinja\" as signs %}{% macro both(a, b) %}{{ a }} {{ signs.plus() }} {{ b }}{% endmacro %}");
    sandbox.write("suite/templates/signs.jinja", "{% macro plus() %}&{% endmacro %}");
    sandbox.write("suite/templates/notes.jinja", "{% not a template");
    assert_holds(&sandbox.first_prompt(), &["Ann & Bo swap."]);
    let manifest = sandbox.json("release/manifest.json");
    let macros: Vec<&String> =
        manifest["sources"].as_object().unwrap().keys().filter(|name| name.ends_with(".jinja")).collect();
    assert_eq!(macros, ["templates/lists.jinja", "templates/signs.jinja"]);

    sandbox.ok("new copy --from suite");
    sandbox.ok("check copy");
}

#[test]
fn a_macro_has_the_bounds_of_any_template() {
    for (body, message) in [
        ("{{ a | pprint }}", "no filter `pprint`"),
        ("{{ a }}{{ nobody }}", "unknown variable `nobody`"),
        ("{{ both(a, b) }}", "this template"),
        ("{% include 'x' %}", "no tag `include`"),
    ] {
        let book = format!(
            "macros: \"{{% macro both(a, b) %}}{body}{{% endmacro %}}\"\noperations:\n  swap: \"{{{{ both(a, b) }}}}\""
        );
        party(THREE_SWAPS, OPERATIONS, &book).refused("check suite", &[message]);
    }
}
