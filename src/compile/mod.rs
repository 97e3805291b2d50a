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
mod languages;
mod passages;
mod posing;
mod presentation;
mod repeats;
mod sending;
mod shots;
mod show;
mod transcript;
mod variants;

use std::path::Path;
use std::sync::{Arc, OnceLock};

pub use case::sentences;
pub use dataset::Dataset;
pub use drawing::Drawing;
pub use effects::Effect;
pub use generate::{GenerateOptions, Shard};
pub use posing::{Posed, Poser};
pub use presentation::Presentation;
pub use show::Shown;
pub use variants::VaryOptions;

use crate::check::{Contract, Scenario, check_sources};
use crate::delivery::{self, Protocol};
use crate::diagnostic::{Error, Result, Warnings};
use crate::release::{Case, RowText};
use crate::reply::Reply;
use crate::score::Rules;
use crate::suite::{Files, Location};
use crate::wording::{Seeds, Worder, Wording};
use crate::{eval, mistake};
use case::Compiled;
use posing::Turns;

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
    /// Those that `--lang` did not choose.
    languages_left_out: Vec<String>,
    /// These two are what its wording was compiled for, which flags may have changed from `suite.yaml`.
    reply: Reply,
    pub(crate) protocol: Protocol,
    /// The same sources presented in another way, once that has been asked for. It holds the next in its turn.
    presented_otherwise: OnceLock<Box<Suite>>,
}

impl Suite {
    /// Loads and checks a suite: a folder with a `suite.yaml`, or the name of an embedded one.
    pub fn load(suite: impl AsRef<Path>) -> Result<Suite> {
        Suite::load_as(suite.as_ref(), Presentation::default())
    }

    pub(crate) fn load_as(suite: &Path, presentation: Presentation) -> Result<Suite> {
        Suite::load_from(&Location::find(suite)?, true, presentation)
    }

    /// As [`Suite::load`], from the text of each file: `suite.yaml`, the `.scn` files, and `templates/en.yaml` and
    /// its like. Nothing is read from the disk.
    pub fn from_sources<N: Into<String>, T: Into<String>>(
        files: impl IntoIterator<Item = (N, T)>,
    ) -> Result<Suite> {
        let files = files.into_iter().map(|(name, text)| (name.into(), text.into()));
        Suite::load_from(&Location::in_memory(files.collect())?, true, Presentation::default())
    }

    /// The `name` in its `suite.yaml`.
    pub fn name(&self) -> &str {
        &self.files.settings.about.name
    }

    /// Its languages, in order.
    pub fn languages(&self) -> impl Iterator<Item = &str> {
        self.files.settings.about.languages.iter().map(String::as_str)
    }

    /// What judges replies to its items.
    pub fn rules(&self) -> Rules {
        let mut rules = Rules::new(self.contract.clone());
        self.cases.iter().for_each(|one| rules.note_mistakes(&one.case.scenario));
        rules
    }

    pub(crate) fn reply(&self) -> Reply {
        self.reply
    }

    /// The rules differ with the form of reply and the delivery, so the suite is compiled again, from the same texts.
    pub(crate) fn presented(&self, presentation: Presentation) -> Result<&Suite> {
        let wanted = presentation.settle(&self.files.settings, &self.contract)?;
        let mut suite = self;
        while (suite.reply, suite.protocol) != wanted {
            suite = match suite.presented_otherwise.get() {
                Some(next) => next,
                None => {
                    let new =
                        Suite::load_from(&Location::in_memory(self.files.texts())?, true, presentation)?;
                    suite.presented_otherwise.get_or_init(|| Box::new(new))
                }
            };
        }
        Ok(suite)
    }

