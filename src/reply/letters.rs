//! The letters of options: which one is right, and which one a reply names.

use super::spelling::{FULL_STOPS, readings};
use crate::random::Seed;

/// The number of letters, and so the most options that a question can have.
pub const LETTERS: usize = 26;
const BRACKETS: [(char, char); 2] = [('(', ')'), ('（', '）')];

pub fn letter(place: usize) -> char {
    char::from(b'A' + (place % LETTERS) as u8)
}

pub fn target_of(place: usize) -> String {
    format!("({})", letter(place))
}

/// The place of the option that the whole reply names.
pub fn read_letter(reply: &str) -> Option<usize> {
    readings(reply, &FULL_STOPS).find_map(|text| {
        let inside = BRACKETS.iter().find_map(|(open, close)| text.strip_prefix(*open)?.strip_suffix(*close));
        match inside.unwrap_or(text).as_bytes() {
            [one] if one.is_ascii_alphabetic() => Some(usize::from(one.to_ascii_uppercase() - b'A')),
            _ => None,
        }
    })
}

/// The position of the answer among `options`, for the question with the number `turn`. Each round of that
/// many turns takes every position once, in a drawn order, so that no letter is commoner than another.
pub fn place_in_turn(seed: &Seed, turn: u64, options: usize) -> usize {
    let count = options as u64;
    let mut places: Vec<usize> = (0..options).collect();
    seed.branch(&[count]).stream(turn / count).shuffle(&mut places);
    places[(turn % count) as usize]
}
