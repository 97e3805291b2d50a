//! What makes two scenarios one problem: a rename, swap or shift takes one to the other, answer and all.
//!
//! Names, families, remarks, phrasings and units are wording, and play no part. Nor does the order of a map or
//! of an `unordered` list. A variant is always the same problem as its base.

mod graph;
mod shape;

use std::collections::BTreeSet;

use xxhash_rust::xxh3::xxh3_64;

use crate::check::{Contract, Scenario, Step, StepKind};
use crate::value::{Name, Type, Value};
use shape::{Fragment, ShapeWriter};

/// Numbers that mark the end of a block and the start of each built-in step in the hash. No name has such a
/// key.
const END: u64 = 1;
const DONT: u64 = 2;
const EDIT: u64 = 100;
const TEST: u64 = 200;

/// A hash that is equal for two scenarios of one contract that are one problem.
///
/// It covers the answer too. So if a rule tells two names or two orders apart, the scenarios stay apart here.
pub fn fingerprint(contract: &Contract, scenario: &Scenario, answer: &Value) -> u64 {
    fingerprint_with_work(contract, scenario, Some(answer), &mut 0)
}

/// A fingerprint for comparing scenarios of two contracts, whose rules may give one problem two answers. The
/// contracts may declare their fields in different orders.
pub fn fingerprint_without_answer(contract: &Contract, scenario: &Scenario) -> u64 {
    fingerprint_with_work(contract, scenario, None, &mut 0)
}

/// Computes either kind of fingerprint, and adds the cost of searching for symmetries to `work`, in units of
/// fuel.
pub fn fingerprint_with_work(
    contract: &Contract,
    scenario: &Scenario,
    answer: Option<&Value>,
    work: &mut u64,
) -> u64 {
    let shown = scenario.shown(contract);
    let mut shape = ShapeWriter::new(contract, scenario);
    let mut fragment = Fragment::of_scenario();
    write_steps(&mut shape, &mut fragment, contract, &scenario.steps);
    shape.write(&mut fragment, &contract.shown, &shown);
    if let Some(answer) = answer {
        shape.write(&mut fragment, scenario.answer_type(contract), answer);
    }
    shape.finish(fragment, work)
}

/// Equal for two contracts whose scenarios [`fingerprint`] can compare.
pub fn rules_hash(contract: &Contract) -> u64 {
    xxh3_64(contract.span.text().trim().as_bytes())
}

/// The contract's name, and the names of the fields that its prompts show.
#[derive(Clone)]
pub struct Outline {
    name: Name,
    shown_fields: BTreeSet<Name>,
}

impl Outline {
    pub fn of(contract: &Contract) -> Outline {
        let shown_fields = contract.shown.fields().iter().map(|field| field.name.clone()).collect();
        Outline { name: contract.name.clone(), shown_fields }
    }

    /// For two versions of one contract, a field that only one of them shows. Their scenarios then never
    /// share a fingerprint, so repeats between them cannot be found.
    pub fn field_that_hides_repeats<'a>(&'a self, other: &'a Outline) -> Option<&'a Name> {
        self.shown_fields.symmetric_difference(&other.shown_fields).next().filter(|_| self.name == other.name)
    }
}

fn write_steps<'a>(
    shape: &mut ShapeWriter<'a>,
    fragment: &mut Fragment<'a>,
    contract: &'a Contract,
    steps: &'a [Step],
) {
    for step in steps {
        match &step.kind {
            StepKind::Remark(_) => {}
            StepKind::Edit { verb, path, values } => {
                let path = &contract.paths[*path];
                fragment.number(EDIT + *verb as u64);
                fragment.name(&path.name);
                fragment.number(values.len() as u64);
                let ty = path.operand(*verb).unwrap_or(&Type::Unknown);
                values.iter().for_each(|operand| shape.write(fragment, ty, &operand.value));
            }
            StepKind::Dont(inner) => {
                fragment.number(DONT);
                write_steps(shape, fragment, contract, std::slice::from_ref(inner));
            }
            StepKind::If { path, test, value, then, otherwise } => {
                let path = &contract.paths[*path];
                fragment.number(TEST + *test as u64);
                fragment.name(&path.name);
                shape.write(fragment, path.compared(*test).unwrap_or(&Type::Unknown), &value.value);
                write_steps(shape, fragment, contract, then);
                write_steps(shape, fragment, contract, otherwise);
            }
            StepKind::Call { routine, args } | StepKind::Ask { routine, args } => {
                let params = &contract.routines[*routine].params;
                fragment.name(&params.name);
                shape.write_fields(fragment, params, |at| &args[at].value);
            }
        }
    }
    fragment.number(END);
}
