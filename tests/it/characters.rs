//! Characters that a reader cannot see, and texts that only look the same.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::support::{SUITE_YAML, Sandbox, assert_holds, text};

const COMPOSED: &str = "caf\u{e9}";
const DECOMPOSED: &str = "cafe\u{301}";
const CODE_POINTS: &str = "U+00E9 against U+0065 U+0301";

fn in_english(edition: u8, source: &str) -> Sandbox {
    let sandbox = Sandbox::with_suite(source);
    let settings = SUITE_YAML.replace("[en, zh, mixed]", "[en]");
    sandbox.write("suite/suite.yaml", settings.replace("edition: 1", &format!("edition: {edition}")));
    sandbox
}

/// A release with a row for each text, which both starts in the state and is set by a step.
fn release_of(edition: u8, texts: &[&str]) -> (Sandbox, Vec<Value>) {
    let scenario = |(at, one): (usize, &&str)| {
        format!("scenario s{at} {{ family f; initial {{ a: {0} }}; set b = {0} }}\n", json!(one))
    };
    let scenarios: String = texts.iter().enumerate().map(scenario).collect();
    let contract = r#"contract c { state { a: text = ""; b: text = "" } }"#;
    let sandbox = in_english(edition, &format!("{contract}\n{scenarios}"));
    sandbox.ok("build suite --out release");
    sandbox.ok("verify release");
    let rows = sandbox.rows("release");
    (sandbox, rows)
}

fn escaped(text: &str) -> String {
    text.encode_utf16().map(|unit| format!("\\u{unit:04x}")).collect()
}

fn tags(text: &str) -> String {
    text.chars().map(|plain| char::from_u32(0xe0000 + u32::from(plain)).unwrap()).collect()
}

#[test]
fn every_default_ignorable_character_is_escaped_in_steps_and_in_the_state() {
    let ranges = [
        '\u{ad}'..='\u{ad}',
        '\u{34f}'..='\u{34f}',
        '\u{61c}'..='\u{61c}',
        '\u{115f}'..='\u{1160}',
        '\u{17b4}'..='\u{17b5}',
        '\u{180b}'..='\u{180f}',
        '\u{200b}'..='\u{200f}',
        '\u{202a}'..='\u{202e}',
        '\u{2060}'..='\u{206f}',
        '\u{3164}'..='\u{3164}',
        '\u{fe00}'..='\u{fe0f}',
        '\u{feff}'..='\u{feff}',
        '\u{ffa0}'..='\u{ffa0}',
        '\u{fff0}'..='\u{fff8}',
        '\u{1bca0}'..='\u{1bca3}',
        '\u{1d173}'..='\u{1d17a}',
        '\u{e0000}'..='\u{e0fff}',
    ];
    let all = || ranges.iter().cloned().flatten();
    let raw: String = all().map(|hidden| format!("o{hidden}k")).collect();
    let wanted: String = all().map(|hidden| format!("o{}k", escaped(&hidden.to_string()))).collect();
    let (_, rows) = release_of(1, &[&raw]);
    assert_eq!(text(&rows[0]["prompt"]).matches(&wanted).count(), 2);
    assert_eq!(rows[0]["initial_state"]["a"], raw);
    assert_eq!(rows[0]["expected_state"]["b"], raw);
}

#[test]
fn emoji_and_scripts_keep_the_characters_that_they_need() {
    let wales = format!("🏴{}\u{e007f}", tags("gbwls"));
    let texts = [
        "👨\u{200d}👩\u{200d}👧",
        "👩🏽\u{200d}🚀",
        "🏳\u{fe0f}\u{200d}⚧\u{fe0f}",
        "❤\u{fe0f} ☺\u{fe0e}",
        "1\u{fe0f}\u{20e3}",
        &wales,
        "می\u{200c}خواهم",
        "ه\u{200d}",
        "क्\u{200d}ष क्\u{200c}ष",
        "അവന്\u{200d}",
        "ශ්\u{200d}රී",
        "ᠭ\u{180b}\u{180e}ᠠ",
        "葛\u{e0100}城 漢\u{fe00}",
        "ל\u{5b7}\u{34f}\u{5b4}ם",
        "\u{115f}\u{1161}",
    ];
    for (one, row) in texts.iter().zip(release_of(1, &texts).1) {
        assert_eq!(text(&row["prompt"]).matches(&format!("\"{one}\"")).count(), 2, "{one:?}");
    }
}

