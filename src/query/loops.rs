//! The loops of a query.

use super::members::LoopMembers;
use super::runner::{is_integer, search_cost};
use super::{Condition, Loop, LoopSource, QueryRunner, SLOTS, Term, ValueRef};
use crate::limits::STORED_WEIGHT;
use crate::syntax::ast::Arithmetic;
use crate::value::{LONG, ListKind, Value};

/// Those members of a short collection that pass a loop's filter.
pub struct Admitted<'v> {
    members: LoopMembers<'v>,
    /// A bit for each position, set if that member passed.
    passed: u64,
    count: usize,
}

impl<'v> Admitted<'v> {
    pub fn len(&self) -> usize {
        self.count
    }

    /// The member at this position among those that passed.
    #[inline]
    pub fn get(&self, at: usize) -> Option<ValueRef<'v>> {
        let from_there = match self.len() == self.members.len() {
            true => self.passed >> at << at,
            false => (0..at).fold(self.passed, |rest, _| rest & rest.wrapping_sub(1)),
        };
        (from_there != 0).then(|| self.members.at(from_there.trailing_zeros() as usize))
    }

    pub fn iter(&self) -> impl Iterator<Item = ValueRef<'v>> {
        (0..self.members.len()).filter(|at| self.passed >> at & 1 == 1).map(|at| self.members.at(at))
    }
}

