//! Lets a host, such as Python, stop work that is under way.
//!
//! The work unwinds, so no half-made result is taken for a whole one, and a release's staging folder is removed.

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

thread_local! {
    static WATCHED: RefCell<Option<Interrupt>> = const { RefCell::new(None) };
}

/// A request to stop, which any thread can make.
#[derive(Clone, Default)]
pub struct Interrupt(Arc<AtomicBool>);

/// What `checkpoint` unwinds with, so that `watch` can tell a stop from a panic.
struct Stopped;

impl Interrupt {
    /// Stops the work at its next step.
    pub fn raise(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Does the work on this thread. Gives nothing if it was stopped.
    pub fn watch<T>(&self, work: impl FnOnce() -> T) -> Option<T> {
        let outer = WATCHED.replace(Some(self.clone()));
        let outcome = catch_unwind(AssertUnwindSafe(work));
        WATCHED.set(outer);
        match outcome {
            Ok(result) => Some(result),
            Err(cause) if cause.is::<Stopped>() => None,
            Err(cause) => resume_unwind(cause),
        }
    }

    /// The one that this thread watches, to hand on to the threads that it starts.
    pub(crate) fn current() -> Interrupt {
        WATCHED.with_borrow(|watched| watched.clone().unwrap_or_default())
    }
}

/// Unwinds if this thread's work is to stop.
#[inline]
pub fn checkpoint() {
    if WATCHED.with_borrow(|watched| watched.as_ref().is_some_and(|one| one.0.load(Ordering::Relaxed))) {
        resume_unwind(Box::new(Stopped));
    }
}
