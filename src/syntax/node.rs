//! pest's pairs, with exact spans and without punctuation.

use std::iter::Peekable;
use std::sync::Arc;

use pest::iterators::Pair;

use super::Rule;
use super::ast::Ident;
use crate::diagnostic::{Diagnostic, Source, Span};

pub type Parsed<T> = Result<T, Diagnostic>;

#[derive(Clone)]
pub struct Node<'a> {
    pair: Pair<'a, Rule>,
    source: &'a Arc<Source>,
    /// Where the parsed item starts in its file.
    offset: usize,
}

impl<'a> Node<'a> {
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

    pub fn ident(&self) -> Ident {
        Ident { text: self.text().into(), span: self.span() }
    }

    pub fn children(&self) -> Children<'a> {
        let kept = self.pair.clone().into_inner().filter(|pair| !is_punctuation(pair.as_rule()));
        let nodes: Vec<Node> = kept.map(|pair| Node::new(pair, self.source, self.offset)).collect();
        Children { nodes: nodes.into_iter().peekable() }
    }

    /// The children after the keyword that opens this node.
    pub fn after_keyword(&self) -> Children<'a> {
        let mut children = self.children();
        children.next();
        children
    }
}

pub struct Children<'a> {
    nodes: Peekable<std::vec::IntoIter<Node<'a>>>,
}

impl<'a> Children<'a> {
    /// The next child, which the grammar guarantees.
    pub fn take(&mut self) -> Parsed<Node<'a>> {
        self.next().ok_or_else(disagreement)
    }

    pub fn ident(&mut self) -> Parsed<Ident> {
        Ok(self.take()?.ident())
    }

    pub fn take_if(&mut self, rule: Rule) -> Option<Node<'a>> {
        self.nodes.next_if(|node| node.rule() == rule)
    }

    pub fn skip_if(&mut self, rule: Rule) -> bool {
        self.take_if(rule).is_some()
    }

    pub fn is_done(&self) -> bool {
        self.nodes.len() == 0
    }

    // Not `Iterator`, whose own `take` would hide the one above.
    pub fn next(&mut self) -> Option<Node<'a>> {
        self.nodes.next()
    }

    /// Builds each remaining child of this rule.
    pub fn each<T>(&mut self, rule: Rule, mut build: impl FnMut(&Node<'a>) -> Parsed<T>) -> Parsed<Vec<T>> {
        self.nodes.by_ref().filter(|node| node.rule() == rule).map(|node| build(&node)).collect()
    }
}

/// For a node that the grammar cannot have made.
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
