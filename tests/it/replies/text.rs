//! `reply: text`.

use serde_json::json;

use super::{ONE_SWAP, PARTY_BOOK, party, shop};
use crate::support::{assert_holds, text};

const BUILD: &str = "build suite --out release";

#[test]
fn each_language_words_each_kind_of_answer() {
    let sandbox = shop();
    sandbox.ok(BUILD);
    sandbox.ok("verify release");
    let rows = sandbox.rows("release");
    for (pair_id, targets) in [
        ("has", ["Yes", "是", "Да"]),
        ("buyer", ["Boris", "Boris", "Борис"]),
        ("nobody", ["none", "无", "отсутствует"]),
        ("order", ["milk, apple", "牛奶、苹果", "молоко, яблоко"]),
        ("empty", ["nothing", "没有", "ничего"]),
        ("mood", ["cross", "cross", "сердитое"]),
        ("time", ["62 minutes", "62 分钟", "62 минуты"]),
        ("date", ["2 March 2027", "2027年3月2日", "2 марта 2027 г."]),
        ("money", ["€1,234.50", "1,234.50欧元", "1 234,50 €"]),
        ("balance", ["-2"; 3]),
    ] {
        let found = rows.iter().filter(|row| row["pair_id"] == pair_id).map(|row| text(&row["target"]));
        assert_eq!(found.collect::<Vec<_>>(), targets);
    }
    let rule = |id: &str| {
        text(&rows.iter().find(|row| row["id"] == id).unwrap()["preamble"]).lines().last().unwrap()
    };
    assert_holds(rule("has-en"), &["Yes or No"]);
    assert_holds(rule("mood-ru"), &["спокойное, сердитое или радостное"]);
    assert_holds(rule("all-en"), &["any order", "commas", "nothing"]);
    assert_holds(rule("time-en"), &["minutes"]);
    assert_holds(rule("date-en"), &["25 December 2001 or 7 March 2002"]);
    assert_eq!(sandbox.json("release/manifest.json")["format_version"], 2);
    assert_holds(&sandbox.read("release/README.md"), &["build SUITE --reply text --out", "| `target` |"]);
}

