//! A fixed text that is appended very often.

const BLOCK: usize = 32;

/// A short text is padded to `BLOCK` bytes. Copying a block of known size and cutting the padding off is
/// quicker than a call of `memcpy`.
#[derive(Debug)]
pub struct Snippet {
    padded: Box<str>,
    length: usize,
}

impl Snippet {
    pub fn new(text: &str) -> Snippet {
        let padding = " ".repeat(BLOCK.saturating_sub(text.len()));
        Snippet { padded: [text, &padding].concat().into(), length: text.len() }
    }

    #[inline(always)]
    pub fn push_to(&self, out: &mut String) {
        if self.padded.len() != BLOCK {
            return out.push_str(&self.padded);
        }
        let end = out.len() + self.length;
        out.push_str(&self.padded[..BLOCK]);
        out.truncate(end);
    }
}
