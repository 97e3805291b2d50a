//! Sends each prompt to an OpenAI-compatible server, and keeps the raw replies.
//!
//! Workers draw rows from one stream, and each stores its reply before it draws again. So memory
//! holds one prompt a worker, and a kill costs only the calls that were under way.

mod client;
mod endpoint;
mod journal;
mod lock;
mod pace;
mod record;
mod reply;
mod secrets;

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

pub use client::Client;
pub use endpoint::Endpoint;
pub use pace::Patience;
pub use secrets::Key;

use crate::diagnostic::{Diagnostic, Error, Result};
use crate::release::{Release, Row};
use crate::request::Settings;
use crate::score::check_language;
use client::{Failure, Fault};
use journal::{Journal, Standing};
use pace::{LONGEST_WAIT, Pace};
use record::{Origin, Record};
use reply::Reply;

/// After this many rejected rows and no reply, the request is at fault rather than the prompts.
const REJECTIONS_BEFORE_STOP: u64 = 8;
/// After this many failed rows on end, the server is taken to be down.
const FAILURES_BEFORE_STOP: u64 = 50;

pub struct Job<'a> {
    pub release: &'a Release,
    pub language: Option<&'a str>,
    pub out: &'a Path,
    pub name: Option<&'a str>,
    pub settings: Settings,
    pub client: Client,
    pub concurrency: usize,
    pub patience: Patience,
}

pub enum Event<'a> {
    Started { total: u64, answered: u64 },
    Recorded,
    Waiting { id: &'a str, problem: &'a str, wait: Duration },
}

/// What the file holds for the rows that were asked for.
#[derive(Default)]
pub struct Tally {
    pub total: u64,
    pub answered: u64,
    pub failed: u64,
    /// Of the replies that this run got, those that ended at the token limit.
    pub cut_short: u64,
    pub last_failure: Option<String>,
    pub stopped_by: Option<Error>,
}

struct Progress {
    journal: Journal,
    tally: Tally,
    /// Rows that failed before do not count, so that a stretch of bad rows cannot bar the rest.
    new_failures_on_end: u64,
}

struct Session<'a> {
    job: &'a Job<'a>,
    origin: &'a Origin,
    rows: Mutex<Box<dyn Iterator<Item = Result<Row>> + Send>>,
    progress: Mutex<Progress>,
    pace: Pace,
    has_reached_server: AtomicBool,
    hear: &'a (dyn Fn(Event) + Sync),
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Job<'_> {
    /// An error means that no call was made. A run that began and then stopped says so in its tally.
    pub fn run(&self, hear: &(dyn Fn(Event) + Sync)) -> Result<Tally> {
        check_language(self.release, self.language)?;
        let origin = Origin::new(self.release, &self.settings, self.name, self.client.secrets());
        let journal = Journal::open(self.release, self.out, &origin)?;
        let tally = self.count(&journal)?;
        hear(Event::Started { total: tally.total, answered: tally.answered });
        let workers = (tally.total - tally.answered).min(self.concurrency as u64);
        let session = Session {
            job: self,
            origin: &origin,
            rows: Mutex::new(Box::new(self.release.rows()?)),
            progress: Mutex::new(Progress { journal, tally, new_failures_on_end: 0 }),
            pace: Pace::default(),
            has_reached_server: AtomicBool::new(false),
            hear,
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
        let Progress { journal, mut tally, .. } =
            session.progress.into_inner().unwrap_or_else(PoisonError::into_inner);
        if let Err(problem) = journal.close() {
            tally.stopped_by.get_or_insert_default().push(problem);
        }
        Ok(tally)
    }

    fn wants(&self, row: &Row) -> bool {
        self.language.is_none_or(|wanted| wanted == row.instruction_language)
    }

    fn count(&self, journal: &Journal) -> Result<Tally> {
        let mut tally = Tally::default();
        for row in self.release.rows()? {
            let row = row?;
            if self.wants(&row) {
                let standing = journal.standing(&row.id);
                tally.total += 1;
                tally.answered += u64::from(standing == Some(Standing::Answered));
                tally.failed += u64::from(standing == Some(Standing::Failed));
            }
        }
        Ok(tally)
    }
}

