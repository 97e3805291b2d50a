//! `--lang` on `build`, `vary` and `generate`.

use serde_json::json;

use crate::support::{Sandbox, assert_holds, hashes_in};

/// The lines of a release's JSONL file that are in these languages.
fn lines(sandbox: &Sandbox, release: &str, languages: &[&str]) -> Vec<String> {
    let stem = sandbox.json(&format!("{release}/manifest.json"))["name"].as_str().unwrap().replace('-', "_");
    let is_chosen = |line: &&str| {
        languages.iter().any(|language| line.contains(&format!("\"instruction_language\": \"{language}\"")))
    };
    sandbox.read(&format!("{release}/{stem}.jsonl")).lines().filter(is_chosen).map(String::from).collect()
}

#[test]
fn chosen_rows_are_those_of_the_full_release() {
    for command in [
        "build patch-contracts",
        "build reservation-replay@1.0.0",
        "vary reservation-replay --transform rename swap+shift",
        "generate patch-contracts@1.0.0 --count 60",
        "generate ledger --count 20",
    ] {
        let sandbox = Sandbox::new();
        sandbox.ok(&format!("{command} --out full"));
        sandbox.ok(&format!("{command} --lang mixed --lang zh --lang mixed --out some"));
        let rows = lines(&sandbox, "some", &["en", "zh", "mixed"]);
        assert!(!rows.is_empty() && rows == lines(&sandbox, "full", &["zh", "mixed"]), "{command}");
        assert_eq!(sandbox.read("some/cases.jsonl"), sandbox.read("full/cases.jsonl"));
        assert_eq!(sandbox.json("some/manifest.json")["languages"], json!(["zh", "mixed"]));
        assert_holds(&sandbox.read("some/README.md"), &[" --lang zh --lang mixed --out DIR"]);
        assert!(!sandbox.read("full/README.md").contains("--lang"));
        sandbox.ok("verify some");
    }
}

#[test]
fn wording_in_a_language_that_is_left_out_still_counts() {
    let sandbox = Sandbox::with_suite(
        "contract c { symbol Dog; state { dog: Dog? = null } }
         scenario plain { family f; set dog = \"fido\" }
         scenario told { family f; set dog = \"rex\"; set dog = \"rex\" say {
           en: \"make dog {{ value }}\", mixed: \"make dog 为 {{ value }}\", zh: \"把 dog 设为 {{ value }}（rex）\"
         } }",
    );
    let vary = "vary suite --transform rename";
    assert_holds(&sandbox.ok(&format!("{vary} --out full")).stderr, &["skipped 1 variant"]);
    sandbox.ok(&format!("{vary} --lang en --out some"));
    assert_eq!(lines(&sandbox, "some", &["en", "zh"]), lines(&sandbox, "full", &["en"]));
}

#[test]
fn check_and_given_wording_follow_the_choice() {
    let sandbox = Sandbox::with_release("patch-contracts");
    sandbox.ok("build patch-contracts --lang mixed --lang en --lang zh --out all");
    assert_eq!(hashes_in(&sandbox.path("all")), hashes_in(&sandbox.path("release")));
    sandbox.ok("build patch-contracts --lang zh --out some");
    sandbox.ok("build patch-contracts --lang zh --out some --check");
    sandbox.refused("build patch-contracts --out some --check", &["is not what the sources build"]);
    for rows in ["release", "some"] {
        sandbox.ok(&format!(
            "build patch-contracts --lang zh --wording {rows}/patch_contracts.jsonl --out given"
        ));
        assert_eq!(sandbox.rows("given"), sandbox.rows("some"));
    }
    let lacking = "build patch-contracts --lang en --wording some/patch_contracts.jsonl --out given";
    sandbox.refused(lacking, &["these rows are missing"]);
}

#[test]
fn an_unknown_language_is_refused() {
    let sandbox = Sandbox::new();
    for command in ["build ledger", "vary ledger --transform rename", "generate ledger --count 1"] {
        sandbox.refused(
            &format!("{command} --lang mixd --out out"),
            &["no language `mixd`", "did you mean `mixed`?"],
        );
        sandbox.refused(&format!("{command} --lang en,zh --out out"), &["repeat the flag"]);
        assert!(!sandbox.path("out").exists());
    }
}
