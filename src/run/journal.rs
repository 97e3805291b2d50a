//! The responses file, which a kill at any moment leaves fit to resume.
//!
//! A row's first record is appended to it. The record that replaces a failed call is appended to
//! `.NAME.retried` instead, and the two are merged by one rename, when the run ends or the next
//! begins. So the file never repeats an id, and never gives up a record before it has a newer one.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};
use xxhash_rust::xxh3::{xxh3_64, xxh3_128};

use super::lock::Lock;
use super::record::{OPENING, Origin, Record, Stored};
use crate::diagnostic::{Diagnostic, Result, shorten};
use crate::limits::RECORD_BYTES;
use crate::release::{Release, sha256};
use crate::score::destination;
use crate::value::Json;

const OTHER_FILE: &str = "the file is untouched; name another with `--out`";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    Answered,
    Failed,
}

pub struct Journal {
    /// As the user wrote it.
    name: PathBuf,
    path: PathBuf,
    /// What the file held when the run began, by the hash of the id.
    entries: HashMap<u128, Entry>,
    first_tries: Appender,
    retries: Option<Appender>,
    _lock: Lock,
}

struct Entry {
    standing: Standing,
    prompt: u64,
}

fn key(id: &str) -> u128 {
    xxh3_128(id.as_bytes())
}

fn beside(path: &Path, suffix: &str) -> PathBuf {
    path.with_file_name(format!(".{}.{suffix}", path.file_name().unwrap_or_default().to_string_lossy()))
}

impl Journal {
    /// Nothing is written until the whole file is known to be this run's.
    pub fn open(release: &Release, name: &Path, origin: &Origin) -> Result<Journal> {
        let path = destination(release, name)?;
        let failed = |error: io::Error| Diagnostic::io("write", name, &error);
        let lock = Lock::take(beside(&path, "lock")).map_err(failed)?.ok_or_else(|| {
            Diagnostic::new(format!("another run is writing `{}`", name.display()))
                .hint("wait for it to end, or name another file with `--out`")
        })?;
        // Messages use the name as typed, unless it leads through a folder that does not exist.
        let readable = if name.exists() { name } else { &path };
        let (mut entries, mut length) = survey(release, readable, origin)?;
        let retried = beside(&path, "retried");
        // With no failed call to replace, they are merged already, or their file was deleted.
        let has_failures = entries.values().any(|entry| entry.standing == Standing::Failed);
        if has_failures && retried.exists() {
            for (id, newer) in survey(release, &retried, origin)?.0 {
                entries.entry(id).and_modify(|entry| {
                    if entry.standing == Standing::Failed {
                        *entry = newer;
                    }
                });
            }
            merge(&path)?;
            length = fs::metadata(&path).map_err(failed)?.len();
        } else if retried.exists() {
            fs::remove_file(&retried).map_err(failed)?;
        }
        let first_tries = Appender::open(&path, length).map_err(failed)?;
        Ok(Journal { name: name.into(), path, entries, first_tries, retries: None, _lock: lock })
    }

    pub fn standing(&self, id: &str) -> Option<Standing> {
        self.entries.get(&key(id)).map(|entry| entry.standing)
    }

