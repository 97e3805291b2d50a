//! `shrink`, against mocks on loopback that read only the prompt.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::models::{reservation, sorted};
use crate::run::mock::{Answer, Call, Mock, fails, says};
use crate::support::{Output, SUITE_YAML, Sandbox, assert_holds, text};

fn prompt_of(call: &Call) -> &str {
    text(&call.body["messages"][0]["content"])
}

/// The numbered lines after the initial state, without their numbers.
fn sentences(prompt: &str) -> Vec<&str> {
    let last_list = &prompt[prompt.rfind("\n1. ").map_or(0, |at| at + 1)..];
    last_list
        .lines()
        .filter_map(|line| line.split_once(". "))
        .filter(|(number, _)| number.parse::<u32>().is_ok())
        .map(|(_, sentence)| sentence)
        .collect()
}

fn initial_state(prompt: &str) -> Value {
    let state =
        prompt.lines().rev().find_map(|line| serde_json::from_str::<Value>(&line[line.find('{')?..]).ok());
    state.unwrap()
}

fn shrink(sandbox: &Sandbox, arguments: &str, mock: &Mock) -> Output {
    sandbox.run(&format!("shrink {arguments} --base-url {} --model m --backoff 0.001 --retries 1", mock.url))
}

/// Pastes the source into the suite, and gives its row and steps as a release then has them.
fn rebuilt(sandbox: &Sandbox, suite: &str, source: &str, language: &str) -> (Value, Vec<Value>) {
    sandbox.write(&format!("{suite}/shrunk.scn"), source);
    sandbox.ok(&format!("build {suite} --out rebuilt"));
    std::fs::remove_file(sandbox.path(&format!("{suite}/shrunk.scn"))).unwrap();
    let id = format!("{}-{language}", source.split(' ').nth(1).unwrap());
    sandbox.rows_with_steps("rebuilt").into_iter().find(|(row, _)| row["id"] == id).unwrap()
}

fn printed_prompt(source: &str) -> String {
    let comment = source.split_once(") ---\n").unwrap().1.split_once("\n//\n// --- answer").unwrap().0;
    comment.lines().map(|line| line.strip_prefix("// ").unwrap_or_default()).collect::<Vec<_>>().join("\n")
}

#[test]
fn each_declared_mistake_in_forty_steps_shrinks_to_four() {
    let sandbox = Sandbox::new();
    sandbox.ok("new suite --from reservation-replay");
    sandbox.ok("generate suite --count 30 --steps 40 --out release");
    let rows = sandbox.rows_with_steps("release");
    let coverage = sandbox.ok("coverage release --json").json();
    let mistakes =
        coverage["mistakes"].as_array().unwrap().iter().map(|mistake| text(&mistake["name"]).to_string());
    for (mistake, language) in mistakes.zip(["en", "zh", "mixed"].into_iter().cycle()) {
        let is_failed = |(row, steps): &&(Value, Vec<Value>)| {
            let answer = reservation::mistaken(&row["initial_state"], steps, &mistake);
            row["instruction_language"] == language
                && sorted(&answer, &["bookings"]) != sorted(&row["expected_state"], &["bookings"])
        };
        let (row, steps) = rows.iter().find(is_failed).unwrap();
        // The mock knows only the row's own sentences, so a reworded step could never be kept.
        let known: BTreeMap<String, Value> = sentences(text(&row["prompt"]))
            .into_iter()
            .map(String::from)
            .zip(steps.iter().cloned())
            .collect();
        let name = mistake.clone();
        let mock = Mock::start(Vec::new(), move |call, _| {
            let prompt = prompt_of(call);
            let steps: Option<Vec<Value>> =
                sentences(prompt).iter().map(|one| known.get(*one).cloned()).collect();
            says(&steps.map_or("What?".into(), |steps| {
                reservation::mistaken(&initial_state(prompt), &steps, &name).to_string()
            }))
        });
        let output = shrink(&sandbox, &format!("suite release {}", text(&row["id"])), &mock).with_status(0);
        let calls = mock.calls();
        assert!(calls.len() < 50, "{mistake}: {} calls", calls.len());
        assert_holds(&output.stderr, &["from 40 steps to ", &format!("in {} calls", calls.len())]);
        assert_holds(&output.stdout, &[&format!("{mistake} (rule "), "// --- reply ---"]);
        let (small, steps) = rebuilt(&sandbox, "suite", &output.stdout, language);
        assert!(text(&small["id"]).starts_with(&format!("{}-shrunk", text(&row["pair_id"]))));
        assert!(steps.len() <= 4, "{}", output.stdout);
        assert_eq!(printed_prompt(&output.stdout), small["prompt"]);
        assert!(calls.iter().any(|call| prompt_of(call) == small["prompt"]));
    }
}

const TALLY: &str = r#"
contract tally {
  symbol Name
  state { total: int = 0, seen: list<Name> = [] }
  op count(by: int) { set total = total + by }
  op greet(names: list<Name>) { for name in names { add seen name } }
  op check(at: int) { require total == at }
  op halve() { set total = total / 2 }
  mistake halving-skipped breaks halves { op halve() {} }
}
"#;

