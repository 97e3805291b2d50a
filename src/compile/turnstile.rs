//! Lets threads work on numbered batches at once, and hand them in one at a time, in order.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Condvar, Mutex, PoisonError};

pub struct Turnstile<T> {
    next_ticket: AtomicU64,
    gate: Mutex<Gate<T>>,
    turned: Condvar,
}

struct Gate<T> {
    turn: u64,
    is_closed: bool,
    shared: T,
}

/// Closes the turnstile when its thread ends in any way, so that no other waits for ever.
pub struct Closer<'a, T>(&'a Turnstile<T>);

impl<T> Turnstile<T> {
    pub fn new(shared: T) -> Self {
        let gate = Mutex::new(Gate { turn: 0, is_closed: false, shared });
        Turnstile { next_ticket: AtomicU64::new(0), gate, turned: Condvar::new() }
    }

    pub fn closer(&self) -> Closer<'_, T> {
        Closer(self)
    }

    pub fn ticket(&self) -> u64 {
        self.next_ticket.fetch_add(1, Ordering::Relaxed)
    }

    /// Waits for the ticket's turn. `hand_in` says whether more are wanted, and so does the result.
    pub fn pass(&self, ticket: u64, hand_in: impl FnOnce(&mut T) -> bool) -> bool {
        let gate = self.gate.lock().unwrap_or_else(PoisonError::into_inner);
        let waited = self.turned.wait_while(gate, |gate| gate.turn != ticket && !gate.is_closed);
        let mut gate = waited.unwrap_or_else(PoisonError::into_inner);
        if !gate.is_closed {
            gate.is_closed = !hand_in(&mut gate.shared);
            gate.turn += 1;
            self.turned.notify_all();
        }
        !gate.is_closed
    }

    pub fn into_inner(self) -> T {
        self.gate.into_inner().unwrap_or_else(PoisonError::into_inner).shared
    }
}

impl<T> Drop for Closer<'_, T> {
    fn drop(&mut self) {
        self.0.gate.lock().unwrap_or_else(PoisonError::into_inner).is_closed = true;
        self.0.turned.notify_all();
    }
}
