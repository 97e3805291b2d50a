//! A text that is cheap to copy and to compare. Rules do little else with symbols and enum members.

use std::borrow::{Borrow, Cow};
use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;

use ecow::EcoString;
use xxhash_rust::xxh3::xxh3_64;

/// A text of up to this many bytes fits in the key itself, with its length in the top byte.
const SHORT_BYTES: usize = 7;
/// A longer text never counts as plain, which saves scanning it.
const PLAIN_BYTES: usize = 32;
/// The two highest bits of a key are flags.
const IS_HASHED: u64 = 1 << 63;
const IS_PLAIN: u64 = 1 << 62;

/// A text with a 64-bit key, which settles most comparisons by itself.
#[derive(Clone)]
pub struct Name {
    key: u64,
    text: EcoString,
}

impl Name {
    pub fn new(text: impl AsRef<str>) -> Name {
        Name::of(text.as_ref())
    }

    fn of(text: &str) -> Name {
        let bytes = text.as_bytes();
        let key = match bytes.len() {
            length @ ..=SHORT_BYTES => {
                bytes.iter().fold(0, |key, &byte| key << 8 | u64::from(byte)) | (length as u64) << 56
            }
            _ => xxh3_64(bytes) >> 2 | IS_HASHED,
        };
        let is_plain = |byte: &u8| matches!(byte, b' '..=b'~') && !matches!(byte, b'"' | b'\\');
        let plain = if bytes.len() <= PLAIN_BYTES && bytes.iter().all(is_plain) { IS_PLAIN } else { 0 };
        Name { key: key | plain, text: text.into() }
    }

    #[inline(always)]
    pub fn as_str(&self) -> &str {
        self.text.as_str()
    }

    /// A number that is equal for equal texts, and almost never for different ones. Fingerprints are made of
    /// it, so changing it would move problems between a dataset's splits.
    #[inline(always)]
    pub fn key(&self) -> u64 {
        self.key
    }

    /// Whether it has fewer than eight bytes, so that comparing keys is enough.
    #[inline(always)]
    pub fn is_short(&self) -> bool {
        self.key & IS_HASHED == 0
    }

    /// Whether it is known to be printable ASCII that JSON does not escape.
    #[inline(always)]
    pub fn is_plain(&self) -> bool {
        self.key & IS_PLAIN != 0
    }

    #[inline(never)]
    fn has_text_of(&self, other: &Name) -> bool {
        self.text == other.text
    }
}

impl PartialEq for Name {
    #[inline(always)]
    fn eq(&self, other: &Name) -> bool {
        self.key == other.key && (self.is_short() || self.has_text_of(other))
    }
}

impl Eq for Name {}

impl Ord for Name {
    fn cmp(&self, other: &Name) -> Ordering {
        self.as_str().cmp(other.as_str())
    }
}

impl PartialOrd for Name {
    fn partial_cmp(&self, other: &Name) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// Hashes as its text does, so that a set of names can be searched for a `str`.
impl Hash for Name {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.as_str().hash(hasher);
    }
}

impl Default for Name {
    fn default() -> Name {
        Name { key: IS_PLAIN, text: EcoString::default() }
    }
}

impl Deref for Name {
    type Target = str;

    #[inline(always)]
    fn deref(&self) -> &str {
        self.as_str()
    }
}

impl AsRef<str> for Name {
    fn as_ref(&self) -> &str {
        self
    }
}

impl Borrow<str> for Name {
    fn borrow(&self) -> &str {
        self
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}

impl FromIterator<char> for Name {
    fn from_iter<I: IntoIterator<Item = char>>(characters: I) -> Name {
        Name::new(String::from_iter(characters))
    }
}

impl From<Name> for String {
    fn from(name: Name) -> String {
        name.as_str().into()
    }
}

impl serde::Serialize for Name {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self)
    }
}

/// A name is made from, and compared with, each of these.
macro_rules! with_texts {
    ($($text:ty),*) => {$(
        impl From<$text> for Name {
            fn from(text: $text) -> Name {
                Name::new(text)
            }
        }

        impl PartialEq<$text> for Name {
            fn eq(&self, text: &$text) -> bool {
                *self.as_str() == text[..]
            }
        }

        impl PartialEq<Name> for $text {
            fn eq(&self, name: &Name) -> bool {
                name == self
            }
        }
    )*};
}

with_texts!(&str, String, &String, Cow<'_, str>);

impl PartialEq<str> for Name {
    fn eq(&self, text: &str) -> bool {
        self.as_str() == text
    }
}

impl PartialEq<Name> for str {
    fn eq(&self, name: &Name) -> bool {
        name == self
    }
}

#[cfg(test)]
mod tests {
    use super::Name;

    #[test]
    fn names_are_equal_exactly_when_their_texts_are() {
        let long = "x".repeat(40);
        let texts =
            ["", "\0", "\0\0", "a", "\0a", "a\0", "abcdefg", "abcdefgh", "abcdefgi", "路", "\"", &long];
        for one in texts {
            for other in texts {
                assert_eq!(Name::new(one) == Name::new(other), one == other, "{one:?} and {other:?}");
            }
        }
        assert_eq!(Name::default(), Name::new(""));
    }
}
