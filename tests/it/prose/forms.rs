//! The forms of words, agreement, and counts.

use super::suite;
use crate::support::{Sandbox, assert_holds};

const MARKET: &str = r#"contract market {
  symbol Person
  symbol Fruit
  enum Colour { red, green }
  state { given sold: int = 0 }
  op buy(who: Person, count: int(1..), fruit: Fruit) { set sold += count }
  op taste(who: Person, colour: Colour, fruit: Fruit) {}
  op pack(fruits: list<Fruit>) {}
  fn total() -> int = sold
  generate {
    pool Person = ["Anna", "Boris"]
    pool Fruit = ["apple", "pear"]
    1: buy(any, any, any)
    1: taste(any, any, any)
    1: ask total()
  }
}
"#;

const RUSSIAN: &str = r#"rules: none
layout: "{{ instruction }}"
initial: "Продано: {{ sold }}."
style: {quotes: where-needed}
joiners: {line: "{{ step }}", between_steps: " ", list_last: " и "}
values:
  Anna: {nom: Анна, gender: f}
  Boris: {gender: m, nom: Борис}
  apple: {nom: яблоко, acc: яблоко, count: {one: яблоко, few: яблока, many: яблок}, gender: n}
  pear: {nom: груша, acc: грушу, count: {one: грушу, few: груши, many: груш}, gender: f}
  red: {f: красную, n: красное}
  green: {f: зелёную, n: зелёное}
words:
  bought: {m: купил, f: купила}
  tasted: {m: попробовал, f: попробовала}
operations:
  buy: "{{ who }} {{ bought(who) }} {{ count }} {{ fruit | form('count', count) }}"
  taste: "{{ who }} {{ tasted(who) }} {{ colour | form(fruit) }} {{ fruit.acc }}"
  pack: "упаковали {{ fruits | map('form', 'acc') | listed if fruits else 'пустоту' }}"
questions: {total: "Сколько продано?"}
"#;
const BOOK: &str = "suite/templates/ru.yaml";

fn market(steps: &str) -> Sandbox {
    suite(MARKET, &format!("{steps}; ask total()"), "ru", RUSSIAN)
}

