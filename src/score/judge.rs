//! The verdict on one response, and why.

use std::ops::Range;

use serde::Serialize;

use super::extract::{FormatFault, candidates, classify, is_cut_off};
use super::reading::{ReadMode, final_part};
use super::responses::Reply;
use crate::check::{Contract, Scenario};
use crate::diagnostic::shorten;
use crate::limits::JSON_DEPTH;
use crate::mistake::{Reading, readings_of};
use crate::release::{WrittenPair, WrittenRow};
use crate::value::look_alike::{LookAlikes, collect_json_texts, collect_names};
use crate::value::{
    Json, Type, Value, differs_only_in_spacing, first_difference, from_json, from_json_unchecked, json,
    parse_json, same_answer,
};

/// How a response fares. Only `Pass` counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Verdict {
    /// The whole text is the answer.
    Pass,
    /// The text is not one strict JSON value.
    Parse,
    /// It is JSON, with other keys or types than the answer's.
    Schema,
    /// It is well-typed, and wrong.
    Value,
    /// The call failed.
    Error,
}

impl Verdict {
    pub(crate) const ALL: [Verdict; 5] =
        [Verdict::Pass, Verdict::Parse, Verdict::Schema, Verdict::Value, Verdict::Error];

    pub(crate) fn word(self) -> &'static str {
        ["pass", "parse", "schema", "value", "error"][self as usize]
    }
}

#[derive(Serialize)]
pub struct Judgement {
    pub verdict: Verdict,
    pub mistakes: Vec<String>,
    /// One line for a reader.
    pub problem: String,
    /// Where the response first parts from the answer.
    pub path: Option<String>,
    /// The first step whose result is wrong, counting from 1 as the prompt does.
    pub step: Option<usize>,
    /// For a well-typed wrong answer, how many results of its trace are right before the first that is not.
    #[serde(skip)]
    pub right_results: usize,
    pub format: Option<FormatFault>,
    /// Never changes the verdict.
    pub right_after_extraction: bool,
    /// The bytes of the reply that were judged, where the reading took only a part.
    #[serde(skip)]
    pub judged: Option<Range<usize>>,
}

impl Judgement {
    fn new(verdict: Verdict, problem: String) -> Self {
        Judgement {
            verdict,
            mistakes: Vec::new(),
            problem,
            path: None,
            step: None,
            right_results: 0,
            format: None,
            right_after_extraction: false,
            judged: None,
        }
    }

    fn of_format(format: FormatFault, problem: String) -> Self {
        Judgement { format: Some(format), ..Judgement::new(Verdict::Parse, problem) }
    }
}

/// Judges the responses to one scenario.
pub struct Judge<'a> {
    contract: &'a Contract,
    scenario: &'a Scenario,
    ty: &'a Type,
    answer: Value,
    /// As JSON. Most right replies differ from it only in spacing, and need no parsing.
    answer_text: Option<&'a str>,
    reading: ReadMode,
    /// Run only once a wrong answer needs them.
    mistaken: Option<Vec<(&'a str, Value)>>,
}

impl<'a> Judge<'a> {
    pub fn new(contract: &'a Contract, scenario: &'a Scenario, answer: Value, reading: ReadMode) -> Self {
        Judge {
            contract,
            scenario,
            ty: scenario.answer_type(contract),
            answer,
            answer_text: None,
            reading,
            mistaken: None,
        }
    }

    /// With the answer that the rows have, unless they have no one answer that fits the contract.
    pub fn of_pair(contract: &'a Contract, pair: &'a WrittenPair, reading: ReadMode) -> Option<Self> {
        let scenario = &pair.case.scenario;
        let (first, others) = pair.rows.split_first()?;
        let expected = first.expected_state().ok()?;
        let agrees = |other: &WrittenRow| {
            other.expected_text() == first.expected_text() || other.expected_state().as_ref() == Ok(&expected)
        };
        let answer = from_json(scenario.answer_type(contract), &expected)
            .ok()
            .filter(|_| others.iter().all(agrees))?;
        Some(Judge {
            answer_text: Some(first.expected_text()),
            ..Judge::new(contract, scenario, answer, reading)
        })
    }

    pub fn answer(&self) -> &Value {
        &self.answer
    }

    pub fn judge(&mut self, reply: &Reply, finish_reason: Option<&str>) -> Judgement {
        if let Reply::Failed(error) = reply {
            return Judgement::new(Verdict::Error, shorten(error, 200));
        }
        let whole = 0..reply.text().len();
        let part = match self.reading {
            ReadMode::Strict => Some(whole.clone()),
            ReadMode::Final => final_part(reply.text()),
        };
        // A right answer may hold a tag in one of its strings.
        if part.as_ref() != Some(&whole) && self.passes_whole(reply) {
            return Judgement::new(Verdict::Pass, String::new());
        }
        let Some(part) = part else {
            let format = if is_cut_off(finish_reason) { FormatFault::CutOff } else { FormatFault::Reasoning };
            return Judgement::of_format(format, "its `<think>` is never closed".into());
        };
        let text = &reply.text()[part.clone()];
        let judgement = if matches!(reply, Reply::IllFormed(_)) && text.contains('\u{fffd}') {
            Judgement::of_format(FormatFault::Malformed, "it holds half of a surrogate pair".into())
        } else {
            self.judge_text(text, finish_reason)
        };
        Judgement { judged: Some(part).filter(|part| *part != whole), ..judgement }
    }

