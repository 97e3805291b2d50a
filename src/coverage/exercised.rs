//! Which mistakes the scenarios expose, and which operations and statuses they reach.

use serde::Serialize;

use super::examine::Examined;
use crate::check::{Contract, RoutineKind, Scenario, Step, StepKind, Verb};
use crate::mistake::catalogue;
use crate::value::{Name, Type, Value};

#[derive(Serialize)]
pub struct Exercised<'a> {
    #[serde(skip)]
    contract: &'a Contract,
    /// Counts of scenarios for mistakes, and of occurrences for the other two.
    pub mistakes: Vec<UseCount>,
    operations: Vec<UseCount>,
    statuses: Vec<UseCount>,
    pub unexposed_mistakes: Vec<Name>,
    pub unreached_operations: Vec<Name>,
    pub unreached_statuses: Vec<Name>,
    pub passed_by_doing_nothing: Vec<Name>,
}

#[derive(Serialize)]
pub struct UseCount {
    pub name: Name,
    /// The rule of a mistake, or the enum of a status.
    #[serde(skip_serializing_if = "Option::is_none")]
    of: Option<Name>,
    pub count: u64,
}

fn unused(name: &str, of: Option<&str>) -> UseCount {
    UseCount { name: name.into(), of: of.map(Name::new), count: 0 }
}

fn note(counts: &mut [UseCount], name: &str, of: Option<&Name>) {
    let found =
        counts.iter_mut().find(|one| one.name == name && of.is_none_or(|of| one.of.as_ref() == Some(of)));
    found.into_iter().for_each(|one| one.count += 1);
}

impl<'a> Exercised<'a> {
    pub fn new(contract: &'a Contract) -> Self {
        let declared = contract.routines[..contract.declared_routines]
            .iter()
            .filter(|one| one.kind != RoutineKind::Function);
        let verbs = Verb::ALL.into_iter().filter(|verb| contract.paths.iter().any(|path| path.takes(*verb)));
        let operations: Vec<&str> = match contract.has_operations() {
            true => declared.map(|routine| &**routine.name()).collect(),
            false => verbs.map(Verb::word).chain(["dont", "if"]).collect(),
        };
        let is_result = |ty: &&Type| {
            contract.trace.as_ref().is_some_and(|trace| trace.ty.contains(&|part| part.name() == ty.name()))
        };
        let statuses = contract.types.iter().filter(is_result).flat_map(|ty| match ty {
            Type::Enum(declared) => {
                declared.members.iter().map(|member| unused(member, Some(&declared.name))).collect()
            }
            _ => Vec::new(),
        });
        Exercised {
            contract,
            mistakes: catalogue(contract).map(|reading| unused(reading.name(), reading.rule())).collect(),
            operations: operations.into_iter().map(|name| unused(name, None)).collect(),
            statuses: statuses.collect(),
            unexposed_mistakes: Vec::new(),
            unreached_operations: Vec::new(),
            unreached_statuses: Vec::new(),
            passed_by_doing_nothing: Vec::new(),
        }
    }

    pub fn add(&mut self, scenario: &Scenario, examined: &Examined) {
        for name in &examined.exposes {
            // A scenario may bring a mistake of its own.
            if self.mistakes.iter().all(|known| known.name != *name) {
                self.mistakes.push(unused(name, None));
            }
            note(&mut self.mistakes, name, None);
        }
        scenario.steps.iter().for_each(|step| self.add_step(step));
        for (result, trace) in examined.trace.iter().zip(self.contract.trace.iter().cycle()) {
            result.each_leaf(&trace.ty, |ty, leaf| {
                if let (Type::Enum(declared), Value::Text(member)) = (ty, leaf) {
                    note(&mut self.statuses, member, Some(&declared.name));
                }
            });
        }
        if examined.passes_by_doing_nothing {
            self.passed_by_doing_nothing.push(scenario.name.clone());
        }
    }

    /// A forbidden step is not carried out, so it counts only as a prohibition.
    fn add_step(&mut self, step: &Step) {
        let contract = self.contract;
        let name = match &step.kind {
            StepKind::Edit { verb, .. } => verb.word(),
            StepKind::Dont(_) => "dont",
            StepKind::If { then, otherwise, .. } => {
                then.iter().chain(otherwise).for_each(|inner| self.add_step(inner));
                "if"
            }
            StepKind::Call { routine, .. } => {
                step.each_operand(contract, &mut |ty, operand| self.add_actions(ty, &operand.value));
                contract.routines[*routine].name()
            }
            StepKind::Remark(_) | StepKind::Ask { .. } => return,
        };
        note(&mut self.operations, name, None);
    }

    fn add_actions(&mut self, ty: &Type, value: &Value) {
        let fields = match (ty.required(), value) {
            (Type::Action(actions), Value::Action(member, _)) => {
                note(&mut self.operations, &actions.members[*member].name, None);
                &actions.members[*member].fields
            }
            (Type::List(list), _) => {
                return value.items().iter().for_each(|item| self.add_actions(&list.item, item));
            }
            (other, _) => other.fields(),
        };
        fields.iter().zip(value.items()).for_each(|(field, value)| self.add_actions(&field.ty, value));
    }

    pub fn finish(mut self) -> Self {
        let unreached = |counts: &[UseCount]| {
            counts.iter().filter(|one| one.count == 0).map(|one| one.name.clone()).collect()
        };
        self.unexposed_mistakes = unreached(&self.mistakes);
        self.unreached_operations = unreached(&self.operations);
        self.unreached_statuses = unreached(&self.statuses);
        self
    }
}
