//! The answer of a reader who runs no step, and gives the last value that the prompt mentions.

use crate::check::{Change, Contract, Role, Scenario, Step, StepKind, Verb};
use crate::eval::Machine;
use crate::value::{Type, Value};

/// `None` where nothing of the answer's type is mentioned.
pub fn last_values(contract: &Contract, scenario: &Scenario) -> Option<Value> {
    let (steps, question) = scenario.split_question();
    if question.is_some() {
        let ty = &scenario.answer_type(contract).fields().first()?.ty;
        return guess(contract, scenario, ty).map(|guess| Value::record(vec![guess]));
    }
    let mut machine = Machine::careless(contract, scenario.initial.clone());
    if contract.has_operations() {
        for (at, field) in contract.state_with_ids().filter(|(_, field)| field.role == Role::Answered) {
            if let Some(value) = last_in_steps(contract, steps, &field.ty) {
                machine.replace_field(at, value);
            }
        }
    } else {
        steps.iter().for_each(|step| step.walk(&mut |inner| take_mention(&mut machine, inner)));
    }
    Some(machine.answer())
}

/// Sets a field to the last value that a `set` or a correction names for it, even inside a `dont` or an `if`.
fn take_mention(machine: &mut Machine, step: &Step) {
    if let StepKind::Edit { verb: Verb::Set | Verb::Correct, path, values } = &step.kind
        && let Some(last) = values.last()
    {
        // A path into a record that is null names nothing.
        let _ = machine.edit(&machine.contract.paths[*path], Change::Set, last.value.clone());
    }
}

/// The last value of this type in the steps, or else in the initial state. If the steps mention no whole
/// list, it is a list of the last member mentioned.
fn guess(contract: &Contract, scenario: &Scenario, ty: &Type) -> Option<Value> {
    let in_initial_state = || last_part(&contract.shown, &scenario.shown(contract), ty);
    match (last_in_steps(contract, scenario.split_question().0, ty), ty.required()) {
        (Some(value), _) => Some(value),
        (None, Type::List(list)) => guess(contract, scenario, &list.item).map(|item| Value::list(vec![item])),
        (None, _) => in_initial_state(),
    }
}

fn last_in_steps(contract: &Contract, steps: &[Step], wanted: &Type) -> Option<Value> {
    steps.iter().rev().find_map(|step| {
        let mut last = None;
        step.each_operand(contract, &mut |ty, operand| {
            last = last_part(ty, &operand.value, wanted).or(last.take())
        });
        last
    })
}

/// The value itself, or the last part of it, that is of the wanted type.
fn last_part(ty: &Type, value: &Value, wanted: &Type) -> Option<Value> {
    if is_alike(ty, wanted) && !value.is_null() {
        return Some(value.clone());
    }
    let fields = match (ty.required(), value) {
        (Type::List(list), _) => {
            return value.items().iter().rev().find_map(|item| last_part(&list.item, item, wanted));
        }
        (Type::Map(map), Value::Map(entries)) => {
            return entries.0.iter().rev().find_map(|(key, value)| {
                last_part(&map.value, value, wanted)
                    .or_else(|| last_part(&map.key, &Value::Text(key.clone()), wanted))
            });
        }
        (Type::Action(actions), Value::Action(member, _)) => &actions.members[*member].fields,
        (other, _) => other.fields(),
    };
    fields.iter().zip(value.items()).rev().find_map(|(field, value)| last_part(&field.ty, value, wanted))
}

/// Whether such a reader takes the types for the same. Ranges and the kinds of list make no difference.
fn is_alike(one: &Type, other: &Type) -> bool {
    match (one.required(), other.required()) {
        (Type::List(one), Type::List(other)) => is_alike(&one.item, &other.item),
        (Type::Map(one), Type::Map(other)) => {
            is_alike(&one.key, &other.key) && is_alike(&one.value, &other.value)
        }
        (one, other) => one.kind() == other.kind() && one.name() == other.name(),
    }
}
