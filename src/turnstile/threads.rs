//! Runs work on several threads, which all watch the same interrupt.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::interrupt::{Interrupt, checkpoint};
use crate::limits::STACK_BYTES;

/// Locks a mutex even if it is poisoned. The panic that poisoned it is reported when its thread is joined.
pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Does the work on this thread and on more, up to `threads` in all.
pub fn on_threads(threads: usize, work: impl Fn() + Sync) {
    let interrupt = Interrupt::current();
    std::thread::scope(|scope| {
        for _ in 1..threads {
            let builder = std::thread::Builder::new().stack_size(STACK_BYTES);
            // If the system refuses a thread, the others do its share.
            let _ = builder.spawn_scoped(scope, || interrupt.watch(&work));
        }
        work();
    });
    // An interrupted thread has left its share undone, so the caller must not go on with the result.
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
