//! The places that hold suites: the disk, the binary itself, and a caller's memory.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use super::{SETTINGS, SUITES};
use crate::diagnostic::{Diagnostic, Source};
use crate::input::{read_source, source_from_bytes};
use crate::release::MANIFEST;

const FROZEN: &str = "frozen";
const EMBEDDED: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/embedded.rs"));

pub type Unsaved = BTreeMap<PathBuf, Arc<str>>;

#[derive(Clone)]
pub enum Tree {
    /// The disk, where an editor's unsaved texts stand in for their files. They go by [`real_path`].
    Disk(Unsaved),
    Embedded,
    /// The text of each file, by its path.
    Memory(Arc<BTreeMap<String, String>>),
}

/// The shipped suites, without their frozen copies.
pub fn embedded_names() -> Vec<&'static str> {
    let name = |path: &'static str| match path.split('/').collect::<Vec<_>>()[..] {
        [SUITES, name, SETTINGS] => Some(name),
        _ => None,
    };
    EMBEDDED.iter().filter_map(|(path, _)| name(path)).collect()
}

/// Whether this is a folder of released versions, whose bytes must never change.
pub fn is_frozen(folder: &Path) -> bool {
    real_path(folder).ends_with(Path::new(SUITES).join(FROZEN))
}

/// Each frozen copy, as `NAME@VERSION` and its folder.
pub fn frozen_suites() -> impl Iterator<Item = (String, PathBuf)> {
    EMBEDDED.iter().filter_map(|(path, _)| match path.split('/').collect::<Vec<_>>()[..] {
        [SUITES, FROZEN, version, SUITES, name, SETTINGS] => {
            Some((format!("{name}@{version}"), Path::new(path).parent()?.into()))
        }
        _ => None,
    })
}

/// The one name of a file, whatever links lead to it. The file itself need not exist.
pub fn real_path(path: &Path) -> PathBuf {
    let in_real_folder = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(in_real_folder).unwrap_or(path.into())
}

impl Tree {
    pub const DISK: Tree = Tree::Disk(Unsaved::new());

    fn unsaved(&self, path: &Path) -> Option<&str> {
        match self {
            Tree::Disk(unsaved) if !unsaved.is_empty() => unsaved.get(&real_path(path)).map(|text| &**text),
            _ => None,
        }
    }

    /// The path and bytes of each file that is embedded or in memory. The disk is not listed.
    fn files(&self) -> Vec<(&str, &[u8])> {
        match self {
            Tree::Disk(_) => Vec::new(),
            Tree::Embedded => EMBEDDED.to_vec(),
            Tree::Memory(files) => files.iter().map(|(name, text)| (&**name, text.as_bytes())).collect(),
        }
    }

    fn is_disk(&self) -> bool {
        matches!(self, Tree::Disk(_))
    }

    pub fn has(&self, path: &Path) -> bool {
        match self {
            Tree::Disk(_) => path.exists() || self.unsaved(path).is_some(),
            _ => self.files().iter().any(|(name, _)| Path::new(name).starts_with(path)),
        }
    }

    pub fn read(&self, path: &Path, limit: u64) -> Result<Arc<Source>, Diagnostic> {
        if let Some(text) = self.unsaved(path) {
            return source_from_bytes(path, text.as_bytes(), limit);
        }
        if self.is_disk() {
            return read_source(path, limit);
        }
        match self.files().into_iter().find(|(name, _)| Path::new(name) == path) {
            Some((_, bytes)) => source_from_bytes(path, bytes, limit),
            None => Err(Diagnostic::io("read", path, &io::ErrorKind::NotFound.into())),
        }
    }

    /// Whether `path` is a link to somewhere outside `folder`.
    pub fn leads_out(&self, folder: &Path, path: &Path) -> bool {
        let real = |path: &Path| Path::new(".").join(path).canonicalize().ok().filter(|_| self.is_disk());
        real(path).zip(real(folder)).is_some_and(|(path, folder)| !path.starts_with(folder))
    }

    /// Resolves `..`, so that messages show short paths, unless a link would lead it elsewhere.
    pub fn join(&self, folder: &Path, relative: &str) -> PathBuf {
        let joined = folder.join(relative);
        let mut short = PathBuf::new();
        for part in joined.components() {
            match (part, short.components().next_back()) {
                (Component::ParentDir, Some(Component::Normal(_))) => drop(short.pop()),
                _ => short.push(part),
            }
        }
        if !self.is_disk() || short.canonicalize().ok() == joined.canonicalize().ok() {
            short
        } else {
            joined
        }
    }

    /// The relative paths of the `.scn` files, in byte order.
    pub fn scenario_files(&self, folder: &Path) -> Result<Vec<String>, Diagnostic> {
        let mut names = Vec::new();
        match self {
            Tree::Disk(unsaved) => {
                let folder = Path::new(".").join(folder);
                walk(&folder, "", &mut names, &mut BTreeSet::new())?;
                let new_files = unsaved.keys().filter(|path| !path.exists());
                names.extend(new_files.filter_map(|path| name_in_suite(&real_path(&folder), path)));
            }
            _ => {
                names.extend(self.files().into_iter().filter_map(|(name, _)| {
                    Some(Path::new(name).strip_prefix(folder).ok()?.to_str()?.into())
                }));
            }
        }
        names.retain(|name| name.to_ascii_lowercase().ends_with(".scn"));
        names.sort();
        Ok(names)
    }
}

/// The name of a file in the suite at `folder`, if [`walk`] would find it there once it is saved.
fn name_in_suite(folder: &Path, path: &Path) -> Option<String> {
    let name = path.strip_prefix(folder).ok()?.to_str()?.replace('\\', "/");
    let mut between = path.ancestors().skip(1).take_while(|inner| *inner != folder);
    let is_hidden = name.split('/').any(|part| part.starts_with('.'));
    (!is_hidden && !between.any(is_suite_or_release)).then_some(name)
}

pub fn is_suite_or_release(folder: &Path) -> bool {
    folder.join(MANIFEST).exists() || folder.join(SETTINGS).exists()
}

/// Walks a suite's folder. It skips hidden files, releases and other suites.
#[expect(clippy::disallowed_methods, reason = "it lists a suite's folder")]
fn walk(
    folder: &Path,
    prefix: &str,
    names: &mut Vec<String>,
    visited: &mut BTreeSet<PathBuf>,
) -> Result<(), Diagnostic> {
    let failed = |error: io::Error| Diagnostic::io("read", folder, &error);
    if !visited.insert(folder.canonicalize().map_err(failed)?) {
        let message = format!("the folder `{}` is reached twice", folder.display());
        return Err(Diagnostic::new(message).hint("remove the link that leads to it"));
    }
    for entry in fs::read_dir(folder).map_err(failed)? {
        let path = entry.map_err(failed)?.path();
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if name.starts_with('.') {
            continue;
        }
        if name.to_ascii_lowercase().ends_with(".scn.txt") {
            let problem = Diagnostic::new("this file would be left out, since its name ends in `.txt`");
            return Err(problem.in_file(&path).hint("rename it to end in `.scn`, or move it away"));
        }
        if !path.is_dir() {
            names.push(format!("{prefix}{name}"));
        } else if !is_suite_or_release(&path) {
            walk(&path, &format!("{prefix}{name}/"), names, visited)?;
        }
    }
    Ok(())
}
