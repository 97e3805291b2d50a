//! Text with places for other texts, and how texts join.
//!
//! A template is rendered with a mark in place of each inner text, and the marks are filled afterwards.

/// Unicode sets these characters aside for a program's own use, and data never prints them raw.
const FIRST_MARK: u32 = 0xfdd0;
pub const MARKS: usize = 32;

pub fn mark(place: usize) -> char {
    char::from_u32(FIRST_MARK + place as u32).unwrap_or_default()
}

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

/// Whether a character is of the scripts that are written without spaces.
pub fn is_wide(character: char) -> bool {
    matches!(character, '\u{3000}'..='\u{9fff}' | '\u{f000}'..='\u{ffff}')
}

/// Chinese sets off Latin words with spaces, so a space that lands between two wide characters at `seam` goes.
#[inline(always)]
pub fn close_seam(out: &mut String, seam: usize) {
    // In either case, the second byte after the seam is part of a wide character.
    if out.as_bytes().get(seam + 1).is_some_and(|byte| !byte.is_ascii()) {
        close_wide_seam(out, seam);
    }
}

fn close_wide_seam(out: &mut String, seam: usize) {
    let is_wide = |lead: &u8| matches!(lead, 0xe3..=0xe9 | 0xef);
    let space = match out.as_bytes().split_at(seam) {
        ([.., before, _, _, b' '], [after, ..]) if is_wide(before) && is_wide(after) => seam - 1,
        ([.., before, _, _], [b' ', after, ..]) if is_wide(before) && is_wide(after) => seam,
        _ => return,
    };
    out.remove(space);
}
