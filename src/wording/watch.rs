//! Knows which template a thread is running, for when one asks for too much memory.
//!
//! The engine charges fuel for turning a list into text only afterwards, so fuel alone cannot stop it.

use std::cell::Cell;

use super::engine::Text;
use crate::diagnostic::Diagnostic;
use crate::limits::TEMPLATE_MEMORY_BYTES;

thread_local! {
    static RUNNING: Cell<Option<Text>> = const { Cell::new(None) };
}

pub struct Watch;

impl Watch {
    /// Lasts until it is dropped.
    pub fn over(text: &Text) -> Watch {
        RUNNING.set(Some(text.clone()));
        Watch
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        RUNNING.take();
    }
}

/// The fault of the template that this thread is running, if it is running one.
pub fn greedy_template() -> Option<Diagnostic> {
    let text = RUNNING.try_with(Cell::take).ok()??;
    let message =
        format!("this template passes the limit of {} MiB for one value", TEMPLATE_MEMORY_BYTES >> 20);
    Some(Diagnostic::at(&text.span(), message).hint("look for a list or text that is multiplied"))
}
