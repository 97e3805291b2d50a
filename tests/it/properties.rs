//! A program that `check` accepts never meets a type error, and what it generates verifies.
//!
//! `SCENC_PROGRAMS=FROM..TO` tries other seeds than those of the ordinary run.

mod contract;
mod expr;
mod statement;
mod types;

use std::ops::Range;

use crate::support::*;
pub use contract::Program;

/// What became of a program.
#[derive(Clone, Copy, PartialEq)]
enum Fate {
    Refused,
    /// Such as by a broken invariant, which no checker could foresee.
    Stopped,
    Verified,
}

fn fate(seed: u64, has_slip: bool) -> Fate {
    let Program { source, book } = Program::random(seed, has_slip);
    let sandbox = Sandbox::with_suite(&source);
    if let Some(book) = book {
        sandbox.replace("suite/suite.yaml", ", zh, mixed", "");
        sandbox.write("suite/templates/en.yaml", book);
    }
    let succeeds = |arguments: &str, may_fail: bool| {
        let Output { status, stderr, .. } = sandbox.run(arguments);
        let is_orderly =
            status == Some(0) || may_fail && status == Some(1) && !stderr.contains("internal error");
        assert!(is_orderly, "seed {seed}, `{arguments}`: {status:?}\n{stderr}\n{source}");
        status == Some(0)
    };
    if !succeeds("check suite", true) {
        return Fate::Refused;
    }
    if !succeeds(&format!("generate suite --count 6 --steps 8 --jobs 1 --seed {seed} --out out"), true) {
        return Fate::Stopped;
    }
    succeeds("verify out", false);
    succeeds("coverage out", false);
    Fate::Verified
}

/// The same program with the body of each operation in a tool, which the operation only calls.
fn behind_tools(source: &str, book: &str) -> (String, String) {
    let mut book = format!("{book}tools:\n");
    let mut lines = Vec::new();
    for line in source.lines() {
        let Some((header, body)) = line.strip_prefix("op ").and_then(|rest| rest.split_once(" {")) else {
            lines.push(line.to_string());
            continue;
        };
        let (name, _) = header.split_once('(').unwrap();
        let params =
            ["by", "p0", "p1", "p2"].into_iter().filter(|param| header.contains(&format!("{param}: ")));
        let call = format!("do_{name}({})", Vec::from_iter(params).join(", "));
        let keyword = if header.contains("->") { "return " } else { "" };
        lines.push(format!("op {header} {{ {keyword}{call} }}\ntool do_{header} {{{body}"));
        book += &format!("  do_{name}: Does it.\n");
    }
    (lines.join("\n"), book)
}

#[test]
fn the_reference_solutions_of_random_programs_pass() {
    let mut verified = 0;
    let mut refusals = String::new();
    for seed in seeds(0..14) {
        let Program { source, book: Some(book) } = Program::random(seed, false) else { continue };
        let (source, book) = behind_tools(&source, &book);
        let sandbox = Sandbox::with_suite(&source);
        sandbox.replace("suite/suite.yaml", ", zh, mixed", "");
        sandbox.write("suite/templates/en.yaml", book);
        let output = sandbox.run("generate suite --deliver tools --count 6 --steps 8 --jobs 1 --out out");
        if output.status == Some(0) {
            sandbox.ok("verify out");
            verified += 1;
        } else {
            refusals += &format!("seed {seed}: {}", output.with_status(1).stderr);
        }
    }
    assert!(verified >= 5 && !refusals.contains("internal error"), "{verified} were verified\n{refusals}");
}

/// The percentage of the programs with each fate.
fn shares(seeds: Range<u64>, has_slip: bool) -> impl Fn(Fate) -> usize {
    let fates: Vec<Fate> = seeds.map(|seed| fate(seed, has_slip)).collect();
    move |wanted| 100 * fates.iter().filter(|fate| **fate == wanted).count() / fates.len()
}

#[test]
fn programs_that_are_meant_to_be_well_typed_generate_and_verify() {
    let verified = shares(seeds(0..40), false)(Fate::Verified);
    assert!(verified >= 75, "only {verified}% were verified");
}

/// Found by these tests: the check of the wording took the two for one step with two effects.
#[test]
fn a_list_and_an_unordered_set_can_stand_in_one_contract() {
    let sandbox = Sandbox::with_suite(
        r#"contract both { state { one: list<text> = [], other: set<text> unordered = [] } }
        scenario first { family plain; set other = ["a"] then ["c", "b"] }"#,
    );
    sandbox.ok("build suite --out out");
    assert_eq!(sandbox.rows("out")[0]["expected_state"]["other"], serde_json::json!(["c", "b"]));
}

#[test]
fn a_near_miss_is_refused_or_else_does_no_harm() {
    let share = shares(seeds(1000..1080), true);
    let (refused, verified) = (share(Fate::Refused), share(Fate::Verified));
    assert!(refused >= 30 && verified >= 15, "{refused}% were refused, and {verified}% verified");
}
