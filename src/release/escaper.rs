//! Escapes long texts for a JSONL line. An instruction has a quote or a line end every few words, so this finds
//! them a block at a time, and copies what lies between them in pieces of one fixed size.

use std::borrow::Cow;

use crate::value::json::{escape_line_separators, has_line_separator, write_escaped};

const BLOCK: usize = 64;

/// Buffers that are kept from one text to the next.
#[derive(Default)]
pub struct Escaper {
    /// The text, with spaces after it so that a whole block can be read from any place in it.
    padded: Vec<u8>,
    escaped: Vec<u8>,
}

/// The inside of a JSON string, as a JSONL line has it.
pub fn escaped(text: &str) -> String {
    let mut out = String::new();
    write_escaped(&mut out, text);
    escape_line_separators(&out).into()
}

impl Escaper {
    /// Gives what [`escaped`] does, but faster, and as a rule without allocating.
    pub fn escape(&mut self, text: &str) -> Cow<'_, [u8]> {
        self.escape_usual(text).map_or_else(|| escaped(text).into_bytes().into(), Cow::Borrowed)
    }

    /// Gives nothing for a text with a line separator, or a control character other than a line feed.
    fn escape_usual(&mut self, text: &str) -> Option<&[u8]> {
        if has_line_separator(text) {
            return None;
        }
        let Escaper { padded, escaped } = self;
        padded.clear();
        padded.extend_from_slice(text.as_bytes());
        padded.extend_from_slice(&[b' '; 2 * BLOCK]);
        escaped.resize(escaped.len().max(2 * padded.len()), 0);
        let mut added = 0;
        for start in (0..text.len()).step_by(BLOCK) {
            let block: &[u8; BLOCK] = padded[start..].first_chunk()?;
            escaped[start + added..][..BLOCK].copy_from_slice(block);
            let mut places = places_to_escape(block);
            while places != 0 {
                let at = start + places.trailing_zeros() as usize;
                places &= places - 1;
                let letter = if padded[at] == b'\n' { b'n' } else { padded[at] };
                if letter < b' ' {
                    return None;
                }
                let out = &mut escaped[at + added..][..BLOCK + 2];
                out[..2].copy_from_slice(&[b'\\', letter]);
                out[2..].copy_from_slice(&padded[at + 1..][..BLOCK]);
                added += 1;
            }
        }
        Some(&escaped[..text.len() + added])
    }
}

/// A mask with a bit for each byte of the block, which is set if the byte needs an escape.
fn places_to_escape(block: &[u8; BLOCK]) -> u64 {
    let mut flags = [0; BLOCK];
    for (flag, &byte) in flags.iter_mut().zip(block) {
        *flag = u8::from((byte < b' ') | (byte == b'"') | (byte == b'\\'));
    }
    // The product gathers the lowest bit of each byte in the highest byte.
    let gathered = |flags: &[u8; 8]| u64::from_le_bytes(*flags).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    flags.as_chunks().0.iter().rev().fold(0, |places, flags| places << 8 | gathered(flags))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blocks_give_what_the_plain_way_does_at_every_alignment() {
        let mut escaper = Escaper::default();
        for odd in ["\"", "\\", "\n", "\t", "\u{1}", "\u{2028}", "路\"", &"\"".repeat(150), ""] {
            for before in (0..140).rev() {
                for after in ["", "é\n\"tail\""] {
                    let text = format!("{}{odd}{after}", "a".repeat(before));
                    assert_eq!(escaper.escape(&text), escaped(&text).as_bytes());
                }
            }
        }
    }
}
