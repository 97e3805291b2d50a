//! How warnings are given, and those about the preamble and the phrasebooks.

use std::fs;

use crate::preamble::{INVITE, party, suite};
use crate::support::{Sandbox, assert_holds, repo, text};

/// The names of a suite's warnings, each of which must have a place and a hint.
#[track_caller]
fn names(sandbox: &Sandbox) -> Vec<String> {
    let report = sandbox.ok("check suite --json").json();
    let warnings = report["warnings"].as_array().unwrap();
    for warning in warnings {
        assert!(
            warning["line"].is_u64() && warning["file"].is_string() && warning["hint"].is_string(),
            "{warning}"
        );
    }
    warnings.iter().map(|warning| text(&warning["name"]).to_string()).collect()
}

/// The suite has this one warning if `is_warned`, and otherwise none.
#[track_caller]
fn assert_warns(sandbox: &Sandbox, name: &str, is_warned: bool, case: &str) {
    assert_eq!(names(sandbox), Vec::from_iter(is_warned.then_some(name)), "{case}");
}

fn unordered_party() -> Sandbox {
    suite(1, "en", &party("add guests who", None), &[("en", INVITE)])
}

#[test]
fn a_warning_stops_nothing_unless_it_is_denied() {
    let sandbox = unordered_party();
    for command in ["check suite", "build suite --out release"] {
        let stderr = sandbox.ok(command).stderr;
        assert!(stderr.starts_with("warning: the order of `guests`"), "{stderr}");
        assert_holds(&stderr, &["main.scn:2:19", "help:", "accept_warnings: [unstated-order]"]);
    }
    assert_eq!(sandbox.rows("release").len(), 1);
    sandbox.refused("check suite --deny-warnings", &["warning:", "error:"]);
    sandbox.refused("build suite --out denied --deny-warnings", &["warning:", "error:"]);
    assert!(!sandbox.path("denied").exists());
}

#[test]
fn json_has_warnings_in_the_shape_of_diagnostics() {
    let sandbox = unordered_party();
    let report = sandbox.ok("check suite --json").json();
    assert_eq!(report["ok"], true);
    assert_eq!(report["diagnostics"], serde_json::json!([]));
    let denied = sandbox.run("check suite --json --deny-warnings").with_status(1).json();
    assert_eq!(denied["ok"], false);
    assert_eq!(denied["warnings"], report["warnings"]);
    for key in denied["diagnostics"][0].as_object().unwrap().keys() {
        assert!(!report["warnings"][0][key].is_null(), "{key}");
    }
}

#[test]
fn a_suite_accepts_a_kind_by_name() {
    let sandbox = unordered_party();
    let settings = sandbox.read("suite/suite.yaml");
    let accept =
        |name: &str| sandbox.write("suite/suite.yaml", format!("{settings}accept_warnings: [{name}]\n"));
    accept("untranslated");
    assert_eq!(names(&sandbox), ["unstated-order"]);
    accept("unstated-order");
    assert!(!sandbox.ok("build suite --out release --deny-warnings").stderr.contains("warning"));
    accept("unstated-ordre");
    sandbox.refused("check suite", &["did you mean `unstated-order`?", "suite.yaml:6"]);
}

#[test]
fn every_kind_is_in_the_manual() {
    let source = fs::read_to_string(repo("src/diagnostic/warning.rs")).unwrap();
    let kinds = source.lines().filter_map(|line| line.split_once(" = \"")?.1.strip_suffix("\","));
    let mut kinds: Vec<&str> = kinds.collect();
    let page = fs::read_to_string(repo("docs/warnings.md")).unwrap();
    let mut listed: Vec<&str> =
        page.lines().filter_map(|line| line.strip_prefix("| `")?.split('`').next()).collect();
    kinds.sort_unstable();
    listed.sort_unstable();
    assert!(kinds.len() > 7);
    assert_eq!(kinds, listed);
}

#[test]
fn the_shipped_suites_have_no_warning() {
    Sandbox::new().ok("check boxes ledger patch-contracts reservation-replay --deny-warnings");
}

const TALLY: &str = "contract tally {
  state { total: int = 0 }
  op put(n: int(1..9)) { set total += n }
}
scenario one { family f; put(4) }";

fn tally_book(rule: &str, phrasing: &str) -> String {
    format!("rules:\n  putting: >-\n    {rule}\noperations:\n  put: {phrasing} {{{{ n }}}}\n")
}

