//! Output is written beside its folder, and moved into place when it is complete.
//!
//! As a rule the two folders change places in one step. A git working tree stays where it is, and
//! only the output's own files move, so that no kill can part it from its `.git`.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::companions::{GIT, is_companion};
use super::staging_folder::{NEW, OLD, REPLACED, StagingFolder};
use crate::diagnostic::Diagnostic;

const TURN_POLL: Duration = Duration::from_millis(10);
const TURN_POLLS: usize = 3000;

/// Decides whether a folder with these entries may be replaced. Companions, such as `.git`, are not among them.
type ReplacementCheck = fn(&Path, &[String]) -> Result<(), Diagnostic>;

pub struct Staging {
    target: PathBuf,
    holder: StagingFolder,
    guard: ReplacementCheck,
}

/// The names in a folder, in order.
#[derive(Default)]
struct Contents {
    output: Vec<String>,
    companions: Vec<String>,
}

impl Staging {
    /// Starts to stage output for `target`. If that is not empty, `guard` must accept it here, and again just before
    /// it is replaced.
    pub fn guarded(target: &Path, guard: ReplacementCheck) -> Result<Staging, Diagnostic> {
        let failed = |error: io::Error| {
            Diagnostic::io("write to", target, &error).hint("choose another output folder")
        };
        // Another run may have been replacing the folder while it was read.
        check(target, guard).or_else(|_| {
            let _turn = fs::canonicalize(target).ok().and_then(|real| take_turn(&real));
            check(target, guard)
        })?;
        if target.is_symlink() && !target.exists() {
            let problem = Diagnostic::new(format!("`{}` is a link that leads nowhere", target.display()));
            return Err(problem.hint("make the folder that it names, or remove it"));
        }
        // A link is followed, so that it goes on pointing at the output.
        let target = fs::canonicalize(target).or_else(|_| std::path::absolute(target)).map_err(failed)?;
        Ok(Staging { holder: StagingFolder::beside(&target).map_err(failed)?, target, guard })
    }

    pub fn folder(&self) -> PathBuf {
        self.holder.path.join(NEW)
    }

    /// Moves the output into place. `record` names the file that lists all the others, such as the manifest.
    pub fn commit(self, record: &str) -> Result<(), Diagnostic> {
        self.commit_after(record, |_| Ok(()))
    }

    /// As [`Staging::commit`]. `last_look` is given the target just before it is replaced, while no other run can
    /// replace it.
    pub fn commit_after<T>(
        self,
        record: &str,
        last_look: impl FnOnce(&Path) -> Result<T, Diagnostic>,
    ) -> Result<T, Diagnostic> {
        let _turn = take_turn(&self.target);
        check(&self.target, self.guard)?;
        let seen = last_look(&self.target)?;
        // `last_look` may have taken long enough for the folder to change.
        let held = check(&self.target, self.guard)?;
        let is_current = std::env::current_dir().is_ok_and(|current| current == self.target);
        let moved = if !is_current && held.companions.iter().all(|name| self.carry_over(name)) {
            self.swap_folders()
        } else {
            self.swap_files(&held, record)
        };
        moved.map(|()| seen).map_err(|error| {
            Diagnostic::io("replace", &self.target, &error).hint("what it held is untouched")
        })
    }

    /// For an empty target that must stay the same folder, since a shell may stand in it.
    pub fn commit_into(self, record: &str) -> Result<(), Diagnostic> {
        let held = check(&self.target, self.guard)?;
        self.swap_files(&held, record).map_err(|error| Diagnostic::io("write to", &self.target, &error))
    }

    /// Links a companion into the new folder, so that it is in both at every moment. False for a folder.
    fn carry_over(&self, name: &str) -> bool {
        let staged = self.folder().join(name);
        let _ = fs::remove_file(&staged);
        !name.eq_ignore_ascii_case(GIT) && fs::hard_link(self.target.join(name), staged).is_ok()
    }

    fn swap_folders(&self) -> io::Result<()> {
        let new = self.folder();
        let target = &self.target;
        // A folder that was made private stays so.
        if let Ok(metadata) = fs::metadata(target) {
            let _ = fs::set_permissions(&new, metadata.permissions());
        }
        fs::rename(&new, target).or_else(|_| exchange(&new, target)).or_else(|_| {
            fs::rename(target, self.holder.path.join(OLD))?;
            fs::rename(&new, target)
        })
    }

    /// The old record leaves last and the new one comes first. So a kill leaves a record with some of
    /// its own files: never a mixture of old and new, and nothing that the next run would refuse.
    fn swap_files(&self, held: &Contents, record: &str) -> io::Result<()> {
        let new = self.folder();
        let replaced = self.holder.path.join(REPLACED);
        fs::create_dir(&replaced)?;
        let mut leaving = held.output.clone();
        leaving.sort_by_key(|name| name == record);
        let Contents { output: mut coming, companions: shipped } = Contents::of(&new)?;
        coming.extend(shipped.into_iter().filter(|name| !held.companions.contains(name)));
        coming.sort_by_key(|name| name != record);
        let out = leaving.iter().map(|name| (self.target.join(name), replaced.join(name)));
        let moves: Vec<_> =
            out.chain(coming.iter().map(|name| (new.join(name), self.target.join(name)))).collect();
        rename_all(&moves)
    }
}

/// Renames each file in order. If one fails, those before it are moved back.
fn rename_all(moves: &[(PathBuf, PathBuf)]) -> io::Result<()> {
    for (done, (from, to)) in moves.iter().enumerate() {
        if let Err(error) = fs::rename(from, to) {
            let _ = moves[..done].iter().rev().try_for_each(|(from, to)| fs::rename(to, from));
            return Err(error);
        }
    }
    Ok(())
}

/// Runs take turns by a lock on the target's parent. The wait has an end, since a script that called
/// scenc may hold that lock itself. Some systems cannot lock a folder.
#[expect(clippy::disallowed_methods, reason = "it opens the parent folder to lock it")]
fn take_turn(target: &Path) -> Option<File> {
    let parent = File::open(target.parent()?).ok()?;
    for _ in 0..TURN_POLLS {
        match parent.try_lock() {
            Err(TryLockError::WouldBlock) => std::thread::sleep(TURN_POLL),
            _ => break,
        }
    }
    Some(parent)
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

impl Contents {
    #[expect(clippy::disallowed_methods, reason = "it lists a folder, and sorts the names")]
    fn of(folder: &Path) -> io::Result<Contents> {
        let names = fs::read_dir(folder)?.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned()));
        let mut names = names.collect::<io::Result<Vec<_>>>()?;
        names.sort();
        let (companions, output) = names.into_iter().partition(|name| is_companion(name));
        Ok(Contents { output, companions })
    }
}

/// Lists the target, and fails if `guard` does not let it be replaced.
fn check(target: &Path, guard: ReplacementCheck) -> Result<Contents, Diagnostic> {
    match Contents::of(target) {
        Ok(held) if held.output.is_empty() => Ok(held),
        Ok(held) => guard(target, &held.output).map(|()| held),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Contents::default()),
        Err(error) => Err(Diagnostic::io("write to", target, &error).hint("name a new or empty folder")),
    }
}
