//! Opens a release and streams its rows and cases. Nothing outside its folder is ever read.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::case::Case;
use super::digest::digest_file;
use super::manifest::Manifest;
use super::names::{CASES, CONTRACT, MANIFEST, REPLIES, TOOLS};
use super::paths::inside;
use super::row::Row;
use super::row_file::Rows;
use super::solution::StoredSolution;
use crate::check::{Contract, contract_from_source};
use crate::delivery::Delivery;
use crate::diagnostic::{Diagnostic, Result, shorten, suggestion};
use crate::edition::Edition;
use crate::input::records::Records;
use crate::input::{lfs_pointer, read_source};
use crate::limits::SOURCE_BYTES;
use crate::reply::{self, Lexicons};
use crate::value::Json;

/// For each language, the `tools` of a request.
pub type Tools = BTreeMap<String, Vec<Json>>;

/// A built release: a folder with a `manifest.json`.
#[derive(Clone)]
pub struct Release {
    pub(crate) folder: PathBuf,
    pub(crate) manifest: Manifest,
    pub(crate) contract: Arc<Contract>,
    /// For each language, the words of replies. It is empty where replies are JSON.
    pub(crate) lexicons: Lexicons,
    /// There are none unless it is delivered with tools.
    pub(crate) tools: Tools,
}

/// A line of `cases.jsonl`, which may not fit the contract.
pub struct CaseLine {
    pub line: u64,
    pub pair_id: String,
    /// The case and the options that its rows show, or what is wrong with the line.
    pub case: Result<(Case, Option<reply::Options>), String>,
    pub solution: StoredSolution,
}

impl Release {
    /// Reads the manifest and the contract. The other files are read as they are needed.
    pub fn open(folder: impl AsRef<Path>) -> Result<Release> {
        let folder =
            Some(folder.as_ref()).filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
        if !folder.join(MANIFEST).exists() {
            let (problem, hint) = match folder {
                _ if folder.join("suite.yaml").exists() => {
                    ("is a suite, not a release", "`scenc build` makes its release")
                }
                _ if folder.is_file() => {
                    ("is a file, not a release", "name the folder that holds `manifest.json`")
                }
                _ if folder.exists() => {
                    ("has no `manifest.json`", "name a folder that scenc wrote, such as `dist/NAME`")
                }
                _ => ("does not exist", "name a folder that scenc wrote, such as `dist/NAME`"),
            };
            return Err(Diagnostic::new(format!("`{}` {problem}", folder.display())).hint(hint).into());
        }
        let manifest = Manifest::read(&inside(folder, MANIFEST)?)?;
        let edition =
            Edition::from_number(manifest.edition).expect("reading a manifest refuses any other edition");
        let contract = contract_from_source(read_source(&inside(folder, CONTRACT)?, SOURCE_BYTES)?, edition)?;
        let lexicons = read_lexicons(folder, &manifest)?;
        let tools = read_tools(folder, &manifest)?;
        Ok(Release { folder: folder.into(), manifest, contract: Arc::new(contract), lexicons, tools })
    }

    /// Streams the rows, in order.
    pub fn rows(&self) -> Result<impl Iterator<Item = Result<Row>> + use<>> {
        Ok(self.numbered_rows()?.map(|row| Ok(row?.1)))
    }

    /// As [`Release::open`], for a command whose result would be wrong if the data had changed.
    pub(crate) fn open_intact(folder: &Path) -> Result<Release> {
        let release = Release::open(folder)?;
        release.check_data()?;
        Ok(release)
    }

    /// Checks the hash of every file that decides a verdict.
    pub(crate) fn check_data(&self) -> Result<(), Diagnostic> {
        [&self.manifest.about.jsonl_name(), CASES, CONTRACT]
            .into_iter()
            .chain(self.manifest.files_of_presentation().map(|name| -> &str { name }))
            .try_for_each(|name| self.check_file(name))
    }

    pub(crate) fn path(&self, name: &str) -> Result<PathBuf, Diagnostic> {
        inside(&self.folder, name)
    }

