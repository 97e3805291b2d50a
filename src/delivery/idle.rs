//! Finds the tasks that an agent can pass without doing them.

use crate::check::{Contract, Scenario};
use crate::eval::Machine;
use crate::value::{Type, Value};

/// Whether an agent that calls no tool, or refuses everything, could pass this scenario of a contract with tools.
///
/// scenc cannot tell which results are refusals, so that is any scenario in which no request changes the state.
/// Where no tool can change it, it is one that a single fixed word answers throughout.
pub fn is_idle(contract: &Contract, scenario: &Scenario) -> bool {
    let can_write = contract.tools().any(|(_, tool)| tool.writes);
    let mut machine = Machine::mistaken(contract, scenario.initial.clone(), None);
    for step in &scenario.steps {
        let before = (can_write && !step.is_event(contract)).then(|| machine.state.clone());
        if machine.step(step).is_err()
            || before.is_some_and(|before| !contract.is_same_state(&before, &machine.state))
        {
            return false;
        }
    }
    can_write || has_one_fixed_reply(&machine, scenario)
}

/// A number, date or name has to be looked up, unless the steps themselves give it.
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
    results.chain(asked).all(|(field, result)| {
        let mut words = Vec::new();
        let mut is_looked_up = false;
        result.each_leaf(&field.ty, |ty, leaf| match ty.required() {
            Type::Bool | Type::Enum(_) | Type::Text => words.push(leaf.clone()),
            _ => is_looked_up |= !matches!(leaf, Value::Null | Value::Int(..=0)) && !operands.contains(leaf),
        });
        !is_looked_up && *first_words.get_or_insert_with(|| words.clone()) == words
    })
}
