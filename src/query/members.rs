//! What a loop goes through, by position.

use std::ops::Range;

use super::Seen;
use crate::value::{ListKind, Name, Value};

#[derive(Clone, Copy)]
pub enum Members<'v> {
    Items(&'v [Value], ListKind),
    Keys(&'v [(Name, Value)]),
    Values(&'v [(Name, Value)]),
    Numbers { first: i64, count: usize },
}

impl<'v> Members<'v> {
    #[inline(always)]
    pub fn len(self) -> usize {
        match self {
            Members::Items(items, _) => items.len(),
            Members::Keys(entries) | Members::Values(entries) => entries.len(),
            Members::Numbers { count, .. } => count,
        }
    }

    /// `at` must be below its length.
    #[inline(always)]
    pub fn at(self, at: usize) -> Seen<'v> {
        match self {
            Members::Items(items, kind) => Seen::of(kind.key(&items[at])),
            Members::Keys(entries) => Seen::Text(&entries[at].0),
            Members::Values(entries) => Seen::of(&entries[at].1),
            Members::Numbers { first, .. } => Seen::Int(first + at as i64),
        }
    }

    pub fn part(self, kept: Range<usize>) -> Self {
        match self {
            Members::Items(items, kind) => Members::Items(&items[kept], kind),
            Members::Keys(entries) => Members::Keys(&entries[kept]),
            Members::Values(entries) => Members::Values(&entries[kept]),
            Members::Numbers { first, .. } => {
                Members::Numbers { first: first + kept.start as i64, count: kept.len() }
            }
        }
    }
}
