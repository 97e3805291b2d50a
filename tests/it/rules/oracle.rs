//! Random programs give the same answers, and stop at the same steps, as in an evaluator that
//! shares no code with the compiler.
//!
//! `SCENC_PROGRAMS=FROM..TO` tries other seeds than those of the ordinary run.

mod draw;
mod program;
mod run;

use serde_json::Value;

use super::suite;
use crate::support::{Dice, seeds, text};
use program::{Expr, Program, SMALL};
use run::{Run, Stop};

const SCENARIOS: usize = 3;
const ATTEMPTS: usize = 10;

/// Scenarios as source, with what the oracle expects of each.
#[derive(Default)]
struct Expected {
    finishing: String,
    answers: Vec<Value>,
    stopping: String,
    /// Each at the scenario's last step, whose number this is.
    stops: Vec<(Stop, usize)>,
    steps: usize,
}

fn scenario(name: &str, steps: &[String]) -> String {
    format!("scenario {name} {{\nfamily random\n{}\n}}\n", steps.join("\n"))
}

/// A step that stops the run ends a scenario of its own, and the run goes on without it.
fn expect(program: &Program, edition: u8, seed: u64) -> Expected {
    let mut dice = Dice(!seed);
    let mut expected = Expected::default();
    let operations: Vec<&String> =
        program.routines.iter().filter(|routine| routine.is_operation).map(|routine| &routine.name).collect();
    let start = Run::start(program, edition).unwrap();
    for _ in 0..SCENARIOS {
        let mut run = start.clone();
        let mut steps = Vec::new();
        for _ in 0..ATTEMPTS {
            let u = Expr::Int(dice.below(40) as i64 - 5);
            let v = Expr::Int(dice.below(SMALL as usize) as i64);
            let step = Expr::Call(dice.pick(&operations).clone(), vec![("u", u), ("v", v)]);
            steps.push(step.to_string());
            match run.after(&step) {
                Ok(next) => run = next,
                Err(Stop::TooLong) => drop(steps.pop()),
                Err(stop) => {
                    expected.stopping += &scenario(&format!("stops{}", expected.stops.len()), &steps);
                    expected.stops.push((stop, steps.len()));
                    steps.pop();
                }
            }
        }
        if !steps.is_empty() {
            expected.finishing += &scenario(&format!("finishes{}", expected.answers.len()), &steps);
            expected.answers.push(run.answer());
            expected.steps += steps.len();
        }
    }
    expected
}

fn compare(program: &Program, edition: u8, expected: &Expected, seed: u64) {
    let source = format!("{program}{}", expected.finishing);
    let sandbox = suite(edition, &source);
    if !expected.answers.is_empty() {
        let output = sandbox.run("build suite --out release");
        assert_eq!(output.status, Some(0), "seed {seed}\n{}\n{source}", output.stderr);
        let rows = sandbox.rows("release");
        let answers: Vec<&Value> = rows.iter().map(|row| &row["expected_state"]).collect();
        assert_eq!(answers, Vec::from_iter(&expected.answers), "seed {seed}\n{source}");
    }
    if !expected.stops.is_empty() {
        let source = format!("{program}{}", expected.stopping);
        sandbox.write("suite/main.scn", &source);
        let report = sandbox.run("check suite --json").json();
        let stop = |diagnostic: &Value| {
            let message = text(&diagnostic["message"]);
            let kind = if message.starts_with("the invariant") { Stop::Invariant } else { Stop::Fault };
            assert!(!message.contains("internal error"), "seed {seed}: {message}\n{source}");
            (kind, message.rsplit(", in ").next().unwrap().to_string())
        };
        let found: Vec<_> = report["diagnostics"].as_array().unwrap().iter().map(stop).collect();
        let stops = expected.stops.iter().enumerate();
        let wanted: Vec<_> =
            stops.map(|(at, (kind, step))| (*kind, format!("step {step} of `stops{at}`"))).collect();
        assert_eq!(found, wanted, "seed {seed}\n{report:#}\n{source}");
    }
}

fn compare_programs(edition: u8) {
    let mut steps = 0;
    let mut stops = Vec::new();
    for seed in seeds(0..48) {
        let program = draw::program(seed);
        let expected = expect(&program, edition, seed);
        compare(&program, edition, &expected, seed);
        steps += expected.steps;
        stops.extend(expected.stops.iter().map(|(kind, _)| *kind));
    }
    let broken = stops.iter().filter(|kind| **kind == Stop::Invariant).count();
    let counts = format!("{steps} steps ran and {} stopped, {broken} at an invariant", stops.len());
    println!("{counts}");
    assert!(steps > stops.len() / 2 && stops.len() > steps / 10 && broken > steps / 50, "{counts}");
}

#[test]
fn edition_1_agrees_with_the_oracle() {
    compare_programs(1);
}

#[test]
fn edition_2_agrees_with_the_oracle() {
    compare_programs(2);
}
