//! The system's allocator, except that a template which asks for a huge block is refused at its line.

use std::alloc::{GlobalAlloc, Layout, System};

use super::terminal::show_error;
use crate::limits::TEMPLATE_MEMORY_BYTES;
use crate::wording::greedy_template;

/// The binary's allocator.
pub struct Allocator;

/// An allocator cannot return an error or unwind, so the process ends here.
#[inline]
fn allow(bytes: usize) {
    if bytes > TEMPLATE_MEMORY_BYTES
        && let Some(fault) = greedy_template()
    {
        show_error(&fault.into());
        std::process::exit(1);
    }
}

// SAFETY: every call goes to `System` with its arguments unchanged.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        allow(layout.size());
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        allow(layout.size());
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, bytes: usize) -> *mut u8 {
        allow(bytes);
        unsafe { System.realloc(block, layout, bytes) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}
