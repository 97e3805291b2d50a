//! The report as one page that needs no network.
//!
//! Every text of a user or a model travels as JSON, and the page's script puts it in text nodes.

mod grid;
mod texts;

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde_json::json;

use super::{Report, Scored, destination, text_report};
use crate::diagnostic::Diagnostic;
use crate::document;
use crate::release::Release;
use grid::Grid;

const PAGE: &str = include_str!("../../../templates/report/page.html");
const STYLE: &str = include_str!("../../../templates/report/style.css");
const SCRIPTS: [&str; 3] = [
    include_str!("../../../templates/report/common.js"),
    include_str!("../../../templates/report/figures.js"),
    include_str!("../../../templates/report/grid.js"),
];
const DOCTYPE: &[u8] = b"<!doctype html>";

pub struct HtmlReport<'a> {
    release: &'a Release,
    /// As the user wrote it.
    name: &'a Path,
    path: PathBuf,
    grid: Grid,
}

#[derive(Serialize)]
struct Data<'a> {
    bases: u64,
    /// Those that were scored, in the order of a scenario's cells.
    languages: Vec<&'a String>,
    #[serde(flatten)]
    report: &'a Report,
    #[serde(flatten)]
    grid: &'a Grid,
}

impl<'a> HtmlReport<'a> {
    /// A path that cannot serve is refused now, before the work of scoring.
    pub fn new(release: &'a Release, name: &'a Path, responses: &[PathBuf]) -> Result<Self, Diagnostic> {
        let path = destination(release, name)?;
        let is_input = responses.iter().any(|file| file.canonicalize().is_ok_and(|file| file == path));
        if is_input || !may_replace(&path) {
            let message = format!("`{}` holds something other than a page", name.display());
            return Err(
                Diagnostic::new(message).hint("it is untouched; give `--html` a name such as `report.html`")
            );
        }
        Ok(HtmlReport { release, name, path, grid: Grid::default() })
    }

    pub fn hear(&mut self, scored: &Scored) {
        self.grid.add(scored);
    }

    pub fn write(mut self, report: &Report) -> Result<(), Diagnostic> {
        let manifest = &self.release.manifest;
        let failed = |error: io::Error| {
            Diagnostic::io("write", self.name, &error).hint("an earlier page there is untouched")
        };
        self.grid.close_scenario();
        let languages =
            report.runs.iter().take(1).flat_map(|run| &run.by_language).map(|(name, _)| name).collect();
        let data = Data { bases: manifest.counts.independent_bases, languages, report, grid: &self.grid };
        let data = serde_json::to_string(&data).map_err(|error| failed(error.into()))?;
        let context = json!({
            "title": escaped(&format!("{} {}", manifest.about.name, manifest.about.version)),
            "plain_report": escaped(&text_report(manifest, report)),
            "style": STYLE.replace('\r', ""),
            "script": SCRIPTS.join("\n").replace('\r', ""),
            // With no `<` in it, nothing can end its element or open a comment.
            "data": data.replace('<', "\\u003c"),
        });
        replace_whole(&self.path, &document::render(PAGE, &context)?).map_err(failed)
    }
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

/// `score RELEASE --html a.jsonl b.jsonl` is an easy slip, and responses are dear.
fn may_replace(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    let mut start = Vec::new();
    let read = File::open(path).and_then(|file| file.take(DOCTYPE.len() as u64).read_to_end(&mut start));
    let is_free = read.map_or_else(|error| error.kind() == io::ErrorKind::NotFound, |length| length == 0);
    is_free || start == DOCTYPE || extension == "html" || extension == "htm"
}

fn replace_whole(path: &Path, page: &str) -> io::Result<()> {
    // Made as any file is, since a temporary file would be for its owner's eyes alone.
    let create = |path: &Path| File::create_new(path);
    let mut staged =
        tempfile::Builder::new().prefix(".scenc-").make_in(path.parent().unwrap_or(path), create)?;
    if let Ok(old) = fs::metadata(path) {
        let _ = staged.as_file().set_permissions(old.permissions());
    }
    staged.as_file_mut().write_all(page.as_bytes())?;
    staged.as_file().sync_all()?;
    staged.persist(path).map(drop).map_err(|failure| failure.error)
}
