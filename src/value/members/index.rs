//! Finds a member of a long collection by its key.

use std::collections::BTreeSet;
use std::hash::BuildHasher;

use foldhash::fast::RandomState;

use super::sequence::Sequence;
use super::{LONG, Member};
use crate::value::{ListKind, Value};

/// A key that weighs more is left out, so that making an index costs little for each member.
const HEAVIEST_KEY: u64 = 256;

/// Whether a search among so many members takes a few comparisons, and not one for each.
#[inline]
pub fn is_indexed(members: usize, key: &Value) -> bool {
    members > LONG && is_light(key)
}

fn is_light(key: &Value) -> bool {
    key.weight(HEAVIEST_KEY) <= HEAVIEST_KEY
}

/// Each member has a ticket, which unlike its position stays the same when another member is removed.
pub struct Index {
    pub kind: ListKind,
    /// By position. They ascend.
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

    /// Gives false, and is then of no more use, where no ticket is free between those of the neighbours.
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
