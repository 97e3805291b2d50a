//! Source text and places in it.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

pub struct Source {
    /// As shown in messages.
    pub path: String,
    pub text: String,
}

impl Source {
    pub fn new(path: impl Into<String>, text: impl Into<String>) -> Arc<Self> {
        Arc::new(Self { path: path.into(), text: text.into() })
    }

    /// The range is moved onto character boundaries, so a span can always be printed.
    pub fn span(self: &Arc<Self>, range: Range<usize>) -> Span {
        let start = self.boundary(range.start);
        let end = self.boundary(range.end).max(start);
        Span { source: self.clone(), start: start as u32, end: end as u32 }
    }

    pub fn boundary(&self, offset: usize) -> usize {
        let offset = offset.min(self.text.len());
        (0..=offset).rev().find(|&at| self.text.is_char_boundary(at)).unwrap_or(0)
    }

    /// The line that holds `offset`, without its line end.
    pub fn line_around(&self, offset: usize) -> Range<usize> {
        let start = self.text[..offset].rfind('\n').map_or(0, |at| at + 1);
        let end = self.text[offset..].find('\n').map_or(self.text.len(), |at| offset + at);
        start..end
    }

    /// Both count from 1, and the column counts characters.
    pub fn line_and_column(&self, offset: usize) -> (usize, usize) {
        let line_start = self.line_around(offset).start;
        let line = self.text[..line_start].bytes().filter(|&byte| byte == b'\n').count();
        (line + 1, self.text[line_start..offset].chars().count() + 1)
    }
}

#[derive(Clone)]
pub struct Span {
    pub source: Arc<Source>,
    start: u32,
    end: u32,
}

impl Span {
    pub fn range(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn text(&self) -> &str {
        &self.source.text[self.range()]
    }

    /// Without any white space at its end.
    pub fn trimmed(&self) -> Span {
        Span {
            source: self.source.clone(),
            start: self.start,
            end: self.start + self.text().trim_end().len() as u32,
        }
    }

    pub fn to(&self, last: &Span) -> Span {
        Span { source: self.source.clone(), start: self.start, end: last.end.max(self.start) }
    }
}

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (line, column) = self.source.line_and_column(self.start as usize);
        write!(f, "{}:{line}:{column}", self.source.path)
    }
}

impl fmt::Debug for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
