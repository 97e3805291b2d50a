//! The page's texts, each stored once and named by its position.

use foldhash::HashMap;
use serde::Serialize;
use xxhash_rust::xxh3::xxh3_128;

/// A longer text keeps this many characters at each end.
const KEPT_AT_EACH_END: usize = 25_000;

#[derive(Default, Serialize)]
#[serde(transparent)]
pub struct Texts {
    texts: Vec<Text>,
    #[serde(skip)]
    positions: HashMap<u128, usize>,
    /// About as many as they take in the page.
    #[serde(skip)]
    pub bytes: usize,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Text {
    Whole(String),
    Clipped { start: String, omitted: usize, end: String },
}

impl Texts {
    pub fn add(&mut self, text: &str) -> usize {
        *self.positions.entry(xxh3_128(text.as_bytes())).or_insert_with(|| {
            let text = clipped(text);
            self.bytes += match &text {
                Text::Whole(text) => bytes_in_page(text),
                Text::Clipped { start, end, .. } => bytes_in_page(start) + bytes_in_page(end),
            };
            self.texts.push(text);
            self.texts.len() - 1
        })
    }

    /// Pieces that join to `text`. Each of `parts` is a piece of its own, so that rows can share it.
    pub fn add_in_pieces(&mut self, text: &str, parts: &[&str]) -> Vec<usize> {
        match parts {
            _ if text.is_empty() => Vec::new(),
            [] => vec![self.add(text)],
            [part, others @ ..] => match text.split_once(part) {
                Some((before, after)) => [
                    self.add_in_pieces(before, others),
                    vec![self.add(part)],
                    self.add_in_pieces(after, others),
                ]
                .concat(),
                None => self.add_in_pieces(text, others),
            },
        }
    }
}

fn clipped(text: &str) -> Text {
    match text.chars().count().saturating_sub(2 * KEPT_AT_EACH_END) {
        0 => Text::Whole(text.into()),
        omitted => Text::Clipped {
            start: text.chars().take(KEPT_AT_EACH_END).collect(),
            omitted,
            end: text.chars().skip(KEPT_AT_EACH_END + omitted).collect(),
        },
    }
}

fn bytes_in_page(text: &str) -> usize {
    let escaped = |byte| match byte {
        b'"' | b'\\' | b'\n' => 2,
        b'<' | ..b' ' => 6,
        _ => 1,
    };
    text.bytes().map(escaped).sum::<usize>() + 3
}
