//! Opens a release and streams its rows and cases. Nothing outside its folder is ever read.

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use super::*;
use crate::check::{Contract, contract_from_source};
use crate::diagnostic::{Diagnostic, Result, shorten};
use crate::edition::Edition;
use crate::input::records::Records;
use crate::input::{lfs_pointer, read_source};
use crate::limits::SOURCE_BYTES;
use crate::reply::{self, Lexicons};
use crate::value::Json;

/// A built release: a folder with a `manifest.json`.
#[derive(Clone)]
pub struct Release {
    pub(crate) folder: PathBuf,
    pub(crate) manifest: Manifest,
    pub(crate) contract: Arc<Contract>,
    /// There are none where replies are JSON.
    pub(crate) lexicons: Lexicons,
    /// There are none unless it is delivered with tools.
    pub(crate) tools: Tools,
}

/// A line of `cases.jsonl`, which may not fit the contract.
pub struct CaseLine {
    pub line: u64,
    pub pair_id: String,
    /// With the options that its rows show.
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
        // Reading the manifest has refused any other edition.
        let edition = Edition::from_number(manifest.edition).unwrap_or_default();
        let contract = contract_from_source(read_source(&inside(folder, CONTRACT)?, SOURCE_BYTES)?, edition)?;
        let lexicons = replies::read_lexicons(folder, &manifest)?;
        let tools = conversation::read_tools(folder, &manifest)?;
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

    pub(crate) fn check_data(&self) -> Result<(), Diagnostic> {
        [&self.manifest.about.jsonl_name(), CASES, CONTRACT]
            .into_iter()
            .chain(self.manifest.files_of_presentation().map(|name| -> &str { name }))
            .try_for_each(|name| self.check_file(name))
    }

    pub(crate) fn path(&self, name: &str) -> Result<PathBuf, Diagnostic> {
        inside(&self.folder, name)
    }

    /// Holds a file against its entry in the manifest.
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

/// The path of an ordinary file in the folder. A link that leaves it is refused, and so is a pipe.
pub fn inside(folder: &Path, name: &str) -> Result<PathBuf, Diagnostic> {
    let refuse = |problem: &str| {
        Diagnostic::new(format!("`{}` {problem}", shorten(name, 80)))
            .in_file(&folder.join(MANIFEST))
            .hint("the files of a release are ordinary files in its own folder")
    };
    let mut parts = Path::new(name).components();
    if name.contains(['\\', '/'])
        || !matches!((parts.next(), parts.next()), (Some(Component::Normal(_)), None))
    {
        return Err(refuse("is not the name of a file in the release's folder"));
    }
    let path = folder.join(name);
    let (Ok(real), Ok(real_folder)) = (path.canonicalize(), folder.canonicalize()) else {
        return Err(refuse("is missing"));
    };
    if !real.starts_with(real_folder) {
        let hint = "if you trust its links, as in a download cache, copy the release with `cp -RL`";
        return Err(refuse("is a link that leaves the release's folder").hint(hint));
    }
    if real.is_file() { Ok(path) } else { Err(refuse("is not an ordinary file")) }
}
