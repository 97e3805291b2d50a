//! The pipeline that written, varied and generated scenarios all go through: run, word, encode.

mod build;
mod case;
mod characters;
mod dataset;
mod drawing;
mod effects;
mod generate;
mod given;
mod header;
mod item;
mod languages;
mod load;
mod passages;
mod posing;
mod presentation;
mod repeats;
mod sending;
mod shots;
mod show;
mod transcript;
mod variants;

use std::io::{self, Write};
use std::path::Path;
use std::sync::{Arc, OnceLock};

pub use build::check_built;
pub use case::sentences;
pub use dataset::Dataset;
pub use drawing::Drawing;
pub use effects::Effect;
pub use generate::{GenerateOptions, Shard, generate};
pub use item::item_with_seeds;
pub use languages::keep_languages;
pub use posing::{Posed, Poser, posed_cases};
pub use presentation::Presentation;
pub use show::Shown;
pub use variants::{VaryOptions, vary};

use crate::check::Contract;
use crate::delivery::Protocol;
use crate::diagnostic::{Result, Warnings};
use crate::generate::Split;
use crate::release::{Recipe, Release, WrittenRelease};
use crate::reply::Reply;
use crate::score::Rules;
use crate::suite::{Files, Location};
use crate::wording::Wording;
use case::Compiled;
use given::GivenWording;
use load::Expectations;

/// A suite that has passed its checks: every scenario has its answer and its wording.
pub struct Suite {
    pub(crate) location: Location,
    pub(crate) files: Files,
    pub(crate) contract: Arc<Contract>,
    pub(crate) wording: Wording,
    /// The written scenarios, then the declared variants.
    pub(crate) cases: Vec<Compiled>,
    /// Without the kinds that the suite accepts.
    pub(crate) warnings: Warnings,
    /// The languages that `--lang` did not choose.
    languages_left_out: Vec<String>,
    /// The wording was compiled for this `reply` and `protocol`. Flags can make them differ from `suite.yaml`.
    pub(crate) reply: Reply,
    pub(crate) protocol: Protocol,
    /// A linked list of the same sources compiled for other presentations, filled by [`Suite::presented`].
    presented_otherwise: OnceLock<Box<Suite>>,
}

impl Suite {
    /// Loads and checks a suite: a folder with a `suite.yaml`, or the name of an embedded one.
    pub fn load(suite: impl AsRef<Path>) -> Result<Suite> {
        Suite::load_as(suite.as_ref(), Presentation::default())
    }

    pub(crate) fn load_as(suite: &Path, presentation: Presentation) -> Result<Suite> {
        Suite::load_from(&Location::find(suite)?, presentation)
    }

    pub(crate) fn load_from(location: &Location, presentation: Presentation) -> Result<Suite> {
        load::load(location, Expectations::Held, presentation)
    }

    /// Here a failing `expect` is no error, so that its scenario can still be looked at.
    pub(crate) fn load_to_show(location: &Location, presentation: Presentation) -> Result<Suite> {
        load::load(location, Expectations::Ignored, presentation)
    }

    /// As [`Suite::load`], from the text of each file: `suite.yaml`, the `.scn` files, and `templates/en.yaml` and
    /// its like. Nothing is read from the disk.
    pub fn from_sources<N: Into<String>, T: Into<String>>(
        files: impl IntoIterator<Item = (N, T)>,
    ) -> Result<Suite> {
        let files = files.into_iter().map(|(name, text)| (name.into(), text.into()));
        Suite::load_from(&Location::in_memory(files.collect())?, Presentation::default())
    }

    /// The `name` in its `suite.yaml`.
    pub fn name(&self) -> &str {
        &self.files.settings.about.name
    }

    /// Its languages, in order.
    pub fn languages(&self) -> impl Iterator<Item = &str> {
        self.files.settings.about.languages.iter().map(String::as_str)
    }

    /// The names of its levels of difficulty, in order.
    pub fn levels(&self) -> impl Iterator<Item = &str> {
        self.files.settings.levels.iter().map(|level| level.name.as_str())
    }

    /// Writes the release to `out`, which must be absent, empty or an earlier release. A `.git`
    /// and its like stay as they are.
    ///
    /// A file of the earlier release that was edited is first copied to `.NAME.edited-N` beside
    /// `out`, and a warning on standard error says so.
    pub fn build(&self, out: impl AsRef<Path>) -> Result<Release> {
        for warning in self.build_with(None, Some(out.as_ref()))?.warnings {
            let _ = writeln!(io::stderr(), "{}", warning.render_as_warning(false));
        }
        Release::open(out)
    }

    /// `wording` is a file of published rows. With no `out`, every check runs and nothing is written.
    pub(crate) fn build_with(&self, wording: Option<&Path>, out: Option<&Path>) -> Result<WrittenRelease> {
        let given = wording.map(|path| GivenWording::read(path, self)).transpose()?;
        build::write_release(self, &self.cases, Recipe::Build, given.as_ref(), out)
    }

    /// Fresh items in one language. Fails, with the cause, if the first item cannot be drawn.
    pub fn dataset(&self, drawing: &Drawing, language: &str, split: Split) -> Result<Dataset<'_>> {
        Dataset::new(self, drawing, language, split)
    }

    /// What judges replies to its items.
    pub fn rules(&self) -> Rules {
        let mut rules = Rules::new(self.contract.clone());
        self.cases.iter().for_each(|one| rules.note_mistakes(&one.case.scenario));
        rules
    }

    /// The suite with another form of reply or delivery. Those change the preamble, so it is compiled again.
    pub(crate) fn presented(&self, presentation: Presentation) -> Result<&Suite> {
        let wanted = presentation.settle(&self.files.settings, &self.contract)?;
        let mut suite = self;
        while (suite.reply, suite.protocol) != wanted {
            suite = match suite.presented_otherwise.get() {
                Some(next) => next,
                None => {
                    let new = Suite::load_from(&Location::in_memory(self.files.texts())?, presentation)?;
                    suite.presented_otherwise.get_or_init(|| Box::new(new))
                }
            };
        }
        Ok(suite)
    }
}
