//! Suites, datasets and verdicts in memory, through the public Rust items.

use std::collections::BTreeSet;

use scenc::{Dataset, Drawing, Item, ReadMode, Split, Suite, Verdict};
use serde_json::{Value, json};

use crate::support::{Sandbox, assert_holds, sha256};

const LAMPS: &str = "contract lamps {
  enum Lamp { A, B, C } interchangeable
  state { given lit: set<Lamp> unordered = [] }
  op flip(lamp: Lamp) { if lit has lamp { remove lit lamp } else { add lit lamp } }
  fn is_lit(lamp: Lamp) -> bool = lit has lamp
}";

fn lamps(contract: &str) -> Result<Suite, scenc::Error> {
    let book = "rules: {flipping: Flipping a lamp lights it or puts it out.}
operations: {flip: 'flip lamp {{ lamp }}'}
questions: {is_lit: 'is lamp {{ lamp }} lit?'}";
    let settings = "{edition: 2, name: lamps, version: 1.0.0, licence: MIT, languages: [en]}";
    Suite::from_sources([("suite.yaml", settings), ("lamps.scn", contract), ("templates/en.yaml", book)])
}

fn drawing(seed: u128, steps: usize) -> Drawing {
    let mut drawing = Drawing::default();
    drawing.seed = seed;
    drawing.steps = Some(steps..=steps);
    drawing
}

fn items(dataset: &Dataset, count: u64) -> Vec<Item> {
    (0..count).map(|index| dataset.item(index).unwrap()).collect()
}

fn parsed(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

/// The lamps of the steps and the question, each numbered by where it first comes.
fn pattern(item: &Item) -> Vec<usize> {
    let steps = parsed(&item.steps);
    let lamps: Vec<&Value> = steps.as_array().unwrap().iter().map(|step| &step["args"]["lamp"]).collect();
    lamps.iter().map(|lamp| lamps.iter().position(|first| first == lamp).unwrap()).collect()
}

#[test]
fn each_split_is_balanced_and_has_problems_of_its_own() {
    let suite = lamps(LAMPS).unwrap();
    let [train, test] = [(1, Split::Train), (2, Split::Test)].map(|(seed, split)| {
        let items = items(&suite.dataset(&drawing(seed, 5), "en", split).unwrap(), 400);
        for item in &items {
            let lamps = pattern(item);
            let flips = lamps[..5].iter().filter(|lamp| **lamp == lamps[5]).count();
            assert_eq!(parsed(&item.expected_state), json!({"answer": flips % 2 == 1}));
        }
        let lit = items.iter().filter(|item| item.expected_state.contains("true")).count();
        assert!((195..=205).contains(&lit), "{lit} of 400 are true");
        items.iter().map(pattern).collect::<BTreeSet<_>>()
    });
    assert!(train.len() > 80 && test.len() > 5, "{} and {} problems", train.len(), test.len());
    assert!(train.is_disjoint(&test));
}

#[test]
fn a_space_with_no_problem_for_a_split_is_refused() {
    let suite = lamps(&LAMPS.replace("A, B, C", "A, B").replace(
        "  fn is_lit",
        "  generate {
    1: flip(A)
    1: ask is_lit(A)
  }
  fn is_lit",
    ))
    .unwrap();
    let outcomes = [Split::Train, Split::Test].map(|split| suite.dataset(&drawing(0, 1), "en", split).err());
    let errors: Vec<String> = outcomes.iter().flatten().map(ToString::to_string).collect();
    assert_eq!(errors.len(), 1, "the one problem belongs to one split");
    assert_holds(&errors[0], &["the space is too small"]);
}

#[test]
fn an_item_depends_on_neither_the_thread_nor_what_was_drawn_before() {
    let suite = Suite::load("patch-contracts").unwrap();
    let dataset = || suite.dataset(&drawing(3, 8), "zh", Split::Train).unwrap();
    let in_order = items(&dataset(), 40);
    let shared = dataset();
    std::thread::scope(|scope| {
        for first in 0..3 {
            let (shared, in_order) = (&shared, &in_order);
            scope.spawn(move || {
                for index in (first..40).rev() {
                    assert_eq!(shared.item(index as u64).unwrap(), in_order[index]);
                }
            });
        }
    });
}

