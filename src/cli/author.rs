//! The author's loop: `new`, `check`, `show` and `phrasebook`.

use std::path::PathBuf;
use std::time::Duration;

use serde_json::json;

use super::build::locations;
use super::presentation::{PresentationFlags, check_matches_release};
use super::terminal::{Outcome, Stop, deny, describe, note, print, show_error, show_warnings};
use crate::compile::{Shown, Suite};
use crate::diagnostic::{Diagnostic, Error, Result, Warnings};
use crate::edition::Edition;
use crate::eval::check_expectations;
use crate::release::{MANIFEST, Release};
use crate::suite::{self, Location, SETTINGS};
use crate::wording::{LANGUAGES, Language, built_in};

/// Polling sees every kind of save on every file system, which change events do not.
const WATCH_INTERVAL: Duration = Duration::from_millis(250);

#[derive(clap::Args)]
pub struct New {
    /// A new or empty folder; the suite takes its name
    dir: PathBuf,
    /// Copy this suite instead of the small starter
    #[arg(long, value_name = "SUITE")]
    from: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct Check {
    /// Default: the suite in this folder, or else all under scenarios/
    #[arg(value_name = "SUITE")]
    suites: Vec<PathBuf>,
    /// Check again whenever a file changes
    #[arg(long)]
    watch: bool,
    /// Print the faults as one line of JSON, for an editor
    #[arg(long)]
    json: bool,
    /// Fail if there is any warning
    #[arg(long)]
    deny_warnings: bool,
    #[command(flatten)]
    presentation: PresentationFlags,
}

#[derive(clap::Args)]
pub struct Show {
    #[arg(value_name = "SUITE|RELEASE")]
    from: PathBuf,
    /// A scenario's name or pair_id, or a row's id, which also chooses its language
    scenario: String,
    /// Show only this language; repeat it for several [default: all]
    #[arg(long, value_name = "L")]
    lang: Vec<String>,
    /// Print only the scenario's source
    #[arg(long)]
    scn: bool,
    #[command(flatten)]
    presentation: PresentationFlags,
}

#[derive(clap::Args)]
pub struct Phrasebook {
    #[arg(value_parser = LANGUAGES)]
    language: String,
    /// [default: the newest]
    #[arg(long, value_name = "N", value_parser = edition)]
    edition: Option<Edition>,
}

fn edition(text: &str) -> Result<Edition, String> {
    let edition = text.parse().ok().and_then(Edition::from_number);
    edition.ok_or_else(|| format!("write a number from 1 to {}", Edition::NEWEST.number()))
}

impl New {
    pub fn run(self) -> Outcome {
        suite::create(&self.dir, self.from.map(|name| Location::find(&name)).transpose()?)?;
        note(&format!("made {0}; next: scenc build {0}", self.dir.display()));
        Ok(())
    }
}

impl Check {
    pub fn run(self) -> Outcome {
        if !self.watch {
            return self.check_once();
        }
        let watched = locations(&self.suites)?;
        let mut checked = None;
        loop {
            let now = Some(watched.iter().map(Location::fingerprint).collect::<Vec<_>>());
            if now != checked {
                if let Err(Stop::Refused(error)) = self.check_once() {
                    show_error(&error);
                }
                note("watching for changes; Ctrl-C stops\n");
                checked = now;
            }
            std::thread::sleep(WATCH_INTERVAL);
        }
    }

    fn check_once(&self) -> Outcome {
        let mut errors = Error::default();
        let mut warnings = Warnings::default();
        let mut phrasings = serde_json::Map::new();
        for location in errors.keep(locations(&self.suites)).unwrap_or_default() {
            let Some(suite) = errors.keep(Suite::load_from(&location, self.presentation.asked())) else {
                continue;
            };
            let manifest = errors.keep(suite.build_with(None, None)).map(|written| written.manifest);
            let tally = suite.wording.tally(&suite.contract);
            phrasings.insert(suite.name().into(), tally.to_json());
            if !self.json {
                show_warnings(&suite.warnings);
                if let Some(manifest) = manifest {
                    note(&format!("{} is sound: {}\n{tally}", suite.name(), describe(&manifest.counts)));
                }
            }
            warnings.extend(suite.warnings);
        }
        if self.deny_warnings {
            errors.keep(deny(&warnings));
        }
        if !self.json {
            return Ok(errors.or_ok(())?);
        }
        let report = json!({
            "ok": errors.is_empty(),
            "diagnostics": errors.to_json(),
            "warnings": warnings.to_json(),
            "phrasings": phrasings,
        });
        print(&format!("{report}\n"))?;
        if errors.is_empty() { Ok(()) } else { Err(Stop::Failed) }
    }
}

impl Show {
    /// A scenario whose `expect` fails is shown before its fault, since that is when it is needed.
    pub fn run(self) -> Outcome {
        if self.from.join(MANIFEST).exists() && !self.from.join(SETTINGS).exists() {
            let release = Release::open(&self.from)?;
            check_matches_release(&release, self.presentation.asked())?;
            return self.print(&Shown::in_release(&release, &self.scenario, &self.lang)?);
        }
        let suite = Suite::load_to_show(&Location::find(&self.from)?, self.presentation.asked())?;
        let shown = Shown::in_suite(&suite, &self.scenario, &self.lang)?;
        self.print(&shown)?;
        Ok(check_expectations(&suite.contract, &shown.compiled.case.scenario, &shown.compiled.answer)?)
    }

    fn print(&self, shown: &Shown) -> Outcome {
        print(&if self.scn { shown.source() } else { shown.step_by_step()? })
    }
}

impl Phrasebook {
    pub fn run(self) -> Outcome {
        let edition = self.edition.unwrap_or(Edition::NEWEST);
        let Some(book) = built_in(edition, &self.language) else {
            let message =
                format!("edition {} has no built-in book for `{}`", edition.number(), self.language);
            return Err(Stop::Usage(Diagnostic::new(message).hint("leave `--edition` out")));
        };
        print(&format!("{book}{}", Language::built_in_sections(&self.language)))
    }
}
