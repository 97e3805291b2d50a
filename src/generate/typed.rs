//! Steps drawn from the types alone.

use smallvec::{SmallVec, smallvec};

use super::sampler::{Pools, Sampler, operand};
use crate::check::{Contract, Operand, Path, Routine, RoutineKind, Step, StepKind, Test, Verb};
use crate::random::Random;
use crate::value::{Type, Value};

pub struct TypedSteps<'a> {
    contract: &'a Contract,
    /// Each edit that suits a field, by weight.
    edits: Vec<(u64, Choice<'a, Verb>)>,
    tests: Vec<(u64, Choice<'a, Test>)>,
    operations: Vec<(usize, Vec<Sampler>)>,
    questions: Vec<(usize, Vec<Sampler>)>,
}

struct Choice<'a, T> {
    what: T,
    path: usize,
    ty: &'a Type,
    sampler: Sampler,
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
    pub fn new(contract: &'a Contract, pools: &Pools, askable: &[usize]) -> Self {
        fn choice<'a, T>(
            pools: &Pools,
            what: T,
            at: usize,
            path: &Path,
            ty: Option<&'a Type>,
        ) -> Choice<'a, T> {
            let ty = ty.unwrap_or(&Type::Unknown);
            Choice { what, path: at, ty, sampler: pools.sampler(ty, &path.label()) }
        }
        let (mut edits, mut tests) = (Vec::new(), Vec::new());
        for (at, path) in contract.paths.iter().enumerate() {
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
        let with_samplers = |(at, routine): (usize, &Routine)| (at, pools.samplers(&routine.params.fields));
        TypedSteps {
            contract,
            edits,
            tests,
            operations: contract.routines_of(RoutineKind::Operation).map(with_samplers).collect(),
            questions: askable.iter().map(|&at| (at, &contract.routines[at])).map(with_samplers).collect(),
        }
    }

    pub fn askable(&self) -> impl Iterator<Item = usize> {
        self.questions.iter().map(|(routine, _)| *routine)
    }

    pub fn question(&self, only: Option<usize>, random: &mut Random) -> Option<Step> {
        let wanted = match only {
            Some(only) => std::slice::from_ref(self.questions.iter().find(|(routine, _)| *routine == only)?),
            None => &self.questions,
        };
        let (routine, args) = self.call(wanted, random)?;
        Some(StepKind::Ask { routine, args }.into())
    }

    pub fn step(&self, state: &[Value], random: &mut Random) -> Option<Step> {
        if !self.operations.is_empty() {
            let (routine, args) = self.call(&self.operations, random)?;
            return Some(StepKind::Call { routine, args }.into());
        }
        let kind = match random.below(20) {
            0 | 1 => StepKind::Dont(Box::new(self.change(state, random)?)),
            2..=4 => {
                let test = random.weighted(&self.tests)?;
                let value = self.near_state(test, state, random);
                let then = vec![self.change(state, random)?];
                let otherwise = if random.one_in(4) { vec![self.change(state, random)?] } else { Vec::new() };
                StepKind::If { path: test.path, test: test.what, value, then, otherwise }
            }
            _ => self.edit(random.weighted(&self.edits)?, true, state, random),
        };
        Some(kind.into())
    }

    /// One simple step that would change something.
    fn change(&self, state: &[Value], random: &mut Random) -> Option<Step> {
        let edit =
            random.weighted(&self.edits).filter(|edit| !matches!(edit.what, Verb::Keep | Verb::Correct));
        let edit = edit.or_else(|| random.weighted(&self.edits).filter(|edit| edit.what != Verb::Keep))?;
        Some(self.edit(edit, false, state, random).into())
    }

    fn edit(&self, edit: &Choice<Verb>, may_chain: bool, state: &[Value], random: &mut Random) -> StepKind {
        let draw = |random: &mut Random| operand(edit.ty, edit.sampler.draw(random), random);
        let mut values: SmallVec<[Operand; 1]> = match edit.what {
            Verb::Clear | Verb::Keep => SmallVec::new(),
            Verb::Remove => smallvec![self.near_state(edit, state, random)],
            _ => smallvec![draw(random)],
        };
        if edit.what == Verb::Set && may_chain && random.one_in(8) {
            let second = draw(random);
            values.extend((second.value != values[0].value).then_some(second));
        }
        StepKind::Edit { verb: edit.what, path: edit.path, values }
    }

    /// Often a value that the field holds now: drawn blindly, tests would seldom hold.
    fn near_state<T>(&self, choice: &Choice<T>, state: &[Value], random: &mut Random) -> Operand {
        let path = &self.contract.paths[choice.path];
        let held = match path.read(state) {
            _ if !random.one_in(3) => None,
            Value::List(items) => random.pick(items).map(|item| path.ty.list_kind().key(item).clone()),
            Value::Map(entries) => random.pick(&entries.0).map(|(key, _)| Value::Text(key.clone())),
            Value::Null if !choice.ty.is_optional() => None,
            value => Some(value.clone()),
        };
        operand(choice.ty, held.unwrap_or_else(|| choice.sampler.draw(random)), random)
    }

    fn call(&self, routines: &[(usize, Vec<Sampler>)], random: &mut Random) -> Option<(usize, Vec<Operand>)> {
        let (routine, samplers) = random.pick(routines)?;
        let params = self.contract.routines[*routine].params.fields.iter();
        Some((
            *routine,
            params
                .zip(samplers)
                .map(|(param, sampler)| operand(&param.ty, sampler.draw(random), random))
                .collect(),
        ))
    }
}
