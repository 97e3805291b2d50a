//! Judges the responses to every scenario, on all cores, and hands the results over in the release's order.

use std::num::NonZero;
use std::path::Path;
use std::sync::Mutex;

use super::episode::Referee;
use super::judge::Judge;
use super::replay::{check_fit, replay};
use super::responses::Response;
use super::scope::ScoreScope;
use super::store::{RunReader, Store};
use super::verdict::Judgement;
use crate::baseline::{self, Attempt, Solvers};
use crate::check::Scenario;
use crate::delivery::Delivery;
use crate::diagnostic::{Diagnostic, Result};
use crate::problem;
use crate::release::{Case, PairLines, Row, WrittenPair, WrittenRow, chat_sha256, sha256};
use crate::reply::Options;
use crate::turnstile::{Turnstile, locked, on_threads};

/// Beyond this, threads only wait for the one that reads.
const MOST_THREADS: usize = 16;
const BATCH_SCENARIOS: u64 = 64;
/// Fewer scenarios make a batch where their responses are larger than this.
const BATCH_RESPONSE_BYTES: u64 = 1 << 20;

pub struct Stream<'a> {
    pub scope: ScoreScope<'a>,
    pub store: &'a Store,
    pub solvers: &'a Solvers<'a>,
}

pub struct JudgedPair {
    pub case: Case,
    /// The rows in the languages that are scored.
    pub rows: Vec<RowPlace>,
    /// The first run's rows in order, then the next run's. `None` where the response is missing.
    pub cells: Vec<Option<(Response, Judgement)>>,
    /// `None` where the release is known to repeat no problem.
    pub fingerprint: Option<u64>,
    /// How the baselines do, if it is among the first [`baseline::SAMPLE`].
    pub attempt: Option<Attempt>,
    /// In a conversation, its referee at the start of the episode.
    pub referee: Option<Referee>,
}

pub struct RowPlace {
    pub id: String,
    /// Its position among the rows of its [`PairLines`].
    pub at: usize,
}

#[derive(Default)]
struct JudgedBatch {
    lines: PairLines,
    /// How many scenarios of the release come before these.
    start: u64,
    judged: Vec<JudgedPair>,
    fault: Option<Diagnostic>,
}

