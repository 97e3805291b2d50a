//! Cuts a file into its top-level items and bounds their size and depth, before pest runs.

use std::ops::Range;
use std::sync::Arc;

use super::scan::{code_bytes, indentation_before, next_code, token_at};
use crate::diagnostic::{Diagnostic, Source};
use crate::limits::{ITEM_BYTES, ITEM_TOKENS, NAME_BYTES, NESTING};

pub fn items(source: &Arc<Source>) -> Vec<Result<Range<usize>, Diagnostic>> {
    let text = &source.text;
    let mut items = Vec::new();
    let mut current: Option<Extent> = None;
    for (at, byte) in code_bytes(text) {
        // An item that starts a line ends the last one, even if that one lacks its brace.
        if current.is_some() && text.as_bytes()[at - 1] == b'\n' && starts_item(&text.as_bytes()[at..]) {
            items.extend(current.take().map(|item| item.finish(source, at)));
        }
        if current.is_none() && b" \t\n;".contains(&byte) {
            continue;
        }
        let item = current.get_or_insert(Extent { start: at, ..Extent::default() });
        if item.add(&text.as_bytes()[..at], byte) && !goes_on(text, item.start, at + 1) {
            items.extend(current.take().map(|item| item.finish(source, at + 1)));
        }
    }
    items.extend(current.map(|item| item.finish(source, text.len())));
    items
}

/// The size and depth of the item that is being read.
#[derive(Default)]
struct Extent {
    start: usize,
    braces: usize,
    brackets: usize,
    angles: usize,
    too_deep_at: Option<usize>,
    /// The words and signs so far. The parser needs several hundred bytes of memory for each.
    tokens: usize,
    /// The length so far of the word that is being read.
    word: usize,
    long_name_at: Option<usize>,
}

impl Extent {
    /// Counts a byte, and says whether it closes the item.
    fn add(&mut self, before: &[u8], byte: u8) -> bool {
        let is_word = byte.is_ascii_alphanumeric() || byte == b'_' || byte > 0x7f;
        self.word = if is_word { self.word + 1 } else { 0 };
        self.tokens += usize::from(self.word <= 1 && !byte.is_ascii_whitespace());
        // Names are bounded because an answer repeats a field's name in every record.
        if self.word == NAME_BYTES + 1 && !before[before.len() - NAME_BYTES..].iter().all(u8::is_ascii_digit)
        {
            self.long_name_at.get_or_insert(before.len() - NAME_BYTES);
        }
        match byte {
            b'{' => self.braces += 1,
            b'}' if self.braces <= 1 => return true,
            b'}' => self.braces -= 1,
            b'(' | b'[' => self.brackets += 1,
            b')' | b']' => self.brackets = self.brackets.saturating_sub(1),
            // This counts comparisons too. That is harmless, since the count starts again on each line.
            b'<' => self.angles += 1,
            b'>' => self.angles = self.angles.saturating_sub(1),
            b'\n' | b'=' => self.angles = 0,
            _ => {}
        }
        if self.braces + self.brackets > NESTING || self.angles > NESTING {
            self.too_deep_at.get_or_insert(before.len());
        }
        false
    }

    fn finish(self, source: &Arc<Source>, end: usize) -> Result<Range<usize>, Diagnostic> {
        if let Some(at) = self.too_deep_at {
            return Err(Diagnostic::at(
                &source.span(at..at + 1),
                format!("nesting passes the limit of {NESTING}"),
            )
            .hint("look for brackets that are never closed, or name the inner parts"));
        }
        if let Some(at) = self.long_name_at {
            let message = format!("this name passes the limit of {NAME_BYTES} bytes");
            return Err(Diagnostic::at(&source.span(at..at + NAME_BYTES), message)
                .hint("shorten it; text goes in double quotes"));
        }
        if end - self.start > ITEM_BYTES || self.tokens > ITEM_TOKENS {
            let message = match self.tokens > ITEM_TOKENS {
                true => format!("this item passes the limit of {ITEM_TOKENS} words and signs"),
                false => format!("this item passes the limit of {} MiB", ITEM_BYTES >> 20),
            };
            return Err(Diagnostic::at(&source.span(self.start..self.start + 1), message)
                .hint("split it into several scenarios"));
        }
        Ok(self.start..end)
    }
}

/// Whether the layout shows that the item is not over at `end`, although its braces match there. It then has a `}`
/// too many, and each of its later declarations would be reported if it were cut off.
fn goes_on(text: &str, start: usize, end: usize) -> bool {
    let Some(next) = next_code(text, end) else { return false };
    match token_at(&text[next..]) {
        "scenario" | "contract" => false,
        "}" => true,
        _ => indentation_before(text, next) > Some(indentation_before(text, start).unwrap_or(0)),
    }
}

fn starts_item(line: &[u8]) -> bool {
    let names_something =
        |rest: &[u8]| rest.first().is_some_and(|&byte| byte.is_ascii_alphanumeric() || byte > 0x7f);
    [b"scenario ", b"contract "]
        .iter()
        .any(|keyword| line.strip_prefix(*keyword).is_some_and(names_something))
}
