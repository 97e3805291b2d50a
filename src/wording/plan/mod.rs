//! A plain phrasing, compiled to literal text and typed holes. It needs no template engine to be written.

mod compile;
mod flat;
mod inflect;
mod print;
mod state_read;
mod write;

use std::collections::BTreeSet;
use std::sync::Arc;

use smallvec::SmallVec;

pub use compile::{PlanSubject, compile, falsy_values};
pub use flat::{Flat, flatten};
pub use print::{Inflection, Printer, Printers};
pub use state_read::StateRead;
pub use write::write;

use super::marks::place_of;
use super::plural::{Category, Plurals};
use crate::check::{Operand, Test};
use crate::eval::compare;
use crate::value::{ListKind, Name, Type, Value};

#[derive(Clone, PartialEq)]
pub enum PlanPart {
    Text(Box<str>),
    /// An inner clause, by its position.
    Inner(usize),
    Hole(Hole),
    /// `loop.index`.
    RoundNumber,
    If {
        condition: Condition,
        then: Vec<PlanPart>,
        otherwise: Vec<PlanPart>,
    },
    Each(Box<Each>),
}

#[derive(Clone)]
pub struct Hole {
    pub place: ValuePlace,
    pub ty: Type,
    pub printer: Printer,
}

/// The types need no comparing, since a place has only one.
impl PartialEq for Hole {
    fn eq(&self, other: &Hole) -> bool {
        self.place == other.place && self.printer == other.printer
    }
}

/// A loop over a list, which binds one variable, or over a map, which binds a key and a value.
#[derive(Clone, PartialEq)]
pub struct Each {
    pub over: ValuePlace,
    /// The first variable that it binds.
    pub variable: usize,
    pub body: Vec<PlanPart>,
    /// What an empty collection gives. `None` where a condition has ruled that out.
    pub empty: Option<Vec<PlanPart>>,
}

/// A variable, or a field of a record inside it. Operands are numbered first, then the variables of loops.
#[derive(Clone, PartialEq)]
pub struct ValuePlace {
    pub variable: usize,
    pub members: SmallVec<[usize; 2]>,
}

#[derive(Clone, PartialEq)]
pub enum Condition {
    /// The value is none of these, which are those of its type that a template takes for false.
    Truthy(ValuePlace, Vec<Value>),
    Compares(ValuePlace, Test, Value),
    /// The name is one of these.
    Among(ValuePlace, Arc<BTreeSet<Name>>),
    /// The number takes one of these plural forms.
    Counts(ValuePlace, Plurals, Vec<Category>),
    /// The innermost loop is in its first round.
    First,
    Last,
    /// `loop.revindex` against 1 or 2.
    RoundsLeft(Test, i64),
}

/// Which round a loop is in.
#[derive(Clone, Copy, Default)]
pub struct Round {
    /// From 1.
    pub number: usize,
    /// How many rounds are left, counting this one.
    pub left: usize,
}

impl ValuePlace {
    pub fn of(variable: usize) -> ValuePlace {
        ValuePlace { variable, members: SmallVec::new() }
    }

    pub fn member(&self, at: usize) -> ValuePlace {
        let mut place = self.clone();
        place.members.push(at);
        place
    }

    fn read<'v>(&self, operands: &'v [Operand], bound: &'v [Value]) -> &'v Value {
        let root = operands
            .get(self.variable)
            .map_or_else(|| &bound[self.variable - operands.len()], |one| &one.value);
        self.members.iter().fold(root, |record, &member| &record.items()[member])
    }
}

impl Condition {
    /// `bound` holds the variables of loops.
    pub fn holds(&self, operands: &[Operand], bound: &[Value], round: Round) -> bool {
        match self {
            Condition::Truthy(place, falsy) => !falsy.contains(place.read(operands, bound)),
            Condition::Compares(place, test, value) => {
                compare(*test, ListKind::List, place.read(operands, bound), value).unwrap_or(false)
            }
            Condition::Among(place, names) => {
                place.read(operands, bound).as_text().is_some_and(|name| names.contains(name))
            }
            Condition::Counts(place, plurals, categories) => {
                matches!(place.read(operands, bound), Value::Int(count) if categories.contains(&plurals.of_count(*count)))
            }
            Condition::First => round.number == 1,
            Condition::Last => round.left == 1,
            Condition::RoundsLeft(test, number) => {
                compare(*test, ListKind::List, &Value::Int(round.left as i64), &Value::Int(*number))
                    .unwrap_or(false)
            }
        }
    }
}

/// Visits each part, and those inside it.
pub fn walk<'p>(parts: &'p [PlanPart], visit: &mut impl FnMut(&'p PlanPart)) {
    for part in parts {
        visit(part);
        match part {
            PlanPart::If { then, otherwise, .. } => {
                [then, otherwise].into_iter().for_each(|branch| walk(branch, visit))
            }
            PlanPart::Each(each) => each.empty.iter().chain([&each.body]).for_each(|body| walk(body, visit)),
            _ => {}
        }
    }
}

/// Appends literal text. Gives nothing if it holds a mark, which would be taken for an inner clause.
fn push_text(parts: &mut Vec<PlanPart>, text: &str) -> Option<()> {
    match parts.last_mut() {
        _ if text.chars().any(|one| place_of(one).is_some()) => return None,
        Some(PlanPart::Text(last)) => *last = format!("{last}{text}").into(),
        _ if text.is_empty() => {}
        _ => parts.push(PlanPart::Text(text.into())),
    }
    Some(())
}

fn trim(parts: &mut Vec<PlanPart>) {
    if let Some(PlanPart::Text(first)) = parts.first_mut() {
        *first = first.trim_start().into();
    }
    if let Some(PlanPart::Text(last)) = parts.last_mut() {
        *last = last.trim_end().into();
    }
    parts.retain(|part| !matches!(part, PlanPart::Text(text) if text.is_empty()));
}
