//! Diagnostics as terminal text and as JSON.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use serde_json::json;

use super::{Diagnostic, Error, Place, Span, WarningKind, Warnings, count, shorten};

const MESSAGE_CHARACTERS: usize = 600;
const LONG_LINE_BYTES: usize = 400;

impl Error {
    pub(crate) fn render(&self, colour: bool) -> String {
        let mut parts: Vec<String> =
            self.diagnostics.iter().map(|one| render(colour, Level::ERROR, one, None)).collect();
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

impl Warnings {
    pub fn render(&self, colour: bool) -> String {
        self.render_each(colour).map(|warning| warning + "\n\n").collect()
    }

    pub fn render_each(&self, colour: bool) -> impl Iterator<Item = String> {
        self.0.iter().map(move |(kind, one)| render(colour, Level::WARNING, one, Some(*kind)))
    }

    pub fn to_json(&self) -> serde_json::Value {
        let with_name = |(kind, diagnostic): &(WarningKind, Diagnostic)| {
            let mut json = diagnostic_json(diagnostic);
            json["name"] = kind.name().into();
            json
        };
        self.0.iter().map(with_name).collect()
    }
}

impl Diagnostic {
    pub fn render_as_warning(&self, colour: bool) -> String {
        render(colour, Level::WARNING, self, None)
    }
}

fn render(colour: bool, level: Level, diagnostic: &Diagnostic, warning: Option<WarningKind>) -> String {
    let renderer = if colour { Renderer::styled() } else { Renderer::plain() };
    let tidy = |text: &str| printable(&shorten(text, MESSAGE_CHARACTERS)).replace('\n', "\\n");
    let finish = |group: Group| {
        let hint = diagnostic.hint.as_ref().map(|hint| Level::HELP.message(tidy(hint)));
        let note = warning.map(|kind| {
            Level::NOTE
                .message(format!("to accept this, add `accept_warnings: [{}]` to `suite.yaml`", kind.name()))
        });
        renderer.render(&[group.elements(hint).elements(note)])
    };
    let group = Group::with_title(level.primary_title(tidy(&diagnostic.message)));
    match &diagnostic.place {
        Place::Unknown => finish(group),
        Place::File { path, line: None } => finish(group.element(Origin::path(tidy(path)))),
        Place::File { path, line: Some(line) } => {
            finish(group.element(Origin::path(tidy(path)).line(*line as usize)))
        }
        Place::Span(span) => {
            let path = tidy(&span.source.path);
            let (text, marked) = excerpt(span);
            let (line, column) = span.source.line_and_column(span.range().start);
            // The renderer counts the column from the start of the excerpt.
            let counted = format!("{path}:{line}:{}\n", text[..marked.start].chars().count() + 1);
            let snippet = Snippet::source(&text).path(&path).line_start(line);
            finish(group.element(snippet.annotation(AnnotationKind::Primary.span(marked)))).replacen(
                &counted,
                &format!("{path}:{line}:{column}\n"),
                1,
            )
        }
    }
}

/// The span's line, or the part of a long one that is near it, with the range to mark.
fn excerpt(span: &Span) -> (String, Range<usize>) {
    let source = &span.source;
    let marked = span.range();
    let line = source.line_around(marked.start);
    let mut shown = line.clone();
    if line.len() > LONG_LINE_BYTES {
        shown.start = source.boundary(marked.start.saturating_sub(60)).max(line.start);
        shown.end = source.boundary(marked.start + 60).min(line.end);
    }
    let end = marked.end.min(shown.end);
    let mut text = String::from(if shown.start > line.start { "…" } else { "" });
    let [start, end, _] = [shown.start..marked.start, marked.start..end, end..shown.end].map(|part| {
        text += &printable(&source.text[part]);
        text.len()
    });
    (text + if shown.end < line.end { "…" } else { "" }, start..end)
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
            json["line"] = json!(line);
            json["column"] = json!(column);
            json["end_line"] = json!(end_line);
            json["end_column"] = json!(end_column);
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
