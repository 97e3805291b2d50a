//! The messages of a prompt that has a system message or worked examples, and `shots.json`, which holds those examples.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::case;
use super::case::{Case, steps_json};
use super::names::SHOTS;
use super::reader::Release;
use super::replies::add_options;
use crate::check::{Contract, Scenario};
use crate::delivery::{Layout, state_in_prompt};
use crate::diagnostic::Diagnostic;
use crate::input::completion::message;
use crate::input::read_source;
use crate::limits::{JSON_DEPTH, RECORD_BYTES};
use crate::reply::Options;
use crate::value::{Json, json, parse_json};

/// A worked example.
pub struct Shot {
    pub scenario: Scenario,
    pub options: Option<Options>,
    /// The initial state and the answer, as JSON.
    pub initial: String,
    pub answer: String,
    /// By language.
    pub texts: BTreeMap<String, ShotText>,
}

#[derive(Serialize, Deserialize)]
pub struct ShotText {
    pub instruction: String,
    pub reply: String,
}

/// Puts together the messages of one language.
pub struct Messenger<'a> {
    pub contract: &'a Contract,
    pub language: &'a str,
    pub has_system: bool,
    /// The layout of a user message. Where there is a system message, it has no place for the preamble.
    pub layout: &'a Layout,
}

impl Messenger<'_> {
    /// `initial` is the state as JSON.
    pub fn messages(&self, preamble: &str, shots: &[&Shot], initial: &str, instruction: &str) -> Json {
        let mut messages = Vec::new();
        if self.has_system && !preamble.is_empty() {
            messages.push(message("system", preamble));
        }
        for [question, reply] in shots.iter().filter_map(|shot| self.exchange(preamble, shot)) {
            messages.extend([message("user", &question), message("assistant", &reply)]);
        }
        messages.push(message("user", &self.user_message(preamble, initial, instruction)));
        messages.into()
    }

    /// The shot's user message and its reply.
    pub fn exchange(&self, preamble: &str, shot: &Shot) -> Option<[String; 2]> {
        let ShotText { instruction, reply } = shot.texts.get(self.language)?;
        Some([self.user_message(preamble, &shot.initial, instruction), reply.clone()])
    }

    fn user_message(&self, preamble: &str, initial: &str, instruction: &str) -> String {
        self.layout.prompt([preamble, &state_in_prompt(self.contract.edition, initial), instruction])
    }
}

/// The text of `shots.json`: a list of cases, each with its initial state, its answer and its wording.
pub fn shots_text(contract: &Contract, shots: &[Shot]) -> String {
    let entry = |Shot { scenario, options, initial, answer, texts }: &Shot| {
        let mut line = String::new();
        case::write_line(&mut line, contract, scenario, None, &steps_json(contract, scenario));
        if let Some(options) = options {
            add_options(&mut line, contract, scenario, options);
        }
        case::add_member(&mut line, "initial_state", initial);
        case::add_member(&mut line, "expected_state", answer);
        case::add_member(&mut line, "texts", &json::untyped_to_string(&json!(texts)));
        line.trim_end().to_string()
    };
    format!("[\n{}\n]\n", shots.iter().map(entry).collect::<Vec<_>>().join(",\n"))
}

impl Release {
    /// The worked examples as the release gives them. Their answers are yet to be checked.
    pub(crate) fn shots(&self) -> Result<Vec<Shot>, Diagnostic> {
        if self.manifest.protocol.shots == 0 {
            return Ok(Vec::new());
        }
        let path = self.path(SHOTS)?;
        let unusable = |problem: String| {
            Diagnostic::new(format!("these are not the shots of the release: {problem}"))
                .in_file(&path)
                .hint("build the release again")
        };
        let source = read_source(&path, RECORD_BYTES as u64)?;
        let json =
            parse_json(&source.text, 2 * JSON_DEPTH - 8).map_err(|error| unusable(error.to_string()))?;
        let entries = json.as_array().ok_or_else(|| unusable("it is not a list".into()))?;
        let read = |(at, entry)| {
            self.read_shot(entry).map_err(|problem| unusable(format!("shot {}: {problem}", at + 1)))
        };
        entries.iter().enumerate().map(read).collect()
    }

    fn read_shot(&self, entry: &Json) -> Result<Shot, String> {
        let mut case = Case::from_json(&self.contract, entry)?;
        case.complete(&self.contract, "", &entry["initial_state"])?;
        Ok(Shot {
            options: self.options_of(&case, entry)?,
            scenario: case.scenario,
            initial: json::untyped_to_string(&entry["initial_state"]),
            answer: json::untyped_to_string(&entry["expected_state"]),
            texts: serde_json::from_value(entry["texts"].clone()).map_err(|error| error.to_string())?,
        })
    }
}
