//! Splits the code in a template into tokens, where it stands in its file, with the quoting of YAML or `.scn` around it.

use std::ops::Range;

use crate::syntax::scan::{is_in_word, token_at};

#[derive(Clone, Copy, PartialEq)]
pub enum TokenKind {
    Word,
    /// What stands between the quotes of a text.
    Quoted,
    Sign,
}

#[derive(Clone)]
pub struct Token<'t> {
    pub kind: TokenKind,
    pub text: &'t str,
    pub range: Range<usize>,
}

pub enum Tag<'t> {
    /// `{{ … }}`
    Printed(Vec<Token<'t>>),
    /// `{% … %}`
    Statement(Vec<Token<'t>>),
}

/// The tags in this range of the file, and whether the last is still open.
pub fn tags(file: &str, range: Range<usize>) -> (Vec<Tag<'_>>, bool) {
    let mut scanner = Scanner::new(file, range);
    let mut tags = Vec::new();
    while let Some(brace) = scanner.rest().find('{') {
        scanner.at += brace + 1;
        let closing = match scanner.rest().as_bytes().first() {
            Some(b'{') => "}}",
            Some(b'%') => "%}",
            Some(b'#') => {
                scanner.at += scanner.rest().find("#}").unwrap_or(0);
                continue;
            }
            _ => continue,
        };
        scanner.at += 1;
        let tokens = scanner.tokens_until(Some(closing));
        tags.push(if closing == "}}" { Tag::Printed(tokens) } else { Tag::Statement(tokens) });
        if scanner.rest().is_empty() {
            return (tags, true);
        }
    }
    (tags, false)
}

/// The tokens of a text that is code throughout, as a guard is.
pub fn code(file: &str, range: Range<usize>) -> Vec<Token<'_>> {
    let mut scanner = Scanner::new(file, range);
    if let Some(quote) = scanner.rest().chars().next().filter(|first| matches!(first, '"' | '\'')) {
        scanner.at += 1;
        scanner.end -= usize::from(scanner.rest().ends_with(quote));
    }
    scanner.tokens_until(None)
}

struct Scanner<'t> {
    file: &'t str,
    at: usize,
    end: usize,
    /// How the template's quotes are written here. Inside quotes of the same kind, one is escaped.
    quotes: [&'static str; 2],
}

impl<'t> Scanner<'t> {
    fn new(file: &'t str, range: Range<usize>) -> Self {
        let quotes = match file[range.clone()].chars().next() {
            Some('"') => ["\\\"", "'"],
            Some('\'') => ["\"", "''"],
            _ => ["\"", "'"],
        };
        Scanner { file, at: range.start, end: range.end, quotes }
    }

    fn rest(&self) -> &'t str {
        &self.file[self.at..self.end]
    }

    fn tokens_until(&mut self, closing: Option<&str>) -> Vec<Token<'t>> {
        let mut tokens = Vec::new();
        loop {
            self.at = self.end - self.rest().trim_start().len();
            let rest = self.rest();
            if rest.is_empty() || closing.is_some_and(|closing| rest.starts_with(closing)) {
                return tokens;
            }
            tokens.push(match self.quotes.into_iter().find(|quote| rest.starts_with(quote)) {
                Some(quote) => self.quoted(quote),
                None if rest.starts_with(is_in_word) => self.take(TokenKind::Word, token_at(rest).len()),
                None if rest.starts_with("==") || rest.starts_with("!=") => self.take(TokenKind::Sign, 2),
                None => self.take(TokenKind::Sign, token_at(rest).len()),
            });
        }
    }

    fn quoted(&mut self, quote: &str) -> Token<'t> {
        self.at += quote.len();
        let token = self.take(TokenKind::Quoted, self.rest().find(quote).unwrap_or(self.rest().len()));
        self.at = self.end.min(self.at + quote.len());
        token
    }

    fn take(&mut self, kind: TokenKind, length: usize) -> Token<'t> {
        let range = self.at..self.at + length;
        self.at = range.end;
        Token { kind, text: &self.file[range.clone()], range }
    }
}
