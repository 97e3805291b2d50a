//! A vector from whose front it is as cheap to remove as from its back.

use std::ops::{Deref, DerefMut};

use super::LONG;

#[derive(Default)]
pub struct Sequence<T> {
    slots: Vec<T>,
    /// The slots before this one are empty.
    start: usize,
}

impl<T: Default> Sequence<T> {
    /// Moves the members before `at` if they are fewer and there is an empty slot at the front, and else
    /// those after it.
    #[inline]
    pub fn insert(&mut self, at: usize, member: T) {
        if self.start == 0 || at >= self.len() / 2 {
            return self.slots.insert(self.start + at, member);
        }
        self.start -= 1;
        self[0] = member;
        self[..=at].rotate_left(1);
    }

    /// In a long sequence, closes the gap from whichever side has fewer members.
    pub fn remove(&mut self, at: usize) -> T {
        if self.len() <= LONG || at >= self.len() / 2 {
            return self.slots.remove(self.start + at);
        }
        if self.start > self.len() {
            self.slots.drain(..self.start);
            self.start = 0;
        }
        self[..=at].rotate_right(1);
        let member = std::mem::take(&mut self[0]);
        self.start += 1;
        member
    }
}

impl<T> From<Vec<T>> for Sequence<T> {
    #[inline]
    fn from(slots: Vec<T>) -> Self {
        Sequence { slots, start: 0 }
    }
}

impl<T> Deref for Sequence<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.slots[self.start..]
    }
}

impl<T> DerefMut for Sequence<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.slots[self.start..]
    }
}
