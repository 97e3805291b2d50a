//! The options of a question: fixed by its author, or drawn.

mod draw;
mod fair;
mod near;

use crate::check::{Contract, Scenario, read_options};
use crate::diagnostic::Diagnostic;
use crate::random::Random;
use crate::value::visible::Escapes;
use crate::value::{Json, Type, Value, json, same_answer};

pub const USUAL_OPTIONS: usize = 4;

/// The options of one question, in the order of their letters. Each is a whole answer, with the record around
/// it.
#[derive(Clone, Default)]
pub struct Options {
    pub answers: Vec<Value>,
    pub is_drawn: bool,
}

impl Options {
    pub fn fixed(scenario: &Scenario) -> Option<Options> {
        let answers = scenario.options.as_ref()?.iter().map(|option| as_answer(scenario, option.clone()));
        Some(Options { answers: answers.collect(), is_drawn: false })
    }

    /// Draws up to `most` options. `place` gets the number that were found, and says where the answer stands
    /// among them.
    pub fn draw(
        (contract, scenario, answer): (&Contract, &Scenario, &Value),
        most: usize,
        random: &mut Random,
        place: impl FnOnce(usize) -> usize,
    ) -> Result<Options, Diagnostic> {
        let mut answers = draw::wrong_answers(contract, scenario, answer, most - 1, random);
        if answers.is_empty() {
            let hint = "name a second value of that type in its steps, or list the `options` yourself";
            return Err(Diagnostic::new(format!(
                "`{}` has no wrong answer to offer as an option",
                scenario.name
            ))
            .hint(hint)
            .or_at(scenario.span.as_ref()));
        }
        random.shuffle(&mut answers);
        answers.insert(place(answers.len() + 1), answer.clone());
        Ok(Options { answers, is_drawn: true })
    }

    /// From a list as [`Options::to_json`] writes it.
    pub fn from_json(contract: &Contract, scenario: &Scenario, listed: &[Json]) -> Result<Options, String> {
        let values = read_options(shown_type(contract, scenario), listed)?;
        let answers = values.into_iter().map(|value| as_answer(scenario, value));
        Ok(Options { answers: answers.collect(), is_drawn: true })
    }

    pub fn to_json(&self, contract: &Contract, scenario: &Scenario) -> String {
        let ty = shown_type(contract, scenario);
        let mut out = String::new();
        json::write_each(&mut out, ['[', ']'], self.values(scenario), |out, one| json::write(out, ty, one));
        out
    }

    /// What a prompt shows of each: the value of the function that is asked, or else the whole answer.
    pub fn values<'a>(&'a self, scenario: &Scenario) -> impl Iterator<Item = &'a Value> + use<'a> {
        let asks = scenario.asked().is_some();
        self.answers.iter().map(move |answer| answer.items().first().filter(|_| asks).unwrap_or(answer))
    }

    /// Makes them the scenario's own, so that its source keeps them. Only a question can have options there.
    pub fn fix_in(&self, scenario: &mut Scenario) {
        if scenario.asked().is_some() {
            scenario.options = Some(self.values(scenario).cloned().collect());
        }
    }

    /// How a prompt shows them where they have no words.
    pub fn as_json_texts(&self, contract: &Contract, scenario: &Scenario) -> Vec<String> {
        let ty = shown_type(contract, scenario);
        self.values(scenario).map(|one| Escapes::Invisible.apply(&json::to_string(ty, one)).into()).collect()
    }

    /// The answers that are offered. There are none unless the reply is a letter.
    pub fn listed(options: Option<&Options>) -> &[Value] {
        options.map_or(&[], |options| &options.answers)
    }

    pub fn place_of(&self, ty: &Type, answer: &Value) -> Option<usize> {
        self.answers.iter().position(|option| same_answer(ty, option, answer))
    }
}

fn shown_type<'a>(contract: &'a Contract, scenario: &Scenario) -> &'a Type {
    scenario.option_type(contract).unwrap_or(&contract.answer)
}

fn as_answer(scenario: &Scenario, shown: Value) -> Value {
    if scenario.asked().is_some() { Value::record(vec![shown]) } else { shown }
}
