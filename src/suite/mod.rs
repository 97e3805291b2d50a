//! Finds a suite and reads its files.

mod imports;
mod levels;
mod new;
mod protocol;
mod settings;
mod tree;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use levels::{Level, check_steps, read_steps};
pub use new::create;
pub use protocol::{check_calls_per_turn, check_shots, check_steps_per_turn};
#[cfg(test)]
pub use settings::KEYS as SETTING_KEYS;
pub use settings::{DeclaredVariant, Settings, check_split};
pub use tree::{Unsaved, embedded_names, is_frozen, is_suite_or_release, real_path};

use crate::diagnostic::{Diagnostic, Error, Source, suggestion};
use crate::limits::{SOURCE_BYTES, YAML_BYTES};
use crate::release::sha256;
use crate::wording::{BookSource, built_in};
use tree::{Tree, frozen_suites};

pub const SETTINGS: &str = "suite.yaml";
pub const SUITES: &str = "scenarios";
const LICENSE: &str = "LICENSE";
/// Where phrasebooks are looked for, and the folder under which the manifest lists them.
const BOOKS: &str = "templates";

/// Where a suite is.
#[derive(Clone)]
pub struct Location {
    tree: Tree,
    folder: PathBuf,
}

/// The files of a suite, as text.
pub struct Files {
    pub settings: Settings,
    pub scenarios: Vec<Arc<Source>>,
    pub books: Vec<BookSource>,
    pub license: Option<Arc<Source>>,
    /// Every file, under a name that does not depend on where the suite lies.
    named: BTreeMap<String, Arc<Source>>,
}

impl Location {
    /// A folder, a suite under `scenarios/`, an embedded suite, or an embedded `NAME@VERSION`, in that order.
    pub fn find(name: &Path) -> Result<Location, Diagnostic> {
        let name = if name.ends_with(SETTINGS) { name.parent().unwrap_or(name) } else { name };
        let is_bare = name.components().count() == 1 && name.is_relative();
        let listed = Path::new(SUITES).join(name);
        let mut candidates = vec![(Tree::DISK, name)];
        if is_bare {
            candidates.extend([(Tree::DISK, listed.as_path()), (Tree::Embedded, listed.as_path())]);
        }
        for (tree, folder) in candidates {
            if tree.has(&folder.join(SETTINGS)) {
                return Ok(Location { tree, folder: folder.into() });
            }
        }
        if let Some(shipped) = Location::of_version(&name.to_string_lossy()) {
            return Ok(shipped);
        }
        Err(no_suite(name))
    }

    /// `files` has the text of each file, by its path from the suite's folder.
    pub fn in_memory(files: BTreeMap<String, String>) -> Result<Location, Diagnostic> {
        if !files.contains_key(SETTINGS) {
            let hint = "name each text as its file: `suite.yaml`, `contract.scn`, `templates/en.yaml`";
            return Err(Diagnostic::new(format!("the sources have no `{SETTINGS}`")).hint(hint));
        }
        Ok(Location { tree: Tree::Memory(Arc::new(files)), folder: PathBuf::new() })
    }

    /// The suite in this folder, as an editor has it.
    pub fn edited(folder: &Path, unsaved: Unsaved) -> Location {
        Location { tree: Tree::Disk(unsaved), folder: folder.into() }
    }

    fn of_version(versioned_name: &str) -> Option<Location> {
        let (_, folder) = shipped_versions().find(|(name, _)| name == versioned_name)?;
        Some(Location { tree: Tree::Embedded, folder })
    }

    /// The suite in the current folder, or else those under `scenarios/`.
    #[expect(clippy::disallowed_methods, reason = "it lists the folder of suites")]
    pub fn all_here() -> Result<Vec<Location>, Diagnostic> {
        let here = Location { tree: Tree::DISK, folder: PathBuf::new() };
        if Path::new(SETTINGS).exists() {
            return Ok(vec![here]);
        }
        let entries = std::fs::read_dir(SUITES).into_iter().flatten().flatten();
        let mut folders: Vec<PathBuf> =
            entries.map(|entry| entry.path()).filter(|path| path.join(SETTINGS).exists()).collect();
        folders.sort();
        if folders.is_empty() {
            let hint = format!(
                "name a suite's folder, or one of {}; `scenc new DIR` makes a suite",
                embedded_names().join(", ")
            );
            return Err(
                Diagnostic::new(format!("there is no `{SETTINGS}` here or under `{SUITES}/`")).hint(hint)
            );
        }
        Ok(folders.into_iter().map(|folder| Location { folder, ..here.clone() }).collect())
    }

