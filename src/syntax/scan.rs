//! Looks at source text without parsing it, so it works on text with syntax errors.

use std::ops::Range;

/// The bytes outside comments and strings. A string shows as its opening quote.
pub fn code_bytes(text: &str) -> impl Iterator<Item = (usize, u8)> {
    let bytes = text.as_bytes();
    let mut at = 0;
    std::iter::from_fn(move || {
        if bytes.get(at..)?.starts_with(b"//") {
            at += memchr::memchr(b'\n', &bytes[at..])?;
        }
        let start = at;
        let byte = *bytes.get(at)?;
        at += 1;
        while byte == b'"' && bytes.get(at).is_some_and(|&next| next != b'\n') {
            at += 1;
            match bytes[at - 1] {
                b'"' => break,
                b'\\' if bytes.get(at) != Some(&b'\n') => at += 1,
                _ => {}
            }
        }
        Some((start, byte))
    })
}

/// How many more `{` than `}` the code has.
pub fn open_braces(text: &str) -> isize {
    code_bytes(text).map(|(_, byte)| isize::from(byte == b'{') - isize::from(byte == b'}')).sum()
}

/// The line that holds `at`, without its line end.
pub fn line_around(text: &str, at: usize) -> Range<usize> {
    let start = text[..at].rfind('\n').map_or(0, |end| end + 1);
    let end = text[at..].find('\n').map_or(text.len(), |length| at + length);
    start..end
}

/// The width of the white space before `at`, if nothing else stands before it on its line.
pub fn indentation_before(text: &str, at: usize) -> Option<usize> {
    let before = text[..at].trim_end_matches([' ', '\t']);
    (before.is_empty() || before.ends_with('\n')).then_some(at - before.len())
}

/// Where the next code starts, at `from` or after it.
pub fn next_code(text: &str, from: usize) -> Option<usize> {
    code_bytes(&text[from..]).find(|(_, byte)| !byte.is_ascii_whitespace()).map(|(at, _)| from + at)
}

/// The word or the single sign that `rest` starts with. At a line end there is none.
pub fn token_at(rest: &str) -> &str {
    let length = match rest.chars().next() {
        None | Some('\n') => 0,
        Some(first) if is_in_word(first) => rest.find(|next| !is_in_word(next)).unwrap_or(rest.len()),
        Some(first) => first.len_utf8(),
    };
    &rest[..length]
}

pub fn is_in_word(character: char) -> bool {
    pest::unicode::XID_CONTINUE(character)
}
