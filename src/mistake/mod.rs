//! Wrong readings that can be run. A scenario exposes one when the mistaken answer would fail.

mod builtin;
mod declared;

pub use declared::{check_names, check_own};

use crate::check::{Contract, Mistake, OwnMistake, Scenario};
use crate::delivery::{Delivery, Protocol, Solved, first_wrong_turn};
use crate::eval::{Machine, Outcome};
use crate::value::{Value, same_answer};
use builtin::BuiltinMistake;

/// One way to misread a scenario: built in, declared by the contract, or declared by the scenario itself.
#[derive(Clone, Copy)]
pub enum Reading<'a> {
    Builtin(BuiltinMistake),
    Contract(&'a Mistake),
    Scenario(&'a OwnMistake),
}

/// The mistakes that any scenario of this contract could expose.
pub fn catalogue(contract: &Contract) -> impl Iterator<Item = Reading<'_>> {
    let builtins =
        BuiltinMistake::ALL.into_iter().filter(|builtin| builtin.applies_to(contract)).map(Reading::Builtin);
    builtins.chain(contract.mistakes.iter().map(Reading::Contract))
}

impl<'a> Reading<'a> {
    pub fn name(self) -> &'a str {
        match self {
            Reading::Builtin(builtin) => builtin.name_and_rule().0,
            Reading::Contract(mistake) => &mistake.name,
            Reading::Scenario(mistake) => &mistake.name,
        }
    }

    /// The preamble rule that it breaks.
    pub fn rule(self) -> Option<&'a str> {
        match self {
            Reading::Builtin(builtin) => Some(builtin.name_and_rule().1),
            Reading::Contract(mistake) => Some(&mistake.rule.text),
            Reading::Scenario(_) => None,
        }
    }

    /// The answer that it leads to, where `right` is the true one. `None` if it cannot run.
    pub fn answer(self, contract: &Contract, scenario: &Scenario, right: &Value) -> Option<Value> {
        match self {
            Reading::Builtin(builtin) => builtin.answer(contract, scenario),
            Reading::Contract(mistake) => mistaken_answer(contract, scenario, mistake).ok(),
            Reading::Scenario(mistake) => {
                let mut fields = right.items().to_vec();
                mistake.fields.iter().for_each(|(at, value)| fields[*at] = value.clone());
                Some(Value::record(fields))
            }
        }
    }

    /// The mistaken answer, if it is a wrong one. `right` is the finished true run.
    pub fn exposure(self, scenario: &Scenario, right: &Machine) -> Option<Value> {
        let answer = right.answer();
        let ty = scenario.answer_type(right.contract);
        self.answer(right.contract, scenario, &answer).filter(|mistaken| !same_answer(ty, &answer, mistaken))
    }

    /// Whether a model that reads so fails the scenario in this delivery. `solution` has its turns, if any.
    pub fn fails(
        self,
        scenario: &Scenario,
        right: &Machine,
        protocol: Protocol,
        solution: &[Solved],
    ) -> bool {
        match (self, protocol.deliver) {
            (Reading::Contract(mistake), Delivery::Turns | Delivery::Tools) => {
                first_wrong_turn(right.contract, scenario, protocol, solution, mistake).is_some()
            }
            // The other kinds of mistake give only a final answer, and a model with tools is not asked for
            // one.
            (_, Delivery::Tools) => false,
            _ => self.exposure(scenario, right).is_some(),
        }
    }
}

/// The answer that the scenario gets with the mistake's routines in place of the true ones.
pub fn mistaken_answer(contract: &Contract, scenario: &Scenario, mistake: &Mistake) -> Outcome<Value> {
    let mut machine = Machine::mistaken(contract, scenario.initial.clone(), Some(mistake));
    scenario.steps.iter().try_for_each(|step| machine.step(step))?;
    Ok(machine.answer())
}

/// The catalogue, and then the scenario's own mistakes.
pub fn readings_of<'a>(contract: &'a Contract, scenario: &'a Scenario) -> impl Iterator<Item = Reading<'a>> {
    catalogue(contract).chain(scenario.mistakes.iter().map(Reading::Scenario))
}

/// Each mistake that the scenario exposes, with its answer.
pub fn exposed<'a>(scenario: &'a Scenario, right: &Machine<'a>) -> Vec<(Reading<'a>, Value)> {
    let readings = readings_of(right.contract, scenario);
    readings.filter_map(|reading| Some((reading, reading.exposure(scenario, right)?))).collect()
}

/// Whether ignoring every step but the question gives the right answer.
pub fn passes_by_doing_nothing(contract: &Contract, scenario: &Scenario, answer: &Value) -> bool {
    let mut idle = Machine::mistaken(contract, scenario.initial.clone(), None);
    let (_, question) = scenario.split_question();
    let asked = question.map_or(Ok(()), |step| idle.step(step));
    asked.is_ok() && same_answer(scenario.answer_type(contract), answer, &idle.answer())
}
