//! Streams generated scenarios into a release. The output does not depend on the number of threads.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use super::repeats::{Novelty, Seen};
use super::{Suite, run_and_word};
use crate::check::{Contract, Scenario};
use crate::diagnostic::{Diagnostic, Error, Result, Warnings, shorten, suggestion};
use crate::eval;
use crate::generate::{Dropped, Generator, Settings};
use crate::mistake::{Reading, catalogue};
use crate::release::{self, Batch, Encoder, Entry, Generated, Header, Options, Unwritten, Writer, Written};
use crate::turnstile::{Turnstile, locked, on_threads};
use crate::value::{json, same_answer};
use crate::wording::{Claim, Claims, Worder};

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

impl Shard {
    fn candidate(self, position: u64) -> u64 {
        position * self.of + self.index
    }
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
    /// For each scenario of the batch.
    notes: Vec<Notes>,
    dropped: Vec<Dropped>,
    unwritten: Unwritten,
    /// It ended the batch, and counts only if the scenarios before it are too few.
    fault: Option<Error>,
}

/// What the collector needs of a scenario besides its bytes.
struct Notes {
    /// Among this shard's candidates.
    position: u64,
    claims: Vec<Claim>,
    warnings: Warnings,
}

/// Refuses two candidates, by their positions, that have one prompt in a language and two answers.
type CompareAnswers<'a> = &'a (dyn Fn([u64; 2], usize) -> Result<()> + Sync);

/// What is done in order: repeats are dropped, and the rest is written.
struct Collector<'a> {
    writer: Writer<'a>,
    contract: &'a Contract,
    seen: Seen,
    claims: Claims,
    compare_answers: CompareAnswers<'a>,
    warnings: Warnings,
    wanted: u64,
    accepted: u64,
    /// The candidates that failed since the last was accepted. `None` is a repeat.
    failures: BTreeMap<Option<Dropped>, u64>,
    patience: u64,
    fault: Option<Error>,
}

impl Suite {
    /// `progress` hears how many scenarios are written so far.
    pub(crate) fn generate(
        &self,
        options: &GenerateOptions,
        out: &Path,
        progress: &(dyn Fn(u64) + Sync),
        warnings: &mut Warnings,
    ) -> Result<Written> {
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
        let compare_answers = |positions: [u64; 2], language: usize| {
            self.compare_answers(&generator, positions.map(|at| options.shard.candidate(at)), language)
        };
        let collector = Mutex::new(Collector {
            writer: Writer::create(&self.contract, &header, Some(out))?,
            contract: &self.contract,
            seen,
            claims: Claims::default(),
            compare_answers: &compare_answers,
            warnings: Warnings::default(),
            wanted: options.share(),
            accepted: 0,
            failures: BTreeMap::new(),
            patience: (PATIENCE_STEPS / *options.steps.end() as u64).max(200),
            fault: None,
        });
        let collect = |drawn: &mut Drawn| {
            let mut collector = locked(&collector);
            if let Err(fault) = collector.collect(drawn) {
                collector.fault.get_or_insert(fault);
            }
            progress(collector.accepted);
            collector.fault.is_none() && collector.accepted < collector.wanted
        };
        let write = |drawn: &mut Drawn| {
            let Err(fault) = std::mem::take(&mut drawn.unwritten).write(&drawn.batch) else { return true };
            locked(&collector).fault = Some(fault.into());
            false
        };
        let turnstile = Turnstile::new(4 * options.jobs);
        let threads = options.share().div_ceil(options.batch_size()).min(options.jobs as u64);
        on_threads(threads as usize, || {
            let mut draw = self.drawer(&generator, &header, options);
            let make = |batch: &mut _| {
                let ticket = turnstile.ticket();
                draw(ticket, batch);
                ticket
            };
            turnstile.work(make, collect, write);
        });
        *warnings = generator.surprises.warnings();
        let collector = collector.into_inner().unwrap_or_else(PoisonError::into_inner);
        warnings.extend(collector.warnings.after(&self.warnings));
        collector.fault.map_or_else(
            || {
                collector.writer.finish(
                    collector.accepted,
                    &crate::baseline::Tally::default()
                        .summary(&crate::baseline::Solvers::new(&self.contract)),
                )
            },
            Err,
        )
    }

