//! The page on disk. It carries its own hash, which shows whether anyone has edited it.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use crate::release::sha256;

const DOCTYPE: &[u8] = b"<!doctype html>";
/// The hash follows this, and is that of the page without it.
const SEAL: &str = r#"<meta name="scenc-seal" content=""#;
/// A larger file is not worth reading to see whether it is a page.
const LARGEST_PAGE: u64 = 256 << 20;

/// Whether the file is absent, empty or a page. `score RELEASE --html a.jsonl b.jsonl` is an easy slip, and would
/// otherwise overwrite responses that were costly to get.
#[expect(clippy::disallowed_methods, reason = "it looks at the file that the page would replace")]
pub fn may_replace(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    let mut start = Vec::new();
    let read = File::open(path).and_then(|file| file.take(DOCTYPE.len() as u64).read_to_end(&mut start));
    let is_free = read.map_or_else(|error| error.kind() == io::ErrorKind::NotFound, |length| length == 0);
    is_free || start == DOCTYPE || extension == "html" || extension == "htm"
}

/// Whether the file holds anything but a page as scenc wrote it.
#[expect(clippy::disallowed_methods, reason = "it looks at the file that the page would replace")]
pub fn holds_other_work(path: &Path) -> bool {
    match fs::metadata(path).map(|file| file.len()) {
        Err(_) | Ok(0) => false,
        Ok(length) => length > LARGEST_PAGE || !fs::read_to_string(path).is_ok_and(is_sealed),
    }
}

fn is_sealed(mut page: String) -> bool {
    // A checkout may have changed the line ends.
    page.retain(|character| character != '\r');
    let Some(start) = page.find(SEAL).map(|at| at + SEAL.len()) else { return false };
    let Some(length) = page[start..].find('"') else { return false };
    let seal: String = page.drain(start..start + length).collect();
    seal == sha256(&page)
}

/// Writes the page's hash into it.
pub fn sealed(mut page: String) -> String {
    page.retain(|character| character != '\r');
    if let Some(at) = page.find(SEAL) {
        page.insert_str(at + SEAL.len(), &sha256(&page));
    }
    page
}

pub fn replace_whole(path: &Path, page: &str) -> io::Result<()> {
    // Give it the usual permissions. By default, only its owner could read a temporary file.
    let create = |path: &Path| File::create_new(path);
    let mut staged =
        tempfile::Builder::new().prefix(".scenc-").make_in(path.parent().unwrap_or(path), create)?;
    if let Ok(old) = fs::metadata(path) {
        let _ = staged.as_file().set_permissions(old.permissions());
    }
    staged.as_file_mut().write_all(page.as_bytes())?;
    staged.as_file().sync_all()?;
    staged.persist(path).map(drop).map_err(|failure| failure.error)
}