/// For a language with no built-in book.
fn with_frame(book: &str) -> String {
    book.replace("rules:\n", "rules:\n  task: Folge den Schritten.\n  answer: Antworte mit JSON.\n")
}

#[test]
fn numerals_that_differ_between_languages() {
    let cases = [
        ("At most 5 fit.", "zh", "最多 6 个。", true),
        ("At most five fit.", "zh", "最多六个。", true),
        ("At most 5 fit.", "zh", "最多十五个。", true),
        ("At most 5 fit.", "zh", "有上限。", true),
        ("It starts at 1.", "zh", "从 0 开始。", true),
        ("From 2 to 30.", "zh", "从 2 到 3。", true),
        ("It costs 1.5.", "zh", "价格是 15。", true),
        ("At most 5 fit.", "de", "Höchstens 6 passen.", true),
        ("At most 5 fit.", "de", "Höchstens sechs passen.", true),
        ("At most 5 fit.", "zh", "最多五个。", false),
        ("At most 5 million, or 3 kilograms.", "zh", "最多 500 万，或三千克。", false),
        ("At most 25 fit.", "de", "Höchstens fünfundzwanzig passen.", false),
        ("At most 5 fit.", "zh", "最多５个，一个也不能多。", false),
        ("At most two hundred and five fit.", "zh", "最多 205 个。", false),
        ("At most 1,205 fit, or 20000.", "zh", "最多一千二百零五个，或 2 万个。", false),
        ("Add 2, up to twenty-one.", "zh", "上限 21，每次加两个。", false),
        ("It is doubled, until nothing is left.", "zh", "乘以 2，直到 0。", false),
        ("It takes 1.5 hours, or 50%.", "zh", "需要一个半小时，或百分之五十。", false),
        ("It is very simple, as in r2.", "zh", "这十分简单。", false),
        ("At most 5 fit.", "de", "Höchstens fünf passen.", false),
        ("From 1.5 to 1,000.", "de", "Von 1,5 bis 1.000.", false),
    ];
    for (english, language, translation, is_warned) in cases {
        let book = if language == "zh" {
            tally_book(translation, "放入")
        } else {
            with_frame(&tally_book(translation, "lege"))
        };
        let books = [("en", &*tally_book(english, "put")), (language, &*book)];
        let sandbox = suite(1, &format!("en, {language}"), TALLY, &books);
        assert_warns(&sandbox, "numerals-differ", is_warned, translation);
    }
}

#[test]
fn an_order_that_is_never_stated() {
    let rules = [
        ("Inviting someone makes them a guest.", true),
        ("Take the steps in order. An order to invite makes a guest.", true),
        ("Handle the invitations in order.", true),
        ("List the guests in any order.", true),
        ("Give the guests at the end.", true),
        ("List the guests in the order in which they were invited.", false),
        ("Inviting someone appends them.", false),
        ("A new guest goes last.", false),
        ("Whoever is invited joins the end of the line.", false),
        ("Give the guests in order.", false),
        ("Keep guests in arrival order.", false),
    ];
    for (rule, is_warned) in rules {
        let book = format!("{INVITE}rules:\n  inviting: {rule}");
        let sandbox = suite(1, "en", &party("add guests who", None), &[("en", &book)]);
        assert_warns(&sandbox, "unstated-order", is_warned, rule);
    }
    let stating = format!("{INVITE}rules:\n  inviting: The guests are in arrival order.");
    let adding = party("add guests who", None);
    let second =
        party("add guests who; add seen who", None).replace("= [] }", "= [], seen: set<text> = [] }");
    let sources = [
        (adding.replace("list<text>", "list<text> unordered"), INVITE, false),
        (party("remove guests who", None), INVITE, false),
        (second, &stating, true),
    ];
    for (source, book, is_warned) in sources {
        assert_warns(&suite(1, "en", &source, &[("en", book)]), "unstated-order", is_warned, &source);
    }
}

#[test]
fn the_order_of_built_in_steps_is_stated_unless_its_rule_is_dropped() {
    let source = "contract c { state { tags: set<text> = [] } }\nscenario a { family f; add tags \"x\" }";
    assert_warns(&suite(1, "en", source, &[]), "unstated-order", false, "built in");
    assert_warns(
        &suite(1, "en", source, &[("en", "rules:\n  collections: ''")]),
        "unstated-order",
        true,
        "dropped",
    );
}

