//! Judges one reply to one item, in memory.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::de::DeserializeOwned;

use super::diagnosis::Diagnosis;
use super::episode::{Episode, Referee};
use super::judge::Judge;
use super::owned_wanted::OwnedWanted;
use super::partial::partial_reward;
use super::reading::ReadMode;
use super::responses::ModelReply;
use crate::check::{Contract, OwnMistake, Scenario};
use crate::delivery::{Delivery, Protocol};
use crate::diagnostic::{Diagnostic, Result};
use crate::eval;
use crate::limits::JSON_DEPTH;
use crate::release::{Case, Item, Recipe, Release, content_hash};
use crate::reply::{self, Key};
use crate::value::{Value, from_json, parse_json, same_answer};

/// The steps of a case may nest deeper than an answer.
const STEPS_DEPTH: usize = 2 * JSON_DEPTH;

/// The contract of a suite or a release, which judges replies to its items.
#[derive(Clone)]
pub struct Rules {
    pub(crate) contract: Arc<Contract>,
    /// The mistakes that written scenarios declare for themselves, by the hash of each one's content.
    own_mistakes: BTreeMap<u64, Vec<OwnMistake>>,
}

impl Release {
    /// What judges replies to its items.
    pub fn rules(&self) -> Result<Rules> {
        let mut rules = Rules::new(self.contract.clone());
        if !matches!(self.manifest.options, Recipe::Generate(_)) {
            self.each_pair(|pair| {
                rules.note_mistakes(&pair.case.scenario);
                Ok(())
            })?;
        }
        Ok(rules)
    }
}

impl Rules {
    pub(crate) fn new(contract: Arc<Contract>) -> Rules {
        Rules { contract, own_mistakes: BTreeMap::new() }
    }

    pub(crate) fn note_mistakes(&mut self, scenario: &Scenario) {
        if !scenario.mistakes.is_empty() {
            self.own_mistakes.insert(content_hash(&self.contract, scenario), scenario.mistakes.clone());
        }
    }

    /// Judges as `scenc score` does. The item's steps are run again, so an item of other rules is an error.
    pub fn judge(&self, item: &Item, reply: &str, reading: ReadMode) -> Result<Diagnosis> {
        self.judge_reply(item, &ModelReply::Text(reply.into()), reading)
    }

    pub(crate) fn judge_reply(
        &self,
        item: &Item,
        reply: &ModelReply,
        reading: ReadMode,
    ) -> Result<Diagnosis> {
        if item.turns.is_some() {
            let problem = Diagnostic::new(format!("`{}` is a conversation, and has no one reply", item.id));
            return Err(problem.hint("play it as an episode").into());
        }
        let (scenario, answer, wanted) = self.open(item).map_err(|problem| self.foreign(problem))?;
        let mut judge = Judge::new(&self.contract, &scenario, answer, reading);
        let judgement = judge.judge(wanted.borrowed(), reply, None);
        Ok(Diagnosis::of(partial_reward(&self.contract, &scenario, judge.answer(), &judgement), judgement))
    }

    /// Starts the conversation of an item that is delivered in turns or with tools.
    pub fn episode(&self, item: &Item, reading: ReadMode) -> Result<Episode> {
        let Some(turns) = &item.turns else {
            let problem = Diagnostic::new(format!("`{}` is one prompt, and no conversation", item.id));
            return Err(problem.hint("judge its one reply, or deliver it in `turns` or with `tools`").into());
        };
        let foreign = |problem: String| self.foreign(problem);
        let (scenario, _, wanted) = self.open(item).map_err(foreign)?;
        let protocol: Protocol = read_column("protocol", item.protocol.as_deref()).map_err(foreign)?;
        let tools = match protocol.deliver {
            Delivery::Tools => read_column("tools", item.tools.as_deref()).map_err(foreign)?,
            _ => Vec::new(),
        };
        let referee = Referee::new(self.contract.clone(), scenario, protocol, reading)?;
        if turns.is_empty() || referee.solution().len() != turns.len() {
            return Err(foreign("its `turns` are not those of its steps".into()).into());
        }
        Ok(Episode::new(referee, wanted, &item.preamble, turns.clone(), tools))
    }

    /// The error for an item that does not belong to these rules.
    fn foreign(&self, problem: String) -> Diagnostic {
        Diagnostic::new(format!("this is no item of the contract `{}`: {problem}", self.contract.name))
            .hint("judge it with the suite or release that it came from, and leave its values as they were")
    }

    /// The item's scenario and answer, and the form that a reply must have.
    fn open(&self, item: &Item) -> Result<(Scenario, Value, OwnedWanted), String> {
        let contract = &self.contract;
        let (scenario, answer) = self.run(item)?;
        let wanted = match read_key(item)? {
            None => OwnedWanted::Json,
            Some(Key::Text(_)) if scenario.asked().is_none() => return Err("it asks no question".into()),
            Some(Key::Text(form)) => OwnedWanted::Text(Box::new(form)),
            Some(Key::Choice(listed)) => {
                let options = reply::Options::from_json(contract, &scenario, &listed)?;
                let place = options.place_of(scenario.answer_type(contract), &answer);
                place.ok_or("its answer is not among its options")?;
                OwnedWanted::Choice(options)
            }
        };
        Ok((scenario, answer, wanted))
    }

    /// The item's scenario and answer, or what is wrong with it.
    fn run(&self, item: &Item) -> Result<(Scenario, Value), String> {
        let contract = &self.contract;
        let parse = |column: &str, text: &str| {
            parse_json(text, STEPS_DEPTH).map_err(|error| format!("`{column}` is not JSON: {error}"))
        };
        let mut line = serde_json::json!({"pair_id": "the item"});
        line["steps"] = parse("steps", &item.steps)?;
        let mut case = Case::from_json(contract, &line)?;
        case.complete(contract, &item.family, &parse("initial_state", &item.initial_state)?)?;
        let mut scenario = case.scenario;
        let run = eval::run(contract, &scenario).map_err(|error| error.messages().collect::<String>())?;
        let answer = run.answer();
        let ty = scenario.answer_type(contract);
        let expected = from_json(ty, &parse("expected_state", &item.expected_state)?);
        if !expected.is_ok_and(|expected| same_answer(ty, &answer, &expected)) {
            return Err("its steps do not give its `expected_state`".into());
        }
        if !self.own_mistakes.is_empty() {
            let own = self.own_mistakes.get(&content_hash(contract, &scenario));
            scenario.mistakes = own.cloned().unwrap_or_default();
        }
        Ok((scenario, answer))
    }
}

fn read_key(item: &Item) -> Result<Option<Key>, String> {
    match (&item.reply_key, &item.target) {
        (Some(key), _) => {
            serde_json::from_str(key).map_err(|error| format!("`reply_key` is not usable: {error}"))
        }
        (None, Some(_)) => Err("it has a `target`, and has lost its `reply_key`".into()),
        (None, None) => Ok(None),
    }
}

fn read_column<T: DeserializeOwned>(name: &str, json: Option<&str>) -> Result<T, String> {
    let json = json.ok_or_else(|| format!("it has `turns`, and has lost its `{name}`"))?;
    serde_json::from_str(json).map_err(|error| format!("`{name}` is not usable: {error}"))
}
