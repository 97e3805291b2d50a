//! Marks: characters that hold a place in a text for another text.
//!
//! A template is rendered with a mark in place of each inner text, and the marks are filled afterwards.

/// Unicode sets these characters aside for a program's own use, and data never prints them raw.
const FIRST_MARK: u32 = 0xfdd0;
/// How many different marks there are.
pub const MARKS: usize = 32;

pub fn mark(place: usize) -> char {
    char::from_u32(FIRST_MARK + place as u32)
        .expect("the code points after the first mark are all characters")
}

/// The place that this character stands for, if it is a mark.
pub fn place_of(character: char) -> Option<usize> {
    (character as u32).checked_sub(FIRST_MARK).map(|place| place as usize).filter(|&place| place < MARKS)
}

/// Each stretch of text, with the place that follows it. The last has none.
#[inline]
pub fn split(marked: &str, places: usize) -> impl Iterator<Item = (&str, Option<usize>)> {
    let mut rest = Some(marked);
    std::iter::from_fn(move || {
        let text = rest?;
        let mut leads = text.bytes().enumerate().filter(|(_, byte)| *byte == 0xef);
        let found = leads.find_map(|(at, _)| {
            Some((at, text[at..].chars().next().and_then(place_of).filter(|&place| place < places)?))
        });
        rest = found.map(|(at, place)| &text[at + mark(place).len_utf8()..]);
        Some(found.map_or((text, None), |(at, place)| (&text[..at], Some(place))))
    })
}

/// The marked text with these texts at its places, joined with no regard for spaces.
pub fn filled(marked: &str, texts: &[String]) -> String {
    split(marked, texts.len()).flat_map(|(text, place)| [text, place.map_or("", |at| &texts[at])]).collect()
}
