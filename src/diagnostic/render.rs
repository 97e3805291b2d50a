//! Diagnostics as terminal text and as JSON.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use serde_json::json;

use super::{Diagnostic, Error, Place, Span, count, shorten};

const MESSAGE_CHARACTERS: usize = 600;
const LONG_LINE_BYTES: usize = 400;

impl Error {
    pub(crate) fn render(&self, colour: bool) -> String {
        let renderer = if colour { Renderer::styled() } else { Renderer::plain() };
        let mut parts: Vec<String> =
            self.diagnostics.iter().map(|one| renderer.render(&[group(one)])).collect();
        if self.omitted > 0 {
            parts.push(format!("{}; {} not shown", count(self.len(), "error"), self.omitted));
        } else if self.len() > 1 {
            parts.push(count(self.len(), "error"));
        }
        parts.join("\n\n")
    }

    pub(crate) fn to_json(&self) -> serde_json::Value {
        self.diagnostics.iter().map(diagnostic_json).collect()
    }
}

fn group(diagnostic: &Diagnostic) -> Group<'_> {
    let tidy = |text: &str| printable(&shorten(text, MESSAGE_CHARACTERS)).replace('\n', "\\n");
    let mut group = Group::with_title(Level::ERROR.primary_title(tidy(&diagnostic.message)));
    match &diagnostic.place {
        Place::Unknown => {}
        Place::File { path, line } => {
            let origin = Origin::path(printable(path));
            group = group.element(match line {
                Some(line) => origin.line(*line as usize),
                None => origin,
            });
        }
        Place::Span(span) => group = with_excerpt(group, span),
    }
    match &diagnostic.hint {
        Some(hint) => group.element(Level::HELP.message(tidy(hint))),
        None => group,
    }
}

fn with_excerpt<'a>(group: Group<'a>, span: &'a Span) -> Group<'a> {
    let (source, marked) = (&span.source, span.range());
    let mut shown = source.line_around(marked.start);
    let (line, column) = source.line_and_column(marked.start);
    let path = printable(&source.path);
    let is_long = shown.len() > LONG_LINE_BYTES;
    if is_long {
        shown.start = source.boundary(marked.start.saturating_sub(60)).max(shown.start);
        shown.end = source.boundary(marked.start + 60).min(shown.end);
    }
    let marked = marked.start - shown.start..marked.end.min(shown.end) - shown.start;
    let snippet = Snippet::source(&source.text[shown])
        .line_start(line)
        .annotation(AnnotationKind::Primary.span(marked));
    if is_long {
        // The renderer would count the column from the start of the cut line.
        group.element(Origin::path(path).line(line).char_column(column)).element(snippet)
    } else {
        group.element(snippet.path(path))
    }
}

fn diagnostic_json(diagnostic: &Diagnostic) -> serde_json::Value {
    let mut json = json!({
        "message": diagnostic.message, "hint": diagnostic.hint, "file": null,
        "line": null, "column": null, "end_line": null, "end_column": null,
    });
    match &diagnostic.place {
        Place::Unknown => {}
        Place::File { path, line } => (json["file"], json["line"]) = (json!(path), json!(line)),
        Place::Span(span) => {
            let (line, column) = span.source.line_and_column(span.range().start);
            let (end_line, end_column) = span.source.line_and_column(span.range().end);
            json["file"] = json!(span.source.path);
            (json["line"], json["column"]) = (json!(line), json!(column));
            (json["end_line"], json["end_column"]) = (json!(end_line), json!(end_column));
        }
    }
    json
}

/// Text that is safe for a terminal: control and direction characters are shown as escapes.
pub fn printable(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '\n' | '\t' => out.push(character),
            '\0'..='\u{1f}' | '\u{7f}'..='\u{9f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => {
                out.push_str(&format!("\\u{:04x}", character as u32));
            }
            _ => out.push(character),
        }
    }
    out
}
