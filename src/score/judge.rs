//! Judges one reply against the answer, and works out what went wrong with it.

use super::extract::{FormatFault, candidates, classify, is_cut_off};
use super::reading::{ReadMode, final_part};
use super::responses::ModelReply;
use super::verdict::{Judgement, Verdict};
use super::words;
use crate::check::{Contract, Scenario};
use crate::delivery::Solved;
use crate::diagnostic::shorten;
use crate::limits::JSON_DEPTH;
use crate::mistake::{Reading, readings_of};
use crate::release::{WrittenPair, WrittenRow};
use crate::reply::{Fit, Options, TextForm, Wanted, read_letter, target_of};
use crate::value::look_alike::{LookAlikes, collect_json_texts, collect_names};
use crate::value::{
    Json, Type, Value, differs_only_in_spacing, first_difference, from_json, from_json_unchecked, json,
    parse_json, same_answer,
};

/// Judges the responses to one scenario.
pub struct Judge<'a> {
    contract: &'a Contract,
    scenario: &'a Scenario,
    ty: &'a Type,
    answer: Value,
    /// The answer as JSON, where that is at hand. Most right replies differ from it only in spacing, and need no
    /// parsing.
    answer_text: Option<&'a str>,
    reading: ReadMode,
    /// Whether the answer is the final state, which ends with the trace if the contract has one. The answer to a
    /// question is not, and neither is the reply to one turn.
    is_final_state: bool,
    /// The answer that each known mistake gives. They are worked out only once a wrong reply needs them.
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
            is_final_state: scenario.asked().is_none(),
            mistaken: None,
        }
    }

    /// A judge of the reply to one turn. `mistaken` has the reply that each of some mistakes would give.
    pub(super) fn of_turn(
        contract: &'a Contract,
        scenario: &'a Scenario,
        solved: &'a Solved,
        mistaken: Vec<(&'a str, Value)>,
        reading: ReadMode,
    ) -> Self {
        Judge {
            ty: &solved.reply_type,
            answer_text: Some(&solved.reply),
            is_final_state: false,
            mistaken: Some(mistaken),
            ..Judge::new(contract, scenario, solved.reply_value.clone(), reading)
        }
    }

    /// A judge that takes its answer from the rows. `None` if they disagree, or if it does not fit the contract.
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

    pub fn judge(&mut self, wanted: Wanted, reply: &ModelReply, finish_reason: Option<&str>) -> Judgement {
        if let ModelReply::Failed(error) = reply {
            return Judgement::new(Verdict::Error, shorten(error, 200));
        }
        let whole = 0..reply.text().len();
        let part = match (self.reading, wanted) {
            (ReadMode::Strict, _) => Some(whole.clone()),
            (ReadMode::Final, Wanted::Json) => final_part(reply.text()),
            (ReadMode::Final, _) => words::final_line(reply.text()),
        };
        // Try the whole text first, since a right answer may hold a tag such as `</think>` in one of its strings.
        if part.as_ref() != Some(&whole)
            && matches!(reply, ModelReply::Text(text) if self.passes(wanted, text))
        {
            return Judgement::new(Verdict::Pass, String::new());
        }
        let Some(part) = part else {
            let format = if is_cut_off(finish_reason) { FormatFault::CutOff } else { FormatFault::Reasoning };
            return Judgement::of_format(format, "its `<think>` is never closed".into());
        };
        let text = &reply.text()[part.clone()];
        let judgement = if matches!(reply, ModelReply::IllFormed(_)) && text.contains('\u{fffd}') {
            Judgement::of_format(FormatFault::Malformed, "it holds half of a surrogate pair".into())
        } else {
            match wanted {
                Wanted::Json => self.judge_json(text, finish_reason),
                Wanted::Text(form) => self.judge_words(form, text, finish_reason),
                Wanted::Choice(options) => self.judge_letter(options, text, finish_reason),
            }
        };
        Judgement { judged: Some(part).filter(|part| *part != whole), ..judgement }
    }

    fn passes(&self, wanted: Wanted, text: &str) -> bool {
        let is_answer = |found: &Value| same_answer(self.ty, &self.answer, found);
        match wanted {
            Wanted::Json => {
                let found = parse_json(text, JSON_DEPTH).ok().and_then(|json| from_json(self.ty, &json).ok());
                found.as_ref().is_some_and(is_answer)
            }
            Wanted::Text(form) => says(form, text, &self.answer) == Fit::Same,
            Wanted::Choice(options) => {
                read_letter(text).and_then(|at| options.answers.get(at)).is_some_and(is_answer)
            }
        }
    }

    fn judge_words(&mut self, form: &TextForm, text: &str, finish_reason: Option<&str>) -> Judgement {
        let fit = says(form, text, &self.answer);
        if fit == Fit::Same {
            return Judgement::new(Verdict::Pass, String::new());
        }
        let mistakes = self.mistakes_where(|answer| says(form, text, answer) == Fit::Same);
        if fit == Fit::Unreadable {
            return Judgement { mistakes, ..self.says_no_answer(Wanted::Text(form), text, finish_reason) };
        }
        let right = self.answer.items().first().map(|value| form.write(value, &|number| number.to_string()));
        let right = right.unwrap_or_default();
        let found = text.trim();
        let problem =
            format!("the answer is `{}`, and the reply says `{}`", shorten(&right, 120), shorten(found, 120));
        let problem = LookAlikes::among(&[right.as_str().into(), found.into()]).explain(&problem);
        let path = self.ty.fields().first().map(|field| field.name.to_string());
        Judgement { mistakes, path, ..Judgement::new(Verdict::Value, problem) }
    }

    /// A wrong option earns nothing for its right parts, since a blind guess would earn as much.
    fn judge_letter(&mut self, options: &Options, text: &str, finish_reason: Option<&str>) -> Judgement {
        let Some(place) = read_letter(text) else {
            return self.says_no_answer(Wanted::Choice(options), text, finish_reason);
        };
        let Some(found) = options.answers.get(place) else {
            return Judgement::new(Verdict::Schema, format!("there is no option {}", target_of(place)));
        };
        let ty = self.ty;
        let Some(difference) = first_difference(ty, &self.answer, found) else {
            return Judgement::new(Verdict::Pass, String::new());
        };
        let right = options.place_of(ty, &self.answer).map(target_of).unwrap_or_default();
        let problem = format!("the answer is {right}; in {}, {difference}", target_of(place));
        let mistakes = self.mistakes_where(|answer| same_answer(ty, answer, found));
        Judgement { mistakes, path: Some(difference.path), ..Judgement::new(Verdict::Value, problem) }
    }

    fn says_no_answer(&self, wanted: Wanted, text: &str, finish_reason: Option<&str>) -> Judgement {
        let format = words::classify(text, finish_reason);
        let problem = match (format, wanted) {
            (FormatFault::Prose, Wanted::Choice(_)) => "prose, or more than one letter",
            (FormatFault::Prose, _) => "prose, or words that are no answer to this question",
            _ => format.describe(),
        };
        let right_after_extraction = words::candidates(text).any(|part| self.passes(wanted, part));
        Judgement { right_after_extraction, ..Judgement::of_format(format, problem.into()) }
    }

    fn judge_json(&mut self, text: &str, finish_reason: Option<&str>) -> Judgement {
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
                    let problem = difference.to_string();
                    let path = Some(difference.path);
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

    /// If a result in the trace is wrong, names its step. That explains a wrong final state better than the state
    /// does.
    fn with_wrong_step(&self, judgement: Judgement, found: &Value) -> Judgement {
        let contract = self.contract;
        let Some(trace) = contract.trace.as_ref().filter(|_| self.is_final_state) else {
            return judgement;
        };
        let results = |answer: &Value| answer.items().last().cloned().unwrap_or_default();
        let expected = results(&self.answer);
        let found = results(found);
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

    /// The mistakes that give this wrong reply. A mistaken answer need not fit the contract, so it is also compared
    /// as plain JSON.
    fn mistakes_giving(&mut self, json: &Json) -> Vec<String> {
        let ty = self.ty;
        if ty.fields().iter().any(|field| json.get(&*field.name).is_none()) {
            return Vec::new();
        }
        let found = from_json_unchecked(ty, json);
        self.mistakes_where(|answer| match &found {
            Ok(found) => same_answer(ty, answer, found),
            Err(_) => {
                parse_json(&json::to_string(ty, answer), JSON_DEPTH).is_ok_and(|answer| answer == *json)
            }
        })
    }

    fn mistakes_where(&mut self, gives_it: impl Fn(&Value) -> bool) -> Vec<String> {
        let Judge { contract, scenario, .. } = *self;
        let mistaken = self.mistaken.get_or_insert_with(|| {
            let with_answer =
                |one: Reading<'a>| Some((one.name(), one.answer(contract, scenario, &self.answer)?));
            readings_of(contract, scenario).filter_map(with_answer).collect()
        });
        mistaken.iter().filter(|(_, answer)| gives_it(answer)).map(|(name, _)| name.to_string()).collect()
    }
}

/// Whether the text says the answer in words. `answer` is the record whose one field is the value that was asked for.
fn says(form: &TextForm, text: &str, answer: &Value) -> Fit {
    answer.items().first().map_or(Fit::Unreadable, |value| form.fit(text, value))
}
