//! Lets threads use one value, one at a time and in the order of their tickets.

use std::sync::{Condvar, Mutex, PoisonError};

use super::threads::locked;

/// A value that threads take turns at, in the order of their tickets. One that is early waits.
pub struct InOrder<T> {
    /// The ticket that is due, or `None` once a thread has panicked and left its turn untaken.
    state: Mutex<(Option<u64>, T)>,
    turned: Condvar,
}

/// One ticket's place in the order. Dropping it lets the next ticket through, so `take` must be called first.
pub struct PlaceInLine<'a, T> {
    line: &'a InOrder<T>,
    ticket: u64,
}

impl<T> InOrder<T> {
    pub fn new(value: T) -> Self {
        InOrder { state: Mutex::new((Some(0), value)), turned: Condvar::new() }
    }

    pub fn turn(&self, ticket: u64) -> PlaceInLine<'_, T> {
        PlaceInLine { line: self, ticket }
    }
}

impl<T> PlaceInLine<'_, T> {
    /// Waits until every earlier ticket has had its turn, and then does the work.
    pub fn take<R>(self, work: impl FnOnce(&mut T) -> R) -> R {
        let is_early = |(due, _): &mut (Option<u64>, T)| due.is_some_and(|due| due < self.ticket);
        let waited = self.line.turned.wait_while(locked(&self.line.state), is_early);
        work(&mut waited.unwrap_or_else(PoisonError::into_inner).1)
    }
}

impl<T> Drop for PlaceInLine<'_, T> {
    fn drop(&mut self) {
        let due = &mut locked(&self.line.state).0;
        *due = due.filter(|_| !std::thread::panicking()).map(|due| due + 1);
        self.line.turned.notify_all();
    }
}
