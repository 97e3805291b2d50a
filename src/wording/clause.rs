//! A step as a tree of clauses. A clause is what one phrasing words: an edit, a test, a call or a frame.

use std::sync::Arc;

use smallvec::SmallVec;

use super::slot::{Slot, is_action};
use crate::check::{Contract, Operand, RoutineKind, Say, Step, StepKind, StepSource, Test, Verb, literal};
use crate::diagnostic::shorten;
use crate::eval::compare;
use crate::value::{Type, Value, same_answer};

pub type Operands = SmallVec<[Operand; 2]>;

#[derive(Clone)]
pub struct Clause {
    pub slot: Slot,
    pub path: Option<usize>,
    pub operands: Operands,
    pub inner: Vec<Clause>,
    pub position: Position,
    /// Chooses among the phrasings, alike in every language.
    pub roll: u32,
    /// Of a step that has `@name` or `say`.
    pub source: Option<Arc<StepSource>>,
    /// Stands for its slot, operands and situation, where its texts are worth remembering.
    pub memo_key: Option<u32>,
}

/// Where a clause stands, as far as guards can tell.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Position {
    /// Inside another clause, where it may never run.
    pub is_nested: bool,
    /// The state is still that before the step.
    pub knows_state: bool,
}

/// The one fact that a guard can name for a clause.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Situation {
    Nested,
    Plain,
    Present,
    Absent,
    /// It writes the field's initial value back.
    Restores,
}

/// The state before a step, and the scenario's initial one.
#[derive(Clone, Copy)]
pub struct States<'s> {
    pub present: &'s [Value],
    pub initial: &'s [Value],
}

impl Position {
    pub const TOP: Position = Position { is_nested: false, knows_state: true };
    pub const BRANCH: Position = Position { is_nested: true, knows_state: false };

    pub fn inner(self) -> Position {
        Position { is_nested: true, ..self }
    }
}

impl Situation {
    pub const ALL: [Situation; 5] =
        [Situation::Nested, Situation::Plain, Situation::Present, Situation::Absent, Situation::Restores];
    pub const FACTS: [(&'static str, Situation); 4] = [
        ("nested", Situation::Nested),
        ("present", Situation::Present),
        ("absent", Situation::Absent),
        ("restores", Situation::Restores),
    ];
}

impl Clause {
    pub fn new(
        slot: Slot,
        path: Option<usize>,
        operands: Operands,
        inner: Vec<Clause>,
        position: Position,
    ) -> Self {
        Clause { slot, path, operands, inner, position, roll: 0, source: None, memo_key: None }
    }

    pub fn initial(contract: &Contract, state: &[Value]) -> Clause {
        let operands = contract.shown_values(state).cloned().map(Operand::from).collect();
        Clause::new(Slot::Initial, None, operands, Vec::new(), Position::TOP)
    }

    /// `seed` decides the roll of each clause.
    pub fn of_step(contract: &Contract, step: &Step, seed: u64) -> Clause {
        Builder { contract, random: seed, before_last: seed }.step(step, Position::TOP)
    }

    /// Which of so many phrasings words it.
    pub fn pick(&self, phrasings: usize) -> usize {
        ((u64::from(self.roll) * phrasings as u64) >> 32) as usize
    }

    pub fn say(&self) -> Option<&Say> {
        self.source.as_ref()?.say.as_ref()
    }

    /// Visits this clause and each one inside it.
    pub fn walk<'c>(&'c self, visit: &mut impl FnMut(&'c Clause)) {
        visit(self);
        self.inner.iter().for_each(|inner| inner.walk(visit));
    }

    /// Among other steps in a branch, a reader could not tell where it ends.
    pub fn needs_brackets(&self) -> bool {
        matches!(self.slot, Slot::Then | Slot::If | Slot::IfElse)
    }

    pub fn situation(&self, contract: &Contract, states: Option<States>) -> Situation {
        if self.position.is_nested {
            return Situation::Nested;
        }
        let (Slot::Edit(verb), Some(path), Some(operand), Some(states)) =
            (&self.slot, self.path, self.operands.first(), states)
        else {
            return Situation::Plain;
        };
        let path = &contract.paths[path];
        let held = path.read(states.present);
        match verb {
            Verb::Add | Verb::Remove => {
                let kind = path.ty.list_kind();
                let key = if *verb == Verb::Add { kind.key(&operand.value) } else { &operand.value };
                let is_present = compare(Test::Has, kind, held, key).unwrap_or(false);
                if is_present { Situation::Present } else { Situation::Absent }
            }
            _ if operand.value == *path.read(states.initial) && operand.value != *held => Situation::Restores,
            _ => Situation::Plain,
        }
    }

