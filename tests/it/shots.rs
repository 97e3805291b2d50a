//! A system message, and worked examples before the prompt.

use std::collections::BTreeSet;

use scenc::{Drawing, Split, Suite};
use serde_json::{Value, json};

use crate::deliveries::tampering::{Fault, assert_each_is_found, replace};
use crate::deliveries::{assert_card_rebuilds, cloakroom};
use crate::support::{Sandbox, assert_holds, hashes_in, text};

/// With `steps` steps it has only 2 to the power of `steps` problems, and no two differ by a rename.
fn counter(edition: u8) -> Sandbox {
    let sandbox = Sandbox::new();
    let settings =
        format!("{{edition: {edition}, name: counter, version: 1.0.0, licence: MIT, languages: [en]}}");
    sandbox.write("suite/suite.yaml", settings);
    let contract = "contract counter {
      state { total: int = 1 }
      op double() { set total = total * 2 }
      op grow() { set total += 1 }
    }";
    sandbox.write("suite/main.scn", contract);
    let book = "rules: {steps: Doubling multiplies the total by 2. Growing adds 1.}
operations: {double: double it, grow: grow it}";
    sandbox.write("suite/templates/en.yaml", book);
    sandbox
}

/// A problem of the counter, from the text of its user message.
fn steps_in(message: &str) -> Vec<bool> {
    let steps = message.lines().filter(|line| line.ends_with(" it."));
    steps.map(|step| step.to_lowercase().contains("double")).collect()
}

fn contents<'a>(messages: &'a Value, role: &str) -> Vec<&'a str> {
    let messages = messages.as_array().unwrap().iter().filter(|message| message["role"] == role);
    messages.map(|message| text(&message["content"])).collect()
}

/// The problems of a row's shots, and its own.
fn problems(messages: &Value) -> (BTreeSet<Vec<bool>>, Vec<bool>) {
    let mut all: Vec<_> = contents(messages, "user").into_iter().map(steps_in).collect();
    let own = all.pop().unwrap();
    (all.into_iter().collect(), own)
}

fn without_messages(mut rows: Vec<Value>) -> Vec<Value> {
    rows.iter_mut().for_each(|row| drop(row.as_object_mut().unwrap().remove("messages")));
    rows
}

#[test]
fn shots_are_right_and_take_only_what_the_release_leaves() {
    for edition in [1, 2] {
        let sandbox = counter(edition);
        let command = "generate suite --count 13 --steps 4 --no-balance";
        sandbox.ok(&format!("{command} --out plain"));
        sandbox.ok(&format!("{command} --shots 3 --out release"));
        sandbox.ok("verify release");
        let rows = sandbox.rows("release");
        assert_eq!(without_messages(rows.clone()), sandbox.rows("plain"));
        let (shots, _) = problems(&rows[0]["messages"]);
        let all: BTreeSet<_> = rows.iter().map(|row| problems(&row["messages"]).1).chain(shots).collect();
        assert_eq!(all.len(), 16);

        let messages = &rows[5]["messages"];
        assert_eq!(messages[6], json!({"role": "user", "content": rows[5]["prompt"]}));
        for (question, reply) in contents(messages, "user").into_iter().zip(contents(messages, "assistant")) {
            let total = steps_in(question)
                .into_iter()
                .fold(1, |total, doubles| if doubles { total * 2 } else { total + 1 });
            assert_eq!(reply, format!("{{\"total\": {total}}}"));
            assert!(question.starts_with(text(&rows[5]["preamble"])));
        }
        sandbox
            .refused(&format!("{command} --shots 4 --out more"), &["found only 3 of 4 shots", "too small"]);
        assert!(!sandbox.path("more").exists());
    }
}

