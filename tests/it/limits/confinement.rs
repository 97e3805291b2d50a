//! A stranger's suite or release reads no other file, and its text stays text.

use serde_json::json;

use crate::support::*;

const SOURCE: &str = "contract note { state { owner: text = \"\" } }
scenario one { family plain; set owner = \"a\"; remark aside }";
const SECRET: &str = "the-secret-text";

fn with_remark(template: &str) -> Sandbox {
    let sandbox = Sandbox::with_suite(SOURCE);
    sandbox.replace("suite/suite.yaml", ", zh, mixed", "");
    sandbox.write(
        "suite/templates/en.yaml",
        format!("remarks:\n  aside: {}\n", json!(template)).replace('\u{9b}', "\\x9b"),
    );
    sandbox.write("secret.txt", SECRET);
    sandbox
}

#[test]
fn a_manifest_cannot_name_a_file_outside_its_folder() {
    let sandbox = with_remark("Hello.");
    sandbox.ok("build suite --out release");
    sandbox.respond("release", "responses", |_| "{}".into());
    let manifest = sandbox.json("release/manifest.json");
    // Each has the right hash, so a reader that followed it would find nothing wrong.
    let digest = json!({"sha256": sha256(SECRET.as_bytes()), "bytes": SECRET.len()});
    for name in ["../secret.txt", "..\\secret.txt", sandbox.path("secret.txt").to_str().unwrap(), "..", ""] {
        let mut changed = manifest.clone();
        changed["files"][name] = digest.clone();
        sandbox.write("release/manifest.json", changed.to_string());
        sandbox.refused("verify release", &["is not the name of a file in the release's folder"]);
    }
    sandbox.write("test.jsonl", sandbox.read("release/test.jsonl"));
    let mut changed = manifest.clone();
    changed["name"] = json!("../test");
    changed["files"]["../test.jsonl"] = manifest["files"]["test.jsonl"].clone();
    sandbox.write("release/manifest.json", changed.to_string());
    for command in ["verify release", "score release responses", "coverage release", "diff release release"] {
        sandbox.refused(command, &["`../test.jsonl` is not the name of a file"]);
    }
}

#[cfg(unix)]
#[test]
fn a_link_or_a_pipe_in_a_release_is_not_followed() {
    use super::after_shell;
    for name in ["manifest.json", "contract.scn", "cases.jsonl", "test.jsonl", "test.csv", "NOTICE"] {
        let sandbox = with_remark("Hello.");
        sandbox.ok("build suite --out release");
        let link = format!("mv release/{name} .; ln -s ../{name} release/");
        for (setup, arguments) in [(&*link, "verify release"), ("cd release", "verify manifest.json")] {
            let output = after_shell(&sandbox, setup, arguments).with_status(1);
            assert_holds(&output.stderr, &[name, "leaves the release's folder"]);
        }
        let pipe = format!("rm release/{name}; mkfifo release/{name}");
        let output = after_shell(&sandbox, &pipe, "verify release").with_status(1);
        assert_holds(&output.stderr, &[name, "not an ordinary file"]);
    }
}

#[cfg(unix)]
#[test]
fn a_suite_cannot_publish_another_file_as_its_licence() {
    let sandbox = with_remark("Hello.");
    std::os::unix::fs::symlink("../secret.txt", sandbox.path("suite/LICENSE")).unwrap();
    for command in ["build suite --out release", "new release --from suite"] {
        sandbox.refused(command, &["LICENSE", "leaves the suite's folder"]);
    }
}

#[test]
fn a_template_reads_no_file_and_no_environment() {
    let templates = [
        ("{% include 'secret.txt' %}", "templates read no files"),
        ("{% extends '../../secret.txt' %}", "templates read no files"),
        ("{% import 'secret.txt' as x %}", "can import only a `NAME.jinja`"),
        ("{% import '../../secret.txt' as x %}", "can import only a `NAME.jinja`"),
        ("{{ env.SECRET }}", "unknown variable `env`"),
        ("{{ ENV['SECRET'] }}", "unknown variable `ENV`"),
        ("{{ debug() }}", "unknown variable `debug`"),
        ("{{ now() }}", "unknown variable `now`"),
    ];
    for (template, cause) in templates {
        let sandbox = with_remark(template);
        let output = Output::of(sandbox.command("show suite one").env("SECRET", SECRET)).with_status(1);
        assert_holds(&output.stderr, &[cause, "en.yaml:2"]);
        assert!(!(output.stdout + &output.stderr).contains(SECRET));
    }
}

#[test]
fn control_characters_never_reach_the_terminal() {
    const CONTROLS: [char; 5] = ['\u{1b}', '\u{7}', '\r', '\u{9b}', '\u{202e}'];
    let text = format!("a{}b", String::from_iter(CONTROLS));
    let sandbox = with_remark(&text);
    sandbox.replace("suite/main.scn", "\"a\"", &json!(text).to_string());
    sandbox.ok("build suite --out release");
    sandbox.write_jsonl("file", [json!({"id": "one-en", "error": text, "model": text})]);
    sandbox.write_jsonl("unknown", [json!({"id": text, "response": ""})]);
    sandbox.write("bad/suite.yaml", SUITE_YAML);
    sandbox.write("bad/main.scn", format!("contract \"{}\"", text.replace('\r', "")));
    let commands = [
        "show suite one",
        "score release file",
        "score release file --json",
        "score release unknown",
        "check bad",
    ];
    for command in commands {
        let output = sandbox.run(command);
        let all = output.stdout + &output.stderr;
        assert!(!all.contains(CONTROLS) && all.contains("\\u009b"), "{command}: {all:?}");
    }
    assert_holds(&sandbox.ok("score release file --json").json().to_string(), &[&json!(text).to_string()]);
}

#[test]
fn a_cell_that_a_spreadsheet_would_run_is_refused_or_escaped() {
    let sandbox = with_remark("=1+1.");
    sandbox.replace("suite/main.scn", "set owner = \"a\"; remark aside", "remark aside; set owner = \"a\"");
    sandbox.refused("build suite --out release", &["formula", "csv_formulas"]);
    sandbox.replace("suite/suite.yaml", "edition", "csv_formulas: escape\nedition");
    sandbox.ok("build suite --out release");
    assert_holds(&sandbox.read("release/test.csv"), &[",\"'=1+1."]);
    assert!(text(&sandbox.rows("release")[0]["instruction"]).starts_with("=1+1."));
    sandbox.ok("verify release");
}
