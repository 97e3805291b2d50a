//! One scenario step by step: its wording, what it changed, its result; then prompt and answer.

use super::{Suite, base_of, characters};
use crate::check::{Contract, Role, Scenario, literal};
use crate::diagnostic::{Diagnostic, Result, printable, suggestion};
use crate::eval::{self, Machine};
use crate::mistake::{exposed, mistaken_answer};
use crate::value::{ListKind, Type, Value, json};
use crate::wording::Worder;

impl Suite {
    /// The steps stand in every language unless one is chosen, and so does the prompt.
    pub(crate) fn show(&self, name: &str, language: Option<&str>) -> Result<String> {
        let (contract, names) = (&self.contract, &self.files.settings.about.languages);
        let Some(compiled) = self.cases.iter().find(|one| one.case.scenario.name == name) else {
            let hint = suggestion(name, self.cases.iter().map(|one| &*one.case.scenario.name));
            return Err(Diagnostic::new(format!("the suite has no scenario `{name}`")).hint(hint).into());
        };
        let shown: Vec<usize> =
            (0..names.len()).filter(|&at| language.is_none_or(|only| only == names[at])).collect();
        if let (Some(unknown), true) = (language, shown.is_empty()) {
            let hint = suggestion(unknown, names.iter().map(String::as_str));
            return Err(Diagnostic::new(format!("the suite has no language `{unknown}`")).hint(hint).into());
        }
        let scenario = &compiled.case.scenario;
        let initial = json::to_string(&contract.shown, &scenario.shown(contract));
        let mut out = format!("scenario {name}, family {}\n", scenario.family);
        if let Some(origin) = &compiled.case.origin {
            out += &format!(
                "{} of {}: {}\n",
                origin.transform,
                origin.base,
                json::untyped_to_string(&origin.mapping.to_json())
            );
        }
        out += &format!("initial state: {initial}\n");
        out += &self.show_steps(scenario, base_of(&compiled.case, &self.cases), &shown)?;
        let look_alikes = characters::look_alikes_in(contract, compiled);
        out = characters::legible(&look_alikes, &out);
        out.extend(look_alikes.twins().iter().map(|twins| format!("\nnote: {twins}\n")));
        for &at in &shown {
            let prompt = self.prompt(scenario, at, &compiled.instructions[at])?;
            out += &format!("\n--- prompt ({}) ---\n{prompt}\n", names[at]);
        }
        let ty = scenario.answer_type(contract);
        let answer = characters::legible(&look_alikes, &json::to_string(ty, &compiled.answer));
        out += &format!("\n--- answer ---\n{answer}\n");
        for (index, (reading, answer)) in
            exposed(scenario, &eval::run(contract, scenario)?).into_iter().enumerate()
        {
            out += if index == 0 { "\n--- mistakes that it exposes ---\n" } else { "" };
            let difference = crate::value::first_difference(ty, &compiled.answer, &answer);
            out.extend(difference.map(|difference| format!("{}: {difference}\n", reading.name())));
        }
        for mistake in &contract.mistakes {
            if let Err(fault) = mistaken_answer(contract, scenario, mistake) {
                out += &format!("\nthe mistake {} cannot run here: {}\n", mistake.name, fault.summary());
            }
        }
        Ok(printable(&out))
    }

    fn show_steps(&self, scenario: &Scenario, worded_as: &Scenario, languages: &[usize]) -> Result<String> {
        let (contract, mut out) = (&self.contract, String::new());
        let mut worder = Worder::unchecked(contract, &self.wording);
        worder.begin(scenario, worded_as)?;
        let (mut machine, mut number) = (Machine::new(contract, scenario.initial.clone()), 0);
        for step in &scenario.steps {
            number += usize::from(step.is_numbered());
            let label = if step.is_numbered() { format!("step {number}: ") } else { String::new() };
            out += &format!("\n{label}{}\n", step.source_text(contract));
            worder.instructions.iter_mut().for_each(String::clear);
            worder.step(step, &machine.state, &scenario.initial)?;
            for &at in languages {
                out += &format!("  {:<7} {}\n", self.wording.languages[at].name, worder.instructions[at]);
            }
            let (before, results) = (machine.state.clone(), machine.trace.len());
            machine.step(step).map_err(|fault| fault.explain("in this step", step.span()))?;
            out.extend(
                changes(contract, &before, &machine.state)
                    .iter()
                    .map(|change| format!("  effect  {change}\n")),
            );
            if let (Some(result), Some(trace)) = (machine.trace.get(results), &contract.trace) {
                out += &format!("  result  {}\n", literal(&trace.ty, result));
            }
        }
        Ok(out)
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
        return changes.extend(after.map(|new| format!("{path}: added {}", literal(ty, new))));
    };
    if before == after {
        return;
    }
    match (keyed_parts(ty, before), keyed_parts(ty, after)) {
        (Some(old), Some(new)) => {
            let find = |parts: &[(String, &Type, Value)], key: &str| {
                parts.iter().find(|part| part.0 == key).map(|part| part.2.clone())
            };
            for (key, ty, _) in old.iter().chain(new.iter().filter(|part| find(&old, &part.0).is_none())) {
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
