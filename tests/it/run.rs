//! `run`, against a mock on loopback: what is sent, and what is stored.

mod faults;
mod key;
pub mod mock;
mod providers;
mod proxy;
pub mod resume;
mod tls;

use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::{Value, json};

use crate::support::{Output, Sandbox, assert_holds, hashes_in, sha256, text};
use mock::{Answer, Call, Log, Mock, completion, ok, right, says};

const ROWS: usize = 36;
pub const OUT: &str = "out/responses.jsonl";

pub struct Bench {
    pub sandbox: Sandbox,
    pub rows: Vec<Value>,
}

impl Bench {
    fn new() -> Bench {
        Bench::of(Sandbox::with_release("patch-contracts"))
    }

    /// The sandbox has a release in `release/`.
    pub fn of(sandbox: Sandbox) -> Bench {
        Bench { rows: sandbox.rows("release"), sandbox }
    }

    pub fn serve(&self, script: impl Fn(&Call, &Log) -> Answer + Send + Sync + 'static) -> Mock {
        Mock::start(self.rows.clone(), script)
    }

    /// `run` with these arguments alone, and no key, proxy or authority from the tests' own environment.
    pub fn bare(&self, arguments: &str) -> Command {
        let mut command = self.sandbox.command(&format!("run {arguments}"));
        for name in ["OPENAI_API_KEY", "SSL_CERT_FILE", "HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY"]
        {
            command.env_remove(name).env_remove(name.to_lowercase());
        }
        command
    }

    pub fn command(&self, mock: &Mock, flags: &str) -> Command {
        self.bare(&format!("release --base-url {} --model m --out {OUT} --backoff 0.001 {flags}", mock.url))
    }

    pub fn run(&self, mock: &Mock, flags: &str) -> Output {
        Output::of(&mut self.command(mock, flags))
    }

    pub fn record(&self, place: usize) -> Value {
        self.sandbox.jsonl(OUT).into_iter().find(|record| record["id"] == self.rows[place]["id"]).unwrap()
    }

    pub fn score(&self) -> Value {
        self.sandbox.ok(&format!("score release {OUT} --json")).json()
    }

    fn files_out(&self) -> Vec<String> {
        hashes_in(&self.sandbox.path("out")).into_keys().collect()
    }
}

#[test]
fn each_prompt_is_sent_once_unchanged_in_a_fresh_chat() {
    let bench = Bench::new();
    let mock = bench.serve(|call, _| right(call));
    let output = bench.run(&mock, "").with_status(0);
    assert_holds(&output.stderr, &["36 of 36 rows answered, 0 failed calls"]);
    assert_eq!(output.stdout, "");
    assert_eq!(mock.places(), Vec::from_iter(0..ROWS));
    for call in mock.calls() {
        let messages = json!([{"role": "user", "content": call.row["prompt"]}]);
        assert_eq!(call.body, json!({"model": "m", "messages": messages, "temperature": 0, "seed": 0}));
        assert_eq!(call.target, "POST /v1/chat/completions HTTP/1.1");
        assert!(!call.headers.contains_key("authorization"));
    }
    let row = &bench.rows[1];
    let expected = json!({
        "id": row["id"], "response": row["expected_state"].to_string(), "finish_reason": "stop",
        "served_by": "m-1", "prompt_tokens": 7, "completion_tokens": 3, "model": "m",
        "release": format!("patch-contracts {}", text(&bench.sandbox.json("release/manifest.json")["version"])),
        "settings": {"temperature": 0, "seed": 0}, "prompt_sha256": sha256(text(&row["prompt"]).as_bytes()),
    });
    assert_eq!(bench.record(1), expected);
    assert_eq!(bench.score()["passed"], ROWS);
    assert_eq!(bench.files_out(), ["responses.jsonl"]);
}

#[test]
fn flags_shape_the_request() {
    let bench = Bench::new();
    let sent = |flags: &str| {
        let mock = bench.serve(|call, _| right(call));
        let _ = std::fs::remove_file(bench.sandbox.path(OUT));
        bench.run(&mock, flags).with_status(0);
        let mut body = mock.calls()[0].body.clone();
        body.as_object_mut().unwrap().remove("messages");
        body
    };
    assert_eq!(sent("--no-temperature --no-seed"), json!({"model": "m"}));
    let flags = r#"--temperature 0.7 --seed -1 --max-tokens 9 --json-mode --stop --- --stop 完 --extra-body {"top_p":0.5} --run second"#;
    let expected = json!({
        "model": "m", "temperature": 0.7, "seed": -1, "max_tokens": 9,
        "response_format": {"type": "json_object"}, "stop": ["---", "完"], "top_p": 0.5,
    });
    assert_eq!(sent(flags), expected);
    assert_eq!(bench.score()["label"], "m second");
}

