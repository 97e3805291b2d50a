//! Sends each prompt to an OpenAI-compatible server, or plays each episode with it, and keeps the raw replies.
//!
//! Workers draw rows from one stream, and each stores its record before it draws again. So memory
//! holds one row a worker, and a kill costs only the rows that were under way.

mod body;
mod caller;
mod chat;
mod client;
mod context;
mod credentials;
mod endpoint;
mod environment;
mod failure;
mod headers;
mod journal;
mod lock;
mod pace;
mod parameters;
mod play;
mod proxy;
mod queue;
mod record;
mod reply;
mod secrets;
mod survey;
mod tally;
mod trust;
mod unparsed;

use std::path::Path;
use std::sync::{Mutex, PoisonError};

use queue::{RowToSend, RowsToSend};

pub use caller::Caller;
pub use client::{Client, Connection};
pub use credentials::Credentials;
pub use endpoint::Endpoint;
pub use headers::HeaderSource;
pub use pace::Patience;
pub use play::{Until, Usage};
pub use tally::RunTally;

use crate::diagnostic::{Diagnostic, Error, Result};
use crate::release::{Release, Row};
use crate::score::{ReadMode, Rules};
use crate::turnstile::locked;
use failure::{CallFailure, CallFault};
use journal::Journal;
use play::{ModelOutput, Played};
use record::{NewRecord, RunIdentity};
use survey::RowStatus;

/// After this many rejected rows and no reply, the request is at fault rather than the prompts.
const REJECTIONS_BEFORE_STOP: u64 = 8;
/// After this many failed rows on end, the server is taken to be down.
const FAILURES_BEFORE_STOP: u64 = 50;

pub struct Job<'a> {
    pub release: &'a Release,
    pub language: Option<&'a str>,
    pub out: &'a Path,
    pub name: Option<&'a str>,
    pub caller: &'a Caller,
    pub concurrency: usize,
}

pub enum Event {
    /// `discarded` counts the failed calls of other settings that were removed from the file.
    Started {
        total: u64,
        answered: u64,
        discarded: usize,
    },
    Recorded,
}

struct RunProgress {
    journal: Journal,
    tally: RunTally,
    /// How many rows have failed one after another. Those that failed in an earlier run do not count, so that a
    /// stretch of bad rows cannot bar the rest.
    new_failures_on_end: u64,
}

struct Session<'a> {
    job: &'a Job<'a>,
    identity: &'a RunIdentity,
    /// The rules that referee episodes. Single prompts need none.
    rules: Option<Rules>,
    queue: Mutex<RowsToSend>,
    progress: Mutex<RunProgress>,
    on_event: &'a (dyn Fn(Event) + Sync),
}

impl Job<'_> {
    /// An error means that no call was made. A run that began and then stopped says so in its tally.
    pub fn run(&self, on_event: &(dyn Fn(Event) + Sync)) -> Result<RunTally> {
        self.release.check_language(self.language)?;
        let is_played = self.release.manifest.protocol.deliver.is_conversation();
        let rules = is_played.then(|| self.release.rules()).transpose()?;
        let queue = Mutex::new(queue::rows_to_send(self.release)?);
        let identity =
            RunIdentity::new(self.release, &self.caller.settings, self.name, &self.caller.client.secrets);
        let journal = Journal::open(self.release, self.out, &identity)?;
        let tally = self.count(&journal)?;
        on_event(Event::Started {
            total: tally.total,
            answered: tally.answered,
            discarded: journal.discarded,
        });
        let workers = (tally.total - tally.answered).min(self.concurrency as u64);
        let session = Session {
            job: self,
            identity: &identity,
            rules,
            queue,
            progress: Mutex::new(RunProgress { journal, tally, new_failures_on_end: 0 }),
            on_event,
        };
        std::thread::scope(|scope| {
            for _ in 0..workers {
                let work = || session.work().unwrap_or_else(|error| session.stop(error));
                if let Err(error) = std::thread::Builder::new().spawn_scoped(scope, work) {
                    let problem = Diagnostic::new(format!("cannot start a thread: {error}"));
                    return session.stop(problem.hint("lower `--concurrency`").into());
                }
            }
        });
        let RunProgress { journal, mut tally, .. } =
            session.progress.into_inner().unwrap_or_else(PoisonError::into_inner);
        if let Err(problem) = journal.close() {
            tally.stopped_by.get_or_insert_default().push(problem);
        }
        Ok(tally)
    }

    fn wants(&self, row: &Row) -> bool {
        self.language.is_none_or(|wanted| wanted == row.instruction_language)
    }

    fn count(&self, journal: &Journal) -> Result<RunTally> {
        let mut tally = RunTally::default();
        for row in self.release.rows()? {
            let row = row?;
            if self.wants(&row) {
                let status = journal.status(&row.id);
                tally.total += 1;
                tally.answered += u64::from(status == Some(RowStatus::Answered));
                tally.failed += u64::from(status == Some(RowStatus::Failed));
            }
        }
        Ok(tally)
    }
}

