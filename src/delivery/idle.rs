//! Finds the tasks that an agent can pass without doing them.

use super::{Delivery, Protocol, turns};
use crate::check::{Contract, Scenario};
use crate::eval::Machine;
use crate::value::{Type, Value};

/// Whether an agent that calls no tool, or refuses everything, could pass this scenario of a contract with tools.
///
/// scenc cannot tell which results are refusals, so that is any scenario in which no turn has to change the state.
/// Where no tool can change it, it is one that a single fixed word answers throughout.
pub fn is_idle(contract: &Contract, scenario: &Scenario, steps_per_turn: usize) -> bool {
    let can_write = contract.tools().any(|(_, tool)| tool.writes);
    let protocol = Protocol { deliver: Delivery::Tools, steps_per_turn, ..Protocol::default() };
    let mut machine = Machine::mistaken(contract, scenario.initial.clone(), None);
    for turn in turns(contract, scenario, protocol) {
        let mut before_requests = None;
        for step in turn.steps_of(scenario) {
            if step.is_event(contract) {
                before_requests = None;
            } else if can_write {
                before_requests.get_or_insert_with(|| machine.state.clone());
            }
            if machine.step(step).is_err() {
                return false;
            }
        }
        if before_requests.is_some_and(|before| !contract.is_same_state(&before, &machine.state)) {
            return false;
        }
    }
    can_write || has_one_fixed_reply(&machine, scenario)
}

/// Whether the scenario is idle for some number of steps in a turn. If short turns each change nothing,
/// longer ones change nothing either, so only the longest need to be tried.
pub fn can_be_idle(contract: &Contract, scenario: &Scenario) -> bool {
    is_idle(contract, scenario, usize::MAX)
}

/// Whether every reply has the same words, and no value that must be looked up. A number, date or name must
/// be, unless the steps themselves give it.
fn has_one_fixed_reply(finished: &Machine, scenario: &Scenario) -> bool {
    let contract = finished.contract;
    let mut operands = Vec::new();
    for step in &scenario.steps {
        step.each_operand(contract, &mut |ty, operand| {
            operand.value.each_leaf(ty, |_, leaf| operands.push(leaf.clone()))
        });
    }
    let answer = finished.answer();
    let asked = scenario
        .answer_type(contract)
        .fields()
        .iter()
        .zip(answer.items())
        .filter(|_| scenario.asked().is_some());
    let results =
        contract.trace.iter().flat_map(|trace| finished.trace.iter().map(move |result| (trace, result)));
    let mut first_words = None;
    for (field, result) in results.chain(asked) {
        let mut words = Vec::new();
        let mut is_looked_up = false;
        result.each_leaf(&field.ty, |ty, leaf| match ty.required() {
            Type::Bool | Type::Enum(_) | Type::Text => words.push(leaf.clone()),
            _ => is_looked_up |= !matches!(leaf, Value::Null | Value::Int(..=0)) && !operands.contains(leaf),
        });
        let first_words = first_words.get_or_insert_with(|| words.clone());
        if is_looked_up || *first_words != words {
            return false;
        }
    }
    true
}
