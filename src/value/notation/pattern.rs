//! How one language writes the values of one type. It is plain data, so that a release can hold it.

use serde::{Deserialize, Serialize};

use super::{InstantPattern, MoneyPattern};

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Pattern {
    Instant(InstantPattern),
    Money(MoneyPattern),
}

/// One stretch of the texts that a pattern writes, as in a regular expression. A pattern's stretches match
/// all that it writes, and may match more.
pub enum Stretch {
    /// One of these texts.
    OneOf(Vec<String>),
    /// Exactly so many digits, or one or more.
    Digits(Option<usize>),
    /// These stretches any number of times, or not at all.
    Repeated(Vec<Stretch>),
}

impl Pattern {
    /// Different values give different texts. That holds even out of range, where only a mistake can lead.
    pub fn write(&self, out: &mut String, number: i64) {
        match self {
            Pattern::Instant(pattern) => pattern.write(out, number),
            Pattern::Money(pattern) => pattern.write(out, number),
        }
    }

    pub fn text(&self, number: i64) -> String {
        let mut text = String::new();
        self.write(&mut text, number);
        text
    }

    /// Each value in range that the text could start with, and how many bytes it takes. The first letter may
    /// be a capital.
    pub fn read(&self, text: &str) -> Vec<(i64, usize)> {
        match self {
            Pattern::Instant(pattern) => pattern.read(text),
            Pattern::Money(pattern) => pattern.read(text),
        }
    }

    pub fn shape(&self) -> Vec<Stretch> {
        match self {
            Pattern::Instant(pattern) => pattern.shape(),
            Pattern::Money(pattern) => pattern.shape(),
        }
    }
}

/// The length of `word` at the start of the text, where a sentence may have given it a capital.
pub fn length_of(word: &str, text: &str) -> Option<usize> {
    let Some(first) = word.chars().next() else { return Some(0) };
    let found = text.chars().next()?;
    let rest = &word[first.len_utf8()..];
    let is_there =
        (first == found || first.to_uppercase().eq([found])) && text[found.len_utf8()..].starts_with(rest);
    is_there.then_some(found.len_utf8() + rest.len())
}
