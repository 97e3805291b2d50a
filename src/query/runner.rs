//! Runs queries. A method that gives `None` has given up, and leaves the expression to the interpreter.

use super::{Computed, Condition, Leaf, SLOTS, Term, ValueRef};
use crate::syntax::ast::Test;
use crate::value::{Bounds, LONG, ListKind, Value};

pub struct QueryRunner<'v> {
    state: &'v [Value],
    locals: &'v [Value],
    pub(super) slots: [ValueRef<'v>; SLOTS],
    /// The fuel used so far. A query charges less than the interpreter would, so that it cannot push a
    /// contract over its limit.
    pub burnt: u64,
    pub(super) fuel: u64,
}

impl<'v> QueryRunner<'v> {
    #[inline]
    pub fn new(state: &'v [Value], locals: &'v [Value], fuel: u64) -> Self {
        QueryRunner { state, locals, slots: [ValueRef::Int(0); SLOTS], burnt: 0, fuel }
    }

    #[inline(always)]
    pub(super) fn read(&mut self, term: &'v Term) -> Option<ValueRef<'v>> {
        match term {
            Term::Leaf(Leaf::Slot(slot)) => self.slots.get(*slot).copied(),
            Term::Leaf(Leaf::FieldOfSlot(slot, field)) => self.slots.get(*slot)?.field(*field),
            Term::Leaf(Leaf::Constant(value)) => Some(ValueRef::of(value)),
            Term::Leaf(Leaf::Local(slot)) => self.locals.get(*slot).map(ValueRef::of),
            Term::Leaf(Leaf::FieldOfLocal(slot, field)) => {
                ValueRef::Other(self.locals.get(*slot)?).field(*field)
            }
            Term::Leaf(Leaf::State(field)) => self.state.get(*field).map(ValueRef::of),
            Term::Computed(computed) => self.compute(computed),
        }
    }

    /// As [`QueryRunner::read`], but not inlined, to keep the code of rarer paths small.
    #[inline(never)]
    pub(super) fn value(&mut self, term: &'v Term) -> Option<ValueRef<'v>> {
        self.read(term)
    }

    #[inline(never)]
    pub(super) fn number(&mut self, term: &'v Term) -> Option<i64> {
        match self.read(term)? {
            ValueRef::Int(number) => Some(number),
            _ => None,
        }
    }

    fn compute(&mut self, computed: &'v Computed) -> Option<ValueRef<'v>> {
        self.burnt += 1;
        Some(match computed {
            Computed::Field(record, field) => self.value(record)?.field(*field)?,
            Computed::Index { of, kind, key, is_required } => match self.index(of, *kind, key)? {
                Some(member) => ValueRef::of(member),
                None if *is_required => return None,
                None => ValueRef::NULL,
            },
            Computed::Length(source) => ValueRef::Int(self.members(source)?.len() as i64),
            Computed::End { of, is_last } => {
                let members = self.members(of)?;
                let last = members.len().checked_sub(1)?;
                members.at(if *is_last { last } else { 0 })
            }
            Computed::Arithmetic(operator, left, right) => {
                ValueRef::Int(operator.apply(self.number(left)?, self.number(right)?).filter(is_integer)?)
            }
            Computed::Extreme { of: [one, other], is_greatest } => {
                let one = self.number(one)?;
                let other = self.number(other)?;
                ValueRef::Int(if *is_greatest { one.max(other) } else { one.min(other) })
            }
            Computed::Absolute(number) => ValueRef::Int(self.number(number)?.abs()),
            Computed::Sum(over, term) => ValueRef::Int(self.sum(over, term)?),
            Computed::OrElse(first, second) => match self.value(first)? {
                first if first.is_null() => self.value(second)?,
                first => first,
            },
            Computed::If(condition, then, otherwise) => {
                let chosen = if self.holds(condition)? { then } else { otherwise };
                self.value(chosen)?
            }
            Computed::Let(slot, value, body) => {
                self.slots[*slot] = self.value(value)?;
                self.value(body)?
            }
            Computed::Within(bounds, number) => match self.value(number)? {
                ValueRef::Int(number) if !bounds.holds(number) => return None,
                fitting => fitting,
            },
            Computed::Truth(condition) => ValueRef::of_truth(self.holds(condition)?),
        })
    }

    /// Whether the condition is true. It is inlined, so that the commonest kinds are reached with one call.
    #[inline(always)]
    pub fn holds(&mut self, condition: &'v Condition) -> Option<bool> {
        match condition {
            Condition::Equal { left, right, wanted } => self.are_equal(left, right, *wanted),
            Condition::Order(test, left, right) => self.are_in_order(*test, left, right),
            Condition::Has { within, kind, key, wanted } => Some(self.has(within, *kind, key)? == *wanted),
            Condition::Overlap { of, within, kind, wanted } => {
                Some(self.overlap(of, within, *kind)? == *wanted)
            }
            Condition::Chain { deciding, parts } => self.chain(*deciding, parts),
            Condition::Quantified { deciding, over, body } => self.quantify(*deciding, over, body),
            _ => self.holds_otherwise(condition),
        }
    }

    fn holds_otherwise(&mut self, condition: &'v Condition) -> Option<bool> {
        match condition {
            Condition::IsTrue(term) => match self.value(term)? {
                ValueRef::Other(Value::Bool(truth)) => Some(*truth),
                _ => None,
            },
            Condition::Not(inner) => Some(!self.holds(inner)?),
            Condition::AllPairs { over, second_slot, kept_apart: Some(list), .. }
                if self.all_differ(over, *second_slot, list) == Some(true) =>
            {
                Some(true)
            }
            Condition::AllPairs { over, second_slot, test, .. } => self.all_pairs(over, *second_slot, test),
            Condition::Matches { value, action, parts } => self.matches(value, *action, parts),
            _ => self.holds(condition),
        }
    }

    #[inline(never)]
    fn chain(&mut self, deciding: bool, parts: &'v [Condition]) -> Option<bool> {
        for part in parts {
            self.burnt += 1;
            let holds = match part {
                Condition::Equal { left, right, wanted } => {
                    self.read(left)?.equals(self.read(right)?)? == *wanted
                }
                _ => self.holds(part)?,
            };
            if holds == deciding {
                return Some(deciding);
            }
        }
        Some(!deciding)
    }

    #[inline(never)]
    fn are_equal(&mut self, left: &'v Term, right: &'v Term, wanted: bool) -> Option<bool> {
        Some(self.read(left)?.equals(self.read(right)?)? == wanted)
    }

    fn matches(&mut self, value: &'v Term, action: Option<usize>, parts: &'v [Term]) -> Option<bool> {
        let held = match (self.value(value)?, action) {
            (ValueRef::Other(Value::Record(fields)), None) => &fields[..],
            (ValueRef::Other(Value::Action(member, args)), Some(action)) if *member == action => args,
            _ => &[],
        };
        let mut is_same = held.len() == parts.len();
        // Every part is read even after a difference, because the interpreter would report a fault in any of
        // them.
        for (at, part) in parts.iter().enumerate() {
            self.burnt += 1;
            let part = self.value(part)?;
            is_same = is_same && ValueRef::of(&held[at]).equals(part)?;
        }
        Some(is_same)
    }

    /// An ordering test on null is false.
    #[inline(never)]
    fn are_in_order(&mut self, test: Test, left: &'v Term, right: &'v Term) -> Option<bool> {
        match (self.read(left)?, self.read(right)?) {
            (ValueRef::Int(left), ValueRef::Int(right)) => Some(match test {
                Test::Less => left < right,
                Test::AtMost => left <= right,
                Test::Greater => left > right,
                _ => left >= right,
            }),
            (left, right) => (left.is_null() || right.is_null()).then_some(false),
        }
    }

    #[inline(never)]
    fn has(&mut self, within: &'v Term, kind: ListKind, key: &'v Term) -> Option<bool> {
        let within = self.read(within)?;
        let key = self.read(key)?;
        let ValueRef::Other(collection) = within else { return None };
        self.burnt += search_cost(collection);
        Some(key.position_in(collection, kind)?.is_some())
    }

    /// The member at this key. The inner `None` means that there is none, and the outer one gives up.
    fn index(&mut self, of: &'v Term, kind: ListKind, key: &'v Term) -> Option<Option<&'v Value>> {
        let of = self.value(of)?;
        let key = self.value(key)?;
        let ValueRef::Other(collection) = of else { return None };
        let position = match (collection, kind, key) {
            (Value::List(_), ListKind::List | ListKind::Set, ValueRef::Int(at)) => usize::try_from(at).ok(),
            _ => {
                self.burnt += search_cost(collection);
                key.position_in(collection, kind)?
            }
        };
        Some(position.and_then(|at| collection.member(at)))
    }
}

#[inline(always)]
pub fn search_cost(collection: &Value) -> u64 {
    1 + collection.member_count().min(LONG) as u64 / 4
}

/// Whether the number is within the range of the language's integers.
pub fn is_integer(number: &i64) -> bool {
    Bounds::ANY.holds(*number)
}
