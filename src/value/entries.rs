//! The entries of a map, which keep their order but are compared without it.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};

use super::{ListKind, Members, Name, Value};

/// A map's entries, in the order first written. As in JSON, that order is no part of equality.
#[derive(Clone, Debug, Default)]
pub struct Entries(pub Members<(Name, Value)>);

impl Entries {
    #[inline]
    pub fn position(&self, key: &Value) -> Option<usize> {
        self.0.position(ListKind::List, key)
    }

    fn sorted(&self) -> Vec<&(Name, Value)> {
        let mut entries: Vec<_> = self.0.iter().collect();
        entries.sort_by_key(|(key, _)| key);
        entries
    }
}

impl Ord for Entries {
    fn cmp(&self, other: &Self) -> Ordering {
        self.sorted().cmp(&other.sorted())
    }
}

impl PartialOrd for Entries {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Entries {
    fn eq(&self, other: &Self) -> bool {
        self.0.len() == other.0.len() && (self.0 == other.0 || self.cmp(other).is_eq())
    }
}

impl Eq for Entries {}

impl Hash for Entries {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.sorted().hash(hasher);
    }
}
