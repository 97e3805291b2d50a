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

fn hex(bytes: &[u8]) -> String {
    let digits = bytes.iter().flat_map(|byte| [byte >> 4, byte & 0xf]);
    digits.map(|digit| char::from(b"0123456789abcdef"[usize::from(digit)])).collect()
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
    fn update(&mut self, bytes: &[u8]) {
        self.state.update(bytes);
        self.bytes += bytes.len() as u64;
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
        let offset = self.hasher.bytes;
        self.hasher.update(bytes);
        Gap { file: self.file.clone(), offset }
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
