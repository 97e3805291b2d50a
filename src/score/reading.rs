//! Which part of a reply is judged. `final_part` in `strict_scorer.py` follows this step for step.

use std::ops::Range;

/// How a reply is read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ReadMode {
    /// The whole text must be the answer
    #[default]
    Strict,
    /// The last JSON object after any thinking must be the answer, or the last line if replies are not JSON
    Final,
}

impl ReadMode {
    pub(crate) fn word(self) -> &'static str {
        match self {
            ReadMode::Strict => "strict",
            ReadMode::Final => "final",
        }
    }
}

/// The last JSON object after any thinking, or else all that follows the thinking. `None` if the model never stopped
/// thinking.
pub fn final_part(text: &str) -> Option<Range<usize>> {
    Some(narrowed(text, after_thinking(text)?, |text| top_level_objects(text).last()))
}

/// What follows the thinking, or else its last `<answer>` if it has one.
pub fn after_thinking(text: &str) -> Option<Range<usize>> {
    let start = text.rfind("</think>").map_or(0, |at| at + "</think>".len());
    if text[start..].contains("<think>") {
        return None;
    }
    Some(narrowed(text, start..text.len(), last_answer))
}

/// The range that `find` gives within `outer`, or all of `outer` if it finds nothing.
fn narrowed(text: &str, outer: Range<usize>, find: fn(&str) -> Option<Range<usize>>) -> Range<usize> {
    match find(&text[outer.clone()]) {
        Some(inner) => outer.start + inner.start..outer.start + inner.end,
        None => outer,
    }
}

fn last_answer(text: &str) -> Option<Range<usize>> {
    let start = text[..text.rfind("</answer>")?].rfind("<answer>")? + "<answer>".len();
    Some(start..start + text[start..].find("</answer>")?)
}

/// The JSON objects that stand in no other object or array, not even in one that is cut off.
pub fn top_level_objects(text: &str) -> impl Iterator<Item = Range<usize>> {
    let bytes = text.as_bytes();
    let mut at = 0;
    std::iter::from_fn(move || {
        loop {
            let start = at + memchr::memchr2(b'{', b'[', &bytes[at..])?;
            let is_whole;
            (at, is_whole) = scan(bytes, start);
            if is_whole && bytes[start] == b'{' {
                return Some(start..at);
            }
        }
    })
}

/// What JSON's grammar allows next.
#[derive(Clone, Copy, PartialEq)]
enum Allowed {
    Value,
    ValueOrClose,
    Key,
    KeyOrClose,
    Colon,
    CommaOrClose,
}

/// How far the text at a bracket goes on being JSON, and whether that is a whole value.
///
/// A parser would do, but two parsers stop at different places, and the two scorers must not.
fn scan(bytes: &[u8], mut at: usize) -> (usize, bool) {
    let mut closers = Vec::new();
    let mut next = Allowed::Value;
    loop {
        at += run_of(&bytes[at..], |byte| b" \t\r\n".contains(byte));
        let Some(length) = token_length(&bytes[at..]) else { return (at, false) };
        next = match (next, bytes[at]) {
            (Allowed::Value | Allowed::ValueOrClose, b'{') => {
                closers.push(b'}');
                Allowed::KeyOrClose
            }
            (Allowed::Value | Allowed::ValueOrClose, b'[') => {
                closers.push(b']');
                Allowed::ValueOrClose
            }
            (Allowed::ValueOrClose | Allowed::KeyOrClose | Allowed::CommaOrClose, byte)
                if closers.last() == Some(&byte) =>
            {
                closers.pop();
                Allowed::CommaOrClose
            }
            (Allowed::Key | Allowed::KeyOrClose, b'"') => Allowed::Colon,
            (Allowed::Colon, b':') => Allowed::Value,
            (Allowed::CommaOrClose, b',') if closers.last() == Some(&b'}') => Allowed::Key,
            (Allowed::CommaOrClose, b',') => Allowed::Value,
            (Allowed::Value | Allowed::ValueOrClose, byte) if !b"}],:".contains(&byte) => {
                Allowed::CommaOrClose
            }
            _ => return (at, false),
        };
        at += length;
        if closers.is_empty() {
            return (at, true);
        }
    }
}

/// Digits and escapes are checked later, when the object is judged.
fn token_length(bytes: &[u8]) -> Option<usize> {
    match bytes.first()? {
        b'{' | b'}' | b'[' | b']' | b',' | b':' => Some(1),
        b'"' => string_length(bytes),
        b'-' | b'0'..=b'9' => Some(run_of(bytes, |byte| b"0123456789+-.eE".contains(byte))),
        _ => ["true", "false", "null"]
            .into_iter()
            .find(|word| bytes.starts_with(word.as_bytes()))
            .map(str::len),
    }
}

fn string_length(bytes: &[u8]) -> Option<usize> {
    let mut is_escaped = false;
    for (at, &byte) in bytes.iter().enumerate().skip(1) {
        match byte {
            b'\n' => break,
            b'"' if !is_escaped => return Some(at + 1),
            _ => is_escaped = byte == b'\\' && !is_escaped,
        }
    }
    None
}

fn run_of(bytes: &[u8], belongs: impl Fn(&u8) -> bool) -> usize {
    bytes.iter().take_while(|byte| belongs(byte)).count()
}
