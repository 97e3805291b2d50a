//! `reply: choice`.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::{ONE_SWAP, PARTY_BOOK, party, shop};
use crate::support::{Sandbox, text};

/// How often each letter is right, from the rarest to the commonest.
fn letter_counts(rows: &[Value]) -> Vec<usize> {
    let mut counts = BTreeMap::new();
    rows.iter().for_each(|row| *counts.entry(text(&row["target"])).or_insert(0) += 1);
    let mut counts: Vec<usize> = counts.into_values().collect();
    counts.sort_unstable();
    counts
}

fn options_of(row: &Value) -> Vec<&str> {
    text(&row["instruction"]).split_once("\nOptions:\n").unwrap().1.lines().collect()
}

#[test]
fn fixed_options_and_no_rules_give_a_published_shape() {
    let sandbox = party("choice", &format!(r#"{ONE_SWAP}; options ["kite", "ball"]"#), "rules: none\n");
    sandbox.replace("suite/templates/en.yaml", "{{ preamble }}\\n", "");
    let row = sandbox.only_row();
    assert!(text(&row["prompt"]).starts_with("Ann has ball."));
    assert!(text(&row["prompt"]).ends_with("What does Bo have?\nOptions:\n(A) kite\n(B) ball"));
    assert_eq!((text(&row["preamble"]), text(&row["target"])), ("", "(B)"));
    let results = sandbox.results_of("one-en", &["(A)", "The answer is (B)."], "strict");
    assert_eq!(results[0]["mistakes"], json!(["one-way"]));
    assert_eq!(
        (text(&results[1]["verdict"]), &results[1]["right_after_extraction"]),
        ("parse", &json!(true))
    );
}

#[test]
fn a_book_frames_the_options_as_it_likes() {
    let frame = r#"replies: {before_options: " Is it ", option: "{{ option }} [{{ letter }}]", between_options: " or ", after_options: "?"}"#;
    let sandbox = party("choice", &format!(r#"{ONE_SWAP}; options ["kite", "ball"]"#), frame);
    assert!(text(&sandbox.only_row()["prompt"]).ends_with("have? Is it kite [A] or ball [B]?"));
    sandbox.ok("verify release");
    sandbox.replace("suite/main.scn", r#"options ["kite""#, r#"options ["a Is it b""#);
    sandbox.refused("check suite", &["the options of `one` run together"]);
    sandbox.replace("suite/templates/en.yaml", " [{{ letter }}]", "");
    sandbox.refused("check suite", &["does not show each option with its letter", "en.yaml:9"]);
}

#[test]
fn the_answers_of_mistakes_come_first() {
    let own = r#"mistake guess { answer: "hat" }"#;
    let sandbox = party("choice\noptions: 3", &format!("{ONE_SWAP}\n  {own}"), "");
    let row = sandbox.only_row();
    let mut options: Vec<&str> = options_of(&row).into_iter().map(|line| &line[4..]).collect();
    options.sort_unstable();
    assert_eq!(options, ["ball", "hat", "kite"]);

    sandbox.replace("suite/suite.yaml", "options: 3", "options: 2");
    sandbox.ok("generate suite --count 30 --steps 4 --expose one-way --out release");
    sandbox.respond("release", "other.jsonl", |row| if row["target"] == "(A)" { "B" } else { "A" }.into());
    assert_eq!(sandbox.ok("score release other.jsonl --json").json()["by_mistake"][0]["responses"], 30);
    sandbox.replace("suite/suite.yaml", "options: 2", "options: 1");
    sandbox.refused("check suite", &["from 2 to 26 options", "suite.yaml:7"]);
}

#[test]
fn the_letter_is_even_and_depends_on_no_language_thread_or_shard() {
    let sandbox = party("choice", ONE_SWAP, "");
    sandbox.replace("suite/suite.yaml", "[en]", "[en, de]");
    sandbox.write("suite/templates/de.yaml", format!("{PARTY_BOOK}values: {{ball: Ball, hat: Hut}}"));
    let generate = "generate suite --count 120 --steps 8 --no-balance";
    sandbox.ok(&format!("{generate} --jobs 3 --out all"));
    sandbox.ok("verify all");
    let all = sandbox.rows("all");
    // Each scenario has two rows, and a few candidates are dropped as repeats.
    assert!(letter_counts(&all).iter().all(|rows| (52..=68).contains(rows)));
    assert!(all.chunks(2).all(|pair| pair[0]["target"] == pair[1]["target"]));
    for shard in 0..2 {
        sandbox.ok(&format!("{generate} --jobs 1 --lang de --shard {shard}/2 --out part"));
        let mut shared = sandbox.rows("part");
        shared.retain(|row| all.iter().any(|other| other["id"] == row["id"]));
        assert!(shared.len() > 50 && shared.iter().all(|row| all.contains(row)));
    }

    sandbox.ok("vary suite --transform rename --count 10 --lang en --out varied");
    sandbox.ok("verify varied");
    let counts = letter_counts(&sandbox.rows("varied"));
    assert!(counts.len() == 3 && counts[2] - counts[0] <= 1, "{counts:?}");
}

#[test]
fn a_dataset_draws_the_same_item_in_any_order() {
    let sandbox = party("json", ONE_SWAP, "");
    let suite = scenc::Suite::load(sandbox.path("suite")).unwrap();
    let mut drawing = scenc::Drawing::default();
    drawing.reply = Some(scenc::Reply::Choice);
    let [one, other] = [(); 2].map(|()| suite.dataset(&drawing, "en", scenc::Split::Train).unwrap());
    let items: Vec<scenc::Item> = (0..8).map(|index| one.item(index).unwrap()).collect();
    assert_eq!(other.item(7).unwrap(), items[7]);
    assert_eq!(
        letter_counts(&Vec::from_iter(items.iter().map(|item| json!({"target": item.target})))),
        [2; 4]
    );
    let rewards =
        ["A", "B", "C", "D"].map(|reply| suite.rules().judge(&items[0], reply, scenc::ReadMode::Strict));
    assert_eq!(rewards.into_iter().map(|judged| judged.unwrap().partial_reward).sum::<f64>(), 1.0);
}

#[test]
fn every_kind_of_answer_gets_options() {
    let sandbox = shop();
    for suite in ["suite", "boxes", "ledger", "patch-contracts", "reservation-replay"] {
        sandbox.ok(&format!("build {suite} --reply choice --lang en --out release"));
        sandbox.ok("verify release");
        for row in sandbox.rows("release") {
            let options = options_of(&row);
            let distinct: std::collections::BTreeSet<&str> = options.iter().map(|line| &line[4..]).collect();
            assert!(distinct.len() == options.len() && options.len() >= 2, "{options:?}");
        }
    }
}

#[test]
fn the_options_alone_do_not_show_the_answer() {
    let sandbox = Sandbox::new();
    for suite in ["boxes", "patch-contracts"] {
        sandbox.ok(&format!(
            "generate {suite} --reply choice --count 200 --lang en --format jsonl --out release"
        ));
        sandbox.respond("release", "right.jsonl", |row| text(&row["target"]).into());
        let report = sandbox.ok("score release right.jsonl --json").json();
        assert_eq!((&report["passed"], &report["best_baseline"]["chance"]), (&json!(200), &json!(0.25)));
        let card = sandbox.read("release/README.md");
        let typical = card.split_once("| `typical-option` | ").unwrap().1.split_once('%').unwrap().0;
        assert!(typical.parse::<f64>().unwrap() < 37.0, "{suite}: {typical}");
    }
}

#[test]
fn the_answer_has_every_rank_among_numbers() {
    let sandbox = shop();
    let source = sandbox.read("suite/main.scn");
    let kept = source.lines().filter(|line| !line.contains("1: ask") || line.contains("total"));
    sandbox.write("suite/main.scn", kept.collect::<Vec<_>>().join("\n"));
    sandbox.ok("generate suite --reply choice --count 160 --lang en --out release");
    let mut ranks = [0; 4];
    for (row, case) in sandbox.rows("release").iter().zip(sandbox.jsonl("release/cases.jsonl")) {
        let amount = |value: &Value| text(value).parse::<f64>().unwrap();
        let options = case["drawn_options"].as_array().unwrap().iter();
        ranks[options.filter(|one| amount(one) < amount(&row["expected_state"]["answer"])).count()] += 1;
    }
    assert!(ranks.iter().all(|count| (24..=56).contains(count)), "{ranks:?}");
}
