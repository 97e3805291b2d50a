//! The members of a collection, with caches that make a long one quick to search and to compare.
//!
//! The caches live inside the collection, and every change goes through a method here, so none can go stale.
//! Threads share values, so whether a cache exists is a matter of timing. No result and no count of fuel may
//! depend on it.

mod digest;
mod index;
mod sequence;

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use super::{ListKind, Name, Type, Value};
use digest::Digest;
pub use digest::digest;
use index::Index;
pub use index::is_indexed;
use sequence::Sequence;

/// A collection with more members than this is long. A short one is quicker to read through.
pub const LONG: usize = 32;
/// Making an index costs about as much as this many searches without one.
const SEARCHES_BEFORE_INDEX: usize = 8;

/// A member of a list, or an entry of a map.
pub trait Member: Clone + Default {
    fn key(&self, kind: ListKind) -> Cow<'_, Value>;
    /// The first of these members with the key, found by reading through them.
    fn scan(members: &[Self], kind: ListKind, key: &Value) -> Option<usize>;
    fn value_mut(&mut self) -> &mut Value;
    /// The member's hash, where `collection` is the type of the list or map that holds it.
    fn digest(&self, collection: &Type) -> u128;
}

/// The members of a list, the fields of a record or the entries of a map. It dereferences to a slice.
#[derive(Default)]
pub struct Members<T = Value> {
    members: Sequence<T>,
    caches: OnceLock<Box<Mutex<Caches>>>,
}

#[derive(Default)]
struct Caches {
    /// How many searches have been made without an index.
    searches: usize,
    /// One for each kind of key that has been looked for.
    indexes: Vec<Index>,
    /// One for each type under which the collection has been compared.
    digests: Vec<Digest>,
}

impl<T: Member> Members<T> {
    /// The first member with this key.
    #[inline]
    pub fn position(&self, kind: ListKind, key: &Value) -> Option<usize> {
        if is_indexed(self.len(), key) { self.look_up(kind, key) } else { T::scan(self, kind, key) }
    }

    #[inline(never)]
    fn look_up(&self, kind: ListKind, key: &Value) -> Option<usize> {
        let mut caches = self.caches();
        if let Some(index) = caches.indexes.iter().find(|index| index.kind == kind) {
            return index.find(self, key);
        }
        caches.searches += 1;
        if caches.searches > SEARCHES_BEFORE_INDEX {
            caches.indexes.push(Index::new(kind, self));
        }
        T::scan(self, kind, key)
    }

    fn digest(&self, ty: &Type) -> u128 {
        if self.len() <= LONG {
            return Digest::new(ty, self).sum;
        }
        let mut caches = self.caches();
        let known = caches.digests.iter().position(|digest| digest.is_for(ty));
        let at = known.unwrap_or_else(|| {
            caches.digests.push(Digest::new(ty, self));
            caches.digests.len() - 1
        });
        caches.digests[at].sum
    }

    fn caches(&self) -> MutexGuard<'_, Caches> {
        self.caches.get_or_init(Box::default).lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn insert(&mut self, at: usize, member: T) {
        let Some(caches) = caches_to_change(&mut self.caches) else { return self.members.insert(at, member) };
        caches.indexes.retain_mut(|index| index.insert(at, &member));
        if at < self.members.len() {
            caches.digests.retain(Digest::survives_a_shift);
        }
        caches.digests.iter_mut().for_each(|digest| digest.subtract(&self.members, at..at + 1));
        self.members.insert(at, member);
        caches.digests.iter_mut().for_each(|digest| digest.add(&self.members, at..at + 2));
    }

    pub fn remove(&mut self, at: usize) -> T {
        let Some(caches) = caches_to_change(&mut self.caches) else { return self.members.remove(at) };
        caches.indexes.iter_mut().for_each(|index| index.remove(at, &self.members[at]));
        if at + 1 < self.members.len() {
            caches.digests.retain(Digest::survives_a_shift);
        }
        caches.digests.iter_mut().for_each(|digest| digest.subtract(&self.members, at..at + 2));
        let member = self.members.remove(at);
        caches.digests.iter_mut().for_each(|digest| digest.add(&self.members, at..at + 1));
        member
    }

