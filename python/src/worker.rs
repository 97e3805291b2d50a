//! Runs the engine on a thread of its own, while the caller waits without the GIL.
//!
//! The caller's stack may be too small for a deep contract, and only a waiting caller can hear Ctrl-C.

use std::any::Any;
use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel, sync_channel};
use std::time::Duration;

use corosensei::stack::DefaultStack;
use pyo3::prelude::*;
use scenc::binding::{Interrupt, STACK_BYTES, error};

use crate::errors::raised;

const BETWEEN_SIGNAL_CHECKS: Duration = Duration::from_millis(50);
/// How long interrupted work may take to remove its files. After that it is left to end by itself.
const TIME_TO_CLEAN_UP: Duration = Duration::from_secs(1);

type Job = Box<dyn FnOnce() + Send>;

struct Worker {
    jobs: Sender<Job>,
    /// The process that started the thread. A fork copies this record, but not the thread.
    process: u32,
}

thread_local! {
    /// Starting a thread takes longer than drawing an item, so each caller keeps one.
    static IDLE: Cell<Option<Worker>> = const { Cell::new(None) };
    static SPARE_STACK: Cell<Option<DefaultStack>> = const { Cell::new(None) };
}

impl Worker {
    fn take() -> PyResult<Worker> {
        let process = std::process::id();
        match IDLE.try_with(Cell::take).ok().flatten() {
            Some(worker) if worker.process == process => return Ok(worker),
            // Closing its channel could wait for a lock that the lost thread held.
            of_parent => std::mem::forget(of_parent),
        }
        let (jobs, queue) = channel::<Job>();
        let thread = std::thread::Builder::new().name("scenc".into()).stack_size(STACK_BYTES);
        thread
            .spawn(|| queue.into_iter().for_each(|job| job()))
            .map_err(|cause| raised(no_room("a thread", &cause)))?;
        Ok(Worker { jobs, process })
    }
}

/// Raises `scenc.Error` for a fault or a panic, and what a signal's handler raises.
pub fn run<T: Send + 'static>(
    py: Python,
    work: impl FnOnce() -> Result<T, scenc::Error> + Send + 'static,
) -> PyResult<T> {
    let worker = Worker::take()?;
    let interrupt = Interrupt::default();
    let watched = interrupt.clone();
    let (done, outcome) = sync_channel(1);
    let job = move || {
        let outcome = catch_unwind(AssertUnwindSafe(|| watched.watch(work)));
        // Work that was stopped sends nothing.
        if let Some(outcome) = outcome.unwrap_or_else(|panic| Some(Err(internal_error(&*panic)))) {
            let _ = done.send(outcome.map_err(raised));
        }
    };
    let jobs = &worker.jobs;
    let result = py.detach(move || {
        let _ = jobs.send(Box::new(job));
        wait(&outcome, &interrupt)
    })?;
    let _ = IDLE.try_with(|idle| idle.set(Some(worker)));
    result
}

/// As [`run`], on the caller's thread and a stack of our own. Handing over would take a tenth of an item's time.
pub fn run_briefly<T: Send>(
    py: Python,
    work: impl FnOnce() -> Result<T, scenc::Error> + Send,
) -> PyResult<T> {
    py.detach(|| with_large_stack(work)).map_err(raised)
}

fn with_large_stack<T>(work: impl FnOnce() -> Result<T, scenc::Error>) -> Result<T, scenc::Error> {
    let mut stack = match SPARE_STACK.try_with(Cell::take).ok().flatten() {
        Some(stack) => stack,
        None => DefaultStack::new(STACK_BYTES).map_err(|cause| no_room("a stack", &cause))?,
    };
    let outcome = corosensei::on_stack(&mut stack, || catch_unwind(AssertUnwindSafe(work)));
    let _ = SPARE_STACK.try_with(|spare| spare.set(Some(stack)));
    outcome.unwrap_or_else(|panic| Err(internal_error(&*panic)))
}

fn no_room(wanted: &str, cause: &std::io::Error) -> scenc::Error {
    error(format!("cannot have {wanted}: {cause}"), "raise the limit on threads or on memory")
}

fn wait<T>(outcome: &Receiver<T>, interrupt: &Interrupt) -> PyResult<T> {
    loop {
        match outcome.recv_timeout(BETWEEN_SIGNAL_CHECKS) {
            Ok(outcome) => return Ok(outcome),
            Err(RecvTimeoutError::Disconnected) => return Err(raised(internal_error(&"the work was lost"))),
            Err(RecvTimeoutError::Timeout) => {}
        }
        // It cannot attach while the interpreter shuts down, as it may under a daemon thread.
        if let Some(Err(signal)) = Python::try_attach(|py| py.check_signals()) {
            interrupt.raise();
            let _ = outcome.recv_timeout(TIME_TO_CLEAN_UP);
            return Err(signal);
        }
    }
}

fn internal_error(panic: &dyn Any) -> scenc::Error {
    let text = panic.downcast_ref::<String>().map(String::as_str);
    let message = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("a panic");
    error(format!("internal error: {message}"), "this is a fault in scenc; please report it with the suite")
}

/// A part of the engine that a Python object holds. Dropping one recurses deeply, so that too is done on a large
/// stack.
pub struct EnginePart<T: Send + Sync + 'static>(Option<Arc<T>>);

impl<T: Send + Sync> EnginePart<T> {
    pub fn new(value: T) -> Self {
        EnginePart(Some(Arc::new(value)))
    }

    pub fn share(&self) -> Arc<T> {
        self.0.clone().expect("it is taken only when dropped")
    }
}

impl<T: Send + Sync> Drop for EnginePart<T> {
    fn drop(&mut self) {
        let mut value = self.0.take();
        let _ = with_large_stack(|| {
            value = None;
            Ok(())
        });
    }
}