const TALLY_BOOK: &str = r#"
rules: {halves: Halving rounds down.}
operations:
  count: ["add {{ by }}", "count up by {{ by }}"]
  greet: "greet {{ names }}"
  check: "see that the total is {{ at }}"
  halve: [halve the total, {name: slash, on_request: true, text: slash the total in two}]
"#;

fn tally(edition: u32, scenario: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let settings =
        SUITE_YAML.replace("edition: 1", &format!("edition: {edition}")).replace(", zh, mixed", "");
    sandbox.write("suite/suite.yaml", settings);
    sandbox.write("suite/main.scn", format!("{TALLY}scenario long {{\n family f\n{scenario}\n}}"));
    sandbox.write("suite/templates/en.yaml", TALLY_BOOK);
    sandbox.ok("build suite --out release");
    sandbox
}

/// Reads any prompt of the tally suite. `misreads` names the sentences that it skips.
fn tally_model(prompt: &str, misreads: impl Fn(&str) -> bool) -> String {
    let mut state = initial_state(prompt);
    for sentence in sentences(prompt).into_iter().filter(|sentence| !misreads(sentence)) {
        let total = state["total"].as_i64().unwrap();
        let last_word = sentence.trim_end_matches('.').rsplit(' ').next().unwrap();
        match sentence.split(' ').next().unwrap() {
            "Add" | "Count" | "Put" => state["total"] = json!(total + last_word.parse::<i64>().unwrap()),
            "Halve" | "Slash" => state["total"] = json!(total.div_euclid(2)),
            "Greet" => {
                let names = sentence.split('"').skip(1).step_by(2).map(Value::from);
                state["seen"].as_array_mut().unwrap().extend(names);
            }
            _ => {}
        }
    }
    state.to_string()
}

fn skipping(word: &'static str) -> Mock {
    Mock::start(Vec::new(), move |call, _| {
        says(&tally_model(prompt_of(call), |sentence| sentence.contains(word)))
    })
}

#[test]
fn a_failure_that_no_mistake_explains_shrinks_too_and_lists_get_shorter() {
    let counts: String = (1..=38).map(|by| format!("count({by})\n")).collect();
    for edition in [1, 2] {
        let steps = format!(
            "initial {{ total: 3, seen: [\"al\"] }}\n{counts}greet([\"bo\", \"zed\", \"cy\"])\nhalve()"
        );
        let sandbox = tally(edition, &steps);
        let mock = skipping("zed");
        let output = shrink(&sandbox, "suite release long-en", &mock).with_status(0);
        assert_holds(&output.stdout, &["{\n  family f\n  greet([\"zed\"])\n}\n", "mistakes that fit: none"]);
        assert!(mock.calls().len() < 30);
        assert_eq!(
            rebuilt(&sandbox, "suite", &output.stdout, "en").0["prompt"],
            printed_prompt(&output.stdout)
        );
    }
}

#[test]
fn a_step_keeps_its_own_wording_and_every_prompt_is_of_a_valid_scenario() {
    let steps = "count(1)\ncount(7) say { en: \"put on {{ by }}\" }\ncheck(8)\nhalve() @slash\ncheck(4)\ncount(2)\nexpect { total: 6 }";
    let sandbox = tally(1, steps);
    let mock = skipping("Slash");
    let output = shrink(&sandbox, "suite release long", &mock).with_status(0);
    assert_holds(
        &output.stdout,
        &["  halve() @slash\n}", "2. Slash the total in two.", "halving-skipped (rule halves)"],
    );
    assert_eq!(rebuilt(&sandbox, "suite", &output.stdout, "en").0["prompt"], printed_prompt(&output.stdout));
    for call in mock.calls() {
        let prompt = prompt_of(&call);
        assert!(!prompt.contains("is 8") || prompt.contains("2. Put on 7."), "{prompt}");
    }

    let output = shrink(&sandbox, "suite release long-en", &skipping("Put on")).with_status(0);
    assert_holds(&output.stdout, &["f\n  count(7) say { en: \"put on {{ by }}\" }\n}"]);
}

#[test]
fn a_value_changes_where_that_lets_a_step_go() {
    let sandbox = Sandbox::new();
    sandbox.write("suite/suite.yaml", SUITE_YAML.replace(", zh, mixed", ""));
    // Each step names the total that it starts from, so none can simply be deleted.
    let contract = "contract chain { state { total: int = 0, seen: list<text> = [] }
        op count(from: int, by: int) { require total == from; set total = total + by }
        op halve(from: int) { require total == from; set total = total / 2 }
        mistake halving-skipped breaks halves { op halve(from: int) {} } }";
    let steps = "count(0, 3); count(3, 4); count(7, 5); count(12, 8); count(20, 6); halve(26)";
    sandbox.write("suite/main.scn", format!("{contract}\nscenario long {{ family f; {steps} }}"));
    let book = "rules: {halves: Halving rounds down.}\n\
        operations: {count: 'count from {{ from }} by {{ by }}', halve: 'halve the total of {{ from }}'}";
    sandbox.write("suite/templates/en.yaml", book);
    sandbox.ok("build suite --out release");
    let output = shrink(&sandbox, "suite release long-en", &skipping("Halve")).with_status(0);
    assert_holds(&output.stderr, &["from 6 steps to 4,"]);
    rebuilt(&sandbox, "suite", &output.stdout, "en");
}

