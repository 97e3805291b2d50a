//! The folder in which one run stages its output.
//!
//! It is named `.NAME.staging-XXXXXX`, stands beside its target, and has a locked file in it. One
//! whose lock is free belongs to a run that died, and the next run clears it.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use super::companions::GIT;
use super::digest::sha256;

const ATTEMPTS: usize = 20;

/// The subfolder that holds the new output. After an exchange of folders, it holds the old output.
pub const NEW: &str = "new";
/// The subfolder that the old output is moved to, on systems that cannot exchange two folders.
pub const OLD: &str = "old";
/// The subfolder for the old files, when the target folder itself must stay where it is.
pub const REPLACED: &str = "replaced";

pub struct StagingFolder {
    pub path: PathBuf,
    target: PathBuf,
    _lock: File,
}

impl StagingFolder {
    /// `target` is absolute.
    pub fn beside(target: &Path) -> io::Result<StagingFolder> {
        let parent = target.parent().filter(|_| target.file_name().is_some());
        let parent = parent.ok_or(io::ErrorKind::InvalidInput)?;
        fs::create_dir_all(parent)?;
        let prefix = format!("{}.staging-", hidden_name(target));
        clear_abandoned(parent, &prefix, target);
        for _ in 0..ATTEMPTS {
            let path = tempfile::Builder::new().prefix(&prefix).tempdir_in(parent)?.keep();
            // Until a new folder is locked, another run may take it for an abandoned one and remove it.
            match lock(&path) {
                Ok(Some(lock)) if path.join("lock").exists() => {
                    let holder = StagingFolder { path, target: target.into(), _lock: lock };
                    return fs::create_dir(holder.path.join(NEW)).map(|()| holder);
                }
                Err(error) if error.kind() != io::ErrorKind::NotFound => {
                    clear(&path, target);
                    return Err(error);
                }
                _ => {}
            }
        }
        Err(io::ErrorKind::ResourceBusy.into())
    }
}

impl Drop for StagingFolder {
    fn drop(&mut self) {
        clear(&self.path, &self.target);
    }
}

/// `.NAME`. A name too long to extend is cut, and its hash then keeps it apart from others.
pub fn hidden_name(target: &Path) -> String {
    let name = target.file_name().unwrap_or_default().to_string_lossy();
    match name.char_indices().nth(50) {
        Some((cut, _)) => format!(".{}{}", &name[..cut], &sha256(&name)[..8]),
        None => format!(".{name}"),
    }
}

fn lock(holder: &Path) -> io::Result<Option<File>> {
    let file = File::options().create(true).append(true).open(holder.join("lock"))?;
    match file.try_lock() {
        Err(fs::TryLockError::WouldBlock) => Ok(None),
        // Some file systems have no locks. Two runs at once may then fail, and still lose nothing.
        _ => Ok(Some(file)),
    }
}

#[expect(clippy::disallowed_methods, reason = "it looks for what dead runs left on the disk")]
fn clear_abandoned(parent: &Path, prefix: &str, target: &Path) {
    for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
        let is_holder = entry.file_name().to_string_lossy().starts_with(prefix);
        if is_holder
            && entry.file_type().is_ok_and(|kind| kind.is_dir())
            && let Ok(Some(_lock)) = lock(&entry.path())
        {
            clear(&entry.path(), target);
        }
    }
}

/// Removes a staging folder, and leaves whatever fails to the next run. If a run died after moving the old output
/// away and before moving the new one in, the old output goes back.
fn clear(holder: &Path, target: &Path) {
    let old = holder.join(OLD);
    if old.exists() && !target.exists() && fs::rename(&old, target).is_err() {
        return;
    }
    if ![OLD, NEW].iter().all(|name| give_back_repository(&holder.join(name), target)) {
        return;
    }
    let _ = fs::remove_dir_all(old);
    let _ = fs::remove_dir_all(holder.join(REPLACED));
    // It is renamed first, so that a run which is still alive can never commit half of it.
    let discarded = holder.join("discarded");
    let _ = fs::remove_dir_all(&discarded);
    let _ = fs::rename(holder.join(NEW), &discarded);
    let _ = fs::remove_dir_all(discarded);
    let _ = fs::remove_file(holder.join("lock"));
    let _ = fs::remove_dir(holder);
}

/// A folder with a `.git` is never moved, but the user may have made one just as it moved. This puts it back in the
/// target, and gives false if it cannot.
fn give_back_repository(former: &Path, target: &Path) -> bool {
    let is_absent = |folder: &Path| folder.join(GIT).symlink_metadata().is_err();
    is_absent(former) || is_absent(target) && fs::rename(former.join(GIT), target.join(GIT)).is_ok()
}
