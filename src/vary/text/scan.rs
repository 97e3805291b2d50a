//! Finds whole words and numbers in text of any script, and what stands around them.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::value::Name;
use crate::value::ignorable::is_ideograph;

/// How far around a word its neighbours are looked for.
const NEAR_BYTES: usize = 48;
const OPENING_QUOTES: [char; 9] = ['"', '\'', '`', '“', '‘', '„', '«', '「', '『'];
const CLOSING_QUOTES: [char; 9] = ['"', '\'', '`', '”', '’', '“', '»', '」', '』'];

/// Whether the character is of a script in which no space need follow a name: Han, kana, Hangul, Thai, Lao,
/// Myanmar or Khmer.
pub fn is_unspaced(character: char) -> bool {
    is_ideograph(character)
        || matches!(u32::from(character), 0xe00..=0xeff | 0x1000..=0x109f | 0x1780..=0x17ff | 0x3040..=0x30ff | 0xac00..=0xd7af)
}

fn is_word_part(character: char) -> bool {
    match character {
        '_' | '\u{300}'..='\u{36f}' => true,
        ..='\x7f' => character.is_ascii_alphanumeric(),
        _ => !is_unspaced(character) && character.is_alphanumeric(),
    }
}

/// Splits a text into words and single other characters. "1.5", "e.g" and the "'s" of "it's" stay whole.
pub fn tokens(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut start = 0;
    std::iter::from_fn(move || {
        let rest = &text[start..];
        let first = rest.chars().next()?;
        let mut length = first.len_utf8();
        if is_word_part(first) {
            length = word_length(rest);
        } else if matches!(first, '\'' | '’') && text[..start].ends_with(is_word_part) {
            let ending = &rest[length..][..word_length(&rest[length..])];
            if matches!(ending, "s" | "t" | "d" | "m" | "ll" | "re" | "ve") {
                length += ending.len();
            }
        }
        start += length;
        Some(start - length..start)
    })
}

fn word_length(text: &str) -> usize {
    let is_digit = |character: char| character.is_ascii_digit();
    let ends_word = |&(at, character): &(usize, char)| match character {
        '.' => !text[at + 1..].starts_with(is_word_part),
        // A comma stays inside a number if three digits follow it, as in "1,000".
        ',' => {
            !text[..at].ends_with(is_digit)
                || text[at + 1..].chars().take_while(|&one| is_digit(one)).count() != 3
        }
        _ => !is_word_part(character),
    };
    text.char_indices().find(ends_word).map_or(text.len(), |(at, _)| at)
}

/// Each word, and each character of an unspaced script.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    tokens(text).map(|token| &text[token]).filter(|token| token.starts_with(char::is_alphanumeric))
}

/// Each whole number with its place.
pub fn numbers(text: &str) -> impl Iterator<Item = (Range<usize>, i64)> {
    tokens(text).filter_map(|token| {
        let number: i64 = text[token.clone()].parse().ok()?;
        // A hyphen after a word or a number, as in "10-12", is a dash and no minus sign.
        let is_negative =
            text[..token.start].strip_suffix('-').is_some_and(|before| !before.ends_with(is_word_part));
        Some(if is_negative { (token.start - 1..token.end, -number) } else { (token, number) })
    })
}

/// The text in small letters. A letter whose small form has another length stays, so that every position is
/// kept.
pub fn folded(text: &str) -> String {
    let fold = |character: char| {
        if character.is_ascii() || is_unspaced(character) {
            return character.to_ascii_lowercase();
        }
        let small = character.to_lowercase().next();
        small.filter(|small| small.len_utf8() == character.len_utf8()).unwrap_or(character)
    };
    text.chars().map(fold).collect()
}

/// Spellings to look for, in any case, each with what it stands for.
pub struct Dictionary<T> {
    entries: foldhash::HashMap<String, Vec<T>>,
    /// The lengths of the spellings that start with each token.
    lengths: foldhash::HashMap<String, BTreeSet<usize>>,
}

impl<T> Dictionary<T> {
    pub fn new(spellings: impl IntoIterator<Item = (String, T)>) -> Self {
        let mut dictionary = Dictionary { entries: Default::default(), lengths: Default::default() };
        for (spelling, meaning) in spellings.into_iter().filter(|(spelling, _)| !spelling.trim().is_empty()) {
            let small = folded(&spelling);
            let first_token = &small[tokens(&spelling).next().unwrap_or_default()];
            dictionary.lengths.entry(first_token.into()).or_default().insert(small.len());
            dictionary.entries.entry(small).or_insert_with(Vec::new).push(meaning);
        }
        dictionary
    }

    /// From the left, the longest spelling that starts and ends where a word may.
    pub fn find_in(&self, text: &str) -> Vec<(Range<usize>, &[T])> {
        if self.entries.is_empty() {
            return Vec::new();
        }
        let small = folded(text);
        let tokens: Vec<Range<usize>> = tokens(text).collect();
        let is_boundary = |end: &usize| tokens.binary_search_by_key(end, |token| token.end).is_ok();
        let mut found: Vec<(Range<usize>, &[T])> = Vec::new();
        for token in &tokens {
            let start = token.start;
            let Some(lengths) = self.lengths.get(&small[token.clone()]) else { continue };
            if found.last().is_some_and(|(last, _)| last.end > start) {
                continue;
            }
            let ends = lengths.range(..=text.len() - start).rev().map(|length| start + length);
            let entry = |end: usize| Some((start..end, self.entries.get(&small[start..end])?.as_slice()));
            found.extend(ends.filter(is_boundary).find_map(entry));
        }
        found
    }
}

/// A stretch of text that is spelled as a value of the type.
pub struct Occurrence {
    pub place: Range<usize>,
    pub value: Name,
    /// It is in a list that the transform only reorders.
    pub is_listed: bool,
}

/// A part of a text, with a little of what stands on each side.
pub struct InContext<'a> {
    pub before: &'a str,
    pub word: &'a str,
    pub after: &'a str,
}

impl<'a> InContext<'a> {
    pub fn new(text: &'a str, place: &Range<usize>) -> Self {
        let start = (place.start.saturating_sub(NEAR_BYTES)..).find(|&at| text.is_char_boundary(at));
        let end = (0..=place.end + NEAR_BYTES).rfind(|&at| text.is_char_boundary(at));
        InContext {
            before: &text[start.unwrap_or(place.start)..place.start],
            word: &text[place.clone()],
            after: &text[place.end..end.unwrap_or(place.end)],
        }
    }

    pub fn is_quoted(&self) -> bool {
        self.before.ends_with(OPENING_QUOTES) && self.after.starts_with(CLOSING_QUOTES)
    }

    pub fn starts_sentence(&self) -> bool {
        let before = self.before.trim_end_matches(' ');
        before.is_empty()
            || before.ends_with(['\n', '.', '!', '?', ':', '-', '*', '(', '。', '！', '？', '：'])
    }

    /// The word or sign before it, in small letters.
    pub fn previous(&self) -> String {
        let before = self.before.trim_end_matches(' ');
        tokens(before).last().map(|token| folded(&before[token])).unwrap_or_default()
    }

    /// The word or sign after it, in small letters.
    pub fn next(&self) -> String {
        let after = self.after.trim_start_matches(' ');
        tokens(after).next().map(|token| folded(&after[token])).unwrap_or_default()
    }
}
