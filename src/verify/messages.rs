//! Checks the shots of a release, and that each row's `messages` are made of them and of its own prompt.

use std::collections::{BTreeMap, BTreeSet};

use super::faults::Faults;
use super::layouts::bounded_layout;
use super::targets::{self, ShownText};
use crate::check::Scenario;
use crate::delivery::Layout;
use crate::diagnostic::{Diagnostic, count, shorten};
use crate::eval;
use crate::problem::fingerprint;
use crate::release::{MANIFEST, Messenger, Release, Row, SHOTS, Shot, sent_column};
use crate::value::json::{self, untyped_to_string};
use crate::value::{Json, Value};

pub struct MessageChecks<'a> {
    release: &'a Release,
    /// The layout of a user message in each language. It is empty unless rows have `messages`.
    layouts: BTreeMap<&'a str, Layout>,
    /// Each shot, with the answer that its steps give if they run.
    shots: Vec<(Shot, Option<Value>)>,
    /// The position of each shot, by its fingerprint.
    problems: BTreeMap<u64, usize>,
}

impl<'a> MessageChecks<'a> {
    pub fn new(release: &'a Release, faults: &mut Faults) -> Result<Self, Diagnostic> {
        let manifest = &release.manifest;
        let mut messages =
            MessageChecks { release, layouts: BTreeMap::new(), shots: Vec::new(), problems: BTreeMap::new() };
        if sent_column(manifest.protocol) != Some("messages") {
            return Ok(messages);
        }
        let formats =
            if manifest.protocol.system { &manifest.message_layout } else { &manifest.prompt_layout };
        for (language, format) in formats {
            let layout =
                bounded_layout(format).map_err(|problem| problem.in_file(&release.folder.join(MANIFEST)));
            messages.layouts.insert(language, layout?);
        }
        for shot in release.shots()? {
            let answer = eval::run(&release.contract, &shot.scenario).ok().map(|run| run.answer());
            if let Err(problem) = messages.check_shot(&shot, answer.as_ref()) {
                let name = shorten(&shot.scenario.name, 120);
                faults.file(&release.folder.join(SHOTS), format!("the shot `{name}`: {problem}"));
            }
            messages.shots.push((shot, answer));
        }
        Ok(messages)
    }

    /// Each shot's scenario and answer.
    pub fn shots(&self) -> impl Iterator<Item = (&Scenario, &Value)> {
        self.shots.iter().filter_map(|(shot, answer)| Some((&shot.scenario, answer.as_ref()?)))
    }

    /// `shot` is about to be added to the others.
    fn check_shot(&mut self, shot: &Shot, answer: Option<&Value>) -> Result<(), String> {
        let Release { contract, manifest, .. } = self.release;
        let answer = answer.ok_or("its steps cannot run")?;
        let problem = fingerprint(contract, &shot.scenario, answer);
        if let Some(earlier) = self.problems.insert(problem, self.shots.len()) {
            return Err(format!("it is the same problem as `{}`", self.name_of(earlier)));
        }
        let derived = json::to_string(shot.scenario.answer_type(contract), answer);
        if shot.answer != derived {
            return Err("`expected_state` is not the answer that the steps give".into());
        }
        for language in &manifest.about.languages {
            let text = shot.texts.get(language).ok_or_else(|| format!("it has no text in `{language}`"))?;
            let target = (!manifest.reply.is_json()).then_some(&*text.reply);
            if target.is_none() && text.reply != derived {
                return Err(format!("its reply in `{language}` is not the answer that the steps give"));
            }
            let shown = ShownText { language, instruction: &text.instruction, target };
            targets::check(self.release, (&shot.scenario, shot.options.as_ref()), answer, shown)
                .map_err(|problem| format!("in `{language}`, {problem}"))?;
        }
        Ok(())
    }

    fn name_of(&self, shot: usize) -> String {
        shorten(&self.shots[shot].0.scenario.name, 120)
    }

    pub fn check_is_no_shot(&self, scenario: &Scenario, answer: &Value) -> Result<(), String> {
        if self.problems.is_empty() {
            return Ok(());
        }
        match self.problems.get(&fingerprint(&self.release.contract, scenario, answer)) {
            Some(&shot) => Err(format!("it is the same problem as the shot `{}`", self.name_of(shot))),
            None => Ok(()),
        }
    }

    pub fn check(&self, scenario: &Scenario, row: &Row) -> Result<(), String> {
        let protocol = self.release.manifest.protocol;
        let given = match (&row.messages, sent_column(protocol) == Some("messages")) {
            (None, false) => return Ok(()),
            (None, true) => return Err("it has no `messages`".into()),
            (Some(_), false) => {
                return Err("it has `messages`, and the manifest has no `system` or `shots`".into());
            }
            (Some(given), true) => given,
        };
        let language = &*row.instruction_language;
        let layout = self.layouts.get(language).ok_or("the manifest has no layout for its messages")?;
        let messenger =
            Messenger { contract: &self.release.contract, language, has_system: protocol.system, layout };
        let shots = self.shots_in(given, &messenger, scenario, row)?;
        if shots.len() != protocol.shots {
            let found = count(shots.len(), "different shot");
            return Err(format!("its `messages` hold {found}, and the manifest says {}", protocol.shots));
        }
        let initial = untyped_to_string(&row.initial_state);
        if *given != messenger.messages(&row.preamble, &shots, &initial, &row.instruction) {
            return Err(
                "`messages` is not what its preamble, shots, initial state and instruction give".into()
            );
        }
        Ok(())
    }

    /// The different shots that the messages show, in order.
    fn shots_in(
        &self,
        messages: &Json,
        messenger: &Messenger,
        scenario: &Scenario,
        row: &Row,
    ) -> Result<Vec<&Shot>, String> {
        let is_alike =
            |shot: &&Shot| shot.scenario.asked() == scenario.asked() && shot.scenario.theme == scenario.theme;
        let alike = self.shots.iter().map(|(shot, _)| shot).filter(is_alike);
        let known: Vec<_> =
            alike.filter_map(|shot| Some((messenger.exchange(&row.preamble, shot)?, shot))).collect();
        let mut seen = BTreeSet::new();
        let mut shots = Vec::new();
        for (at, pair) in messages.as_array().map_or(&[][..], Vec::as_slice).windows(2).enumerate() {
            if pair[1]["role"] != "assistant" {
                continue;
            }
            let is_shown = |([question, reply], _): &([String; 2], _)| {
                pair[0]["content"] == **question && pair[1]["content"] == **reply
            };
            let found = known.iter().position(is_shown).ok_or_else(|| {
                format!(
                    "its messages {} and {} are no shot of `{SHOTS}` with its question and theme",
                    at + 1,
                    at + 2
                )
            })?;
            if seen.insert(found) {
                shots.push(known[found].1);
            }
        }
        Ok(shots)
    }
}
