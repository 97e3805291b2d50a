//! SHA-256 of texts, of files, and of streams.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use sha2::{Digest, Sha256};

use super::manifest::FileDigest;
use crate::diagnostic::Diagnostic;

const BLOCK_BYTES: usize = 64;

pub fn hex(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(2 * bytes.len());
    for byte in bytes {
        for digit in [byte >> 4, byte & 0xf] {
            text.push(char::from(b"0123456789abcdef"[usize::from(digit)]));
        }
    }
    text
}

pub fn sha256(text: &str) -> String {
    hex(&Sha256::digest(text))
}

#[expect(clippy::disallowed_methods, reason = "it reads the file that it hashes")]
pub fn digest_file(path: &Path) -> Result<FileDigest, Diagnostic> {
    let read = || -> io::Result<FileDigest> {
        let mut file = BufReader::with_capacity(1 << 18, File::open(path)?);
        let mut hasher = Hasher::default();
        while let bytes @ [_, ..] = file.fill_buf()? {
            let length = bytes.len();
            hasher.update(bytes);
            file.consume(length);
        }
        Ok(hasher.finish())
    };
    read().map_err(|error| Diagnostic::io("read", path, &error))
}

#[derive(Default)]
pub struct Hasher {
    state: Sha256,
    bytes: u64,
}

impl Hasher {
    #[inline(always)]
    pub fn update(&mut self, bytes: &[u8]) {
        self.state.update(bytes);
        self.bytes += bytes.len() as u64;
    }

    /// Feeds two hashers a block at a time, in turn. Within one stream each block must wait for the one before it, so
    /// the processor gets through two streams faster this way.
    pub fn update_both([one, other]: [&mut Hasher; 2], bytes: [&[u8]; 2]) {
        let (rest, other_rest) = (one.fill_block(bytes[0]), other.fill_block(bytes[1]));
        let in_turn = rest.len().min(other_rest.len()) / BLOCK_BYTES * BLOCK_BYTES;
        for (block, other_block) in rest.chunks_exact(BLOCK_BYTES).zip(other_rest.chunks_exact(BLOCK_BYTES)) {
            one.update(block);
            other.update(other_block);
        }
        one.update(&rest[in_turn..]);
        other.update(&other_rest[in_turn..]);
    }

    /// Hashes enough bytes to complete the present block, and gives the rest.
    fn fill_block<'b>(&mut self, bytes: &'b [u8]) -> &'b [u8] {
        let lacking = (self.bytes.next_multiple_of(BLOCK_BYTES as u64) - self.bytes) as usize;
        let (taken, rest) = bytes.split_at(lacking.min(bytes.len()));
        self.update(taken);
        rest
    }

    pub fn finish(self) -> FileDigest {
        FileDigest { sha256: hex(&self.state.finalize()), bytes: self.bytes }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_streams_in_turn_have_the_digests_of_each_alone() {
        let text: String = (0..2000).map(|number| format!("{number} ")).collect();
        let mut one = Hasher::default();
        let mut other = Hasher::default();
        let mut ends = [0, 0];
        for lengths in [[0, 5], [3, 59], [61, 64], [128, 1000], [777, 130], [1, 0], [640, 641]] {
            let bytes = [0, 1].map(|at| &text.as_bytes()[ends[at]..][..lengths[at]]);
            Hasher::update_both([&mut one, &mut other], bytes);
            ends = [0, 1].map(|at| ends[at] + lengths[at]);
        }
        for (hasher, end) in [one, other].into_iter().zip(ends) {
            let FileDigest { sha256: digest, bytes } = hasher.finish();
            assert_eq!((digest, bytes), (sha256(&text[..end]), end as u64));
        }
    }
}
