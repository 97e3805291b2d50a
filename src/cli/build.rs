//! `build`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::presentation::PresentationFlags;
use super::terminal::{Outcome, Stop, deny, describe, note, note_written, show_warnings, warn};
use crate::compile::{Suite, check_built, keep_languages};
use crate::diagnostic::{Diagnostic, Error, Result, count};
use crate::release::Replacement;
use crate::suite::Location;

#[derive(clap::Args)]
pub struct Build {
    /// Default: the suite in this folder, or else all under scenarios/
    #[arg(value_name = "SUITE")]
    suites: Vec<PathBuf>,
    /// With one suite, the release folder; with several, the folder that holds them [default: dist/NAME]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Write nothing, and fail if the release would change
    #[arg(long)]
    check: bool,
    /// Take each preamble and instruction from this JSONL or CSV file of published rows
    #[arg(long, value_name = "ROWS")]
    wording: Option<PathBuf>,
    /// Write only this language; repeat it for several [default: all]
    #[arg(long, value_name = "L")]
    lang: Vec<String>,
    #[command(flatten)]
    presentation: PresentationFlags,
    /// Write nothing, and fail, if there is any warning
    #[arg(long)]
    deny_warnings: bool,
}

pub fn locations(names: &[PathBuf]) -> Result<Vec<Location>, Diagnostic> {
    if names.is_empty() {
        Location::all_here()
    } else {
        names.iter().map(|name| Location::find(name)).collect()
    }
}

fn refuse_shared_names(suites: &[Suite], errors: &mut Error) {
    let mut names = BTreeSet::new();
    for suite in suites {
        if !names.insert(suite.name()) {
            let problem = Diagnostic::new(format!("two suites are named `{}`", suite.name()));
            let hint = "they would share a release folder; rename one";
            errors.push(problem.in_file(&suite.location.settings_path()).hint(hint));
        }
    }
}

impl Build {
    pub fn run(self) -> Outcome {
        let locations = locations(&self.suites)?;
        if self.wording.is_some() && locations.len() > 1 {
            return Err(Stop::Usage(
                Diagnostic::new("`--wording` takes one suite")
                    .hint("name it: `scenc build SUITE --wording ROWS`"),
            ));
        }
        // No release is touched until every suite has been found sound.
        let mut errors = Error::default();
        let mut suites: Vec<Suite> = locations
            .iter()
            .filter_map(|location| errors.keep(Suite::load_from(location, self.presentation.asked())))
            .collect();
        for suite in &mut suites {
            errors.keep(keep_languages(suite, &self.lang));
        }
        refuse_shared_names(&suites, &mut errors);
        for suite in &suites {
            show_warnings(&suite.warnings);
            if self.deny_warnings {
                errors.keep(deny(&suite.warnings));
            }
        }
        let outs: Vec<PathBuf> = suites.iter().map(|suite| self.folder_of(suite, suites.len())).collect();
        if self.deny_warnings && !self.check {
            for (suite, out) in suites.iter().zip(&outs).filter(|(_, out)| out.exists()) {
                errors.keep(self.deny_replacing(suite, out));
            }
        }
        errors.or_ok(())?;

        let mut errors = Error::default();
        for (suite, out) in suites.iter().zip(&outs) {
            errors.keep(self.build(suite, out));
        }
        Ok(errors.or_ok(())?)
    }

    fn folder_of(&self, suite: &Suite, suites: usize) -> PathBuf {
        match &self.out {
            Some(out) if suites == 1 => out.clone(),
            out => out.as_deref().unwrap_or(Path::new("dist")).join(suite.name()),
        }
    }

    /// Fails if writing to `out` would warn.
    fn deny_replacing(&self, suite: &Suite, out: &Path) -> Result<()> {
        let manifest = suite.build_with(self.wording.as_deref(), None)?.manifest;
        let warnings = Replacement::of(out, &manifest).warnings(out, None);
        if warnings.is_empty() {
            return Ok(());
        }
        warnings.iter().for_each(warn);
        Err(Diagnostic::new(format!("`--deny-warnings` refuses {}", count(warnings.len(), "warning")))
            .hint("nothing was touched; mend each, or build without the flag, which keeps a copy of each edited file")
            .into())
    }

    fn build(&self, suite: &Suite, out: &Path) -> Result<()> {
        if self.check {
            let manifest = check_built(suite, self.wording.as_deref(), out)?;
            note(&format!("{} is up to date: {}", out.display(), describe(&manifest.counts)));
        } else {
            note_written(out, &suite.build_with(self.wording.as_deref(), Some(out))?);
        }
        Ok(())
    }
}
