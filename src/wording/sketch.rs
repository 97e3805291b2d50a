//! Takes a step apart into its clauses, and rolls the choice of phrasing for each. It copies no operand.
//!
//! Most steps are written straight from this. The rest get a tree of [`Clause`]s, which the checks can change.

use std::ops::Range;
use std::sync::Arc;

use smallvec::{SmallVec, smallvec};

use super::clause::{Clause, Position};
use super::operand::{OperandRef, write_operand, write_text};
use super::slot::Slot;
use crate::check::{Contract, Operand, PathId, RoutineId, Step, StepKind, StepSource, Verb};
use crate::value::{Type, Value};

pub struct Sketch<'s> {
    contract: &'s Contract,
    /// Each clause comes after those inside it, so the whole step is the last.
    pub clauses: SmallVec<[SketchedClause<'s>; 4]>,
    pub operands: SmallVec<[OperandRef<'s>; 8]>,
    /// The random state, which advances with each clause.
    random: u64,
    /// What `random` was before the latest clause, since a `say` gives that clause's roll back.
    random_before_last: u64,
}

/// As a [`Clause`], with positions in its sketch for its operands and its inner clauses.
pub struct SketchedClause<'s> {
    pub slot: Slot,
    pub path: Option<PathId>,
    /// The [`Slot::number`] of its slot and path.
    pub number: usize,
    pub operands: Range<usize>,
    pub inner: InnerClauses,
    pub position: Position,
    pub roll: u32,
    pub source: Option<&'s Arc<StepSource>>,
    pub memo_key: Option<u32>,
}

type InnerClauses = SmallVec<[u32; 4]>;

fn next_random(random: u64) -> u64 {
    random.wrapping_mul(0x5851_f42d_4c95_7f2d).wrapping_add(0x1405_7b7e_f767_814f)
}

impl<'s> Sketch<'s> {
    pub fn new(contract: &'s Contract) -> Self {
        Sketch {
            contract,
            clauses: SmallVec::new(),
            operands: SmallVec::new(),
            random: 0,
            random_before_last: 0,
        }
    }

    /// Sketches this step in place of the one before. `seed` decides the roll of each clause.
    pub fn draw(&mut self, step: &'s Step, seed: u64) {
        self.clauses.clear();
        self.operands.clear();
        self.random = seed;
        self.step(step, Position::TOP);
    }

    /// Gives the same result as [`Sketch::draw`] of the same step with another seed, and is quicker.
    pub fn roll_again(&mut self, step: &'s Step, seed: u64) {
        if self.clauses.iter().any(|clause| clause.source.is_some()) {
            return self.draw(step, seed);
        }
        let mut random = seed;
        for clause in self.clauses.iter_mut().filter(|clause| !matches!(clause.slot, Slot::Group)) {
            random = next_random(random);
            clause.roll = (random >> 32) as u32;
        }
    }

