//! The place that a request is about.

use std::ops::Range;
use std::sync::Arc;

use super::analysis::{Analysis, FileKind};
use super::index::Occurrence;
use crate::diagnostic::Source;

pub struct Cursor<'a> {
    pub analysis: &'a Analysis,
    pub source: &'a Arc<Source>,
    /// Empty where the request gives a position, and the whole file where it gives no place.
    pub selection: Range<usize>,
}

impl<'a> Cursor<'a> {
    pub fn offset(&self) -> usize {
        self.selection.start
    }

    pub fn file_kind(&self) -> FileKind {
        self.analysis.kind_of(self.source)
    }

    /// The name under the cursor, or just before it.
    pub fn name(&self) -> Option<&'a Occurrence> {
        self.analysis.index.at(self.source, self.offset())
    }
}
