//! YAML as a tree of text with places. Scalars stay as typed: `1.10`, `no` and `null` are text.

mod parse;
mod places;
mod reader;

use std::sync::Arc;

pub use parse::parse;

use crate::diagnostic::{Diagnostic, Error, Span, shorten, suggestion};
use crate::syntax::punctuation_hint;
use parse::lookalike_hint;

#[derive(Clone)]
pub struct Node {
    pub kind: Kind,
    /// All of its text in the file, with any quotes.
    pub extent: Span,
}

#[derive(Clone)]
pub enum Kind {
    Text(Arc<str>),
    List(Arc<[Node]>),
    Map(Arc<[(Node, Node)]>),
}

impl Node {
    /// What an error underlines: a text as far as its first line goes, or the rest of the line for anything else.
    pub fn span(&self) -> Span {
        let source = &self.extent.source;
        let extent = self.extent.range();
        let line_end = source.line_around(extent.start).end;
        match self.kind {
            Kind::Text(_) if !extent.is_empty() => source.span(extent.start..extent.end.min(line_end)),
            _ => source.span(extent.start..line_end),
        }
    }

    /// Whether unquoted text runs into a `#` with no space after it, as in `take the #1 item`.
    pub fn is_cut_by_comment(&self) -> bool {
        let is_unquoted = self.as_text().is_some_and(|text| !text.is_empty() && self.extent.text() == text);
        let comment = self.extent.source.text[self.extent.range().end..].strip_prefix(" #");
        is_unquoted && comment.is_some_and(|comment| comment.starts_with(|next: char| !next.is_whitespace()))
    }

    /// Its text, if it is one. Unlike [`Node::text`], this reports nothing.
    pub fn as_text(&self) -> Option<&str> {
        if let Kind::Text(text) = &self.kind { Some(text) } else { None }
    }

    /// Each key with its value, if it has any. Unlike [`Node::entries`], this reports nothing.
    pub fn pairs(&self) -> &[(Node, Node)] {
        if let Kind::Map(pairs) = &self.kind { pairs } else { &[] }
    }

    /// The value under one key. It reports nothing.
    pub fn get(&self, wanted: &str) -> Option<&Node> {
        self.pairs().iter().find(|(key, _)| key.as_text() == Some(wanted)).map(|(_, value)| value)
    }

    /// The items of a list, or else the node itself, for a key that takes one value or several.
    pub fn one_or_several(&self) -> &[Node] {
        if let Kind::List(items) = &self.kind { items } else { std::slice::from_ref(self) }
    }

    /// Adds this node's place to a fault.
    pub fn report(&self, problem: Diagnostic, errors: &mut Error) {
        errors.push(problem.or_at(Some(&self.span())));
    }

    pub fn refuse(&self, message: impl Into<String>, hint: impl Into<String>, errors: &mut Error) {
        self.report(Diagnostic::new(message).hint(hint), errors);
    }

    fn expected<T>(&self, wanted: &str, hint: &str, errors: &mut Error) -> Option<T> {
        let (found, lookalike) = match &self.kind {
            Kind::Text(text) => (format!("`{}`", shorten(text, 40)), lookalike_hint(text)),
            Kind::List(_) => ("a list".into(), None),
            Kind::Map(_) => ("keys and values".into(), None),
        };
        self.refuse(format!("expected {wanted}, found {found}"), lookalike.unwrap_or(hint.into()), errors);
        None
    }

    pub fn text(&self, errors: &mut Error) -> Option<&str> {
        match &self.kind {
            Kind::Text(text) => Some(text),
            _ => self.expected(
                "text",
                "put text in quotes if it starts with `{` or `[`, or holds `: `",
                errors,
            ),
        }
    }

    /// Text in which curly quotes would be a slip, as they are no quotes to YAML.
    pub fn word(&self, errors: &mut Error) -> Option<&str> {
        let text = self.text(errors)?;
        if text.starts_with(['“', '”', '‘', '’', '＂'])
            && let Some(hint) = punctuation_hint(text)
        {
            self.refuse("these quotes would be part of the value", hint, errors);
            return None;
        }
        Some(text)
    }

    /// The position of this node's text among `words`.
    pub fn one_of(&self, what: &str, words: &[&str], errors: &mut Error) -> Option<usize> {
        let text = self.text(errors)?;
        let position = words.iter().position(|word| *word == text);
        if position.is_none() {
            let hint = lookalike_hint(text).unwrap_or_else(|| suggestion(text, words.iter().copied()));
            self.refuse(format!("unknown {what} `{}`", shorten(text, 60)), hint, errors);
        }
        position
    }

    pub fn flag(&self, errors: &mut Error) -> bool {
        self.one_of("value", &["false", "true"], errors) == Some(1)
    }

    pub fn number<T: std::str::FromStr>(&self, errors: &mut Error) -> Option<T> {
        self.text(errors)?
            .parse()
            .ok()
            .or_else(|| self.expected("a whole number", "write digits alone", errors))
    }

    pub fn list(&self, errors: &mut Error) -> &[Node] {
        match &self.kind {
            Kind::List(items) => items,
            Kind::Text(text) if text.is_empty() => &[],
            _ => {
                self.expected("a list", "write `[a, b]`, or one `- item` a line", errors).unwrap_or_default()
            }
        }
    }

    /// Each key as text and as a node, with its value. A repeated key is an error.
    pub fn entries(&self, errors: &mut Error) -> Vec<(&str, &Node, &Node)> {
        let pairs: &[(Node, Node)] = match &self.kind {
            Kind::Map(pairs) => pairs,
            Kind::Text(text) if text.is_empty() => &[],
            _ => {
                self.expected("keys and values", "write one `key: value` a line", errors).unwrap_or_default()
            }
        };
        let mut seen = std::collections::BTreeSet::new();
        let mut entries = Vec::new();
        for (key, value) in pairs {
            match key.text(errors) {
                Some(text) if seen.insert(text) => entries.push((text, key, value)),
                Some(text) => key.refuse(
                    format!("the key `{}` is repeated", shorten(text, 60)),
                    "keep one of them",
                    errors,
                ),
                None => {}
            }
        }
        entries
    }

    /// As [`Node::entries`], where only these keys are known.
    pub fn fields(&self, known: &[&str], errors: &mut Error) -> Vec<(&str, &Node)> {
        let entries = self.entries(errors).into_iter();
        entries
            .filter(|(_, key, _)| key.one_of("key", known, errors).is_some())
            .map(|(key, _, value)| (key, value))
            .collect()
    }
}
