//! The release that a new one replaces: whether it may go, and what the user has changed in it.

use std::path::{Path, PathBuf};
use std::{fs, io};

use serde_json::json;

use super::companions::{ATTRIBUTES, is_companion, unprotected};
use super::digest::{digest_file, sha256};
use super::licence::notice;
use super::manifest::{FileDigest, Manifest};
use super::names::MANIFEST;
use super::staging_folder::hidden_name;
use crate::diagnostic::{Diagnostic, listed};
use crate::input::{lfs_pointer, read_source};
use crate::limits::SOURCE_BYTES;
use crate::value::Json;

/// Refuses to replace a folder that holds anything beside the files that its manifest lists.
pub fn holds_only_a_release(target: &Path, names: &[String]) -> Result<(), Diagnostic> {
    let hint = "nothing was touched; name a new or empty folder, or move those files away";
    let manifest = names.iter().any(|name| name == MANIFEST).then(|| Manifest::read(&target.join(MANIFEST)));
    let manifest = manifest.transpose().map_err(|problem| problem.hint(hint))?;
    let is_ours = |name: &&String| {
        manifest.as_ref().is_some_and(|manifest| *name == MANIFEST || manifest.files.contains_key(*name))
            && !target.join(name).is_dir()
    };
    let foreign: Vec<&String> = names.iter().filter(|name| !is_ours(name)).collect();
    if foreign.is_empty() {
        return Ok(());
    }
    let message =
        format!("`{}` holds files that are no part of a release: {}", target.display(), listed(foreign));
    Err(Diagnostic::new(message).hint(hint))
}

/// What there is to warn of, when a release is written to a folder.
pub struct Replacement {
    /// The files that were changed since they were built, and that the new release would not restore.
    edited: Vec<String>,
    /// The files whose line ends the folder's own `.gitattributes` leaves to git.
    unprotected: Vec<String>,
}

impl Replacement {
    pub fn of(folder: &Path, new: &Manifest) -> Replacement {
        let names = new.files.keys().map(String::as_str);
        Replacement {
            edited: edited_files(folder, new),
            unprotected: unprotected(folder, names).into_iter().map(str::to_string).collect(),
        }
    }

    /// Copies the edited files to a new folder beside `folder`, if there are any.
    pub(super) fn keep_edits(&self, folder: &Path) -> Result<Option<PathBuf>, Diagnostic> {
        if self.edited.is_empty() {
            return Ok(None);
        }
        let failed = |error: io::Error| {
            Diagnostic::io("keep a copy of the edited files in", folder, &error)
                .hint(format!("nothing was touched; move {} away", listed(&self.edited)))
        };
        let kept = new_folder_beside(folder).map_err(failed)?;
        let copy = |name: &String| fs::copy(folder.join(name), kept.join(name)).map(drop);
        // A release that was made private must not be given away by its copies.
        let _ = fs::metadata(folder).and_then(|found| fs::set_permissions(&kept, found.permissions()));
        self.edited
            .iter()
            .try_for_each(copy)
            .inspect_err(|_| drop(fs::remove_dir_all(&kept)))
            .map_err(failed)?;
        Ok(Some(kept))
    }

    /// `folder` is as the user named it. `kept` is where the edited files were copied to, once they are.
    pub fn warnings(&self, folder: &Path, kept: Option<&Path>) -> Vec<Diagnostic> {
        let edited = self.edited.iter().map(|name| {
            let fate = match kept {
                Some(kept) => {
                    format!("is replaced; the edited copy is kept as `{}`", kept.join(name).display())
                }
                None => "would be replaced".into(),
            };
            Diagnostic::new(format!(
                "`{}` was changed since it was built, and {fate}",
                folder.join(name).display()
            ))
        });
        let attributes = (!self.unprotected.is_empty()).then(|| {
            let path = folder.join(ATTRIBUTES);
            Diagnostic::new(format!(
                "`{}` lets git convert the line ends of {}",
                path.display(),
                listed(&self.unprotected)
            ))
            .hint("that would break their hashes; add the line `* -text` to it")
        });
        edited.chain(attributes).collect()
    }
}

#[expect(clippy::disallowed_methods, reason = "it lists the output folder, and sorts the names")]
fn edited_files(folder: &Path, new: &Manifest) -> Vec<String> {
    let Ok(old) = Manifest::read(&folder.join(MANIFEST)) else { return Vec::new() };
    let is_edited = |name: &String, built: &FileDigest| {
        let path = folder.join(name);
        path.is_file()
            && lfs_pointer(&path).is_none()
            && !digest_file(&path).is_ok_and(|found| found == *built || Some(&found) == new.files.get(name))
    };
    // Start from the folder's names and not the manifest's, since a manifest may list any path.
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut names: Vec<String> = entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
    names.sort();
    names.retain(|name| match old.files.get(name) {
        _ if name == MANIFEST => is_manifest_edited(&folder.join(name), &old, new),
        Some(built) => !is_companion(name) && is_edited(name, built),
        None => false,
    });
    names
}

/// Nothing holds the manifest's hash. An edit shows as a key of the user's own, as a title, version, licence
/// or credit that `NOTICE` was not made from, or as a difference from a new manifest of the same sources and files.
fn is_manifest_edited(path: &Path, old: &Manifest, new: &Manifest) -> bool {
    let found = read_source(path, SOURCE_BYTES).ok().and_then(|source| source.text.parse::<Json>().ok());
    let Some(found) = found else { return false };
    if old.sources == new.sources && old.files == new.files {
        return found != json!(new);
    }
    let known = json!(old);
    old.files.get("NOTICE").is_some_and(|built| built.sha256 != sha256(&notice(&old.about)))
        || found.as_object().is_some_and(|found| found.keys().any(|key| known.get(key).is_none()))
}

fn new_folder_beside(folder: &Path) -> io::Result<PathBuf> {
    let mut number = 1;
    loop {
        let path = folder.with_file_name(format!("{}.edited-{number}", hidden_name(folder)));
        match fs::create_dir(&path) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => number += 1,
            made => return made.map(|()| path),
        }
    }
}
