//! Takes a suite from its files to a [`Suite`]. Each step goes on after an error, so that one run reports them all.

use std::sync::{Arc, OnceLock};

use super::case::{self, Compiled, base_of};
use super::{Presentation, Suite, characters, drawing, repeats, variants};
use crate::check::{Contract, Scenario, check_sources};
use crate::delivery::{self, Protocol};
use crate::diagnostic::{Error, Result, Warnings};
use crate::release::Case;
use crate::suite::{Location, Settings};
use crate::wording::{Seeds, Worder, Wording};
use crate::{eval, mistake};

/// Whether a scenario's `expect` must be right.
#[derive(Clone, Copy, PartialEq)]
pub enum Expectations {
    Held,
    Ignored,
}

pub fn load(location: &Location, expectations: Expectations, presentation: Presentation) -> Result<Suite> {
    let mut errors = Error::default();
    let Some(files) = location.read(&mut errors) else { return Err(errors) };
    let settings = &files.settings;

    let errors_before = errors.len();
    let Some((contract, scenarios)) = check_sources(&files.scenarios, settings.edition, &mut errors) else {
        return Err(errors);
    };
    check_names_and_pools(&contract, &mut errors);
    check_settings(&contract, settings, &mut errors);
    let are_sources_sound = errors.len() == errors_before;

    let Some((reply, protocol)) = errors.keep(presentation.settle(settings, &contract)) else {
        return Err(errors);
    };
    let wording = errors.keep(Wording::new(&contract, &files.books, settings.seed, reply, protocol));

    let scenario_count = scenarios.len();
    let mut compiler = CaseCompiler::new(&contract, wording.as_ref(), &mut errors);
    compiler.add_written(scenarios, expectations);
    let are_all_there = are_sources_sound && compiler.cases.len() == scenario_count;
    compiler.add_declared_variants(settings, are_all_there);
    let (cases, mut warnings) = compiler.finish();

    let Some(wording) = wording else { return Err(errors) };
    wording.try_samples(&contract, &mut errors, &mut warnings);
    add_suite_warnings(&contract, &wording, &cases, protocol, &mut warnings);
    let warnings = warnings.without(&settings.accepted_warnings);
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

/// The checks of a contract that need a later stage than `check`.
fn check_names_and_pools(contract: &Contract, errors: &mut Error) {
    errors.keep(mistake::check_names(contract));
    errors.keep(characters::check_names(contract));
    for pool in &contract.generate.pools {
        errors.keep(eval::pool_values(contract, pool));
    }
}

/// Checks the parts of `suite.yaml` that name something in the contract.
fn check_settings(contract: &Contract, settings: &Settings, errors: &mut Error) {
    for (thinning, node) in &settings.thin {
        if let Err(problem) = thinning.check(contract) {
            node.report(problem, errors);
        }
    }
    drawing::check_levels(contract, &settings.levels, errors);
}

/// The warnings that can be found only once every case is compiled.
fn add_suite_warnings(
    contract: &Contract,
    wording: &Wording,
    cases: &[Compiled],
    protocol: Protocol,
    warnings: &mut Warnings,
) {
    let scenarios: Vec<&Scenario> = cases.iter().map(|one| &one.case.scenario).collect();
    warnings.extend(wording.warnings(contract, &scenarios));
    warnings.extend(delivery::warnings(contract, &wording.questions(contract), &scenarios, protocol));
    warnings.extend(characters::look_alike_warnings(contract, cases));
    warnings.extend(repeats::among_written(contract, cases));
}

/// Words and runs a suite's own scenarios, one after another.
struct CaseCompiler<'a, 'e> {
    contract: &'a Contract,
    /// `None` where the phrasebooks have errors. The scenarios still run, to find theirs.
    worder: Option<Worder<'a>>,
    cases: Vec<Compiled>,
    errors: &'e mut Error,
}

impl<'a, 'e> CaseCompiler<'a, 'e> {
    fn new(contract: &'a Contract, wording: Option<&'a Wording>, errors: &'e mut Error) -> Self {
        let worder = wording.map(|wording| Worder::new(contract, wording));
        CaseCompiler { contract, worder, cases: Vec::new(), errors }
    }

    fn add_written(&mut self, scenarios: Vec<Scenario>, expectations: Expectations) {
        for mut scenario in scenarios {
            if self.errors.is_full() {
                break;
            }
            if let Some(worder) = &self.worder {
                self.errors.keep(worder.wording.settle_theme(&mut scenario));
            }
            self.add(Case { scenario, origin: None }, expectations);
        }
    }

    /// `are_all_there` says that no written scenario was lost to an error.
    fn add_declared_variants(&mut self, settings: &Settings, are_all_there: bool) {
        let wording = self.worder.as_ref().map(|worder| worder.wording);
        let declared =
            variants::declared(self.contract, wording, settings, &self.cases, are_all_there, self.errors);
        for case in declared {
            self.add(case, Expectations::Held);
        }
    }

    /// The case is run even if its wording fails, so that neither fault hides the other.
    fn add(&mut self, case: Case, expectations: Expectations) {
        let (instructions, turns) = self.word(&case);
        let scenario = &case.scenario;
        let Some(run) = self.errors.keep(eval::run(self.contract, scenario)) else { return };
        let answer = run.answer();
        if expectations == Expectations::Held {
            self.errors.keep(eval::check_expectations(self.contract, scenario, &answer));
            self.errors.keep(mistake::check_own(scenario, &run));
        }
        self.cases.push(Compiled { instructions, turns, ..Compiled::unworded(self.contract, case, answer) });
    }

    /// The instruction and the user messages in each language. It goes on after a step that cannot be worded.
    fn word(&mut self, case: &Case) -> (Vec<String>, Vec<Vec<String>>) {
        let Some(worder) = &mut self.worder else { return (Vec::new(), Vec::new()) };
        let seeds = Seeds::Given(worder.seeds_of(base_of(case, &self.cases)));
        let mut is_worded = true;
        // This fails only on a full list of errors, or on a step that cannot run, which `add` reports.
        let ended = case::word(worder, &case.scenario, seeds, &mut |_, _, outcome| {
            if let Err(fault) = outcome {
                is_worded = false;
                self.errors.push_unless_placed(fault);
            }
            if self.errors.is_full() { Err(Error::default()) } else { Ok(()) }
        });
        let turns =
            if is_worded && ended.is_ok() { case::user_messages(worder, &case.scenario) } else { Vec::new() };
        (worder.instructions.clone(), turns)
    }

    /// The cases, and the warnings about the contract and their wording.
    fn finish(mut self) -> (Vec<Compiled>, Warnings) {
        let mut warnings = self.contract.warnings.clone();
        warnings.extend(self.worder.as_mut().map(Worder::take_warnings).unwrap_or_default());
        (self.cases, warnings)
    }
}
