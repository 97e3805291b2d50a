//! Takes the worded scenarios in order, checks their texts against all earlier ones, and writes them.

use std::collections::BTreeMap;
use std::sync::atomic::Ordering;

use foldhash::{HashMap, HashSet};

use super::{Job, remarks};
use crate::baseline::{self, Attempt, Tally};
use crate::diagnostic::{Diagnostic, Error, Result, Warnings};
use crate::generate::Target;
use crate::release::{Batch, BatchEntry, ReleaseWriter, WrittenRelease};
use crate::wording::{Claim, Claims};

/// Stands for a candidate's position that does not fit in 32 bits.
const UNKNOWN: u32 = u32::MAX;

/// A batch that one thread has worded and encoded.
#[derive(Default)]
pub struct Worded {
    pub batch: Batch,
    /// For each scenario of the batch.
    pub notes: Vec<Notes>,
    /// What ended the batch early. It is an error only if more scenarios are still wanted.
    pub stop: Option<Stop>,
}

pub enum Stop {
    Fault(Error),
    /// No more scenarios can be found, for this reason.
    Exhausted(Diagnostic),
}

/// What the collector needs of a scenario besides its bytes.
pub struct Notes {
    /// Among this shard's candidates.
    pub position: u64,
    pub problem: u64,
    /// It is an excluded problem under other names.
    pub leaks: bool,
    pub is_relevant: bool,
    pub target: Option<Target>,
    pub attempt: Option<Attempt>,
    pub claims: Vec<Claim>,
    pub warnings: Warnings,
}

pub struct Collector<'a> {
    job: &'a Job<'a>,
    writer: ReleaseWriter<'a>,
    /// Each prompt's hash, in halves so that an entry takes 12 bytes, with the position of its candidate.
    prompts: HashMap<[u32; 2], u32>,
    claims: Claims,
    /// The fingerprints so far. They are kept only where a problem may come again under other names.
    problems: HashSet<u64>,
    /// The scenarios that are an excluded one under other names.
    leaks: u64,
    irrelevant: u64,
    by_target: BTreeMap<Target, u64>,
    baselines: Tally,
    warnings: Warnings,
    pub accepted: u64,
    fault: Option<Error>,
}

fn halves(hash: u64) -> [u32; 2] {
    [(hash >> 32) as u32, hash as u32]
}

impl<'a> Collector<'a> {
    pub fn new(job: &'a Job<'a>, writer: ReleaseWriter<'a>) -> Self {
        let scenarios = job.options.room_to_reserve();
        Collector {
            job,
            writer,
            prompts: HashMap::with_capacity_and_hasher(
                scenarios * job.header.layouts.len(),
                Default::default(),
            ),
            claims: Claims::default(),
            problems: HashSet::with_capacity_and_hasher(
                if job.is_distinct { 0 } else { scenarios },
                Default::default(),
            ),
            leaks: 0,
            irrelevant: 0,
            by_target: BTreeMap::new(),
            baselines: Tally::default(),
            warnings: Warnings::default(),
            accepted: 0,
            fault: None,
        }
    }

    /// Writes the batch, and says whether more scenarios are wanted.
    pub fn collect(&mut self, worded: &mut Worded) -> bool {
        if let Err(fault) = self.try_collect(worded) {
            self.fault.get_or_insert(fault);
        }
        self.fault.is_none() && self.accepted < self.job.options.share()
    }

    fn try_collect(&mut self, worded: &mut Worded) -> Result<()> {
        let wanted = self.job.options.share();
        let mut verdicts = Vec::with_capacity(worded.notes.len());
        for (entry, notes) in worded.batch.entries.iter().zip(worded.notes.drain(..)) {
            verdicts.push(self.accepted < wanted && self.admit(entry, notes)?);
        }
        let mut verdicts = verdicts.into_iter();
        self.writer.append(&worded.batch, |_| verdicts.next() == Some(true))?;
        match worded.stop.take().filter(|_| self.accepted < wanted) {
            None => Ok(()),
            Some(Stop::Fault(fault)) => Err(fault),
            Some(Stop::Exhausted(cause)) => {
                let message =
                    format!("found only {} of {wanted} scenarios: {}", self.accepted, cause.message);
                Err(Diagnostic { message, ..cause }.into())
            }
        }
    }

    /// Says whether the scenario's prompts are new.
    fn admit(&mut self, entry: &BatchEntry, notes: Notes) -> Result<bool> {
        let job = self.job;
        let contract = &job.suite.contract;
        notes.claims.into_iter().try_for_each(|claim| self.claims.admit(contract, claim))?;
        self.warnings.extend(notes.warnings);
        let earlier =
            |(language, prompt): (usize, &u64)| Some((*self.prompts.get(&halves(*prompt))?, language));
        match entry.prompts.iter().enumerate().filter_map(earlier).min() {
            Some((UNKNOWN, _)) => return Ok(false),
            Some((position, language)) => {
                return job.compare_answers([position.into(), notes.position], language).map(|()| false);
            }
            None if entry.prompts.iter().any(|prompt| job.excluded.has_prompt(*prompt)) => return Ok(false),
            None => {}
        }
        let position = notes.position.try_into().unwrap_or(UNKNOWN);
        self.prompts.extend(entry.prompts.iter().map(|prompt| (halves(*prompt), position)));
        if !job.is_distinct {
            self.problems.insert(notes.problem);
            self.leaks += u64::from(notes.leaks);
        }
        self.irrelevant += u64::from(!notes.is_relevant);
        if let Some(target) = notes.target {
            *self.by_target.entry(target).or_default() += 1;
        }
        match notes.attempt.filter(|_| self.accepted < baseline::SAMPLE) {
            Some(attempt) => self.baselines.add(contract, attempt),
            None => job.has_sample.store(true, Ordering::Relaxed),
        }
        self.accepted += 1;
        Ok(true)
    }

    pub fn finish(self, warnings: &mut Warnings) -> Result<WrittenRelease> {
        let job = self.job;
        warnings.extend(self.warnings.after(&job.suite.warnings));
        if let Some(fault) = self.fault {
            return Err(fault);
        }
        let problems = if job.is_distinct { self.accepted } else { self.problems.len() as u64 };
        let baselines = self.baselines.summary(&job.solvers);
        remarks::on_repeats(self.accepted, problems, self.leaks, warnings);
        remarks::on_relevance(self.irrelevant, warnings);
        remarks::on_skew(job.generator, &self.by_target, &baselines, warnings);
        self.writer.finish(problems, baselines)
    }
}
