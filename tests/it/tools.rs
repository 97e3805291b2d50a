//! What makes a task with tools sound: its reference solution, its questions, and that it needs work.

use serde_json::{Value, json};

use crate::episodes::bank;
use crate::support::{Sandbox, assert_holds, text};

/// The names of the calls in each turn of a case.
fn calls_of(case: &Value) -> Vec<Vec<&str>> {
    let turns = case["turns"].as_array().unwrap().iter();
    turns
        .map(|turn| turn["calls"].as_array().unwrap().iter().map(|call| text(&call["name"])).collect())
        .collect()
}

fn with_scenario(steps: &str) -> Sandbox {
    let sandbox = bank();
    let initial = r#"initial { accounts: [{ owner: "cy", balance: 1, note: null }] }"#;
    sandbox.write("suite/more.scn", format!("scenario more {{ family f; {initial}; {steps} }}"));
    sandbox
}

#[test]
fn the_reference_has_the_operations_own_calls_with_no_look_repeated() {
    let sandbox = bank();
    sandbox.ok("build suite --out release --deny-warnings");
    let case = &sandbox.jsonl("release/cases.jsonl")[0];
    let expected: [&[&str]; 6] = [
        &["list_accounts", "put", "write_to"],
        &[],
        &["list_accounts", "balance_of", "transfer"],
        &["list_accounts", "balance_of"],
        &["delete"],
        &["list_accounts"],
    ];
    assert_eq!(calls_of(case), expected);
    assert_eq!(
        case["turns"][2]["calls"][1],
        json!({"name": "balance_of", "arguments": {"owner": "ann"}, "result": 5})
    );
}

#[test]
fn a_reference_that_passes_the_bound_is_an_error() {
    let sandbox = bank();
    sandbox.replace("suite/suite.yaml", "deliver: tools", "deliver: tools\ncalls_per_turn: 2");
    sandbox.refused("check suite", &["3 calls in turn 1 of `story`", "raise `calls_per_turn`"]);
}

#[test]
fn a_mistake_does_not_reach_into_a_tool() {
    let sandbox = bank();
    // If `transfer` misread `covers` too, it would refuse to empty an account, and the mistake could not run.
    let blind = "op pay(payer: Owner, payee: Owner, amount: int(1..20)) -> Outcome {
        if balance_of(payer) < amount { return PAID }
        transfer(payer, payee, amount)
        delete(payee)
        return PAID
    }";
    let misread = "fn covers(balance: int, amount: int) -> bool = balance > amount";
    sandbox.replace("suite/main.scn", misread, &format!("{misread}\n{blind}"));
    sandbox.replace("suite/main.scn", "  pay(\"ann\", \"bo\", 1)\n", "");
    assert_eq!(sandbox.ok("coverage suite --json").json()["unexposed_mistakes"], json!([]));
}

