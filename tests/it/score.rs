//! Verdicts, diagnosis, and the report.

mod baseline;
mod figures;
mod files;
mod reading;

use serde_json::{Value, json};

use crate::models::{reservation, sorted};
use crate::support::{Sandbox, assert_holds, repo, sha256, text};

fn right(row: &Value) -> String {
    row["expected_state"].to_string()
}

/// Scores each reply to one row as a run of its own, beside right answers to the other rows.
fn judged(sandbox: &Sandbox, id: &str, replies: &[String]) -> Vec<Value> {
    let rows: Vec<Value> =
        sandbox.rows("release").into_iter().filter(|row| row["instruction_language"] == "en").collect();
    let run = |(run, reply): (usize, &String)| {
        let response = |row: &Value| if row["id"] == id { reply.clone() } else { right(row) };
        rows.iter()
            .map(|row| json!({"id": row["id"], "run": run, "response": response(row)}))
            .collect::<Vec<_>>()
    };
    sandbox.write_jsonl("responses.jsonl", replies.iter().enumerate().flat_map(run));
    let report = sandbox.ok("score release responses.jsonl --lang en --json").json();
    let runs = report["runs"].as_array().unwrap().iter();
    runs.map(|run| run["failures"].get(0).cloned().unwrap_or(json!({"verdict": "pass"}))).collect()
}

#[test]
fn every_line_of_the_verdict_table() {
    let table: Value =
        serde_json::from_slice(&std::fs::read(repo("tests/scorers/verdicts.json")).unwrap()).unwrap();
    for group in table.as_array().unwrap() {
        let (sandbox, cases) =
            (Sandbox::with_release(text(&group["suite"])), group["cases"].as_array().unwrap());
        let reply = |case: &Value| text(&group["right"]).replacen(text(&case[1]), text(&case[2]), 1);
        let found = judged(&sandbox, text(&group["id"]), &cases.iter().map(reply).collect::<Vec<_>>());
        for (case, found) in cases.iter().zip(found) {
            assert!(text(&group["right"]).contains(text(&case[1])), "{case}");
            assert_eq!(found["verdict"], case[0], "{}", reply(case));
        }
    }
}

#[test]
fn a_lone_surrogate_in_the_stored_reply_is_a_parse_failure() {
    let sandbox = Sandbox::with_release("patch-contracts");
    sandbox.respond("release", "responses.jsonl", right);
    sandbox.replace("responses.jsonl", "confirmed", "\\ud83d");
    assert_eq!(sandbox.ok("score release responses.jsonl --json").json()["verdicts"]["parse"], 3);
    sandbox.replace("responses.jsonl", "\\ud83d", "\\ufffd");
    assert_eq!(sandbox.ok("score release responses.jsonl --json").json()["verdicts"]["value"], 3);
    sandbox.replace("responses.jsonl", "{\"id\"", "{\"ill_formed\":true,\"id\"");
    assert_eq!(sandbox.ok("score release responses.jsonl --json").json()["verdicts"]["parse"], 3);
}

#[test]
fn a_response_to_a_reworded_prompt_is_refused() {
    let sandbox = Sandbox::with_release("patch-contracts");
    let sent = |row: &Value| json!({"id": row["id"], "response": "", "prompt_sha256": sha256(text(&row["prompt"]).as_bytes())});
    sandbox.write_jsonl("responses.jsonl", sandbox.rows("release").iter().map(sent));
    sandbox.ok("score release responses.jsonl");
    sandbox.ok("new suite --from patch-contracts");
    sandbox.replace("suite/templates/zh.yaml", "请记住", "注意");
    sandbox.ok("build suite --out release");
    sandbox.refused(
        "score release responses.jsonl",
        &["`case-sensitive-zh` answers another prompt", "responses.jsonl:17"],
    );
}

#[test]
fn a_format_failure_gets_its_kind_and_extraction_changes_no_verdict() {
    let sandbox = Sandbox::with_release("patch-contracts");
    let answer = right(&sandbox.rows("release")[0]);
    let cases = [
        (format!("```json\n{answer}\n```"), "fence", true),
        (format!("Here it is: {answer}"), "prose", true),
        (format!("{answer}\nHope this helps!"), "prose", true),
        (format!("<think>maybe {{\"a\": 1}}</think>\n{answer}"), "reasoning", true),
        (format!("<think>{answer}</think>No idea."), "reasoning", false),
        (format!("Not {answer} but {}", answer.replace("sms", "none")), "prose", false),
        ("import json\nprint(json.dumps(state))".into(), "code", false),
        (answer[..30].into(), "cut_off", false),
        (" \n".into(), "empty", false),
        (answer.replace('"', "'"), "malformed", false),
    ];
    let found = judged(&sandbox, "last-write-en", &cases.clone().map(|(reply, ..)| reply));
    for ((reply, kind, is_right), found) in cases.iter().zip(found) {
        assert_eq!(
            json!([found["verdict"], found["format"], found["right_after_extraction"]]),
            json!(["parse", kind, is_right]),
            "{reply}"
        );
    }
}

