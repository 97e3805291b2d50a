//! The other commands, on releases whose replies are not JSON.

use serde_json::json;

use super::{ONE_SWAP, party};
use crate::run::mock::{Mock, says};
use crate::support::{Sandbox, assert_holds, text};

const FIXED: &str = r#"swap("Ann", "Bo"); ask held_by("Bo"); options ["kite", "ball"]"#;

#[test]
fn json_keeps_format_1_and_the_card_says_that_it_was_asked_for() {
    let sandbox = party("choice", ONE_SWAP, "");
    sandbox.ok("build suite --reply json --out release");
    let manifest = sandbox.json("release/manifest.json");
    assert_eq!((&manifest["format_version"], manifest.get("reply")), (&json!(1), None));
    assert_eq!(sandbox.rows("release")[0].get("target"), None);
    assert_holds(&sandbox.read("release/README.md"), &["build SUITE --reply json --out"]);
    sandbox.refused("build suite --out release --check", &["replies.json"]);
}

#[test]
fn edition_1_takes_both_forms() {
    let sandbox = Sandbox::new();
    for reply in ["text", "choice"] {
        sandbox.ok(&format!("generate boxes@1.0.0 --reply {reply} --count 20 --out {reply}"));
        sandbox.respond(reply, "right.jsonl", |row| text(&row["target"]).into());
        assert_eq!(sandbox.ok(&format!("score {reply} right.jsonl --json")).json()["passed"], 60);
    }
    sandbox.ok("verify text choice");
}

