//! Each fault that `verify` looks for is planted, with the hashes brought up to date.

use serde_json::{Value, json};

use crate::support::{Sandbox, assert_holds, text};

const ROWS: &str = "release/reservation_replay.jsonl";
const CSV: &str = "release/reservation_replay.csv";
const CASES: &str = "release/cases.jsonl";

/// Writes changed rows to both files, so that only the planted fault is left.
fn with_rows(change: impl FnOnce(&mut Vec<Value>)) -> Sandbox {
    let sandbox = Sandbox::with_release("reservation-replay");
    let mut rows = sandbox.jsonl(ROWS);
    change(&mut rows);
    let line = |cells: Vec<String>| {
        cells.iter().map(|cell| format!("\"{}\"", cell.replace('"', "\"\""))).collect::<Vec<_>>().join(",")
            + "\n"
    };
    let cells = |row: &Value| {
        row.as_object()
            .unwrap()
            .values()
            .map(|cell| cell.as_str().map_or(cell.to_string(), str::to_string))
            .collect()
    };
    let header = line(rows[0].as_object().unwrap().keys().cloned().collect());
    sandbox.write(CSV, rows.iter().map(cells).map(line).fold(header, |csv, line| csv + &line));
    sandbox.write_jsonl(ROWS, rows);
    sandbox.rehash("release");
    sandbox
}

fn with_cases(change: impl FnOnce(&mut Vec<Value>)) -> Sandbox {
    let sandbox = Sandbox::with_release("reservation-replay");
    let mut cases = sandbox.jsonl(CASES);
    change(&mut cases);
    sandbox.write_jsonl(CASES, cases);
    sandbox.rehash("release");
    sandbox
}

#[track_caller]
fn finds(sandbox: Sandbox, parts: &[&str]) {
    sandbox.refused("verify release", parts);
}

#[test]
fn rewriting_the_files_with_no_fault_passes() {
    with_rows(|_| {}).ok("verify release");
    with_cases(|_| {}).ok("verify release");
}

#[test]
fn a_changed_missing_or_unlisted_file() {
    let sandbox = Sandbox::with_release("reservation-replay");
    sandbox.replace("release/README.md", "Replay", "Reploy");
    sandbox.write("release/NOTICE", "");
    std::fs::remove_file(sandbox.path("release/LICENSE")).unwrap();
    let mut manifest = sandbox.json("release/manifest.json");
    manifest["files"].as_object_mut().unwrap().remove("cases.jsonl");
    sandbox.write("release/manifest.json", manifest.to_string());
    finds(
        sandbox,
        &[
            "`README.md` does not have the SHA-256",
            "`NOTICE` has 0 bytes",
            "`LICENSE` is missing",
            "does not list `cases.jsonl`",
        ],
    );
}

#[test]
fn a_wrong_count_or_answer_type() {
    for (pointer, key) in [
        ("/counts/rows", "rows"),
        ("/counts/pairs", "pairs"),
        ("/counts/independent_bases", "independent_bases"),
        ("/counts/by_language/zh", "by_language"),
        ("/counts/by_family/replay", "by_family"),
        ("/answer_types/final-state/fields/bookings/unordered", "answer_types"),
    ] {
        let sandbox = Sandbox::with_release("reservation-replay");
        let mut manifest = sandbox.json("release/manifest.json");
        *manifest.pointer_mut(pointer).unwrap() = json!(11);
        sandbox.write("release/manifest.json", manifest.to_string());
        finds(sandbox, &[&format!("`{key}`")]);
    }
}

