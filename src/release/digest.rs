//! SHA-256 of texts, of files, and of files as they are written.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use sha2::{Digest, Sha256};

use super::FileDigest;
use crate::diagnostic::Diagnostic;
use crate::turnstile::locked;

/// How much of a large file is allocated at a time.
const ALLOCATED_BYTES: u64 = 8 << 20;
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

pub fn digest_file(path: &Path) -> Result<FileDigest, Diagnostic> {
    let read = || -> io::Result<FileDigest> {
        let (mut file, mut hasher) =
            (BufReader::with_capacity(1 << 18, File::open(path)?), Hasher::default());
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
struct Hasher {
    state: Sha256,
    bytes: u64,
}

impl Hasher {
    #[inline(always)]
    fn update(&mut self, bytes: &[u8]) {
        self.state.update(bytes);
        self.bytes += bytes.len() as u64;
    }

    /// Each block waits for the one before it, so the processor is faster at two streams taken in turn.
    fn update_both([one, other]: [&mut Hasher; 2], bytes: [&[u8]; 2]) {
        let (rest, other_rest) = (one.fill_block(bytes[0]), other.fill_block(bytes[1]));
        let in_turn = rest.len().min(other_rest.len()) / BLOCK_BYTES * BLOCK_BYTES;
        for (block, other_block) in rest.chunks_exact(BLOCK_BYTES).zip(other_rest.chunks_exact(BLOCK_BYTES)) {
            one.update(block);
            other.update(other_block);
        }
        one.update(&rest[in_turn..]);
        other.update(&other_rest[in_turn..]);
    }

    /// Takes what its present block lacks, and gives the rest.
    fn fill_block<'b>(&mut self, bytes: &'b [u8]) -> &'b [u8] {
        let lacking = (self.bytes.next_multiple_of(BLOCK_BYTES as u64) - self.bytes) as usize;
        let (taken, rest) = bytes.split_at(lacking.min(bytes.len()));
        self.update(taken);
        rest
    }

    fn finish(self) -> FileDigest {
        FileDigest { sha256: hex(&self.state.finalize()), bytes: self.bytes }
    }
}

/// One file of a release. With no folder it is only hashed.
pub struct Sink {
    name: String,
    hasher: Hasher,
    file: Option<Arc<SharedFile>>,
}

struct SharedFile {
    path: PathBuf,
    file: File,
    cursor: Mutex<()>,
}

/// The place in a file of some bytes that were hashed. Any thread may fill it, in any order.
#[must_use]
pub struct Gap {
    file: Option<Arc<SharedFile>>,
    offset: u64,
}

impl Sink {
    pub fn create(folder: Option<&Path>, name: &str) -> Result<Sink, Diagnostic> {
        let create = |path: PathBuf| match File::create(&path) {
            Ok(file) => Ok(Arc::new(SharedFile { path, file, cursor: Mutex::new(()) })),
            Err(error) => Err(cannot_write(&path, &error)),
        };
        let file = folder.map(|folder| create(folder.join(name))).transpose()?;
        Ok(Sink { name: name.into(), hasher: Hasher::default(), file })
    }

    pub fn reserve(&mut self, bytes: &[u8]) -> Gap {
        let gap = self.next_gap();
        self.hasher.update(bytes);
        gap
    }

    /// As [`Sink::reserve`] in each.
    pub fn reserve_both([one, other]: [&mut Sink; 2], bytes: [&[u8]; 2]) -> [Gap; 2] {
        let gaps = [one.next_gap(), other.next_gap()];
        Hasher::update_both([&mut one.hasher, &mut other.hasher], bytes);
        gaps
    }

    fn next_gap(&self) -> Gap {
        Gap { file: self.file.clone(), offset: self.hasher.bytes }
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<(), Diagnostic> {
        self.reserve(bytes).fill(bytes)
    }

    pub fn finish(self) -> (String, FileDigest) {
        if let Some(shared) = self.file.filter(|_| self.hasher.bytes >= ALLOCATED_BYTES) {
            // It only gives back the blocks that were allocated past the end.
            let _ = shared.file.set_len(self.hasher.bytes);
        }
        (self.name, self.hasher.finish())
    }
}

impl Gap {
    pub fn fill(self, bytes: &[u8]) -> Result<(), Diagnostic> {
        let Some(shared) = self.file else { return Ok(()) };
        let (mut file, cursor) = (&shared.file, locked(&shared.cursor));
        #[cfg(target_os = "linux")]
        allocate_ahead(file, self.offset, self.offset + bytes.len() as u64);
        let written = file.seek(SeekFrom::Start(self.offset)).and_then(|_| file.write_all(bytes));
        drop(cursor);
        #[cfg(target_os = "linux")]
        release_pages(file, self.offset, self.offset + bytes.len() as u64);
        written.map_err(|error| cannot_write(&shared.path, &error))
    }
}

/// Takes a large file's blocks in long stretches, which makes writing it a fifth cheaper.
#[cfg(target_os = "linux")]
fn allocate_ahead(file: &File, start: u64, end: u64) {
    if start / ALLOCATED_BYTES != end / ALLOCATED_BYTES {
        // A full disk is reported by the write.
        let _ = rustix::fs::fallocate(file, rustix::fs::FallocateFlags::KEEP_SIZE, end, ALLOCATED_BYTES);
    }
}

/// Lets the system reuse the cached pages of a very large file. Taking fresh ones for gigabytes
/// pushes out everything else, and in a virtual machine costs several times the write.
#[cfg(target_os = "linux")]
fn release_pages(file: &File, start: u64, end: u64) {
    const LARGE_BYTES: u64 = 640 << 20;
    const STRIDE_BYTES: u64 = 64 << 20;
    if end > LARGE_BYTES && start / STRIDE_BYTES != end / STRIDE_BYTES {
        // It is only advice, and changes no byte.
        let _ = rustix::fs::fadvise(file, 0, std::num::NonZeroU64::new(start), rustix::fs::Advice::DontNeed);
    }
}

fn cannot_write(path: &Path, error: &io::Error) -> Diagnostic {
    Diagnostic::io("write", path, error).hint("an earlier release in the output folder is untouched")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_streams_in_turn_have_the_digests_of_each_alone() {
        let text: String = (0..2000).map(|number| format!("{number} ")).collect();
        let (mut one, mut other, mut ends) = (Hasher::default(), Hasher::default(), [0, 0]);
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
