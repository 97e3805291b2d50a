//! Which suite a file belongs to, and reading and checking that suite with the editor's texts.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::check::check_sources;
use crate::compile::{Presentation, Suite};
use crate::diagnostic::{Error, Source, Warnings};
use crate::edition::Edition;
use crate::input::{read_source, source_from_bytes};
use crate::limits::SOURCE_BYTES;
use crate::suite::{Location, SETTINGS, SUITES, Settings, Unsaved, is_suite_or_release, real_path};
use crate::syntax::{self, ast::Item};

/// How many folders above a phrasebook are searched for a suite that uses it.
const LEVELS_SEARCHED: usize = 4;

/// The files that are checked together.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Project {
    /// The suite in this folder.
    Suite(PathBuf),
    /// A `.scn` file or a new text that lies in no suite.
    Loose(PathBuf),
}

/// The texts of a project, as far as they can be read. Faults in one of them do not hide the others.
#[derive(Default)]
pub struct Texts {
    pub edition: Edition,
    pub settings: Option<Arc<Source>>,
    pub scenarios: Vec<Arc<Source>>,
    pub books: Vec<BookText>,
    /// The `.jinja` files that the others import.
    pub macros: Vec<Arc<Source>>,
}

pub struct BookText {
    pub language: String,
    /// Where it is, or would be.
    pub path: PathBuf,
    pub source: Option<Arc<Source>>,
}

impl Project {
    /// Suites can share a phrasebook, and most YAML files belong to no suite. `known` are the suites in use so far.
    pub fn all_with<'k>(
        path: &Path,
        unsaved: &Unsaved,
        known: impl Iterator<Item = &'k Project>,
    ) -> Vec<Project> {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let folder = path.parent().filter(|_| path.is_absolute());
        match (folder, extension.as_str()) {
            (Some(folder), _) if path.ends_with(SETTINGS) => {
                is_ours(folder, unsaved).then(|| Project::Suite(folder.into())).into_iter().collect()
            }
            (Some(folder), "yaml" | "jinja") => {
                let mut suites = suites_near(folder);
                suites.extend(known.filter_map(Project::folder).map(PathBuf::from));
                suites.retain(|suite| keeps_books_in(suite, folder, unsaved));
                suites.into_iter().map(Project::Suite).collect()
            }
            (None, "yaml" | "jinja") | (_, "yml") => Vec::new(),
            (Some(folder), "scn") => {
                let has_settings = |folder: &Path| {
                    let settings = folder.join(SETTINGS);
                    settings.exists() || unsaved.contains_key(&real_path(&settings))
                };
                let nearest = folder.ancestors().find(|one| has_settings(one) || is_suite_or_release(one));
                let suite = nearest.filter(|folder| has_settings(folder));
                vec![suite.map_or(Project::Loose(path.into()), |folder| Project::Suite(folder.into()))]
            }
            _ => vec![Project::Loose(path.into())],
        }
    }

    fn folder(&self) -> Option<&Path> {
        if let Project::Suite(folder) = self { Some(folder) } else { None }
    }

    pub fn location(&self, unsaved: &Unsaved) -> Option<Location> {
        self.folder().map(|folder| Location::edited(folder, unsaved.clone()))
    }

    /// All that `scenc check` would report.
    pub fn check(&self, unsaved: &Unsaved) -> (Error, Warnings) {
        let Some(location) = self.location(unsaved) else { return self.check_loose(unsaved) };
        match Suite::load_from(&location, Presentation::default()) {
            Ok(suite) => (suite.build_with(None, None).err().unwrap_or_default(), suite.warnings),
            Err(errors) => (errors, Warnings::default()),
        }
    }

    /// With no contract in the file, only its syntax can be checked.
    fn check_loose(&self, unsaved: &Unsaved) -> (Error, Warnings) {
        let Texts { scenarios, edition, .. } = self.read(unsaved);
        let mut errors = Error::default();
        let items: Vec<Item> =
            scenarios.iter().flat_map(|source| syntax::parse(source, &mut errors)).collect();
        if items.iter().any(|item| matches!(item, Item::Contract(_))) {
            check_sources(&scenarios, edition, &mut errors);
        }
        (errors, Warnings::default())
    }

    pub fn read(&self, unsaved: &Unsaved) -> Texts {
        match self {
            Project::Suite(folder) => Texts::of_suite(&Location::edited(folder, unsaved.clone())),
            Project::Loose(path) => {
                let source = match unsaved.get(&real_path(path)) {
                    Some(text) => source_from_bytes(path, text.as_bytes(), SOURCE_BYTES),
                    None => read_source(path, SOURCE_BYTES),
                };
                Texts {
                    edition: Edition::NEWEST,
                    scenarios: source.into_iter().collect(),
                    ..Texts::default()
                }
            }
        }
    }
}

