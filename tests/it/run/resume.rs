//! Kills, and files that must not be resumed.

use std::process::{Child, Stdio};

use super::mock::{Mock, fails, right, stalls};
use super::{Bench, OUT, ROWS};
use crate::support::{Output, assert_holds, hashes_in};

const RETRIED: &str = "out/.responses.jsonl.retried";

/// A run that is killed when this is dropped.
pub struct Running(pub Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

impl Bench {
    /// Starts a run that gets the answers to the rows before `place`, and then stalls in this many calls.
    fn stall_at(&self, place: usize, answered: usize, concurrency: usize) -> Running {
        let mock = self.serve(move |call, _| if call.place < place { right(call) } else { stalls() });
        let mut command = self.command(&mock, &format!("--concurrency {concurrency}"));
        let running = Running(command.stderr(Stdio::null()).spawn().unwrap());
        mock.wait_for(answered + concurrency);
        running
    }

    /// Resumes to the end, and gives the rows that were asked for.
    fn finish(&self) -> Vec<usize> {
        let mock = self.serve(|call, _| right(call));
        self.run(&mock, "").with_status(0);
        assert_eq!(self.score()["passed"], ROWS);
        assert_eq!(self.files_out(), ["responses.jsonl"]);
        mock.places()
    }

    fn fail_first_six(&self) -> Mock {
        let mock = self.serve(|call, _| if call.place < 6 { fails(500, &[], "oops") } else { right(call) });
        self.run(&mock, "--retries 0").with_status(0);
        mock
    }

    #[track_caller]
    pub fn assert_refused(&self, release: &str, flags: &str, parts: &[&str]) {
        let (mock, before) = (self.serve(|call, _| right(call)), hashes_in(&self.sandbox.path("out")));
        let output =
            Output::of(&mut self.bare(&format!("{release} --base-url {} --out {OUT} {flags}", mock.url)));
        assert_holds(&output.with_status(1).stderr, parts);
        assert_eq!(hashes_in(&self.sandbox.path("out")), before);
        assert!(mock.calls().is_empty());
    }
}

#[test]
fn a_kill_costs_only_the_calls_under_way() {
    let bench = Bench::new();
    drop(bench.stall_at(10, 10, 4));
    assert_eq!(bench.sandbox.jsonl(OUT).len(), 10);
    assert_eq!(bench.finish(), Vec::from_iter(10..ROWS));
    let finished = bench.sandbox.read(OUT);
    assert!(bench.finish().is_empty() && bench.sandbox.read(OUT) == finished);
}

#[test]
fn a_torn_last_line_is_asked_for_again_and_a_whole_one_is_not() {
    let bench = Bench::new();
    bench.finish();
    let whole = bench.sandbox.read(OUT);
    let second = whole.find('\n').unwrap() + 1;
    for (length, kept) in [(0, 0), (3, 0), (50, 0), (second - 2, 0), (second - 1, 1), (second + 50, 1)] {
        bench.sandbox.write(OUT, &whole.as_bytes()[..length]);
        assert_eq!(bench.finish().len(), ROWS - kept, "{length}");
    }
}

#[test]
fn failed_calls_are_tried_again_and_leave_no_repeated_id() {
    let bench = Bench::new();
    bench.fail_first_six();
    assert_eq!(bench.fail_first_six().places(), Vec::from_iter(0..6));
    assert_eq!(bench.score()["verdicts"]["error"], 6);
    assert_eq!(bench.finish(), Vec::from_iter(0..6));
}

#[test]
fn a_kill_while_failed_calls_are_tried_again_loses_nothing() {
    let bench = Bench::new();
    bench.fail_first_six();
    let before = bench.sandbox.read(OUT);
    drop(bench.stall_at(2, 2, 1));
    assert_eq!(bench.sandbox.read(OUT), before);
    // As if the kill had also torn a line, and cut a merge short.
    let retried = bench.sandbox.read(RETRIED);
    bench.sandbox.write(RETRIED, format!("{retried}{}", &retried[..30]));
    bench.sandbox.write("out/.responses.jsonl.merging", &before[..99]);
    drop(bench.stall_at(4, 2, 1));
    assert_eq!(bench.score()["verdicts"]["error"], 4);
    // As if it had come between the merge and the removal of what was merged.
    bench.sandbox.write(RETRIED, retried + &bench.sandbox.read(RETRIED));
    assert_eq!(bench.finish(), [4, 5]);
}

#[cfg(unix)]
#[test]
fn a_full_disk_stops_the_run_and_leaves_whole_records() {
    let bench = Bench::new();
    let mock = bench.serve(|call, _| right(call));
    let run = bench.command(&mock, "");
    // A limit on the size of files stands in for a full disk.
    let mut shell = std::process::Command::new("sh");
    shell
        .args(["-c", "trap '' XFSZ; ulimit -f 4; exec \"$0\" \"$@\""])
        .arg(run.get_program())
        .args(run.get_args());
    let output = Output::of(shell.current_dir(bench.sandbox.path("")).env_remove("OPENAI_API_KEY"));
    assert_holds(&output.with_status(1).stderr, &["cannot write", "stopped early"]);
    let stored = bench.sandbox.jsonl(OUT).len();
    assert!(stored > 0 && mock.calls().len() < ROWS);
    assert_eq!(bench.finish().len(), ROWS - stored);
}

#[test]
fn deleting_the_file_starts_afresh() {
    let bench = Bench::new();
    bench.fail_first_six();
    drop(bench.stall_at(2, 2, 1));
    std::fs::remove_file(bench.sandbox.path(OUT)).unwrap();
    assert_eq!(bench.finish().len(), ROWS);
}

#[test]
fn two_runs_cannot_share_a_file() {
    let bench = Bench::new();
    let first = bench.stall_at(3, 3, 1);
    bench.assert_refused("release", "--model m", &["another run is writing"]);
    drop(first);
    assert_eq!(bench.finish().len(), ROWS - 3);
}

#[test]
fn the_file_of_another_run_is_refused_untouched() {
    let bench = Bench::new();
    bench.fail_first_six();
    bench.sandbox.write(OUT, bench.sandbox.read(OUT) + "{\"id\":\"torn");
    bench.assert_refused("release", "--model other", &["the model `m`, and this run has `other`"]);
    bench.assert_refused("release", "--model m --run b", &["the run name none"]);
    bench.assert_refused("release", "--model m --temperature 1", &["`temperature` set to `0`"]);
    bench.assert_refused("release", "--model m --max-tokens 5", &["`max_tokens` set to none"]);
    bench.sandbox.ok("build reservation-replay --out other");
    bench.assert_refused("other", "--model m", &["the release `patch-contracts"]);
    bench.sandbox.ok("generate patch-contracts --count 2 --seed 1 --out other");
    bench.assert_refused("other", "--model m", &["release"]);
    bench.sandbox.replace("release/patch_contracts.jsonl", "Initial state", "First state");
    bench.sandbox.rehash("release");
    bench.assert_refused("release", "--model m", &["the prompt of `", "has changed"]);
}

#[test]
fn a_file_that_is_not_ours_is_refused_untouched() {
    let bench = Bench::new();
    bench.finish();
    let ours = bench.sandbox.read(OUT);
    let (first, rest) = ours.split_at(ours.find('\n').unwrap() + 1);
    let theirs = r#"{"id":"last-write-en","response":"{}"}"#;
    for other in ["my notes", "id,response\n", theirs, "{\"name\": ", &format!("{}\n{rest}", &first[..50])] {
        bench.sandbox.write(OUT, other);
        bench.assert_refused("release", "--model m", &["not a record that `scenc run` wrote", "jsonl:1"]);
    }
    bench.sandbox.write(OUT, format!("{ours}{first}"));
    bench.assert_refused("release", "--model m", &["is repeated", "jsonl:37"]);
}

#[test]
fn an_answer_that_waits_to_be_merged_binds_the_settings_too() {
    let bench = Bench::new();
    bench.run(&bench.serve(|_, _| fails(500, &[], "oops")), "--retries 0").with_status(0);
    drop(bench.stall_at(2, 2, 1));
    std::fs::remove_file(bench.sandbox.path("out/.responses.jsonl.lock")).unwrap();
    bench.assert_refused("release", "--model m --no-seed", &["`seed` set to `0`"]);
    assert_eq!(bench.finish().len(), ROWS - 2);
}
