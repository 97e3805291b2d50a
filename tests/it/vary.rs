//! Declared and drawn variants.

use serde_json::json;

use crate::models;
use crate::support::{SUITE_YAML, Sandbox, assert_holds, hashes_in, text};

fn reservation() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.ok("new suite --from reservation-replay");
    sandbox
}

#[test]
fn the_shipped_variants_do_not_count_as_independent() {
    let sandbox = Sandbox::with_release("reservation-replay");
    let counts = &sandbox.json("release/manifest.json")["counts"];
    assert_eq!([&counts["rows"], &counts["pairs"], &counts["independent_bases"]], [36, 12, 8]);
    assert_holds(&sandbox.read("release/README.md"), &["**8 independent cases** and 4 variants"]);
    let transforms: Vec<_> =
        sandbox.rows("release").iter().skip(21).step_by(3).map(|row| row["transform"].clone()).collect();
    assert_eq!(transforms, ["identity", "rename", "swap", "shift", "rename+swap+shift"]);
}

#[test]
fn drawn_variants_agree_with_the_models_and_rebuild() {
    let sandbox = Sandbox::new();
    for (suite, transforms, rows) in
        [("reservation-replay", "rename swap shift rename+shift", 264), ("patch-contracts", "rename", 144)]
    {
        let vary = |seed: u32, out: &str| {
            sandbox.ok(&format!("vary {suite} --transform {transforms} --count 3 --seed {seed} --out {out}"))
        };
        let _ = (vary(1, "one"), vary(1, "again"), vary(2, "other"));
        sandbox.ok("verify one");
        assert_eq!(models::agree(&sandbox, "one", suite), rows);
        assert_eq!(hashes_in(&sandbox.path("one")), hashes_in(&sandbox.path("again")));
        assert_ne!(sandbox.rows("one"), sandbox.rows("other"));
    }
}

#[test]
fn a_drawn_variant_that_the_suite_declares_keeps_its_name() {
    let sandbox = Sandbox::with_release("boxes");
    sandbox.ok("vary boxes --transform rename swap --count 2 --out varied");
    sandbox.ok("verify release varied");
    assert!(sandbox.rows("varied").iter().any(|row| row["pair_id"] == "pour-twice-rename"));
}

#[test]
fn a_rename_keeps_names_that_differ_only_in_case_that_way() {
    let sandbox = Sandbox::new();
    sandbox.ok("vary patch-contracts --transform rename --out varied");
    let rows = sandbox.rows("varied");
    let row = rows.iter().find(|row| row["id"] == "case-sensitive-rename-1-en").unwrap();
    let tags: Vec<&str> = row["expected_state"]["tags"].as_array().unwrap().iter().map(text).collect();
    assert_ne!(tags[0], "alpha");
    assert_eq!(tags[2], tags[0].to_uppercase());
    assert_eq!(row["expected_state"]["note"], "seed");
}

#[test]
fn vary_skips_and_counts_what_is_not_worth_having() {
    let sandbox = Sandbox::with_suite(
        r#"contract c { symbol Tag; enum Side { l, r } interchangeable; state { tags: set<Tag> = []; n: int = 0; side: Side? = null } }
        scenario plain { family f; set n = 1 }
        scenario sided { family f; set side = l }
        scenario pinned { family f; add tags "a" say verbatim { en: "add a", zh: "加 a", mixed: "add 一个 a" } }"#,
    );
    let output = sandbox.ok("vary suite --transform rename --transform swap --count 2 --out varied");
    let skipped = ["10 variants that would change nothing", "1 variant that would repeat"];
    assert_holds(&output.stderr, &skipped);
    assert_eq!(sandbox.json("varied/manifest.json")["counts"]["pairs"], 4);
    let declared = "variants: [{base: pinned, transform: rename, mapping: {Tag: {a: b}}}]";
    sandbox.write("suite/suite.yaml", format!("{SUITE_YAML}{declared}"));
    sandbox.refused("check suite", &["changes a step that is worded verbatim"]);
    sandbox.write("suite/suite.yaml", SUITE_YAML);
    sandbox.refused("vary suite --transform shift --out varied", &["has nothing to shift"]);
    sandbox.run("vary suite --transform renam --out varied").with_status(2);
}

#[test]
fn a_declared_variant_with_a_flaw_is_an_error() {
    for (variant, message) in [
        ("{base: stale-revision, transform: shift, mapping: {Time: 0}}", "changes nothing"),
        ("{base: two-rooms, transform: swap, name: again}", "repeats `two-rooms-swap`"),
        ("{base: two-room, transform: swap}", "did you mean `two-rooms`?"),
        ("{base: two-rooms, transform: swap}", "already a scenario `two-rooms-swap`"),
        (
            "{base: two-rooms, transform: rename, mapping: {BookingId: {x: y}}}",
            "gives two things the name `y`",
        ),
    ] {
        let sandbox = reservation();
        sandbox.write("suite/suite.yaml", format!("{}  - {variant}\n", sandbox.read("suite/suite.yaml")));
        sandbox.refused("check suite", &[message]);
    }
}

#[test]
fn a_variant_must_keep_exposing_what_its_base_exposes() {
    let sandbox = Sandbox::with_suite(
        r#"contract c { symbol Tag; state { tags: set<Tag> = ["a"] } } scenario s { family f; add tags "A" }"#,
    );
    sandbox.write(
        "suite/suite.yaml",
        format!("{SUITE_YAML}variants: [{{base: s, transform: rename, mapping: {{Tag: {{A: b}}}}}}]"),
    );
    sandbox.refused("check suite", &["no longer exposes `case-ignored`"]);
}

#[test]
fn a_rule_that_favours_one_room_is_fatal() {
    let sandbox = reservation();
    sandbox.replace("suite/suite.yaml", "  - base: two-rooms\n    transform: swap\n", "");
    sandbox.replace("suite/suite.yaml", "rename+swap+shift", "rename");
    sandbox.replace(
        "suite/contract.scn",
        "if bookings has id {",
        "if bookings has id or (room == B and end - start == 10 and len(bookings) == 0) {",
    );
    sandbox.ok("check suite");
    sandbox.refused(
        "vary suite --transform swap --out varied",
        &["the swap of `cached-rejection` changes its outcome"],
    );
    assert!(!sandbox.path("varied").exists());
}

#[test]
fn a_variant_reads_as_its_base_does() {
    let sandbox = Sandbox::with_release("reservation-replay");
    let rows = sandbox.rows("release");
    assert_eq!(rows[24]["base_id"], json!("cached-rejection"));
    let renamed = text(&rows[0]["instruction"]).replace("\"x\"", "\"maple\"").replace("\"y\"", "\"cedar\"");
    assert_eq!(rows[24]["instruction"], renamed);
}
