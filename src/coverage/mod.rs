//! What a set of scenarios tests: the shortcuts that pass it, and the rules and mistakes that it leaves alone.

mod examine;
mod exercised;
mod report;
mod text;

use foldhash::HashSet;

pub use report::Report;

use crate::baseline::{self, Solvers, Tally, steps_that_matter};
use crate::check::{Contract, Scenario};
use crate::delivery::Protocol;
use crate::diagnostic::{Diagnostic, Result};
use crate::mutant::Mutants;
use crate::release::{PairLines, Release};
use crate::reply;
use crate::turnstile::map_on_threads;
use crate::value::Value;
use examine::{Examined, examine};
use exercised::Exercised;
use report::{Covered, MATRIX_ROWS, MutantReport, StepsThatMatter};

/// A release is taken in rounds of a fixed size, so that no figure depends on the number of threads.
const BATCH_SCENARIOS: usize = 32;
const ROUND_BATCHES: usize = 32;

#[derive(Clone, Copy)]
pub struct CoverageOptions {
    pub threads: usize,
    /// Whether to keep a line for each scenario even where there are too many for a matrix.
    pub lists_every_scenario: bool,
}

/// A scenario, with the whole answers that its prompt offers as options, if any.
pub type Offered<'a> = (&'a Scenario, &'a [Value]);

struct Coverage<'a> {
    options: CoverageOptions,
    protocol: Protocol,
    solvers: Solvers<'a>,
    tally: Tally,
    fingerprints: HashSet<u64>,
    steps: StepsThatMatter,
    mutants: Mutants,
    exercised: Exercised<'a>,
    scenarios: Vec<Covered>,
}

pub fn of_scenarios<'a>(
    contract: &'a Contract,
    scenarios: &[Offered],
    protocol: Protocol,
    options: CoverageOptions,
) -> Result<Report<'a>> {
    let mut coverage = Coverage::new(contract, protocol, options);
    scenarios.chunks(BATCH_SCENARIOS * ROUND_BATCHES).try_for_each(|round| coverage.add(round))?;
    Ok(coverage.finish())
}

pub fn of_release(release: &Release, options: CoverageOptions) -> Result<Report<'_>> {
    let mut coverage = Coverage::new(&release.contract, release.manifest.protocol, options);
    let mut reader = release.pair_reader()?;
    let mut batches: Vec<PairLines> = (0..ROUND_BATCHES).map(|_| PairLines::default()).collect();
    loop {
        batches.iter_mut().try_for_each(|lines| reader.read(BATCH_SCENARIOS, lines))?;
        if batches[0].is_empty() {
            return Ok(coverage.finish());
        }
        let parse = |lines: &PairLines| -> Result<Vec<_>, Diagnostic> {
            lines.pairs(release).map(|pair| pair.map(|pair| (pair.case.scenario, pair.options))).collect()
        };
        let parsed = map_on_threads(options.threads, &batches, parse);
        let parsed = parsed.into_iter().collect::<Result<Vec<_>, _>>()?;
        let offered = parsed
            .iter()
            .flatten()
            .map(|(scenario, options)| (scenario, reply::Options::listed(options.as_ref())));
        coverage.add(&offered.collect::<Vec<_>>())?;
    }
}

impl<'a> Coverage<'a> {
    fn new(contract: &'a Contract, protocol: Protocol, options: CoverageOptions) -> Self {
        Coverage {
            options,
            protocol,
            solvers: Solvers::new(contract),
            tally: Tally::default(),
            fingerprints: HashSet::default(),
            steps: StepsThatMatter::default(),
            mutants: Mutants::of(contract),
            exercised: Exercised::new(contract),
            scenarios: Vec::new(),
        }
    }

    fn add(&mut self, scenarios: &[Offered]) -> Result<()> {
        let threads = self.options.threads;
        let examined = map_on_threads(threads, scenarios, |(scenario, options)| {
            examine(&self.solvers, scenario, options, self.protocol)
        });
        let examined = examined.into_iter().collect::<Result<Vec<Examined>>>()?;
        let answered: Vec<(&Scenario, &Value)> =
            scenarios.iter().zip(&examined).map(|((scenario, _), one)| (*scenario, &one.answer)).collect();
        self.mutants.kill_within_budget(&answered, threads);
        self.delete_steps(&answered);
        for ((scenario, _), examined) in scenarios.iter().zip(examined) {
            self.exercised.add(scenario, &examined);
            self.fingerprints.insert(examined.fingerprint);
            self.tally.add(self.solvers.contract, examined.attempt);
            if self.options.lists_every_scenario || self.scenarios.len() < MATRIX_ROWS {
                self.scenarios.push(Covered {
                    pair_id: scenario.name.clone(),
                    family: scenario.family.clone(),
                    exposes: examined.exposes,
                });
            }
        }
        Ok(())
    }

    /// Counts the steps whose deletion changes the answer. That takes a run for each step, so it is done for the
    /// first scenarios only.
    fn delete_steps(&mut self, answered: &[(&Scenario, &Value)]) {
        let wanted = (baseline::SAMPLE - self.steps.scenarios) as usize;
        let sample = &answered[..wanted.min(answered.len())];
        let counts = map_on_threads(self.options.threads, sample, |(scenario, answer)| {
            steps_that_matter(self.solvers.contract, scenario, answer)
        });
        counts.into_iter().for_each(|(matter, tried)| self.steps.add(matter, tried));
    }

    fn finish(self) -> Report<'a> {
        Report {
            deliver: self.protocol.deliver,
            scenarios: self.scenarios,
            exercised: self.exercised.finish(),
            total: self.tally.total(),
            distinct: self.fingerprints.len() as u64,
            summary: self.tally.summary(&self.solvers),
            steps_that_matter: self.steps,
            mutants: MutantReport::new(self.solvers.contract, &self.mutants),
        }
    }
}
