//! Response files from pandas, R, spreadsheets and the Batch API. Both scorers read each.

use std::io::Write;
use std::process::Command;

use flate2::{Compression, write::GzEncoder};
use serde_json::{Value, json};

use crate::support::{Output, SUITE_YAML, Sandbox, assert_holds};

const SHELF: &str = "contract shelf { state { jars: int = 0 } }
    scenario one { family f; set jars = 2 }
    scenario two { family f; set jars = 5 }";
const TWO: &str = r#""{""jars"": 2}""#;
const FIVE: &str = r#""{""jars"": 5}""#;

fn shelf() -> Sandbox {
    let sandbox = Sandbox::with_suite(SHELF);
    sandbox.write("suite/suite.yaml", SUITE_YAML.replace(", zh, mixed]", "]\nfailed_calls: void"));
    sandbox.ok("build suite --out release");
    sandbox
}

/// `cargo test` needs only Rust, so without Python it tries one scorer. CI has both.
fn both_scorers(sandbox: &Sandbox, content: impl AsRef<[u8]>) -> Vec<Output> {
    sandbox.write("responses", content);
    let mut python = Command::new("python3");
    python.arg("-I").args([sandbox.path("release/strict_scorer.py"), sandbox.path("responses")]);
    let mut outputs = vec![sandbox.run("score release responses --json")];
    if Command::new("python3").arg("--version").output().is_ok_and(|output| output.status.success()) {
        outputs.push(Output::of(&mut python));
    }
    outputs
}

#[track_caller]
fn assert_verdicts(sandbox: &Sandbox, content: impl AsRef<[u8]>, verdicts: [&str; 2], is_warned: bool) {
    let shown = String::from_utf8_lossy(content.as_ref()).to_string();
    for output in both_scorers(sandbox, content) {
        let output = output.with_status(0);
        let report = output.json();
        assert_eq!([0, 1].map(|row| report["results"][row]["verdict"].clone()), verdicts, "{shown}");
        assert_eq!(report["void"], verdicts.contains(&"error"));
        assert_eq!(output.stderr.starts_with("warning:"), is_warned, "{shown}{}", output.stderr);
    }
}

#[track_caller]
fn assert_refused(sandbox: &Sandbox, content: impl AsRef<[u8]>, part: &str) {
    for output in both_scorers(sandbox, content) {
        assert_holds(&output.with_status(1).stderr, &[part]);
    }
}