#[test]
fn a_hidden_default_that_is_nowhere_in_the_prompt() {
    let price = "price: int = 4";
    let charge = "set spent += n * price";
    let offer = "offer: Offer = { cost: 3, extra: 7 }";
    let cases = [
        (price, charge, "Buying costs the price.", true),
        (price, charge, "Buying costs 14.", true),
        (price, "set spent += cost(n)", "Buying costs the price.", true),
        (price, "set last = price; set spent += last", "Buying costs the price.", true),
        (price, "if n > price { set spent = 1 }", "Buying may cost.", true),
        (offer, "set spent += offer.cost + offer.extra", "It costs {{ offer.cost }}.", true),
        ("rates: list<int> = [3, 8]", "set spent += rates[1]", "The first rate is 3.", true),
        ("size: Size = large", "if size == large { set spent += n }", "It depends.", true),
        ("is_open: bool = true", "if is_open { set spent += n }", "It depends.", true),
        (price, charge, "Each costs {{ price }}.", false),
        (price, charge, "Ten cost {{ hidden.price * 10 }}.", false),
        (price, charge, "Each costs 4.", false),
        (price, charge, "Each costs four.", false),
        (offer, "set spent += offer.cost", "It costs {{ offer.cost }}.", false),
        ("size: Size = large", "if size == large { set spent += n }", "All is large.", false),
        ("size: Size = large", "if size == large { set spent += n }", "Large costs. Small is free.", true),
        (
            "size: Size = large",
            "if size == large { set spent += n }",
            "It starts large. Small is free.",
            false,
        ),
        ("is_open: bool = true", "if is_open { set spent += n }", "The shop starts open.", false),
        ("wait: Time = 90", "if wait > 5 { set spent += n }", "The wait is 1 hour 30 minutes.", false),
        ("price: int = 0", charge, "Buying costs the price.", false),
        ("seen: set<int> = []", "if seen lacks n { add seen n; set spent += n }", "Each counts once.", false),
        (price, "set spent += n", "Buying adds.", false),
        (price, "set price = price + n; set spent += n", "Buying adds.", false),
        (price, "set price = n; set spent += price", "Buying adds.", false),
        (price, "require n < price; set spent += n", "Buying adds.", false),
    ];
    for (field, body, rule, is_warned) in cases {
        let helper = if body.contains("cost(") { "fn cost(n: int) -> int = n * price" } else { "" };
        let source = format!(
            "contract shop {{
              enum Size {{ small, large }}
              quantity Time {{ minute/minutes = 1, hour/hours = 60 }}
              record Offer {{ cost: int, extra: int }}
              state {{ hidden {field}, hidden last: int = 0, spent: int(0..400) = 0 }}
              {helper}
              op put(n: int(1..3)) {{ {body} }}
            }}
            scenario one {{ family f; put(3) }}"
        );
        let sandbox = suite(1, "en", &source, &[("en", &tally_book(rule, "buy"))]);
        assert_warns(&sandbox, "unstated-default", is_warned, &format!("{field}; {body}; {rule}"));
    }
}

#[test]
fn a_hidden_default_must_be_in_every_language() {
    let source = TALLY
        .replace("total: int = 0", "hidden step: int = 4, total: int = 0")
        .replace("+= n", "+= n * step");
    let books = [("en", tally_book("Each counts four.", "put")), ("zh", tally_book("每个都算。", "放入"))];
    let sandbox = suite(1, "en, zh", &source, &books.each_ref().map(|(language, book)| (*language, &**book)));
    assert_holds(
        &sandbox.ok("check suite").stderr,
        &["`step` starts as `4`", "`zh` never says so", "{{ step }}"],
    );

    // The number words of this language are not known.
    let dutch = with_frame(&tally_book("Elk telt voor vier.", "leg"));
    suite(1, "en, nl", &source, &[("en", &books[0].1), ("nl", &dutch)]).ok("check suite --deny-warnings");
}

#[test]
fn units_that_a_rule_of_the_suites_own_leaves_open() {
    let source = "contract c {
      quantity Delay { minute/minutes = 1, hour/hours = 60 }
      quantity Timeout { second/seconds = 1, minute/minutes = 60 }
      state { delay: Delay = 0, timeout: Timeout = 0 }
    }
    scenario a { family f; set delay = 2 minutes }";
    for (rule, is_warned) in
        [("Times are whole numbers.", true), ("delay is in minutes; timeout is in seconds.", false)]
    {
        let book = format!("rules:\n  units: {rule}");
        assert_warns(&suite(1, "en", source, &[("en", &book)]), "unstated-unit", is_warned, rule);
    }
}

