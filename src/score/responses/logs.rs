//! Finds the logs of harnesses, tells their kinds apart, and checks that their prompts are those of the release.

use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use foldhash::HashMap;
use xxhash_rust::xxh3::xxh3_128;

use super::harness_log::{Log, LoggedCall, PromptHash};
use super::response::{RunName, Visit};
use super::{inspect, kaggle, lm_eval};
use crate::diagnostic::{Diagnostic, Result, count, listed, shorten};
use crate::input::open_decoded;
use crate::release::Release;

/// Deep enough for lm-eval's `logs/MODEL/` inside an export.
const FOLDER_DEPTH: usize = 3;

#[derive(Clone, Copy)]
pub enum Harness {
    InspectArchive,
    InspectJson,
    LmEval,
    Kaggle,
}

impl Harness {
    /// Goes by how the file starts, since logs get renamed.
    pub fn of(path: &Path) -> Result<Option<Harness>, Diagnostic> {
        let start = start_of(path);
        let opens = |first: &str, later: &str| start.starts_with(first) && start.contains(later);
        let refuse = |what: &str, hint: &str| {
            Err(Diagnostic::new(format!("this is {what}, which holds no replies")).hint(hint).in_file(path))
        };
        Ok(Some(match () {
            _ if start.starts_with("PK\u{3}\u{4}") && inspect::is_archive(path) => Harness::InspectArchive,
            _ if opens(r#"{"version":"#, r#","eval":{"#) => Harness::InspectJson,
            _ if opens(r#"{"doc_id":"#, r#","doc":{"#) => Harness::LmEval,
            _ if start.starts_with(r#"{"taskVersion":{"#) => Harness::Kaggle,
            _ if opens(r#"{"results":{"#, r#""alias":"#) => {
                let hint = "run with `--log_samples`, and name the `samples_….jsonl` file or its folder";
                return refuse("lm-eval's summary", hint);
            }
            _ if opens(r#"{"versionNumber":"#, r#","name":"#) => {
                return refuse("the definition of a Kaggle task", "name the `.run.json` file or its folder");
            }
            _ => return Ok(None),
        }))
    }

    fn read(self, path: &Path) -> Result<Log, Diagnostic> {
        match self {
            Harness::InspectArchive => inspect::read_archive(path),
            Harness::InspectJson => inspect::read_json(path),
            Harness::LmEval => lm_eval::read(path),
            Harness::Kaggle => kaggle::read(path),
        }
    }
}

/// The first bytes of the file, without whitespace. A pipe is left unread, and a fault is left for the reader to
/// report.
fn start_of(path: &Path) -> String {
    let mut start = Vec::new();
    if path.is_file()
        && let Ok(file) = open_decoded(path)
    {
        let _ = file.take(512).read_to_end(&mut start);
    }
    start.retain(|byte| !byte.is_ascii_whitespace());
    String::from_utf8_lossy(&start).into()
}

/// The prompt of each row, by the hash of its id.
struct PromptHashes(HashMap<u128, PromptHash>);

impl PromptHashes {
    fn of(release: &Release) -> Result<PromptHashes> {
        let entries =
            release.rows()?.map(|row| row.map(|row| (xxh3_128(row.id.as_bytes()), row.prompt.into())));
        entries.collect::<Result<_>>().map(PromptHashes)
    }

    /// Releases of one suite share ids, so an id alone does not show that a reply is to this row.
    fn mismatch(&self, call: &LoggedCall) -> Option<String> {
        let id = || shorten(&call.id, 120);
        match self.0.get(&xxh3_128(call.id.as_bytes())) {
            None => Some(format!("the release has no row `{}`", id())),
            Some(prompt) if call.prompt.is_none_or(|sent| sent == *prompt) => None,
            Some(_) => Some(format!("the prompt of `{}` in this log is not the release's", id())),
        }
    }

    fn first_mismatch(&self, log: &Log) -> Option<String> {
        log.calls.iter().find_map(|call| self.mismatch(call))
    }

    fn check(&self, log: &Log, path: &Path) -> Result<(), Diagnostic> {
        let hint = "score it against the release that the task was exported from, in the same delivery";
        let mismatch = || self.first_mismatch(log).map(|problem| Diagnostic::new(problem).hint(hint));
        log.flaw.clone().or_else(mismatch).map_or(Ok(()), |problem| Err(problem.in_file(path)))
    }
}

pub fn read_file(release: &Release, harness: Harness, path: &Path, visit: Visit) -> Result<()> {
    let log = harness.read(path)?;
    PromptHashes::of(release)?.check(&log, path)?;
    hand_over(release, path, log, None, visit)
}

/// Each log is a run. A folder may be shared with other tasks, whose logs are passed over.
pub fn read_folder(release: &Release, folder: &Path, visit: Visit) -> Result<()> {
    let mut found = Vec::new();
    let prompts = PromptHashes::of(release)?;
    find(folder, FOLDER_DEPTH, &mut found)?;
    let mut logs = Vec::new();
    let mut others = Vec::new();
    for (path, harness) in found {
        let log = harness.read(&path)?;
        let name = path.strip_prefix(folder).unwrap_or(&path).display().to_string();
        if log.calls.iter().all(|call| prompts.mismatch(call).is_some()) {
            others.push(name);
            continue;
        }
        prompts.check(&log, &path)?;
        logs.push((name, log));
    }
    if logs.is_empty() {
        let hint = match others.len() {
            0 => "name a file of responses, or a folder of Inspect, lm-eval (`--log_samples`) or Kaggle logs"
                .into(),
            number => format!(
                "it has {}, {}; name one to see why it does not fit",
                count(number, "other log"),
                listed(others)
            ),
        };
        let problem = format!("the folder `{}` holds no log of this release", folder.display());
        return Err(Diagnostic::new(problem).hint(hint).into());
    }
    let models: Vec<Option<String>> = logs.iter().map(|(_, log)| log.model.clone()).collect();
    logs.into_iter().try_for_each(|(name, log)| {
        let is_ambiguous = models.iter().filter(|model| **model == log.model).count() > 1;
        hand_over(release, &folder.join(&name), log, is_ambiguous.then_some(name), visit)
    })
}

#[expect(clippy::disallowed_methods, reason = "it lists a folder of logs, and sorts the names")]
fn find(folder: &Path, depth_left: usize, found: &mut Vec<(PathBuf, Harness)>) -> Result<(), Diagnostic> {
    let entries = fs::read_dir(folder).and_then(|entries| entries.collect::<Result<Vec<_>, _>>());
    let mut entries = entries.map_err(|error| Diagnostic::io("read", folder, &error))?;
    entries.sort_by_key(fs::DirEntry::file_name);
    for entry in entries.iter().filter(|entry| !entry.file_name().to_string_lossy().starts_with('.')) {
        let path = entry.path();
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) && depth_left > 1 {
            find(&path, depth_left - 1, found)?;
        } else if let Ok(Some(harness)) = Harness::of(&path) {
            found.push((path, harness));
        }
    }
    Ok(())
}

/// Visits each call as a response. Each epoch is a run of its own.
fn hand_over(release: &Release, path: &Path, log: Log, name: Option<String>, visit: Visit) -> Result<()> {
    let has_epochs = log.calls.iter().any(|call| call.epoch > 1);
    let mut calls = log.calls;
    calls.sort_by_key(|call| call.epoch);
    calls.into_iter().try_for_each(|call| {
        let epoch = call.epoch;
        let run = match (&name, has_epochs) {
            (Some(name), true) => Some(format!("{name} epoch {epoch}")),
            (None, true) => Some(format!("epoch {epoch}")),
            (_, false) => name.clone(),
        };
        let response = call.into_response(release.manifest.protocol.deliver);
        visit(RunName { model: log.model.clone(), run }, response.map_err(|problem| problem.in_file(path))?)
    })
}
