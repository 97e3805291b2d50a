//! The pipeline that written, varied and generated scenarios all go through: run, word, encode.

mod build;
mod case;
mod characters;
mod dataset;
mod drawing;
mod effects;
mod generate;
mod given;
mod languages;
mod passages;
mod posing;
mod repeats;
mod show;
mod variants;

use std::path::Path;
use std::sync::{Arc, OnceLock};

pub use dataset::Dataset;
pub use drawing::Drawing;
pub use generate::{GenerateOptions, Shard};
pub use posing::{Posed, Poser};
pub use show::Shown;
pub use variants::VaryOptions;

use crate::check::{Contract, Scenario, check_sources};
use crate::diagnostic::{Diagnostic, Error, Result, Warnings};
use crate::release::{Case, Header, Layout, Loading, Options, Text, holds_date, scoring_rule};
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
    /// Whether `--reply` has changed the form that `suite.yaml` names.
    overrides_reply: bool,
    /// The same sources under each other form of reply, once that has been asked for.
    in_other_forms: [OnceLock<Box<Suite>>; Reply::ALL.len()],
}

impl Suite {
    /// Loads and checks a suite: a folder with a `suite.yaml`, or the name of an embedded one.
    pub fn load(suite: impl AsRef<Path>) -> Result<Suite> {
        Suite::load_as(suite.as_ref(), None)
    }

    /// With this form of reply, if any, in place of the suite's own.
    pub(crate) fn load_as(suite: &Path, reply: Option<Reply>) -> Result<Suite> {
        Suite::load_from(&Location::find(suite)?, true, reply)
    }

    /// As [`Suite::load`], from the text of each file: `suite.yaml`, the `.scn` files, and `templates/en.yaml` and
    /// its like. Nothing is read from the disk.
    pub fn from_sources<N: Into<String>, T: Into<String>>(
        files: impl IntoIterator<Item = (N, T)>,
    ) -> Result<Suite> {
        let files = files.into_iter().map(|(name, text)| (name.into(), text.into()));
        Suite::load_from(&Location::in_memory(files.collect())?, true, None)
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
        self.files.settings.reply
    }

    /// The rules of a prompt differ with the form of reply, so the suite is compiled again, from the same texts.
    pub(crate) fn replying(&self, reply: Option<Reply>) -> Result<&Suite> {
        let Some(reply) = reply.filter(|reply| *reply != self.reply()) else { return Ok(self) };
        let kept = &self.in_other_forms[reply as usize];
        if let Some(suite) = kept.get() {
            return Ok(suite);
        }
        let suite = Suite::load_from(&Location::in_memory(self.files.texts())?, true, Some(reply))?;
        Ok(kept.get_or_init(|| Box::new(suite)))
    }

    /// Without `holds_expectations`, a suite whose `expect` fails can still be looked at.
    pub(crate) fn load_from(
        location: &Location,
        holds_expectations: bool,
        reply: Option<Reply>,
    ) -> Result<Suite> {
        let mut errors = Error::default();
        let Some(mut files) = location.read(&mut errors) else { return Err(errors) };
        let overrides_reply = reply.is_some_and(|reply| reply != files.settings.reply);
        files.settings.reply = reply.unwrap_or(files.settings.reply);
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
        let wording = errors.keep(Wording::new(
            &contract,
            &files.books,
            files.settings.seed,
            files.settings.reply,
            Default::default(),
        ));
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
                warnings.extend(crate::delivery::warnings(
                    &contract,
                    &wording.questions(&contract),
                    &written,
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
                    overrides_reply,
                    in_other_forms: Default::default(),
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
    ) -> impl Iterator<Item = Text<'a, 'i>> + use<'a, 's, 'i> {
        let preambles = self.wording.languages.iter().map(|language| language.preamble(scenario));
        let texts =
            preambles.zip(instructions).map(|(preamble, instruction)| Text::new(preamble, instruction));
        texts.enumerate().map(|(at, text)| posed.text(at, text))
    }

    fn header(
        &self,
        options: Options,
        mut questions: Vec<Option<usize>>,
        has_dates: bool,
        poser: &Poser,
    ) -> Result<Header, Diagnostic> {
        questions.sort_unstable();
        questions.dedup();
        let mut about = self.files.settings.about.clone();
        about.scoring.rule = scoring_rule(self.reply()).into();
        let formats: Vec<String> =
            self.wording.languages.iter().map(|language| language.layout.clone()).collect();
        let has_csv = !matches!(&options, Options::Generate(generated) if !generated.csv);
        let has_dates = has_dates
            || holds_date(self.contract.span.text())
            || self.contract.generate.family_names().any(|name| holds_date(&format!("\"{name}")));
        Ok(Header {
            loading: Loading::choose(&self.contract, &about, &questions, has_dates, has_csv),
            layouts: formats.iter().map(|format| Layout::parse(format)).collect::<Result<_, _>>()?,
            sources: self.files.hashes(),
            frozen_name: self.files.frozen_name(),
            license_text: self.files.license.as_ref().map(|source| source.text.clone()),
            format: if self.reply().is_json() && !self.contract.needs_format_2() { 1 } else { 2 },
            reply: self.reply(),
            overrides_reply: self.overrides_reply,
            lexicons: poser.lexicons(),
            has_variants: false,
            omits_languages: !self.languages_left_out.is_empty(),
            about,
            options,
            formats,
            questions,
            has_csv,
        })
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
    if let Some(worder) = worder {
        let seeds = Seeds::Given(worder.seeds_of(base_of(&case, earlier)));
        // What ends this early is a full list of errors, or a step that the run below reports.
        let _ = case::word(worder, scenario, seeds, &mut |_, _, outcome| {
            outcome.unwrap_or_else(|fault| errors.push_unless_placed(fault));
            if errors.is_full() { Err(Error::default()) } else { Ok(()) }
        });
        instructions = worder.instructions.clone();
    }
    let run = errors.keep(eval::run(contract, scenario))?;
    let answer = run.answer();
    if holds_expectations {
        errors.keep(eval::check_expectations(contract, scenario, &answer));
        errors.keep(mistake::check_own(scenario, &run));
    }
    Some(Compiled { instructions, ..Compiled::unworded(contract, case, answer) })
}
