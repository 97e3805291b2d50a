//! Holds a row's user messages against its steps and its instruction.
//!
//! A release has no phrasebook, so they are compared word by word, without the words that only stand around steps.

use std::collections::BTreeSet;

use crate::check::Scenario;
use crate::delivery::{Delivery, Layout, Turn, state_in_prompt, turns};
use crate::diagnostic::{count, shorten};
use crate::release::{Release, Row, step_sentences};
use crate::reply::Options;
use crate::value::json::untyped_to_string;

pub fn check(
    release: &Release,
    (scenario, options): (&Scenario, Option<&Options>),
    row: &Row,
) -> Result<(), String> {
    let manifest = &release.manifest;
    let messages = match (&row.turns, manifest.protocol.deliver.is_conversation()) {
        (None, false) => return Ok(()),
        (None, true) => return Err("it has no `turns`, or they are not texts".into()),
        (Some(_), false) => return Err("it has `turns`, and the release is no conversation".into()),
        (Some(messages), true) => messages,
    };
    let turns = turns(&release.contract, scenario, manifest.protocol);
    if messages.len() != turns.len() {
        return Err(format!("it has {}, and its steps give {}", count(messages.len(), "turn"), turns.len()));
    }
    let language = &row.instruction_language;
    let format = manifest.prompt_layout.get(language).ok_or("the manifest has no layout for its language")?;
    let states_shown = format.matches("{initial_state}").count();
    let layout = Layout::parse(format).map_err(|problem| problem.message)?.prompt([" "; 3]);
    let around = manifest.around_steps.get(language).into_iter().flatten().chain([&layout]);
    let story = release.without_options(row, options);
    let comparison = WordComparison {
        messages: bare_messages(release, row, messages, &row.instruction[story.len()..], states_shown)?,
        passed_over: around.flat_map(|text| words(text)).collect(),
    };
    // With tools, the words that tell the initial state are not sent.
    comparison.check_whole(story, manifest.protocol.deliver == Delivery::Tools && states_shown == 0)?;
    let row = Row { instruction: story.into(), ..row.clone() };
    comparison.check_cuts(&turns, &step_sentences(manifest, &row, scenario))
}

/// The messages without the initial state and the options. It is a fault if they lack those.
fn bare_messages(
    release: &Release,
    row: &Row,
    messages: &[String],
    options: &str,
    states_shown: usize,
) -> Result<Vec<String>, String> {
    let mut messages = messages.to_vec();
    if let Some(last) = messages.last_mut() {
        let (before, after) = last.rsplit_once(options).ok_or("its last turn does not show its options")?;
        *last = format!("{before} {after}");
    }
    if states_shown > 0 && release.manifest.protocol.deliver == Delivery::Turns {
        let state = untyped_to_string(&row.initial_state);
        let state = state_in_prompt(release.contract.edition, &state);
        if !messages.first().is_some_and(|first| first.contains(&*state)) {
            return Err("its first turn does not show its `initial_state`".into());
        }
        messages[0] = messages[0].replacen(&*state, " ", states_shown);
    }
    Ok(messages)
}

struct WordComparison<'a> {
    messages: Vec<String>,
    passed_over: BTreeSet<&'a str>,
}

impl WordComparison<'_> {
    fn words<'t>(&self, text: &'t str) -> Vec<&'t str> {
        words(text).filter(|word| !self.passed_over.contains(word)).collect()
    }

    /// Checks that the messages together have the words of the instruction. It compares from the end, since the start
    /// of the instruction may be left out.
    fn check_whole(&self, instruction: &str, may_lack_start: bool) -> Result<(), String> {
        let mut unsent = self.words(instruction);
        for (at, message) in self.messages.iter().enumerate().rev() {
            for word in self.words(message).into_iter().rev() {
                if unsent.pop() != Some(word) {
                    return Err(format!(
                        "its turn {} parts from its `instruction` at `{}`",
                        at + 1,
                        shorten(word, 60)
                    ));
                }
            }
        }
        match unsent.last().filter(|_| !may_lack_start) {
            Some(word) => {
                Err(format!("its `turns` lack the start of its `instruction`, up to `{}`", shorten(word, 60)))
            }
            None => Ok(()),
        }
    }

    /// Checks that each step is in the right turn. `sentences` has the words of each step, where the row shows them.
    fn check_cuts(&self, turns: &[Turn], sentences: &[Option<String>]) -> Result<(), String> {
        for (at, (turn, message)) in turns.iter().zip(&self.messages).enumerate() {
            let mut sent = self.words(message).into_iter();
            for sentence in sentences[turn.steps.clone()].iter().flatten() {
                if !self.words(sentence).iter().all(|word| sent.any(|other| other == *word)) {
                    return Err(format!("its turn {} lacks the step `{}`", at + 1, shorten(sentence, 120)));
                }
            }
        }
        Ok(())
    }
}

/// Runs of letters and digits, and each other character alone. A script without spaces has no runs.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let is_in_run = |one: char| one.is_alphanumeric() && one < '\u{0e00}';
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = rest.trim_start();
        let first = rest.chars().next()?;
        let run = rest.find(|one| !is_in_run(one)).unwrap_or(rest.len());
        let word;
        (word, rest) = rest.split_at(run.max(first.len_utf8()));
        Some(word)
    })
}