impl<'v> QueryRunner<'v> {
    /// Whether any member of `of` is in `within`.
    #[inline(never)]
    pub(super) fn overlap(&mut self, of: &'v LoopSource, within: &'v Term, kind: ListKind) -> Option<bool> {
        let members = self.members(of)?;
        let ValueRef::Other(collection) = self.read(within)? else { return None };
        let cost = 2 + search_cost(collection);
        if let (
            LoopMembers::Items(items, ListKind::List),
            Value::List(others),
            ListKind::List | ListKind::Set,
        ) = (members, collection, kind)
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

    #[inline(always)]
    pub(super) fn members(&mut self, source: &'v LoopSource) -> Option<LoopMembers<'v>> {
        match source {
            LoopSource::Keys(collection, kind) => match self.read(collection)? {
                ValueRef::Other(Value::List(items)) => Some(LoopMembers::Items(items, *kind)),
                ValueRef::Other(Value::Map(entries)) => Some(LoopMembers::Keys(&entries.0)),
                _ => None,
            },
            _ => self.other_members(source),
        }
    }

    fn other_members(&mut self, source: &'v LoopSource) -> Option<LoopMembers<'v>> {
        match source {
            LoopSource::Keys(..) => self.members(source),
            LoopSource::Values(collection) => match self.value(collection)? {
                ValueRef::Other(Value::List(items)) => Some(LoopMembers::Items(items, ListKind::List)),
                ValueRef::Other(Value::Map(entries)) => Some(LoopMembers::Values(&entries.0)),
                _ => None,
            },
            LoopSource::Range(from, to) => {
                let first = self.number(from)?;
                let count = usize::try_from(self.number(to)? - first).unwrap_or(0);
                (count as u64 <= STORED_WEIGHT).then_some(LoopMembers::Numbers { first, count })
            }
            LoopSource::Cut { whole, count, takes, from_end } => {
                let whole = self.other_members(whole)?;
                let length = whole.len();
                let count = usize::try_from(self.number(count)?).unwrap_or(0).min(length);
                let seam = if *from_end { length - count } else { count };
                Some(whole.part(if takes == from_end { seam..length } else { 0..seam }))
            }
        }
    }

    #[inline(always)]
    fn bind(&mut self, slot: usize, members: LoopMembers<'v>, at: usize) {
        self.slots[slot] = members.at(at);
        if let LoopMembers::Keys(entries) = members {
            self.slots[slot + 1] = ValueRef::of(&entries[at].1);
        }
    }

    #[inline(never)]
    pub(super) fn all_pairs(
        &mut self,
        over: &'v Loop,
        second_slot: usize,
        test: &'v Condition,
    ) -> Option<bool> {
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

    /// Whether no text comes twice in the members' lists. It gives up unless they hold only texts, and only a
    /// few.
    #[inline(never)]
    pub(super) fn all_differ(&mut self, over: &'v Loop, second_slot: usize, list: &'v Term) -> Option<bool> {
        let members = self.members(&over.source)?;
        let mut keys = [0; LONG];
        let mut count = 0;
        // Marks a one-byte hash of each key, so that most new keys are known to be new without a search.
        let mut may_be_known = [false; 256];
        for at in 0..members.len() {
            self.burn_for_member()?;
            self.bind(over.slot, members, at);
            self.bind(second_slot, members, at);
            let ValueRef::Other(Value::List(items)) = self.read(list)? else { return None };
            for item in items.iter() {
                let key = item.as_text()?.key();
                let place = (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 56) as usize;
                if may_be_known[place] && keys[..count].contains(&key) {
                    return Some(false);
                }
                may_be_known[place] = true;
                *keys.get_mut(count)? = key;
                count += 1;
            }
        }
        self.burnt += count as u64;
        Some(true)
    }

    /// Binds the member at this position, and says whether it passes the filter.
    #[inline(always)]
    fn admits(&mut self, over: &'v Loop, members: LoopMembers<'v>, at: usize) -> Option<bool> {
        self.burn_for_member()?;
        self.bind(over.slot, members, at);
        match &over.filter {
            Some(filter) => self.holds(filter),
            None => Some(true),
        }
    }

    #[inline(never)]
    pub(super) fn quantify(&mut self, deciding: bool, over: &'v Loop, body: &'v Condition) -> Option<bool> {
        let members = self.members(&over.source)?;
        // Each of the commonest loops is compiled by itself.
        match (members, &over.filter) {
            (LoopMembers::Items(items, ListKind::List), None) => {
                self.until(deciding, body, items.iter(), |slots, item| slots[over.slot] = ValueRef::of(item))
            }
            (LoopMembers::Keys(entries), None) => {
                self.until(deciding, body, entries.iter(), |slots, (key, value)| {
                    slots[over.slot] = ValueRef::Text(key);
                    slots[over.slot + 1] = ValueRef::of(value);
                })
            }
            (LoopMembers::Values(entries), None) => {
                self.until(deciding, body, entries.iter(), |slots, (_, value)| {
                    slots[over.slot] = ValueRef::of(value)
                })
            }
            _ => self.quantify_filtered(deciding, over, members, body),
        }
    }

    /// Binds each member in turn, until the body gives the deciding value.
    #[inline(always)]
    fn until<T>(
        &mut self,
        deciding: bool,
        body: &'v Condition,
        members: impl Iterator<Item = T>,
        bind: impl Fn(&mut [ValueRef<'v>; SLOTS], T),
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
        members: LoopMembers<'v>,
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

    /// Runs the filter on the remaining members, only to give up if it would fault on one.
    #[inline(never)]
    fn filter_from(&mut self, over: &'v Loop, members: LoopMembers<'v>, first: usize) -> Option<()> {
        (first..members.len()).try_for_each(|at| self.admits(over, members, at).map(drop))
    }

    #[inline(never)]
    pub(super) fn sum(&mut self, over: &'v Loop, term: &'v Term) -> Option<i64> {
        let members = self.members(&over.source)?;
        let mut sum = 0;
        for at in 0..members.len() {
            if self.admits(over, members, at)? {
                sum = Arithmetic::Add.apply(sum, self.number(term)?).filter(is_integer)?;
            }
        }
        Some(sum)
    }

    /// The members that pass the loop's filter. It gives up on a collection of more than 63.
    pub fn admitted(&mut self, over: &'v Loop) -> Option<Admitted<'v>> {
        let members = self.members(&over.source)?;
        let mut passed = 1u64.checked_shl(members.len().try_into().ok()?)? - 1;
        let mut count = members.len();
        if over.has_blind_filter {
            if count > 0 && !self.admits(over, members, 0)? {
                (passed, count) = (0, 0);
            }
        } else if over.filter.is_some() {
            for at in 0..members.len() {
                let fails = !self.admits(over, members, at)?;
                passed ^= u64::from(fails) << at;
                count -= usize::from(fails);
            }
        }
        Some(Admitted { members, passed, count })
    }
}

/// Whether the lists share a text. Gives `None` unless all of `items` are short texts, which can be compared
/// by key alone.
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