    /// Reads all that it can, so that one run reports the faults of every file.
    pub fn read(&self, errors: &mut Error) -> Option<Files> {
        let Location { tree, folder } = self;
        let settings_source = errors.keep(self.read_settings())?;
        let settings = Settings::read(&settings_source, errors)?;
        let mut named = BTreeMap::from([(SETTINGS.to_string(), settings_source)]);
        let mut read = |name: String, path: &Path, limit: u64, errors: &mut Error| {
            let source = errors.keep(tree.read(path, limit))?;
            named.insert(name, source.clone());
            Some(source)
        };
        let names = errors.keep(tree.scenario_files(folder))?;
        let scenarios: Vec<_> =
            names.iter().map(|name| read(name.clone(), &folder.join(name), SOURCE_BYTES, errors)).collect();
        let books_folder = self.books_folder(&settings);
        if let Some((_, node)) = &settings.phrasebooks
            && !tree.has(&books_folder)
            && !matches!(tree, Tree::Memory(_))
        {
            let hint = "name the folder that holds `en.yaml` and the like, from the suite's own folder";
            node.refuse(format!("there is no folder `{}`", books_folder.display()), hint, errors);
            return None;
        }
        let mut books = Vec::new();
        for (language, node) in settings.about.languages.iter().zip(&settings.language_nodes) {
            let path = books_folder.join(format!("{language}.yaml"));
            let source = match tree.has(&path) {
                true => Some(read(format!("{BOOKS}/{language}.yaml"), &path, YAML_BYTES, errors)?),
                false if built_in(settings.edition, language).is_some() => None,
                false => {
                    let hint = format!(
                        "write `{}`; `scenc phrasebook en` prints a book to translate",
                        path.display()
                    );
                    node.refuse(format!("there is no phrasebook for `{language}`"), hint, errors);
                    continue;
                }
            };
            let path = path.display().to_string();
            books.push(BookSource { language: language.clone(), path, source, shared: Vec::new() });
        }
        let importing = books.iter().flat_map(|book| &book.source).chain(scenarios.iter().flatten());
        let shared = imports::shared_files(importing, &mut |name| {
            let path = books_folder.join(name);
            tree.has(&path).then(|| read(format!("{BOOKS}/{}", name.display()), &path, YAML_BYTES, errors))?
        });
        books.iter_mut().for_each(|book| book.shared = shared.clone());
        let license = folder.join(LICENSE);
        // Its text is copied into the release, so a stranger's suite could publish any file by it.
        if tree.leads_out(folder, &license) {
            let problem = Diagnostic::new("this is a link that leaves the suite's folder");
            errors.push(problem.in_file(&license).hint("put a copy of the licence in its place"));
            return None;
        }
        let license =
            tree.has(&license).then(|| read(LICENSE.into(), &license, YAML_BYTES, errors)).flatten();
        Some(Files {
            settings,
            scenarios: scenarios.into_iter().collect::<Option<_>>()?,
            books,
            license,
            named,
        })
    }

    pub fn read_settings(&self) -> Result<Arc<Source>, Diagnostic> {
        self.tree.read(&self.settings_path(), YAML_BYTES)
    }

    /// Those of the `.scn` files that can be read. Unlike [`Location::read`], this needs no sound `suite.yaml`.
    pub fn readable_scenarios(&self) -> Vec<Arc<Source>> {
        let names = self.tree.scenario_files(&self.folder).unwrap_or_default();
        names.iter().filter_map(|name| self.tree.read(&self.folder.join(name), SOURCE_BYTES).ok()).collect()
    }