impl Texts {
    fn of_suite(location: &Location) -> Texts {
        let source = location.read_settings().ok();
        let settings = settings_in(source.as_ref());
        let book = |language: &String| {
            let (path, source) = location.readable_book(&settings, language);
            BookText { language: language.clone(), path, source }
        };
        let books: Vec<BookText> = settings.about.languages.iter().map(book).collect();
        let scenarios = location.readable_scenarios();
        let importers = books.iter().flat_map(|book| &book.source).chain(&scenarios);
        let macros = location.readable_macros(&settings, importers);
        Texts { edition: settings.edition, settings: source, scenarios, books, macros }
    }

    pub fn sources(&self) -> impl Iterator<Item = &Arc<Source>> {
        let books = self.books.iter().flat_map(|book| &book.source);
        self.scenarios.iter().chain(books).chain(&self.macros).chain(&self.settings)
    }

    pub fn source_at(&self, path: &Path) -> Option<&Arc<Source>> {
        let wanted = real_path(path);
        self.sources().find(|source| real_path(Path::new(&source.path)) == wanted)
    }

    pub fn are_same(&self, other: &Texts) -> bool {
        fn content(source: &Arc<Source>) -> (&str, &str) {
            (&source.path, &source.text)
        }
        self.sources().map(content).eq(other.sources().map(content))
    }
}

/// As much of `suite.yaml` as makes sense.
fn settings_in(source: Option<&Arc<Source>>) -> Settings {
    let settings = source.and_then(|source| Settings::read(source, &mut Error::default()));
    settings.unwrap_or(Settings { edition: Edition::NEWEST, ..Settings::default() })
}

/// Other tools have files named `suite.yaml` too.
fn is_ours(folder: &Path, unsaved: &Unsaved) -> bool {
    let location = Location::edited(folder, unsaved.clone());
    let names_edition = |source: Arc<Source>| source.text.lines().any(|line| line.starts_with("edition:"));
    location.read_settings().is_ok_and(names_edition) || !location.readable_scenarios().is_empty()
}

fn keeps_books_in(suite: &Path, books: &Path, unsaved: &Unsaved) -> bool {
    let location = Location::edited(suite, unsaved.clone());
    let Ok(source) = location.read_settings() else { return false };
    real_path(&location.books_folder(&settings_in(Some(&source)))) == real_path(books)
        && is_ours(suite, unsaved)
}

/// The suites above a folder, beside those, and in a `scenarios` folder there.
#[expect(clippy::disallowed_methods, reason = "it lists the user's folders")]
fn suites_near(folder: &Path) -> BTreeSet<PathBuf> {
    let inside =
        |folder: PathBuf| std::fs::read_dir(folder).into_iter().flatten().flatten().map(|one| one.path());
    let mut suites = BTreeSet::new();
    for above in folder.ancestors().take(LEVELS_SEARCHED) {
        let candidates = inside(above.into()).chain(inside(above.join(SUITES))).chain([above.into()]);
        suites.extend(candidates.filter(|candidate| candidate.join(SETTINGS).exists()));
    }
    suites
}