#[test]
fn a_backslash_that_was_meant_as_an_escape() {
    let source = "contract shelf { state { jars: int = 0 } }\nscenario one { family f; set jars = 2 }";
    let books = [
        (r"layout: '{{ preamble }}\n\nState:\n{{ initial_state }}\n{{ instruction }}'", true),
        (r"joiners: {between_steps: '\n'}", true),
        (r"joiners: {line: '{{ number }}\t{{ step }}'}", true),
        (r"rules: {jars: Count jars.\nBe exact.}", true),
        (r"steps: {set: [{text: 'set {{ field }}\nto {{ value }}'}]}", true),
        (r#"layout: "{{ preamble }}\n\n{{ initial_state }}\n{{ instruction }}""#, false),
        (r#"rules: {jars: 'Count jars.{{ "\n" }}Be exact.'}"#, false),
        (r#"rules: {jars: 'Count {{ "\\n" }} too.'}"#, false),
        (r"rules: {jars: 'In a string, \n is a newline.'}", false),
        (r"rules: {jars: 'They are in C:\new\things, 2 \times over.'}", false),
    ];
    for (book, is_warned) in books {
        assert_warns(&suite(1, "en", source, &[("en", book)]), "literal-escape", is_warned, book);
    }
    let said = source.replace("= 2", r#"= 2 say { en: "set jars\\nto {{ value }}" }"#);
    assert_warns(&suite(1, "en", &said, &[]), "literal-escape", true, "say");
}

#[test]
fn a_language_that_is_really_another() {
    let english = tally_book("Putting adds to the total.", "put");
    let extending = |book: &str| format!("extends: en\n{book}");
    let cases = [
        ("zh", english.clone(), true),
        ("zh", tally_book("A put raises the total.", "放入"), true),
        ("zh", tally_book("放入会增加 total。", "put"), true),
        ("mixed", english.clone(), true),
        ("de", with_frame(&tally_book("Putting adds to the total.", "lege")), true),
        ("en-GB", extending(&english), true),
        ("de", extending(&tally_book("Legen erhöht total.", "lege")), true),
        ("zh", tally_book("放入会增加 total。", "放入"), false),
        ("zh", tally_book("放入会增加 total。", "PUT"), false),
        ("mixed", tally_book("Put 会增加 total。", "put"), false),
        ("de", with_frame(&tally_book("Legen erhöht total.", "lege")), false),
        ("en-GB", extending(&tally_book("Putting adds to the total.", "pop in")), false),
    ];
    for (language, book, is_warned) in cases {
        let sandbox = suite(1, &format!("en, {language}"), TALLY, &[("en", &english), (language, &book)]);
        assert_warns(&sandbox, "untranslated", is_warned, &format!("{language}\n{book}"));
    }
}

#[test]
fn a_language_that_only_extends_another() {
    let source = "contract shelf { state { jars: int = 0 } }\nscenario one { family f; set jars = 2 }";
    let cases = [
        ("en, de", "de", "extends: en", true),
        ("de, en", "de", "extends: en", true),
        ("zh", "zh", "extends: en", true),
        ("zh, en-GB", "en-GB", "extends: en", false),
        ("en, en-GB", "en-GB", "extends: en\njoiners: {line: '({{ number }}) {{ step }}'}", false),
    ];
    for (languages, language, book, is_warned) in cases {
        assert_warns(&suite(1, languages, source, &[(language, book)]), "untranslated", is_warned, languages);
    }
    for (language, built_in) in [("de", "en"), ("mixed", "zh")] {
        let book = Sandbox::new().ok(&format!("phrasebook {built_in} --edition 1")).stdout;
        let book = book.split("\nunits:").next().unwrap();
        let sandbox = suite(1, &format!("{built_in}, {language}"), source, &[(language, book)]);
        assert_warns(&sandbox, "untranslated", true, language);
    }
    let said = source
        .replace("= 2", r#"= 2 say { en: "make the jars {{ value }}", zh: "make the jars {{ value }}" }"#);
    assert_warns(&suite(1, "en, zh", &said, &[]), "untranslated", true, "say");
}
