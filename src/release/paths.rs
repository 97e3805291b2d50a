//! Which paths may be read as files of a release, and which may be written beside one.

use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use super::names::MANIFEST;
use crate::diagnostic::{Diagnostic, shorten};

/// The path of an ordinary file in the folder. A link that leaves it is refused, and so is a pipe.
pub fn inside(folder: &Path, name: &str) -> Result<PathBuf, Diagnostic> {
    let refuse = |problem: &str| {
        Diagnostic::new(format!("`{}` {problem}", shorten(name, 80)))
            .in_file(&folder.join(MANIFEST))
            .hint("the files of a release are ordinary files in its own folder")
    };
    let mut parts = Path::new(name).components();
    if name.contains(['\\', '/'])
        || !matches!((parts.next(), parts.next()), (Some(Component::Normal(_)), None))
    {
        return Err(refuse("is not the name of a file in the release's folder"));
    }
    let path = folder.join(name);
    let (Ok(real), Ok(real_folder)) = (path.canonicalize(), folder.canonicalize()) else {
        return Err(refuse("is missing"));
    };
    if !real.starts_with(real_folder) {
        let hint = "if you trust its links, as in a download cache, copy the release with `cp -RL`";
        return Err(refuse("is a link that leaves the release's folder").hint(hint));
    }
    if real.is_file() { Ok(path) } else { Err(refuse("is not an ordinary file")) }
}

/// The real path of the file that `path` names. Its folder is made; the file is not touched.
pub fn path_outside(folder: &Path, path: &Path) -> Result<PathBuf, Diagnostic> {
    let failed = |error: io::Error| Diagnostic::io("write", path, &error).hint("name another file");
    let refuse = |problem: &str, hint| Diagnostic::new(format!("`{}` {problem}", path.display())).hint(hint);
    let real = resolve(path).map_err(failed)?;
    if folder.canonicalize().is_ok_and(|folder| real.starts_with(folder)) {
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
