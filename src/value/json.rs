//! JSON text exactly as Python's `json.dumps(…, ensure_ascii=False)` writes it.
//!
//! Releases must rebuild byte for byte, so no dependency decides these bytes.

use std::borrow::Cow;
use std::fmt::Write;

use super::{Field, Json, Name, Notation, Record, Type, Value};

pub fn to_string(ty: &Type, value: &Value) -> String {
    const USUAL_MEMBER_BYTES: usize = 64;
    let members: usize = value.items().iter().map(Value::member_count).sum();
    let mut out = String::with_capacity(USUAL_MEMBER_BYTES * members.min(64));
    write(&mut out, ty, value);
    out
}

#[inline(always)]
pub fn write(out: &mut String, ty: &Type, value: &Value) {
    match value {
        Value::Int(number) => match ty.notation() {
            None => write_int(out, *number),
            Some(notation) => write_notated(out, notation, *number),
        },
        Value::Text(text) => write_name(out, text),
        _ => write_other(out, ty, value),
    }
}

#[inline(never)]
fn write_notated(out: &mut String, notation: Notation, number: i64) {
    out.push('"');
    notation.write(out, number);
    out.push('"');
}

fn write_other(out: &mut String, ty: &Type, value: &Value) {
    match (value, ty.required()) {
        (Value::Null, _) => out.push_str("null"),
        (Value::Bool(truth), _) => out.push_str(if *truth { "true" } else { "false" }),
        (Value::List(items), Type::List(list)) => {
            write_each(out, ['[', ']'], items.iter(), |out, item| write(out, &list.item, item));
        }
        (Value::Record(values), Type::Record(record)) => write_record(out, record, values.iter()),
        (Value::Map(entries), Type::Map(map)) => {
            write_each(out, ['{', '}'], &entries.0, |out, (key, value)| {
                write_name(out, key);
                out.push_str(": ");
                write(out, &map.value, value);
            });
        }
        (Value::Action(member, args), Type::Action(actions)) => {
            let member = &actions.members[*member];
            out.push_str("{\"op\": ");
            write_name(out, &member.name);
            out.push_str(", \"args\": ");
            write_record(out, member, args.iter());
            out.push('}');
        }
        // Only a message about a contract that failed its checks can get here.
        (_, Type::Unknown) => out.push('…'),
        (_, ty) => unreachable!("the checker let through a value that is no `{ty}`"),
    }
}

pub fn write_record<'a>(out: &mut String, record: &Record, values: impl Iterator<Item = &'a Value>) {
    for ((label, field), value) in record.labels.iter().zip(&record.fields).zip(values) {
        label.push_to(out);
        write(out, &field.ty, value);
    }
    if record.fields.is_empty() {
        out.push('{');
    }
    out.push('}');
}

/// As [`write_record`], for fields that are not a whole record type.
pub fn write_fields<'a>(out: &mut String, fields: &[Field], values: impl IntoIterator<Item = &'a Value>) {
    write_each(out, ['{', '}'], fields.iter().zip(values), |out, (field, value)| {
        // A field's name has no character that JSON escapes.
        out.push('"');
        out.push_str(&field.name);
        out.push_str("\": ");
        write(out, &field.ty, value);
    });
}

/// Writes the items between two brackets, with a comma and a space between them.
#[inline(always)]
pub fn write_each<T>(
    out: &mut String,
    [open, close]: [char; 2],
    items: impl IntoIterator<Item = T>,
    mut write_item: impl FnMut(&mut String, T),
) {
    out.push(open);
    for (index, item) in items.into_iter().enumerate() {
        if index > 0 {
            out.push_str(", ");
        }
        write_item(out, item);
    }
    out.push(close);
}

/// Writes JSON that has no [`Type`], with the same spacing and escapes.
pub fn untyped_to_string(json: &Json) -> String {
    let mut out = String::new();
    match json {
        Json::Array(items) => {
            write_each(&mut out, ['[', ']'], items, |out, item| out.push_str(&untyped_to_string(item)));
        }
        Json::Object(entries) => write_each(&mut out, ['{', '}'], entries, |out, (key, value)| {
            write_string(out, key);
            out.push_str(": ");
            out.push_str(&untyped_to_string(value));
        }),
        Json::String(text) => write_string(&mut out, text),
        other => out = other.to_string(),
    }
    out
}

