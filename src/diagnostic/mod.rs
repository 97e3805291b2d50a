//! The one error type: what is wrong, where, and how to mend it.

mod render;
mod source;
mod warning;
mod words;

use std::fmt;
use std::path::Path;

pub use render::printable;
pub use source::{Source, Span};
pub use warning::{WarningKind, Warnings};
pub use words::{closest, count, listed, shorten, suggestion};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub message: String,
    pub place: Place,
    pub hint: Option<String>,
    /// Other places for an editor to mark, such as each operation that a phrasebook leaves out.
    pub also_at: Box<[Span]>,
}

#[derive(Clone, Debug)]
pub enum Place {
    Unknown,
    File { path: String, line: Option<u64> },
    Span(Span),
}

impl Diagnostic {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), place: Place::Unknown, hint: None, also_at: Box::default() }
    }

    pub fn at(span: &Span, message: impl Into<String>) -> Self {
        Self::new(message).or_at(Some(span))
    }

    pub fn io(action: &str, path: &Path, error: &std::io::Error) -> Self {
        Self::new(format!("cannot {action} `{}`: {error}", path.display()))
    }

    pub fn hint(mut self, hint: impl Into<String>) -> Self {
        self.hint = Some(hint.into());
        self
    }

    pub fn also_at<'a>(mut self, spans: impl IntoIterator<Item = &'a Span>) -> Self {
        self.also_at = spans.into_iter().cloned().collect();
        self
    }

    /// Gives the diagnostic a place, unless it has one.
    pub fn or_at(mut self, span: Option<&Span>) -> Self {
        if let (Place::Unknown, Some(span)) = (&self.place, span) {
            self.place = Place::Span(span.clone());
        }
        self
    }

    pub fn in_file(mut self, path: &Path) -> Self {
        self.place = Place::File { path: path.display().to_string(), line: None };
        self
    }

    pub fn on_line(mut self, path: &Path, line: u64) -> Self {
        self.place = Place::File { path: path.display().to_string(), line: Some(line) };
        self
    }

    fn repeats(&self, other: &Diagnostic) -> bool {
        self.message == other.message && self.place.same_as(&other.place)
    }
}

/// Every fault that one operation found. `Display` prints them as the command line does.
#[derive(Clone, Default)]
pub struct Error {
    diagnostics: Vec<Diagnostic>,
    omitted: usize,
}

impl Error {
    /// The one-line message of each fault, without its place or hint.
    pub fn messages(&self) -> impl Iterator<Item = &str> {
        self.diagnostics.iter().map(|diagnostic| diagnostic.message.as_str())
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Diagnostic> {
        self.diagnostics.iter()
    }

    pub(crate) fn push(&mut self, diagnostic: Diagnostic) {
        if self.is_full() {
            self.omitted += 1;
        } else if !self.diagnostics.iter().any(|other| other.repeats(&diagnostic)) {
            self.diagnostics.push(diagnostic);
        }
    }

    /// Adds the fault unless one is already reported at its span. Many steps may meet one fault in a template.
    pub(crate) fn push_unless_placed(&mut self, diagnostic: Diagnostic) {
        let is_placed = |other: &Diagnostic| {
            matches!(other.place, Place::Span(_)) && other.place.same_as(&diagnostic.place)
        };
        if !self.diagnostics.iter().any(is_placed) {
            self.push(diagnostic);
        }
    }

    pub(crate) fn extend(&mut self, other: Error) {
        self.omitted += other.omitted;
        other.diagnostics.into_iter().for_each(|diagnostic| self.push(diagnostic));
    }

    /// Keeps the faults of a failed result, so that the caller can go on and find more.
    pub(crate) fn keep<T>(&mut self, result: Result<T, impl Into<Error>>) -> Option<T> {
        result.map_err(|error| self.extend(error.into())).ok()
    }

    pub(crate) fn len(&self) -> usize {
        self.diagnostics.len() + self.omitted
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.diagnostics.is_empty()
    }

    pub(crate) fn is_full(&self) -> bool {
        self.diagnostics.len() >= crate::limits::ERRORS_SHOWN
    }

    /// Gives `value` if no fault was found, and the faults otherwise.
    pub(crate) fn or_ok<T>(self, value: T) -> Result<T> {
        if self.is_empty() { Ok(value) } else { Err(self) }
    }
}

impl Place {
    fn same_as(&self, other: &Place) -> bool {
        match (self, other) {
            (Place::Unknown, Place::Unknown) => true,
            (Place::File { path, line }, Place::File { path: other, line: other_line }) => {
                path == other && line == other_line
            }
            (Place::Span(span), Place::Span(other)) => {
                span.source.path == other.source.path && span.range() == other.range()
            }
            _ => false,
        }
    }
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Self { diagnostics: vec![diagnostic], omitted: 0 }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(false))
    }
}

// `unwrap` and a failing `main` print `Debug`, so it reads as well as `Display`.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}
