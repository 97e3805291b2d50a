//! The suites `swaps`, `navigate` and `liars` as their users meet them. `shipped` holds their generators to the bar.

use std::collections::BTreeSet;

use scenc::{Drawing, Split, Suite};
use serde_json::{Value, json};

use crate::models;
use crate::shipped::assert_generates;
use crate::support::{Sandbox, assert_holds, text};

const PUZZLES: [&str; 3] = ["swaps", "navigate", "liars"];

fn rows_in(sandbox: &Sandbox, release: &str, language: &str) -> Vec<Value> {
    sandbox.rows(release).into_iter().filter(|row| row["instruction_language"] == language).collect()
}

#[test]
fn every_phrasing_is_proved_and_nothing_is_warned_of() {
    let report = Sandbox::new().ok("check swaps navigate liars --deny-warnings --json").json();
    for suite in PUZZLES {
        let phrasings = &report["phrasings"][suite];
        assert_eq!([&phrasings["tested"], &phrasings["untested"]], [0, 0], "{suite}");
    }
}

#[test]
fn each_builds_with_every_kind_of_reply_and_its_targets_pass() {
    for suite in PUZZLES {
        for reply in ["json", "text", "choice"] {
            let sandbox = Sandbox::new();
            sandbox.ok(&format!("build {suite} --reply {reply} --deny-warnings --out release"));
            let rows = models::agree(&sandbox, "release", suite);
            sandbox.respond("release", "right.jsonl", |row| match reply {
                "json" => row["expected_state"].to_string(),
                _ => text(&row["target"]).into(),
            });
            let report = sandbox.ok("score release right.jsonl --json").json();
            assert_eq!(report["verdicts"]["pass"], rows, "{suite}, {reply}");
        }
    }
}

#[test]
fn a_copy_of_swaps_takes_names_of_its_own_in_every_theme_and_language() {
    let sandbox = Sandbox::new();
    sandbox.ok("new copy --from swaps");
    let people = ["Ann", "Bo", "Mary Jane", "Cy", "Dee", "Eli", "Flo"];
    let things = ["A Room with a View", "Apollo 13", "tin whistle", "X-ray", "goalie", "Zed", "kite"];
    for (size, theme) in [(3, "party"), (5, "market"), (6, "attic"), (7, "trip")] {
        let holds: Value = people.into_iter().zip(things).take(size).collect();
        let steps = r#"swap("Ann", "Bo"); swap("Bo", "Mary Jane"); ask held_by("Mary Jane")"#;
        let lines = format!("family own; theme {theme}; initial {{ holds: {holds} }}; {steps}");
        sandbox.write(&format!("copy/{theme}.scn"), format!("scenario {theme} {{ {lines} }}"));
    }
    sandbox.ok("build copy --reply text --out release");
    let own: Vec<Value> = sandbox.rows("release").into_iter().filter(|row| row["family"] == "own").collect();
    assert_eq!(own.len(), 4 * 3);
    for row in own {
        assert_eq!(row["target"], "A Room with a View");
        assert_holds(text(&row["instruction"]), &["Mary Jane", "Apollo 13", "tin whistle"]);
        assert!(!text(&row["instruction"]).contains('"'), "{}", row["instruction"]);
    }
}

#[test]
fn every_name_that_is_drawn_has_a_chinese_word() {
    for (suite, flags) in [("swaps", "--count 200 --reply text"), ("liars", "--count 1 --steps 213")] {
        let sandbox = Sandbox::new();
        sandbox.ok(&format!("generate {suite} {flags} --no-balance --lang zh --format jsonl --out drawn"));
        for row in rows_in(&sandbox, "drawn", "zh") {
            assert!(
                !text(&row["prompt"]).contains(|one: char| one.is_ascii_alphabetic()),
                "{}",
                row["prompt"]
            );
        }
    }
}

#[test]
fn the_options_of_a_drawn_swap_are_the_things_in_the_story_in_no_telling_order() {
    let sandbox = Sandbox::new();
    sandbox.ok("generate swaps --count 150 --lang en --format jsonl --out drawn");
    let mut in_the_askers_place = 0;
    for (row, steps) in sandbox.rows_with_steps("drawn") {
        let holds = row["initial_state"]["holds"].as_object().unwrap();
        let lettered = text(&row["prompt"]).lines().filter(|line| line.starts_with('('));
        let options: BTreeSet<&str> = lettered.map(|line| &line["(A) ".len()..]).collect();
        assert_eq!(options, holds.values().map(text).collect());

        let who = text(&steps.last().unwrap()["args"]["who"]);
        let told_at = |name: &str| text(&row["instruction"]).find(name);
        let place = holds.keys().filter(|other| told_at(other) < told_at(who)).count();
        in_the_askers_place +=
            usize::from(row["target"] == json!(format!("({})", (b'A' + place as u8) as char)));
    }
    assert!((15..55).contains(&in_the_askers_place), "{in_the_askers_place}");
}

#[test]
fn each_generates_short_and_long_scenarios() {
    for suite in PUZZLES {
        for flags in ["--count 20 --steps 2", "--count 2 --steps 200 --no-balance", "--count 4 --level hard"]
        {
            assert_generates(suite, flags);
        }
    }
}

#[test]
fn variants_agree_with_the_models() {
    for (suite, transform) in [("swaps", "rename"), ("navigate", "swap"), ("liars", "rename")] {
        let sandbox = Sandbox::new();
        sandbox.ok(&format!("vary {suite} --transform {transform} --count 1 --out varied"));
        assert!(models::agree(&sandbox, "varied", suite) >= 2 * 8 * 3, "{suite}");
    }
}

#[test]
fn each_serves_a_dataset_at_its_easiest_level() {
    for name in PUZZLES {
        let mut drawing = Drawing::default();
        drawing.level = Some("easy".into());
        let suite = Suite::load(name).unwrap();
        let dataset = suite.dataset(&drawing, "zh", Split::Test).unwrap();
        let prompts: BTreeSet<String> = (0..5).map(|index| dataset.item(index).unwrap().prompt).collect();
        assert_eq!(prompts.len(), 5, "{name}");
    }
}
