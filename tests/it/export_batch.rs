//! `export --to batch`, and the way back through both scorers.

use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Output, Sandbox, assert_holds, text};

#[test]
fn each_row_is_a_request_with_the_defaults_of_run() {
    let sandbox = Sandbox::with_release("boxes");
    let told = sandbox.ok("export release --to batch --model m --out out");
    assert_holds(&told.stderr, &["33 rows in requests.jsonl"]);
    assert!(!told.stderr.contains("warning"));
    let request = |row: &Value| {
        let messages = json!([{"role": "user", "content": row["prompt"]}]);
        let body = json!({"model": "m", "messages": messages, "temperature": 0, "seed": 0});
        json!({"custom_id": row["id"], "method": "POST", "url": "/v1/chat/completions", "body": body})
    };
    assert_eq!(
        sandbox.jsonl("out/requests.jsonl"),
        Vec::from_iter(sandbox.rows("release").iter().map(request))
    );
}

#[test]
fn the_request_flags_shape_each_body() {
    let sandbox = Sandbox::with_release("boxes");
    for (flags, fields) in [
        ("--no-temperature --no-seed", json!({})),
        (
            "--temperature 0.5 --seed -3 --max-tokens 9",
            json!({"temperature": 0.5, "seed": -3, "max_tokens": 9}),
        ),
        (
            r#"--no-seed --json-mode --stop A --stop B --extra-body {"top_p":1}"#,
            json!({"temperature": 0, "response_format": {"type": "json_object"}, "stop": ["A", "B"], "top_p": 1}),
        ),
    ] {
        sandbox.ok(&format!("export release --to batch --model m --out out {flags}"));
        let mut body = sandbox.jsonl("out/requests.jsonl").pop().unwrap()["body"].take();
        body.as_object_mut().unwrap().retain(|name, _| name != "model" && name != "messages");
        assert_eq!(body, fields);
    }
}

#[test]
fn flags_that_do_not_fit_the_target_are_usage_errors() {
    let sandbox = Sandbox::with_release("boxes");
    for (flags, message) in [
        ("--to batch", "`--to batch` needs `--model`"),
        ("--to batch --seed 1", "`--to batch` needs `--model`"),
        (r#"--to batch --model m --extra-body {"n":2}"#, "cannot set `n`"),
        ("--to inspect --model m", "`--model` is only for `--to batch`"),
        ("--to lm-eval --temperature 0", "only for `--to batch`"),
        ("--to kaggle --no-seed", "only for `--to batch`"),
        ("--to chat --stop A", "only for `--to batch`"),
    ] {
        let output = sandbox.run(&format!("export release --out out {flags}")).with_status(2);
        assert_holds(&output.stderr, &[message]);
        assert!(!sandbox.path("out").exists());
    }
}

#[test]
fn both_scorers_read_the_joined_output() {
    let sandbox = Sandbox::with_release("boxes");
    sandbox.ok("export release --to batch --model m --read final --out out");
    let requests = sandbox.jsonl("out/requests.jsonl");
    let result = |(at, (request, row)): (usize, (&Value, Value))| {
        let message = json!({"content": format!("<think>Hm.</think> {}", row["expected_state"])});
        let choice = json!({"message": message, "finish_reason": if at == 0 { "abort" } else { "stop" }});
        let response = json!({"status_code": 200, "body": {"model": "m", "choices": [choice]}});
        match at {
            1 => {
                json!({"custom_id": request["custom_id"], "response": null, "error": {"message": "expired"}})
            }
            _ => json!({"custom_id": request["custom_id"], "response": response, "error": null}),
        }
    };
    let results = requests.iter().zip(sandbox.rows("release")).enumerate().map(result);
    sandbox.write_jsonl("output.jsonl", results.rev());

    assert_holds(&sandbox.read("out/README.md"), &["scenc score RELEASE output.jsonl --read final\n"]);
    let mut python = Command::new("python3");
    python
        .args(["-B", "release/strict_scorer.py", "output.jsonl", "--read", "final"])
        .current_dir(sandbox.path(""));
    for report in [sandbox.ok("score release output.jsonl --read final --json"), Output::of(&mut python)] {
        let report = report.json();
        assert_eq!((&report["passed"], &report["verdicts"]["error"]), (&json!(31), &json!(2)));
    }
}

/// The `custom_id` of each request in a file of the export, which is too large to be worth parsing.
fn ids_in(sandbox: &Sandbox, name: &str) -> Vec<String> {
    let requests = sandbox.read(&format!("out/{name}"));
    assert!(requests.len() <= 200_000_000);
    assert_eq!(sandbox.json("out/scenc-export.json")["files"][name]["bytes"], requests.len());
    requests.lines().map(|line| line.split('"').nth(3).unwrap().into()).collect()
}

#[test]
fn a_batch_past_either_limit_goes_on_in_another_file() {
    let sandbox = Sandbox::with_suite("");
    let names = ["requests.jsonl", "requests-2.jsonl"];
    let padding = format!(r#"--extra-body {{"padding":"{}"}}"#, "x".repeat(100_000));
    for (scenarios, flags, in_first_file) in [(16_667, "", 50_000..=50_000), (667, &*padding, 1_900..=1_999)]
    {
        let source = (0..scenarios).map(|at| format!("scenario s{at} {{ family f; set t = \"{at}\" }}\n"));
        let contract = "contract c { state { t: text? = null } }\n";
        sandbox.write("suite/main.scn", format!("{contract}{}", source.collect::<String>()));
        sandbox.ok("build suite --out release");
        let told = sandbox.ok(&format!("export release --to batch --model m --out out {flags}"));
        assert_holds(&told.stderr, &["in 2 files", "50,000 requests and 200 MB"]);
        assert_holds(&sandbox.read("out/README.md"), &["are in 2 files", &format!("{names:?}")]);
        let ids = names.map(|name| ids_in(&sandbox, name));
        assert!(in_first_file.contains(&ids[0].len()));
        assert!(ids.iter().flatten().eq(sandbox.rows("release").iter().map(|row| text(&row["id"]))));
    }
}

#[test]
fn a_long_id_is_kept_whole_with_a_warning() {
    let name = "n".repeat(61);
    let sandbox = Sandbox::with_suite(&format!(
        "contract c {{ state {{ note: text? = null }} }}\nscenario {name} {{ family f; set note = \"a\\u2028b\" }}"
    ));
    sandbox.ok("build suite --out release");
    let told = sandbox.ok("export release --to batch --model m --out out").stderr;
    assert!(told.starts_with("warning: "));
    assert_holds(&told, &["over 64 characters", "1 request", &format!("`{name}-mixed`")]);
    assert_eq!(sandbox.jsonl("out/requests.jsonl")[2]["custom_id"], format!("{name}-mixed"));
    assert!(!sandbox.read("out/requests.jsonl").contains('\u{2028}'));
}
