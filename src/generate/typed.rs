//! Draws steps and questions from the types alone, where the `generate` block has no move for them.

use smallvec::{SmallVec, smallvec};

use super::pools::Pools;
use super::sampler::operand;
use super::slot::{OperandSlot, ScenarioSoFar};
use crate::check::{
    Contract, Operand, Path, PathId, Routine, RoutineId, RoutineKind, Step, StepKind, Test, Verb,
};
use crate::eval::{Outcome, compare};
use crate::random::{Random, Weighted};
use crate::value::{ListKind, Type, Value};

/// How often an edit is drawn again in search of one that changes something.
const TRIES: usize = 8;

pub struct TypedSteps<'a> {
    contract: &'a Contract,
    /// Whether steps are chosen to bear on what the scenario holds.
    draws_pointed_steps: bool,
    /// Each edit that suits a field, by weight.
    edits: Weighted<PathChoice<'a, Verb>>,
    tests: Weighted<PathChoice<'a, Test>>,
    operations: Vec<(RoutineId, Vec<OperandSlot<'a>>)>,
    questions: Vec<(RoutineId, Vec<OperandSlot<'a>>)>,
}

/// A verb or a test on one path, with the slot that draws its operand.
struct PathChoice<'a, T> {
    what: T,
    path: PathId,
    slot: OperandSlot<'a>,
}

fn edit_weight(path: &Path, verb: Verb) -> u64 {
    match (verb, &path.ty) {
        _ if !path.takes(verb) => 0,
        (Verb::Keep, _) => 1,
        (Verb::Set, Type::List(_) | Type::Record(_)) | (Verb::Clear, Type::List(_) | Type::Map(_)) => 1,
        (Verb::Correct, Type::List(_) | Type::Record(_) | Type::Map(_)) => 0,
        (Verb::Set, _) => 10,
        (Verb::Correct | Verb::Clear, _) => 2,
        (Verb::Add, _) => 16,
        (Verb::Remove, _) => 10,
    }
}

fn test_weight(path: &Path, test: Test) -> u64 {
    match (test, path.ty.required()) {
        _ if path.compared(test).is_none() => 0,
        (Test::Equal | Test::NotEqual, Type::List(_) | Type::Map(_) | Type::Record(_)) => 0,
        (Test::NotEqual, Type::Bool) => 0,
        (Test::Equal | Test::Has, _) => 4,
        (Test::NotEqual | Test::Lacks, _) => 2,
        _ => 1,
    }
}

