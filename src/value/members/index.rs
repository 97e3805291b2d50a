//! Finds a member of a long collection by its key.

use std::collections::BTreeSet;
use std::hash::BuildHasher;

use foldhash::fast::RandomState;

use super::sequence::Sequence;
use super::{LONG, Member};
use crate::value::{ListKind, Value};

/// A heavier key is left out of the index, so that building one costs little for each member.
const HEAVIEST_KEY: u64 = 256;

/// Whether a search for this key among so many members can use an index. Fuel is charged by this, and not by
/// whether the index has been built.
#[inline]
pub fn is_indexed(members: usize, key: &Value) -> bool {
    members > LONG && is_light(key)
}

fn is_light(key: &Value) -> bool {
    key.weight(HEAVIEST_KEY) <= HEAVIEST_KEY
}

/// Finds members through tickets. Unlike its position, a member's ticket stays the same when others come and
/// go.
pub struct Index {
    pub kind: ListKind,
    /// The ticket of the member at each position. They ascend, so a binary search gives a ticket's position.
    tickets: Sequence<u32>,
    /// The hash of each key, with its member's ticket. Members of a list may share a key.
    keys: BTreeSet<(u32, u32)>,
    hasher: RandomState,
}

impl Index {
    pub fn new<T: Member>(kind: ListKind, members: &[T]) -> Index {
        let tickets = Vec::from_iter(0..members.len() as u32).into();
        let mut index = Index { kind, tickets, keys: BTreeSet::new(), hasher: RandomState::default() };
        index.keys = members.iter().enumerate().filter_map(|(at, member)| index.entry(at, member)).collect();
        index
    }

    pub fn find<T: Member>(&self, members: &[T], key: &Value) -> Option<usize> {
        let hash = self.hash(key);
        let alike = self.keys.range((hash, 0)..).take_while(|(other, _)| *other == hash);
        let mut positions = alike.filter_map(|(_, ticket)| self.tickets.binary_search(ticket).ok());
        positions.find(|&at| *members[at].key(self.kind) == *key)
    }

    /// Gives false if no ticket is free between those of the neighbours. The index must then be dropped.
    pub fn insert<T: Member>(&mut self, at: usize, member: &T) -> bool {
        let next = self.tickets.get(at).copied();
        let ticket = match at {
            0 => next.unwrap_or(1).checked_sub(1),
            _ => self.tickets[at - 1].checked_add(1).filter(|&ticket| next != Some(ticket)),
        };
        let Some(ticket) = ticket else { return false };
        self.tickets.insert(at, ticket);
        self.note_key(at, member);
        true
    }

    pub fn remove<T: Member>(&mut self, at: usize, member: &T) {
        self.forget_key(at, member);
        self.tickets.remove(at);
    }

    pub fn note_key<T: Member>(&mut self, at: usize, member: &T) {
        self.keys.extend(self.entry(at, member));
    }

    pub fn forget_key<T: Member>(&mut self, at: usize, member: &T) {
        if let Some(entry) = self.entry(at, member) {
            self.keys.remove(&entry);
        }
    }

    fn entry<T: Member>(&self, at: usize, member: &T) -> Option<(u32, u32)> {
        let key = member.key(self.kind);
        is_light(&key).then(|| (self.hash(&key), self.tickets[at]))
    }

    fn hash(&self, key: &Value) -> u32 {
        self.hasher.hash_one(key) as u32
    }
}