#[test]
fn the_rule_for_names_suits_a_story_in_every_language() {
    let languages = ["en", "zh", "mixed", "de", "es", "ja", "ru"];
    let sandbox = party("text", ONE_SWAP, "");
    sandbox.replace("suite/suite.yaml", "[en]", &format!("[{}]", languages.join(", ")));
    sandbox.write("suite/more.scn", r#"scenario two { family basic; swap("Ann", "Bo"); ask gifts() }"#);
    for language in languages {
        sandbox.write(&format!("suite/templates/{language}.yaml"), PARTY_BOOK);
    }
    for reply in ["text", "choice"] {
        sandbox.ok(&format!("{BUILD} --reply {reply}"));
        for row in sandbox.rows("release") {
            let rule = text(&row["preamble"]).lines().last().unwrap();
            let is_out_of_place = |one: char| one.is_ascii_digit() || "\"'«»“”„「」{}[]".contains(one);
            assert!(
                rule.chars().count() > 15 && !rule.contains(is_out_of_place) && !rule.contains("JSON"),
                "{rule}"
            );
        }
    }
}

#[test]
fn every_form_of_a_word_passes_and_a_theme_has_its_own() {
    let words = "values: {ball: {bare: orb, with: with the orb, gender: f}}\n\
        themes: {plain: {}, sport: {values: {ball: football}}}\n";
    let sandbox = party("text", &format!("theme plain; {ONE_SWAP}"), words);
    let replies = ["orb", "With the orb.", "football", "ball", "f", "with"];
    assert_eq!(sandbox.only_row()["target"], "orb");
    assert_eq!(sandbox.verdicts_of(&replies), ["pass", "pass", "value", "value", "value", "value"]);
    sandbox.replace("suite/main.scn", "theme plain", "theme sport");
    assert_eq!(sandbox.only_row()["target"], "football");
    assert_eq!(sandbox.verdicts_of(&replies[..3]), ["value", "parse", "pass"]);
}

#[test]
fn case_counts_once_two_names_differ_only_in_it() {
    let sandbox = party("text", ONE_SWAP, "");
    sandbox.only_row();
    assert_eq!(sandbox.verdicts_of(&["ball", "Ball"]), ["pass", "pass"]);
    sandbox.replace("suite/main.scn", r#""Cy": "drum""#, r#""Cy": "Ball""#);
    sandbox.only_row();
    assert_eq!(sandbox.verdicts_of(&["ball", "Ball", "BALL"]), ["pass", "value", "value"]);
}

#[test]
fn two_answers_never_share_a_reply() {
    for (name, message) in [
        ("pen, red", "`pen, red` holds `,`, which separates the items of a reply"),
        ("Nothing", "the reply `Nothing` would mean both `\"Nothing\"` and an empty list"),
        ("kite.", "the reply `kite.` would mean both `\"kite\"` and `\"kite.\"`"),
        ("two\\nlines", "cannot be written as a reply"),
    ] {
        let sandbox = party("text", r#"swap("Ann", "Bo"); ask gifts()"#, "");
        sandbox.replace("suite/main.scn", r#""Cy": "drum""#, &format!(r#""Cy": "{name}""#));
        sandbox.refused(BUILD, &["in `one-en`", message, "main.scn:"]);
        sandbox.ok(&format!("{BUILD} --reply choice"));
        sandbox.ok("verify release");
    }
    let sandbox = shop();
    sandbox.write(
        "suite/templates/en.yaml",
        sandbox.read("suite/templates/en.yaml") + "replies: {\"no\": [No, yes]}\n",
    );
    sandbox.refused(BUILD, &["would mean both `true` and `false`", "en.yaml"]);
}

#[test]
fn a_book_chooses_its_own_words() {
    let words = "replies:\n  separator: ['; ', ' and ']\n  questions: {gifts: {nothing: empty hands}}\n";
    let sandbox = party("text", r#"swap("Ann", "Bo"); ask gifts()"#, words);
    sandbox.replace("suite/main.scn", r#""Cy": "drum""#, r#""Cy": "sand, wet""#);
    let row = sandbox.only_row();
    assert_eq!(row["target"], "kite; ball; sand, wet");
    assert_holds(text(&row["preamble"]), &["semicolons", "empty hands"]);
    let replies = ["kite;ball and sand, wet", "kite, ball, sand, wet", "empty hands"];
    assert_eq!(sandbox.verdicts_of(&replies), ["pass", "parse", "value"]);
}

#[test]
fn a_word_that_the_prompt_never_shows_is_not_asked_for() {
    let sandbox = party("text", ONE_SWAP, "values: {ball: orb}\n");
    sandbox.replace("suite/templates/en.yaml", "style: {quotes: where-needed}", "");
    sandbox.refused(BUILD, &["the reply is to say `orb`", "\"ball\""]);
}

#[test]
fn an_answer_with_no_text_form_is_refused() {
    let sandbox = party("text", ONE_SWAP, "");
    sandbox
        .refused("generate ledger --reply text --count 1 --out release", &["whole state", "--reply choice"]);
    sandbox.replace("suite/main.scn", "-> Gift = holds[who]", "-> map<Person, Gift> = holds");
    sandbox.refused(
        "check suite",
        &["`held_by` gives a `map<Person, Gift>`, which has no text form", "main.scn:10"],
    );
    sandbox.ok("check suite --reply choice");
}

#[test]
fn a_language_with_no_built_in_book_needs_its_own_replies() {
    let sandbox = party("json", ONE_SWAP, "");
    sandbox.replace("suite/suite.yaml", "[en]", "[nl]");
    sandbox.write(
        "suite/templates/nl.yaml",
        format!("{PARTY_BOOK}rules: {{task: Ruil., answer: Geef JSON.}}\n"),
    );
    sandbox.ok(BUILD);
    sandbox.refused(&format!("{BUILD} --reply text"), &["`nl` has no wording for `reply: text`", "nl.yaml"]);
    sandbox.write(
        "suite/templates/nl.yaml",
        sandbox.read("suite/templates/nl.yaml") + "replies: {text: Geef de naam.}\n",
    );
    sandbox.ok(&format!("{BUILD} --reply text"));
    assert_eq!(sandbox.rows("release")[0]["preamble"], "Ruil.\nGeef de naam.");
    sandbox.replace("suite/main.scn", r#"ask held_by("Bo")"#, "ask gifts()");
    sandbox.refused(&format!("{BUILD} --reply text"), &["`nl` has no word for `nothing`"]);
}

#[test]
fn a_failure_is_explained() {
    let sandbox = party("text", ONE_SWAP, "");
    sandbox.only_row();
    let replies = [
        "Kite",
        "The answer is: **ball**.",
        r#"{"answer": "ball"}"#,
        "<think>Hm.</think> ball",
        "ball or kite",
    ];
    let results = sandbox.results_of("one-en", &replies, "strict");
    assert_eq!(results[0]["mistakes"], json!(["one-way"]));
    assert_eq!(results[0]["problem"], "the answer is `ball`, and the reply says `Kite`");
    let kinds: Vec<_> = results[1..]
        .iter()
        .map(|one| (text(&one["format"]), one["right_after_extraction"] == true))
        .collect();
    assert_eq!(kinds, [("prose", true), ("json", false), ("reasoning", true), ("prose", false)]);
}

#[test]
fn two_numbers_never_share_a_reply() {
    for (words, expected) in [
        ("{3: some, 4: some}", "the reply `some` would mean both `3` and `4`"),
        ("{4: '3'}", "the reply `3` would mean both `4` and `3`"),
    ] {
        let sandbox = party("text", "ask count()", &format!("  count: How many?\nvalues: {words}\n"));
        sandbox.replace("suite/main.scn", "  fn gifts", "  fn count() -> int = len(holds)\n  fn gifts");
        sandbox.refused("check suite", &[expected]);
    }
}

#[test]
fn a_book_with_no_rules_needs_no_rule_for_replies_and_a_dotless_i_takes_its_capital() {
    let sandbox = party("text", ONE_SWAP, "rules: none\nvalues: {ball: ışık}\n");
    sandbox.replace("suite/suite.yaml", "[en]", "[tr]");
    std::fs::rename(sandbox.path("suite/templates/en.yaml"), sandbox.path("suite/templates/tr.yaml"))
        .unwrap();
    assert_eq!(sandbox.only_row()["target"], "ışık");
    let results = sandbox.results_of("one-tr", &["ışık", "Işık.", "işik"], "strict");
    assert_eq!(
        Vec::from_iter(results.iter().map(|result| text(&result["verdict"]))),
        ["pass", "pass", "parse"]
    );
}
