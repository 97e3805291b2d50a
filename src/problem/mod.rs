//! What makes two scenarios one problem: a rename, swap or shift takes one to the other, answer and all.
//!
//! Names, families, remarks, phrasings and units are wording, and play no part. Nor does the order of a map or
//! of an `unordered` list. A variant is always the same problem as its base.

mod graph;
mod shape;

use crate::check::{Contract, Scenario, Step, StepKind};
use crate::value::{Type, Value};
use shape::{Part, Shape};

/// Equal for two scenarios that are one problem, under any two contracts that name things alike.
///
/// The answer counts so that a rule which tells two names or two orders apart keeps them apart here too.
pub fn fingerprint(contract: &Contract, scenario: &Scenario, answer: &Value) -> u64 {
    let mut shape = Shape::new(earliest_instants(contract, scenario));
    let mut part = Part::of_scenario();
    write_steps(&mut shape, &mut part, contract, &scenario.steps);
    for (field, value) in contract.shown.fields().iter().zip(contract.shown_values(&scenario.initial)) {
        part.word(&field.name);
        shape.write(&mut part, &field.ty, value);
    }
    shape.write(&mut part, scenario.answer_type(contract), answer);
    shape.finish(part)
}

fn write_steps<'a>(shape: &mut Shape<'a>, part: &mut Part<'a>, contract: &'a Contract, steps: &'a [Step]) {
    for step in steps {
        match &step.kind {
            StepKind::Remark(_) => {}
            StepKind::Edit { verb, path, values } => {
                let path = &contract.paths[*path];
                part.word(verb.word());
                part.word(&path.name);
                part.number(values.len() as u64);
                let ty = path.operand(*verb).unwrap_or(&Type::Unknown);
                values.iter().for_each(|operand| shape.write(part, ty, &operand.value));
            }
            StepKind::Dont(inner) => {
                part.word("dont");
                write_steps(shape, part, contract, std::slice::from_ref(inner));
            }
            StepKind::If { path, test, value, then, otherwise } => {
                let path = &contract.paths[*path];
                part.word(test.word());
                part.word(&path.name);
                shape.write(part, path.compared(*test).unwrap_or(&Type::Unknown), &value.value);
                write_steps(shape, part, contract, then);
                write_steps(shape, part, contract, otherwise);
            }
            StepKind::Call { routine, args } | StepKind::Ask { routine, args } => {
                let params = &contract.routines[*routine].params;
                part.word(&params.name);
                for (param, arg) in params.fields.iter().zip(args) {
                    shape.write(part, &param.ty, &arg.value);
                }
            }
        }
    }
    // No step starts with an empty word.
    part.word("");
}

/// For each `instant` type, the earliest that the scenario states. The others are measured from it.
fn earliest_instants<'a>(contract: &'a Contract, scenario: &Scenario) -> Vec<(&'a str, i64)> {
    let instants = contract.types.iter().filter_map(|ty| match ty {
        Type::Instant(name) => Some((name.as_str(), i64::MAX)),
        _ => None,
    });
    let mut earliest: Vec<(&str, i64)> = instants.collect();
    if earliest.is_empty() {
        return earliest;
    }
    scenario.each_leaf(contract, &mut |ty, leaf| {
        if let (Type::Instant(name), Value::Int(instant)) = (ty, leaf)
            && let Some((_, so_far)) = earliest.iter_mut().find(|(known, _)| known == name)
        {
            *so_far = (*so_far).min(*instant);
        }
    });
    earliest
}
