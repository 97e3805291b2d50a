//! A thousand generated scenarios of a shipped suite, with the means to replay them on its independent model.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::models;
use crate::support::Sandbox;

pub const COUNT: usize = 1000;

pub struct Sample {
    pub suite: &'static str,
    pub cases: Vec<Case>,
    /// What `coverage --json` says of them.
    pub coverage: Value,
}

#[derive(Clone)]
pub struct Case {
    suite: &'static str,
    pub initial: Value,
    pub steps: Vec<Value>,
    pub answer: Value,
}

impl Sample {
    pub fn draw(suite: &'static str, flags: &str) -> Sample {
        let sandbox = Sandbox::new();
        let output = sandbox
            .ok(&format!("generate {suite} --count {COUNT} {flags} --lang en --format jsonl --out drawn"));
        assert!(!output.stderr.contains("warning"), "{}", output.stderr);
        let rows = sandbox.rows_with_steps("drawn").into_iter();
        let cases: Vec<Case> = rows
            .map(|(row, steps)| Case {
                suite,
                initial: row["initial_state"].clone(),
                steps,
                answer: row["expected_state"].clone(),
            })
            .collect();
        assert_eq!(cases.len(), COUNT);
        assert!(cases.iter().all(|case| case.is_passed_by(&case.steps)));
        Sample { suite, cases, coverage: sandbox.ok("coverage drawn --json").json() }
    }

    /// The percentage of the scenarios of which this holds.
    pub fn share(&self, holds: impl Fn(&Case) -> bool) -> f64 {
        percent(self.cases.iter().map(holds))
    }

    /// Every step of every scenario, as the scenario and the step's position.
    pub fn steps(&self) -> impl Iterator<Item = (&Case, usize)> {
        self.cases.iter().flat_map(|case| (0..case.steps.len()).map(move |at| (case, at)))
    }
}

impl Case {
    /// The model's answer to these steps, from this scenario's initial state.
    pub fn replay(&self, steps: &[Value]) -> Value {
        models::answer(self.suite, &self.initial, steps)
    }

    pub fn with_initial(&self, initial: Value) -> Case {
        Case { initial, ..self.clone() }
    }

    pub fn before(&self, at: usize) -> Value {
        self.replay(&self.steps[..at])
    }

    pub fn is_passed_by(&self, steps: &[Value]) -> bool {
        models::is_same_answer(self.suite, &self.replay(steps), &self.answer)
    }

    pub fn without(&self, is_ignored: impl Fn(&Value) -> bool) -> Vec<Value> {
        self.steps.iter().filter(|step| !is_ignored(step)).cloned().collect()
    }

    /// The steps before the question, and the question.
    pub fn split_question(&self) -> (&[Value], &Value) {
        let (question, steps) = self.steps.split_last().unwrap();
        (steps, question)
    }

    pub fn has_step(&self, holds: impl Fn(usize) -> bool) -> bool {
        (0..self.steps.len()).any(holds)
    }
}

pub fn percent(outcomes: impl IntoIterator<Item = bool>) -> f64 {
    let outcomes: Vec<bool> = outcomes.into_iter().collect();
    assert!(!outcomes.is_empty(), "there is nothing to count");
    100.0 * outcomes.iter().filter(|outcome| **outcome).count() as f64 / outcomes.len() as f64
}

#[track_caller]
pub fn assert_between(what: &str, percent: f64, least: f64, most: f64) {
    assert!((least..=most).contains(&percent), "{what}: {percent:.1}% is not from {least}% to {most}%");
}

/// How many of the scenarios the best guess from this feature alone would pass, in percent.
pub fn best_guess<F: Ord>(sample: &Sample, feature: impl Fn(&Case) -> F) -> f64 {
    let mut counts: BTreeMap<F, BTreeMap<String, usize>> = BTreeMap::new();
    for case in &sample.cases {
        *counts.entry(feature(case)).or_default().entry(case.answer.to_string()).or_default() += 1;
    }
    let passed: usize = counts.values().filter_map(|answers| answers.values().max()).sum();
    100.0 * passed as f64 / sample.cases.len() as f64
}

pub fn items(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

pub fn int(value: &Value) -> i64 {
    value.as_i64().unwrap()
}