#[test]
fn a_variant_and_a_branch_shrink() {
    let source = "contract c { symbol Tag\n state { n: int = 0, tags: set<Tag> = [] } }
        scenario s { family f; set n = 4 then 2; if n > 1 { add tags \"ant\"; set n = 77 then 5 } else { clear tags } }";
    let sandbox = Sandbox::with_suite(source);
    sandbox.ok("vary suite --transform rename --count 1 --out release");
    let rows = sandbox.rows("release");
    let variant =
        rows.iter().find(|row| row["transform"] == "rename" && row["instruction_language"] == "zh").unwrap();
    // It is wrong wherever it sees 77, and elsewhere it does not answer in JSON.
    let mock = Mock::start(Vec::new(), |call, _| {
        says(if prompt_of(call).contains("77") { r#"{"n": -1, "tags": []}"# } else { "Hm." })
    });
    let output = shrink(&sandbox, &format!("suite release {}", text(&variant["id"])), &mock).with_status(0);
    assert_holds(&output.stdout, &["{\n  family f\n  set n = 77\n}\n", "--- prompt (zh) ---"]);
}

#[test]
fn a_row_that_stays_whole_says_so_and_names_its_own_mistake() {
    let sandbox = tally(2, "count(1)\ncount(2)\nmistake stops-early { total: 1 }");
    let output = shrink(&sandbox, "suite release long-en --budget 1", &skipping("2")).with_status(0);
    assert_holds(&output.stdout, &["mistakes that fit: stops-early\n", "this is the whole row"]);
}

#[test]
fn the_budget_and_the_reading_hold() {
    let counts: String = (1..=30).map(|by| format!("count({by})\n")).collect();
    let sandbox = tally(2, &format!("{counts}greet([\"zed\"])\n{counts}"));
    let mock = skipping("zed");
    let output = shrink(&sandbox, "suite release long-en --budget 3", &mock).with_status(0);
    assert_eq!(mock.calls().len(), 3);
    assert_holds(&output.stderr, &["the budget is spent"]);
    assert_eq!(rebuilt(&sandbox, "suite", &output.stdout, "en").1.len(), 31);

    let thinker = Mock::start(Vec::new(), |call, _| {
        says(&format!("<think>\r{{}}</think>{}", tally_model(prompt_of(call), |_| false)))
    });
    let output = shrink(&sandbox, "suite release long-en", &thinker).with_status(0);
    assert_holds(&output.stdout, &["verdict: [parse] a reasoning block"]);
    assert_eq!(rebuilt(&sandbox, "suite", &output.stdout, "en").1.len(), 1);
    let output = shrink(&sandbox, "suite release long-en --read final", &thinker).with_status(1);
    assert_holds(&output.stderr, &["answers `long-en` rightly"]);
}

#[test]
fn a_failed_call_is_never_taken_for_the_model_s_failure() {
    let sandbox = tally(1, "count(1)\ncount(2)\ngreet([\"zed\"])\ncount(3)");
    let after_the_first = |fault: fn() -> Answer| {
        Mock::start(Vec::new(), move |call, _| {
            if call.earlier == 0 {
                says(&tally_model(prompt_of(call), |one| one.contains("zed")))
            } else {
                fault()
            }
        })
    };
    let output = shrink(&sandbox, "suite release long-en", &after_the_first(|| fails(500, &[], "down")))
        .with_status(0);
    assert_holds(&output.stderr, &["from 4 steps to 4,", "warning:", "HTTP 500: down"]);
    let output =
        shrink(&sandbox, "suite release long-en", &after_the_first(|| fails(401, &[], "key"))).with_status(1);
    assert_holds(&output.stdout, &["scenario long-shrunk"]);
    assert_holds(&output.stderr, &["HTTP 401"]);
    let down = Mock::start(Vec::new(), |_, _| fails(500, &[], "down"));
    let output = shrink(&sandbox, "suite release long-en", &down).with_status(1);
    assert_eq!(output.stdout, "");
    assert_holds(&output.stderr, &["not the model's failure"]);
}

#[test]
fn another_suite_or_an_unknown_row_is_refused_before_any_call() {
    let sandbox = tally(1, "count(1)\nhalve()");
    let mock = skipping("Halve");
    let refused =
        |arguments, part| assert_holds(&shrink(&sandbox, arguments, &mock).with_status(1).stderr, &[part]);
    refused("suite release lung-en", "no row `lung-en`");
    refused("ledger release long-en", "another contract");
    sandbox.replace("suite/templates/en.yaml", "halve the total", "halve it");
    refused("suite release long-en", "does not give `long-en` the prompt");
    assert!(mock.calls().is_empty());
}