#[inline]
pub fn write_int(out: &mut String, number: i64) {
    let Ok(small @ 0..100) = u8::try_from(number) else { return write_any_int(out, number) };
    if small >= 10 {
        out.push(char::from(b'0' + small / 10));
    }
    out.push(char::from(b'0' + small % 10));
}

fn write_any_int(out: &mut String, number: i64) {
    if number < 0 {
        out.push('-');
    }
    let mut digits = [0_u8; 20];
    let mut rest = number.unsigned_abs();
    let mut start = digits.len();
    loop {
        start -= 1;
        digits[start] = b'0' + (rest % 10) as u8;
        rest /= 10;
        if rest == 0 {
            break;
        }
    }
    digits[start..].iter().for_each(|&digit| out.push(char::from(digit)));
}

#[inline(always)]
pub fn write_name(out: &mut String, text: &Name) {
    if !text.is_plain() {
        return write_string(out, text);
    }
    out.push('"');
    out.push_str(text);
    out.push('"');
}

pub fn write_string(out: &mut String, text: &str) {
    out.push('"');
    write_escaped(out, text);
    out.push('"');
}

/// Writes the inside of a JSON string, without its quotes.
pub fn write_escaped(out: &mut String, text: &str) {
    let mut rest = text;
    while let Some(at) = first_to_escape(rest.as_bytes()) {
        out.push_str(&rest[..at]);
        match rest.as_bytes()[at] {
            b'"' => out.push_str("\\\""),
            b'\\' => out.push_str("\\\\"),
            b'\n' => out.push_str("\\n"),
            b'\r' => out.push_str("\\r"),
            b'\t' => out.push_str("\\t"),
            0x08 => out.push_str("\\b"),
            0x0c => out.push_str("\\f"),
            control => write_code_point(out, char::from(control)),
        }
        rest = &rest[at + 1..];
    }
    out.push_str(rest);
}

/// The position of the first control character, quote or backslash. Most of what a release holds passes
/// through here, so it tests eight bytes at a time.
fn first_to_escape(bytes: &[u8]) -> Option<usize> {
    const ONES: u64 = u64::MAX / 255;
    // Sets the top bit of the first byte that is below `limit`. Later bytes may be marked wrongly.
    let below = |word: u64, limit: u64| word.wrapping_sub(ONES * limit) & !word & (ONES << 7);
    let (words, tail) = bytes.as_chunks::<8>();
    for (index, word) in words.iter().enumerate() {
        let word = u64::from_le_bytes(*word);
        let found = below(word, 0x20) | below(word ^ (ONES * 0x22), 1) | below(word ^ (ONES * 0x5c), 1);
        if found != 0 {
            return Some(index * 8 + found.trailing_zeros() as usize / 8);
        }
    }
    let in_tail = tail.iter().position(|&byte| byte < 0x20 || byte == b'"' || byte == b'\\')?;
    Some(words.len() * 8 + in_tail)
}

/// Writes a character as one `\u` escape, or as two if UTF-16 needs two.
pub fn write_code_point(out: &mut String, character: char) {
    for unit in character.encode_utf16(&mut [0; 2]) {
        let _ = write!(out, "\\u{unit:04x}");
    }
}

/// The three characters that JSON allows raw and common readers split lines on.
fn is_line_separator(character: char) -> bool {
    matches!(character, '\u{85}' | '\u{2028}' | '\u{2029}')
}

pub fn has_line_separator(text: &str) -> bool {
    let mut leads = memchr::memchr2_iter(0xc2, 0xe2, text.as_bytes());
    leads.any(|at| text[at..].starts_with(is_line_separator))
}

pub fn escape_line_separators(json: &str) -> Cow<'_, str> {
    if has_line_separator(json) { escape_where(json, is_line_separator).into() } else { json.into() }
}

pub fn escape_where(json: &str, needs_escape: impl Fn(char) -> bool) -> String {
    let mut out = String::with_capacity(json.len());
    for character in json.chars() {
        if needs_escape(character) {
            write_code_point(&mut out, character);
        } else {
            out.push(character);
        }
    }
    out
}

#[cfg(test)]
mod tests {
    #[test]
    fn strings_match_serde_json_at_every_alignment() {
        for character in ('\0'..='\u{100}').chain(['路', '😀']) {
            for before in 0..18 {
                let text = format!("{}{character}#]!é\u{1f} tail", "a".repeat(before));
                let mut out = String::new();
                super::write_string(&mut out, &text);
                assert_eq!(out, serde_json::to_string(&text).unwrap());
            }
        }
    }
}
