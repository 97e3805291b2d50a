//! Scenarios, steps and values as source text.

use super::{Contract, Operand, Scenario, Step, StepKind};
use crate::value::{Record, Type, Value, json};

impl Scenario {
    /// Source that gives the same scenario, with its `@name` and `say`.
    pub fn source(&self, contract: &Contract) -> String {
        let mut lines = vec![format!("family {}", self.family)];
        lines.extend(self.theme.as_ref().map(|theme| format!("theme {theme}")));
        // Two equal maps may differ in their order, which a rule can read. Their texts then differ too.
        let changed: Vec<_> = (contract.state.iter().zip(&self.initial))
            .filter(|(field, value)| literal(&field.ty, &field.default) != literal(&field.ty, value))
            .map(|(field, value)| entry(&field.name, &field.ty, value))
            .collect();
        lines.extend((!changed.is_empty()).then(|| format!("initial {{ {} }}", changed.join(", "))));
        lines.extend(self.steps.iter().map(|step| step.with_wording(contract)));
        if let Some((ty, options)) = self.typed_options(contract) {
            lines.push(format!("options [{}]", joined(options.iter().map(|one| literal(ty, one)), ", ")));
        }
        let answer = self.answer_type(contract).fields();
        let answered = |field: usize, value: &Value| entry(&answer[field].name, &answer[field].ty, value);
        if !self.expect.is_empty() {
            let fields = self.expect.iter().map(|expected| answered(expected.field, &expected.value));
            lines.push(format!("expect {{ {} }}", joined(fields, ", ")));
        }
        for mistake in &self.mistakes {
            let fields = mistake.fields.iter().map(|(field, value)| answered(*field, value));
            lines.push(format!("mistake {} {{ {} }}", mistake.name, joined(fields, ", ")));
        }
        format!("scenario {} {{\n  {}\n}}\n", self.name, lines.join("\n  "))
    }
}

fn entry(name: &str, ty: &Type, value: &Value) -> String {
    format!("{name}: {}", literal(ty, value))
}

impl Step {
    /// For a message, and so without any `@name` or `say`.
    pub fn source_text(&self, contract: &Contract) -> String {
        self.print(contract, Step::source_text)
    }

    fn with_wording(&self, contract: &Contract) -> String {
        let mut text = self.print(contract, Step::with_wording);
        if let Some(source) = &self.source {
            text.extend(source.phrasing.as_ref().map(|name| format!(" @{}", name.text)));
            text.extend(source.say.as_ref().map(|say| format!(" {}", say.span.text())));
        }
        text
    }

    fn is_plain_branch(&self) -> bool {
        let has_wording =
            self.source.as_ref().is_some_and(|source| source.phrasing.is_some() || source.say.is_some());
        matches!(self.kind, StepKind::If { .. }) && !has_wording
    }

    fn print(&self, contract: &Contract, print_inner: fn(&Step, &Contract) -> String) -> String {
        let mut operands = Vec::new();
        self.each_operand(contract, &mut |ty, operand: &Operand| {
            operands.push(
                operand.written.as_ref().map_or_else(|| literal(ty, &operand.value), ToString::to_string),
            );
        });
        let block = |steps: &[Step]| joined(steps.iter().map(|step| print_inner(step, contract)), "; ");
        match &self.kind {
            StepKind::Edit { verb, path, .. } => {
                let sign = if matches!(verb.word(), "set" | "correct") { " = " } else { " " };
                format!("{} {}{sign}{}", verb.word(), contract.paths[*path].name, operands.join(" then "))
                    .trim_end()
                    .into()
            }
            StepKind::Dont(inner) => format!("dont {}", print_inner(inner, contract)),
            StepKind::If { path, test, then, otherwise, .. } => {
                let otherwise = match otherwise.as_slice() {
                    [] => String::new(),
                    // Written as `else if`, since a long chain in braces would pass the limit on nesting.
                    [next] if next.is_plain_branch() => format!(" else {}", print_inner(next, contract)),
                    steps => format!(" else {{ {} }}", block(steps)),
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
        (_, Value::Int(number)) => {
            ty.notation().map_or_else(|| number.to_string(), |notation| notation.text(*number))
        }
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
