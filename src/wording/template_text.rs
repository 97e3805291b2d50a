//! The source of a template, with the place in a file where it was written.

use std::ops::Range;
use std::sync::Arc;

use crate::diagnostic::{Error, Span};
use crate::input::yaml::Node;

#[derive(Clone)]
pub struct TemplateText {
    pub source: Arc<str>,
    origin: Origin,
}

#[derive(Clone)]
enum Origin {
    Node(Node),
    Span(Span),
}

impl TemplateText {
    pub fn from_node(node: &Node, errors: &mut Error) -> Option<TemplateText> {
        let source = node.text(errors)?;
        if node.is_cut_by_comment() {
            node.refuse(
                "YAML takes the rest of this line, from `#`, for a comment",
                "put the text in quotes, or a space after the `#`",
                errors,
            );
            return None;
        }
        Some(TemplateText { source: source.into(), origin: Origin::Node(node.clone()) })
    }

    pub fn at(source: &str, span: &Span) -> TemplateText {
        TemplateText { source: source.into(), origin: Origin::Span(span.clone()) }
    }

    /// A template that is made from this one, and has its place.
    pub fn with_source(&self, source: &str) -> TemplateText {
        TemplateText { source: source.into(), origin: self.origin.clone() }
    }

    pub fn span(&self) -> Span {
        match &self.origin {
            Origin::Node(node) => node.span(),
            Origin::Span(span) => span.clone(),
        }
    }

    /// Quoting and folding move text about, so a part is found again by searching the file.
    pub fn span_of(&self, part: Range<usize>) -> Span {
        let whole = self.span();
        let found = self.source.get(part.clone()).filter(|text| !text.trim().is_empty()).and_then(|text| {
            let start = whole.range().start;
            let earlier = self.source[..part.start].matches(text).count();
            let (offset, _) = whole.source.text[start..].match_indices(text).nth(earlier)?;
            (offset <= 2 * self.source.len() + 80)
                .then(|| whole.source.span(start + offset..start + offset + text.len()))
        });
        found.unwrap_or(whole)
    }
}