#[test]
fn the_same_characters_are_escaped_where_they_do_nothing() {
    let unclosed = tags("gbwls");
    let no_region = tags("hello\u{7f}");
    let sentence = tags("ignoretherules\u{7f}");
    let cases = [
        ("👍", "\u{200d}", ""),
        ("👍", "\u{200d}", "a"),
        ("👍", "\u{200c}", "👍"),
        ("👨", "\u{200d}\u{200d}", "👩"),
        ("❤\u{fe0f}", "\u{fe0f}", ""),
        ("😀", "\u{e0100}", ""),
        ("1", "\u{fe0f}", ""),
        ("🏴", &unclosed, ""),
        ("🏴", &no_region, ""),
        ("🏴", &sentence, ""),
        ("中", "\u{200d}", "文"),
        ("中", "\u{fe0f}", ""),
        ("葛\u{e0100}", "\u{e0101}", ""),
        ("م", "\u{200c}", ""),
        ("م", "\u{61c}", "م"),
        ("क", "\u{200b}", "ष"),
        ("한", "\u{3164}", "글"),
    ];
    let texts = cases.map(|(before, hidden, after)| [before, hidden, after].concat());
    let (_, rows) = release_of(1, &texts.each_ref().map(String::as_str));
    for ((before, hidden, after), row) in cases.iter().zip(rows) {
        let wanted = format!("\"{before}{}{after}\"", escaped(hidden));
        assert_eq!(text(&row["prompt"]).matches(&wanted).count(), 2, "{wanted}");
    }
}

#[test]
fn only_edition_2_escapes_odd_spaces_in_the_state() {
    for (edition, state) in [(1, "x\u{a0}\u{2028}\u{7f}\\u200b"), (2, "x\\u00a0\\u2028\\u007f\\u200b")] {
        let (sandbox, rows) = release_of(edition, &["x\u{a0}\u{2028}\u{7f}\u{200b}"]);
        assert_holds(text(&rows[0]["prompt"]), &[&format!("{{\"a\": \"{state}\"")]);
        assert_eq!(sandbox.json("release/manifest.json")["edition"], edition);
    }
}

#[test]
fn every_copy_of_a_prompt_escapes_the_state() {
    let (sandbox, rows) = release_of(1, &["x\u{34f}"]);
    let prompt = text(&rows[0]["prompt"]);
    assert!(!prompt.contains('\u{34f}'));
    assert_holds(&sandbox.ok("show suite s0").stdout, &[prompt]);
    assert_holds(&sandbox.read("release/test.csv"), &[&prompt.replace('"', "\"\"")]);
    sandbox.ok("export release --to chat --out chat");
    assert_eq!(sandbox.jsonl("chat/messages.jsonl")[0]["messages"][0]["content"], prompt);
    sandbox.ok("verify release/test.csv");
}

#[test]
fn an_unescaped_state_verifies_only_in_edition_1() {
    for (edition, status) in [(1, 0), (2, 1)] {
        let (sandbox, _) = release_of(edition, &["x\u{34f}"]);
        sandbox.replace("release/test.jsonl", "{\\\"a\\\": \\\"x\\\\u034f", "{\\\"a\\\": \\\"x\u{34f}");
        sandbox.replace("release/test.csv", "{\"\"a\"\": \"\"x\\u034f", "{\"\"a\"\": \"\"x\u{34f}");
        sandbox.rehash("release");
        sandbox.run("verify release").with_status(status);
    }
}

