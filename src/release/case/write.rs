//! Writes a case as a line of `cases.jsonl`.

use crate::check::{Contract, Operand, OwnMistake, Scenario, Step, StepKind, Verb};
use crate::value::Type;
use crate::value::json::{self, untyped_to_string, write_each, write_fields, write_string};
use crate::vary::Origin;

/// `steps` is the scenario's steps as JSON, which callers have written already for its hash.
pub fn write_line(
    out: &mut String,
    contract: &Contract,
    scenario: &Scenario,
    origin: Option<&Origin>,
    steps: &str,
) {
    out.push_str("{\"pair_id\": ");
    write_string(out, &scenario.name);
    out.push_str(", \"steps\": ");
    out.push_str(steps);
    if let Some(theme) = &scenario.theme {
        out.push_str(", \"theme\": ");
        write_string(out, theme);
    }
    if let Some((ty, options)) = scenario.typed_options(contract) {
        out.push_str(", \"options\": ");
        write_each(out, ['[', ']'], options, |out, option| json::write(out, ty, option));
    }
    if !scenario.mistakes.is_empty() {
        out.push_str(", \"mistakes\": ");
        let answer = scenario.answer_type(contract).fields();
        write_each(out, ['{', '}'], &scenario.mistakes, |out, OwnMistake { name, fields, .. }| {
            write_string(out, name);
            out.push_str(": ");
            let changed: Vec<_> = fields.iter().map(|(at, _)| answer[*at].clone()).collect();
            write_fields(out, &changed, fields.iter().map(|(_, value)| value));
        });
    }
    if let Some(origin) = origin {
        member(out, "base_id", &origin.base);
        member(out, "transform", &origin.transform);
        out.push_str(", \"mapping\": ");
        out.push_str(&untyped_to_string(&origin.mapping.to_json()));
    }
    out.push_str("}\n");
}

/// Adds a key to a finished line. `json` is its value, which is JSON already.
pub fn add_member(line: &mut String, key: &str, json: &str) {
    line.truncate(line.len() - "}\n".len());
    line.extend([", \"", key, "\": ", json, "}\n"]);
}

pub fn write_steps(out: &mut String, contract: &Contract, steps: &[Step]) {
    write_each(out, ['[', ']'], steps, |out, step| write_step(out, contract, step));
}

fn write_step(out: &mut String, contract: &Contract, step: &Step) {
    out.push_str("{\"op\": \"");
    out.push_str(match &step.kind {
        StepKind::Edit { verb, .. } => verb.word(),
        StepKind::Dont(_) => "dont",
        StepKind::If { .. } => "if",
        StepKind::Remark(_) => "remark",
        StepKind::Ask { .. } => "ask",
        StepKind::Call { routine, .. } => contract.routines[*routine].name(),
    });
    out.push('"');
    match &step.kind {
        StepKind::Edit { verb, path, values } => {
            let path = &contract.paths[*path];
            member(out, "field", &path.name);
            let ty = path.operand(*verb).unwrap_or(&Type::Unknown);
            if *verb == Verb::Set {
                out.push_str(", \"values\": ");
                write_each(out, ['[', ']'], values, |out, operand| json::write(out, ty, &operand.value));
            } else if let Some(operand) = values.first() {
                out.push_str(", \"value\": ");
                json::write(out, ty, &operand.value);
            }
            write_units(out, values);
        }
        StepKind::Dont(inner) => {
            out.push_str(", \"step\": ");
            write_step(out, contract, inner);
        }
        StepKind::If { path, test, value, then, otherwise } => {
            let path = &contract.paths[*path];
            member(out, "field", &path.name);
            member(out, "test", test.word());
            out.push_str(", \"value\": ");
            json::write(out, path.compared(*test).unwrap_or(&Type::Unknown), &value.value);
            write_units(out, std::slice::from_ref(value));
            out.push_str(", \"then\": ");
            write_steps(out, contract, then);
            out.push_str(", \"else\": ");
            write_steps(out, contract, otherwise);
        }
        StepKind::Remark(name) => member(out, "name", name),
        StepKind::Call { routine, args } | StepKind::Ask { routine, args } => {
            let routine = &contract.routines[*routine];
            if matches!(step.kind, StepKind::Ask { .. }) {
                member(out, "fn", routine.name());
            }
            out.push_str(", \"args\": ");
            json::write_record(out, &routine.params, args.iter().map(|arg| &arg.value));
            write_units(out, args);
        }
    }
    out.push('}');
}

/// Writes `, "key": "name"`. Keys and names hold nothing that JSON would escape.
#[inline(always)]
fn member(out: &mut String, key: &str, name: &str) {
    out.push_str(", \"");
    out.push_str(key);
    out.push_str("\": \"");
    out.push_str(name);
    out.push('"');
}

/// Writes the key `written`, with an entry for each operand, if any of them was written with units.
#[inline]
fn write_units(out: &mut String, operands: &[Operand]) {
    if operands.iter().any(|operand| operand.written.is_some()) {
        out.push_str(", \"written\": ");
        write_each(out, ['[', ']'], operands, |out, operand| match &operand.written {
            // Numerals and names hold nothing that JSON escapes.
            Some(written) => out.extend(["\""].into_iter().chain(written.words()).chain(["\""])),
            None => out.push_str("null"),
        });
    }
}

pub fn steps_json(contract: &Contract, scenario: &Scenario) -> String {
    let mut steps = String::new();
    write_steps(&mut steps, contract, &scenario.steps);
    steps
}
