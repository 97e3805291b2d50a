//! What was released: suites and releases that every later version must rebuild, verify and score. This file
//! holds edition 1 and format 1.
//!
//! Nothing under `tests/golden/` or in these hashes may be regenerated to make a change pass.

mod edition_2;

use serde_json::json;

use crate::support::{Sandbox, assert_holds, files_in, sha256};

const DATA_FILES: [&str; 4] = ["golden.jsonl", "golden.csv", "cases.jsonl", "contract.scn"];

fn golden() -> Sandbox {
    Sandbox::with_copy_of("tests/golden")
}

fn hash(sandbox: &Sandbox, release: &str) -> String {
    sha256(DATA_FILES.map(|name| sandbox.read(&format!("{release}/{name}"))).concat().as_bytes())
}

#[test]
fn the_suite_rebuilds_the_release() {
    let sandbox = golden();
    sandbox.ok("build suite --out rebuilt");
    for name in DATA_FILES {
        assert_eq!(
            sandbox.read(&format!("rebuilt/{name}")),
            sandbox.read(&format!("release/{name}")),
            "{name}"
        );
    }
    assert_eq!(hash(&sandbox, "release"), "eeba1d191616f9a47aaa0d6b7906919f2ac3cfab978828abec9469604f397960");
}

#[test]
fn the_random_streams_belong_to_the_edition() {
    let sandbox = golden();
    for (command, expected) in [
        (
            "vary suite --transform rename swap shift --count 2 --seed 3",
            "ac2a5fd86ed98e8880b0c47a159fbf3b7b861cd19f547b94c2aabd5b9dda5c65",
        ),
        (
            "generate suite --count 60 --steps 4..16 --seed 3",
            "6fe3a741e00f2c4a722fdac1ce80c35e770b3d30428ef98720a5bf4bd01fc0ed",
        ),
        (
            "generate suite --count 10 --steps 20 --relevant 2 --shard 1/2",
            "bbe2f8161bb42aa198d61ffac457be4d301e8c4b609d2dd8d051c0eca6f98dda",
        ),
    ] {
        sandbox.ok(&format!("{command} --out drawn"));
        assert_eq!(hash(&sandbox, "drawn"), expected, "{command}");
    }
}

/// Runs each command that `pins.txt` has for a frozen suite.
fn assert_pins_hold(suite: &str) {
    let sandbox = golden();
    let pins = sandbox.read("pins.txt");
    let of_suite: Vec<&str> = pins.lines().filter(|line| line.contains(&format!(" {suite}@"))).collect();
    assert_eq!(of_suite.len(), 6);
    of_suite.into_iter().for_each(|pin| assert_pin_holds(&sandbox, pin));
}

/// A pin is a hash, and then the command whose data has that hash.
fn assert_pin_holds(sandbox: &Sandbox, pin: &str) {
    let (expected, command) = pin.split_once(' ').unwrap();
    sandbox.ok(&format!("{command} --out out"));
    assert_eq!(sha256(data_in(sandbox, "out").as_bytes()), expected, "{command}");
}

/// The rows, cases and contract of a release, in one text.
fn data_in(sandbox: &Sandbox, release: &str) -> String {
    let is_data = |name: &str| [".jsonl", ".csv", ".scn"].iter().any(|end| name.ends_with(end));
    let files = files_in(&sandbox.path(release)).into_iter().filter(|(name, _)| is_data(name));
    files.map(|(_, bytes)| String::from_utf8(bytes).unwrap()).collect()
}

#[test]
fn boxes_is_pinned() {
    assert_pins_hold("boxes");
}

#[test]
fn ledger_is_pinned() {
    assert_pins_hold("ledger");
}

#[test]
fn patch_contracts_is_pinned() {
    assert_pins_hold("patch-contracts");
}

#[test]
fn reservation_replay_is_pinned() {
    assert_pins_hold("reservation-replay");
}

#[test]
fn a_shipped_suite_changes_only_with_a_new_version() {
    let sandbox = Sandbox::new();
    for suite in ["boxes", "ledger", "patch-contracts", "reservation-replay"] {
        sandbox.ok(&format!("build {suite} --out present"));
        let present = sandbox.json("present/manifest.json");
        let version = present["version"].as_str().unwrap();
        // Once a version is frozen, this name gives the frozen copy.
        sandbox.ok(&format!("build {suite}@{version} --out versioned"));
        assert_eq!(sandbox.json("versioned/manifest.json"), present, "{suite}");
    }
}

#[test]
fn a_card_names_a_shipped_version_only_for_its_very_sources() {
    for (suite, version) in [("boxes@1.0.0", "1.0.0"), ("boxes", "2.0.0")] {
        let sandbox = Sandbox::with_release(suite);
        let card = || sandbox.read("release/README.md");
        assert_holds(&card(), &[&format!("scenc build boxes@{version} --out DIR")]);
        sandbox.ok(&format!("new boxes --from boxes@{version}"));
        sandbox.replace("boxes/templates/en.yaml", "four boxes", "4 boxes");
        sandbox.ok("build boxes --out release");
        assert_holds(&card(), &["scenc build SUITE --out DIR", &format!("`boxes` {version}")]);
    }
}

#[test]
fn an_unknown_version_is_answered_with_the_nearest() {
    let sandbox = Sandbox::new();
    sandbox.refused("build ledger@1.0.1", &["did you mean `ledger@1.0.0`?"]);
    sandbox.refused("build ledger@2.0.1", &["did you mean `ledger@2.0.0`?"]);
}

#[test]
fn the_release_verifies_and_scores() {
    let sandbox = golden();
    sandbox.ok("verify release");
    let result = |id: &str, verdict: &str, mistakes: &[&str]| json!({"id": id, "verdict": verdict, "mistakes": mistakes});
    let expected = [
        result("edits-en", "pass", &[]),
        result("edits-zh", "value", &["prohibition-carried-out"]),
        result("edits-mixed", "parse", &[]),
        result("question-en", "pass", &[]),
        result("question-zh", "value", &["counts-twice"]),
        result("question-mixed", "schema", &[]),
        result("edits-rename-swap-shift-en", "error", &[]),
        result("edits-rename-swap-shift-zh", "pass", &[]),
        result("edits-rename-swap-shift-mixed", "value", &["obeys-note"]),
    ];
    assert_eq!(sandbox.ok("score release responses.jsonl --json").json()["results"], json!(expected));
}