#[test]
fn a_csv_that_differs_from_the_jsonl() {
    type Change = fn(String) -> String;
    let changes: [(Change, &str); 3] = [
        (
            |csv| csv.replacen("\"atomicity\"", "\"other\"", 1),
            "`rejected-replacement-en`: `family` in `reservation_replay.csv` differs",
        ),
        (
            |csv| csv[..csv.rfind("\n\"rejected-replacement-rename-swap-shift-mixed").unwrap()].into(),
            "ends before that row",
        ),
        (
            |csv| format!("{csv}{}", &csv[csv.find('\n').unwrap() + 1..]),
            "`cached-rejection-en`: this row is not in the JSONL",
        ),
    ];
    for (change, message) in changes {
        let sandbox = Sandbox::with_release("reservation-replay");
        sandbox.write(CSV, change(sandbox.read(CSV)));
        sandbox.rehash("release");
        finds(sandbox, &[message]);
    }
}

#[test]
fn a_wrong_id_or_prompt() {
    finds(
        with_rows(|rows| rows[1]["id"] = json!("other")),
        &["`other`: its id should be `cached-rejection-zh`"],
    );
    finds(
        with_rows(|rows| rows[1]["prompt"] = json!(format!("{} ", text(&rows[1]["prompt"])))),
        &["`cached-rejection-zh`: `prompt` is not"],
    );
    finds(
        with_rows(|rows| rows[2]["instruction"] = json!("Do nothing.")),
        &["`cached-rejection-mixed`: `prompt` is not"],
    );
}

#[test]
fn a_language_that_is_missing_repeated_or_unknown() {
    finds(with_rows(|rows| drop(rows.remove(4))), &["there is no `reused-request-zh`"]);
    finds(
        with_rows(|rows| rows.insert(3, rows[2].clone())),
        &["`cached-rejection-mixed`", "this language twice"],
    );
    finds(
        with_rows(|rows| rows[0]["instruction_language"] = json!("fr")),
        &["`fr` is not one of the release's languages"],
    );
}

#[test]
fn languages_that_disagree() {
    finds(with_rows(|rows| rows[1]["family"] = json!("other")), &["`cached-rejection-zh`: `family` differs"]);
    let booked = |rows: &mut Vec<Value>| {
        rows[2]["initial_state"]["bookings"] = rows[2]["expected_state"]["bookings"].clone()
    };
    finds(with_rows(booked), &["`cached-rejection-mixed`: `initial_state` differs"]);
}

#[test]
fn one_languages_answer_changed() {
    let sandbox = with_rows(|rows| rows[1]["expected_state"]["decisions"][3]["cached"] = json!("CREATED"));
    let differs = "`cached-rejection-zh`: `expected_state` differs from that of `cached-rejection-en`";
    sandbox.refused(&format!("verify {ROWS}"), &[differs]);
    sandbox.refused(&format!("verify {CSV}"), &[differs]);
    finds(sandbox, &[differs, "`decisions[3].cached` should be \"CONFLICT\", and is \"CREATED\""]);
}

#[test]
fn all_three_answers_changed_alike() {
    let sandbox =
        with_rows(|rows| rows[3..6].iter_mut().for_each(|row| row["expected_state"]["bookings"] = json!([])));
    assert_holds(&sandbox.ok(&format!("verify {ROWS}")).stdout, &["not checked", "answers"]);
    finds(
        sandbox,
        &[
            "`reused-request-en`: `expected_state` is not the answer that the steps give",
            "`reused-request-mixed`",
        ],
    );
}

#[test]
fn a_prompt_that_two_scenarios_share() {
    let copy = |rows: &mut Vec<Value>| {
        ["instruction", "prompt"].into_iter().for_each(|key| rows[3][key] = rows[0][key].clone())
    };
    finds(
        with_rows(copy),
        &["`reused-request-en`: it has the same prompt as `cached-rejection-en`, and another answer"],
    );
}

#[test]
fn a_prompt_that_two_releases_share() {
    let sandbox = Sandbox::with_release("reservation-replay");
    sandbox.ok("vary reservation-replay --transform shift --out varied");
    assert_holds(&sandbox.ok("verify release varied").stderr, &["24 rows stand in more than one"]);
    sandbox.write("renamed.jsonl", sandbox.read(ROWS).replace("\"stale-revision", "\"other"));
    sandbox.ok("verify renamed.jsonl");
    sandbox.refused(
        "verify release renamed.jsonl",
        &["`other-en`: it has the same prompt as `stale-revision-en` in `release"],
    );
}