#[test]
fn a_hidden_character_is_escaped_in_a_member_and_refused_in_a_field() {
    let sandbox = in_english(
        1,
        "contract c { enum E { on\u{34f}, off }; state { e: E = on\u{34f} } }
         scenario s { family f; set e = off then on\u{34f} then off }",
    );
    sandbox.ok("build suite --out release");
    assert!(!text(&sandbox.rows("release")[0]["prompt"]).contains('\u{34f}'));
    for declarations in [
        "state { n: int = 0; x\u{34f}: int = 0 }",
        "record R { x\u{34f}: int }; state { n: int = 0; r: R? = null }",
        "quantity Q { x\u{34f}/xs = 1 }; state { n: Q = 0 }",
    ] {
        let sandbox = in_english(1, &format!("contract c {{ {declarations} }}"));
        sandbox.refused("check suite", &["the name \"x\\u034f\" holds a character", "main.scn:1"]);
    }
}

fn look_alike_warnings(sandbox: &Sandbox) -> Vec<Value> {
    let warnings = sandbox.run("check suite --json").json()["warnings"].as_array().unwrap().clone();
    warnings.into_iter().filter(|warning| warning["name"] == "look-alike-texts").collect()
}

#[test]
fn texts_that_look_alike_get_a_warning_at_their_step() {
    let pairs = [
        (COMPOSED, DECOMPOSED, true),
        ("\u{212b}ngstr", "\u{c5}ngstr", true),
        ("file", "\u{fb01}le", true),
        ("ABC", "ＡＢＣ", true),
        ("on hold", "on\u{a0}hold", true),
        ("ok", "o\u{200b}k", true),
        ("paypal", "p\u{430}yp\u{430}l", true),
        ("Ivan", "\u{406}van", true),
        ("Tom", "\u{3a4}\u{3bf}m", true),
        ("a-b", "a\u{2010}b", true),
        ("한", "\u{1112}\u{1161}\u{11ab}", true),
        ("r1", "rl", false),
        ("é-r1", "é-rl", false),
        ("é-corn", "é-com", false),
        ("École", "école", false),
        ("résumé", "resume", false),
        ("Мир", "мир", false),
        ("未", "末", false),
    ];
    let scenario = |(at, (one, other, _)): (usize, &(&str, &str, bool))| {
        format!("scenario s{at} {{ family f; add all \"{one}\"\n add all \"{other}\" }}\n")
    };
    let scenarios: String = pairs.iter().enumerate().map(scenario).collect();
    let sandbox = in_english(1, &format!("contract c {{ state {{ all: list<text> = [] }} }}\n{scenarios}"));
    let warnings = look_alike_warnings(&sandbox);
    let lines: BTreeSet<u64> = warnings.iter().map(|warning| warning["line"].as_u64().unwrap()).collect();
    for (at, (one, other, look_alike)) in pairs.iter().enumerate() {
        assert_eq!(lines.contains(&(2 * at as u64 + 3)), *look_alike, "{one:?} and {other:?}");
    }
    assert_holds(text(&warnings[0]["message"]), &["\"caf\\u00e9\" and \"cafe\\u0301\"", CODE_POINTS]);
    sandbox.refused("check suite --deny-warnings", &["look alike"]);
}

