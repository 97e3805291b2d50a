//! The source of a template, with its place.

use std::ops::Range;
use std::sync::Arc;

use minijinja::ErrorKind;

use super::inflect::missing_form;
use crate::diagnostic::{Diagnostic, Error, Span};
use crate::input::yaml::Node;
use crate::limits::{RENDERED_BYTES, TEMPLATE_FUEL};

#[derive(Clone)]
pub struct Text {
    pub source: Arc<str>,
    place: Place,
}

#[derive(Clone)]
enum Place {
    Node(Node),
    Span(Span),
}

impl Text {
    pub fn from_node(node: &Node, errors: &mut Error) -> Option<Text> {
        let source = node.text(errors)?;
        if node.is_cut_by_comment() {
            node.refuse(
                "YAML takes the rest of this line, from `#`, for a comment",
                "put the text in quotes, or a space after the `#`",
                errors,
            );
            return None;
        }
        Some(Text { source: source.into(), place: Place::Node(node.clone()) })
    }

    pub fn at(source: &str, span: &Span) -> Text {
        Text { source: source.into(), place: Place::Span(span.clone()) }
    }

    /// A template that is made from this one, and has its place.
    pub fn with_source(&self, source: &str) -> Text {
        Text { source: source.into(), place: self.place.clone() }
    }

    pub fn span(&self) -> Span {
        match &self.place {
            Place::Node(node) => node.span(),
            Place::Span(span) => span.clone(),
        }
    }

    /// Quoting and folding move text about, so a part is found again by searching the file.
    pub(super) fn span_of(&self, part: Range<usize>) -> Span {
        let whole = self.span();
        let found = self.source.get(part.clone()).filter(|text| !text.trim().is_empty()).and_then(|text| {
            let (start, earlier) = (whole.range().start, self.source[..part.start].matches(text).count());
            let (offset, _) = whole.source.text[start..].match_indices(text).nth(earlier)?;
            (offset <= 2 * self.source.len() + 80)
                .then(|| whole.source.span(start + offset..start + offset + text.len()))
        });
        found.unwrap_or(whole)
    }

    pub fn too_long(&self) -> Diagnostic {
        let message = format!("this template's text passes the limit of {} MiB", RENDERED_BYTES >> 20);
        Diagnostic::at(&self.span(), message).hint("make it shorter")
    }

    /// `part` is where in this source the engine stopped, if that is known.
    pub(super) fn explain(&self, error: &minijinja::Error, part: Option<Range<usize>>) -> Diagnostic {
        let span = part.map_or_else(|| self.span(), |part| self.span_of(part));
        if let Some(missing) = missing_form(error) {
            return missing.explain(&span);
        }
        let detail =
            error.detail().map_or(error.kind().to_string(), |detail| format!("{}: {detail}", error.kind()));
        let (message, hint) = match (error.kind(), error.detail()) {
            (ErrorKind::OutOfFuel, Some(limit)) => {
                (format!("this template passes {limit}"), "look for a list or text that is multiplied")
            }
            (ErrorKind::OutOfFuel, None) => {
                (format!("this template passes the limit of {TEMPLATE_FUEL} fuel"), "use fewer loops")
            }
            (ErrorKind::WriteFailure, _) => return self.too_long(),
            (ErrorKind::SyntaxError, _) => {
                (format!("template {detail}"), "a value goes in `{{ … }}` and a statement in `{% … %}`")
            }
            (ErrorKind::TemplateNotFound, _) => (
                format!("this template fails: {detail}"),
                "a template can import only a `NAME.jinja` that lies beside the books",
            ),
            (ErrorKind::UndefinedError, _) => (
                format!("this template fails: {detail}"),
                "check the spelling of each name after a dot; if the value can be null or missing, test for that first",
            ),
            _ => (
                format!("this template fails: {detail}"),
                "it must work for every value; limit it with `when`",
            ),
        };
        Diagnostic::at(&span, message).hint(hint)
    }
}