#[test]
fn verify_catches_what_was_changed() {
    for (reply, lines, file, old, new, message) in [
        (
            "text",
            ONE_SWAP,
            "test.jsonl",
            r#""target": "ball""#,
            r#""target": "kite""#,
            "does not say the answer",
        ),
        ("text", ONE_SWAP, "test.jsonl", r#", "target": "ball""#, "", "it has no `target`"),
        (
            "text",
            ONE_SWAP,
            "replies.json",
            r#""words":{"#,
            r#""words":{"ball":["orb"],"#,
            "does not say the answer",
        ),
        (
            "choice",
            FIXED,
            "test.jsonl",
            r#""target": "(B)""#,
            r#""target": "(A)""#,
            "the steps give the option (B)",
        ),
        ("choice", FIXED, "test.jsonl", r"kite\n(B) ball", r"ball\n(B) kite", "its option (A) is `ball`"),
        ("choice", FIXED, "test.jsonl", "(B) ball", r"(B) ball\n(C) hat", "its option (B) is"),
        ("choice", FIXED, "test.jsonl", r"\n(B) ball", "", "does not end with the 2 options"),
        ("choice", ONE_SWAP, "cases.jsonl", r#""ball""#, r#""hat""#, "is not among its options"),
        ("choice", ONE_SWAP, "cases.jsonl", "drawn_options", "others", "neither `options` nor"),
    ] {
        let sandbox = party(reply, lines, "");
        sandbox.only_row();
        sandbox.replace(&format!("release/{file}"), old, new);
        sandbox.respond("release", "responses.jsonl", |_| "B".into());
        sandbox.refused("score release responses.jsonl", &[file]);
        sandbox.rehash("release");
        sandbox.refused("verify release", &["`one-en`", message]);
    }
}

#[test]
fn diff_sees_another_letter_for_the_same_answer() {
    let sandbox = party("choice", FIXED, "");
    sandbox.ok("build suite --out old");
    sandbox.replace("suite/main.scn", r#"["kite", "ball"]"#, r#"["ball", "kite"]"#);
    sandbox.ok("build suite --out new");
    assert_holds(
        &sandbox.ok("diff old new").stdout,
        &["new prompt and new answer", r#"`target` was "(B)", and is "(A)""#],
    );
}

#[test]
fn show_has_the_options_and_the_target() {
    let sandbox = party("choice", ONE_SWAP, "");
    let row = sandbox.only_row();
    for source in ["suite", "release"] {
        let target = format!("--- target (en) ---\n{}\n", text(&row["target"]));
        assert_holds(
            &sandbox.ok(&format!("show {source} one")).stdout,
            &[text(&row["prompt"]), &target, "one-way, the option ("],
        );
    }
    sandbox.write(
        "suite/again.scn",
        sandbox.ok("show release one --scn").stdout.replace("scenario one", "scenario again"),
    );
    assert_eq!(sandbox.only_row()["prompt"], row["prompt"]);
    sandbox.run("show release one --reply text").with_status(2);
}

#[test]
fn given_wording_keeps_its_targets() {
    let sandbox = party("choice", FIXED, "");
    let mut row = sandbox.only_row();
    row["instruction"] = json!("Which is it? A: kite, B: ball");
    sandbox.write_jsonl("rows.jsonl", [row.clone()]);
    sandbox.ok("build suite --wording rows.jsonl --out release");
    sandbox.ok("verify release");
    row["target"] = json!("(A)");
    sandbox.write_jsonl("rows.jsonl", [row]);
    sandbox.refused(
        "build suite --wording rows.jsonl --out release",
        &["has the `target` `(A)`, and the suite gives `(B)`"],
    );
}

#[test]
fn exports_carry_the_target() {
    let sandbox = party("choice", FIXED, "");
    sandbox.only_row();
    sandbox.ok("export release --to chat --out chat");
    assert_eq!(sandbox.jsonl("chat/messages.jsonl")[0]["messages"][1]["content"], "(B)");
    sandbox.ok("export release --to lm-eval --out task");
    assert_eq!(sandbox.jsonl("task/rows.jsonl")[0]["target"], "(B)");
    assert_holds(&sandbox.read("task/task.yaml"), &["doc_to_target: target"]);
    let refused = sandbox.run("export release --to batch --model m --json-mode --out batch").with_status(2);
    assert_holds(&refused.stderr, &["`--json-mode` forces JSON"]);
}

/// Reads only the prompt, and takes each swap for a copy from the second person to the first.
fn one_way(prompt: &str) -> String {
    let (start, rest) =
        prompt.lines().filter(|line| line.contains(" has ")).zip(prompt.split_once("\n1. ")).next().unwrap();
    let gifts = start.split('.').filter_map(|sentence| sentence.trim().split_once(" has "));
    let mut holds: std::collections::BTreeMap<&str, &str> = gifts.collect();
    for (first, second) in
        rest.1.lines().filter_map(|line| line.trim_end_matches('.').split_once(" swaps with "))
    {
        holds.insert(first.rsplit(' ').next().unwrap(), holds[second]);
    }
    let gift = holds[prompt.split_once("What does ").unwrap().1.split(' ').next().unwrap()];
    let option =
        prompt.lines().find_map(|line| line.strip_suffix(gift).filter(|start| start.starts_with('(')));
    option.unwrap_or(gift).into()
}

#[test]
fn a_model_is_run_and_its_failure_shrunk() {
    for reply in ["text", "choice"] {
        let sandbox = party(reply, ONE_SWAP, "");
        // Each step says whether it is the first, so deleting that one rewords another.
        sandbox.replace(
            "suite/templates/en.yaml",
            r#"swap: ""#,
            r#"swap: "{{ 'first' if first else 'then' }} "#,
        );
        sandbox.ok("generate suite --count 3 --steps 10 --expose one-way --out release");
        let rows = sandbox.rows("release");
        let mock =
            Mock::start(rows.clone(), |call, _| says(&one_way(text(&call.body["messages"][0]["content"]))));
        let server = format!("--base-url {} --model m", mock.url);
        sandbox.ok(&format!("run release {server} --out responses.jsonl"));
        assert_eq!(
            sandbox.ok("score release responses.jsonl --json").json()["by_mistake"][0]["responses"],
            3
        );
        let shrunk = sandbox.ok(&format!("shrink suite release {} {server}", text(&rows[0]["id"])));
        assert_holds(&shrunk.stderr, &["from 10 steps to 1,"]);
        assert_holds(&shrunk.stdout, &["mistakes that fit: one-way"]);
        assert_eq!(shrunk.stdout.contains("\n  options ["), reply == "choice");
    }
}
