//! The built-in phrasebooks of edition 2, in all seven languages.

mod numbers;

use serde_json::Value;

use crate::support::{Sandbox, assert_holds, repo, text};

const LANGUAGES: [&str; 7] = ["en", "zh", "mixed", "de", "es", "ja", "ru"];

/// With one of the suites beside this file in `suite/`.
fn fixture(name: &str) -> Sandbox {
    Sandbox::with_copy_in("suite", &format!("tests/it/built_in_books/{name}"))
}

fn with_source(languages: &[&str], source: &str) -> Sandbox {
    let sandbox = Sandbox::with_suite(source);
    sandbox.replace("suite/suite.yaml", "edition: 1", "edition: 2");
    sandbox.replace("suite/suite.yaml", "en, zh, mixed", &languages.join(", "));
    sandbox
}

fn built_rows(sandbox: &Sandbox) -> Vec<Value> {
    sandbox.ok("build suite --out release --deny-warnings");
    sandbox.rows("release")
}

fn prompt<'r>(rows: &'r [Value], scenario: &str, language: &str) -> &'r str {
    let id = format!("{scenario}-{language}");
    text(&rows.iter().find(|row| row["id"] == id.as_str()).unwrap()["prompt"])
}

fn is_han(character: char) -> bool {
    ('\u{4e00}'..='\u{9fff}').contains(&character)
}

#[test]
fn every_step_and_type_builds_and_generates_in_every_language() {
    for (name, scenarios) in [("parcel", 4), ("queue", 3)] {
        let sandbox = fixture(name);
        assert_eq!(built_rows(&sandbox).len(), scenarios * LANGUAGES.len());
        sandbox.ok("generate suite --count 30 --steps 12 --out drawn");
        assert_eq!(sandbox.rows("drawn").len(), 30 * LANGUAGES.len());
        sandbox.ok("verify release drawn");

        // Without its manifest, a file is verified by the built-in labels.
        sandbox.write("bare.jsonl", sandbox.read(&format!("release/{name}.jsonl")));
        sandbox.ok("verify bare.jsonl");
    }
}

#[test]
fn all_phrasings_are_proved_but_those_that_spell_or_give_raw_lines() {
    let phrasings = &fixture("parcel").ok("check suite --json").json()["phrasings"]["parcel"];
    let unproved = phrasings["tested"].as_u64().unwrap() + phrasings["untested"].as_u64().unwrap();
    // Each book has `spelled` for `set`, `then` and `correct`, and `lines` twice.
    assert_eq!(unproved, 5 * LANGUAGES.len() as u64);
}

