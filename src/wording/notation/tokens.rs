//! Splits a book's pattern, such as `{{ day }} {{ month_name }} {{ year }}`.

use crate::diagnostic::{Diagnostic, shorten, suggestion};

#[derive(Clone, Copy)]
pub enum Token<'a> {
    Text(&'a str),
    Name(&'a str),
}

/// A pattern is no template: each tag holds one of the `known` names and nothing else.
pub fn tokens<'a>(pattern: &'a str, known: &[&str]) -> Result<Vec<Token<'a>>, Diagnostic> {
    let mut tokens = Vec::new();
    let mut rest = pattern;
    while !rest.is_empty() {
        let (text, tag) = rest.split_at(rest.find("{{").unwrap_or(rest.len()));
        if text.contains(['{', '}'])
            || text.contains(char::is_control)
            || !(tag.is_empty() || tag.contains("}}"))
        {
            let hint = format!("write one line of text with parts such as `{{{{ {} }}}}`", known[0]);
            return Err(Diagnostic::new("this is not a usable pattern").hint(hint));
        }
        tokens.extend((!text.is_empty()).then_some(Token::Text(text)));
        let Some((name, after)) = tag.split_once("}}") else { break };
        let name = name["{{".len()..].trim();
        if !known.contains(&name) {
            let message = format!("this pattern has no part `{}`", shorten(name, 40));
            return Err(Diagnostic::new(message).hint(suggestion(name, known.iter().copied())));
        }
        tokens.push(Token::Name(name));
        rest = after;
    }
    Ok(tokens)
}
