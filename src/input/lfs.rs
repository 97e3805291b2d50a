//! The small file that git leaves in place of a large one, where Git LFS has not fetched it.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::diagnostic::Diagnostic;

const OPENING: &[u8] = b"version https://git-lfs.github.com/spec/";

/// An error if the file is a Git LFS pointer, in place of its real content.
#[expect(clippy::disallowed_methods, reason = "it reads the start of the user's file")]
pub fn lfs_pointer(path: &Path) -> Option<Diagnostic> {
    let mut start = [0; OPENING.len()];
    // Opening a named pipe would wait for ever.
    if !path.is_file() {
        return None;
    }
    File::open(path).ok()?.read_exact(&mut start).ok()?;
    refuse_pointer(path, &start).err()
}

pub(super) fn refuse_pointer(path: &Path, start: &[u8]) -> Result<(), Diagnostic> {
    if !start.starts_with(OPENING) {
        return Ok(());
    }
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    Err(Diagnostic::new(format!("`{name}` is a Git LFS pointer, not the file that it stands for"))
        .in_file(path)
        .hint("install Git LFS, and run `git lfs pull` in the repository"))
}