    fn reading(&self, name: &str) -> Result<Reading<'_>, Diagnostic> {
        catalogue(&self.contract).find(|reading| reading.name() == name).ok_or_else(|| {
            let hint = suggestion(name, catalogue(&self.contract).map(Reading::name));
            Diagnostic::new(format!("the contract has no mistake `{name}`")).hint(hint)
        })
    }

    /// One prompt with two answers is never a mere repeat.
    fn compare_answers(&self, generator: &Generator, candidates: [u64; 2], language: usize) -> Result<()> {
        let contract = &self.contract;
        let [Ok(one), Ok(other)] = [generator.candidate(candidates[0])?, generator.candidate(candidates[1])?]
        else {
            return Ok(());
        };
        let answers = [eval::run(contract, &one)?.answer(), eval::run(contract, &other)?.answer()];
        let field_types = |scenario: &Scenario| -> Vec<String> {
            scenario.answer_type(contract).fields().iter().map(|field| field.ty.to_string()).collect()
        };
        let is_alike = field_types(&one) == field_types(&other);
        if is_alike && same_answer(one.answer_type(contract), &answers[0], &answers[1]) {
            return Ok(());
        }
        let describe = |scenario: &Scenario| {
            let steps: Vec<String> = scenario.steps.iter().map(|step| step.source_text(contract)).collect();
            let initial = json::to_string(&contract.shown, &scenario.shown(contract));
            let start = if one.initial == other.initial {
                String::new()
            } else {
                format!(" from `{}`", shorten(&initial, 100))
            };
            format!("`{}`{start}", shorten(&steps.join("; "), 140))
        };
        let language = &self.wording.languages[language];
        let message = format!(
            "{} and {} read alike in `{}`, and have different answers",
            describe(&one),
            describe(&other),
            language.name
        );
        let hint = "word each step so that it shows all its operands, and where it ends";
        Err(language.in_book(Diagnostic::new(message).hint(hint)).into())
    }

    /// One thread's way of filling the batch with a given number.
    fn drawer<'a>(
        &'a self,
        generator: &'a Generator,
        header: &'a Header,
        options: &GenerateOptions,
    ) -> impl FnMut(u64, &mut Drawn) {
        let mut worder = Worder::for_one_thread(&self.contract, &self.wording);
        let mut encoder = Encoder::new(&self.contract, header);
        let shard = options.shard;
        let mut draw = move |position: u64, drawn: &mut Drawn| -> Result<()> {
            match generator.candidate(shard.candidate(position))? {
                Ok(mut scenario) => {
                    scenario.name = release::generated_name(
                        &self.contract,
                        encoder.begin(&scenario),
                        &scenario,
                        &eval::run(&self.contract, &scenario)?.answer(),
                    );
                    let seeds = worder.seeds_of(&scenario);
                    let answer = run_and_word(&self.contract, &mut worder, &scenario, seeds)?.answer();
                    let texts = self.texts(&scenario, &worder.instructions);
                    encoder.finish(&mut drawn.batch, (&scenario, None), &answer, texts)?;
                    drawn.notes.push(Notes {
                        position,
                        claims: worder.take_claims(),
                        warnings: worder.take_warnings(),
                    });
                }
                Err(dropped) => drawn.dropped.push(dropped),
            }
            Ok(())
        };
        let size = options.batch_size();
        move |number, drawn| {
            drawn.batch.clear();
            drawn.notes.clear();
            let mut positions = number * size..(number + 1) * size;
            drawn.fault = positions.try_for_each(|at| draw(at, drawn)).err();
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

impl Collector<'_> {
    fn collect(&mut self, drawn: &mut Drawn) -> Result<()> {
        for dropped in drawn.dropped.drain(..) {
            *self.failures.entry(Some(dropped)).or_default() += 1;
        }
        let mut verdicts = Vec::with_capacity(drawn.notes.len());
        for (entry, notes) in drawn.batch.entries.iter().zip(drawn.notes.drain(..)) {
            let is_kept = self.accepted < self.wanted && self.admit(entry, notes)?;
            if is_kept {
                self.accepted += 1;
                self.failures.clear();
            } else {
                *self.failures.entry(None).or_default() += 1;
            }
            verdicts.push(is_kept);
        }
        let mut verdicts = verdicts.into_iter();
        drawn.unwritten = self.writer.append(&drawn.batch, |_| verdicts.next() == Some(true));
        // The last few of a small space take about as many draws as the space is large.
        let is_exhausted = self.failures.values().sum::<u64>() > self.patience + 10 * self.accepted;
        match drawn.fault.take() {
            _ if self.accepted == self.wanted => Ok(()),
            Some(fault) => Err(fault),
            None if is_exhausted => Err(self.exhausted().into()),
            None => Ok(()),
        }
    }

    /// Says whether the scenario is new.
    fn admit(&mut self, entry: &Entry, notes: Notes) -> Result<bool> {
        notes.claims.into_iter().try_for_each(|claim| self.claims.admit(self.contract, claim))?;
        self.warnings.extend(notes.warnings);
        match self.seen.admit(entry, notes.position) {
            Novelty::New => Ok(true),
            Novelty::Repeat => Ok(false),
            Novelty::SamePrompt { position, language } => {
                (self.compare_answers)([position, notes.position], language).map(|()| false)
            }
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