#[test]
fn words_agree_and_count_alike_in_a_plan_and_in_the_engine() {
    let counts =
        [1, 2, 5, 11, 21, 22, 112].map(|count| format!(r#"buy("Anna", {count}, "pear")"#)).join("; ");
    let sandbox = market(&format!(
        r#"{counts}; taste("Boris", red, "apple"); taste("Anna", green, "pear"); pack(["pear", "apple"])"#
    ));
    let bought = ["1 грушу", "2 груши", "5 груш", "11 груш", "21 грушу", "22 груши", "112 груш"];
    let expected = format!(
        "Продано: 0. {}Борис попробовал красное яблоко. Анна попробовала зелёную грушу. Упаковали грушу и яблоко. Сколько продано?",
        bought.map(|what| format!("Анна купила {what}. ")).concat()
    );
    assert_eq!(sandbox.first_prompt(), expected);
    assert_eq!(sandbox.unproved(), 0);
    sandbox.ok("generate suite --count 20 --steps 4 --out plain");

    // A `set` keeps a phrasing from being plain.
    for key in ["buy", "taste", "pack"] {
        sandbox.replace(BOOK, &format!("{key}: \""), &format!("{key}: \"{{% set unused = none %}}"));
    }
    assert_eq!(sandbox.first_prompt(), expected);
    assert_eq!(sandbox.unproved(), 3);
    sandbox.ok("generate suite --count 20 --steps 4 --out computed");
    assert_eq!(sandbox.rows("plain"), sandbox.rows("computed"));
}

#[test]
fn a_missing_form_is_an_error_at_its_line_though_no_scenario_needs_it() {
    for (old, new, message, line) in [
        ("acc: грушу, ", "", "`pear` has no form `acc`", 10),
        ("few: груши, ", "", "this word has no form `few`", 10),
        ("Boris: {gender: m, nom: Борис}", "Boris: Борис", "`Boris` has no gender", 8),
        ("{m: купил, f: купила}", "{f: купила}", "`bought` has no form that agrees with `Boris` (m)", 14),
        ("{f: зелёную, n: зелёное}", "{n: зелёное}", "`green` has no form that agrees with `pear` (f)", 12),
        ("  Boris: {gender: m, nom: Борис}\n", "", "needs the forms of `Boris`", 16),
    ] {
        let sandbox = market(r#"buy("Anna", 1, "apple")"#);
        sandbox.replace(BOOK, old, new);
        sandbox.refused("check suite", &[message, &format!("ru.yaml:{line}:")]);
    }
}

#[test]
fn two_values_never_share_a_form() {
    let sandbox = market(r#"buy("Anna", 1, "apple")"#);
    sandbox.replace(BOOK, "many: груш}", "many: Яблока}");
    sandbox.refused("check suite", &["`apple` and `pear` both have the form `Яблока`", "ru.yaml:10:"]);

    let sandbox = market(r#"buy("Anna", 1, "apple"); taste("Anna", red, "plum")"#);
    sandbox.replace(BOOK, "  red:", "  plum: {nom: слива, acc: грушу, gender: f}\n  red:");
    sandbox.refused("check suite", &["`pear` and `plum` both have the form `грушу`"]);
}

#[test]
fn an_accent_s_encoding_an_apostrophe_or_a_turkish_capital_is_no_difference() {
    let check = |one: &str, other: &str| {
        let book = RUSSIAN.replace("acc: яблоко", &format!("acc: {one}"));
        let book =
            book.replace("acc: грушу", &format!("acc: {other}")).replace("needed}", "needed, plurals: ru}");
        suite(MARKET, r#"buy("Anna", 1, "apple"); ask total()"#, "tr", &book)
    };
    for (one, other) in [("iğne", "ig\u{306}ne"), ("l'eau", "l’eau"), ("ışık", "Işık"), ("İlk", "ilk")]
    {
        check(one, other).refused("check suite", &["`apple` and `pear` both have the form"]);
    }
    check("Ilık", "ilik").ok("check suite --deny-warnings");
    // The second ends in a Cyrillic letter.
    check("elma", "elm\u{430}")
        .refused("check suite --deny-warnings", &["`apple` and `pear`", "look alike", "tr.yaml:10:"]);
}

#[test]
fn the_words_for_some_names_may_not_spell_those_for_others() {
    let with_plum = |lines: &str| {
        let sandbox = market(lines);
        sandbox.replace("suite/main.scn", "pool Fruit = [", r#"pool Fruit = ["plum", "#);
        let plum = "  plum: {nom: слива, acc: яблоко и грушу, count: {one: сливу, few: сливы, many: слив}, gender: f}";
        sandbox.replace(BOOK, "  red:", &format!("{plum}\n  red:"));
        sandbox
    };
    for lines in [r#"pack(["apple", "pear"])"#, r#"pack(["plum"])"#] {
        with_plum(lines)
            .refused("check suite", &[r#"pack(["apple", "pear"])"#, r#"pack(["plum"])"#, "read alike"]);
    }
    with_plum(r#"pack(["pear", "apple"])"#).ok("check suite");

    let book = super::STORY.replace("{{ a }} swaps with {{ b }}", "swap {{ a }} {{ b }}")
        + "values: {Ann: Mary Jo, Bo: Lee, Cy: Mary, Dee: Jo Lee}\n";
    suite(super::PARTY, r#"swap("Ann", "Bo"); ask held_by("Bo")"#, "en", &book)
        .refused("check suite", &[r#"swap("Cy", "Dee")"#, "read alike"]);
}

#[test]
fn a_gender_alone_does_not_tell_a_name() {
    let sandbox = market(r#"buy("Anna", 1, "apple")"#);
    sandbox.replace(BOOK, "  red:", "  Vera: {nom: Вера, gender: f}\n  red:");
    sandbox.replace(BOOK, "{{ who }} {{ bought", "{{ bought");
    sandbox.refused("check suite", &["read alike"]);
    sandbox.replace(BOOK, "buy: \"", "buy: \"{% set unused = none %}");
    sandbox
        .refused("check suite", &[r#"`buy("Anna", 1, "apple")` and `buy("Vera", 1, "apple")` read alike"#]);
}

#[test]
fn a_name_with_no_entry_takes_the_forms_of_other_names_or_is_refused() {
    let sandbox = market(r#"taste("Mary Jo", red, "kiwi")"#);
    sandbox.refused("check suite", &["needs the forms of `Mary Jo`", "other_names"]);
    sandbox.replace(BOOK, "words:", "other_names: {acc: \"ягоду *\", gender: f}\nwords:");
    assert_holds(&sandbox.first_prompt(), &["Mary Jo попробовала красную ягоду kiwi."]);
    sandbox.replace(BOOK, "acc: грушу", "acc: ягоду kiwi");
    sandbox.refused("check suite", &["`pear` and `kiwi` both have the form `ягоду kiwi`"]);
    sandbox.replace(BOOK, "ягоду *", "ягоду");
    sandbox.refused("check suite", &["the form `ягоду` does not hold the name once"]);
}

#[test]
fn articles_and_counters_are_shared_and_forms_nest() {
    let book = r#"rules: none
layout: "{{ instruction }}"
initial: "{{ sold }}."
style: {quotes: where-needed}
values:
  apple: {word: Apfel, gender: m, counter: Stück}
  pear: {word: Birne, gender: f, counter: Stück}
words:
  the: {nom: {m: der, f: die}, acc: {m: den, f: die}}
operations:
  buy: "{{ who }} kauft {{ count }} {{ fruit.counter }} {{ fruit }}"
  taste: "{{ the(fruit, 'nom') }} {{ fruit }} ist {{ colour }}, und {{ who }} isst {{ the('acc', fruit) }} {{ fruit }}"
  pack: "{{ fruits | listed }} im Korb"
questions: {total: "Wie viele?"}
"#;
    let sandbox =
        suite(MARKET, r#"buy("Anna", 3, "pear"); taste("Boris", red, "apple"); ask total()"#, "de", book);
    assert_holds(
        &sandbox.first_prompt(),
        &["Anna kauft 3 Stück Birne.", "Der Apfel ist red, und Boris isst den Apfel."],
    );
}

#[test]
fn counts_follow_the_rules_of_each_language() {
    let contract = "contract c { state { n: int = 0 }\n op walk(by: int) { set n += by } }";
    for (language, forms, expected) in [
        ("en", "one: a, other: b", "0b 1a 2b 5b 22b 1000000b"),
        ("fr", "one: a, other: b", "0a 1a 2b 5b 22b 1000000b"),
        ("pl", "one: a, few: b, many: c", "0c 1a 2b 5c 22b 1000000c"),
        ("ar", "zero: z, one: a, two: t, few: b, many: c, other: d", "0z 1a 2t 5b 22c 1000000d"),
    ] {
        let book = format!(
            "rules: none\njoiners: {{line: '{{{{ step }}}}', between_steps: ' ', full_stop: ''}}\nwords: {{pace: {{{forms}}}}}\n\
            operations: {{walk: '{{{{ by }}}}{{{{ pace(by) }}}}'}}"
        );
        let steps = "walk(0); walk(1); walk(2); walk(5); walk(22); walk(1000000)";
        assert_holds(&suite(contract, steps, language, &book).first_prompt(), &[expected]);
    }
}
