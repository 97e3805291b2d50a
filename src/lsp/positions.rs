//! Between offsets in bytes and the protocol's positions, whose columns count UTF-16 units.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::documents::Documents;
use crate::diagnostic::{Source, Span};
use crate::value::Json;

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Position {
    pub line: usize,
    pub character: usize,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Range {
    pub start: Position,
    pub end: Position,
}

impl Position {
    /// A position beyond the end of its line, or of the text, means that end.
    pub fn offset_in(self, text: &str) -> usize {
        let Some(start) = line_starts(text).nth(self.line) else { return text.len() };
        let mut units = 0;
        for (at, character) in text[start..].char_indices() {
            units += character.len_utf16();
            if units > self.character || matches!(character, '\r' | '\n') {
                return start + at;
            }
        }
        text.len()
    }
}

fn line_starts(text: &str) -> impl Iterator<Item = usize> {
    let ends = memchr::memchr2_iter(b'\n', b'\r', text.as_bytes());
    std::iter::once(0).chain(ends.filter(|&at| !text[at..].starts_with("\r\n")).map(|at| at + 1))
}

/// Says where spans are, in the editor's terms.
pub struct Locator<'d> {
    documents: &'d Documents,
    /// By the address of the source, which each entry keeps alive.
    files: BTreeMap<*const Source, LocatedFile>,
}

struct LocatedFile {
    source: Arc<Source>,
    uri: String,
    line_starts: Vec<usize>,
    /// A source has lost these byte-order marks, and the editor's text has not.
    marks: usize,
    has_crlf: bool,
}

impl<'d> Locator<'d> {
    pub fn new(documents: &'d Documents) -> Self {
        Locator { documents, files: BTreeMap::new() }
    }

    fn file(&mut self, source: &Arc<Source>) -> &LocatedFile {
        self.files.entry(Arc::as_ptr(source)).or_insert_with(|| {
            let path = Path::new(&source.path);
            let edited = self.documents.get(path).map_or("", |document| &document.text);
            LocatedFile {
                source: source.clone(),
                uri: self.documents.uri_of(path),
                line_starts: line_starts(&source.text).collect(),
                marks: edited.chars().take_while(|character| *character == '\u{feff}').count(),
                has_crlf: edited.contains("\r\n"),
            }
        })
    }

    pub fn offset(&mut self, source: &Arc<Source>, mut position: Position) -> usize {
        if position.line == 0 {
            position.character = position.character.saturating_sub(self.file(source).marks);
        }
        position.offset_in(&source.text)
    }

    pub fn position(&mut self, source: &Arc<Source>, offset: usize) -> Position {
        let file = self.file(source);
        let line = file.line_starts.partition_point(|&start| start <= offset) - 1;
        let column = file.source.text[file.line_starts[line]..offset].encode_utf16().count();
        Position { line, character: column + if line == 0 { file.marks } else { 0 } }
    }

    pub fn range(&mut self, span: &Span) -> Range {
        let bytes = span.range();
        Range { start: self.position(&span.source, bytes.start), end: self.position(&span.source, bytes.end) }
    }

    pub fn uri(&mut self, source: &Arc<Source>) -> String {
        self.file(source).uri.clone()
    }

    pub fn location(&mut self, span: &Span) -> Json {
        json!({"uri": self.uri(&span.source), "range": self.range(span)})
    }

    /// Puts `text` in the place of `span`, with the line ends that the file has.
    pub fn edit(&mut self, span: &Span, text: &str) -> Json {
        let text = if self.file(&span.source).has_crlf { text.replace('\n', "\r\n") } else { text.into() };
        json!({"range": self.range(span), "newText": text})
    }

    /// The same for several places, which may be in several files.
    pub fn workspace_edit(&mut self, edits: &[(Span, String)]) -> Json {
        let mut changes: BTreeMap<String, Vec<Json>> = BTreeMap::new();
        for (span, text) in edits {
            changes.entry(self.uri(&span.source)).or_default().push(self.edit(span, text));
        }
        json!({"changes": changes})
    }
}