#[test]
fn a_state_that_does_not_fit_the_contract() {
    let change = |key: &'static str| {
        move |rows: &mut Vec<Value>| rows[..3].iter_mut().for_each(|row| row[key]["bookings"] = json!([1]))
    };
    finds(
        with_rows(change("initial_state")),
        &["`cached-rejection-en`: `initial_state` does not fit the contract"],
    );
    finds(
        with_rows(change("expected_state")),
        &["`cached-rejection-en`: `expected_state` does not fit the contract"],
    );
}

#[test]
fn steps_or_a_contract_that_give_another_answer() {
    let moved = |cases: &mut Vec<Value>| cases[1]["steps"][6]["args"]["change"]["args"]["end"] = json!(3);
    finds(with_cases(moved), &["`reused-request-en`: `expected_state` is not the answer"]);
    finds(
        with_cases(|cases| cases[1]["steps"][0]["op"] = json!("set")),
        &["`reused-request-en`", "step 1: the contract has no such step"],
    );
    finds(with_cases(|cases| drop(cases.remove(1))), &["`reused-request-en`: `cases.jsonl` has no case"]);
    finds(with_cases(|cases| cases.push(cases[1].clone())), &["`reused-request`: this case has no rows"]);
    let sandbox = Sandbox::with_release("reservation-replay");
    sandbox.replace("release/contract.scn", "b.start < end", "b.start <= end");
    sandbox.rehash("release");
    finds(sandbox, &["`touching-ends-en`: `expected_state` is not the answer"]);
}

#[test]
fn a_stored_prohibition_that_no_source_could_have() {
    let sandbox =
        Sandbox::with_suite("contract c { state { n: int = 0 } } scenario s { family f; dont set n = 1 }");
    sandbox.ok("build suite --out release");
    let case = sandbox.jsonl(CASES).remove(0);
    let prohibition = case["steps"][0].clone();
    let condition = json!({"op": "if", "field": "n", "test": "==", "value": 0, "then": [], "else": []});
    for forbidden in [json!({"op": "keep", "field": "n"}), prohibition, condition] {
        let mut changed = case.clone();
        changed["steps"][0]["step"] = forbidden;
        sandbox.write_jsonl(CASES, [changed]);
        sandbox.rehash("release");
        sandbox.refused("verify release", &["step 1: the contract has no such step"]);
    }
}

#[test]
fn a_variant_that_does_not_stand_in_its_relation() {
    let unrelated = "`touching-ends-shift-en`: this variant is not the shift of its base `touching-ends`";
    finds(with_cases(|cases| cases[10]["mapping"]["Time"] = json!(1)), &[unrelated]);
    finds(
        with_cases(|cases| cases[8]["mapping"]["BookingId"]["y"] = json!("maple")),
        &["gives two things the name `maple`"],
    );
    finds(
        with_cases(|cases| cases[10]["base_id"] = json!("two-rooms")),
        &["`base_id` or `transform` differs"],
    );
    finds(
        with_rows(|rows| rows[30..33].iter_mut().for_each(|row| row["family"] = json!("replay"))),
        &[unrelated, "another family"],
    );
}

#[test]
fn a_generated_id_that_is_not_its_hash() {
    let sandbox = Sandbox::new();
    sandbox.ok("generate patch-contracts --count 1 --format jsonl --out release");
    let id = text(&sandbox.rows("release")[0]["pair_id"]).to_string();
    ["release/patch_contracts.jsonl", CASES]
        .into_iter()
        .for_each(|file| sandbox.replace(file, &id, "g-0000000000000000"));
    sandbox.rehash("release");
    finds(sandbox, &["not the hash of its scenario"]);
}
