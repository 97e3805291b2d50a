//! A step as a tree of clauses. A clause is what one phrasing words: an edit, a test, a call or a frame.

use std::sync::Arc;

use smallvec::SmallVec;

use super::slot::{Slot, is_action};
use crate::check::{Contract, Operand, PathId, RoutineKind, Say, StepSource, Test, Verb, literal};
use crate::diagnostic::shorten;
use crate::value::{Type, Value, same_answer};

pub type Operands = SmallVec<[Operand; 2]>;

#[derive(Clone)]
pub struct Clause {
    pub slot: Slot,
    /// The field that it edits or tests, as a position in the contract's `paths`.
    pub path: Option<PathId>,
    pub operands: Operands,
    pub inner: Vec<Clause>,
    pub position: Position,
    /// The random number that chooses among the phrasings. It is the same in every language.
    pub roll: u32,
    /// The step as it was written, if it has `@name` or `say`.
    pub source: Option<Arc<StepSource>>,
    /// A number that equal clauses in equal situations share. Only a clause whose texts are worth remembering has one.
    pub memo_key: Option<u32>,
}

/// Where a clause stands, as far as guards can tell.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Position {
    /// Inside another clause, where it may never run.
    pub is_nested: bool,
    /// No earlier part of the step can have changed the state, so a phrasing may read it.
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

/// Whether a step is the first and the last of the numbered ones. A remark or a question is neither.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Ends {
    pub is_first: bool,
    pub is_last: bool,
}

impl Ends {
    pub const ALL: [Ends; 4] = [
        Ends { is_first: false, is_last: false },
        Ends { is_first: true, is_last: false },
        Ends { is_first: false, is_last: true },
        Ends { is_first: true, is_last: true },
    ];

    /// Those that a phrasing can tell apart. For one that reads neither `first` nor `last`, one stands for all.
    #[inline]
    pub fn distinct(reads_ends: bool) -> &'static [Ends] {
        if reads_ends { &Ends::ALL } else { &Ends::ALL[..1] }
    }

    /// `length` is the number of numbered steps.
    #[inline]
    pub fn of(number: Option<i64>, length: i64) -> Ends {
        Ends { is_first: number == Some(1), is_last: number == Some(length) }
    }

    /// Its position in [`Ends::ALL`].
    #[inline]
    pub fn index(self) -> usize {
        usize::from(self.is_first) + 2 * usize::from(self.is_last)
    }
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

    /// The situation of a clause that stands inside no other. `operand` is its first.
    #[inline]
    pub fn at_top(
        contract: &Contract,
        (slot, path): (&Slot, Option<PathId>),
        operand: Option<&Value>,
        states: Option<States>,
    ) -> Situation {
        let (Slot::Edit(verb), Some(path), Some(operand), Some(states)) = (slot, path, operand, states)
        else {
            return Situation::Plain;
        };
        let path = &contract.paths[path];
        let held = path.read(states.present);
        match verb {
            Verb::Add | Verb::Remove => {
                let kind = path.ty.list_kind();
                let key = if *verb == Verb::Add { kind.key(operand) } else { operand };
                if held.position(kind, key).is_some() { Situation::Present } else { Situation::Absent }
            }
            _ if operand == path.read(states.initial) && operand != held => Situation::Restores,
            _ => Situation::Plain,
        }
    }
}

/// Scales a roll to a position among this many phrasings.
pub fn pick(roll: u32, phrasings: usize) -> usize {
    ((u64::from(roll) * phrasings as u64) >> 32) as usize
}

impl Clause {
    pub fn new(
        slot: Slot,
        path: Option<PathId>,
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

    /// The position that its roll chooses among this many phrasings.
    pub fn pick(&self, phrasings: usize) -> usize {
        pick(self.roll, phrasings)
    }

    pub fn say(&self) -> Option<&Say> {
        self.source.as_ref()?.say.as_ref()
    }

    /// Whether it, or a clause inside it, has `@name` or `say`.
    pub fn has_own_wording(&self) -> bool {
        self.source.is_some() || self.inner.iter().any(Clause::has_own_wording)
    }

    /// Visits this clause and each one inside it.
    pub fn walk<'c>(&'c self, visit: &mut impl FnMut(&'c Clause)) {
        visit(self);
        self.inner.iter().for_each(|inner| inner.walk(visit));
    }

    pub fn situation(&self, contract: &Contract, states: Option<States>) -> Situation {
        if self.position.is_nested {
            return Situation::Nested;
        }
        let operand = self.operands.first().map(|operand| &operand.value);
        Situation::at_top(contract, (&self.slot, self.path), operand, states)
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

    /// Whether the two have the same effect, so that it does no harm if they read alike.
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

    /// The clause as a scenario would write it, for an error message.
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

/// The clause of a branch with these steps.
pub fn group(mut steps: Vec<Clause>) -> Clause {
    if matches!(&steps[..], [only] if !only.slot.needs_brackets()) {
        return steps.remove(0);
    }
    Clause::new(Slot::Group, None, Operands::new(), steps, Position::BRANCH)
}