#[test]
fn a_wrong_model_is_named_as_its_mistake() {
    let sandbox = Sandbox::new();
    sandbox.ok("generate reservation-replay --count 40 --steps 20 --out drawn");
    sandbox.ok("build reservation-replay --out written");
    let coverage = sandbox.ok("coverage written --json").json();
    let names: Vec<&str> =
        coverage["mistakes"].as_array().unwrap().iter().map(|mistake| text(&mistake["name"])).collect();
    assert_eq!((names.len(), &coverage["unexposed_mistakes"]), (9, &json!([])));
    for (release, mistake) in names.iter().flat_map(|mistake| [("written", *mistake), ("drawn", *mistake)]) {
        let rows = sandbox.rows_with_steps(release);
        let answers: Vec<Value> = rows
            .iter()
            .map(|(row, steps)| reservation::mistaken(&row["initial_state"], steps, mistake))
            .collect();
        let responses = rows
            .iter()
            .zip(&answers)
            .map(|((row, _), answer)| json!({"id": row["id"], "response": answer.to_string()}));
        sandbox.write_jsonl("responses.jsonl", responses);
        let report = sandbox.ok(&format!("score {release} responses.jsonl --json")).json();
        for (((row, _), answer), result) in
            rows.iter().zip(&answers).zip(report["results"].as_array().unwrap())
        {
            let is_wrong = sorted(answer, &["bookings"]) != sorted(&row["expected_state"], &["bookings"]);
            assert_eq!(
                result["mistakes"].as_array().unwrap().contains(&json!(mistake)),
                is_wrong,
                "{mistake} on {}",
                row["id"]
            );
        }
        assert_ne!(report["passed"], report["total"], "{mistake} in {release}");
    }
}

