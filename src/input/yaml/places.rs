//! Finds where each node of a YAML file stands. serde_yaml does not say, so this follows it through the text.
//!
//! The file has been parsed by then, and only places depend on what is found here, never values.

use std::ops::Range;

pub struct Places<'t> {
    text: &'t str,
    /// Where the last scalar ended.
    cursor: usize,
}

impl<'t> Places<'t> {
    pub fn new(text: &'t str) -> Self {
        Places { text, cursor: 0 }
    }

    /// Where the list or the mapping that comes next starts.
    pub fn next_collection(&self, is_list: bool) -> usize {
        self.skip_syntax(if is_list { b"[-" } else { b"{" })
    }

    pub fn end_of_last_scalar(&self) -> usize {
        self.cursor
    }

    /// The range of the scalar that comes next, with its quotes. `value` is its text.
    pub fn next_scalar(&mut self, value: &str) -> Range<usize> {
        let start = self.skip_syntax(b"");
        let rest = &self.text[start..];
        let mut range = match rest.bytes().next() {
            Some(quote @ (b'"' | b'\'')) => start..start + quoted_length(rest, quote),
            Some(b'|' | b'>') => {
                let header = rest.find('\n').unwrap_or(rest.len());
                start..start + header + folded_length(&rest[header..], value)
            }
            _ => start..start + folded_length(rest, value),
        };
        // A value that is left out has no text, and what was found is the next key.
        let is_on_this_line = !self.text[self.cursor..start].contains('\n');
        if value.is_empty() && (range.is_empty() || !is_on_this_line) {
            range = self.cursor..self.cursor;
        }
        // A value that is a slice of the file shows its own place. That puts the cursor right after an alias.
        if let Some(slice) = self.range_of(value).filter(|slice| !range.contains(&slice.start)) {
            let is_quoted = self.text[..slice.start].ends_with(['"', '\'']);
            range = slice.start - usize::from(is_quoted)..slice.end + usize::from(is_quoted);
        }
        self.cursor = (range.end..self.text.len())
            .find(|&at| self.text.is_char_boundary(at))
            .unwrap_or(self.text.len());
        range
    }

    fn range_of(&self, slice: &str) -> Option<Range<usize>> {
        let start = slice.as_ptr().addr().checked_sub(self.text.as_ptr().addr())?;
        (!slice.is_empty() && start + slice.len() <= self.text.len()).then(|| start..start + slice.len())
    }

    /// Passes over white space, comments, indicators, anchors and tags, and stops early at one of `marks`.
    fn skip_syntax(&self, marks: &[u8]) -> usize {
        let bytes = self.text.as_bytes();
        let mut at = self.cursor;
        let length_until =
            |at: usize, ends: &[u8]| bytes[at..].iter().take_while(|byte| !ends.contains(byte)).count();
        while let Some(&byte) = bytes.get(at) {
            let stands_alone = bytes.get(at + 1).is_none_or(u8::is_ascii_whitespace);
            at += match byte {
                b'-' if bytes[at..].starts_with(b"---\n") => 3,
                _ if marks.contains(&byte) => break,
                b' ' | b'\t' | b'\n' | b':' | b',' | b'[' | b']' | b'{' | b'}' => 1,
                b'-' | b'?' if stands_alone => 1,
                b'#' | b'%' => length_until(at, b"\n"),
                b'&' | b'!' | b'*' => length_until(at, b" \t\n,]}"),
                _ => break,
            };
        }
        at
    }
}

fn quoted_length(rest: &str, quote: u8) -> usize {
    let bytes = rest.as_bytes();
    let mut at = 1;
    while let Some(&byte) = bytes.get(at) {
        let is_escape = if quote == b'"' { byte == b'\\' } else { bytes[at..].starts_with(b"''") };
        if byte == quote && !is_escape {
            return at + 1;
        }
        at += 1 + usize::from(is_escape);
    }
    rest.len()
}

/// How much of `rest` gives `value`. Folding and indentation change only the white space.
fn folded_length(rest: &str, value: &str) -> usize {
    let written = rest.char_indices().filter(|(_, character)| !character.is_whitespace());
    let wanted = value.chars().filter(|character| !character.is_whitespace());
    let shared = written.zip(wanted).take_while(|((_, written), wanted)| written == wanted);
    shared.last().map_or(0, |((at, last), _)| at + last.len_utf8())
}