#[test]
fn each_way_to_write_no_error_means_no_error() {
    let sandbox = shelf();
    for none in [
        "False", "FALSE", "FALSCH", "ЛОЖЬ", "NA", "#N/A", "<NA>", "nan", "None", "NULL", "0", "0.0", "\\N",
        " ",
    ] {
        let table = format!("id,response,error\none-en,{TWO},{none}\ntwo-en,{FIVE},timeout\n");
        assert_verdicts(&sandbox, table, ["pass", "error"], false);
    }
    for none in ["NaN", "false", "null", "0", "\"NA\"", "{}", "[]"] {
        let lines = format!(
            r#"{{"id": "one-en", "response": "{{\"jars\": 2}}", "error": {none}, "cost": -Infinity}}
            {{"id": "two-en", "response": NaN, "error": {none}, "model": NaN}}"#
        );
        assert_verdicts(&sandbox, &lines, ["pass", "error"], false);
        assert_verdicts(&sandbox, format!("[{}]", lines.replace('\n', ",")), ["pass", "error"], false);
    }
    let others =
        format!("id,response,error,prompt_sha256,run\none-en,{TWO},TRUE,NA,NA\ntwo-en,{FIVE},NA,NA,\n");
    assert_verdicts(&sandbox, others, ["error", "pass"], false);
    let in_a_reply = r#"{"id": "one-en", "response": "{\"jars\": NaN}", "error": NaN}
        {"id": "two-en", "error": {}}"#;
    assert_verdicts(&sandbox, in_a_reply, ["parse", "error"], false);
    assert_refused(
        &sandbox,
        format!("id,output,error\none-en,{TWO},False\ntwo-en,{FIVE},False\n"),
        "`response`",
    );
    assert_refused(&sandbox, r#"{"id": "one-en", "response": "", "error": "x", "Error": null}"#, "two keys");
    sandbox.write("columns", r#"{"id": {"0": "one-en"}, "response": {"0": ""}}"#);
    sandbox.refused("score release columns", &["orient=\"records\""]);
}

#[test]
fn an_empty_cell_is_an_empty_reply_with_a_warning() {
    let sandbox = shelf();
    for empty in ["", "NA"] {
        assert_verdicts(
            &sandbox,
            format!("id,response\none-en,{TWO}\ntwo-en,{empty}\n"),
            ["pass", "parse"],
            true,
        );
    }
    assert_holds(
        &sandbox.ok("score release responses").stderr,
        &["may stand for failed calls", "responses:3"],
    );
    let explained = "id,response,error,finish_reason\none-en,,timeout,\ntwo-en,,,length\n";
    assert_verdicts(&sandbox, explained, ["error", "parse"], false);
}

#[test]
fn a_stored_reply_that_the_server_broke_off_is_a_failed_call() {
    let sandbox = shelf();
    for reason in ["abort", "insufficient_system_resource", "network_error", "error"] {
        let table = format!("id,response,finish_reason\none-en,{TWO},{reason}\ntwo-en,{FIVE},length\n");
        assert_verdicts(&sandbox, table, ["error", "pass"], false);
    }
}

fn batch_line(id: &str, choice: Value) -> String {
    let response = json!({"status_code": 200, "body": {"model": "m-1", "choices": [choice]}});
    format!("{}\n", json!({"id": "batch_req_1", "custom_id": id, "response": response, "error": null}))
}

#[test]
fn the_output_of_a_batch_is_one_run() {
    let sandbox = shelf();
    let two = batch_line("two-en", json!({"message": {"content": "{\"jars\": 5}"}, "finish_reason": "stop"}));
    let parts = json!([{"type": "thinking", "thinking": "Hm."}, {"type": "text", "text": "{\"jars\""}, {"type": "text", "text": ": 2}"}]);
    let failed = |response: Value, error: Value| {
        format!(
            "{}\n",
            json!({"id": "batch_req_0", "custom_id": "one-en", "response": response, "error": error})
        )
    };
    for (one, verdict) in [
        (batch_line("one-en", json!({"message": {"content": parts}})), "pass"),
        (batch_line("one-en", json!({"message": {"content": null, "refusal": "No."}})), "parse"),
        (batch_line("one-en", json!({"finish_reason": "content_filter"})), "parse"),
        (
            batch_line("one-en", json!({"message": {"content": "{\"jars\": 2}"}, "finish_reason": "abort"})),
            "error",
        ),
        (batch_line("one-en", json!({})), "error"),
        (batch_line("one-en", json!({"message": {"content": "{\"ja"}, "error": {"code": 502}})), "error"),
        (two.replace("two-en", "one-en").replace("\"error\":null", "\"error\":false"), "value"),
        (
            two.replace("two-en", "one-en")
                .replace("5}", "\\\"\u{fffd}\\\"}")
                .replace("batch_req_1", "\\ud800"),
            "parse",
        ),
        (
            failed(json!({"status_code": 400, "body": {"error": {"message": "too long"}}}), json!(null)),
            "error",
        ),
        (failed(json!(null), json!({"code": "batch_expired", "message": "It ran out of time."})), "error"),
    ] {
        assert_verdicts(&sandbox, format!("{one}{two}"), [verdict, "pass"], false);
    }
    let report = sandbox.ok("score release responses --json").json();
    assert_eq!(
        json!([report["model"], report["failures"][0]["problem"]]),
        json!(["m-1", "It ran out of time."])
    );
    assert_refused(&sandbox, &two, "missing for 1 row");
    assert_refused(&sandbox, r#"{"custom_id": "one-en", "method": "POST", "body": {}}"#, "run the batch");
    let own_column = r#"{"id": "one-en", "custom_id": "a", "response": null, "body": {}}
        {"id": "two-en", "custom_id": "b", "response": "{\"jars\": 5}"}"#;
    assert_verdicts(&sandbox, own_column, ["error", "pass"], false);
}

fn gzipped(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut packer = GzEncoder::new(Vec::new(), Compression::default());
    packer.write_all(bytes.as_ref()).unwrap();
    packer.finish().unwrap()
}

#[test]
fn a_gzipped_file_is_read_whole_or_refused() {
    let sandbox = shelf();
    let table = format!("\u{feff}id,response\none-en,{TWO}\ntwo-en,{FIVE}\n");
    let utf16: Vec<u8> = table.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let lines = [("one-en", 2), ("two-en", 5)]
        .map(|(id, jars)| batch_line(id, json!({"message": {"content": json!({"jars": jars}).to_string()}})));
    for packed in [gzipped(&table), gzipped(utf16), lines.map(gzipped).concat()] {
        assert_verdicts(&sandbox, &packed, ["pass", "pass"], false);
        assert_refused(&sandbox, &packed[..packed.len() - 3], "gzipped, and is damaged or cut off");
    }
}

#[test]
fn an_lfs_pointer_is_named() {
    let sandbox = shelf();
    let pointer =
        format!("version https://git-lfs.github.com/spec/v1\noid sha256:{}\nsize 9\n", "0".repeat(64));
    assert_refused(&sandbox, &pointer, "is a Git LFS pointer");
    for name in ["test.jsonl", "cases.jsonl", "manifest.json"] {
        sandbox.write(&format!("release/{name}"), &pointer);
        assert_refused(&sandbox, format!("id,response\none-en,{TWO}\ntwo-en,{FIVE}\n"), "git lfs pull");
    }
}
