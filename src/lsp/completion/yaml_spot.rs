//! Finds the keys that lead to the cursor. YAML that is being typed seldom parses, so this goes by indentation and brackets.

use crate::lsp::cursor::Cursor;

/// Where the cursor is among the keys of the file.
pub struct Spot<'t> {
    /// The keys that lead to it, from the outermost.
    pub path: Vec<&'t str>,
    /// Where the text that holds the cursor starts.
    pub text_start: usize,
    /// The last key of the path is on the cursor's own line.
    pub follows_key: bool,
}

impl<'t> Spot<'t> {
    pub fn of(cursor: &'t Cursor) -> Spot<'t> {
        // Each open key, with its column.
        let mut open: Vec<(&str, usize)> = Vec::new();
        let mut text_start = 0;
        let mut line_start = 0;
        let mut follows_key = false;
        // A text goes on over the lines that are indented further than this.
        let mut text_margin = None;
        let mut lines = cursor.source.text[..cursor.offset()].split('\n').peekable();
        while let Some(line) = lines.next() {
            let start = line_start;
            line_start += line.len() + 1;
            let indentation = line.len() - line.trim_start().len();
            let is_blank = line.trim().is_empty() || line.trim_start().starts_with('#');
            follows_key = false;
            if is_blank && lines.peek().is_some() || text_margin.is_some_and(|margin| indentation > margin) {
                continue;
            }
            let content = line.trim_start();
            let content = content.strip_prefix("- ").unwrap_or(content).trim_start();
            let column = line.len() - content.len();
            open.retain(|(_, key_column)| *key_column < column);
            let (key, value) = split_key(content);
            text_start = start + line.len() - value.len();
            if let Some(key) = key {
                open.push((key, column));
                follows_key = true;
            }
            let has_text = !value.is_empty() && !value.starts_with('#');
            text_margin = has_text.then_some(if key.is_some() { column } else { indentation });
        }
        let mut spot = Spot { path: open.into_iter().map(|(key, _)| key).collect(), text_start, follows_key };
        spot.enter_brackets(&cursor.source.text[..cursor.offset()]);
        spot
    }

    /// Follows a value that is written as `{key: [item, item]}` to the end of `text`.
    fn enter_brackets(&mut self, text: &'t str) {
        let value = &text[self.text_start..];
        if !value.starts_with(['{', '[']) || value.starts_with("{{") || value.starts_with("{%") {
            return;
        }
        // For each open bracket, how many keys lead to it.
        let mut depths: Vec<usize> = Vec::new();
        let mut quote = None;
        let mut is_escaped = false;
        let start = self.text_start;
        for (at, character) in value.char_indices() {
            let at = start + at;
            match (quote, character) {
                _ if is_escaped => is_escaped = false,
                (Some('"'), '\\') => is_escaped = true,
                (Some(open), _) => quote = quote.filter(|_| character != open),
                (None, '"' | '\'') if at == self.text_start || text[..at].ends_with(character) => {
                    quote = Some(character)
                }
                (None, _) if character.is_whitespace() && at == self.text_start => {
                    self.text_start += character.len_utf8()
                }
                (None, '{' | '[' | ',' | ']' | '}') => {
                    match character {
                        '{' | '[' => depths.push(self.path.len()),
                        ',' => self.path.truncate(depths.last().copied().unwrap_or(self.path.len())),
                        _ => self.path.truncate(depths.pop().unwrap_or(self.path.len())),
                    }
                    self.text_start = at + 1;
                    self.follows_key = false;
                }
                (None, ':') if text[at + 1..].starts_with(' ') => {
                    self.path.push(text[self.text_start..at].trim_matches(['"', '\'']));
                    self.text_start = at + 1;
                    self.follows_key = true;
                }
                _ => {}
            }
        }
    }
}

/// The key that a line starts with, if any, and the rest.
fn split_key(content: &str) -> (Option<&str>, &str) {
    let Some((key, value)) = content.split_once(':') else { return (None, content) };
    let is_quoted = key.len() > 1 && key.starts_with(['"', '\'']) && key.ends_with(&key[..1]);
    let name = if is_quoted { &key[1..key.len() - 1] } else { key };
    let is_key = !name.contains([' ', '{', '"', '\'']) && (value.is_empty() || value.starts_with(' '));
    if is_key { (Some(name), value.trim_start()) } else { (None, content) }
}