    fn passes_whole(&self, reply: &Reply) -> bool {
        let Reply::Text(text) = reply else { return false };
        let found = parse_json(text, JSON_DEPTH).ok().and_then(|json| from_json(self.ty, &json).ok());
        found.is_some_and(|found| same_answer(self.ty, &self.answer, &found))
    }

    fn judge_text(&mut self, text: &str, finish_reason: Option<&str>) -> Judgement {
        if self.answer_text.is_some_and(|answer| differs_only_in_spacing(answer, text)) {
            return Judgement::new(Verdict::Pass, String::new());
        }
        let json = match parse_json(text, JSON_DEPTH) {
            Ok(json) => json,
            Err(error) => return self.format_failure(text, &error, finish_reason),
        };
        let mut judgement = match from_json(self.ty, &json) {
            Ok(found) => match first_difference(self.ty, &self.answer, &found) {
                None => return Judgement::new(Verdict::Pass, String::new()),
                Some(difference) => {
                    let (problem, path) = (difference.to_string(), Some(difference.path));
                    self.with_wrong_step(
                        Judgement { path, ..Judgement::new(Verdict::Value, problem) },
                        &found,
                    )
                }
            },
            Err(mismatch) => Judgement {
                path: Some(mismatch.path().into()),
                ..Judgement::new(Verdict::Schema, self.look_alikes(&json).explain(&mismatch.to_string()))
            },
        };
        judgement.mistakes = self.mistakes_giving(&json);
        judgement
    }

    /// A key or an enum member may only look like the one that was asked for.
    fn look_alikes(&self, response: &Json) -> LookAlikes {
        let mut texts = Vec::new();
        collect_names(self.ty, &mut texts);
        collect_json_texts(response, &mut texts);
        LookAlikes::among(&texts)
    }

    fn format_failure(
        &self,
        text: &str,
        error: &serde_json::Error,
        finish_reason: Option<&str>,
    ) -> Judgement {
        let format = classify(text, error, finish_reason);
        let problem = if format == FormatFault::Malformed {
            format!("malformed JSON: {error}")
        } else {
            format.describe().into()
        };
        // The last object of the answer's shape is the model's final word.
        let extracted = candidates(text).filter_map(|json| from_json(self.ty, &json).ok()).last();
        let right_after_extraction =
            extracted.is_some_and(|found| same_answer(self.ty, &self.answer, &found));
        Judgement { right_after_extraction, ..Judgement::of_format(format, problem) }
    }

    /// A wrong result explains a wrong final state, so it is the one to name.
    fn with_wrong_step(&self, judgement: Judgement, found: &Value) -> Judgement {
        let contract = self.contract;
        let Some(trace) = contract.trace.as_ref().filter(|_| self.scenario.asked().is_none()) else {
            return judgement;
        };
        let results = |answer: &Value| answer.items().last().cloned().unwrap_or_default();
        let (expected, found) = (results(&self.answer), results(found));
        let is_wrong = |at: &usize| {
            found.items().get(*at).is_none_or(|one| !same_answer(&trace.ty, &expected.items()[*at], one))
        };
        let wrong = (0..expected.items().len()).find(is_wrong);
        let judgement = Judgement { right_results: wrong.unwrap_or(expected.items().len()), ..judgement };
        let Some(wrong) = wrong else { return judgement };
        let numbered = self.scenario.steps.iter().filter(|step| step.is_numbered()).zip(1..);
        let mut with_results = numbered.filter(|(step, _)| step.gives_result(contract));
        let (Some((call, step)), Some(mut difference)) =
            (with_results.nth(wrong), first_difference(&Type::list_of(trace.ty.clone()), &expected, &found))
        else {
            return judgement;
        };
        difference.path.insert_str(0, &trace.name);
        let problem = format!("step {step}, `{}`: {difference}", shorten(&call.source_text(contract), 120));
        Judgement { problem, path: Some(difference.path), step: Some(step), ..judgement }
    }

    /// For a wrong reply. A mistaken answer need not fit the contract, so it is also compared as plain JSON.
    fn mistakes_giving(&mut self, json: &Json) -> Vec<String> {
        let Judge { contract, scenario, ty, .. } = *self;
        if ty.fields().iter().any(|field| json.get(&*field.name).is_none()) {
            return Vec::new();
        }
        let mistaken = self.mistaken.get_or_insert_with(|| {
            let with_answer =
                |one: Reading<'a>| Some((one.name(), one.answer(contract, scenario, &self.answer)?));
            readings_of(contract, scenario).filter_map(with_answer).collect()
        });
        let found = from_json_unchecked(ty, json);
        let gives_it = |(_, answer): &&(&str, Value)| match &found {
            Ok(found) => same_answer(ty, answer, found),
            Err(_) => {
                parse_json(&json::to_string(ty, answer), JSON_DEPTH).is_ok_and(|answer| answer == *json)
            }
        };
        mistaken.iter().filter(gives_it).map(|(name, _)| name.to_string()).collect()
    }
}