    /// The plainest slot and values with this clause's effect.
    fn effect(&self, contract: &Contract) -> (Slot, Vec<Value>) {
        let values: Vec<Value> = self.operands.iter().map(|operand| operand.value.clone()).collect();
        match (&self.slot, &values[..], self.path.map(|at| &contract.paths[at].ty)) {
            (Slot::Edit(Verb::Correct), ..) => (Slot::Edit(Verb::Set), values),
            (Slot::Edit(Verb::Clear), _, Some(ty)) => {
                (Slot::Edit(Verb::Set), ty.cleared().into_iter().collect())
            }
            (Slot::Test(Test::NotEqual), [Value::Bool(truth)], Some(Type::Bool)) => {
                (Slot::Test(Test::Equal), vec![Value::Bool(!truth)])
            }
            (Slot::Remark(_), ..) => (Slot::Remark(Default::default()), values),
            (slot, ..) => (slot.clone(), values),
        }
    }

    /// Whether the two may read alike.
    pub fn means_the_same(&self, other: &Clause, contract: &Contract) -> bool {
        if self.path != other.path || self.inner.len() != other.inner.len() {
            return false;
        }
        let has_same_effect = || {
            let (slot, values) = self.effect(contract);
            let (other_slot, other_values) = other.effect(contract);
            let types = slot.operand_types(contract, self.path);
            let mut pairs = types.iter().zip(values.iter().zip(&other_values));
            slot == other_slot && pairs.all(|(ty, (one, other))| same_answer(ty, one, other))
        };
        ((self.slot == other.slot && self.operands == other.operands) || has_same_effect())
            && self.inner.iter().zip(&other.inner).all(|(one, other)| one.means_the_same(other, contract))
    }

    /// As source text, for a message.
    pub fn describe(&self, contract: &Contract) -> String {
        let operands = self.slot.operands(contract, self.path).unwrap_or_default();
        let mut values = operands.iter().zip(&self.operands).map(|((name, ty), operand)| {
            let value =
                operand.written.as_ref().map_or_else(|| literal(ty, &operand.value), ToString::to_string);
            if self.slot == Slot::Initial { format!("{name}: {value}") } else { value }
        });
        let mut inner =
            self.inner.iter().map(|inner| inner.describe(contract)).chain(std::iter::repeat("…".into()));
        let mut next = || inner.next().unwrap_or_default();
        let field = self.path.map_or("", |at| &contract.paths[at].name);
        let key = self.slot.key(contract).1;
        let text = match &self.slot {
            Slot::Initial => format!("{{ {} }}", values.collect::<Vec<_>>().join(", ")),
            Slot::Edit(Verb::Set | Verb::Correct) => {
                format!("{key} {field} = {}", values.collect::<String>())
            }
            Slot::Edit(_) => format!("{key} {field} {}", values.collect::<String>()),
            Slot::Test(_) => format!("{field} {key} {}", values.collect::<String>()),
            Slot::Then => format!("{} then {}", next(), values.collect::<String>()),
            Slot::Dont => format!("dont {}", next()),
            Slot::If => format!("if {} {{ {} }}", next(), next()),
            Slot::IfElse => format!("if {} {{ {} }} else {{ {} }}", next(), next(), next()),
            Slot::Group => self.inner.iter().map(|_| next()).collect::<Vec<_>>().join("; "),
            Slot::Remark(name) => format!("remark {name}"),
            Slot::Routine(at) => {
                let routine = &contract.routines[*at];
                let params = routine.params.fields.iter();
                let args = params
                    .filter_map(|param| if is_action(&param.ty) { Some(next()) } else { values.next() });
                let ask = if routine.kind == RoutineKind::Function { "ask " } else { "" };
                format!("{ask}{key}({})", args.collect::<Vec<_>>().join(", "))
            }
        };
        shorten(text.trim_end(), 1 << 16)
    }
}

struct Builder<'c> {
    contract: &'c Contract,
    /// Moves on with each clause, inner ones first.
    random: u64,
    before_last: u64,
}

