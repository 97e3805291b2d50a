//! Text printed so that a reader can see every character of it.

use super::json;

/// A character that a reader could not see, or could take for a space or a line break.
fn is_invisible(character: char) -> bool {
    character.is_control()
        || (character.is_whitespace() && character != ' ')
        || matches!(character, '\u{ad}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}')
        || matches!(character, '\u{fdd0}'..='\u{fdef}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}' | '\u{e0000}'..='\u{e0001}')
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
    if !is_all_visible(text) {
        let escaped = json::escape_where(&out[start..], is_invisible);
        out.replace_range(start.., &escaped);
    }
}

/// Whether a reader would see all of the text if it were printed raw, on one line.
pub fn is_all_visible(text: &str) -> bool {
    text.bytes().all(|byte| matches!(byte, b' '..=b'~')) || !text.contains(is_invisible)
}

/// Whether the text can be shown raw, a line at a time between « and ».
pub fn is_plain_text(text: &str) -> bool {
    let is_plain = |line: &str| {
        !line.is_empty()
            && line.trim() == line
            && !line.contains(|one| is_invisible(one) || "«»".contains(one))
    };
    text.split('\n').all(is_plain)
}