#[test]
fn a_written_task_that_needs_no_change_is_flagged() {
    let sandbox = with_scenario(r#"open("cy"); night(); close("ann")"#);
    let built = sandbox.ok("build suite --out release");
    assert_holds(&built.stderr, &["refuses everything, can pass `more`", "idle-task"]);
    let idle: Vec<_> =
        sandbox.jsonl("release/cases.jsonl").into_iter().filter(|case| case["idle"] == true).collect();
    assert_eq!((idle.len(), &idle[0]["pair_id"]), (1, &json!("more")));
    assert_eq!(sandbox.ok("coverage suite --json").json()["passed_by_doing_nothing"], json!(["more"]));

    // Each turn is judged, so a change counts even if a later one undoes it.
    let undone = with_scenario(r#"open("bo"); close("bo")"#);
    undone.replace("suite/main.scn", "    if sends_letter() { write_to(owner) }\n", "");
    undone.ok("check suite --deny-warnings");
    // Within one turn it does not.
    let built = undone.ok("build suite --steps-per-turn 2 --out release");
    assert_holds(&built.stderr, &["refuses everything, can pass `more`"]);
    assert_eq!(undone.ok("coverage release --json").json()["passed_by_doing_nothing"], json!(["more"]));
    undone.ok("verify release");
}

#[test]
fn no_generated_task_is_idle_however_many_steps_share_a_turn() {
    let source = "contract lamps {
      state { lit: set<int> unordered = [], day: int = 0 }
      tool light(lamp: int) { add lit lamp }
      tool dim(lamp: int) { remove lit lamp }
      op on(lamp: int(1..3)) { light(lamp) }
      op off(lamp: int(1..3)) { dim(lamp) }
      event night() { set day += 1 }
      generate { 2: on(any); 2: off(any); 1: night() }
    }";
    let sandbox = bank();
    sandbox.write("suite/main.scn", source);
    let book = "rules: {lamps: Switch the lamps as told.}
operations: {on: 'switch lamp {{ lamp }} on', off: 'switch lamp {{ lamp }} off', night: a day ends}
tools: {light: Lights a lamp., dim: Puts a lamp out.}";
    sandbox.write("suite/templates/en.yaml", book);
    let mut cases = Vec::new();
    for steps_per_turn in 1..=4 {
        sandbox.ok(&format!(
            "generate suite --count 40 --steps 4 --steps-per-turn {steps_per_turn} --out fresh"
        ));
        assert_eq!(sandbox.ok("coverage fresh --json").json()["passed_by_doing_nothing"], json!([]));
        let line = |row: Value| {
            let replies =
                vec![json!({"role": "assistant", "content": "{}"}); row["turns"].as_array().unwrap().len()];
            format!("{}\n", json!({"id": row["id"], "messages": replies}))
        };
        sandbox.write("lazy.jsonl", sandbox.rows("fresh").into_iter().map(line).collect::<String>());
        assert_eq!(sandbox.ok("score fresh lazy.jsonl --json").json()["passed"], 0);
        cases.push(Vec::from_iter(sandbox.rows("fresh").into_iter().map(|row| row["id"].clone())));
    }
    assert!(cases.iter().all(|ids| *ids == cases[0]));
}

#[test]
fn a_mistake_is_exposed_by_what_its_delivery_judges() {
    let sandbox = bank();
    // Only a reader who keeps the state can make it.
    let at_night = "mistake pays-interest breaks closing { event night() { for one in list_accounts() { set accounts[one.owner].balance += 1 } } }";
    sandbox.replace("suite/main.scn", "  generate {", &format!("{at_night}\n  generate {{"));
    // `keeps-one` gives wrong results and balances on the way, and their total is right.
    sandbox.replace("suite/main.scn", "  close(\"ann\")\n", "");
    for (deliver, exposed, line) in [
        ("prompt", json!(["pays-interest"]), "pays-interest: `answer` should be 15"),
        ("turns", json!(["keeps-one", "pays-interest"]), "pays-interest: goes wrong in turn 4"),
        ("tools", json!(["keeps-one", "no-letter"]), "keeps-one: goes wrong in turn 3"),
    ] {
        sandbox.ok(&format!("build suite --deliver {deliver} --out release"));
        assert_eq!(
            sandbox.ok("coverage release --json").json()["scenarios"][0]["exposes"],
            exposed,
            "{deliver}"
        );
        assert_holds(&sandbox.ok("show release story").stdout, &[line]);
    }
}

#[test]
fn a_release_with_tools_claims_no_baseline() {
    let sandbox = bank();
    for (deliver, has_baseline) in [("turns", true), ("tools", false)] {
        let said = sandbox.ok(&format!("generate suite --count 5 --deliver {deliver} --out fresh")).stderr;
        assert_eq!(said.contains("best baseline"), has_baseline, "{said}");
        assert_eq!(sandbox.read("fresh/README.md").contains("| Baseline | Passes |"), has_baseline);
    }
    assert_holds(&sandbox.read("fresh/README.md"), &["can pass none of the 5 scenarios"]);
}

#[test]
fn no_generated_task_is_idle() {
    let sandbox = bank();
    let full = r#"initial { accounts: [{ owner: who, balance: any, note: null } for who in ["ann", "bo"]] }
        pool balance = range(0, 20)
        3: open(any)"#;
    sandbox.replace("suite/main.scn", "3: open(any)", full);
    sandbox.ok("generate suite --count 100 --steps 2 --out fresh");
    for (row, steps) in sandbox.rows_with_steps("fresh") {
        let outcomes = row["expected_state"]["outcomes"].as_array().unwrap();
        let closes = steps.iter().any(|step| step["op"] == "close" && step["args"]["owner"] != "cy");
        assert!(
            closes || outcomes.iter().any(|outcome| outcome == "PAID" || outcome == "OPENED"),
            "{steps:?}"
        );
    }
    sandbox.replace(
        "suite/main.scn",
        "3: open(any)\n    4: pay(any, any, any)\n    1: close(any)",
        "1: open(\"ann\")",
    );
    sandbox.refused(
        "generate suite --count 1 --steps 2 --out none",
        &["refuses everything, would pass the candidates"],
    );
}

#[test]
fn where_no_tool_writes_a_task_must_need_a_look() {
    let source = r#"contract lookup {
      symbol Shelf
      enum Answer { YES, NO }
      state { given stock: map<Shelf, int> = { "a": 3, "b": 0 } }
      trace answers: Answer
      tool count(shelf: Shelf) -> int = stock[shelf]
      op has_any(shelf: Shelf) -> Answer = if count(shelf) > 0 { YES } else { NO }
      fn how_many(shelf: Shelf) -> int = count(shelf)
    }
    scenario always-no { family f; has_any("b"); has_any("b") }
    scenario both { family f; has_any("a"); has_any("b") }
    scenario number { family f; ask how_many("a") }"#;
    let sandbox = bank();
    sandbox.write("suite/main.scn", source);
    let book = "rules: {stock: A shelf with stock gives YES and any other NO.}
operations: {has_any: 'is anything on {{ shelf }}?'}
questions: {how_many: 'how many are on {{ shelf }}?'}
tools: {count: Counts.}";
    sandbox.write("suite/templates/en.yaml", book);
    assert_eq!(sandbox.ok("coverage suite --json").json()["passed_by_doing_nothing"][0], "always-no");
    let warnings = sandbox.ok("check suite").stderr;
    assert_eq!(warnings.matches("refuses everything").count(), 1, "{warnings}");
    assert_holds(&warnings, &["can pass `always-no`"]);
}

