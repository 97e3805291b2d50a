//! What a loop goes through, by position.

use std::ops::Range;

use super::ValueRef;
use crate::value::{ListKind, Name, Value};

#[derive(Clone, Copy)]
pub enum LoopMembers<'v> {
    Items(&'v [Value], ListKind),
    Keys(&'v [(Name, Value)]),
    Values(&'v [(Name, Value)]),
    Numbers { first: i64, count: usize },
}

impl<'v> LoopMembers<'v> {
    #[inline(always)]
    pub fn len(self) -> usize {
        match self {
            LoopMembers::Items(items, _) => items.len(),
            LoopMembers::Keys(entries) | LoopMembers::Values(entries) => entries.len(),
            LoopMembers::Numbers { count, .. } => count,
        }
    }

    /// `at` must be below its length.
    #[inline(always)]
    pub fn at(self, at: usize) -> ValueRef<'v> {
        match self {
            LoopMembers::Items(items, kind) => ValueRef::of(kind.key(&items[at])),
            LoopMembers::Keys(entries) => ValueRef::Text(&entries[at].0),
            LoopMembers::Values(entries) => ValueRef::of(&entries[at].1),
            LoopMembers::Numbers { first, .. } => ValueRef::Int(first + at as i64),
        }
    }

    pub fn part(self, kept: Range<usize>) -> Self {
        match self {
            LoopMembers::Items(items, kind) => LoopMembers::Items(&items[kept], kind),
            LoopMembers::Keys(entries) => LoopMembers::Keys(&entries[kept]),
            LoopMembers::Values(entries) => LoopMembers::Values(&entries[kept]),
            LoopMembers::Numbers { first, .. } => {
                LoopMembers::Numbers { first: first + kept.start as i64, count: kept.len() }
            }
        }
    }
}