impl Session<'_> {
    /// Calls that are under way are paid for, so they still finish and are stored. An episode that needs
    /// a further call is dropped.
    fn stop(&self, error: Error) {
        // The error is stored first, so that it is the one reported, and not that of a worker whose wait is then
        // ended.
        locked(&self.progress).tally.stopped_by.get_or_insert(error);
        self.job.caller.stop();
    }

    fn work(&self) -> Result<()> {
        let caller = self.job.caller;
        while let Some(RowToSend { row, item }) = self.next_row()? {
            let mut usage = Usage::default();
            let outcome = match self.rules.as_ref().zip(item) {
                Some((rules, item)) => {
                    // The reading decides no message, so `score` may still choose either.
                    let mut episode = rules.episode(&item, ReadMode::Final)?;
                    caller.play(&mut episode, &row.prompt, Until::Over, &mut usage)?.map(ModelOutput::Episode)
                }
                None => caller.ask(&row.prompt, row.messages.as_ref(), &mut usage)?.map(ModelOutput::Reply),
            };
            self.store(&row, outcome, &usage)?;
        }
        Ok(())
    }

    fn next_row(&self) -> Result<Option<RowToSend>> {
        let is_due = |RowToSend { row, .. }: &RowToSend| {
            self.job.wants(row) && locked(&self.progress).journal.status(&row.id) != Some(RowStatus::Answered)
        };
        locked(&self.queue).find(|next| next.as_ref().map_or(true, is_due)).transpose()
    }

    fn store(&self, row: &Row, outcome: Result<ModelOutput, CallFailure>, usage: &Usage) -> Result<()> {
        let progress = &mut *locked(&self.progress);
        let failed_before = progress.journal.status(&row.id).is_some();
        let stored = outcome.as_ref().map_err(|failure| failure.problem.as_str());
        progress.journal.append(&NewRecord::new(self.job.release, row, stored, self.identity))?;
        (self.on_event)(Event::Recorded);
        let tally = &mut progress.tally;
        tally.add(row, usage);
        if let Ok(ModelOutput::Episode(Played { ended_early: Some(cause), .. })) = &outcome {
            let before = tally.ended_early.take().map_or(0, |(count, _)| count);
            tally.ended_early = Some((before + 1, cause.clone()));
        }
        let Err(failure) = outcome else {
            tally.answered += 1;
            tally.failed -= u64::from(failed_before);
            progress.new_failures_on_end = 0;
            return Ok(());
        };
        let is_rejected = matches!(failure.fault, CallFault::Rejected(_) | CallFault::Unsupported(_));
        let failure = tally.last_failure.insert(failure);
        if failed_before {
            return Ok(());
        }
        tally.failed += 1;
        progress.new_failures_on_end += 1;
        let (limit, hint) = if is_rejected && tally.answered == 0 {
            let hint = "check the key, `--model` and `--base-url`; `--no-temperature` and `--no-seed` leave those out";
            (REJECTIONS_BEFORE_STOP, hint)
        } else {
            (FAILURES_BEFORE_STOP, "run this again when the server is well")
        };
        if progress.new_failures_on_end < limit || tally.answered + tally.failed == tally.total {
            return Ok(());
        }
        let message = format!("{limit} calls failed one after another, the last with {}", failure.problem);
        Err(Diagnostic::new(message).hint(failure.hint().unwrap_or(hint)).into())
    }
}