impl Builder<'_> {
    fn rolled(&mut self, mut clause: Clause) -> Clause {
        self.before_last = self.random;
        self.random = self.random.wrapping_mul(0x5851_f42d_4c95_7f2d).wrapping_add(0x1405_7b7e_f767_814f);
        clause.roll = (self.random >> 32) as u32;
        clause
    }

    fn step(&mut self, step: &Step, position: Position) -> Clause {
        let before = self.random;
        let mut clause = self.kind(&step.kind, position);
        let Some(source) =
            step.source.as_ref().filter(|source| source.say.is_some() || source.phrasing.is_some())
        else {
            return clause;
        };
        // A `say` chooses no phrasing, so it uses up only the rolls of the clauses that it can print.
        if source.say.is_some() {
            let prints_inner = matches!(clause.slot, Slot::If | Slot::IfElse | Slot::Routine(_));
            self.random = if prints_inner { self.before_last } else { before };
        }
        clause.source = Some(source.clone());
        clause
    }

    fn kind(&mut self, kind: &StepKind, position: Position) -> Clause {
        let frame = |slot, inner| Clause::new(slot, None, Operands::new(), inner, position);
        match kind {
            StepKind::Edit { verb, path, values } => self.edit(*verb, *path, values, position),
            StepKind::Dont(inner) => {
                let inner = self.step(inner, position.inner());
                self.rolled(frame(Slot::Dont, vec![inner]))
            }
            StepKind::If { path, test, value, then, otherwise } => {
                let operands = [value.clone()].into_iter().collect();
                let test =
                    Clause::new(Slot::Test(*test), Some(*path), operands, Vec::new(), position.inner());
                let mut inner = vec![self.rolled(test), self.branch(then)];
                if !otherwise.is_empty() {
                    inner.push(self.branch(otherwise));
                }
                self.rolled(frame(if otherwise.is_empty() { Slot::If } else { Slot::IfElse }, inner))
            }
            StepKind::Remark(name) => self.rolled(frame(Slot::Remark(name.clone()), Vec::new())),
            StepKind::Call { routine, args } | StepKind::Ask { routine, args } => {
                self.call(*routine, args.iter().cloned(), position)
            }
        }
    }

    /// Each later write of a chain holds those before it.
    fn edit(&mut self, verb: Verb, path: usize, values: &[Operand], position: Position) -> Clause {
        let first_position = if values.len() > 1 { position.inner() } else { position };
        let first = values.iter().take(1).cloned().collect();
        let mut clause =
            self.rolled(Clause::new(Slot::Edit(verb), Some(path), first, Vec::new(), first_position));
        for (at, value) in values.iter().enumerate().skip(1) {
            let position =
                Position { is_nested: position.is_nested || at + 1 < values.len(), knows_state: false };
            let operands = [value.clone()].into_iter().collect();
            clause = self.rolled(Clause::new(Slot::Then, Some(path), operands, vec![clause], position));
        }
        clause
    }

    fn branch(&mut self, steps: &[Step]) -> Clause {
        group(steps.iter().map(|step| self.step(step, Position::BRANCH)).collect())
    }

    fn call(&mut self, routine: usize, args: impl Iterator<Item = Operand>, position: Position) -> Clause {
        let mut clause = Clause::new(Slot::Routine(routine), None, Operands::new(), Vec::new(), position);
        for (param, arg) in self.contract.routines[routine].params.fields.iter().zip(args) {
            let (Type::Action(actions), Value::Action(member, args)) = (&param.ty, &arg.value) else {
                clause.operands.push(arg);
                continue;
            };
            let args: SmallVec<[Operand; 6]> = args.iter().cloned().map(Operand::from).collect();
            let action = self.contract.routine(&actions.members[*member].name);
            clause.inner.extend(action.map(|action| self.call(action, args.into_iter(), position.inner())));
        }
        self.rolled(clause)
    }
}

/// The clause of a branch with these steps.
pub fn group(mut steps: Vec<Clause>) -> Clause {
    if matches!(&steps[..], [only] if !only.needs_brackets()) {
        return steps.remove(0);
    }
    Clause::new(Slot::Group, None, Operands::new(), steps, Position::BRANCH)
}