impl<'a> TypedSteps<'a> {
    pub fn new(contract: &'a Contract, pools: &Pools<'a>, askable: &[RoutineId]) -> Self {
        fn choice<'a, T>(
            pools: &Pools<'a>,
            what: T,
            at: PathId,
            path: &Path,
            ty: Option<&'a Type>,
        ) -> PathChoice<'a, T> {
            let ty = ty.unwrap_or(&Type::Unknown);
            PathChoice { what, path: at, slot: OperandSlot::new(pools, ty, &path.label()) }
        }
        let mut edits = Vec::new();
        let mut tests = Vec::new();
        for (at, path) in contract.paths_with_ids() {
            edits
                .extend(Verb::ALL.map(|verb| {
                    (edit_weight(path, verb), choice(pools, verb, at, path, path.operand(verb)))
                }));
            tests.extend(
                Test::ALL.map(|test| {
                    (test_weight(path, test), choice(pools, test, at, path, path.compared(test)))
                }),
            );
        }
        edits.retain(|(weight, _)| *weight > 0);
        tests.retain(|(weight, _)| *weight > 0);
        let with_slots = |(at, routine): (RoutineId, &'a Routine)| {
            (
                at,
                routine
                    .params
                    .fields
                    .iter()
                    .map(|param| OperandSlot::new(pools, &param.ty, &param.name))
                    .collect(),
            )
        };
        TypedSteps {
            contract,
            draws_pointed_steps: contract.edition.draws_pointed_steps(),
            edits: edits.into_iter().collect(),
            tests: tests.into_iter().collect(),
            operations: contract.routines_of(RoutineKind::Operation).map(with_slots).collect(),
            questions: askable.iter().map(|&at| (at, &contract.routines[at])).map(with_slots).collect(),
        }
    }

    pub fn askable(&self) -> impl Iterator<Item = RoutineId> {
        self.questions.iter().map(|(routine, _)| *routine)
    }

    pub fn question(
        &self,
        only: Option<RoutineId>,
        so_far: ScenarioSoFar,
        random: &mut Random,
    ) -> Outcome<Option<Step>> {
        let chosen = match only {
            Some(only) => self.questions.iter().find(|(routine, _)| *routine == only),
            None => random.pick(&self.questions),
        };
        let Some((routine, slots)) = chosen else { return Ok(None) };
        let args = slots.iter().map(|slot| slot.for_question(so_far, random));
        Ok(Some(StepKind::Ask { routine: *routine, args: args.collect::<Outcome<_>>()? }.into()))
    }

    pub fn step(&self, so_far: ScenarioSoFar, random: &mut Random) -> Outcome<Option<Step>> {
        if !self.operations.is_empty() {
            let (routine, slots) = &self.operations[random.index(self.operations.len())];
            let args = slots.iter().map(|slot| slot.for_step(so_far, random)).collect::<Outcome<_>>()?;
            return Ok(Some(StepKind::Call { routine: *routine, args }.into()));
        }
        let kind = match random.below(20) {
            0 | 1 => self.change(so_far, random)?.map(|step| StepKind::Dont(Box::new(step))),
            2..=4 => self.branch(so_far, random)?,
            _ => match random.weighted(&self.edits) {
                Some(edit) if self.draws_pointed_steps && edit.what == Verb::Correct => {
                    self.correction(so_far, random)?
                }
                Some(edit) => Some(self.edit(edit, true, so_far, random)?),
                None => None,
            },
        };
        Ok(kind.map(Step::from))
    }

    /// Draws a correction that changes a field which an earlier step has set.
    fn correction(&self, so_far: ScenarioSoFar, random: &mut Random) -> Outcome<Option<StepKind>> {
        let edits = self.edits.items.iter();
        let possible: Vec<_> = edits
            .filter(|edit| edit.what == Verb::Correct && so_far.memory.history.has_set(edit.path))
            .collect();
        for _ in 0..TRIES {
            let Some(edit) = random.pick(&possible) else { break };
            let step = self.edit(edit, false, so_far, random)?;
            if self.changes_state(&step, so_far.state) {
                return Ok(Some(step));
            }
        }
        Ok(None)
    }

    fn branch(&self, so_far: ScenarioSoFar, random: &mut Random) -> Outcome<Option<StepKind>> {
        let Some(test) = self.test_of_null_field(so_far, random).or_else(|| random.weighted(&self.tests))
        else {
            return Ok(None);
        };
        let value = match self.draws_pointed_steps && test.slot.ty.is_optional() && random.one_in(4) {
            true => Value::Null.into(),
            false => self.near_state(test, so_far, random)?,
        };
        let Some(then) = self.change(so_far, random)? else { return Ok(None) };
        let mut otherwise = Vec::new();
        if random.one_in(4) {
            let Some(step) = self.change(so_far, random)? else { return Ok(None) };
            otherwise.push(step);
        }
        Ok(Some(StepKind::If { path: test.path, test: test.what, value, then: vec![then], otherwise }))
    }

    /// Now and then, a test of a field that is null. Left to chance, it would be rare.
    fn test_of_null_field(
        &self,
        so_far: ScenarioSoFar,
        random: &mut Random,
    ) -> Option<&PathChoice<'a, Test>> {
        if !self.draws_pointed_steps || !random.one_in(3) {
            return None;
        }
        let is_null = |test: &&PathChoice<Test>| self.contract.paths[test.path].read(so_far.state).is_null();
        let tests: Vec<_> = self.tests.items.iter().filter(is_null).collect();
        random.pick(&tests).copied()
    }

    /// One simple step for a `dont` or a branch, which would show if it were carried out.
    fn change(&self, so_far: ScenarioSoFar, random: &mut Random) -> Outcome<Option<Step>> {
        let is_plain = |edit: &&PathChoice<Verb>| !matches!(edit.what, Verb::Keep | Verb::Correct);
        if !self.draws_pointed_steps {
            let edit = random.weighted(&self.edits).filter(is_plain);
            let edit = edit.or_else(|| random.weighted(&self.edits).filter(|edit| edit.what != Verb::Keep));
            return edit.map(|edit| self.edit(edit, false, so_far, random).map(Step::from)).transpose();
        }
        for _ in 0..TRIES {
            let Some(edit) = random.weighted(&self.edits).filter(is_plain) else { continue };
            let step = self.edit(edit, false, so_far, random)?;
            if self.changes_state(&step, so_far.state) {
                return Ok(Some(step.into()));
            }
        }
        Ok(None)
    }

    /// Whether an edit with at most one operand would change its field.
    fn changes_state(&self, step: &StepKind, state: &[Value]) -> bool {
        let StepKind::Edit { verb, path, values } = step else { return false };
        let path = &self.contract.paths[*path];
        let held = path.read(state);
        let kind = path.ty.list_kind();
        let holds = |key: &Value| compare(Test::Has, kind, held, key).unwrap_or(false);
        match (verb, values.first().map(|operand| &operand.value)) {
            (Verb::Add, Some(member)) => kind == ListKind::List || !holds(kind.key(member)),
            (Verb::Remove, Some(key)) => holds(key),
            (Verb::Clear, _) => path.ty.cleared().as_ref() != Some(held),
            (_, value) => value.is_some_and(|value| value != held),
        }
    }

    fn edit(
        &self,
        edit: &PathChoice<Verb>,
        may_chain: bool,
        so_far: ScenarioSoFar,
        random: &mut Random,
    ) -> Outcome<StepKind> {
        let mut values: SmallVec<[Operand; 1]> = match edit.what {
            Verb::Clear | Verb::Keep => SmallVec::new(),
            Verb::Remove => smallvec![self.near_state(edit, so_far, random)?],
            _ => smallvec![edit.slot.for_step(so_far, random)?],
        };
        if edit.what == Verb::Set && may_chain && random.one_in(8) {
            let second = edit.slot.for_step(so_far, random)?;
            values.extend((second.value != values[0].value).then_some(second));
        }
        Ok(StepKind::Edit { verb: edit.what, path: edit.path, values })
    }

    /// Draws an operand that is often a value which the field holds. Drawn blindly, a test would seldom hold,
    /// and a removal would seldom remove anything.
    fn near_state<T>(
        &self,
        choice: &PathChoice<T>,
        so_far: ScenarioSoFar,
        random: &mut Random,
    ) -> Outcome<Operand> {
        let path = &self.contract.paths[choice.path];
        let held = match path.read(so_far.state) {
            _ if !random.one_in(3) => None,
            Value::List(items) => random.pick(items).map(|item| path.ty.list_kind().key(item).clone()),
            Value::Map(entries) => random.pick(&entries.0).map(|(key, _)| Value::Text(key.clone())),
            Value::Null if !choice.slot.ty.is_optional() => None,
            value => Some(value.clone()),
        };
        match held {
            Some(value) => Ok(operand(choice.slot.ty, value, random)),
            None => choice.slot.for_step(so_far, random),
        }
    }
}
