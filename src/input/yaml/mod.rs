//! YAML as a tree of text with places. Scalars stay as typed: `1.10`, `no` and `null` are text.

mod parse;
mod reader;

use std::sync::Arc;

pub use parse::parse;

use crate::diagnostic::{Diagnostic, Error, Source, Span, shorten, suggestion};
use crate::syntax::punctuation_hint;
use parse::{lookalike_hint, offset_of};
use reader::read;

#[derive(Clone)]
pub struct Node {
    pub kind: Kind,
    source: Arc<Source>,
    /// Its position among all nodes, in the order that they are read.
    ordinal: usize,
}

#[derive(Clone)]
pub enum Kind {
    Text(Arc<str>),
    List(Arc<[Node]>),
    Map(Arc<[(Node, Node)]>),
}

impl Node {
    /// The parser tells a position only in an error, so it is run again and stopped at this node.
    pub fn span(&self) -> Span {
        let start = read(&self.source, None, Some(self.ordinal))
            .err()
            .map_or(0, |error| offset_of(&self.source, &error));
        let line_end = self.source.line_around(start).end;
        let rest = &self.source.text[start..line_end];
        let length = match &self.kind {
            Kind::Text(text) if !text.is_empty() && rest.starts_with(&**text) => text.len(),
            Kind::Text(text)
                if ['"', '\''].iter().any(|mark| rest.starts_with(&format!("{mark}{text}{mark}"))) =>
            {
                text.len() + 2
            }
            _ => rest.len(),
        };
        self.source.span(start..start + length)
    }

    /// Whether unquoted text runs into a `#` with no space after it, as in `take the #1 item`.
    pub fn is_cut_by_comment(&self) -> bool {
        let Kind::Text(text) = &self.kind else { return false };
        let is_cut = |after: &str| {
            after.strip_prefix(" #").is_some_and(|rest| rest.starts_with(|next: char| !next.is_whitespace()))
        };
        let source = &self.source.text;
        // Finding a node's place is costly, so the text is looked for first.
        let mut comments = memchr::memmem::find_iter(source.as_bytes(), " #");
        !text.is_empty()
            && comments.any(|at| is_cut(&source[at..]) && source[..at].ends_with(&**text))
            && is_cut(&source[self.span().range().end..])
    }

    /// Adds this node's place to a fault, unless no more would be shown.
    pub fn report(&self, problem: Diagnostic, errors: &mut Error) {
        let span = (!errors.is_full()).then(|| self.span());
        errors.push(problem.or_at(span.as_ref()));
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
        if let Some(hint) =
            text.starts_with(['“', '”', '‘', '’', '＂']).then(|| punctuation_hint(text)).flatten()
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
