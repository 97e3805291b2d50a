//! Lets threads make numbered batches at once, while one collector takes them in order.
//!
//! A thread that is early leaves its batch and makes another. Whichever thread brings the batch
//! that is due also collects those behind it, so no core stands idle.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use crate::interrupt::{Interrupt, checkpoint};
use crate::limits::STACK_BYTES;

/// A panic on another thread is reported when that thread is joined, so its poison is passed over.
pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Does the work on this thread and on more, up to `threads` in all.
pub fn on_threads(threads: usize, work: impl Fn() + Sync) {
    let interrupt = Interrupt::current();
    std::thread::scope(|scope| {
        for _ in 1..threads {
            let builder = std::thread::Builder::new().stack_size(STACK_BYTES);
            // Where a thread cannot be had, the others do its part.
            let _ = builder.spawn_scoped(scope, || interrupt.watch(&work));
        }
        work();
    });
    // A thread that was stopped has left its part undone.
    checkpoint();
}

/// Converts each item, on up to `threads` threads. The results are in the order of the items.
pub fn map_on_threads<T: Sync, R: Send>(
    threads: usize,
    items: &[T],
    convert: impl Fn(&T) -> R + Sync,
) -> Vec<R> {
    let next = AtomicUsize::new(0);
    let results = Mutex::new(BTreeMap::new());
    on_threads(threads.min(items.len()), || {
        let positions = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        let own: Vec<(usize, R)> = positions.map_while(|at| Some((at, convert(items.get(at)?)))).collect();
        locked(&results).extend(own);
    });
    results.into_inner().unwrap_or_else(PoisonError::into_inner).into_values().collect()
}

pub struct Turnstile<Batch> {
    next_ticket: AtomicU64,
    queue: Mutex<Queue<Batch>>,
    turned: Condvar,
    /// How many batches may wait, which bounds the memory.
    room: usize,
}

struct Queue<Batch> {
    /// It moves on only once its batch has been collected, so one thread collects at a time.
    turn: u64,
    waiting: BTreeMap<u64, Batch>,
    /// Collected, and kept for their buffers.
    spare: Vec<Batch>,
    is_closed: bool,
}

/// Closes the turnstile when its thread ends in any way, so that no other waits for ever.
struct Closer<'a, Batch>(&'a Turnstile<Batch>);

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

    /// Makes batches until `collect` or `finish`, on this thread or another, wants no more.
    ///
    /// `make` takes one ticket, and gives it back. Each batch that was collected is finished, while the next may be collected.
    pub fn work(
        &self,
        mut make: impl FnMut(&mut Batch) -> u64,
        collect: impl Fn(&mut Batch) -> bool,
        finish: impl Fn(&mut Batch) -> bool,
    ) where
        Batch: Default,
    {
        let (_closer, mut batch) = (Closer(self), Batch::default());
        loop {
            let ticket = make(&mut batch);
            let mut queue = self.lock();
            queue.waiting.insert(ticket, batch);
            while let (false, turn) = (queue.is_closed, queue.turn)
                && let Some(mut due) = queue.waiting.remove(&turn)
            {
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

/// A value that threads take turns at, in the order of their tickets. One that is early waits.
pub struct InOrder<T> {
    /// The ticket that is due, or `None` once a thread has panicked and left its turn untaken.
    state: Mutex<(Option<u64>, T)>,
    turned: Condvar,
}

/// A place in the order, which must be taken.
pub struct Turn<'a, T> {
    of: &'a InOrder<T>,
    ticket: u64,
}

impl<T> InOrder<T> {
    pub fn new(value: T) -> Self {
        InOrder { state: Mutex::new((Some(0), value)), turned: Condvar::new() }
    }

    pub fn turn(&self, ticket: u64) -> Turn<'_, T> {
        Turn { of: self, ticket }
    }
}

impl<T> Turn<'_, T> {
    pub fn take<R>(self, work: impl FnOnce(&mut T) -> R) -> R {
        let is_early = |(due, _): &mut (Option<u64>, T)| due.is_some_and(|due| due < self.ticket);
        let waited = self.of.turned.wait_while(locked(&self.of.state), is_early);
        work(&mut waited.unwrap_or_else(PoisonError::into_inner).1)
    }
}

impl<T> Drop for Turn<'_, T> {
    fn drop(&mut self) {
        let due = &mut locked(&self.of.state).0;
        *due = due.filter(|_| !std::thread::panicking()).map(|due| due + 1);
        self.of.turned.notify_all();
    }
}
