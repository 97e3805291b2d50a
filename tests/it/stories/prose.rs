//! The stories in all seven languages.

use serde_json::Value;

use super::{SUITES, copy_with};
use crate::support::{Sandbox, assert_holds, text};

const LANGUAGES: usize = 7;

#[track_caller]
fn assert_is_prose(rows: &[Value]) {
    assert!(rows.len() >= LANGUAGES);
    for prompt in rows.iter().map(|row| text(&row["prompt"])) {
        let stray = prompt.chars().find(|one| one.is_numeric() || "{}[]\"'`«»“”„‘’「」『』".contains(*one));
        assert_eq!(stray, None, "{prompt}");
    }
}

/// Each line gives a language, a part of its prompt, and its target.
#[track_caller]
fn assert_reads(rows: &[Value], scenario: &str, lines: &[(&str, &str, &str)]) {
    for (language, part, target) in lines {
        let is_wanted = |row: &&Value| row["pair_id"] == scenario && row["instruction_language"] == *language;
        let row = rows.iter().find(is_wanted).unwrap();
        assert_holds(text(&row["prompt"]), &[part]);
        assert_eq!(row["target"], *target);
    }
}

fn built(sandbox: &Sandbox) -> Vec<Value> {
    sandbox.ok("build copy --deny-warnings --out release");
    let rows = sandbox.rows("release");
    assert_is_prose(&rows);
    rows
}

#[test]
fn generated_stories_hold_no_digit_brace_or_quote() {
    for suite in SUITES {
        let sandbox = Sandbox::new();
        sandbox.ok(&format!("generate {suite} --count 40 --no-balance --format jsonl --out drawn"));
        let rows = sandbox.rows("drawn");
        assert_eq!(rows.len(), 40 * LANGUAGES);
        assert_is_prose(&rows);
    }
}

#[test]
fn every_phrasing_is_proved() {
    for suite in SUITES {
        let report = Sandbox::new().ok(&format!("check {suite} --deny-warnings --json")).json();
        let counts = &report["phrasings"][suite];
        assert!(counts["tested"] == 0 && counts["untested"] == 0, "{counts}");
    }
}

#[test]
fn each_suite_builds_with_the_other_replies() {
    for suite in SUITES {
        for reply in ["json", "choice"] {
            Sandbox::new().ok(&format!("build {suite} --reply {reply} --deny-warnings --out release"));
        }
    }
}

#[test]
fn whereabouts_inflects_its_own_names_and_takes_others() {
    let guests = r#"scenario guests {
      family guests
      pick_up("Mary", "football"); go("Mary", "living room"); put_down("Mary", "football"); go("Mary", "kitchen")
      ask where_is("football")
    }"#;
    let rows = built(&copy_with("whereabouts", guests));
    assert_reads(
        &rows,
        "changes-hands",
        &[
            ("en", "Victor noticed the candle and picked it up.", "stable"),
            ("zh", "维克多看见蜡烛，就把它拿了起来。", "马厩"),
            ("mixed", "Victor 看见了蜡烛，and picked it up。", "stable"),
            ("de", "Victor entdeckte die Kerze und nahm sie an sich.", "Stall"),
            ("de", "Elena begab sich ins Gewächshaus.", "Stall"),
            ("es", "Víctor fue al patio. Víctor vio la vela y la recogió.", "establo"),
            ("ja", "ビクターは中庭へ行きました。", "馬小屋"),
            ("ru", "Елена пошла во двор.", "конюшня"),
            ("ru", "Виктор пошёл во двор. Виктор заметил свечу и взял её.", "конюшня"),
        ],
    );
    assert_reads(&rows, "hands-full", &[("ru", "у Виктора с собой", "фотоаппарат, яблоко")]);
    assert_reads(&rows, "empty-handed", &[("de", "Was trägt Irina", "nichts")]);
    assert_reads(
        &rows,
        "guests",
        &[
            ("en", "to the living room.", "living room"),
            ("de", "den Gegenstand football", "living room"),
            ("es", "al lugar llamado living room.", "living room"),
            ("ru", "в место под названием living room.", "living room"),
        ],
    );
}

#[test]
fn false_belief_inflects_its_own_names_and_takes_others() {
    let guests = r#"scenario guests {
      family guests
      initial { people: ["Mary", "Jo Ann"], first_places: { "football": "toy chest" } }
      leave("Mary"); move("Jo Ann", "football", "locker"); move_watched("Jo Ann", "football", "basket", "Mary"); enter("Mary")
      ask thinks_other_thinks("Jo Ann", "Mary", "football")
    }"#;
    let rows = built(&copy_with("false-belief", guests));
    assert_reads(
        &rows,
        "watcher-sees-who-is-there",
        &[
            ("en", "Where does Victor think that Irina thinks the button is?", "vase"),
            ("zh", "在维克多看来，伊琳娜认为纽扣在哪里？", "花瓶"),
            ("de", "dass der Knopf in der Teekanne lag.", "Vase"),
            ("es", "Ana, Víctor e Irina.", "jarrón"),
            (
                "ru",
                "Анна переложила пуговицу в вазу, а Виктор в это время тайком подсматривал в окно.",
                "ваза",
            ),
        ],
    );
    assert_reads(
        &rows,
        "guests",
        &[("de", "im Behälter toy chest", "toy chest"), ("ja", "toy chestに", "toy chest")],
    );
}