#[test]
fn bad_flags_are_refused_before_any_call() {
    let bench = Bench::new();
    let mock = bench.serve(|call, _| right(call));
    for (flags, status, message) in [
        ("--concurrency 0", 2, "--concurrency"),
        ("--timeout inf", 2, "a number of seconds"),
        ("--temperature NaN", 2, "a number from 0"),
        ("--seed 1 --no-seed", 2, "cannot be used with"),
        ("--extra-body [1]", 2, "not a JSON object"),
        (r#"--extra-body {"messages":[]}"#, 2, "cannot set `messages`"),
        (r#"--extra-body {"stream":true}"#, 2, "cannot set `stream`"),
        (r#"--extra-body {"seed":1}"#, 2, "a flag sets it"),
        ("--lang zn", 1, "no language `zn`"),
    ] {
        assert_holds(&bench.run(&mock, flags).with_status(status).stderr, &[message]);
    }
    assert_holds(
        &Output::of(&mut bench.bare("release --model m --out r")).with_status(2).stderr,
        &["--base-url"],
    );
    assert!(mock.calls().is_empty() && !bench.sandbox.path(OUT).exists());
}

#[test]
fn a_completed_call_is_stored_as_it_is_and_never_retried() {
    const RAW: &str = "\u{feff} <think>嗯\r\n</think>\u{2028}\0```json\n{}\n```\n";
    let bench = Bench::new();
    let mock = bench.serve(|call, _| match call.place {
        0 => says(RAW),
        1 => ok(completion(Value::Null, "stop")),
        2 => ok(completion("{\"route\": \"s".into(), "length")),
        3 => ok(completion(json!([{"type": "text", "text": "a"}, {"type": "text", "text": "b"}]), "stop")),
        4 => ok(r#"{"choices":[{"message":{"content":"a\ud83d","reasoning_content":"hm"}}]}"#),
        _ => says("{}"),
    });
    assert_holds(&bench.run(&mock, "").with_status(0).stderr, &["1 response ended at the token limit"]);
    bench.run(&mock, "").with_status(0);
    assert_eq!(mock.calls().len(), ROWS);
    let responses: Vec<Value> = (0..5).map(|place| bench.record(place)["response"].clone()).collect();
    assert_eq!(responses, [RAW, "", "{\"route\": \"s", "ab", "a\u{fffd}"]);
    assert!(bench.record(1)["null_content"] == true && bench.record(2)["finish_reason"] == "length");
    assert!(bench.record(4)["ill_formed"] == true && bench.record(4)["reasoning"] == "hm");
    assert!(!bench.sandbox.read(OUT).contains('\u{2028}'));
    let score = bench.score();
    assert!(score["verdicts"]["error"] == 0 && score["failures"][1]["format"] == "empty");
    assert_eq!(score["failures"][2]["format"], "cut_off");
}

#[test]
fn calls_overlap_up_to_the_bound_and_no_further() {
    let bench = Bench::new();
    let counts = Arc::new([AtomicUsize::new(0), AtomicUsize::new(0)]);
    let shared = counts.clone();
    let mock = bench.serve(move |call, log| {
        let [open, most] = &*shared;
        most.fetch_max(open.fetch_add(1, Ordering::SeqCst) + 1, Ordering::SeqCst);
        // No call is answered until its batch of three has come, so fewer at once would never end.
        log.wait_for((call.place / 3 + 1) * 3);
        // This gives a call beyond the bound the time to show itself.
        std::thread::sleep(std::time::Duration::from_millis(20));
        open.fetch_sub(1, Ordering::SeqCst);
        right(call)
    });
    bench.run(&mock, "--concurrency 3 --retries 0").with_status(0);
    assert!(counts[1].load(Ordering::SeqCst) <= 3);
    assert_eq!(bench.score()["passed"], ROWS);
}

#[test]
fn one_language_can_go_first() {
    let bench = Bench::new();
    let mock = bench.serve(|call, _| right(call));
    assert_holds(&bench.run(&mock, "--lang zh").with_status(0).stderr, &["12 of 12 rows"]);
    assert!(mock.calls().iter().all(|call| call.row["instruction_language"] == "zh"));
    assert_eq!(bench.sandbox.ok(&format!("score release {OUT} --lang zh --json")).json()["passed"], 12);
    bench.run(&mock, "").with_status(0);
    assert_eq!(mock.places(), Vec::from_iter(0..ROWS));
}

#[test]
fn the_release_is_never_written_to() {
    let bench = Bench::new();
    let (mock, before) = (bench.serve(|call, _| right(call)), hashes_in(&bench.sandbox.path("release")));
    let mut outs = vec!["release/patch_contracts.jsonl", "release/new/r.jsonl", "absent/../release/r.jsonl"];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("release", bench.sandbox.path("link")).unwrap();
        outs.push("link/r.jsonl");
    }
    for out in outs {
        let output =
            Output::of(&mut bench.bare(&format!("release --base-url {} --model m --out {out}", mock.url)));
        assert_holds(&output.with_status(1).stderr, &["inside the release's folder"]);
    }
    assert_eq!(hashes_in(&bench.sandbox.path("release")), before);
    assert!(mock.calls().is_empty() && !bench.sandbox.path("release/new").exists());
}