    /// The suite's own book for a language: where it is or would be, and its text if that can be read.
    pub fn readable_book(&self, settings: &Settings, language: &str) -> (PathBuf, Option<Arc<Source>>) {
        let path = self.books_folder(settings).join(format!("{language}.yaml"));
        let source = self.tree.read(&path, YAML_BYTES).ok();
        (path, source)
    }

    /// Those of the files of macros that can be read, and that one of `sources` imports.
    pub fn readable_macros<'s>(
        &self,
        settings: &Settings,
        sources: impl IntoIterator<Item = &'s Arc<Source>>,
    ) -> Vec<Arc<Source>> {
        let folder = self.books_folder(settings);
        let mut read = |name: &Path| self.tree.read(&folder.join(name), YAML_BYTES).ok();
        imports::shared_files(sources, &mut read).into_iter().map(|(_, source)| source).collect()
    }

    pub fn books_folder(&self, settings: &Settings) -> PathBuf {
        let named = settings.phrasebooks.as_ref().map_or(BOOKS, |(path, _)| path);
        let folder = self.tree.join(&self.folder, &named.replace('\\', "/"));
        match self.tree {
            // [`Files::texts`] has the books there, wherever they came from.
            Tree::Memory(_) if !self.tree.has(&folder) => BOOKS.into(),
            _ => folder,
        }
    }

    /// Changes whenever a file that the suite reads does.
    pub fn fingerprint(&self) -> (Option<BTreeMap<String, String>>, String) {
        let mut errors = Error::default();
        (self.read(&mut errors).map(|files| files.hashes()), errors.to_string())
    }

    pub fn settings_path(&self) -> PathBuf {
        self.folder.join(SETTINGS)
    }
}

/// Says why `name` leads to no suite.
fn no_suite(name: &Path) -> Diagnostic {
    if name.exists() {
        let misnamed = ["suite.yml", "suite.yaml.txt"].into_iter().find(|near| name.join(near).exists());
        let hint = match misnamed {
            Some(near) => format!("rename `{near}`"),
            None => "name the suite's folder; `scenc new DIR` makes one".into(),
        };
        return Diagnostic::new(format!("`{}` is not a folder with a `{SETTINGS}`", name.display()))
            .hint(hint);
    }
    let wanted = name.to_string_lossy();
    let versions: BTreeSet<String> = shipped_versions().map(|(name, _)| name).collect();
    let near = match wanted.contains('@') {
        true => suggestion(&wanted, versions.iter().map(String::as_str)),
        false => suggestion(&wanted, embedded_names()),
    };
    Diagnostic::new(format!("there is no suite `{}`", name.display()))
        .hint(format!("a suite is a folder or an embedded name; {near}"))
}

/// Each embedded version of each shipped suite, as `NAME@VERSION` and its folder. A frozen copy comes first, so that
/// a released version keeps its meaning even if the present sources were changed without a new one.
fn shipped_versions() -> impl Iterator<Item = (String, PathBuf)> {
    let present = embedded_names().into_iter().filter_map(|name| {
        let folder = Path::new(SUITES).join(name);
        let source = Tree::Embedded.read(&folder.join(SETTINGS), YAML_BYTES).ok()?;
        let settings = Settings::read(&source, &mut Error::default())?;
        Some((format!("{name}@{}", settings.about.version), folder))
    });
    frozen_suites().chain(present)
}

impl Files {
    /// `NAME@VERSION`, if these are the very files that the binary holds under that name, wherever they lie.
    pub fn frozen_name(&self) -> Option<String> {
        let name = format!("{}@{}", self.settings.about.name, self.settings.about.version);
        let shipped = Location::of_version(&name)?.read(&mut Error::default())?;
        (shipped.hashes() == self.hashes()).then_some(name)
    }

    /// What [`Location::in_memory`] takes to give these files again.
    pub fn texts(&self) -> BTreeMap<String, String> {
        self.named.iter().map(|(name, source)| (name.clone(), source.text.clone())).collect()
    }

    pub fn hashes(&self) -> BTreeMap<String, String> {
        self.named.iter().map(|(name, source)| (name.clone(), sha256(&source.text))).collect()
    }
}
