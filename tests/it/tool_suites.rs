//! The shipped suites with tools, held against their independent models.

mod agents;
mod drawn;

use std::sync::LazyLock;

use scenc::{Item, Release, Rules};
use serde_json::{Value, json};

use crate::models::tables::{in_one_order, rows};
use crate::models::{self, reservation_desk, shop};
use crate::support::{Sandbox, text};

const COUNT: usize = 200;

static DESK: LazyLock<Sample> = LazyLock::new(|| {
    use reservation_desk::{call, calls_between, take};
    Sample::draw("reservation-desk", Model { take, call, calls_between })
});
static SHOP: LazyLock<Sample> = LazyLock::new(|| {
    use shop::{call, calls_between, take};
    Sample::draw("shop", Model { take, call, calls_between })
});

type Calls = Vec<(&'static str, Value)>;

struct Model {
    /// Takes a step, with a mistake or `""`, and gives its result.
    take: fn(&mut Value, &Value, &str) -> Option<Value>,
    /// Runs a tool.
    call: fn(&mut Value, &str, &Value) -> Value,
    /// Calls that turn one state into another.
    calls_between: fn(&Value, &Value) -> Calls,
}

/// Generated scenarios at default settings, and the written ones, in English.
struct Sample {
    suite: &'static str,
    model: Model,
    rules: Rules,
    drawn: Vec<Case>,
    written: Vec<Case>,
    /// What `coverage --json` says of the generated ones.
    coverage: Value,
}

struct Case {
    item: Item,
    initial: Value,
    steps: Vec<Value>,
    /// The reference solution. There is a turn for each step.
    turns: Vec<Value>,
}

impl Sample {
    fn draw(suite: &'static str, model: Model) -> Sample {
        let sandbox = Sandbox::new();
        let output =
            sandbox.ok(&format!("generate {suite} --count {COUNT} --lang en --format jsonl --out drawn"));
        assert!(!output.stderr.contains("warning"), "{}", output.stderr);
        sandbox.ok(&format!("build {suite} --deny-warnings --lang en --out written"));
        assert_eq!(models::agree(&sandbox, "drawn", suite), COUNT);
        assert_eq!(models::agree(&sandbox, "written", suite), 16);
        Sample {
            suite,
            model,
            rules: Release::open(sandbox.path("drawn")).unwrap().rules().unwrap(),
            drawn: cases_in(&sandbox, "drawn"),
            written: cases_in(&sandbox, "written"),
            coverage: sandbox.ok("coverage drawn --json").json(),
        }
    }

    fn cases(&self) -> impl Iterator<Item = &Case> {
        self.written.iter().chain(&self.drawn)
    }
}

fn samples() -> [&'static Sample; 2] {
    [&DESK, &SHOP]
}

fn cases_in(sandbox: &Sandbox, release: &str) -> Vec<Case> {
    let items = Release::open(sandbox.path(release)).unwrap().items().unwrap().map(Result::unwrap);
    let lines = sandbox.jsonl(&format!("{release}/cases.jsonl"));
    let case = |(item, line): (Item, Value)| {
        assert_eq!(line["pair_id"], item.pair_id);
        assert!(line["idle"].is_null(), "{} is idle", item.id);
        let initial = parsed(&item.initial_state);
        Case { item, initial, steps: rows(&line["steps"]).to_vec(), turns: rows(&line["turns"]).to_vec() }
    };
    items.zip(lines).map(case).collect()
}

fn parsed(json: &str) -> Value {
    serde_json::from_str(json).unwrap()
}

fn reply_with(result: Option<Value>) -> Value {
    result.map_or(json!({}), |result| json!({"result": result}))
}

#[test]
fn the_reference_calls_leave_the_models_state_after_every_turn() {
    for sample in samples() {
        for case in sample.cases() {
            let id = &case.item.id;
            assert_eq!(case.turns.len(), case.steps.len(), "{id}");
            let mut modelled = case.initial.clone();
            for (step, turn) in case.steps.iter().zip(&case.turns) {
                let mut called = modelled.clone();
                let result = (sample.model.take)(&mut modelled, step, "");
                let is_event = result.is_none();
                assert_eq!(parsed(text(&turn["reply"])), reply_with(result), "{id}: {step}");
                let calls = rows(&turn["calls"]);
                assert!(calls.len() <= if is_event { 0 } else { 6 }, "{id}: {turn}");
                for call in calls {
                    let result = (sample.model.call)(&mut called, text(&call["name"]), &call["arguments"]);
                    assert_eq!(in_one_order(&call["result"]), in_one_order(&result), "{id}: {call}");
                }
                assert!(is_event || in_one_order(&called) == in_one_order(&modelled), "{id}: {turn}");
            }
        }
    }
}

#[test]
fn every_phrasing_is_proved_and_nothing_warns() {
    let report = Sandbox::new().ok("check reservation-desk shop --deny-warnings --json").json();
    for suite in ["reservation-desk", "shop"] {
        let phrasings = &report["phrasings"][suite];
        assert!(phrasings["proved"].as_u64().unwrap() > 30, "{phrasings}");
        assert!(phrasings["tested"] == 0 && phrasings["untested"] == 0, "{phrasings}");
    }
}

#[test]
fn the_rules_speak_of_tools_or_of_an_initial_state_as_the_delivery_requires() {
    let sandbox = Sandbox::new();
    for suite in ["reservation-desk", "shop"] {
        for deliver in ["prompt", "turns", "tools"] {
            let release = format!("{suite}-{deliver}");
            sandbox.ok(&format!("build {suite} --deliver {deliver} --deny-warnings --out {release}"));
            for row in sandbox.rows(&release) {
                let preamble = text(&row["preamble"]);
                let has_any = |words: &[&str]| words.iter().any(|word| preamble.contains(word));
                assert_eq!(has_any(&["tool", "工具"]), deliver == "tools", "{preamble}");
                let starts = ["starting from the initial state", "从初始状态出发", "从 initial state 开始"];
                assert_eq!(has_any(&starts), deliver != "tools", "{preamble}");
            }
        }
    }
}
