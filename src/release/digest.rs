//! SHA-256 of texts, of files, and of files as they are written.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use super::FileDigest;
use crate::diagnostic::Diagnostic;

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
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
    file: Option<(PathBuf, File)>,
}

impl Sink {
    pub fn create(folder: Option<&Path>, name: &str) -> Result<Sink, Diagnostic> {
        let create = |path: PathBuf| match File::create(&path) {
            Ok(file) => Ok((path, file)),
            Err(error) => Err(cannot_write(&path, &error)),
        };
        let file = folder.map(|folder| create(folder.join(name))).transpose()?;
        Ok(Sink { name: name.into(), hasher: Hasher::default(), file })
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<(), Diagnostic> {
        self.hasher.update(bytes);
        match &mut self.file {
            Some((path, file)) => file.write_all(bytes).map_err(|error| cannot_write(path, &error)),
            None => Ok(()),
        }
    }

    pub fn finish(self) -> (String, FileDigest) {
        (self.name, self.hasher.finish())
    }
}

fn cannot_write(path: &Path, error: &io::Error) -> Diagnostic {
    Diagnostic::io("write", path, error).hint("an earlier release in the output folder is untouched")
}
