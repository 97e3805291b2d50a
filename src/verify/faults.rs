//! Turns what a check finds into an error that names the file and the row.

use std::path::Path;

use crate::diagnostic::{Diagnostic, Error, shorten};
use crate::release::Row;

pub const REBUILD: &str = "do not publish or score against this; build it again from its suite";

/// Collects the faults of one file of rows.
pub struct Faults<'a> {
    pub path: &'a Path,
    pub errors: &'a mut Error,
}

impl Faults<'_> {
    pub fn row(&mut self, line: u64, row: &Row, problem: impl std::fmt::Display) {
        let message = format!("`{}`: {problem}", shorten(&row.id, 120));
        self.errors.push(Diagnostic::new(message).on_line(self.path, line).hint(REBUILD));
    }

    pub fn file(&mut self, path: &Path, problem: String) {
        self.errors.push(Diagnostic::new(problem).in_file(path).hint(REBUILD));
    }
}