#[test]
fn a_clause_reads_well_after_a_condition_and_in_a_prohibition() {
    let rows = built_rows(&fixture("parcel"));
    let sentences = [
        ("en", r#"If speed is "express", do not clear note; otherwise, "#),
        ("zh", r#"如果 speed 为 "express"，就不要清空 note；否则"#),
        ("mixed", r#"如果 speed 是 "express"，就不要把 note 这个 field 清空；否则就"#),
        (
            "de",
            r#"Wenn speed den Wert "express" hat, dann an dieser Stelle keinesfalls das Feld note leeren; andernfalls "#,
        ),
        ("es", r#"Si speed es "express", no vacíe el campo note; en caso contrario, "#),
        ("ja", r#"speedが"express"である場合は、noteをクリアする操作は行わない。そうでない場合は、"#),
        (
            "ru",
            r#"Если поле speed имеет значение "express", то не выполнять действие «очистить поле note»; иначе "#,
        ),
    ];
    for (language, sentence) in sentences {
        assert_holds(prompt(&rows, "conditions", language), &[&format!("\n1. {sentence}")]);
    }
}

#[test]
fn the_form_of_each_notation_is_given_and_dates_are_earlier_or_later() {
    let rows = built_rows(&fixture("parcel"));
    let later =
        ["is later than", "晚于", "晚于", "nach dem", "es posterior al", "より後の場合", "позже, чем"];
    for (language, later) in LANGUAGES.into_iter().zip(later) {
        let (rules, steps) = prompt(&rows, "dates", language).split_once("\n\n").unwrap();
        let answer = rules.lines().last().unwrap();
        assert_holds(answer, &[r#""2001-12-25""#, r#""23:45""#, r#""2001-12-25T23:45""#, r#""1234.50""#]);
        assert_holds(steps, &[later]);
    }
}

#[test]
fn the_glossary_matches_the_books_words_with_the_names_in_json() {
    let rows = built_rows(&fixture("queue"));
    let glossaries = [
        r#"In JSON, "front" stands for the front door; "back" stands for the back door."#,
        r#"在 JSON 中，“前门”写作 "front"，“后门”写作 "back"。"#,
        r#"在 JSON 里，“前门”写作 "front"，“后门”写作 "back"。"#,
        r#"In JSON steht "front" für „Vordertür“, "back" für „Hintertür“."#,
        r#"En JSON, «puerta delantera» se escribe "front"; «puerta trasera» se escribe "back"."#,
        r#"JSONでは、「正門」を"front"、「裏門」を"back"と表記します。"#,
        r#"В JSON «главный вход» записывается как "front", «чёрный ход» — как "back"."#,
    ];
    for (language, glossary) in LANGUAGES.into_iter().zip(glossaries) {
        assert_holds(prompt(&rows, "state", language), &[&format!("\n{glossary}\n")]);
    }
}

#[test]
fn german_never_says_null_where_it_could_be_zero() {
    let rows = built_rows(&fixture("parcel"));
    for scenario in ["writes", "collections", "conditions"] {
        let prompt = prompt(&rows, scenario, "de").replace("JSON-Wert null", "").replace("\": null", "");
        assert!(!prompt.contains("null"), "{prompt}");
    }
}

#[test]
fn russian_units_agree_with_their_numerals() {
    let rows = built_rows(&fixture("queue"));
    let amounts = ["(1 день = 24 часа)", "целым числом часов", "срок — 2 часа)", "срок — 21 час)"];
    assert_holds(prompt(&rows, "state", "ru"), &amounts);
    assert_holds(prompt(&rows, "backwards", "ru"), &["срок — 5 часов)"]);
}

#[test]
fn no_english_is_left_in_the_other_languages() {
    for name in ["parcel", "queue"] {
        for row in built_rows(&fixture(name)) {
            if ["en", "mixed"].contains(&text(&row["instruction_language"])) {
                continue;
            }
            let mut words = text(&row["prompt"]).split(|letter: char| !letter.is_ascii_alphabetic());
            let english = ["the", "and", "or", "is", "of", "if", "not", "with", "hours", "minutes", "grams"];
            assert_eq!(words.find(|word| english.contains(word)), None, "{}", row["id"]);
        }
    }
}

#[test]
fn mixed_steps_and_rules_hold_both_languages() {
    let sandbox = with_source(
        &["mixed"],
        "contract c { state { x: int? = 0, y: set<int(0..9)> = [], z: list<bool> = [] } }
         scenario s { family f; keep x }",
    );
    sandbox.ok("generate suite --count 40 --steps 8 --out drawn");
    let rows = sandbox.rows("drawn");
    let has_english = |line: &&str| {
        let mut words = line.split(|letter: char| !letter.is_ascii_alphabetic());
        words.any(|word| word.len() > 1 && !["null", "true", "false"].contains(&word))
    };
    for line in rows.iter().flat_map(|row| text(&row["instruction"]).lines()) {
        assert!(line.contains(is_han) && has_english(&line), "{line}");
    }
    for rule in text(&rows[0]["preamble"]).lines() {
        assert!(rule.contains(is_han) && has_english(&rule), "{rule}");
    }
}

#[test]
fn a_chinese_rule_calls_each_status_a_status() {
    for (suite, statuses) in [("ledger", 9), ("reservation-replay", 12)] {
        for (language, leads) in [("zh", &["状态码为 "][..]), ("mixed", &["status 是 ", "status is "])] {
            let book = std::fs::read_to_string(repo(&format!("templates/{suite}/{language}.yaml"))).unwrap();
            let cases: String = book
                .lines()
                .filter(|line| line.starts_with("    - ") && !line.contains(['"', '{']))
                .collect();
            let named: usize = leads.iter().map(|lead| cases.matches(lead).count()).sum();
            assert_eq!(named, statuses, "{suite} in {language}");
        }
    }
}
