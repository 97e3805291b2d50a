//! One file of a release, which is hashed as it is written.

mod background;
mod chunk;
mod disk;

use std::io;
use std::path::{Path, PathBuf};

use super::digest::Hasher;
use super::manifest::FileDigest;
use crate::diagnostic::Diagnostic;
use background::BackgroundFile;

/// Without a folder, nothing is written and the bytes are only hashed.
pub struct Sink {
    name: String,
    hasher: Hasher,
    file: Option<(PathBuf, BackgroundFile)>,
}

impl Sink {
    pub fn create(folder: Option<&Path>, name: &str) -> Result<Sink, Diagnostic> {
        let create = |path: PathBuf| match BackgroundFile::create(&path) {
            Ok(file) => Ok((path, file)),
            Err(error) => Err(cannot_write(&path, &error)),
        };
        let file = folder.map(|folder| create(folder.join(name))).transpose()?;
        Ok(Sink { name: name.into(), hasher: Hasher::default(), file })
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<(), Diagnostic> {
        self.hasher.update(bytes);
        self.store(bytes)
    }

    /// Writes to two sinks at once, which is faster than hashing for each in turn.
    pub fn write_both([one, other]: [&mut Sink; 2], bytes: [&[u8]; 2]) -> Result<(), Diagnostic> {
        Hasher::update_both([&mut one.hasher, &mut other.hasher], bytes);
        one.store(bytes[0])?;
        other.store(bytes[1])
    }

    fn store(&mut self, bytes: &[u8]) -> Result<(), Diagnostic> {
        let Some((path, file)) = &mut self.file else { return Ok(()) };
        file.write(bytes).map_err(|error| cannot_write(path, &error))
    }

    pub fn finish(self) -> Result<(String, FileDigest), Diagnostic> {
        if let Some((path, file)) = self.file {
            file.finish().map_err(|error| cannot_write(&path, &error))?;
        }
        Ok((self.name, self.hasher.finish()))
    }
}

fn cannot_write(path: &Path, error: &io::Error) -> Diagnostic {
    Diagnostic::io("write", path, error).hint("an earlier release in the output folder is untouched")
}