#[test]
fn shots_are_the_same_for_every_shard_and_number_of_threads() {
    let sandbox = counter(2);
    let command = "generate suite --count 20 --steps 5 --no-balance --shots 4";
    for (flags, out) in [("--shard 0/2 --jobs 1", "a"), ("--shard 0/2 --jobs 3", "b"), ("--shard 1/2", "c")] {
        sandbox.ok(&format!("{command} {flags} --out {out}"));
    }
    assert_eq!(hashes_in(&sandbox.path("a")), hashes_in(&sandbox.path("b")));
    assert_eq!(sandbox.read("a/shots.json"), sandbox.read("c/shots.json"));
    for row in sandbox.rows("a").iter().chain(&sandbox.rows("c")) {
        let (shots, own) = problems(&row["messages"]);
        assert!(shots.len() == 4 && !shots.contains(&own));
    }
}

#[test]
fn shots_give_away_no_problem_of_a_release_that_is_kept_apart() {
    let sandbox = counter(2);
    let command = "generate suite --steps 4 --no-balance";
    sandbox.ok(&format!("{command} --count 4 --shots 4 --out first"));
    sandbox.ok(&format!("{command} --count 4 --shots 4 --exclude first --out second"));
    let in_release = |release: &str| {
        let rows = sandbox.rows(release);
        let (shots, _) = problems(&rows[0]["messages"]);
        rows.iter().map(|row| problems(&row["messages"]).1).chain(shots).collect::<BTreeSet<_>>()
    };
    assert_eq!(in_release("first").union(&in_release("second")).count(), 16);
    sandbox.ok("verify --disjoint first second");
    sandbox.ok(&format!("{command} --count 4 --out unshown"));
    sandbox.ok(&format!("{command} --count 12 --exclude unshown --out rest"));
    sandbox.refused("verify --disjoint first rest", &["of `first` is a problem of `rest`"]);
}

#[test]
fn a_system_message_takes_the_preamble_and_shots_ask_the_same_question() {
    let sandbox = cloakroom("");
    sandbox.ok("build suite --system --shots 2 --out release");
    for row in sandbox.rows("release") {
        let messages = &row["messages"];
        let roles: Vec<&str> = messages.as_array().unwrap().iter().map(|one| text(&one["role"])).collect();
        assert_eq!(roles, ["system", "user", "assistant", "user", "assistant", "user"]);
        assert_eq!(messages[0]["content"], row["preamble"]);
        assert_eq!(format!("{}\n\n{}", text(&row["preamble"]), text(&messages[5]["content"])), row["prompt"]);
        let asks = row["pair_id"] == "counted";
        assert!(contents(messages, "assistant").iter().all(|reply| reply.contains("answer") == asks));
        let is_english = row["instruction_language"] == "en";
        assert!(contents(messages, "user").iter().all(|message| message.is_ascii() == is_english));
    }
    assert_card_rebuilds(&sandbox, "release");
    let sent = |from: &str| {
        sandbox.ok(from).stdout.split_once("--- messages (zh) ---\n[system]").unwrap().1.to_string()
    };
    assert_eq!(sent("show suite counted-zh --system --shots 2"), sent("show release counted-zh"));

    sandbox.ok("build suite --out plain");
    sandbox.replace("plain/cloakroom.jsonl", "arrives", "turns up");
    sandbox.ok("build suite --system --wording plain/cloakroom.jsonl --out given");
    assert_holds(text(&sandbox.rows("given")[0]["messages"][1]["content"]), &["turns up"]);
    sandbox.ok("verify given");
}

#[test]
fn shots_have_the_theme_and_the_form_of_reply_of_their_row() {
    let sandbox = Sandbox::new();
    for reply in ["choice", "text"] {
        sandbox.ok(&format!(
            "generate swaps --count 8 --steps 3 --no-balance --shots 2 --reply {reply} --lang zh --out release"
        ));
        sandbox.ok("verify release");
        let shots = sandbox.json("release/shots.json");
        for (row, case) in sandbox.rows("release").iter().zip(sandbox.jsonl("release/cases.jsonl")) {
            let own = shots.as_array().unwrap().iter().filter(|shot| shot["theme"] == case["theme"]);
            let replies: Vec<&str> = own.map(|shot| text(&shot["texts"]["zh"]["reply"])).collect();
            assert_eq!(contents(&row["messages"], "assistant"), replies);
            assert!(
                replies.iter().all(|one| one.starts_with('(') == (reply == "choice") && !one.contains('{'))
            );
        }
    }
    let fault: Fault = (|shots| shots[0]["texts"]["zh"]["reply"] = json!("无"), "does not say the answer");
    assert_each_is_found(&sandbox, "shots.json", &[fault]);
}

