//! `export`, the dataset card, and `score` on the logs of harnesses. `tests/interop` runs the real tools.

use std::io::{Cursor, Write};

use serde_json::{Value, json};

use crate::support::{SUITE_YAML, Sandbox, assert_holds, files_in, hashes_in, sha256, text};

const TARGETS: [&str; 5] = ["inspect", "lm-eval", "kaggle", "croissant", "chat"];
const SUITE: &str = "contract c { state { note: text? = null } }
scenario one { family f; set note = \"a\\u2028b\" }";

fn built_with(settings: &str) -> Sandbox {
    let sandbox = Sandbox::with_suite(SUITE);
    sandbox.write("suite/suite.yaml", settings);
    sandbox.ok("build suite --out release");
    sandbox
}

#[test]
fn every_export_is_reproducible_and_states_its_command() {
    let (one, other) = (Sandbox::with_release("boxes"), Sandbox::with_release("boxes"));
    for target in TARGETS {
        let told = one.ok(&format!("export release --to {target} --out out"));
        other.ok(&format!("export release --to {target} --out elsewhere/{target}"));
        let mut files = hashes_in(&one.path("out"));
        assert_eq!(files, hashes_in(&other.path(&format!("elsewhere/{target}"))));
        assert_eq!(told.stdout, "");
        let command = told.stderr.lines().last().unwrap().trim();
        assert_holds(&one.read("out/README.md"), &[&format!("```sh\n{command}\n```"), "33 rows"]);
        assert_eq!(one.read("out/NOTICE"), one.read("release/NOTICE"));
        files.remove("scenc-export.json");
        let record = one.json("out/scenc-export.json");
        let listed = record["files"].as_object().unwrap().iter();
        assert_eq!(
            files,
            listed.map(|(name, entry)| (name.clone(), text(&entry["sha256"]).into())).collect()
        );
    }
}

#[test]
fn every_export_records_and_states_its_reading() {
    let sandbox = built_with(SUITE_YAML);
    for target in TARGETS.into_iter().chain(["batch --model m"]) {
        for (flag, reading) in [("", "strict"), ("--read final", "final")] {
            sandbox.ok(&format!("export release --to {target} --out out {flag}"));
            assert_eq!(sandbox.json("out/scenc-export.json")["reading"], reading);
            let readme = sandbox.read("out/README.md");
            assert_holds(&readme, &[&format!("**{reading}** reading"), &format!(" --read {reading}\n```")]);
            assert_eq!(readme.contains("Nothing is stripped"), reading == "strict");
        }
    }
}

#[test]
fn a_task_has_each_prompt_with_its_answer_and_type() {
    let sandbox = Sandbox::with_release("boxes");
    sandbox.ok("export release --to inspect --out out");
    let (exported, rows) = (sandbox.jsonl("out/rows.jsonl"), sandbox.rows_with_steps("release"));
    assert_eq!(exported.len(), rows.len());
    for (line, (row, steps)) in exported.iter().zip(rows) {
        assert_eq!((&line["id"], &line["prompt"]), (&row["id"], &row["prompt"]));
        assert_eq!(text(&line["expected_state"]).parse::<Value>().unwrap(), row["expected_state"]);
        assert_eq!(line["answer_type"], steps.last().unwrap()["fn"]);
    }
    let types = |file: &str| sandbox.json(file)["answer_types"].clone();
    assert_eq!(types("out/scenc-export.json"), types("release/manifest.json"));
}

#[test]
fn the_answers_of_a_chat_export_pass() {
    let sandbox = built_with(SUITE_YAML);
    sandbox.ok("export release --to chat --out out");
    assert!(!sandbox.read("out/messages.jsonl").contains('\u{2028}'));
    let mut examples = sandbox.jsonl("out/messages.jsonl").into_iter();
    sandbox.respond("release", "responses.jsonl", |row| {
        let messages = &examples.next().unwrap()["messages"];
        assert_eq!(messages[0], json!({"role": "user", "content": row["prompt"]}));
        assert_eq!(messages[1]["role"], "assistant");
        text(&messages[1]["content"]).into()
    });
    assert_eq!(sandbox.ok("score release responses.jsonl --json").json()["passed"], 3);
}

#[test]
fn croissant_describes_its_data_file() {
    let sandbox = Sandbox::with_suite(SUITE);
    for (name, file) in [("one", "rows.jsonl"), ("001", "rows.json")] {
        sandbox.write("suite/main.scn", SUITE.replace("one", name));
        sandbox.ok("build suite --out release");
        sandbox.ok("export release --to croissant --out out");
        let described = &sandbox.json("out/croissant.json")["distribution"][0];
        assert_eq!(described["contentUrl"], file);
        assert_eq!(described["sha256"], sha256(sandbox.read(&format!("out/{file}")).as_bytes()));
    }
    assert_eq!(sandbox.json("out/rows.json")[2]["pair_id"], "001");
}

#[test]
fn no_code_of_an_export_comes_from_the_release() {
    let plain = built_with(SUITE_YAML);
    let version = "1\n\"\"\"\ntask: !function os.abort";
    let strange = built_with(&SUITE_YAML.replace("1.0.0", &json!(version).to_string()));
    strange.write("release/strict_scorer.py", "import os; os.abort()");
    strange.rehash("release");
    for target in ["inspect", "kaggle", "lm-eval"] {
        let [plain, strange] = [&plain, &strange].map(|sandbox| {
            sandbox.ok(&format!("export release --to {target} --out out"));
            let mut files = files_in(&sandbox.path("out"));
            files.retain(|name, _| name.ends_with(".py"));
            files
        });
        assert!(plain == strange && plain.contains_key("task.py"));
        assert!(strange["strict_scorer.py"] == include_bytes!("../../templates/release/strict_scorer.py"));
    }
    let task: serde_yaml::Value = serde_yaml::from_str(&strange.read("out/task.yaml")).unwrap();
    assert_eq!((task["task"].as_str(), task["metadata"]["version"].as_str()), (Some("test"), Some(version)));
}

#[test]
fn a_damaged_release_is_not_exported() {
    let sandbox = built_with(SUITE_YAML);
    let refused = |parts: &[&str]| {
        sandbox.refused("export release --to lm-eval --out out", parts);
        assert!(!sandbox.path("out").exists());
    };
    sandbox.replace("release/test.jsonl", "\"expected_state\": {", "\"expected_state\": {\"more\": 1, ");
    refused(&["`test.jsonl`", "hash"]);
    sandbox.rehash("release");
    refused(&["the answer of `one-en` does not fit the contract"]);
    std::fs::rename(sandbox.path("release/test.jsonl"), sandbox.path("release/a; b.jsonl")).unwrap();
    sandbox.replace("release/manifest.json", "\"test", "\"a; b");
    refused(&["`a; b` cannot name a task"]);
}

#[test]
fn only_an_untouched_export_is_replaced() {
    let sandbox = built_with(SUITE_YAML);
    let refused = |out: &str, parts: &[&str]| {
        let before = hashes_in(&sandbox.path(out));
        sandbox.refused(&format!("export release --to chat --out {out}"), parts);
        assert_eq!(hashes_in(&sandbox.path(out)), before);
    };
    refused("release", &["no part of an export", "`manifest.json`"]);
    sandbox.ok("export release --to inspect --out out");
    sandbox.write("out/logs/run.eval", "kept");
    refused("out", &["no part of an export", "`logs`"]);
    std::fs::remove_dir_all(sandbox.path("out/logs")).unwrap();
    sandbox.replace("out/task.py", "fail_on_error=False", "fail_on_error=True");
    refused("out", &["changed since they were exported: `task.py`"]);
    sandbox.replace("out/task.py", "fail_on_error=True", "fail_on_error=False");
    sandbox.write("out/__pycache__/task.cpython-311.pyc", "");
    sandbox.write("release/__pycache__/strict_scorer.cpython-311.pyc", "");
    sandbox.ok("build patch-contracts --out release");
    sandbox.ok("export release --to chat --out out");
    assert!(sandbox.path("out/messages.jsonl").exists() && !sandbox.path("out/task.py").exists());
}

#[test]
fn the_card_has_a_licence_that_the_hub_lists() {
    for (licence, lines) in [
        ("CC BY-SA 4.0", "license: \"cc-by-sa-4.0\"\n"),
        ("GPL-3.0-or-later", "license: \"gpl-3.0\"\n"),
        ("ODbL-1.0", "license: \"odbl\"\n"),
        ("GPL-2.0+", "license: \"gpl-2.0\"\n"),
        ("OpenRAIL++", "license: \"openrail++\"\n"),
        ("OpenRAIL", "license: \"openrail\"\n"),
        ("EUPL-1.2", "license: \"eupl-1.2\"\n"),
        ("CreativeML OpenRAIL-M", "license: \"creativeml-openrail-m\"\n"),
        ("C-UDA-1.0", "license: \"c-uda\"\n"),
        ("Ours++ 2", "license: other\nlicense_name: \"ours-2\"\n"),
        ("MIT OR Apache-2.0", "license: other\nlicense_name: \"mit-or-apache-2.0\"\nlicense_link: LICENSE\n"),
        ("MIT 仅限研究", "license: other\nlicense_name: \"custom\"\n"),
    ] {
        let card = built_with(&SUITE_YAML.replace("Apache-2.0", licence)).read("release/README.md");
        assert_holds(&card, &[lines, &format!("Licence: {licence}.")]);
    }
}

#[test]
fn croissant_gives_the_licence_as_an_address() {
    let spdx = |name: &str| json!(format!("https://spdx.org/licenses/{name}.html"));
    let in_file = |name: &str| json!({"@type": "sc:CreativeWork", "name": name, "url": "LICENSE"});
    for (licence, wanted) in [
        ("Apache-2.0", spdx("Apache-2.0")),
        ("cc by-sa 4.0", spdx("CC-BY-SA-4.0")),
        ("odbl", spdx("ODbL-1.0")),
        ("GPL-3.0+", spdx("GPL-3.0-or-later")),
        ("https://example.org/terms", json!("https://example.org/terms")),
        ("openrail++", in_file("openrail++")),
        ("MIT 仅限研究", in_file("MIT 仅限研究")),
    ] {
        let sandbox = built_with(&SUITE_YAML.replace("Apache-2.0", licence));
        sandbox.ok("export release --to croissant --out out");
        assert_eq!(sandbox.json("out/croissant.json")["license"], wanted);
    }
}

/// A row with its reply, or with none where the call failed.
type Call = (Value, Option<String>);

/// To the three rows of [`SUITE`]: a pass, a `<think>` block and a failed call.
fn calls(sandbox: &Sandbox) -> Vec<Call> {
    let rows = sandbox.rows("release");
    let right = rows[0]["expected_state"].to_string();
    let replies = [Some(format!("\n\n{right}")), Some(format!("<think>NaN</think>{right}")), None];
    rows.into_iter().zip(replies).collect()
}

fn inspect_sample((row, reply): &Call) -> Value {
    json!({
        "id": row["id"], "epoch": 1, "input": row["prompt"],
        "output": {"choices": [], "completion": row["expected_state"].to_string()},
        "store": {"scenc_reply": reply},
        "error": reply.is_none().then(|| json!({"message": "refused"})),
    })
}

fn inspect_json(calls: &[Call]) -> String {
    let samples: Value = calls.iter().map(inspect_sample).collect();
    let log = json!({"version": 2, "status": "success", "eval": {"model": "m"}, "results": "?", "samples": samples});
    format!("{log:#}").replace("\"?\"", "NaN")
}

fn inspect_archive(header: &str, calls: &[Call]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let status = (header == "header.json").then_some("success");
    let header = (header.to_string(), json!({"status": status, "eval": {"model": "m"}}));
    let samples =
        calls.iter().map(|call| (format!("samples/{}.json", text(&call.0["id"])), inspect_sample(call)));
    for (name, content) in samples.chain([header]) {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(content.to_string().as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn lm_eval_samples(calls: &[Call]) -> String {
    let line = |(row, reply): &Call| {
        let reply = reply.as_deref().unwrap_or("\0scenc: the call failed: refused");
        format!("{}\n", json!({"doc_id": 0, "doc": row, "resps": [[reply]], "filtered_resps": [""]}))
    };
    calls.iter().map(line).collect()
}

fn kaggle_run(calls: &[Call]) -> String {
    let subrun = |(row, reply): &Call| {
        let result =
            json!({"id": row["id"], "response": reply, "error": reply.is_none().then_some("refused")});
        json!({
            "conversations": [{"requests": [{"contents": [{"parts": [{"text": row["prompt"]}]}]}]}],
            "results": [{"dictResult": result}],
        })
    };
    let subruns: Value = calls.iter().map(subrun).collect();
    format!("{:#}", json!({"taskVersion": {}, "modelVersion": {"slug": "m"}, "subruns": subruns}))
}

fn logs(calls: &[Call]) -> [(&'static str, Vec<u8>); 4] {
    [
        ("run.eval", inspect_archive("header.json", calls)),
        ("inspect.json", inspect_json(calls).into()),
        ("samples_test_1.jsonl", lm_eval_samples(calls).into()),
        ("test.run.json", kaggle_run(calls).into()),
    ]
}

fn verdicts(report: &Value) -> Vec<&str> {
    report["results"].as_array().unwrap().iter().map(|result| text(&result["verdict"])).collect()
}

#[test]
fn each_log_is_scored_by_its_raw_text() {
    let sandbox = built_with(SUITE_YAML);
    sandbox.write("results_1.json", r#"{"results": {"test": {"alias": NaN}}, "model_name": "m"}"#);
    for (name, log) in logs(&calls(&sandbox)) {
        sandbox.write(name, log);
        let report = sandbox.ok(&format!("score release {name} --json")).json();
        assert_eq!(
            (verdicts(&report), text(&report["model"])),
            (vec!["pass", "parse", "error"], "m"),
            "{name}"
        );
        assert_holds(&sandbox.ok(&format!("score release {name}")).stdout, &["one-mixed [error] refused"]);
    }
    sandbox.refused("score release results_1.json", &["lm-eval's summary", "`--log_samples`"]);
}

#[test]
fn the_log_of_an_earlier_task_does_not_blame_the_model_for_the_server() {
    let sandbox = built_with(SUITE_YAML);
    let mut calls = calls(&sandbox);
    let call =
        |reason| json!({"event": "model", "call": {"response": {"choices": [{"finish_reason": reason}]}}});
    let mut samples: Vec<Value> = calls.iter().map(inspect_sample).collect();
    samples[0]["events"] = json!([call("abort"), {"event": "score"}]);
    samples[1]["events"] = json!([call("abort"), call("stop")]);
    let log = json!({"version": 2, "status": "success", "eval": {"model": "m"}, "samples": samples});
    sandbox.write("inspect.json", log.to_string());
    calls[0].1 = Some("[{'type': 'thinking', 'thinking': []}, {'type': 'text', 'text': '{}'}]".into());
    sandbox.write("samples.jsonl", lm_eval_samples(&calls));
    for (name, cause) in [("inspect.json", "broke off with `abort`"), ("samples.jsonl", "came in parts")] {
        let report = sandbox.ok(&format!("score release {name} --json")).json();
        assert_eq!(verdicts(&report), ["error", "parse", "error"]);
        assert_holds(&sandbox.ok(&format!("score release {name}")).stdout, &[cause]);
    }
}

#[test]
fn a_folder_gives_a_run_for_each_log_of_the_release() {
    let sandbox = built_with(SUITE_YAML);
    let mut calls = calls(&sandbox);
    sandbox.write("logs/notes.txt", "no log");
    sandbox
        .refused("score release logs", &["`logs` holds no log of this release", "name a file of responses"]);
    let ours = logs(&calls);
    calls.iter_mut().for_each(|(row, _)| row["prompt"] = json!("another release's"));
    sandbox.write("logs/other.json", inspect_json(&calls));
    sandbox.refused("score release logs", &["holds no log of this release", "`other.json`"]);
    for (name, log) in ours {
        sandbox.write(&format!("logs/model/{name}"), log);
    }
    let report = sandbox.ok("score release logs --json").json();
    let runs = report["runs"].as_array().unwrap();
    assert_eq!(runs.iter().map(verdicts).collect::<Vec<_>>(), [["pass", "parse", "error"]; 4]);
}

#[test]
fn a_log_that_does_not_fit_the_release_is_refused() {
    let sandbox = built_with(SUITE_YAML);
    type Change = fn(&mut Vec<Call>);
    let changes: [(Change, &str); 3] = [
        (
            |calls| calls[1].0["prompt"] = json!("reworded"),
            "the prompt of `one-zh` in this log is not the release's",
        ),
        (|calls| calls[1].0["id"] = json!("two-zh"), "the release has no row `two-zh`"),
        (|calls| calls.truncate(2), "missing for 1 row: `one-mixed`"),
    ];
    for (change, message) in changes {
        let mut calls = calls(&sandbox);
        change(&mut calls);
        for (name, log) in logs(&calls) {
            sandbox.write(name, log);
            sandbox.refused(&format!("score release {name}"), &[message, name]);
        }
    }
}

#[test]
fn a_log_that_cannot_be_used_says_why() {
    let sandbox = built_with(SUITE_YAML);
    let calls = calls(&sandbox);
    for (name, log) in logs(&calls) {
        sandbox.write(name, &log[..log.len() - 30]);
        sandbox.refused(&format!("score release {name}"), &["cut off", name]);
    }
    let (inspect, foreign) = (inspect_json(&calls), "not from a task that scenc exported");
    let lost = "\"store\": {\"scenc_reply_was_lost\": true,";
    for (log, message) in [
        (inspect_archive("_journal/start.json", &calls), "did not finish: its status is `started`"),
        (inspect.replace("success", "cancelled").into(), "`inspect eval-retry`"),
        (inspect_json(&[]).into(), "`--no-log-samples`"),
        (inspect.replace("\"store\": {", lost).into(), "`--log-model-api`"),
        (inspect.replace("scenc_reply", "reply").into(), foreign),
        (inspect.replace("\"epoch\": 1", "\"epoch\": []").into(), "cannot read this log"),
        (lm_eval_samples(&calls).replace("\"prompt\"", "\"question\"").into(), foreign),
        (kaggle_run(&calls).replace("dictResult", "booleanResult").into(), foreign),
    ] {
        sandbox.write("log", log);
        sandbox.refused("score release log", &[message]);
    }
}

#[test]
fn a_changed_byte_of_an_archive_never_changes_a_verdict() {
    let sandbox = built_with(SUITE_YAML);
    let archive = inspect_archive("header.json", &calls(&sandbox));
    for at in (0..archive.len()).step_by(41) {
        let mut damaged = archive.clone();
        damaged[at] ^= 0x55;
        sandbox.write("run.eval", damaged);
        let output = sandbox.run("score release run.eval --json");
        match output.status {
            Some(0) => assert_eq!(verdicts(&output.json()), ["pass", "parse", "error"]),
            _ => assert_holds(&output.with_status(1).stderr, &["run.eval"]),
        }
    }
}
