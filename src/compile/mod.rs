//! The pipeline that written, varied and generated scenarios all go through: run, word, encode.

mod build;
mod characters;
mod effects;
mod generate;
mod given;
mod languages;
mod passages;
mod repeats;
mod show;
mod variants;

use std::path::Path;

pub use generate::{GenerateOptions, Shard};
pub use show::Shown;
pub use variants::VaryOptions;

use crate::check::{Contract, Scenario, check_sources};
use crate::diagnostic::{Diagnostic, Error, Result, Warnings};
use crate::eval::{self, Machine};
use crate::release::{Case, Header, Layout, Loading, Options, Text, holds_date, state_in_prompt};
use crate::suite::{Files, Location};
use crate::value::{Value, json};
use crate::wording::{Worder, Wording};
use crate::{mistake, problem};

/// A suite that has passed its checks: every scenario has its answer and its wording.
pub struct Suite {
    pub(crate) location: Location,
    pub(crate) files: Files,
    pub(crate) contract: Contract,
    pub(crate) wording: Wording,
    /// The written scenarios, then the declared variants.
    pub(crate) cases: Vec<Compiled>,
    /// Without the kinds that the suite accepts.
    pub(crate) warnings: Warnings,
    /// Those that `--lang` did not choose.
    languages_left_out: Vec<String>,
}

#[derive(Clone)]
pub struct Compiled {
    pub case: Case,
    pub answer: Value,
    /// In each language.
    pub instructions: Vec<String>,
}

impl Compiled {
    fn fingerprint(&self, contract: &Contract) -> u64 {
        problem::fingerprint(contract, &self.case.scenario, &self.answer)
    }
}

impl Suite {
    /// Loads and checks a suite: a folder with a `suite.yaml`, or the name of an embedded one.
    pub fn load(suite: impl AsRef<Path>) -> Result<Suite> {
        Suite::load_from(&Location::find(suite.as_ref())?, true)
    }

    /// The `name` in its `suite.yaml`.
    pub fn name(&self) -> &str {
        &self.files.settings.about.name
    }

    /// Without `holds_expectations`, a suite whose `expect` fails can still be looked at.
    pub(crate) fn load_from(location: &Location, holds_expectations: bool) -> Result<Suite> {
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
        let are_all_read = errors.len() == errors_before;
        let wording = errors.keep(Wording::new(&contract, &files.books, files.settings.seed));
        let mut worder = wording.as_ref().map(|wording| Worder::new(&contract, wording));
        let mut cases = Vec::new();
        let count = scenarios.len();
        for scenario in scenarios {
            if errors.is_full() {
                break;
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
                warnings.extend(characters::look_alike_warnings(&contract, &cases));
                warnings.extend(repeats::among_written(&contract, &cases));
                let warnings = warnings.without(&files.settings.accepted_warnings);
                errors.or_ok(Suite {
                    location: location.clone(),
                    files,
                    contract,
                    wording,
                    cases,
                    warnings,
                    languages_left_out: Vec::new(),
                })
            }
            None => Err(errors),
        }
    }

    pub(crate) fn texts<'a, 's, 'i>(
        &'a self,
        scenario: &'s Scenario,
        instructions: &'i [String],
    ) -> impl Iterator<Item = Text<'a, 'i>> + use<'a, 's, 'i> {
        let preambles = self.wording.languages.iter().map(|language| language.preamble(scenario));
        preambles.zip(instructions).map(|(preamble, instruction)| Text { preamble, instruction })
    }

    fn prompt(&self, scenario: &Scenario, language: usize, instruction: &str) -> Result<String, Diagnostic> {
        let language = &self.wording.languages[language];
        let initial = json::to_string(&self.contract.shown, &scenario.shown(&self.contract));
        let state = state_in_prompt(self.contract.edition, &initial);
        Ok(Layout::parse(&language.layout)?.prompt([language.preamble(scenario), &state, instruction]))
    }

    /// For a scenario that has run already, with its phrasings chosen by `seeds`. The wording is checked as a row's is.
    pub(crate) fn prompt_with_seeds(
        &self,
        scenario: &Scenario,
        seeds: Vec<u64>,
        language: usize,
    ) -> Result<String> {
        let mut worder = Worder::new(&self.contract, &self.wording);
        run_and_word(&self.contract, &mut worder, scenario, seeds)?;
        Ok(self.prompt(scenario, language, &worder.instructions[language])?)
    }

    fn header(
        &self,
        options: Options,
        mut questions: Vec<Option<usize>>,
        has_dates: bool,
    ) -> Result<Header, Diagnostic> {
        questions.sort_unstable();
        questions.dedup();
        let about = self.files.settings.about.clone();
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

/// For a varied or generated scenario, which has run once already.
///
/// The answer and the wording come from one pass, so that they cannot come from different steps.
fn run_and_word<'a>(
    contract: &'a Contract,
    worder: &mut Worder,
    scenario: &Scenario,
    seeds: Vec<u64>,
) -> Result<Machine<'a>> {
    let placed = |fault: Diagnostic| fault.or_at(scenario.span.as_ref());
    worder.begin_with_seeds(scenario, seeds).map_err(placed)?;
    let run = eval::replay_watched(contract, scenario, |step, machine| {
        Ok(worder.step(step, &machine.state, &scenario.initial)?)
    })?;
    worder.finish(scenario).map_err(placed)?;
    Ok(run)
}

/// A fault in the wording does not hide one in the answer, nor one step's another's.
fn compile_written(
    contract: &Contract,
    mut worder: Option<&mut Worder>,
    case: Case,
    earlier: &[Compiled],
    holds_expectations: bool,
    errors: &mut Error,
) -> Option<Compiled> {
    let scenario = &case.scenario;
    let mut word = |part: &dyn Fn(&mut Worder) -> Result<(), Diagnostic>| {
        if let Some(Err(fault)) = worder.as_mut().filter(|_| !errors.is_full()).map(|worder| part(worder)) {
            errors.push_unless_placed(fault.or_at(scenario.span.as_ref()));
        }
    };
    word(&|worder| worder.begin(scenario, base_of(&case, earlier)));
    let run = eval::run_watched(contract, scenario, |step, machine| {
        word(&|worder| worder.step(step, &machine.state, &scenario.initial));
        Ok(())
    });
    word(&|worder| worder.finish(scenario));
    let run = errors.keep(run)?;
    let answer = run.answer();
    if holds_expectations {
        errors.keep(eval::check_expectations(contract, scenario, &answer));
        errors.keep(mistake::check_own(scenario, &run));
    }
    Some(Compiled {
        case,
        answer,
        instructions: worder.map(|worder| worder.instructions.clone()).unwrap_or_default(),
    })
}
