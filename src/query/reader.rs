//! Runs queries. Each method gives `None` to give up.

use super::members::Members;
use super::{Computed, Condition, Leaf, Loop, SLOTS, Seen, Source, Term};
use crate::limits::STORED_WEIGHT;
use crate::syntax::ast::{Arithmetic, Test};
use crate::value::{Bounds, LONG, ListKind, Value};

pub struct Reader<'v> {
    state: &'v [Value],
    locals: &'v [Value],
    slots: [Seen<'v>; SLOTS],
    /// Never more than the interpreter would burn, so no contract that had enough fuel runs out.
    pub burnt: u64,
    fuel: u64,
}

/// Those members of a short collection that pass a loop's filter.
pub struct Admitted<'v> {
    members: Members<'v>,
    /// A bit for each position.
    passed: u64,
    count: usize,
}

impl<'v> Admitted<'v> {
    pub fn len(&self) -> usize {
        self.count
    }

    #[inline]
    pub fn get(&self, at: usize) -> Option<Seen<'v>> {
        let from_there = match self.len() == self.members.len() {
            true => self.passed >> at << at,
            false => (0..at).fold(self.passed, |rest, _| rest & rest.wrapping_sub(1)),
        };
        (from_there != 0).then(|| self.members.at(from_there.trailing_zeros() as usize))
    }

    pub fn iter(&self) -> impl Iterator<Item = Seen<'v>> {
        (0..self.members.len()).filter(|at| self.passed >> at & 1 == 1).map(|at| self.members.at(at))
    }
}

impl<'v> Reader<'v> {
    #[inline]
    pub fn new(state: &'v [Value], locals: &'v [Value], fuel: u64) -> Self {
        Reader { state, locals, slots: [Seen::Int(0); SLOTS], burnt: 0, fuel }
    }

