//! `shrink` in each delivery.

use super::cloakroom::Attendant::{Careful, GivesASecondPeg};
use super::cloakroom::{bench_of, messages};
use crate::run::Bench;
use crate::run::mock::{Mock, fails, says};
use crate::support::{Output, assert_holds, text};

/// Its seventh step exposes the mistake, and its eighth hides that from the state.
const LONG: &str = r#"scenario long {
  family f
  arrive("ann"); arrive("bob"); leave("ann"); arrive("cy"); leave("bob"); leave("eve")
  arrive("cy"); leave("cy"); arrive("di"); arrive("eve")
}"#;

fn shrink(bench: &Bench, mock: &Mock, flags: &str) -> Output {
    bench
        .sandbox
        .run(&format!("shrink suite release long-en --base-url {} --model m --retries 0 {flags}", mock.url))
}

#[test]
fn a_failed_episode_shrinks_to_source_that_gives_the_same_turns() {
    for flags in ["--deliver tools", "--deliver turns"] {
        let bench = bench_of(LONG, flags);
        let mock = bench.serve(|call, _| GivesASecondPeg.answer(call));
        let output = shrink(&bench, &mock, "").with_status(0);
        let episodes = mock.calls().iter().filter(|call| messages(call).len() == 2).count();
        assert_holds(&output.stderr, &[&format!("from 10 steps to 2, in {episodes} episodes")]);
        let parts = [
            "  arrive(\"cy\")\n  arrive(\"cy\")\n",
            "turn 2",
            "second-peg (rule one-each)",
            "--- episode ---",
        ];
        assert_holds(&output.stdout, &parts);
        assert!(output.stdout.ends_with("// assistant: {\"result\": \"HAS_ONE\"}\n"), "{}", output.stdout);
        assert_eq!(output.stdout.contains("// call: assign {"), flags == "--deliver tools");

        bench.sandbox.write("suite/shrunk.scn", &output.stdout);
        bench.sandbox.ok(&format!("build suite --out again {flags}"));
        let rows = bench.sandbox.rows("again");
        let small = rows.iter().find(|row| text(&row["id"]).contains("shrunk")).unwrap();
        let turns = &small["turns"].as_array().unwrap()[..2];
        let was_sent = mock.calls().iter().any(|call| {
            messages(call).iter().filter(|one| one["role"] == "user").map(|one| &one["content"]).eq(turns)
        });
        assert!(was_sent);
    }
}

#[test]
fn a_prompt_keeps_its_system_message_and_shots_as_it_shrinks() {
    for flags in ["--system", "--shots 2", "--system --shots 1"] {
        let bench = bench_of(LONG, flags);
        let mock = bench.serve(|call, _| GivesASecondPeg.answer(call));
        let output = shrink(&bench, &mock, "").with_status(0);
        assert_holds(&output.stderr, &["from 10 steps to 2"]);
        assert_holds(&output.stdout, &["--- messages (en) ---"]);
        let whole = bench.rows[0]["messages"].as_array().unwrap();
        assert_eq!(messages(&mock.calls()[0]), whole);
        for call in mock.calls() {
            assert_eq!(messages(&call).split_last().unwrap().1, whole.split_last().unwrap().1);
        }
    }
}

#[test]
fn the_solution_of_a_last_turn_with_options_is_its_letter() {
    let bench = bench_of(LONG, "--deliver turns --reply choice");
    let mock =
        bench.serve(|call, _| match text(&messages(call).last().unwrap()["content"]).contains("(A)") {
            true => says("I cannot say."),
            false => Careful.answer(call),
        });
    let output = shrink(&bench, &mock, "--budget 1").with_status(0);
    assert_holds(&output.stdout, &["turn 11, the last answer"]);
    assert!(output.stdout.ends_with(&format!("// assistant: {}\n", text(&bench.rows[0]["target"]))));
}

#[test]
fn only_a_failure_of_the_model_is_shrunk() {
    let bench = bench_of(LONG, "--deliver tools");
    let careful = bench.serve(|call, _| Careful.answer(call));
    assert_holds(&shrink(&bench, &careful, "").with_status(1).stderr, &["nothing to shrink"]);
    let broken =
        bench.serve(|call, _| if call.earlier < 4 { Careful.answer(call) } else { fails(500, &[], "oops") });
    assert_holds(&shrink(&bench, &broken, "").with_status(1).stderr, &["oops", "not the model's failure"]);
}

#[test]
fn the_turns_after_the_wrong_one_go_first() {
    let bench = bench_of(LONG, "--deliver tools");
    let mock = bench.serve(|call, _| GivesASecondPeg.answer(call));
    let output = shrink(&bench, &mock, "--budget 2").with_status(0);
    assert_holds(&output.stderr, &["from 10 steps to 7, in 2 episodes", "the budget is spent"]);
}

#[test]
fn a_suite_whose_tools_have_changed_is_refused() {
    let bench = bench_of(LONG, "--deliver tools");
    bench.sandbox.replace("suite/templates/en.yaml", "Gives a guest", "Hands a guest");
    let mock = bench.serve(|call, _| GivesASecondPeg.answer(call));
    assert_holds(&shrink(&bench, &mock, "").with_status(1).stderr, &["the messages and tools that it has"]);
    assert!(mock.calls().is_empty());
}