impl Session<'_> {
    /// Calls that are under way are paid for, so they still finish and are stored.
    fn stop(&self, error: Error) {
        self.pace.stop();
        locked(&self.progress).tally.stopped_by.get_or_insert(error);
    }

    fn work(&self) -> Result<()> {
        while let Some(row) = self.next_row()? {
            match self.ask(&row)? {
                Some(outcome) => self.store(&row, outcome)?,
                None => break,
            }
        }
        Ok(())
    }

    fn next_row(&self) -> Result<Option<Row>> {
        let is_due = |row: &Row| {
            self.job.wants(row)
                && locked(&self.progress).journal.standing(&row.id) != Some(Standing::Answered)
        };
        locked(&self.rows).find(|row| row.as_ref().map_or(true, is_due)).transpose()
    }

    /// `None` once the run has stopped, and an error for a fault that every call would meet.
    fn ask(&self, row: &Row) -> Result<Option<Result<Reply, Failure>>> {
        let (Job { client, patience, settings, .. }, mut wait) = (self.job, Duration::ZERO);
        let (body, mut retries) = (settings.body(&row.prompt), 0);
        while self.pace.wait(wait) {
            let outcome = client.call(&body, &row.prompt);
            let is_unreachable = matches!(outcome, Err(Failure { fault: Fault::Unreachable, .. }));
            let was_reached = self.has_reached_server.fetch_or(!is_unreachable, Ordering::Relaxed);
            let Err(failure) = outcome else { return Ok(Some(outcome)) };
            let may_retry = retries < patience.retries;
            wait = patience.back_off(retries);
            match failure.fault {
                Fault::Hopeless(hint) => return Err(client.refusal(&failure.problem).hint(hint).into()),
                // A server that answered earlier may be restarting.
                Fault::Unreachable if was_reached && may_retry => {}
                Fault::Unreachable => return Err(client.unreachable(&failure.problem).into()),
                Fault::Busy(Some(asked)) if asked > LONGEST_WAIT => {
                    let hint = format!("it asks for a wait of {} s; run this again later", asked.as_secs());
                    return Err(client.refusal(&failure.problem).hint(hint).into());
                }
                Fault::Busy(asked) => {
                    self.pace.hold_all(asked.unwrap_or_default());
                    wait = wait.max(asked.unwrap_or_default());
                    if !may_retry {
                        return Ok(Some(Err(failure)));
                    }
                }
                Fault::Rejected => return Ok(Some(Err(failure))),
            }
            (self.hear)(Event::Waiting { id: &row.id, problem: &failure.problem, wait });
            retries += 1;
        }
        Ok(None)
    }

    fn store(&self, row: &Row, outcome: Result<Reply, Failure>) -> Result<()> {
        let progress = &mut *locked(&self.progress);
        let failed_before = progress.journal.standing(&row.id).is_some();
        let stored = outcome.as_ref().map_err(|failure| failure.problem.as_str());
        progress.journal.append(&Record::new(row, stored, self.origin))?;
        (self.hear)(Event::Recorded);
        let tally = &mut progress.tally;
        let failure = match outcome {
            Ok(reply) => {
                tally.answered += 1;
                tally.failed -= u64::from(failed_before);
                tally.cut_short += u64::from(reply.finish_reason.as_deref() == Some("length"));
                progress.new_failures_on_end = 0;
                return Ok(());
            }
            Err(failure) => failure,
        };
        tally.last_failure = Some(failure.problem.clone());
        if failed_before {
            return Ok(());
        }
        tally.failed += 1;
        progress.new_failures_on_end += 1;
        let (limit, hint) = match failure.fault {
            Fault::Rejected if tally.answered == 0 => (
                REJECTIONS_BEFORE_STOP,
                "check the key, `--model` and `--base-url`; `--no-temperature` and `--no-seed` leave those out",
            ),
            _ => (FAILURES_BEFORE_STOP, "run this again when the server is well"),
        };
        if progress.new_failures_on_end < limit || tally.answered + tally.failed == tally.total {
            return Ok(());
        }
        let message = format!("{limit} calls failed one after another, the last with {}", failure.problem);
        Err(Diagnostic::new(message).hint(hint).into())
    }
}
