//! Streams generated scenarios into a release. The output does not depend on the number of threads.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use foldhash::HashSet;

use super::turnstile::Turnstile;
use super::{Suite, run_and_word};
use crate::diagnostic::{Diagnostic, Error, Result, Warnings, suggestion};
use crate::generate::{Dropped, Generator, Settings};
use crate::limits::STACK_BYTES;
use crate::mistake::{Reading, catalogue};
use crate::release::{
    self, Batch, Encoder, Entry, Generated, Header, Manifest, Options, Release, Unwritten, Writer,
};
use crate::wording::Worder;

/// A batch of about this many steps stays in a core's cache until it is written.
const BATCH_STEPS: usize = 256;
/// How many steps are drawn in vain before a space is taken to be empty.
const PATIENCE_STEPS: u64 = 400_000;

pub struct GenerateOptions {
    /// Of all shards together.
    pub count: u64,
    pub steps: RangeInclusive<usize>,
    pub seed: u128,
    pub is_private: bool,
    pub relevant: usize,
    pub expose: Vec<String>,
    pub exclude: Vec<PathBuf>,
    pub shard: Shard,
    pub split: Option<String>,
    pub csv: bool,
    pub jobs: usize,
}

/// Takes the candidates whose number leaves `index` when divided by `of`.
#[derive(Clone, Copy)]
pub struct Shard {
    pub index: u64,
    pub of: u64,
}

impl GenerateOptions {
    fn batch_size(&self) -> u64 {
        ((BATCH_STEPS / self.steps.end()) as u64).min(self.share()).max(1)
    }

    /// This shard's part of the count.
    pub fn share(&self) -> u64 {
        self.count / self.shard.of + u64::from(self.shard.index < self.count % self.shard.of)
    }
}

/// What a thread hands in.
#[derive(Default)]
struct Drawn {
    batch: Batch,
    dropped: Vec<Dropped>,
    unwritten: Unwritten,
    /// It ended the batch, and counts only if the scenarios before it are too few.
    fault: Option<Error>,
}

/// What is done in order: repeats are dropped, and the rest is written.
struct Collector<'a> {
    writer: Writer<'a>,
    seen: Seen,
    wanted: u64,
    accepted: u64,
    /// The candidates that failed since the last was accepted. `None` is a repeat.
    failures: BTreeMap<Option<Dropped>, u64>,
    patience: u64,
    fault: Option<Error>,
}

#[derive(Default)]
struct Seen {
    contents: HashSet<u64>,
    prompts: HashSet<u64>,
}

impl Suite {
    /// `progress` hears how many scenarios are written so far.
    pub(crate) fn generate(
        &self,
        options: &GenerateOptions,
        out: &Path,
        progress: &(dyn Fn(u64) + Sync),
        warnings: &mut Warnings,
    ) -> Result<Manifest> {
        let settings = Settings {
            seed: options.seed,
            steps: options.steps.clone(),
            relevant: options.relevant,
            expose: options.expose.iter().map(|name| self.reading(name)).collect::<Result<_, _>>()?,
            questions: self.wording.questions(&self.contract),
        };
        let generator = Generator::new(&self.contract, settings)?;
        let mut seen = Seen::default();
        let excluded = options.exclude.iter().map(|folder| seen.exclude(folder)).collect::<Result<_>>()?;
        let mut header = self.header(recorded(options, excluded), generator.questions(), false)?;
        header.about.split = options.split.clone().unwrap_or(header.about.split);
        let collector = Mutex::new(Collector {
            writer: Writer::create(&self.contract, &header, Some(out))?,
            seen,
            wanted: options.share(),
            accepted: 0,
            failures: BTreeMap::new(),
            patience: (PATIENCE_STEPS / *options.steps.end() as u64).max(200),
            fault: None,
        });
        let collect = |drawn: &mut Drawn| {
            let mut collector = collector.lock().unwrap_or_else(PoisonError::into_inner);
            if let Err(fault) = collector.collect(drawn) {
                collector.fault.get_or_insert(fault);
            }
            progress(collector.accepted);
            collector.fault.is_none() && collector.accepted < collector.wanted
        };
        let write = |drawn: &mut Drawn| {
            let Err(fault) = std::mem::take(&mut drawn.unwritten).write(&drawn.batch) else { return true };
            collector.lock().unwrap_or_else(PoisonError::into_inner).fault = Some(fault.into());
            false
        };
        let turnstile = Turnstile::new(2 * options.jobs);
        let work = || turnstile.work(self.drawer(&generator, &header, options), collect, write);
        std::thread::scope(|scope| {
            for _ in 1..options.share().div_ceil(options.batch_size()).min(options.jobs as u64) {
                // Where a thread cannot be had, the others do its part.
                let _ = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
            }
            work();
        });
        *warnings = generator.surprises.warnings();
        let collector = collector.into_inner().unwrap_or_else(PoisonError::into_inner);
        collector.fault.map_or_else(|| collector.writer.finish(), Err)
    }

