//! Reads a layout from a manifest that may not be trusted.

use super::faults::REBUILD;
use crate::delivery::Layout;
use crate::diagnostic::{Diagnostic, Result};
use crate::limits::FRAME_HOLES;

/// Parses a layout, and bounds its number of places. Each is filled for every row, so they multiply a prompt's size.
pub fn bounded_layout(format: &str) -> Result<Layout, Diagnostic> {
    let layout = Layout::parse(format)?;
    if layout.prompt(["x"; 3]).len() - layout.prompt([""; 3]).len() > FRAME_HOLES {
        let message = format!("a prompt layout passes the limit of {FRAME_HOLES} places for its variables");
        return Err(Diagnostic::new(message).hint(REBUILD));
    }
    Ok(layout)
}