#[test]
fn a_question_must_read_what_a_tool_can_show() {
    let asking = |body: &str| {
        let sandbox = bank();
        sandbox.replace("suite/main.scn", "sum(account.balance for account in accounts)", body);
        sandbox
    };
    asking("len(list_accounts())").ok("check suite --deny-warnings");
    let hidden = asking("len(letters)").ok("check suite").stderr;
    assert_holds(&hidden, &["the question `total` reads `letters`", "unproved-question"]);

    let unseen = asking("spare");
    unseen.replace("suite/main.scn", "hidden letters", "given spare: int = 0\nhidden letters");
    unseen.refused(
        "build suite --out release",
        &["reads `spare`, which no tool shows", "tool get_spare() -> int = spare"],
    );
    unseen.ok("build suite --deliver turns --out release");
}

#[test]
fn a_contract_with_tools_needs_an_operation() {
    let sandbox = Sandbox::with_suite("contract c { state { n: int = 0 }\n tool get() -> int = n }");
    sandbox.refused("check suite", &["has tools, and no operation"]);
}

#[test]
fn tool_and_event_are_still_free_as_names() {
    let source = "contract c { state { tool: int = 0, event: int = 0 } }
        scenario tool { family event; set tool = 1; set event = 2; expect { tool: 1, event: 2 } }";
    Sandbox::with_suite(source).ok("check suite");
}

#[test]
fn a_scenario_with_no_step_is_one_closing_turn_and_no_task_for_tools() {
    let sandbox = with_scenario("remark hello");
    sandbox.replace("suite/templates/en.yaml", "questions:", "remarks: {hello: Good morning}\nquestions:");
    sandbox.refused("build suite --out release", &["`more` has no step for a model with tools"]);
    sandbox.ok("build suite --deliver turns --out release");
    sandbox.ok("verify release");
    let rows = sandbox.rows("release");
    let turns = rows.iter().find(|row| row["pair_id"] == "more").unwrap()["turns"].as_array().unwrap();
    assert_eq!(turns.len(), 1);
    assert_holds(text(&turns[0]), &["Initial state", "Good morning.\nThat was the last step."]);
}
