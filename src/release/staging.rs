//! Output is written beside its folder and moved into place whole.
//!
//! Each run has a holder, `.NAME.staging-XXXXXX`, with a locked file in it. A holder whose lock
//! is free belongs to a run that died, and the next run clears it.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use super::{MANIFEST, Manifest, sha256};
use crate::diagnostic::{Diagnostic, listed};

const ATTEMPTS: usize = 20;

/// Says why a folder's entries may not be replaced.
type Guard = fn(&Path, &[String]) -> Result<(), Diagnostic>;

pub struct Staging {
    target: PathBuf,
    holder: PathBuf,
    guard: Guard,
    _lock: File,
}

impl Staging {
    /// For a release: the target may hold an earlier one.
    pub fn beside(target: &Path) -> Result<Staging, Diagnostic> {
        Staging::guarded(target, holds_only_a_release)
    }

    /// `guard` is asked about a target that is not empty, now and again before it is replaced.
    pub fn guarded(target: &Path, guard: Guard) -> Result<Staging, Diagnostic> {
        let failed = |error: io::Error| {
            Diagnostic::io("write to", target, &error).hint("choose another output folder")
        };
        check(target, guard)?;
        if target.is_symlink() && !target.exists() {
            let problem = Diagnostic::new(format!("`{}` is a link that leads nowhere", target.display()));
            return Err(problem.hint("make the folder that it names, or remove it"));
        }
        // A link is followed, so that it goes on pointing at the output.
        let target = fs::canonicalize(target).or_else(|_| std::path::absolute(target)).map_err(failed)?;
        let (Some(parent), Some(name)) = (target.parent(), target.file_name()) else {
            return Err(failed(io::ErrorKind::InvalidInput.into()));
        };
        fs::create_dir_all(parent).map_err(failed)?;
        let prefix = holder_prefix(&name.to_string_lossy());
        clear_abandoned(parent, &prefix, &target);
        for _ in 0..ATTEMPTS {
            let holder = tempfile::Builder::new().prefix(&prefix).tempdir_in(parent).map_err(failed)?.keep();
            // Another run may take a new holder for an abandoned one, until it is locked.
            match lock(&holder) {
                Ok(Some(lock)) if holder.join("lock").exists() => {
                    let staging = Staging { target, holder, guard, _lock: lock };
                    return fs::create_dir(staging.folder()).map(|()| staging).map_err(failed);
                }
                Err(error) if error.kind() != io::ErrorKind::NotFound => {
                    clear(&holder, &target);
                    return Err(failed(error));
                }
                _ => {}
            }
        }
        Err(failed(io::ErrorKind::ResourceBusy.into()))
    }

    pub fn folder(&self) -> PathBuf {
        self.holder.join("new")
    }

    /// For an empty target that must stay the same folder, since a shell may stand in it.
    pub fn commit_into(self) -> Result<(), Diagnostic> {
        check(&self.target, self.guard)?;
        let moved = fs::read_dir(self.folder()).and_then(|entries| {
            let names: io::Result<Vec<_>> = entries.map(|entry| Ok(entry?.file_name())).collect();
            names?.iter().try_for_each(|name| fs::rename(self.folder().join(name), self.target.join(name)))
        });
        moved.map_err(|error| Diagnostic::io("write to", &self.target, &error))
    }

    pub fn commit(self) -> Result<(), Diagnostic> {
        check(&self.target, self.guard)?;
        let (new, target) = (self.folder(), &self.target);
        // A folder that was made private stays so.
        if let Ok(metadata) = fs::metadata(target) {
            let _ = fs::set_permissions(&new, metadata.permissions());
        }
        let moved = fs::rename(&new, target).or_else(|_| exchange(&new, target)).or_else(|_| {
            fs::rename(target, self.holder.join("old"))?;
            fs::rename(&new, target)
        });
        moved.map_err(|error| Diagnostic::io("replace", target, &error).hint("what it held is untouched"))
    }
}

impl Drop for Staging {
    fn drop(&mut self) {
        clear(&self.holder, &self.target);
    }
}

#[cfg(any(target_os = "linux", target_os = "macos"))]
fn exchange(one: &Path, other: &Path) -> io::Result<()> {
    use rustix::fs::{CWD, RenameFlags, renameat_with};
    Ok(renameat_with(CWD, one, CWD, other, RenameFlags::EXCHANGE)?)
}

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
fn exchange(_: &Path, _: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

/// A name too long to extend is cut, and its hash then keeps it apart from others.
fn holder_prefix(name: &str) -> String {
    match name.char_indices().nth(50) {
        Some((cut, _)) => format!(".{}{}.staging-", &name[..cut], &sha256(name)[..8]),
        None => format!(".{name}.staging-"),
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

/// Failures are left for the next run. Where two renames were cut short, the old output goes back.
fn clear(holder: &Path, target: &Path) {
    let old = holder.join("old");
    if old.exists() && !target.exists() && fs::rename(&old, target).is_err() {
        return;
    }
    let _ = fs::remove_dir_all(old);
    // It is renamed first, so that a run which is still alive can never commit half of it.
    let discarded = holder.join("discarded");
    let _ = fs::remove_dir_all(&discarded);
    let _ = fs::rename(holder.join("new"), &discarded);
    let _ = fs::remove_dir_all(discarded);
    let _ = fs::remove_file(holder.join("lock"));
    let _ = fs::remove_dir(holder);
}

/// Another run may replace the folder while it is being read, so a refusal must come every time.
fn check(target: &Path, guard: Guard) -> Result<(), Diagnostic> {
    (0..3).fold(check_once(target, guard), |checked, _| checked.or_else(|_| check_once(target, guard)))
}

fn check_once(target: &Path, guard: Guard) -> Result<(), Diagnostic> {
    let names = fs::read_dir(target).and_then(|entries| {
        entries
            .map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned()))
            .collect::<io::Result<Vec<_>>>()
    });
    match names {
        Ok(names) if names.is_empty() => Ok(()),
        Ok(mut names) => {
            names.sort();
            guard(target, &names)
        }
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        Err(error) => Err(Diagnostic::io("write to", target, &error).hint("name a new or empty folder")),
    }
}

fn holds_only_a_release(target: &Path, names: &[String]) -> Result<(), Diagnostic> {
    let hint = "nothing was touched; name a new or empty folder, or move those files away";
    let manifest = names.iter().any(|name| name == MANIFEST).then(|| Manifest::read(&target.join(MANIFEST)));
    let manifest = manifest.transpose().map_err(|problem| problem.hint(hint))?;
    let is_ours = |name: &&String| {
        manifest.as_ref().is_some_and(|manifest| *name == MANIFEST || manifest.files.contains_key(*name))
            && !target.join(name).is_dir()
    };
    let strangers: Vec<&String> = names.iter().filter(|name| !is_ours(name)).collect();
    if strangers.is_empty() {
        return Ok(());
    }
    let message =
        format!("`{}` holds files that are no part of a release: {}", target.display(), listed(strangers));
    Err(Diagnostic::new(message).hint(hint))
}
