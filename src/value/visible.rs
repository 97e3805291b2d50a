//! Text printed so that a reader can see every character of it.

use std::borrow::Cow;

use super::ignorable::{is_default_ignorable, is_needed};
use super::json;

/// Which characters of a JSON text are written as `\u` escapes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Escapes {
    /// Those that have no shape, unless an emoji or a script needs them where they stand.
    Ignorable,
    /// Also controls, noncharacters, and whatever could be taken for a space or a line break.
    Invisible,
}

impl Escapes {
    /// The same JSON, with these characters escaped.
    pub fn apply(self, json: &str) -> Cow<'_, str> {
        if is_printable_ascii(json) {
            return Cow::Borrowed(json);
        }
        let mut out = String::new();
        let mut copied = 0;
        for (at, character) in self.find_in(json) {
            out.push_str(&json[copied..at]);
            json::write_code_point(&mut out, character);
            copied = at + character.len_utf8();
        }
        if copied == 0 { Cow::Borrowed(json) } else { Cow::Owned(out + &json[copied..]) }
    }

    fn find_in(self, text: &str) -> impl Iterator<Item = (usize, char)> {
        text.char_indices().filter(move |&(at, character)| match character {
            ' '..='~' => false,
            _ if is_default_ignorable(character) => {
                !is_needed(&text[..at], character, &text[at + character.len_utf8()..])
            }
            _ => self == Escapes::Invisible && is_blank(character),
        })
    }
}

fn is_blank(character: char) -> bool {
    character.is_control()
        || character.is_whitespace()
        || matches!(character, '\u{fdd0}'..='\u{fdef}' | '\u{fffe}' | '\u{ffff}')
}

/// With no early exit, this compiles to a test of many bytes at a time.
fn is_printable_ascii(text: &str) -> bool {
    text.bytes().fold(true, |so_far, byte| so_far & matches!(byte, b' '..=b'~'))
}

/// A JSON string in which every character can be seen.
pub fn quoted(text: &str) -> String {
    let mut out = String::new();
    write_quoted(&mut out, text);
    out
}

pub fn write_quoted(out: &mut String, text: &str) {
    let start = out.len();
    json::write_string(out, text);
    if let Cow::Owned(escaped) = Escapes::Invisible.apply(&out[start..]) {
        out.replace_range(start.., &escaped);
    }
}

/// Whether a reader would see all of the text if it were printed raw, on one line.
pub fn is_all_visible(text: &str) -> bool {
    is_printable_ascii(text) || Escapes::Invisible.find_in(text).next().is_none()
}

/// Whether the text can be shown raw, a line at a time between « and ».
pub fn is_plain_text(text: &str) -> bool {
    let is_plain = |line: &str| {
        !line.is_empty() && line.trim() == line && is_all_visible(line) && !line.contains(['«', '»'])
    };
    text.split('\n').all(is_plain)
}
