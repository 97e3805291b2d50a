//! Judges the responses to every scenario, on all cores, and hands the results over in the release's order.

use std::num::NonZero;
use std::sync::{Mutex, PoisonError};

use super::figures::Scope;
use super::judge::{Judge, Judgement};
use super::responses::Response;
use super::store::{RunReader, Store};
use crate::diagnostic::{Diagnostic, Result};
use crate::release::{Pair, PairLines, Row, sha256};
use crate::turnstile::{Turnstile, on_threads};

/// Beyond this, threads only wait for the one that reads.
const MOST_THREADS: usize = 16;
const BATCH_SCENARIOS: u64 = 64;
/// Fewer scenarios make a batch where their responses are larger than this.
const BATCH_RESPONSE_BYTES: u64 = 1 << 20;

pub struct Stream<'a> {
    pub scope: Scope<'a>,
    pub store: &'a Store,
}

pub struct JudgedPair {
    /// With only the rows that are scored.
    pub pair: Pair,
    /// The first run's rows in order, then the next run's. `None` where the response is missing.
    pub cells: Vec<Option<(Response, Judgement)>>,
}

#[derive(Default)]
struct Batch {
    lines: PairLines,
    judged: Vec<JudgedPair>,
    fault: Option<Diagnostic>,
}

impl Stream<'_> {
    /// Stops at the first fault in the release's order, whichever thread met it.
    pub fn each(&self, mut visit: impl FnMut(&JudgedPair) -> Result<()> + Send) -> Result<()> {
        let scenarios = self.scope.release.manifest.counts.pairs.max(1);
        let response_bytes = self.store.bytes.div_ceil(scenarios).max(1);
        let batch_size = (BATCH_RESPONSE_BYTES / response_bytes).clamp(1, BATCH_SCENARIOS);
        let cores = std::thread::available_parallelism().map_or(1, NonZero::get).min(MOST_THREADS);
        let threads = scenarios.div_ceil(batch_size).min(cores as u64) as usize;

        let reader = Mutex::new(self.scope.release.pair_reader()?);
        let turnstile = Turnstile::new(2 * threads);
        let mut outcome = Ok(());
        let collect = Mutex::new(|batch: &mut Batch| {
            let visited = batch.judged.iter().try_for_each(&mut visit);
            outcome = visited.and(batch.fault.take().map_or(Ok(()), |fault| Err(fault.into())));
            outcome.is_ok() && !batch.lines.is_empty()
        });
        on_threads(threads, || {
            let mut runs: Vec<RunReader> =
                (0..self.store.runs.len()).map(|run| self.store.reader(run)).collect();
            let make = |batch: &mut Batch| {
                // The ticket is taken under the reader's lock, so tickets go in the order of the lines.
                let mut reader = reader.lock().unwrap_or_else(PoisonError::into_inner);
                let ticket = turnstile.ticket();
                let read = reader.read(batch_size as usize, &mut batch.lines);
                drop(reader);
                batch.fault = read.and_then(|()| self.judge_batch(batch, &mut runs)).err();
                ticket
            };
            let collect = |batch: &mut Batch| collect.lock().unwrap_or_else(PoisonError::into_inner)(batch);
            turnstile.work(make, collect, |batch| {
                batch.judged.clear();
                true
            });
        });
        outcome
    }

    fn judge_batch(&self, batch: &mut Batch, runs: &mut [RunReader]) -> Result<(), Diagnostic> {
        for pair in batch.lines.pairs(self.scope.release) {
            batch.judged.push(self.judge_pair(pair?, runs)?);
        }
        Ok(())
    }

    fn judge_pair(&self, mut pair: Pair, runs: &mut [RunReader]) -> Result<JudgedPair, Diagnostic> {
        let is_scored = |row: &Row| self.scope.language.is_none_or(|only| only == row.instruction_language);
        let mut judge = Judge::of_pair(&self.scope.release.contract, &pair, self.scope.reading)?;
        let mut cells = Vec::with_capacity(runs.len() * pair.rows.len());
        for (run, reader) in self.store.runs.iter().zip(runs) {
            for row in &pair.rows {
                if !is_scored(row) {
                    reader.pass_over(&row.id);
                    continue;
                }
                let Some(response) = reader.take(&row.id)? else {
                    cells.push(None);
                    continue;
                };
                if response.prompt_sha256.as_ref().is_some_and(|sent| *sent != sha256(&row.prompt)) {
                    return Err(Diagnostic::new(format!(
                        "the response to `{}` answers another prompt",
                        row.id
                    ))
                    .hint("the release was reworded since; score against the one that was run")
                    .on_line(&run.file, response.line));
                }
                let judgement = judge.judge(&response.reply, response.finish_reason.as_deref());
                cells.push(Some((response, judgement)));
            }
        }
        pair.rows.retain(is_scored);
        Ok(JudgedPair { pair, cells })
    }
}