impl Stream<'_> {
    /// Stops at the first fault in the release's order, whichever thread met it.
    pub fn each(
        &self,
        mut visit: impl FnMut(&PairLines, &mut JudgedPair) -> Result<()> + Send,
    ) -> Result<()> {
        let scenarios = self.scope.release.manifest.counts.pairs.max(1);
        let response_bytes = self.store.bytes.div_ceil(scenarios).max(1);
        let batch_size = (BATCH_RESPONSE_BYTES / response_bytes).clamp(1, BATCH_SCENARIOS);
        let cores = std::thread::available_parallelism().map_or(1, NonZero::get).min(MOST_THREADS);
        let threads = scenarios.div_ceil(batch_size).min(cores as u64) as usize;

        let reader = Mutex::new(self.scope.release.pair_reader()?);
        let turnstile = Turnstile::new(2 * threads);
        let mut outcome = Ok(());
        let collect = Mutex::new(|batch: &mut JudgedBatch| {
            let visited = batch.judged.iter_mut().try_for_each(|pair| visit(&batch.lines, pair));
            outcome = visited.and(batch.fault.take().map_or(Ok(()), |fault| Err(fault.into())));
            outcome.is_ok() && !batch.lines.is_empty()
        });
        on_threads(threads, || {
            let mut runs: Vec<RunReader> =
                (0..self.store.runs.len()).map(|run| self.store.reader(run)).collect();
            let make = |batch: &mut JudgedBatch| {
                // The ticket is taken under the reader's lock, so tickets go in the order of the lines.
                let mut reader = locked(&reader);
                let ticket = turnstile.ticket();
                batch.start = reader.scenarios_read();
                let read = reader.read(batch_size as usize, &mut batch.lines);
                drop(reader);
                batch.fault = read.and_then(|()| self.judge_batch(batch, &mut runs)).err();
                ticket
            };
            let collect = |batch: &mut JudgedBatch| locked(&collect)(batch);
            turnstile.work(make, collect, |batch| {
                batch.judged.clear();
                true
            });
        });
        outcome
    }

    fn judge_batch(&self, batch: &mut JudgedBatch, runs: &mut [RunReader]) -> Result<(), Diagnostic> {
        let mut first_row = 0;
        let release = self.scope.release;
        for (pair, position) in batch.lines.pairs(release).zip(batch.start..) {
            let pair = pair?;
            let scenario = &pair.case.scenario;
            let mut judge =
                Judge::of_pair(&release.contract, &pair, self.scope.reading).ok_or_else(|| {
                    release.damaged(&scenario.name, "it has no one answer that fits the contract")
                })?;
            let referee = self.referee(scenario)?;
            let decoded = |at: usize| batch.lines.row(first_row + at);
            let cells = self.judge_pair(&pair, &decoded, &mut judge, referee.as_ref(), runs)?;
            let has_tools = release.manifest.protocol.deliver == Delivery::Tools;
            let fingerprint = (!release.manifest.has_only_distinct_problems())
                .then(|| problem::fingerprint(&release.contract, scenario, judge.answer()));
            let attempt = (position < baseline::SAMPLE && !has_tools).then(|| {
                self.solvers.attempt(scenario, judge.answer(), Options::listed(pair.options.as_ref()))
            });
            let places = first_row..first_row + pair.rows.len();
            first_row = places.end;
            let rows = pair.rows.into_iter().zip(places).filter(|(row, _)| self.is_scored(row));
            let rows = rows.map(|(row, at)| RowPlace { id: row.id, at }).collect();
            batch.judged.push(JudgedPair { case: pair.case, rows, cells, fingerprint, attempt, referee });
        }
        Ok(())
    }

    fn is_scored(&self, row: &WrittenRow) -> bool {
        self.scope.language.is_none_or(|only| only == row.instruction_language)
    }

    /// `decoded` gives the row at a position in the pair.
    fn judge_pair(
        &self,
        pair: &WrittenPair,
        decoded: &dyn Fn(usize) -> Option<Row>,
        judge: &mut Judge,
        referee: Option<&Referee>,
        runs: &mut [RunReader],
    ) -> Result<Vec<Option<(Response, Judgement)>>, Diagnostic> {
        let release = self.scope.release;
        let damaged = |problem: &str| release.damaged(&pair.case.scenario.name, problem);
        let mut cells = Vec::with_capacity(runs.len() * pair.rows.len());
        for (run, reader) in self.store.runs.iter().zip(runs) {
            for (at, row) in pair.rows.iter().enumerate() {
                if !self.is_scored(row) {
                    reader.pass_over(&row.id);
                    continue;
                }
                let Some(response) = reader.take(&row.id)? else {
                    cells.push(None);
                    continue;
                };
                self.check_sent(&response, row, &|| decoded(at), &run.file)?;
                let wanted =
                    release.wanted(&pair.case.scenario, pair.options.as_ref(), &row.instruction_language);
                let wanted = wanted.map_err(|problem| damaged(&problem))?;
                let judgement = match (referee, &response.transcript) {
                    (Some(referee), Some(transcript)) => replay(referee.clone(), transcript, wanted),
                    _ => judge.judge(wanted, &response.reply, response.finish_reason.as_deref()),
                };
                cells.push(Some((response, judgement)));
            }
        }
        Ok(cells)
    }

    /// Refuses a response to something other than what this row sends.
    fn check_sent(
        &self,
        response: &Response,
        row: &WrittenRow,
        decoded: &dyn Fn() -> Option<Row>,
        file: &Path,
    ) -> Result<(), Diagnostic> {
        let release = self.scope.release;
        let reworded = |what: &str| {
            Diagnostic::new(format!("the response to `{}` answers {what}", row.id))
                .hint("the release was reworded since; score against the one that was run")
                .on_line(file, response.line)
        };
        if let Some(sent) = &response.prompt_sha256
            && *sent != sha256(&row.prompt().map_err(|problem| release.damaged(&row.pair_id, &problem))?)
        {
            return Err(reworded("another prompt"));
        }
        if response.transcript.is_none() && response.chat_sha256.is_none() {
            return Ok(());
        }
        let row = decoded().ok_or_else(|| release.damaged(&row.id, "a column cannot be read"))?;
        // The hash settles it, whatever has become of the stored copies of the messages.
        if response.chat_sha256.is_some() {
            let is_same = response.chat_sha256 == chat_sha256(release, &row);
            return if is_same { Ok(()) } else { Err(reworded("other messages or tools")) };
        }
        let Some(transcript) = &response.transcript else { return Ok(()) };
        check_fit(release.manifest.protocol.deliver, &row, transcript)
            .map_err(|problem| problem.on_line(file, response.line))
    }

    /// The scenario's referee, if the release is of conversations.
    fn referee(&self, scenario: &Scenario) -> Result<Option<Referee>, Diagnostic> {
        let ScoreScope { release, reading, .. } = self.scope;
        let protocol = release.manifest.protocol;
        let referee = || Referee::new(release.contract.clone(), scenario.clone(), protocol, reading);
        let referee = protocol.deliver.is_conversation().then(referee).transpose();
        referee.map_err(|error| release.damaged(&scenario.name, &error.messages().collect::<String>()))
    }
}