    #[inline(always)]
    pub fn read(&mut self, term: &'v Term) -> Option<Seen<'v>> {
        match term {
            Term::Leaf(Leaf::Slot(slot)) => self.slots.get(*slot).copied(),
            Term::Leaf(Leaf::FieldOfSlot(slot, field)) => self.slots.get(*slot)?.field(*field),
            Term::Leaf(Leaf::Constant(value)) => Some(Seen::of(value)),
            Term::Leaf(Leaf::Local(slot)) => self.locals.get(*slot).map(Seen::of),
            Term::Leaf(Leaf::FieldOfLocal(slot, field)) => Seen::Other(self.locals.get(*slot)?).field(*field),
            Term::Leaf(Leaf::State(field)) => self.state.get(*field).map(Seen::of),
            Term::Computed(computed) => self.compute(computed),
        }
    }

    /// For where a call costs less than the room that [`Reader::read`] takes.
    #[inline(never)]
    fn value(&mut self, term: &'v Term) -> Option<Seen<'v>> {
        self.read(term)
    }

    #[inline(never)]
    fn number(&mut self, term: &'v Term) -> Option<i64> {
        match self.read(term)? {
            Seen::Int(number) => Some(number),
            _ => None,
        }
    }

    fn compute(&mut self, computed: &'v Computed) -> Option<Seen<'v>> {
        self.burnt += 1;
        Some(match computed {
            Computed::Field(record, field) => self.value(record)?.field(*field)?,
            Computed::Index { of, kind, key, is_required } => match self.index(of, *kind, key)? {
                Some(member) => Seen::of(member),
                None if *is_required => return None,
                None => Seen::NULL,
            },
            Computed::Length(source) => Seen::Int(self.members(source)?.len() as i64),
            Computed::End { of, is_last } => {
                let members = self.members(of)?;
                let last = members.len().checked_sub(1)?;
                members.at(if *is_last { last } else { 0 })
            }
            Computed::Arithmetic(operator, left, right) => {
                Seen::Int(operator.apply(self.number(left)?, self.number(right)?).filter(is_integer)?)
            }
            Computed::Extreme { of: [one, other], is_greatest } => {
                let (one, other) = (self.number(one)?, self.number(other)?);
                Seen::Int(if *is_greatest { one.max(other) } else { one.min(other) })
            }
            Computed::Absolute(number) => Seen::Int(self.number(number)?.abs()),
            Computed::Sum(over, term) => Seen::Int(self.sum(over, term)?),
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
                Seen::Int(number) if !bounds.holds(number) => return None,
                fitting => fitting,
            },
            Computed::Truth(condition) => Seen::of_truth(self.holds(condition)?),
        })
    }

    /// The commonest conditions need no call.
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
                Seen::Other(Value::Bool(truth)) => Some(*truth),
                _ => None,
            },
            Condition::Not(inner) => Some(!self.holds(inner)?),
            Condition::AllPairs { over, second_slot, test } => self.all_pairs(over, *second_slot, test),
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
            (Seen::Other(Value::Record(fields)), None) => &fields[..],
            (Seen::Other(Value::Action(member, args)), Some(action)) if *member == action => args,
            _ => &[],
        };
        let mut is_same = held.len() == parts.len();
        // Every part is read, since any may have a fault.
        for (at, part) in parts.iter().enumerate() {
            self.burnt += 1;
            let part = self.value(part)?;
            is_same = is_same && Seen::of(&held[at]).equals(part)?;
        }
        Some(is_same)
    }

    /// An ordering test on null is false.
    #[inline(never)]
    fn are_in_order(&mut self, test: Test, left: &'v Term, right: &'v Term) -> Option<bool> {
        match (self.read(left)?, self.read(right)?) {
            (Seen::Int(left), Seen::Int(right)) => Some(match test {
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
        let (Seen::Other(collection), key) = (self.read(within)?, self.read(key)?) else { return None };
        self.burnt += search_cost(collection);
        Some(key.position_in(collection, kind)?.is_some())
    }

    #[inline(never)]
    fn overlap(&mut self, of: &'v Source, within: &'v Term, kind: ListKind) -> Option<bool> {
        let (members, Seen::Other(collection)) = (self.members(of)?, self.read(within)?) else { return None };
        let cost = 2 + search_cost(collection);
        if let (Members::Items(items, ListKind::List), Value::List(others), ListKind::List | ListKind::Set) =
            (members, collection, kind)
            && items.len().max(others.len()) <= LONG
            && let Some(shares) = share_a_short_text(items, others)
        {
            self.burnt += cost * if shares { 1 } else { items.len() as u64 };
            return Some(shares);
        }
        for at in 0..members.len() {
            self.burnt += cost;
            if members.at(at).position_in(collection, kind)?.is_some() {
                return Some(true);
            }
        }
        Some(false)
    }

    /// The member at this key, if there is one.
    fn index(&mut self, of: &'v Term, kind: ListKind, key: &'v Term) -> Option<Option<&'v Value>> {
        let (Seen::Other(collection), key) = (self.value(of)?, self.value(key)?) else { return None };
        let position = match (collection, kind, key) {
            (Value::List(_), ListKind::List | ListKind::Set, Seen::Int(at)) => usize::try_from(at).ok(),
            _ => {
                self.burnt += search_cost(collection);
                key.position_in(collection, kind)?
            }
        };
        Some(position.and_then(|at| collection.member(at)))
    }

    #[inline(always)]
    fn members(&mut self, source: &'v Source) -> Option<Members<'v>> {
        match source {
            Source::Keys(collection, kind) => match self.read(collection)? {
                Seen::Other(Value::List(items)) => Some(Members::Items(items, *kind)),
                Seen::Other(Value::Map(entries)) => Some(Members::Keys(&entries.0)),
                _ => None,
            },
            _ => self.other_members(source),
        }
    }

    fn other_members(&mut self, source: &'v Source) -> Option<Members<'v>> {
        match source {
            Source::Keys(..) => self.members(source),
            Source::Values(collection) => match self.value(collection)? {
                Seen::Other(Value::List(items)) => Some(Members::Items(items, ListKind::List)),
                Seen::Other(Value::Map(entries)) => Some(Members::Values(&entries.0)),
                _ => None,
            },
            Source::Range(from, to) => {
                let first = self.number(from)?;
                let count = usize::try_from(self.number(to)? - first).unwrap_or(0);
                (count as u64 <= STORED_WEIGHT).then_some(Members::Numbers { first, count })
            }
            Source::Cut { whole, count, takes, from_end } => {
                let whole = self.other_members(whole)?;
                let length = whole.len();
                let count = usize::try_from(self.number(count)?).unwrap_or(0).min(length);
                let seam = if *from_end { length - count } else { count };
                Some(whole.part(if takes == from_end { seam..length } else { 0..seam }))
            }
        }
    }

    #[inline(always)]
    fn bind(&mut self, slot: usize, members: Members<'v>, at: usize) {
        self.slots[slot] = members.at(at);
        if let Members::Keys(entries) = members {
            self.slots[slot + 1] = Seen::of(&entries[at].1);
        }
    }

    #[inline(never)]
    fn all_pairs(&mut self, over: &'v Loop, second_slot: usize, test: &'v Condition) -> Option<bool> {
        let members = self.members(&over.source)?;
        for first in 0..members.len() {
            self.bind(over.slot, members, first);
            for second in first..members.len() {
                self.burn_for_member()?;
                self.bind(second_slot, members, second);
                if !self.holds(test)? {
                    return Some(false);
                }
            }
        }
        Some(true)
    }

    /// Binds the member at this position, and says whether it passes the filter.
    #[inline(always)]
    fn admits(&mut self, over: &'v Loop, members: Members<'v>, at: usize) -> Option<bool> {
        self.burn_for_member()?;
        self.bind(over.slot, members, at);
        match &over.filter {
            Some(filter) => self.holds(filter),
            None => Some(true),
        }
    }

    #[inline(never)]
    fn quantify(&mut self, deciding: bool, over: &'v Loop, body: &'v Condition) -> Option<bool> {
        let members = self.members(&over.source)?;
        // Each of the commonest loops is compiled by itself.
        match (members, &over.filter) {
            (Members::Items(items, ListKind::List), None) => {
                self.until(deciding, body, items.iter(), |slots, item| slots[over.slot] = Seen::of(item))
            }
            (Members::Keys(entries), None) => {
                self.until(deciding, body, entries.iter(), |slots, (key, value)| {
                    slots[over.slot] = Seen::Text(key);
                    slots[over.slot + 1] = Seen::of(value);
                })
            }
            _ => self.quantify_filtered(deciding, over, members, body),
        }
    }

    #[inline(always)]
    fn until<T>(
        &mut self,
        deciding: bool,
        body: &'v Condition,
        members: impl Iterator<Item = T>,
        bind: impl Fn(&mut [Seen<'v>; SLOTS], T),
    ) -> Option<bool> {
        for member in members {
            self.burn_for_member()?;
            bind(&mut self.slots, member);
            if self.holds(body)? == deciding {
                return Some(deciding);
            }
        }
        Some(!deciding)
    }

    #[inline(never)]
    fn quantify_filtered(
        &mut self,
        deciding: bool,
        over: &'v Loop,
        members: Members<'v>,
        body: &'v Condition,
    ) -> Option<bool> {
        for at in 0..members.len() {
            if self.admits(over, members, at)? && self.holds(body)? == deciding {
                if over.filters_all {
                    self.filter_from(over, members, at + 1)?;
                }
                return Some(deciding);
            }
        }
        Some(!deciding)
    }

    #[inline(always)]
    fn burn_for_member(&mut self) -> Option<()> {
        self.burnt += 2;
        (self.burnt <= self.fuel).then_some(())
    }

    #[inline(never)]
    fn filter_from(&mut self, over: &'v Loop, members: Members<'v>, first: usize) -> Option<()> {
        (first..members.len()).try_for_each(|at| self.admits(over, members, at).map(drop))
    }

    #[inline(never)]
    fn sum(&mut self, over: &'v Loop, term: &'v Term) -> Option<i64> {
        let members = self.members(&over.source)?;
        let mut sum = 0;
        for at in 0..members.len() {
            if self.admits(over, members, at)? {
                sum = Arithmetic::Add.apply(sum, self.number(term)?).filter(is_integer)?;
            }
        }
        Some(sum)
    }

    /// Gives up on a collection of more than 63 members.
    pub fn admitted(&mut self, over: &'v Loop) -> Option<Admitted<'v>> {
        let members = self.members(&over.source)?;
        let mut passed = 1u64.checked_shl(members.len().try_into().ok()?)? - 1;
        let mut count = members.len();
        if over.filter.is_some() {
            for at in 0..members.len() {
                let fails = !self.admits(over, members, at)?;
                passed ^= u64::from(fails) << at;
                count -= usize::from(fails);
            }
        }
        Some(Admitted { members, passed, count })
    }
}

/// Gives nothing unless all of `items` are short texts, which are compared by their keys alone.
#[inline(always)]
fn share_a_short_text(items: &[Value], others: &[Value]) -> Option<bool> {
    let mut shares = false;
    for item in items {
        let Value::Text(text) = item else { return None };
        if !text.is_short() {
            return None;
        }
        shares |= others.iter().any(|other| matches!(other, Value::Text(other) if other.key() == text.key()));
    }
    Some(shares)
}

#[inline(always)]
fn search_cost(collection: &Value) -> u64 {
    1 + collection.member_count().min(LONG) as u64 / 4
}

fn is_integer(number: &i64) -> bool {
    Bounds::ANY.holds(*number)
}