#[test]
fn a_question_that_is_never_drawn_has_no_shots() {
    let sandbox = cloakroom("");
    sandbox.replace("suite/main.scn", "1: ask used()", "");
    sandbox.refused("build suite --shots 1", &["found only 0 of 1 shot", "`used`", "`generate` block"]);
}

#[test]
fn the_shots_of_a_dataset_are_training_problems_and_never_items() {
    let sandbox = counter(2);
    let suite = Suite::load(sandbox.path("suite")).unwrap();
    let drawn = |shots: usize, split: Split| {
        let mut drawing = Drawing::default();
        drawing.steps = Some(4..=5);
        drawing.balance = Some(false);
        drawing.system = Some(true);
        drawing.shots = Some(shots);
        let dataset = suite.dataset(&drawing, "en", split)?;
        let messages = (0..60).map(|index| dataset.item(index).unwrap().messages.unwrap());
        let (shots, items): (Vec<_>, BTreeSet<_>) =
            messages.map(|text| problems(&text.parse().unwrap())).unzip();
        assert!(shots.iter().all(|one| *one == shots[0]));
        Ok::<_, scenc::Error>((shots[0].clone(), items))
    };
    let (shots, train) = drawn(20, Split::Train).unwrap();
    let (shots_of_test, test) = drawn(20, Split::Test).unwrap();
    assert!(shots.len() == 20 && shots == shots_of_test);
    assert!(shots.is_disjoint(&train) && shots.is_disjoint(&test) && train.is_disjoint(&test));
    assert_holds(&drawn(48, Split::Train).unwrap_err().to_string(), &["of 48 shots", "too small"]);
}

#[test]
fn verify_finds_faults_in_shots_and_in_messages() {
    let sandbox = counter(2);
    sandbox.ok("generate suite --count 2 --steps 1..3 --no-balance --system --shots 2 --out release");
    let in_shots: &[Fault] = &[
        (|shots| shots[0]["expected_state"]["total"] = json!(99), "`expected_state` is not the answer"),
        (|shots| shots[0]["texts"]["en"]["reply"] = json!("{}"), "its reply in `en` is not the answer"),
        (|shots| shots[0]["texts"] = json!({}), "it has no text in `en`"),
        (|shots| shots[1] = shots[0].clone(), "it is the same problem as `g-"),
        (|shots| shots[0]["theme"] = json!("other"), "with its question and theme"),
        (|shots| shots[0]["steps"][0]["op"] = json!("halve"), "shot 1: step 1"),
    ];
    assert_each_is_found(&sandbox, "shots.json", in_shots);
    let in_rows: &[Fault] = &[
        (
            |rows| rows[0]["messages"][2]["content"] = json!("{\"total\": 99}"),
            "its messages 2 and 3 are no shot",
        ),
        (|rows| drop(rows[0]["messages"].as_array_mut().unwrap().drain(1..3)), "hold 1 different shot"),
        (
            |rows| replace(&mut rows[0]["messages"][0]["content"], "adds 1", "adds 2"),
            "`messages` is not what",
        ),
        (|rows| replace(&mut rows[0]["messages"][5]["content"], " it", " that"), "`messages` is not what"),
        (|rows| drop(rows[0].as_object_mut().unwrap().remove("messages")), "it has no `messages`"),
    ];
    assert_each_is_found(&sandbox, "counter.jsonl", in_rows);

    let mut shots = sandbox.json("release/shots.json");
    shots[0]["steps"] = sandbox.jsonl("release/cases.jsonl")[0]["steps"].clone();
    sandbox.write("release/shots.json", shots.to_string());
    sandbox.rehash("release");
    sandbox.refused("verify release", &["it is the same problem as the shot"]);
}
