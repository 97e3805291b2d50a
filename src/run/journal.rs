//! The responses file, which a kill at any moment leaves fit to resume.
//!
//! A row's first record is appended to it. The record that replaces a failed call is appended to
//! `.NAME.retried` instead, and the two are merged by one rename, when the run ends or the next
//! begins. So the file never repeats an id, and never gives up a record before it has a newer one.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};

use super::lock::Lock;
use super::record::{NewRecord, RunIdentity};
use super::survey::{KnownRecord, RowStatus, Survey, each_record, key};
use crate::diagnostic::{Diagnostic, Result};
use crate::release::{Release, path_outside};

pub struct Journal {
    /// The path as the user wrote it, for messages.
    name: PathBuf,
    path: PathBuf,
    /// What the file held when the run began, by the hash of the id.
    entries: HashMap<u128, KnownRecord>,
    /// The failed calls of another model or other settings, which were all that the file held.
    pub discarded: usize,
    first_tries: Appender,
    retries: Option<Appender>,
    _lock: Lock,
}

fn beside(path: &Path, suffix: &str) -> PathBuf {
    path.with_file_name(format!(".{}.{suffix}", path.file_name().unwrap_or_default().to_string_lossy()))
}

impl Journal {
    /// Nothing is written until the whole file is known to be this run's.
    pub fn open(release: &Release, name: &Path, identity: &RunIdentity) -> Result<Journal> {
        let path = path_outside(&release.folder, name)?;
        let failed = |error: io::Error| Diagnostic::io("write", name, &error);
        let lock = Lock::take(beside(&path, "lock")).map_err(failed)?.ok_or_else(|| {
            Diagnostic::new(format!("another run is writing `{}`", name.display()))
                .hint("wait for it to end, or name another file with `--out`")
        })?;
        // Messages use the name as typed, unless it leads through a folder that does not exist.
        let readable = if name.exists() { name } else { &path };
        let retried = beside(&path, "retried");
        let mut found = Survey::of(release, readable, identity)?;
        // If there is no failed call to replace, the retried records were merged already, or their responses file was
        // deleted.
        let must_merge = found.has(RowStatus::Failed) && retried.exists();
        if must_merge {
            found.update(Survey::of(release, &retried, identity)?);
        }
        let mut discarded = 0;
        if let Some(difference) = found.other_request.take() {
            if found.has(RowStatus::Answered) {
                return Err(difference.into());
            }
            // Failed calls alone are no result, and the user has changed what made them fail.
            discarded = std::mem::take(&mut found).entries.len();
        }
        let Survey { entries, mut length, .. } = found;
        if must_merge && discarded == 0 {
            merge(&path)?;
            length = fs::metadata(&path).map_err(failed)?.len();
        } else if retried.exists() {
            fs::remove_file(&retried).map_err(failed)?;
        }
        let first_tries = Appender::open(&path, length).map_err(failed)?;
        Ok(Journal { name: name.into(), path, entries, discarded, first_tries, retries: None, _lock: lock })
    }

    pub fn status(&self, id: &str) -> Option<RowStatus> {
        self.entries.get(&key(id)).map(|entry| entry.status)
    }

    pub fn append(&mut self, record: &NewRecord) -> Result<(), Diagnostic> {
        let mut append = || {
            let appender = match &mut self.retries {
                _ if !self.entries.contains_key(&key(record.id)) => &mut self.first_tries,
                Some(retries) => retries,
                none => none.insert(Appender::open(&beside(&self.path, "retried"), 0)?),
            };
            appender.append(record.line()?.as_bytes())
        };
        append().map_err(|error| cannot_write(&self.name, &error))
    }

    /// Syncs the file, and merges the retried records into it. A file that is still empty is removed.
    pub fn close(self) -> Result<(), Diagnostic> {
        let Journal { name, path, first_tries, retries, _lock, .. } = self;
        let length = first_tries.length;
        let has_retries = retries.is_some();
        first_tries.file.sync_all().map_err(|error| cannot_write(&name, &error))?;
        drop((first_tries, retries));
        match length {
            0 => fs::remove_file(&path).map_err(|error| cannot_write(&name, &error)),
            _ if has_retries => merge(&path),
            _ => Ok(()),
        }
    }
}

fn cannot_write(path: &Path, error: &io::Error) -> Diagnostic {
    Diagnostic::io("write", path, error).hint("what was stored is safe; mend this, and run the same command")
}

struct Appender {
    file: File,
    length: u64,
}

impl Appender {
    /// Drops whatever follows the first `length` bytes, and sees that they end a line.
    fn open(path: &Path, length: u64) -> io::Result<Appender> {
        let file = File::options().create(true).truncate(false).read(true).write(true).open(path)?;
        if file.metadata()?.len() > length {
            file.set_len(length)?;
        }
        let mut appender = Appender { file, length };
        let mut last = [b'\n'];
        if length > 0 {
            appender.file.seek(SeekFrom::Start(length - 1))?;
            appender.file.read_exact(&mut last)?;
        }
        if last != [b'\n'] {
            appender.append(b"\n")?;
        }
        Ok(appender)
    }

    /// Writes without a buffer. A line that a full disk cut short is removed, so that no later line is joined to it.
    fn append(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.file.seek(SeekFrom::Start(self.length))?;
        self.file.write_all(bytes).inspect_err(|_| drop(self.file.set_len(self.length)))?;
        self.length += bytes.len() as u64;
        Ok(())
    }
}

/// Puts each retried record in place of its failed call. Doing so twice changes nothing.
#[expect(clippy::disallowed_methods, reason = "it writes the responses file anew")]
fn merge(path: &Path) -> Result<(), Diagnostic> {
    let retried = beside(path, "retried");
    let merging = beside(path, "merging");
    let failed = |error: io::Error| cannot_write(path, &error);
    let mut newer = HashSet::default();
    let mut replaced = HashSet::default();
    each_record(&retried, |_, stored, _| {
        newer.insert(key(&stored.id));
        Ok(())
    })?;
    let mut write = || {
        let mut out = BufWriter::new(File::create(&merging).map_err(failed)?);
        // A file system may have no permissions to set.
        let _ = fs::metadata(path).and_then(|old| out.get_ref().set_permissions(old.permissions()));
        let mut keep = |line: &[u8]| out.write_all(line).and_then(|()| out.write_all(b"\n")).map_err(failed);
        each_record(path, |_, stored, line| {
            if stored.has_failed() && newer.contains(&key(&stored.id)) {
                replaced.insert(key(&stored.id));
                return Ok(());
            }
            keep(line)
        })?;
        each_record(
            &retried,
            |_, stored, line| if replaced.remove(&key(&stored.id)) { keep(line) } else { Ok(()) },
        )?;
        out.flush().and_then(|()| out.get_ref().sync_all()).map_err(failed)
    };
    write().inspect_err(|_| drop(fs::remove_file(&merging)))?;
    fs::rename(&merging, path).and_then(|()| fs::remove_file(&retried)).map_err(failed)
}