    pub fn append(&mut self, record: &Record) -> Result<(), Diagnostic> {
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

    /// A run that stored nothing leaves nothing.
    pub fn close(self) -> Result<(), Diagnostic> {
        let Journal { name, path, first_tries, retries, _lock, .. } = self;
        let (length, has_retries) = (first_tries.length, retries.is_some());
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
        let (mut appender, mut last) = (Appender { file, length }, [b'\n']);
        if length > 0 {
            appender.file.seek(SeekFrom::Start(length - 1))?;
            appender.file.read_exact(&mut last)?;
        }
        if last != [b'\n'] {
            appender.append(b"\n")?;
        }
        Ok(appender)
    }

    /// Unbuffered. What a full disk cut short is taken back, so that no later line is joined to it.
    fn append(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.file.seek(SeekFrom::Start(self.length))?;
        self.file.write_all(bytes).inspect_err(|_| drop(self.file.set_len(self.length)))?;
        self.length += bytes.len() as u64;
        Ok(())
    }
}

/// Visits each record with its line's number and text. Gives the length without a torn last line.
fn each_record(
    path: &Path,
    mut visit: impl FnMut(u64, Stored, &[u8]) -> Result<(), Diagnostic>,
) -> Result<u64, Diagnostic> {
    let unreadable = |error: io::Error| Diagnostic::io("read", path, &error);
    let mut file = match File::open(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(0),
        file => BufReader::new(file.map_err(unreadable)?),
    };
    let (mut line, mut length, mut has_records) = (Vec::new(), 0, false);
    for number in 1.. {
        line.clear();
        if file.by_ref().take(RECORD_BYTES as u64).read_until(b'\n', &mut line).map_err(unreadable)? == 0 {
            break;
        }
        match Stored::parse(&line) {
            Some(stored) => {
                has_records = true;
                visit(number, stored, line.trim_ascii_end())?;
            }
            None if line.trim_ascii().is_empty() => {}
            None if file.fill_buf().map_err(unreadable)?.is_empty() && is_torn(&line, has_records) => break,
            None => {
                let problem = Diagnostic::new("this line is not a record that `scenc run` wrote");
                let hint =
                    if has_records { "the file is untouched; mend or remove the line" } else { OTHER_FILE };
                return Err(problem.on_line(path, number).hint(hint));
            }
        }
        length += line.len() as u64;
    }
    Ok(length)
}

/// Whether this could be the start of a record. A power cut may leave zeros after it.
fn is_torn(line: &[u8], follows_records: bool) -> bool {
    let line = &line[..line.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)];
    let opens_as_ours = line.starts_with(OPENING) || !line.is_empty() && OPENING.starts_with(line);
    (follows_records || opens_as_ours)
        && !line.ends_with(b"\n")
        && serde_json::from_slice::<Json>(line).is_err_and(|error| error.is_eof())
}

/// Indexes a file, and holds it against this run and the release's prompts.
fn survey(release: &Release, path: &Path, origin: &Origin) -> Result<(HashMap<u128, Entry>, u64)> {
    let mut entries = HashMap::default();
    let length = each_record(path, |line, stored, _| {
        if let Some(difference) = stored.origin.difference_from(origin) {
            let hint = "the file is untouched; resume with the same flags, or name another with `--out`";
            return Err(Diagnostic::new(format!("this record was made with {difference}"))
                .on_line(path, line)
                .hint(hint));
        }
        let standing = if stored.has_failed() { Standing::Failed } else { Standing::Answered };
        match entries
            .insert(key(&stored.id), Entry { standing, prompt: xxh3_64(stored.prompt_sha256.as_bytes()) })
        {
            None => Ok(()),
            Some(_) => Err(Diagnostic::new(format!("the id `{}` is repeated", shorten(&stored.id, 120)))
                .on_line(path, line)
                .hint("the file is untouched; keep one of the two records")),
        }
    })?;
    if !entries.is_empty() {
        check_prompts(release, path, &entries)?;
    }
    Ok((entries, length))
}

fn check_prompts(release: &Release, path: &Path, entries: &HashMap<u128, Entry>) -> Result<()> {
    let mut found = 0;
    for row in release.rows()? {
        let row = row?;
        let Some(entry) = entries.get(&key(&row.id)) else { continue };
        if entry.prompt != xxh3_64(sha256(&row.prompt).as_bytes()) {
            let message = format!("the prompt of `{}` has changed since it was sent", shorten(&row.id, 120));
            return Err(Diagnostic::new(message).in_file(path).hint(OTHER_FILE).into());
        }
        found += 1;
    }
    match entries.len().saturating_sub(found) {
        0 => Ok(()),
        strangers => {
            let message = format!("this file is for another release: this one lacks {strangers} of its ids");
            Err(Diagnostic::new(message).in_file(path).hint(OTHER_FILE).into())
        }
    }
}

/// Puts each retried record in place of its failed call. Doing so twice changes nothing.
fn merge(path: &Path) -> Result<(), Diagnostic> {
    let (retried, merging) = (beside(path, "retried"), beside(path, "merging"));
    let failed = |error: io::Error| cannot_write(path, &error);
    let (mut newer, mut replaced) = (HashSet::default(), HashSet::default());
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_record_cut_at_any_byte_is_torn() {
        let line = r#"{"id":"a-zh","response":"短信\n\u2028\"","null_content":true,"finish_reason":null,"settings":{"t":-0.5e-7,"stop":["x"]}}"#;
        for cut in 1..line.len() {
            assert!(is_torn(&line.as_bytes()[..cut], false), "{cut}");
        }
        assert!(is_torn(b"{\"id\":\"a\0\0", false) && is_torn(b"\0\0", true));
        for other in [line, "notes", "{\"name\": ", "[1,", "\0\0"] {
            assert!(!is_torn(other.as_bytes(), false), "{other}");
        }
    }
}