    /// Checks that a file has the size and the hash that the manifest lists.
    pub(crate) fn check_file(&self, name: &str) -> Result<(), Diagnostic> {
        let path = self.path(name)?;
        let Some(listed) = self.manifest.files.get(name) else {
            let problem = Diagnostic::new(format!("the manifest does not list `{name}`"));
            return Err(problem.in_file(&self.folder.join(MANIFEST)).hint("build the release again"));
        };
        if let Some(pointer) = lfs_pointer(&path) {
            return Err(pointer);
        }
        let found = digest_file(&path)?;
        let problem = match found.bytes == listed.bytes {
            _ if found == *listed => return Ok(()),
            true => format!("`{name}` does not have the SHA-256 hash that the manifest lists"),
            false => format!(
                "`{name}` has {} bytes and another hash; the manifest lists {}",
                found.bytes, listed.bytes
            ),
        };
        let hint = "it was changed or cut off since it was built, perhaps by git converting line ends; copy or build it again";
        Err(Diagnostic::new(problem).in_file(&path).hint(hint))
    }

    /// There are none unless it is delivered with tools.
    pub(crate) fn tools_of(&self, row: &Row) -> &[Json] {
        self.tools.get(&row.instruction_language).map_or(&[], Vec::as_slice)
    }

    /// Refuses a language that the release lacks. `None` stands for all of them.
    pub(crate) fn check_language(&self, language: Option<&str>) -> Result<(), Diagnostic> {
        let languages = &self.manifest.about.languages;
        match language.filter(|wanted| languages.iter().all(|known| known != wanted)) {
            Some(unknown) => Err(Diagnostic::new(format!("the release has no language `{unknown}`"))
                .hint(suggestion(unknown, languages.iter().map(String::as_str)))),
            None => Ok(()),
        }
    }

    /// Streams the rows, each with the number of its line.
    pub(crate) fn numbered_rows(&self) -> Result<Rows, Diagnostic> {
        Rows::open(&self.path(&self.manifest.about.jsonl_name())?)
    }

    pub(crate) fn cases(&self) -> Result<impl Iterator<Item = Result<CaseLine, Diagnostic>>, Diagnostic> {
        Ok(Records::open(&self.path(CASES)?, "pair_id")?.map(|record| {
            let record = record?;
            let mut json = Json::Object(record.fields);
            let pair_id = json["pair_id"].as_str().unwrap_or_default().into();
            let with_options = |case| self.options_of(&case, &json).map(|options| (case, options));
            let case = Case::from_json(&self.contract, &json).and_then(with_options);
            Ok(CaseLine { line: record.line, pair_id, case, solution: StoredSolution::take_from(&mut json) })
        }))
    }
}

fn read_tools(folder: &Path, manifest: &Manifest) -> Result<Tools, Diagnostic> {
    if manifest.protocol.deliver != Delivery::Tools {
        return Ok(Tools::new());
    }
    let path = inside(folder, TOOLS)?;
    let unusable = |problem: String| {
        Diagnostic::new(format!("these are not the tools of the release: {problem}"))
            .in_file(&path)
            .hint("build the release again")
    };
    let text = &read_source(&path, SOURCE_BYTES)?.text;
    let tools: Tools = serde_json::from_str(text).map_err(|error| unusable(error.to_string()))?;
    match manifest.about.languages.iter().find(|language| !tools.contains_key(*language)) {
        Some(language) => Err(unusable(format!("it has none for `{}`", shorten(language, 60)))),
        None => Ok(tools),
    }
}

fn read_lexicons(folder: &Path, manifest: &Manifest) -> Result<Lexicons, Diagnostic> {
    if manifest.reply.is_json() {
        return Ok(Lexicons::new());
    }
    let path = inside(folder, REPLIES)?;
    serde_json::from_str(&read_source(&path, SOURCE_BYTES)?.text).map_err(|error| {
        Diagnostic::new(format!("these are not the words of a release's replies: {error}"))
            .in_file(&path)
            .hint("build the release again")
    })
}