    /// The clause of the whole step.
    pub fn top(&self) -> &SketchedClause<'s> {
        &self.clauses[self.clauses.len() - 1]
    }

    pub fn operands_of(&self, clause: &SketchedClause) -> &[OperandRef<'s>] {
        &self.operands[clause.operands.clone()]
    }

    pub fn to_clause(&self, sketched: &SketchedClause) -> Clause {
        let owned = |one: &OperandRef| Operand { value: one.value.clone(), written: one.written.cloned() };
        Clause {
            slot: sketched.slot.clone(),
            path: sketched.path,
            operands: self.operands_of(sketched).iter().map(owned).collect(),
            inner: sketched.inner.iter().map(|&at| self.to_clause(&self.clauses[at as usize])).collect(),
            position: sketched.position,
            roll: sketched.roll,
            source: sketched.source.cloned(),
            memo_key: sketched.memo_key,
        }
    }

    /// Bytes that tell a step from any other. They choose its phrasing, so they belong to the edition.
    pub fn write_content(&self, bytes: &mut Vec<u8>, clause: &SketchedClause) {
        write_text(bytes, clause.slot.key(self.contract).1);
        write_text(bytes, clause.path.map_or("", |at| &self.contract.paths[at].name));
        self.operands_of(clause).iter().for_each(|operand| write_operand(bytes, *operand));
        clause.inner.iter().for_each(|&at| self.write_content(bytes, &self.clauses[at as usize]));
    }

    /// Adds a clause whose operands are those added since the last clause, and gives its position.
    #[inline(always)]
    fn add(&mut self, slot: Slot, path: Option<PathId>, inner: InnerClauses, position: Position) -> u32 {
        // The joiners word a group, so it has no phrasing to choose.
        if !matches!(slot, Slot::Group) {
            self.random_before_last = self.random;
            self.random = next_random(self.random);
        }
        let first_operand = self.clauses.last().map_or(0, |last| last.operands.end);
        self.clauses.push(SketchedClause {
            number: slot.number(path),
            slot,
            path,
            operands: first_operand..self.operands.len(),
            inner,
            position,
            roll: (self.random >> 32) as u32,
            source: None,
            memo_key: None,
        });
        self.clauses.len() as u32 - 1
    }

    fn step(&mut self, step: &'s Step, position: Position) -> u32 {
        let before = self.random;
        let at = self.kind(&step.kind, position);
        let Some(source) =
            step.source.as_ref().filter(|source| source.say.is_some() || source.phrasing.is_some())
        else {
            return at;
        };
        let clause = &mut self.clauses[at as usize];
        // A `say` chooses no phrasing, so it uses up only the rolls of the clauses that it can print.
        if source.say.is_some() {
            let prints_inner = matches!(clause.slot, Slot::If | Slot::IfElse | Slot::Routine(_));
            self.random = if prints_inner { self.random_before_last } else { before };
        }
        clause.source = Some(source);
        at
    }

    fn kind(&mut self, kind: &'s StepKind, position: Position) -> u32 {
        match kind {
            StepKind::Edit { verb, path, values } => self.edit(*verb, *path, values, position),
            StepKind::Dont(inner) => {
                let inner = self.step(inner, position.inner());
                self.add(Slot::Dont, None, smallvec![inner], position)
            }
            StepKind::If { path, test, value, then, otherwise } => {
                self.operands.push(value.into());
                let test = self.add(Slot::Test(*test), Some(*path), InnerClauses::new(), position.inner());
                let mut inner: InnerClauses = smallvec![test, self.branch(then)];
                if !otherwise.is_empty() {
                    inner.push(self.branch(otherwise));
                }
                self.add(if otherwise.is_empty() { Slot::If } else { Slot::IfElse }, None, inner, position)
            }
            StepKind::Remark(name) => {
                self.add(Slot::Remark(name.clone()), None, InnerClauses::new(), position)
            }
            StepKind::Call { routine, args } | StepKind::Ask { routine, args } => {
                self.call(*routine, args.iter().map(OperandRef::from), position)
            }
        }
    }

    /// Sketches an edit. In a chain of writes, each later write is a clause that holds the one before it.
    fn edit(&mut self, verb: Verb, path: PathId, values: &'s [Operand], position: Position) -> u32 {
        let first_position = if values.len() > 1 { position.inner() } else { position };
        if let Some(first) = values.first() {
            self.operands.push(first.into());
        }
        let mut clause = self.add(Slot::Edit(verb), Some(path), InnerClauses::new(), first_position);
        for (at, value) in values.iter().enumerate().skip(1) {
            let position =
                Position { is_nested: position.is_nested || at + 1 < values.len(), knows_state: false };
            self.operands.push(value.into());
            clause = self.add(Slot::Then, Some(path), smallvec![clause], position);
        }
        clause
    }

    fn branch(&mut self, steps: &'s [Step]) -> u32 {
        let inner: InnerClauses = steps.iter().map(|step| self.step(step, Position::BRANCH)).collect();
        match inner[..] {
            [only] if !self.clauses[only as usize].slot.needs_brackets() => only,
            _ => self.add(Slot::Group, None, inner, Position::BRANCH),
        }
    }

    /// An action is an inner clause, and any other argument an operand.
    fn call(
        &mut self,
        routine: RoutineId,
        args: impl Iterator<Item = OperandRef<'s>> + Clone,
        position: Position,
    ) -> u32 {
        let contract = self.contract;
        let params = &contract.routines[routine].params.fields;
        let mut inner = InnerClauses::new();
        for (param, arg) in params.iter().zip(args.clone()) {
            if let (Type::Action(actions), Value::Action(member, args)) = (&param.ty, arg.value)
                && let Some(action) = contract.routine_named(&actions.members[*member].name)
            {
                inner.push(self.action(action, args, position.inner()));
            }
        }
        for (param, arg) in params.iter().zip(args) {
            if !matches!((&param.ty, arg.value), (Type::Action(_), Value::Action(..))) {
                self.operands.push(arg);
            }
        }
        self.add(Slot::Routine(routine), None, inner, position)
    }

    fn action(&mut self, routine: RoutineId, args: &'s [Value], position: Position) -> u32 {
        self.call(routine, args.iter().map(|value| OperandRef { value, written: None }), position)
    }
}
