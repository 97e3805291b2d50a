//! The page's texts, each stored once and named by its position.
//!
//! Prompts and answers are made of the same phrases over and over, so a long text is stored as
//! the positions of its phrases.

use foldhash::HashMap;
use serde::Serialize;
use xxhash_rust::xxh3::xxh3_128;

/// A longer text keeps this many characters at each end.
const KEPT_AT_EACH_END: usize = 25_000;
const LONGEST_UNSPLIT: usize = 160;
/// A shorter phrase would save little, so it goes on past a comma.
const SHORTEST_CLAUSE: usize = 28;
const POSITION_BYTES: usize = 7;

/// A text's position in [`Texts`]. The limits on the page's size keep it far from overflowing.
pub type TextId = u32;

#[derive(Default, Serialize)]
#[serde(transparent)]
pub struct Texts {
    texts: Vec<StoredText>,
    #[serde(skip)]
    positions: HashMap<u128, TextId>,
    /// The hash of each text, in the order of `texts`.
    #[serde(skip)]
    hashes: Vec<u128>,
    /// Roughly how many bytes the texts take in the page.
    #[serde(skip)]
    pub bytes: usize,
}

#[derive(Clone, Serialize)]
#[serde(untagged)]
enum StoredText {
    Plain(Box<str>),
    Joined(Box<[TextId]>),
    Gap { omitted: usize },
}

impl Texts {
    pub fn add(&mut self, text: &str) -> TextId {
        self.once(hash_of(text), |texts| match text.chars().count().saturating_sub(2 * KEPT_AT_EACH_END) {
            0 if text.len() <= LONGEST_UNSPLIT => StoredText::Plain(text.into()),
            0 => StoredText::Joined(
                phrases(text)
                    .map(|phrase| texts.once(hash_of(phrase), |_| StoredText::Plain(phrase.into())))
                    .collect(),
            ),
            omitted => {
                let start: String = text.chars().take(KEPT_AT_EACH_END).collect();
                let end: String = text.chars().skip(KEPT_AT_EACH_END + omitted).collect();
                // A gap is known by its length, which no hash of a text will equal.
                let gap = texts.once(omitted as u128, |_| StoredText::Gap { omitted });
                StoredText::Joined([texts.add(&start), gap, texts.add(&end)].into())
            }
        })
    }

    /// Copies a text from another store, and gives its position in this one.
    pub fn copy(&mut self, other: &Texts, position: TextId) -> TextId {
        self.once(other.hashes[position as usize], |texts| match &other.texts[position as usize] {
            StoredText::Joined(parts) => {
                StoredText::Joined(parts.iter().map(|&part| texts.copy(other, part)).collect())
            }
            whole => whole.clone(),
        })
    }

    /// Gives the position of the text with this hash. `make` is called only if it is not stored yet.
    fn once(&mut self, hash: u128, make: impl FnOnce(&mut Texts) -> StoredText) -> TextId {
        if let Some(&position) = self.positions.get(&hash) {
            return position;
        }
        let made = make(self);
        let position = self.push(made);
        self.positions.insert(hash, position);
        self.hashes.push(hash);
        position
    }

    fn push(&mut self, text: StoredText) -> TextId {
        let escaped = |byte| match byte {
            b'"' | b'\\' | b'\n' => 2,
            b'<' | ..b' ' => 6,
            _ => 1,
        };
        self.bytes += 3 + match &text {
            StoredText::Plain(text) => text.bytes().map(escaped).sum(),
            StoredText::Joined(positions) => POSITION_BYTES * positions.len(),
            StoredText::Gap { .. } => 3 * POSITION_BYTES,
        };
        self.texts.push(text);
        (self.texts.len() - 1) as TextId
    }
}

fn hash_of(text: &str) -> u128 {
    xxh3_128(text.as_bytes())
}

/// A phrase ends with a line, a JSON object or a clause.
fn phrases(text: &str) -> impl Iterator<Item = &str> {
    let mut length = 0;
    text.split_inclusive(move |character: char| {
        length += character.len_utf8();
        let ends =
            matches!(character, '\n' | '}') || length >= SHORTEST_CLAUSE && ",:;，：；。".contains(character);
        if ends {
            length = 0;
        }
        ends
    })
}
