//! Reads an earlier responses file, and checks that it is of this run and of the release's prompts.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use foldhash::HashMap;
use xxhash_rust::xxh3::{xxh3_64, xxh3_128};

use super::record::{OPENING, RunIdentity, StoredRecord};
use crate::diagnostic::{Diagnostic, Result, shorten};
use crate::limits::RECORD_BYTES;
use crate::release::{Release, chat_sha256, sha256};
use crate::value::Json;

const OTHER_FILE: &str = "the file is untouched; name another with `--out`";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RowStatus {
    Answered,
    Failed,
}

pub struct KnownRecord {
    pub status: RowStatus,
    /// The hash of what was sent.
    sent: u64,
}

fn hash_of_sent(prompt_sha256: &str, chat_sha256: Option<&str>) -> u64 {
    xxh3_64([prompt_sha256, chat_sha256.unwrap_or_default()].concat().as_bytes())
}

pub fn key(id: &str) -> u128 {
    xxh3_128(id.as_bytes())
}

#[derive(Default)]
pub struct Survey {
    /// By the hash of the id.
    pub entries: HashMap<u128, KnownRecord>,
    /// The file's length without a torn last line.
    pub length: u64,
    /// The first record that was made with another model, run name or setting.
    pub other_request: Option<Diagnostic>,
}

impl Survey {
    pub fn of(release: &Release, path: &Path, identity: &RunIdentity) -> Result<Survey> {
        let mut entries = HashMap::default();
        let mut other_request = None;
        let length = each_record(path, |line, stored, _| {
            if let Some(difference) = stored.identity.difference_from(identity) {
                let problem =
                    Diagnostic::new(format!("this record was made with {difference}")).on_line(path, line);
                if !stored.identity.has_the_release_of(identity) {
                    return Err(problem.hint(OTHER_FILE));
                }
                let hint = "the file is untouched; resume with the same flags, or name another with `--out`";
                other_request.get_or_insert(problem.hint(hint));
            }
            let status = if stored.has_failed() { RowStatus::Failed } else { RowStatus::Answered };
            let entry = KnownRecord {
                status,
                sent: hash_of_sent(&stored.prompt_sha256, stored.chat_sha256.as_deref()),
            };
            match entries.insert(key(&stored.id), entry) {
                None => Ok(()),
                Some(_) => Err(other_request.take().unwrap_or_else(|| {
                    Diagnostic::new(format!("the id `{}` is repeated", shorten(&stored.id, 120)))
                        .on_line(path, line)
                        .hint("the file is untouched; keep one of the two records")
                })),
            }
        })?;
        if !entries.is_empty() {
            check_prompts(release, path, &entries)?;
        }
        Ok(Survey { entries, length, other_request })
    }

    #[expect(clippy::disallowed_methods, reason = "the order cannot change whether there is one")]
    pub fn has(&self, status: RowStatus) -> bool {
        self.entries.values().any(|entry| entry.status == status)
    }

    /// Lets the newer records stand in for the failed calls that they replace.
    pub fn update(&mut self, retried: Survey) {
        for (id, newer) in retried.entries {
            if let Some(entry) = self.entries.get_mut(&id).filter(|entry| entry.status == RowStatus::Failed) {
                *entry = newer;
            }
        }
        self.other_request = self.other_request.take().or(retried.other_request);
    }
}

/// Visits each record with its line's number and text. Gives the length without a torn last line.
#[expect(clippy::disallowed_methods, reason = "it reads the responses file")]
pub fn each_record(
    path: &Path,
    mut visit: impl FnMut(u64, StoredRecord, &[u8]) -> Result<(), Diagnostic>,
) -> Result<u64, Diagnostic> {
    let unreadable = |error: io::Error| Diagnostic::io("read", path, &error);
    let mut file = match File::open(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(0),
        file => BufReader::new(file.map_err(unreadable)?),
    };
    let mut line = Vec::new();
    let mut length = 0;
    let mut has_records = false;
    for number in 1.. {
        line.clear();
        if file.by_ref().take(RECORD_BYTES as u64).read_until(b'\n', &mut line).map_err(unreadable)? == 0 {
            break;
        }
        match StoredRecord::parse(&line) {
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

fn check_prompts(release: &Release, path: &Path, entries: &HashMap<u128, KnownRecord>) -> Result<()> {
    let mut found = 0;
    for row in release.rows()? {
        let row = row?;
        let Some(entry) = entries.get(&key(&row.id)) else { continue };
        let chat = chat_sha256(release, &row);
        if entry.sent != hash_of_sent(&sha256(&row.prompt), chat.as_deref()) {
            let id = shorten(&row.id, 120);
            let message = match chat {
                Some(_) => format!("the messages or tools of `{id}` have changed since they were sent"),
                None => format!("the prompt of `{id}` has changed since it was sent"),
            };
            return Err(Diagnostic::new(message).in_file(path).hint(OTHER_FILE).into());
        }
        found += 1;
    }
    match entries.len().saturating_sub(found) {
        0 => Ok(()),
        unknown => {
            let message = format!("this file is for another release: this one lacks {unknown} of its ids");
            Err(Diagnostic::new(message).in_file(path).hint(OTHER_FILE).into())
        }
    }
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