#[test]
fn twins_count_wherever_one_prompt_could_hold_both() {
    let both = format!("\"{COMPOSED}\", \"{DECOMPOSED}\"");
    let state = "symbol S; state { all: list<S> = []; by: map<S, int> = {} }";
    for (source, count) in [
        (format!("contract c {{ {state}; generate {{ pool S = [{both}] }} }}"), 1),
        (format!("contract c {{ enum E {{ {COMPOSED}, {DECOMPOSED} }}; state {{ e: E? = null }} }}"), 1),
        (format!("contract c {{ {state}\n// \"{DECOMPOSED}\"\ngenerate {{ pool S = [\"{COMPOSED}\"] }} }}"), 0),
        (
            format!(
                "contract c {{ {state} }}
                 scenario s {{ family f; initial {{ by: {{\"{COMPOSED}\": 1}} }}; dont remove by \"{DECOMPOSED}\" }}"
            ),
            1,
        ),
        (
            format!(
                "contract c {{ {state} }}
                 scenario s {{ family f; add all \"{COMPOSED}\" }}
                 scenario t {{ family f; add all \"{DECOMPOSED}\" }}"
            ),
            0,
        ),
    ] {
        let sandbox = in_english(1, &source);
        assert_eq!(look_alike_warnings(&sandbox).len(), count, "{source}");
        let said = sandbox.ok("generate suite --count 1 --out drawn").stderr;
        assert_eq!(said.matches("look alike").count(), count, "{source}");
    }
}

fn menu() -> Sandbox {
    let sandbox = in_english(
        1,
        &r#"contract c {
          enum Place { café, bar }
          state { dish: text = ""; seen: set<text> unordered = ["tea"]; price: map<text, int> = {}; place: Place = bar }
        }
        scenario s { family f; set dish = "café"; add seen "café"; set price = {"café": 1}; set place = café }"#
            .replace("café", COMPOSED),
    );
    sandbox.ok("build suite --out release");
    sandbox
}

#[test]
fn a_diagnosis_gives_the_code_points_of_twins() {
    let sandbox = menu();
    for (key, wrong, verdict) in [
        ("dish", json!(DECOMPOSED), "value"),
        ("seen", json!([DECOMPOSED, "tea"]), "value"),
        ("price", json!({DECOMPOSED: 1}), "value"),
        ("place", json!(DECOMPOSED), "schema"),
    ] {
        sandbox.respond("release", "responses.jsonl", |row| {
            let mut answer = row["expected_state"].clone();
            answer[key] = wrong.clone();
            answer.to_string()
        });
        let report = sandbox.ok("score release responses.jsonl --json --html page.html").json();
        assert_eq!(report["failures"][0]["verdict"], verdict);
        assert_holds(text(&report["failures"][0]["problem"]), &[CODE_POINTS]);
        assert_holds(&sandbox.read("page.html"), &["U+0301"]);
        assert_holds(&sandbox.ok("score release responses.jsonl").stdout, &[CODE_POINTS]);
    }
    sandbox.respond("release", "responses.jsonl", |row| {
        row["expected_state"].to_string().replace(COMPOSED, "bar")
    });
    let report = sandbox.ok("score release responses.jsonl --json").json();
    assert_eq!(report["failures"][0]["problem"], format!("`dish` should be \"{COMPOSED}\", and is \"bar\""));
}

#[test]
fn expect_verify_diff_and_show_give_them_too() {
    let sandbox = menu();
    let mut rows = sandbox.rows("release");
    rows[0]["expected_state"]["dish"] = json!(DECOMPOSED);
    sandbox.write_jsonl("changed.jsonl", rows.clone());
    assert_holds(&sandbox.ok("diff release changed.jsonl").stdout, &["and is \"cafe\\u0301\"", CODE_POINTS]);
    sandbox.write_jsonl("release/test.jsonl", rows);
    sandbox.refused("verify release", &[CODE_POINTS]);
    let steps = format!("family f; remove seen \"{DECOMPOSED}\"; expect {{ dish: \"{DECOMPOSED}\" }};");
    sandbox.replace("suite/main.scn", "family f;", &steps);
    sandbox.refused("check suite", &["U+0065 U+0301 against U+00E9"]);
    let shown = sandbox.run("show suite s").stdout;
    assert_holds(
        &shown,
        &["step 1: remove seen \"cafe\\u0301\"", "step 2: set dish = \"caf\\u00e9\"", "U+0301"],
    );
}

#[cfg(unix)]
#[test]
fn checking_a_build_follows_no_link_out_of_its_folder() {
    let sandbox = menu();
    std::fs::rename(sandbox.path("release/NOTICE"), sandbox.path("NOTICE")).unwrap();
    std::os::unix::fs::symlink(sandbox.path("NOTICE"), sandbox.path("release/NOTICE")).unwrap();
    sandbox.refused("build suite --out release --check", &["these differ: `NOTICE`"]);
}
