//! Where a file about a release may be written: anywhere but in the release.

use std::fs;
use std::io;
use std::path::{Component, Path, PathBuf};

use crate::diagnostic::Diagnostic;
use crate::release::Release;

/// The real path of the file that `path` names. Its folder is made; the file is not touched.
pub fn destination(release: &Release, path: &Path) -> Result<PathBuf, Diagnostic> {
    let failed = |error: io::Error| Diagnostic::io("write", path, &error).hint("name another file");
    let refuse = |problem: &str, hint| Diagnostic::new(format!("`{}` {problem}", path.display())).hint(hint);
    let real = resolve(path).map_err(failed)?;
    if release.folder.canonicalize().is_ok_and(|folder| real.starts_with(folder)) {
        let hint = "a release holds only what its manifest lists; name a file outside it";
        return Err(refuse("is inside the release's folder", hint));
    }
    if real.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator) {
        return Err(refuse("is a folder", "name a file"));
    }
    if real.symlink_metadata().is_ok_and(|found| !found.is_file()) {
        return Err(refuse("is not an ordinary file", "name a file on disk"));
    }
    real.parent().map_or(Ok(()), fs::create_dir_all).map_err(failed)?;
    Ok(real)
}

/// Follows links as far as the path exists.
fn resolve(path: &Path) -> io::Result<PathBuf> {
    let mut real = PathBuf::new();
    for part in std::path::absolute(path)?.components() {
        match part {
            Component::ParentDir => drop(real.pop()),
            Component::Normal(name) => {
                real.push(name);
                real = real.canonicalize().unwrap_or(real);
            }
            root => real.push(root),
        }
    }
    Ok(real)
}
