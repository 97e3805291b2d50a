//! Lets threads make numbered batches at once, while one collector takes them in order.
//!
//! A thread that is early leaves its batch and makes another. Whichever thread brings the batch
//! that is due also collects those behind it, so no core stands idle.

mod in_order;
mod threads;

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

pub use in_order::InOrder;
pub use threads::{locked, map_on_threads, on_threads};

/// Hands out numbered tickets, and collects the batches in the order of their tickets.
pub struct Turnstile<Batch> {
    next_ticket: AtomicU64,
    queue: Mutex<Queue<Batch>>,
    turned: Condvar,
    /// How many batches may wait, which bounds the memory.
    room: usize,
}

struct Queue<Batch> {
    /// The ticket that is due. It moves on only once that batch has been collected, so one thread collects at
    /// a time.
    turn: u64,
    waiting: BTreeMap<u64, Batch>,
    /// Batches that have been collected, kept so that their buffers can be used again.
    spare: Vec<Batch>,
    is_closed: bool,
}

/// Closes the turnstile when its thread ends in any way, so that no other waits for ever.
struct Closer<'a, Batch>(&'a Turnstile<Batch>);

impl<Batch> Queue<Batch> {
    /// The batch whose turn it is, if that has been made and is still wanted.
    fn take_due(&mut self) -> Option<Batch> {
        if self.is_closed { None } else { self.waiting.remove(&self.turn) }
    }
}

impl<Batch> Turnstile<Batch> {
    pub fn new(room: usize) -> Self {
        let queue =
            Mutex::new(Queue { turn: 0, waiting: BTreeMap::new(), spare: Vec::new(), is_closed: false });
        Turnstile { next_ticket: AtomicU64::new(0), queue, turned: Condvar::new(), room }
    }

    fn lock(&self) -> MutexGuard<'_, Queue<Batch>> {
        locked(&self.queue)
    }

    /// The number of the next batch.
    pub fn ticket(&self) -> u64 {
        self.next_ticket.fetch_add(1, Ordering::Relaxed)
    }

    /// Makes batches until `collect` or `finish`, on this thread or another, returns false.
    ///
    /// `make` takes one ticket, fills the batch, and returns that ticket. `collect` sees the batches in
    /// order, one at a time. `finish` then gets the same batch, and may run while another thread collects the
    /// next.
    pub fn work(
        &self,
        mut make: impl FnMut(&mut Batch) -> u64,
        collect: impl Fn(&mut Batch) -> bool,
        finish: impl Fn(&mut Batch) -> bool,
    ) where
        Batch: Default,
    {
        let _closer = Closer(self);
        let mut batch = Batch::default();
        loop {
            let ticket = make(&mut batch);
            let mut queue = self.lock();
            queue.waiting.insert(ticket, batch);
            while let Some(mut due) = queue.take_due() {
                drop(queue);
                let wants_more = collect(&mut due);
                queue = self.lock();
                queue.is_closed |= !wants_more;
                queue.turn += 1;
                drop(queue);
                let wants_more = finish(&mut due);
                queue = self.lock();
                queue.is_closed |= !wants_more;
                queue.spare.push(due);
                self.turned.notify_all();
            }
            let waited =
                self.turned.wait_while(queue, |queue| queue.waiting.len() > self.room && !queue.is_closed);
            let mut queue = waited.unwrap_or_else(PoisonError::into_inner);
            if queue.is_closed {
                return;
            }
            batch = queue.spare.pop().unwrap_or_default();
        }
    }
}

impl<Batch> Drop for Closer<'_, Batch> {
    fn drop(&mut self) {
        self.0.lock().is_closed = true;
        self.0.turned.notify_all();
    }
}
