//! The models play episodes as agents: rightly, with each mistake, and without doing anything.

use scenc::{Diagnosis, Episode, ReadMode, Verdict};
use serde_json::{Value, json};

use super::{Calls, Case, Sample, reply_with, samples};
use crate::models::tables::rows;
use crate::support::text;

/// How many cases each agent plays. The written ones come first.
const PLAYED: usize = 36;

fn start(sample: &Sample, case: &Case) -> Episode {
    sample.rules.episode(&case.item, ReadMode::Final).unwrap()
}

fn make_calls(episode: &mut Episode, calls: Calls) {
    for (name, arguments) in calls {
        let call =
            json!({"type": "function", "function": {"name": name, "arguments": arguments.to_string()}});
        let results = episode.step(&json!({"role": "assistant", "tool_calls": [call]}));
        assert_eq!(results[0]["content"], "null", "{call}");
    }
}

fn play(sample: &Sample, case: &Case, mut episode: Episode, mistake: &str) -> Diagnosis {
    let mut state = case.initial.clone();
    for step in &case.steps {
        let before = state.clone();
        let result = (sample.model.take)(&mut state, step, mistake);
        if result.is_some() {
            make_calls(&mut episode, (sample.model.calls_between)(&before, &state));
        }
        episode.step(&reply_with(result).to_string().into());
        if episode.is_over() {
            break;
        }
    }
    episode.diagnosis()
}

/// Makes no call, and gives this result to each request.
fn talk(mut episode: Episode, case: &Case, result: impl Fn(&Value) -> Value) -> Verdict {
    for turn in &case.turns {
        let right = super::parsed(text(&turn["reply"]));
        episode.step(&reply_with(right.get("result").map(&result)).to_string().into());
    }
    episode.diagnosis().verdict
}

#[test]
fn other_calls_that_reach_the_right_state_pass() {
    for sample in samples() {
        for case in sample.cases().take(PLAYED) {
            let diagnosis = play(sample, case, start(sample, case), "");
            assert_eq!(diagnosis.verdict, Verdict::Pass, "{}: {}", case.item.id, diagnosis.problem);
        }
    }
}

#[test]
fn each_mistake_fails_and_is_named() {
    for sample in samples() {
        let started: Vec<_> = sample.cases().take(PLAYED).map(|case| (case, start(sample, case))).collect();
        let mistakes = rows(&sample.coverage["mistakes"]);
        assert!(mistakes.len() >= 8);
        for mistake in mistakes.iter().map(|mistake| text(&mistake["name"])) {
            let mut failed = Vec::new();
            for (at, (case, episode)) in started.iter().enumerate() {
                let diagnosis = play(sample, case, episode.clone(), mistake);
                if diagnosis.verdict != Verdict::Pass {
                    let is_named = diagnosis.mistakes.iter().any(|name| name == mistake);
                    assert!(is_named, "{mistake} in {}: {}", case.item.id, diagnosis.problem);
                    failed.push(at);
                }
            }
            let is_written = |at: &usize| *at < sample.written.len();
            assert!(failed.iter().any(is_written) && !failed.iter().all(is_written), "{mistake}: {failed:?}");
        }
    }
}

#[test]
fn neither_the_right_words_alone_nor_refusing_everything_passes() {
    let refusals =
        [json!({"status": "CONFLICT", "cached": null}), json!({"status": "TOO_LATE", "refund": 0})];
    for (sample, refusal) in samples().into_iter().zip(refusals) {
        for case in sample.cases().take(PLAYED) {
            let episode = start(sample, case);
            assert_eq!(talk(episode.clone(), case, Value::clone), Verdict::Value, "{}", case.item.id);
            assert_eq!(talk(episode, case, |_| refusal.clone()), Verdict::Value, "{}", case.item.id);
        }
    }
}