    /// Without `holds_expectations`, a suite whose `expect` fails can still be looked at.
    pub(crate) fn load_from(
        location: &Location,
        holds_expectations: bool,
        presentation: Presentation,
    ) -> Result<Suite> {
        let mut errors = Error::default();
        let Some(files) = location.read(&mut errors) else { return Err(errors) };
        let errors_before = errors.len();
        let Some((contract, scenarios)) =
            check_sources(&files.scenarios, files.settings.edition, &mut errors)
        else {
            return Err(errors);
        };
        errors.keep(mistake::check_names(&contract));
        errors.keep(characters::check_names(&contract));
        for pool in &contract.generate.pools {
            errors.keep(eval::pool_values(&contract, pool));
        }
        for (thinning, node) in &files.settings.thin {
            if let Err(problem) = thinning.check(&contract) {
                node.report(problem, &mut errors);
            }
        }
        drawing::check_levels(&contract, &files.settings.levels, &mut errors);
        let are_all_read = errors.len() == errors_before;
        let Some((reply, protocol)) = errors.keep(presentation.settle(&files.settings, &contract)) else {
            return Err(errors);
        };
        let wording =
            errors.keep(Wording::new(&contract, &files.books, files.settings.seed, reply, protocol));
        let mut worder = wording.as_ref().map(|wording| Worder::new(&contract, wording));
        let mut cases = Vec::new();
        let count = scenarios.len();
        for mut scenario in scenarios {
            if errors.is_full() {
                break;
            }
            if let Some(wording) = &wording {
                errors.keep(wording.settle_theme(&mut scenario));
            }
            let case = Case { scenario, origin: None };
            cases.extend(compile_written(
                &contract,
                worder.as_mut(),
                case,
                &cases,
                holds_expectations,
                &mut errors,
            ));
        }
        let are_all_there = are_all_read && cases.len() == count;
        for case in variants::declared(
            &contract,
            wording.as_ref(),
            &files.settings,
            &cases,
            are_all_there,
            &mut errors,
        ) {
            cases.extend(compile_written(&contract, worder.as_mut(), case, &cases, true, &mut errors));
        }
        let mut warnings = contract.warnings.clone();
        warnings.extend(worder.as_mut().map(Worder::take_warnings).unwrap_or_default());
        drop(worder);
        match wording {
            Some(wording) => {
                wording.try_samples(&contract, &mut errors, &mut warnings);
                let written: Vec<&Scenario> = cases.iter().map(|one| &one.case.scenario).collect();
                warnings.extend(wording.warnings(&contract, &written));
                warnings.extend(delivery::warnings(
                    &contract,
                    &wording.questions(&contract),
                    &written,
                    protocol,
                ));
                warnings.extend(characters::look_alike_warnings(&contract, &cases));
                warnings.extend(repeats::among_written(&contract, &cases));
                let warnings = warnings.without(&files.settings.accepted_warnings);
                errors.or_ok(Suite {
                    location: location.clone(),
                    files,
                    contract: Arc::new(contract),
                    wording,
                    cases,
                    warnings,
                    languages_left_out: Vec::new(),
                    reply,
                    protocol,
                    presented_otherwise: OnceLock::new(),
                })
            }
            None => Err(errors),
        }
    }

    pub(crate) fn texts<'a, 's, 'i>(
        &'a self,
        scenario: &'s Scenario,
        instructions: &'i [String],
        posed: &'i Posed,
    ) -> impl Iterator<Item = RowText<'a, 'i>> + use<'a, 's, 'i> {
        let preambles = self.wording.languages.iter().map(|language| language.preamble(scenario));
        let texts =
            preambles.zip(instructions).map(|(preamble, instruction)| RowText::new(preamble, instruction));
        texts.enumerate().map(|(at, text)| posed.text(at, text))
    }
}

/// The scenario whose phrasings this case takes: its base among `cases`, or itself.
fn base_of<'c>(case: &'c Case, cases: &'c [Compiled]) -> &'c Scenario {
    let mut scenarios = cases.iter().map(|one| &one.case.scenario);
    let base =
        case.origin.as_ref().and_then(|origin| scenarios.find(|scenario| scenario.name == origin.base));
    base.unwrap_or(&case.scenario)
}

/// A fault in the wording does not hide one in the answer, nor one step's another's.
fn compile_written(
    contract: &Contract,
    worder: Option<&mut Worder>,
    case: Case,
    earlier: &[Compiled],
    holds_expectations: bool,
    errors: &mut Error,
) -> Option<Compiled> {
    let scenario = &case.scenario;
    let mut instructions = Vec::new();
    let mut turns = Vec::new();
    if let Some(worder) = worder {
        let mut is_worded = true;
        let seeds = Seeds::Given(worder.seeds_of(base_of(&case, earlier)));
        // What ends this early is a full list of errors, or a step that the run below reports.
        let ended = case::word(worder, scenario, seeds, &mut |_, _, outcome| {
            is_worded &= outcome.is_ok();
            outcome.unwrap_or_else(|fault| errors.push_unless_placed(fault));
            if errors.is_full() { Err(Error::default()) } else { Ok(()) }
        });
        instructions = worder.instructions.clone();
        if is_worded && ended.is_ok() {
            turns = case::user_messages(worder, scenario);
        }
    }
    let run = errors.keep(eval::run(contract, scenario))?;
    let answer = run.answer();
    if holds_expectations {
        errors.keep(eval::check_expectations(contract, scenario, &answer));
        errors.keep(mistake::check_own(scenario, &run));
    }
    Some(Compiled { instructions, turns, ..Compiled::unworded(contract, case, answer) })
}
