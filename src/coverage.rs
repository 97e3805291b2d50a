//! Which scenarios expose which mistakes, and what nothing exercises.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::check::{Contract, RoutineKind, Scenario, Step, StepKind, Verb};
use crate::diagnostic::{Result, count};
use crate::eval;
use crate::mistake::{Reading, catalogue, exposed, passes_by_doing_nothing};
use crate::table::{aligned, one_line};
use crate::value::{Name, Type, Value};

/// A terminal gets the matrix of this many scenarios; `--json` has them all.
const SHOWN: usize = 100;
const NAMED: usize = 12;

#[derive(Serialize)]
pub struct Coverage<'a> {
    #[serde(skip)]
    contract: &'a Contract,
    scenarios: Vec<Covered>,
    /// Counts of scenarios for mistakes, and of occurrences for the other two.
    mistakes: Vec<Reach>,
    operations: Vec<Reach>,
    statuses: Vec<Reach>,
    unexposed_mistakes: Vec<Name>,
    unreached_operations: Vec<Name>,
    unreached_statuses: Vec<Name>,
    passed_by_doing_nothing: Vec<Name>,
}

#[derive(Serialize)]
struct Covered {
    pair_id: Name,
    family: Name,
    exposes: Vec<Name>,
}

#[derive(Serialize)]
struct Reach {
    name: Name,
    /// The rule of a mistake, or the enum of a status.
    #[serde(skip_serializing_if = "Option::is_none")]
    of: Option<Name>,
    count: u64,
}

fn reach(name: &str, of: Option<&str>) -> Reach {
    Reach { name: name.into(), of: of.map(Name::new), count: 0 }
}

fn note(reaches: &mut [Reach], name: &str, of: Option<&Name>) {
    let found = reaches
        .iter_mut()
        .find(|reach| reach.name == name && of.is_none_or(|of| reach.of.as_ref() == Some(of)));
    found.into_iter().for_each(|reach| reach.count += 1);
}

impl<'a> Coverage<'a> {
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
                declared.members.iter().map(|member| reach(member, Some(&declared.name))).collect()
            }
            _ => Vec::new(),
        });
        Coverage {
            contract,
            scenarios: Vec::new(),
            mistakes: catalogue(contract).map(|reading| reach(reading.name(), reading.rule())).collect(),
            operations: operations.into_iter().map(|name| reach(name, None)).collect(),
            statuses: statuses.collect(),
            unexposed_mistakes: Vec::new(),
            unreached_operations: Vec::new(),
            unreached_statuses: Vec::new(),
            passed_by_doing_nothing: Vec::new(),
        }
    }

    pub fn add(&mut self, scenario: &Scenario) -> Result<()> {
        let contract = self.contract;
        let run = eval::run(contract, scenario)?;
        let mut exposes = Vec::new();
        for (reading, _) in exposed(scenario, &run) {
            if matches!(reading, Reading::Scenario(_))
                && self.mistakes.iter().all(|known| known.name != reading.name())
            {
                self.mistakes.push(reach(reading.name(), None));
            }
            note(&mut self.mistakes, reading.name(), None);
            exposes.push(reading.name().into());
        }
        scenario.steps.iter().for_each(|step| self.add_step(step));
        for (result, trace) in run.trace.iter().zip(contract.trace.iter().cycle()) {
            result.each_leaf(&trace.ty, |ty, leaf| {
                if let (Type::Enum(declared), Value::Text(member)) = (ty, leaf) {
                    note(&mut self.statuses, member, Some(&declared.name));
                }
            });
        }
        if passes_by_doing_nothing(contract, scenario, &run.answer()) {
            self.passed_by_doing_nothing.push(scenario.name.clone());
        }
        self.scenarios.push(Covered {
            pair_id: scenario.name.clone(),
            family: scenario.family.clone(),
            exposes,
        });
        Ok(())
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
        let unreached = |reaches: &[Reach]| {
            reaches.iter().filter(|reach| reach.count == 0).map(|reach| reach.name.clone()).collect()
        };
        self.unexposed_mistakes = unreached(&self.mistakes);
        self.unreached_operations = unreached(&self.operations);
        self.unreached_statuses = unreached(&self.statuses);
        self
    }

    pub fn to_text(&self) -> String {
        let columns: BTreeMap<&Name, usize> =
            self.mistakes.iter().map(|mistake| &mistake.name).zip(1..).collect();
        let mut matrix = vec![
            std::iter::once(String::new())
                .chain((1..=columns.len()).map(|number| number.to_string()))
                .collect(),
        ];
        for Covered { pair_id, exposes, .. } in self.scenarios.iter().take(SHOWN) {
            let marks =
                self.mistakes.iter().map(|mistake| if exposes.contains(&mistake.name) { "x" } else { "." });
            matrix.push(std::iter::once(&**pair_id).chain(marks).map(str::to_string).collect());
        }
        if self.scenarios.len() > SHOWN {
            matrix.push(vec![format!("and {} more, which `--json` lists", self.scenarios.len() - SHOWN)]);
        }
        let legend = self.mistakes.iter().map(|Reach { name, count: scenarios, .. }| {
            vec![format!("{:>2} {name}", columns[name]), count(*scenarios as usize, "scenario")]
        });
        let mut text = match self.mistakes.is_empty() {
            true => "the contract has no mistakes\n\n".into(),
            false => format!("{}\n{}\n", aligned(&matrix), aligned(&legend.collect::<Vec<_>>())),
        };
        let gaps = [
            ("mistakes that nothing exposes", &self.unexposed_mistakes),
            ("operations that nothing uses", &self.unreached_operations),
            ("statuses that nothing reaches", &self.unreached_statuses),
            ("scenarios that doing nothing would pass", &self.passed_by_doing_nothing),
        ];
        for (what, names) in gaps {
            let more = names
                .len()
                .checked_sub(NAMED)
                .filter(|more| *more > 0)
                .map(|more| format!(" and {more} more"));
            let listed =
                if names.is_empty() { "none".into() } else { names[..names.len().min(NAMED)].join(", ") };
            text += &format!("{what}: {}{}\n", one_line(&listed), more.unwrap_or_default());
        }
        text
    }
}
