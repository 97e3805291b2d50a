//! Steps and values as source text, for messages.

use super::{Contract, Operand, Step, StepKind};
use crate::value::{Record, Type, Value, json};

impl Step {
    pub fn source_text(&self, contract: &Contract) -> String {
        let mut operands = Vec::new();
        self.each_operand(contract, &mut |ty, operand: &Operand| {
            operands.push(
                operand.written.as_ref().map_or_else(|| literal(ty, &operand.value), ToString::to_string),
            );
        });
        let block = |steps: &[Step]| joined(steps.iter().map(|step| step.source_text(contract)), "; ");
        match &self.kind {
            StepKind::Edit { verb, path, .. } => {
                let sign = if matches!(verb.word(), "set" | "correct") { " = " } else { " " };
                format!("{} {}{sign}{}", verb.word(), contract.paths[*path].name, operands.join(" then "))
                    .trim_end()
                    .into()
            }
            StepKind::Dont(inner) => format!("dont {}", inner.source_text(contract)),
            StepKind::If { path, test, then, otherwise, .. } => {
                let otherwise = if otherwise.is_empty() {
                    String::new()
                } else {
                    format!(" else {{ {} }}", block(otherwise))
                };
                format!(
                    "if {} {} {} {{ {} }}{otherwise}",
                    contract.paths[*path].name,
                    test.word(),
                    operands[0],
                    block(then)
                )
            }
            StepKind::Remark(name) => format!("remark {name}"),
            StepKind::Call { routine, .. } => {
                format!("{}({})", contract.routines[*routine].name(), operands.join(", "))
            }
            StepKind::Ask { routine, .. } => {
                format!("ask {}({})", contract.routines[*routine].name(), operands.join(", "))
            }
        }
    }
}

pub fn literal(ty: &Type, value: &Value) -> String {
    let fields = |record: &Record, labelled: bool| {
        let parts = record.fields.iter().zip(value.items()).map(|(field, value)| match labelled {
            true => format!("{}: {}", field.name, literal(&field.ty, value)),
            false => literal(&field.ty, value),
        });
        joined(parts, ", ")
    };
    match (ty.required(), value) {
        (Type::Enum(_), Value::Text(member)) => member.to_string(),
        (Type::List(list), Value::List(items)) => {
            format!("[{}]", joined(items.iter().map(|item| literal(&list.item, item)), ", "))
        }
        (Type::Record(record), Value::Record(_)) => format!("{{ {} }}", fields(record, true)),
        (Type::Action(actions), Value::Action(member, _)) => {
            format!("{}({})", actions.members[*member].name, fields(&actions.members[*member], false))
        }
        (Type::Map(map), Value::Map(entries)) => {
            let entry = |(key, value): &(_, Value)| {
                format!(
                    "{}: {}",
                    literal(&map.key, &Value::Text(Clone::clone(key))),
                    literal(&map.value, value)
                )
            };
            format!("{{{}}}", joined(entries.0.iter().map(entry), ", "))
        }
        _ => json::to_string(ty, value),
    }
}

fn joined(parts: impl Iterator<Item = String>, separator: &str) -> String {
    parts.collect::<Vec<_>>().join(separator)
}
