//! What a step gave, and what it changed in the state, in words. `show` and the editor print these.

use crate::check::{Contract, Role, Step, literal};
use crate::diagnostic::Diagnostic;
use crate::eval::Machine;
use crate::value::{ListKind, Type, Value};

pub struct Effect {
    /// What it adds to the trace.
    pub result: Option<String>,
    /// One for each part of the state that changed, or else `no change`.
    pub changes: Vec<String>,
}

impl Effect {
    /// Takes the step.
    pub fn of(step: &Step, machine: &mut Machine) -> Result<Effect, Diagnostic> {
        let contract = machine.contract;
        let before = machine.state.clone();
        let results_before = machine.trace.len();
        machine.step(step).map_err(|fault| fault.explain("in this step", step.span()))?;
        let result = machine.trace.get(results_before).zip(contract.trace.as_ref());
        Ok(Effect {
            result: result.map(|(result, trace)| literal(&trace.ty, result)),
            changes: changes(contract, &before, &machine.state),
        })
    }
}

fn changes(contract: &Contract, before: &[Value], after: &[Value]) -> Vec<String> {
    let mut changes = Vec::new();
    for (field, (before, after)) in contract.state.iter().zip(before.iter().zip(after)) {
        let path = format!("{}{}", if field.role == Role::Hidden { "(hidden) " } else { "" }, field.name);
        describe(&path, &field.ty, Some(before), Some(after), &mut changes);
    }
    if changes.is_empty() { vec!["no change".into()] } else { changes }
}

fn describe(path: &str, ty: &Type, before: Option<&Value>, after: Option<&Value>, changes: &mut Vec<String>) {
    let count_before = changes.len();
    let (Some(before), Some(after)) = (before, after) else {
        changes.extend(before.map(|gone| format!("{path}: removed {}", literal(ty, gone))));
        changes.extend(after.map(|new| format!("{path}: added {}", literal(ty, new))));
        return;
    };
    if before == after {
        return;
    }
    match (keyed_parts(ty, before), keyed_parts(ty, after)) {
        (Some(old), Some(new)) => {
            let find = |parts: &[(String, &Type, Value)], key: &str| {
                parts.iter().find(|(other, ..)| other == key).map(|(.., value)| value.clone())
            };
            let added = new.iter().filter(|(key, ..)| find(&old, key).is_none());
            for (key, ty, _) in old.iter().chain(added) {
                describe(
                    &format!("{path}{key}"),
                    ty,
                    find(&old, key).as_ref(),
                    find(&new, key).as_ref(),
                    changes,
                );
            }
            if changes.len() == count_before {
                changes.push(format!("{path}: reordered to {}", literal(ty, after)));
            }
        }
        _ => changes.push(format!("{path}: {} -> {}", literal(ty, before), literal(ty, after))),
    }
}

/// The parts of a record, table or map, each under the path that leads to it.
fn keyed_parts<'a>(ty: &'a Type, value: &Value) -> Option<Vec<(String, &'a Type, Value)>> {
    let index = |key: &Value| format!("[{}]", literal(ty.required().key().unwrap_or(ty), key));
    Some(match (ty.required(), value) {
        (Type::Record(record), Value::Record(values)) => record
            .fields
            .iter()
            .zip(&**values)
            .map(|(field, value)| (format!(".{}", field.name), &field.ty, value.clone()))
            .collect(),
        (Type::List(list), Value::List(rows)) if matches!(list.kind, ListKind::Table(_)) => {
            rows.iter().map(|row| (index(list.kind.key(row)), &list.item, row.clone())).collect()
        }
        (Type::Map(map), Value::Map(entries)) => entries
            .0
            .iter()
            .map(|(key, value)| (index(&Value::Text(key.clone())), &map.value, value.clone()))
            .collect(),
        _ => return None,
    })
}