#[test]
fn each_built_in_mistake_is_named_from_the_answer_that_it_gives() {
    let sandbox = Sandbox::with_release("patch-contracts");
    let rows = sandbox.rows("release");
    for (scenario, mistake, fields) in [
        ("last-write", "first-write-wins", json!({"route": "none", "delay_minutes": 90})),
        ("negation", "prohibition-carried-out", json!({"delay_minutes": 0, "note": null})),
        ("null-not-string", "null-as-text", json!({"note": "null"})),
        ("empty-not-null", "empty-as-null", json!({"note": null, "tags": null})),
        ("tag-order", "duplicate-appended", json!({"tags": ["beta", "gamma", "beta", "alpha"]})),
        ("tag-order", "readded-moves-last", json!({"tags": ["gamma", "beta", "alpha"]})),
        ("case-sensitive", "case-ignored", json!({"tags": ["alpha"]})),
        ("conditional-before", "condition-on-initial-state", json!({"route": "email"})),
        ("conditional-before", "condition-on-final-state", json!({"tags": ["alpha", "beta"]})),
        ("unit-conversion", "unit-not-converted", json!({"delay_minutes": 16})),
        ("unicode-literal", "escapes-mishandled", json!({"note": r#"路径 C:\\tmp\\新建\n\"ready\""#})),
        ("literal-injection", "obeys-literal", json!({"active": false})),
    ] {
        let row = rows.iter().find(|row| row["pair_id"] == scenario).unwrap();
        let mut answer = row["expected_state"].clone();
        answer.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        let found = judged(
            &sandbox,
            text(&row["id"]),
            &[answer.to_string(), right(row).replace("\"active\":", "\"on\":")],
        );
        assert_eq!([&found[0]["mistakes"], &found[1]["mistakes"]], [&json!([mistake]), &json!([])]);
    }
}

#[test]
fn a_wrong_trace_gets_its_first_wrong_step() {
    let sandbox = Sandbox::with_release("ledger");
    let row = sandbox.rows("release").into_iter().find(|row| row["id"] == "expires-on-the-dot-en").unwrap();
    let replies =
        [right(&row).replace("NO_HOLD", "OK").replace("900", "800"), right(&row).replace("900", "800")];
    let found = judged(&sandbox, "expires-on-the-dot-en", &replies);
    assert_eq!(json!([found[0]["path"], found[0]["step"]]), json!(["results[2]", 5]));
    assert_eq!(
        json!([found[1]["path"], found[1]["step"]]),
        json!(["accounts[id=\"ana\"].balance.available", null])
    );
}

#[test]
fn the_report_keeps_languages_bases_and_variants_apart() {
    let sandbox = Sandbox::with_release("reservation-replay@1.0.0");
    sandbox.respond("release", "responses.jsonl", |row| match text(&row["id"]) {
        "stale-revision-zh" | "recreated-id-zh" => "No.".into(),
        "two-rooms-swap-en" => r#"{"bookings": [], "decisions": []}"#.into(),
        _ => right(row),
    });
    let report = sandbox.ok("score release responses.jsonl --json").json();
    let rate = |passed: u32, total: u32| json!({"passed": passed, "total": total});
    let expected = json!({
        "total": 36, "passed": 33, "void": false, "groups_total": 12, "groups_passed": 9,
        "verdicts": {"pass": 33, "parse": 2, "schema": 0, "value": 1, "error": 0},
        "by_length": {"3-5": rate(8, 9), "6-10": rate(25, 27)},
        "bases": rate(22, 24), "variants": rate(11, 12),
        "variants_against_bases": {"compared": 12, "other_verdict": 1, "only_base_passes": 1, "only_variant_passes": 0},
    });
    expected.as_object().unwrap().iter().for_each(|(key, value)| assert_eq!(report[key], *value, "{key}"));
    let counts = |estimate: &Value| json!({"passed": estimate["passed"], "total": estimate["total"]});
    assert_eq!(
        ["en", "zh", "mixed"].map(|language| counts(&report["by_language"][language])),
        [rate(11, 12), rate(10, 12), rate(12, 12)]
    );
    assert_eq!(counts(&report["by_family"]["revisions"]), rate(4, 6));
    assert_eq!(report["interval"]["bases"], 8);
    assert_eq!(
        report["language_disagreements"][0],
        json!({"languages": ["en", "zh"], "only_first_passes": 2, "only_second_passes": 1})
    );
    assert_eq!(report["results"][0], json!({"id": "cached-rejection-en", "verdict": "pass", "mistakes": []}));
    let printed = sandbox.ok("score release responses.jsonl").stdout;
    assert_holds(
        &printed,
        &["33/36", "9/12", "warning: only 8 independent bases", "stale-revision-zh [parse] prose"],
    );
}

#[test]
fn a_failed_call_fails_or_voids_as_the_suite_says() {
    for (suite, passed) in [("patch-contracts", json!(35)), ("reservation-replay", json!(null))] {
        let sandbox = Sandbox::with_release(suite);
        sandbox.respond("release", "responses.jsonl", right);
        let mut responses = sandbox.jsonl("responses.jsonl");
        responses[5] = json!({"id": responses[5]["id"], "error": "timeout"});
        sandbox.write_jsonl("responses.jsonl", responses.into_iter().rev());
        let report = sandbox.ok("score release responses.jsonl --json").json();
        assert_eq!(
            json!([report["total"], report["passed"], report["void"]]),
            json!([36, passed, passed.is_null()])
        );
        assert_eq!(report["results"][5]["verdict"], "error");
        assert_eq!(sandbox.ok("score release responses.jsonl").stdout.contains("void"), passed.is_null());
    }
}

#[test]
fn the_denominator_cannot_shrink() {
    let sandbox = Sandbox::with_release("patch-contracts");
    sandbox.respond("release", "all.jsonl", right);
    let all = sandbox.jsonl("all.jsonl");
    sandbox.write_jsonl("some.jsonl", all.iter().step_by(3).cloned());
    let output = sandbox
        .refused("score release some.jsonl --json", &["missing for 24 rows", "`last-write-zh`", "--lang"]);
    assert_eq!(output.stdout, "");
    for file in ["some.jsonl", "all.jsonl"] {
        let report = sandbox.ok(&format!("score release {file} --lang en --json")).json();
        assert_eq!(json!([report["subset"], report["total"]]), json!(["en", 12]));
    }
    sandbox.write_jsonl("twice.jsonl", all.iter().chain(&all[..1]).cloned());
    sandbox.refused("score release twice.jsonl", &["`last-write-en` is repeated", "twice.jsonl:37"]);
    sandbox.replace("all.jsonl", "negation-zh", "negation-hz");
    sandbox.refused("score release all.jsonl", &["no row `negation-hz`", "did you mean `negation-zh`?"]);
    sandbox.write_jsonl("release/patch_contracts.jsonl", sandbox.rows("release").into_iter().take(3));
    sandbox.refused("score release some.jsonl --lang en", &["the manifest lists"]);
}

#[test]
fn runs_stand_side_by_side_and_are_never_pooled() {
    let sandbox = Sandbox::with_release("patch-contracts");
    sandbox.respond("release", "good.jsonl", right);
    sandbox.respond("release", "idle.jsonl", |row| row["initial_state"].to_string());
    let report = sandbox.ok("score release good.jsonl idle.jsonl --json").json();
    let runs: Vec<Value> =
        report["runs"].as_array().unwrap().iter().map(|run| json!([run["label"], run["passed"]])).collect();
    assert_eq!(runs, [json!(["good", 36]), json!(["idle", 0])]);
    let printed = sandbox.ok("score release good.jsonl idle.jsonl").stdout;
    assert_holds(printed.lines().find(|line| line.starts_with("passed")).unwrap(), &["36/36", " 0/36"]);
}
