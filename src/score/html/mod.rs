//! The report as one page that needs no network.
//!
//! Every text of a user or a model travels as JSON, and the page's script puts it in text nodes.

mod details;
mod figures;
mod file;
mod grid;
mod texts;
mod transcript;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde_json::json;

use super::against::Against;
use super::delivery_label::delivery_label;
use super::figures::Report;
use super::scored::Scored;
use crate::delivery::Protocol;
use crate::diagnostic::Diagnostic;
use crate::document;
use crate::release::{Object, Release, path_outside};
use crate::reply::Reply;
use crate::value::Json;
use figures::{figures, plain_figures};
use grid::{Grid, Listing};

const PAGE: &str = include_str!("../../../templates/report/page.html");
const DATA_ELEMENT: &str = r#"<script id="data" type="application/json">"#;
/// Room for the largest usual page. Growing to it would hold the page twice, and unused room costs nothing.
const PAGE_BYTES: usize = 24 << 20;
const STYLE: &str = include_str!("../../../templates/report/style.css");
/// They run as one script, in this order.
const SCRIPTS: [&str; 11] = [
    include_str!("../../../templates/report/common.js"),
    include_str!("../../../templates/report/address.js"),
    include_str!("../../../templates/report/leaderboard.js"),
    include_str!("../../../templates/report/curve.js"),
    include_str!("../../../templates/report/charts.js"),
    include_str!("../../../templates/report/rows.js"),
    include_str!("../../../templates/report/difference.js"),
    include_str!("../../../templates/report/detail.js"),
    include_str!("../../../templates/report/transcript.js"),
    include_str!("../../../templates/report/grid.js"),
    include_str!("../../../templates/report/main.js"),
];

pub struct HtmlReport<'a> {
    release: &'a Release,
    /// The page's path as the user wrote it, for messages.
    name: &'a Path,
    path: PathBuf,
    grid: Grid<'a>,
}

#[derive(Serialize)]
struct PageData<'a> {
    bases: u64,
    /// The languages that were scored, in the order of a scenario's cells.
    languages: Vec<&'a String>,
    answer_types: &'a Object,
    result_type: Option<&'a Json>,
    reply: Reply,
    protocol: Protocol,
    /// The protocol in words.
    delivery: String,
    #[serde(flatten)]
    figures: Json,
    #[serde(flatten)]
    listing: Listing,
}

impl<'a> HtmlReport<'a> {
    /// A path that cannot serve is refused now, before the work of scoring.
    pub fn new(
        release: &'a Release,
        name: &'a Path,
        responses: &[PathBuf],
        others: &[Against],
    ) -> Result<Self, Diagnostic> {
        let path = path_outside(&release.folder, name)?;
        others.iter().try_for_each(|other| path_outside(&other.release.folder, name).map(drop))?;
        let mut inputs = responses.iter().chain(others.iter().flat_map(|other| &other.responses));
        let is_input = inputs.any(|file| file.canonicalize().is_ok_and(|file| file == path));
        if is_input || !file::may_replace(&path) {
            let message = format!("`{}` holds something other than a page", name.display());
            return Err(
                Diagnostic::new(message).hint("it is untouched; give `--html` a name such as `report.html`")
            );
        }
        Ok(HtmlReport { release, name, path, grid: Grid::new(release) })
    }

    pub fn add(&mut self, scored: &Scored) {
        self.grid.add(scored);
    }

    /// Gives a warning if the page took the place of someone's own work.
    pub fn write(self, report: &Report) -> Result<Option<Diagnostic>, Diagnostic> {
        let manifest = &self.release.manifest;
        let failed = |error: io::Error| {
            Diagnostic::io("write", self.name, &error).hint("an earlier page there is untouched")
        };
        let mut listing = self.grid.finish();
        let can_compare = report.runs.len() > 1 && report.runs.iter().all(|run| !run.void);
        listing.fails_alone.take_if(|_| !can_compare);
        let data = PageData {
            bases: report.runs.first().map_or(0, |run| run.independent_bases),
            languages: report
                .runs
                .iter()
                .take(1)
                .flat_map(|run| &run.by_language)
                .map(|(name, _)| name)
                .collect(),
            answer_types: &manifest.answer_types,
            result_type: manifest.result_type.as_ref(),
            reply: manifest.reply,
            protocol: manifest.protocol,
            delivery: delivery_label(manifest.protocol),
            figures: figures(report).map_err(|error| failed(error.into()))?,
            listing,
        };
        let context = json!({
            "title": escaped(&format!("{} {}", manifest.about.name, manifest.about.version)),
            "plain_report": escaped(&plain_figures(manifest, report)),
            "style": STYLE,
            "script": SCRIPTS.join("\n"),
        });
        let page = file::sealed(with_data(&document::render(PAGE, &context)?, data).map_err(failed)?);
        let loses_work = file::holds_other_work(&self.path);
        file::replace_whole(&self.path, &page).map_err(failed)?;
        Ok(loses_work.then(|| {
            let name = self.name.display();
            Diagnostic::new(format!(
                "replaced `{name}`, which had been edited or was not written by this scenc"
            ))
            .hint("to keep a page that you edit, copy it, or give `--html` another name")
        }))
    }
}

/// The data is most of the page, so it goes in after the template, which would copy it several times.
fn with_data(frame: &str, data: PageData) -> io::Result<String> {
    let element = frame.find(DATA_ELEMENT).expect("the template has an element for the data");
    let (before, after) = frame.split_at(element + DATA_ELEMENT.len());
    let mut page = Vec::with_capacity(PAGE_BYTES);
    page.extend_from_slice(before.as_bytes());
    data.serialize(&mut serde_json::Serializer::with_formatter(&mut page, InScript))?;
    page.extend_from_slice(after.as_bytes());
    String::from_utf8(page).map_err(io::Error::other)
}

/// Writes JSON with no `<` in it, so that nothing can end its element or open a comment.
struct InScript;

impl serde_json::ser::Formatter for InScript {
    fn write_string_fragment<W: Write + ?Sized>(&mut self, out: &mut W, fragment: &str) -> io::Result<()> {
        out.write_all(fragment.replace('<', "\\u003c").as_bytes())
    }
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