    /// Changes a member, or the value of an entry, where it stands.
    #[inline]
    pub fn update<R>(&mut self, at: usize, change: impl FnOnce(&mut Value) -> R) -> R {
        let Some(caches) = caches_to_change(&mut self.caches) else {
            return change(self.members[at].value_mut());
        };
        caches.indexes.iter_mut().for_each(|index| index.forget_key(at, &self.members[at]));
        caches.digests.iter_mut().for_each(|digest| digest.subtract(&self.members, at..at + 2));
        let result = change(self.members[at].value_mut());
        caches.indexes.iter_mut().for_each(|index| index.note_key(at, &self.members[at]));
        caches.digests.iter_mut().for_each(|digest| digest.add(&self.members, at..at + 2));
        result
    }
}

#[inline]
fn caches_to_change(caches: &mut OnceLock<Box<Mutex<Caches>>>) -> Option<&mut Caches> {
    caches.get_mut().map(|caches| caches.get_mut().unwrap_or_else(PoisonError::into_inner))
}

impl Member for Value {
    fn key(&self, kind: ListKind) -> Cow<'_, Value> {
        Cow::Borrowed(kind.key(self))
    }

    #[inline]
    fn scan(members: &[Self], kind: ListKind, key: &Value) -> Option<usize> {
        match key {
            Value::Text(text) => kind.position_of_text(members, text),
            _ => kind.position(members, key),
        }
    }

    fn value_mut(&mut self) -> &mut Value {
        self
    }

    fn digest(&self, collection: &Type) -> u128 {
        digest(if let Type::List(list) = collection { &list.item } else { &Type::Unknown }, self)
    }
}

impl Member for (Name, Value) {
    fn key(&self, _: ListKind) -> Cow<'_, Value> {
        Cow::Owned(Value::Text(self.0.clone()))
    }

    #[inline]
    fn scan(entries: &[Self], _: ListKind, key: &Value) -> Option<usize> {
        let key = key.as_text()?;
        entries.iter().position(|(name, _)| name == key)
    }

    fn value_mut(&mut self) -> &mut Value {
        &mut self.1
    }

    fn digest(&self, collection: &Type) -> u128 {
        let ty = if let Type::Map(map) = collection { &map.value } else { &Type::Unknown };
        digest::pair(digest::of_text(&self.0), digest(ty, &self.1))
    }
}

impl<T> Deref for Members<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.members
    }
}

impl<T> From<Vec<T>> for Members<T> {
    #[inline]
    fn from(members: Vec<T>) -> Self {
        Members { members: members.into(), caches: OnceLock::new() }
    }
}

impl<T> FromIterator<T> for Members<T> {
    fn from_iter<I: IntoIterator<Item = T>>(members: I) -> Self {
        Vec::from_iter(members).into()
    }
}

impl<'m, T> IntoIterator for &'m Members<T> {
    type Item = &'m T;
    type IntoIter = std::slice::Iter<'m, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

/// A copy starts with no caches. It is made in order to be changed, so it gets a little room to grow.
impl<T: Clone> Clone for Members<T> {
    fn clone(&self) -> Self {
        let mut members = Vec::with_capacity(self.len() + 2);
        members.extend_from_slice(self);
        members.into()
    }
}

impl<T: fmt::Debug> fmt::Debug for Members<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self[..].fmt(f)
    }
}

impl<T: PartialEq> PartialEq for Members<T> {
    fn eq(&self, other: &Self) -> bool {
        self[..] == other[..]
    }
}

impl<T: Eq> Eq for Members<T> {}

impl<T: Ord> Ord for Members<T> {
    fn cmp(&self, other: &Self) -> Ordering {
        self[..].cmp(&other[..])
    }
}

impl<T: Ord> PartialOrd for Members<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<T: Hash> Hash for Members<T> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self[..].hash(hasher);
    }
}

#[cfg(test)]
mod tests;
