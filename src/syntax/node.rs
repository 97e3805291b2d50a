//! pest's pairs, with exact spans and without punctuation.

use std::iter::Peekable;
use std::sync::Arc;

use pest::iterators::Pair;

use super::Rule;
use super::ast::Ident;
use crate::diagnostic::{Diagnostic, Source, Span};

pub type Parsed<T> = Result<T, Diagnostic>;

/// One rule of the grammar, as it matched in a file.
#[derive(Clone)]
pub struct Syntax<'a> {
    pair: Pair<'a, Rule>,
    source: &'a Arc<Source>,
    /// Where the parsed item starts in its file.
    offset: usize,
}

impl<'a> Syntax<'a> {
    pub fn new(pair: Pair<'a, Rule>, source: &'a Arc<Source>, offset: usize) -> Self {
        Self { pair, source, offset }
    }

    pub fn rule(&self) -> Rule {
        self.pair.as_rule()
    }

    pub fn text(&self) -> &'a str {
        self.pair.as_str()
    }

    /// Ends at the last token; pest's own span takes in the spaces and comment after it.
    pub fn span(&self) -> Span {
        let mut last = self.pair.clone();
        while let Some(inner) = last.clone().into_inner().next_back() {
            last = inner;
        }
        self.source.span(self.offset + self.pair.as_span().start()..self.offset + last.as_span().end())
    }

    /// Whether it is one word or sign. The open end of a range has no text, so it does not count.
    pub fn is_token(&self) -> bool {
        !self.text().is_empty() && self.pair.clone().into_inner().next().is_none()
    }

    pub fn ident(&self) -> Ident {
        Ident { text: self.text().into(), span: self.span() }
    }

    pub fn children(&self) -> Children<'a> {
        let nodes: Vec<Syntax> = self.parts().filter(|part| !is_punctuation(part.rule())).collect();
        Children { nodes: nodes.into_iter().peekable() }
    }

    /// The children with the punctuation between them.
    pub fn parts(&self) -> impl Iterator<Item = Syntax<'a>> {
        self.pair.clone().into_inner().map(|pair| Syntax::new(pair, self.source, self.offset))
    }

    /// The children after the keyword that opens this node.
    pub fn after_keyword(&self) -> Children<'a> {
        let mut children = self.children();
        children.next();
        children
    }
}

pub struct Children<'a> {
    nodes: Peekable<std::vec::IntoIter<Syntax<'a>>>,
}

impl<'a> Children<'a> {
    /// The next child, which the grammar guarantees.
    pub fn take(&mut self) -> Parsed<Syntax<'a>> {
        self.next().ok_or_else(disagreement)
    }

    pub fn ident(&mut self) -> Parsed<Ident> {
        Ok(self.take()?.ident())
    }

    pub fn take_if(&mut self, rule: Rule) -> Option<Syntax<'a>> {
        self.nodes.next_if(|node| node.rule() == rule)
    }

    pub fn skip_if(&mut self, rule: Rule) -> bool {
        self.take_if(rule).is_some()
    }

    pub fn is_done(&self) -> bool {
        self.nodes.len() == 0
    }

    // Not `Iterator`, whose own `take` would hide the one above.
    pub fn next(&mut self) -> Option<Syntax<'a>> {
        self.nodes.next()
    }

    /// Builds each remaining child of this rule.
    pub fn each<T>(&mut self, rule: Rule, mut build: impl FnMut(&Syntax<'a>) -> Parsed<T>) -> Parsed<Vec<T>> {
        self.nodes.by_ref().filter(|node| node.rule() == rule).map(|node| build(&node)).collect()
    }
}

/// The error for a node that the grammar cannot have made. It means a bug in scenc.
pub fn disagreement() -> Diagnostic {
    Diagnostic::new("internal error: the grammar and the parser disagree")
        .hint("this is a fault in scenc; please report it with the source")
}

fn is_punctuation(rule: Rule) -> bool {
    use Rule::*;
    matches!(
        rule,
        open_brace
            | close_brace
            | open_paren
            | close_paren
            | open_bracket
            | close_bracket
            | open_angle
            | close_angle
            | comma
            | colon
            | equals
            | arrow
            | dot
            | dots
            | slash
            | at
            | line_end
            | kw_in
            | kw_else
            | kw_then
            | kw_where
            | kw_breaks
    )
}