/// People resume a run from a seed and an index, and report scores on a test split.
#[test]
fn the_items_of_each_split_stay_the_same() {
    let hashes =
        ["boxes@1.0.0", "ledger@1.0.0", "patch-contracts@1.0.0", "reservation-replay@1.0.0"].map(|name| {
            let suite = Suite::load(name).unwrap();
            let splits =
                [Split::Train, Split::Test].map(|split| suite.dataset(&drawing(1, 6), "en", split).unwrap());
            let prompts: String =
                splits.iter().flat_map(|split| items(split, 20)).map(|item| item.prompt).collect();
            sha256(prompts.as_bytes())[..16].to_string()
        });
    assert_eq!(hashes, ["93bdb4d3d1a9cb15", "0b6c8fd2085e0d16", "5ca03642672a462a", "2271aa79cf8173b7"]);
}

#[test]
fn the_rules_give_the_diagnosis_that_score_does() {
    for name in ["patch-contracts", "reservation-replay"] {
        let sandbox = Sandbox::new();
        let suite = Suite::load(name).unwrap();
        let release = suite.build(sandbox.path("release")).unwrap();
        let items: Vec<Item> = release.items().unwrap().map(Result::unwrap).collect();
        let cases = sandbox.jsonl("release/cases.jsonl");
        let reply = |at: usize| {
            let mut answer = parsed(&items[at].expected_state);
            let own_mistake = cases[at / 3]["mistakes"].as_object().and_then(|all| all.values().next());
            match (at % 3, own_mistake) {
                (0, _) => {}
                (1, Some(fields)) => {
                    answer.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone())
                }
                _ => answer = parsed(&items[(at + 3) % items.len()].expected_state),
            }
            answer.to_string()
        };
        let responses =
            items.iter().enumerate().map(|(at, item)| json!({"id": item.id, "response": reply(at)}));
        sandbox.write_jsonl("responses.jsonl", responses);
        let report = sandbox.ok("score release responses.jsonl --json").json();
        let mut failures = report["failures"].as_array().unwrap().iter();
        let [of_suite, of_release] = [suite.rules(), release.rules().unwrap()];
        for (at, item) in items.iter().enumerate() {
            let diagnosis = of_suite.judge(item, &reply(at), ReadMode::Strict).unwrap();
            assert_eq!(diagnosis, of_release.judge(item, &reply(at), ReadMode::Strict).unwrap());
            assert_eq!(json!(diagnosis.verdict), report["results"][at]["verdict"]);
            if diagnosis.verdict != Verdict::Pass {
                let failure = failures.next().unwrap();
                let scored = ["problem", "path", "step", "mistakes"].map(|key| &failure[key]);
                assert_eq!(
                    json!(scored),
                    json!([diagnosis.problem, diagnosis.path, diagnosis.step, diagnosis.mistakes])
                );
            }
        }
    }
}

#[test]
fn an_item_of_other_rules_is_an_error() {
    let suite = lamps(LAMPS).unwrap();
    let item = suite.dataset(&drawing(0, 4), "en", Split::Train).unwrap().item(0).unwrap();
    let opposite = lamps(&LAMPS.replace("= lit has", "= lit lacks")).unwrap();
    let error = opposite.rules().judge(&item, &item.expected_state, ReadMode::Strict).unwrap_err();
    assert_holds(&error.to_string(), &["its steps do not give its `expected_state`"]);
}

#[test]
fn a_fault_in_sources_names_its_file_and_line() {
    let error = lamps(&LAMPS.replace("add lit", "add lt")).err().unwrap();
    assert_holds(&error.to_string(), &["lamps.scn:4", "`lit`"]);
    let error = Suite::from_sources([("lamps.scn", LAMPS)]).err().unwrap();
    assert_holds(&error.to_string(), &["no `suite.yaml`"]);
}
