//! An edition-2 suite with two format-2 releases, and the hashes of what the shipped suites give in that edition.

use serde_json::Value;

use super::{assert_pin_holds, data_in};
use crate::support::{Sandbox, text};

fn golden() -> Sandbox {
    Sandbox::with_copy_of("tests/golden/edition-2")
}

/// Each row that does not pass, with its verdict and the mistakes that explain it.
fn failures(sandbox: &Sandbox, release: &str) -> Vec<String> {
    let report = sandbox.ok(&format!("score {release} {release}.jsonl --json")).json();
    let describe =
        |one: &Value| format!("{} {} {}", text(&one["id"]), text(&one["verdict"]), one["mistakes"]);
    report["results"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|one| one["verdict"] != "pass")
        .map(describe)
        .collect()
}

#[test]
fn the_suite_rebuilds_its_releases() {
    let sandbox = golden();
    for (release, flags) in [("tools", "--deliver tools"), ("prompt", "--system --lang cs")] {
        sandbox.ok(&format!("build suite {flags} --out rebuilt-{release} --deny-warnings"));
        assert_eq!(data_in(&sandbox, &format!("rebuilt-{release}")), data_in(&sandbox, release), "{release}");
        assert_eq!(sandbox.json(&format!("{release}/manifest.json"))["format_version"], 2);
    }
    assert_eq!(sandbox.read("rebuilt-tools/tools.json"), sandbox.read("tools/tools.json"));
}

#[test]
fn the_releases_verify_and_score() {
    let sandbox = golden();
    sandbox.ok("verify tools prompt");
    assert_eq!(
        failures(&sandbox, "tools"),
        [r#"late-return-cs value ["flat-fee"]"#, "capped-fee-cs value []", "on-the-due-day-en parse []"]
    );
    assert_eq!(
        failures(&sandbox, "prompt"),
        [
            "late-return-cs schema []",
            "capped-fee-cs value []",
            r#"one-day-late-cs value ["lends-to-debtors"]"#
        ]
    );
}

#[test]
fn the_rows_and_random_streams_are_pinned() {
    let sandbox = golden();
    let pins = sandbox.read("pins.txt");
    let pins: Vec<&str> = pins.lines().filter(|line| !line.starts_with('#')).collect();
    assert_eq!(pins.len(), 32);
    pins.into_iter().for_each(|pin| assert_pin_holds(&sandbox, pin));
}
