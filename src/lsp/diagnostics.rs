//! Errors and warnings as the author types: those of `scenc check`, from a thread of their own.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Sender, channel};

use serde_json::json;

use super::client::{self, Abilities};
use super::documents::Documents;
use super::positions::{Locator, Position, Range};
use super::project::Project;
use super::uri;
use crate::diagnostic::{Diagnostic, Place, WarningKind};
use crate::interrupt::{Interrupt, checkpoint};
use crate::limits::STACK_BYTES;
use crate::suite::real_path;
use crate::value::Json;

const ERROR: u8 = 1;
const WARNING: u8 = 2;

pub struct Checker {
    jobs: Sender<Job>,
    /// What stops the latest job of each project.
    interrupts: BTreeMap<Project, Interrupt>,
}

struct Job {
    project: Project,
    /// The project's open files, starting with the one that changed.
    open: Vec<PathBuf>,
    documents: Documents,
    interrupt: Interrupt,
}

/// The diagnostics of each file, by its real path. The path as it was reached goes with them.
type ByFile = BTreeMap<PathBuf, (PathBuf, Vec<Json>)>;

impl Checker {
    pub fn start(abilities: Abilities) -> Result<Checker, Diagnostic> {
        let (jobs, queue) = channel::<Job>();
        let work = move || {
            let mut published = BTreeMap::new();
            for job in queue {
                let Some(found) = job.run() else { continue };
                job.publish(found, &mut published);
                // An edit to the contract changes the hints in other files.
                if abilities.refreshes_hints && job.open.len() > 1 {
                    client::ask("workspace/inlayHint/refresh", Json::Null);
                }
            }
        };
        match std::thread::Builder::new().stack_size(STACK_BYTES).spawn(work) {
            Ok(_) => Ok(Checker { jobs, interrupts: BTreeMap::new() }),
            Err(error) => Err(Diagnostic::new(format!("cannot start a thread: {error}"))),
        }
    }

    /// Checks the project, and drops any earlier check of it. With no `open` file, its diagnostics are cleared.
    pub fn check(&mut self, project: &Project, open: &[&str], documents: &Documents) {
        let interrupt = Interrupt::default();
        if let Some(earlier) = self.interrupts.insert(project.clone(), interrupt.clone()) {
            earlier.raise();
        }
        let open = open.iter().map(|address| uri::to_path(address)).collect();
        let job = Job { project: project.clone(), open, documents: documents.clone(), interrupt };
        self.jobs.send(job).expect("the thread takes jobs for as long as they can be sent");
    }
}

impl Drop for Checker {
    fn drop(&mut self) {
        self.interrupts.values().for_each(Interrupt::raise);
    }
}

impl Job {
    /// Gives nothing if a later job has taken its place.
    fn run(&self) -> Option<ByFile> {
        let mut found = ByFile::new();
        if self.open.is_empty() {
            return Some(found);
        }
        let check = || {
            checkpoint();
            let faults = self.project.check(&self.documents.unsaved());
            checkpoint();
            faults
        };
        let (errors, warnings) = match catch_unwind(AssertUnwindSafe(|| self.interrupt.watch(check))) {
            Ok(faults) => faults?,
            Err(_) => (Diagnostic::new("the check met a fault in scenc itself").into(), Default::default()),
        };
        let errors = errors.iter().map(|error| (error, None));
        let warnings = warnings.iter().map(|(kind, warning)| (warning, Some(*kind)));
        let mut locator = Locator::new(&self.documents);
        for (diagnostic, warning) in errors.chain(warnings) {
            for (path, range) in self.places(diagnostic, &mut locator) {
                let (_, in_file) = found.entry(real_path(&path)).or_insert((path, Vec::new()));
                in_file.push(to_json(diagnostic, warning, range));
            }
        }
        Some(found)
    }

    fn places(&self, diagnostic: &Diagnostic, locator: &mut Locator) -> Vec<(PathBuf, Range)> {
        let own = match &diagnostic.place {
            Place::Span(span) => Some((span.source.path.as_str(), locator.range(span))),
            Place::File { path, line } => Some((path.as_str(), whole_line(line.unwrap_or(1)))),
            Place::Unknown => None,
        };
        let others = diagnostic.also_at.iter().map(|span| (span.source.path.as_str(), locator.range(span)));
        let places = own.into_iter().chain(others).map(|(path, range)| (PathBuf::from(path), range));
        // A built-in book is no file, and the suite's own may not have been written yet.
        let can_be_shown =
            |path: &Path| self.documents.get(path).is_some() || path.is_absolute() && path.is_file();
        let mut places: Vec<_> = places.filter(|(path, _)| can_be_shown(path)).collect();
        if places.is_empty() {
            places.push((self.open[0].clone(), whole_line(1)));
        }
        places
    }

    /// Suites may share a file, so `published` keeps what each project has said.
    fn publish(&self, found: ByFile, published: &mut BTreeMap<Project, ByFile>) {
        let before = published.insert(self.project.clone(), found).unwrap_or_default();
        let marked = published[&self.project].values().chain(before.values()).map(|(path, _)| path);
        let mut sent = Vec::new();
        for path in self.open.iter().chain(marked) {
            let file = real_path(path);
            if sent.contains(&file) {
                continue;
            }
            let mut diagnostics: Vec<&Json> = Vec::new();
            for diagnostic in published.values().filter_map(|files| files.get(&file)).flat_map(|(_, all)| all)
            {
                if !diagnostics.contains(&diagnostic) {
                    diagnostics.push(diagnostic);
                }
            }
            let mut params = json!({"uri": self.documents.uri_of(path), "diagnostics": diagnostics});
            if let Some(document) = self.documents.get(path) {
                params["version"] = document.version.into();
            }
            client::notify("textDocument/publishDiagnostics", params);
            sent.push(file);
        }
    }
}

/// `number` counts from 1.
fn whole_line(number: u64) -> Range {
    let start_of = |line: u64| Position { line: line as usize, character: 0 };
    Range { start: start_of(number.saturating_sub(1)), end: start_of(number) }
}

fn to_json(diagnostic: &Diagnostic, warning: Option<WarningKind>, range: Range) -> Json {
    let hint = diagnostic.hint.as_ref().map(|hint| format!("\nhint: {hint}")).unwrap_or_default();
    let mut json = json!({
        "range": range,
        "severity": if warning.is_some() { WARNING } else { ERROR },
        "source": "scenc",
        "message": format!("{}{hint}", diagnostic.message),
    });
    if let Some(kind) = warning {
        json["code"] = kind.name().into();
    }
    json
}
