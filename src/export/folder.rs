//! The folder of an export. Its record lists every file, so that a later export replaces only those.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufReader, BufWriter, Write};
use std::path::{Path, PathBuf};

use serde_json::json;

use crate::diagnostic::{Diagnostic, Result, listed};
use crate::input::lfs_pointer;
use crate::release::{ATTRIBUTES, ATTRIBUTES_TEXT, FileDigest, Staging, digest_file};
use crate::value::Json;

const RECORD: &str = "scenc-export.json";

/// A file that is being written. [`Folder::close`] makes it part of the export.
pub struct OpenFile {
    name: String,
    path: PathBuf,
    writer: BufWriter<File>,
}

impl OpenFile {
    pub fn write(&mut self, text: &str) -> Result<(), Diagnostic> {
        self.writer.write_all(text.as_bytes()).map_err(|error| cannot_write(&self.path, &error))
    }
}

pub struct Folder {
    staging: Staging,
    files: BTreeMap<String, FileDigest>,
}

impl Folder {
    pub fn stage(out: &Path) -> Result<Folder, Diagnostic> {
        Ok(Folder { staging: Staging::guarded(out, holds_only_an_export)?, files: BTreeMap::new() })
    }

    pub fn files(&self) -> &BTreeMap<String, FileDigest> {
        &self.files
    }

    #[expect(clippy::disallowed_methods, reason = "this is where an export reaches the disk")]
    pub fn create(&self, name: &str) -> Result<OpenFile, Diagnostic> {
        let path = self.staging.folder().join(name);
        let file = File::create(&path).map_err(|error| cannot_write(&path, &error))?;
        Ok(OpenFile { name: name.into(), path, writer: BufWriter::with_capacity(1 << 18, file) })
    }

    pub fn close(&mut self, mut file: OpenFile) -> Result<(), Diagnostic> {
        file.writer.flush().map_err(|error| cannot_write(&file.path, &error))?;
        self.files.insert(file.name, digest_file(&file.path)?);
        Ok(())
    }

    pub fn write(&mut self, name: &str, text: &str) -> Result<()> {
        let mut file = self.create(name)?;
        file.write(text)?;
        Ok(self.close(file)?)
    }

    #[expect(clippy::disallowed_methods, reason = "it reads a file of the release")]
    pub fn copy(&mut self, name: &str, from: &Path) -> Result<()> {
        self.write(name, &fs::read_to_string(from).map_err(|error| Diagnostic::io("read", from, &error))?)
    }

    /// Adds the list of files to the record, and moves the folder into place.
    pub fn commit(mut self, mut record: Json) -> Result<()> {
        self.write(ATTRIBUTES, ATTRIBUTES_TEXT)?;
        record["files"] = json!(self.files);
        self.write(RECORD, &format!("{record:#}\n"))?;
        Ok(self.staging.commit(RECORD)?)
    }
}

fn cannot_write(path: &Path, error: &io::Error) -> Diagnostic {
    Diagnostic::io("write", path, error).hint("an earlier export in the output folder is untouched")
}

#[expect(clippy::disallowed_methods, reason = "it reads the record of an earlier export")]
fn listed_files(folder: &Path) -> Option<BTreeMap<String, FileDigest>> {
    #[derive(serde::Deserialize)]
    struct ExportRecord {
        files: BTreeMap<String, FileDigest>,
    }
    let path = Some(folder.join(RECORD)).filter(|path| path.is_file())?;
    serde_json::from_reader(BufReader::new(File::open(path).ok()?))
        .ok()
        .map(|record: ExportRecord| record.files)
}

/// Refuses to replace a folder with files of the user's. People edit a task, so a listed file counts as ours only
/// while it has its hash.
fn holds_only_an_export(folder: &Path, names: &[String]) -> Result<(), Diagnostic> {
    let files = listed_files(folder);
    let mut foreign = Vec::new();
    let mut edited = Vec::new();
    for name in names {
        let path = folder.join(name);
        match files.as_ref().map(|files| files.get(name)) {
            Some(_) if name == RECORD => {}
            Some(Some(_)) if lfs_pointer(&path).is_some() => {}
            Some(Some(digest)) if path.is_file() => {
                edited.extend((digest_file(&path)? != *digest).then_some(name))
            }
            _ => foreign.push(name),
        }
    }
    let problem = match (foreign.is_empty(), edited.is_empty()) {
        (true, true) => return Ok(()),
        (false, _) => format!("are no part of an export: {}", listed(foreign)),
        (true, false) => format!("were changed since they were exported: {}", listed(edited)),
    };
    let hint = "nothing was touched; name a new or empty folder, or move those files away";
    Err(Diagnostic::new(format!("`{}` holds files that {problem}", folder.display())).hint(hint))
}