    fn reading(&self, name: &str) -> Result<Reading<'_>, Diagnostic> {
        catalogue(&self.contract).find(|reading| reading.name() == name).ok_or_else(|| {
            let hint = suggestion(name, catalogue(&self.contract).map(Reading::name));
            Diagnostic::new(format!("the contract has no mistake `{name}`")).hint(hint)
        })
    }

    /// One thread's way of filling the batch with a given number.
    fn drawer<'a>(
        &'a self,
        generator: &'a Generator,
        header: &'a Header,
        options: &GenerateOptions,
    ) -> impl FnMut(u64, &mut Drawn) {
        let (mut worder, mut encoder) =
            (Worder::new(&self.contract, &self.wording), Encoder::new(&self.contract, header));
        let mut draw = move |index: u64, drawn: &mut Drawn| -> Result<()> {
            match generator.candidate(index)? {
                Ok(mut scenario) => {
                    scenario.name = release::generated_name(encoder.begin(&scenario));
                    let answer =
                        run_and_word(&self.contract, &mut worder, &scenario, &scenario.name)?.answer();
                    let texts = self.texts(&scenario, &worder.instructions);
                    encoder.finish(&mut drawn.batch, (&scenario, None), &answer, texts)?;
                }
                Err(dropped) => drawn.dropped.push(dropped),
            }
            Ok(())
        };
        let (size, shard) = (options.batch_size(), options.shard);
        move |number, drawn| {
            drawn.batch.clear();
            let mut positions = number * size..(number + 1) * size;
            drawn.fault = positions.try_for_each(|at| draw(at * shard.of + shard.index, drawn)).err();
        }
    }
}

fn recorded(options: &GenerateOptions, exclude: Vec<String>) -> Options {
    let (fewest, most, Shard { index, of }) = (options.steps.start(), options.steps.end(), options.shard);
    Options::Generate(Generated {
        count: options.count,
        steps: if fewest == most { most.to_string() } else { format!("{fewest}..{most}") },
        seed: (!options.is_private).then(|| options.seed.to_string()),
        relevant: options.relevant,
        expose: options.expose.clone(),
        exclude,
        shard: (of > 1).then(|| format!("{index}/{of}")),
        csv: options.csv,
    })
}

impl Seen {
    /// Gives the hash by which the manifest names the release.
    fn exclude(&mut self, folder: &Path) -> Result<String> {
        let release = Release::open_intact(folder)?;
        release.each_pair(|pair| {
            self.contents.insert(release::content_hash(&release.contract, &pair.case.scenario));
            self.prompts.extend(pair.rows.iter().map(|row| release::prompt_hash(&row.prompt)));
            Ok(())
        })?;
        Ok(release.manifest.files[release::CASES].sha256.clone())
    }

    fn admit(&mut self, entry: &Entry) -> bool {
        let is_new = !entry.prompts.iter().any(|prompt| self.prompts.contains(prompt))
            && self.contents.insert(entry.content);
        if is_new {
            self.prompts.extend(&entry.prompts);
        }
        is_new
    }
}

impl Collector<'_> {
    fn collect(&mut self, drawn: &mut Drawn) -> Result<()> {
        for dropped in drawn.dropped.drain(..) {
            *self.failures.entry(Some(dropped)).or_default() += 1;
        }
        drawn.unwritten = self.writer.append(&drawn.batch, |entry| {
            let is_kept = self.accepted < self.wanted && self.seen.admit(entry);
            if is_kept {
                self.accepted += 1;
                self.failures.clear();
            } else {
                *self.failures.entry(None).or_default() += 1;
            }
            is_kept
        });
        // The last few of a small space take about as many draws as the space is large.
        let is_exhausted = self.failures.values().sum::<u64>() > self.patience + 10 * self.accepted;
        match drawn.fault.take() {
            _ if self.accepted == self.wanted => Ok(()),
            Some(fault) => Err(fault),
            None if is_exhausted => Err(self.exhausted().into()),
            None => Ok(()),
        }
    }

    fn exhausted(&self) -> Diagnostic {
        let is_repeating = self.failures.contains_key(&None);
        let commonest = self.failures.iter().max_by_key(|(_, count)| **count).and_then(|(reason, _)| *reason);
        let (reason, hint) = match commonest.filter(|_| !is_repeating) {
            None => (
                "the space is too small, and new candidates only repeat earlier or excluded ones",
                "lower `--count`, raise `--steps`, or widen the pools of the contract's `generate` block",
            ),
            Some(Dropped::NoInitialState) => (
                "no drawn initial state keeps the invariants",
                "steer it with `initial { … }` in the `generate` block",
            ),
            Some(Dropped::NoStep) => (
                "candidates reach a state in which no step can be drawn",
                "add a move that always applies to the `generate` block, or lower `--steps` or `--relevant`",
            ),
            Some(Dropped::Idle) => (
                "doing nothing would pass the candidates",
                "raise `--steps`, or add moves that change the answer",
            ),
            Some(Dropped::NotExposed) => (
                "no more candidates expose the mistake",
                "raise `--steps`, or add a move that exposes it; `scenc show` says if the mistake cannot run",
            ),
        };
        Diagnostic::new(format!("found only {} of {} scenarios: {reason}", self.accepted, self.wanted))
            .hint(hint)
    }
}
