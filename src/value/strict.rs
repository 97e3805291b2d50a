//! JSON parsing that loses nothing: a repeated key is refused, and `-0` stays an integer.

use std::borrow::Cow;
use std::fmt;

use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde_json::map::Entry;

use super::Json;
use crate::diagnostic::shorten;

pub fn parse_json(text: &str, max_depth: usize) -> Result<Json, serde_json::Error> {
    let text = without_negative_zero(text);
    let mut parser = serde_json::Deserializer::from_str(&text);
    let json = Strict { depth_left: max_depth }.deserialize(&mut parser)?;
    parser.end()?;
    Ok(json)
}

/// Follows JSON text far enough to tell what stands inside its strings.
#[derive(Default)]
pub struct Quoting {
    /// True from an opening quote until the closing one has been passed.
    pub in_string: bool,
    is_escaped: bool,
}

impl Quoting {
    /// Takes the next character of the JSON text into account.
    pub fn pass(&mut self, character: char) {
        self.in_string ^= character == '"' && !self.is_escaped;
        self.is_escaped = self.in_string && character == '\\' && !self.is_escaped;
    }
}

/// Whether `text` is the valid JSON object `object`, with only the white space between its tokens changed.
pub fn differs_only_in_spacing(object: &str, text: &str) -> bool {
    let is_space = |byte: &u8| matches!(byte, b' ' | b'\t' | b'\r' | b'\n');
    let is_punctuation = |byte: u8| matches!(byte, b'{' | b'}' | b'[' | b']' | b',' | b':');
    let mut found = text.bytes().peekable();
    let mut quoting = Quoting::default();
    let mut before = b'{';
    for byte in object.bytes() {
        if !quoting.in_string && is_space(&byte) {
            continue;
        }
        // Of two tokens in a row, one is punctuation. Elsewhere a space would split a number or a word.
        if !quoting.in_string && (is_punctuation(before) || is_punctuation(byte)) {
            while found.next_if(is_space).is_some() {}
        }
        if found.next() != Some(byte) {
            return false;
        }
        quoting.pass(byte.into());
        before = byte;
    }
    found.all(|byte| is_space(&byte))
}

/// Replaces the sign of each `-0` with a space. serde_json gives the same float for `-0` and `-0.0`, so they
/// cannot be told apart after parsing.
fn without_negative_zero(text: &str) -> Cow<'_, str> {
    let bytes = text.as_bytes();
    let is_negative_zero = |at: usize| {
        let starts_value = at == 0 || b"[,: \t\r\n".contains(&bytes[at - 1]);
        starts_value
            && bytes[at..].starts_with(b"-0")
            && !matches!(bytes.get(at + 2), Some(b'.' | b'e' | b'E' | b'0'..=b'9'))
    };
    if !memchr::memchr_iter(b'-', bytes).any(is_negative_zero) {
        return Cow::Borrowed(text);
    }
    let mut quoting = Quoting::default();
    let unsigned = text.char_indices().map(|(at, character)| {
        quoting.pass(character);
        if !quoting.in_string && is_negative_zero(at) { ' ' } else { character }
    });
    Cow::Owned(unsigned.collect())
}

/// Builds a [`Json`] value, and refuses repeated keys and deep nesting.
#[derive(Clone, Copy)]
struct Strict {
    depth_left: usize,
}

impl Strict {
    fn inside<E: de::Error>(self) -> Result<Strict, E> {
        let depth_left = self.depth_left.checked_sub(1).ok_or_else(|| E::custom("nested too deeply"))?;
        Ok(Strict { depth_left })
    }
}

impl<'de> DeserializeSeed<'de> for Strict {
    type Value = Json;

    fn deserialize<D: de::Deserializer<'de>>(self, parser: D) -> Result<Json, D::Error> {
        parser.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Strict {
    type Value = Json;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a JSON value")
    }

    fn visit_unit<E>(self) -> Result<Json, E> {
        Ok(Json::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Json, E> {
        Ok(value.into())
    }

    fn visit_i64<E>(self, value: i64) -> Result<Json, E> {
        Ok(value.into())
    }

    fn visit_u64<E>(self, value: u64) -> Result<Json, E> {
        Ok(value.into())
    }

    fn visit_f64<E>(self, value: f64) -> Result<Json, E> {
        Ok(value.into())
    }

    fn visit_str<E>(self, value: &str) -> Result<Json, E> {
        Ok(value.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut access: A) -> Result<Json, A::Error> {
        let inside = self.inside()?;
        let mut items = Vec::new();
        while let Some(item) = access.next_element_seed(inside)? {
            items.push(item);
        }
        Ok(Json::Array(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<Json, A::Error> {
        let inside = self.inside()?;
        let mut entries = serde_json::Map::new();
        while let Some(key) = access.next_key::<String>()? {
            match entries.entry(key) {
                Entry::Vacant(entry) => entry.insert(access.next_value_seed(inside)?),
                Entry::Occupied(entry) => {
                    let key = shorten(entry.key(), 60);
                    return Err(de::Error::custom(format!("the key `{key}` is repeated")));
                }
            };
        }
        Ok(Json::Object(entries))
    }
}
