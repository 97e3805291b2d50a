//! `run`.

use std::path::PathBuf;
use std::time::Duration;

use clap::value_parser;

use super::request::{Request, name};
use super::terminal::{Outcome, Stop, note, progress_bar, show_error};
use crate::diagnostic::count;
use crate::release::Release;
use crate::run::{Client, Endpoint, Event, Job, Key, Patience, Tally};

/// A shorter wait passes without a word.
const NOTABLE_WAIT: Duration = Duration::from_secs(5);
const DAY_SECONDS: f64 = 86_400.0;

#[derive(clap::Args)]
pub struct Run {
    release: PathBuf,
    /// The server, up to `/chat/completions`, as in http://127.0.0.1:8080/v1
    #[arg(long, value_name = "URL")]
    base_url: String,
    /// The model, as the server names it
    #[arg(long, value_name = "M", value_parser = name)]
    model: String,
    /// The JSONL file for the replies; the same command resumes it
    #[arg(long, value_name = "RESPONSES")]
    out: PathBuf,
    /// Send the rows of one language
    #[arg(long, value_name = "L")]
    lang: Option<String>,
    /// A name that tells this run from others of the same model
    #[arg(long, value_name = "NAME", value_parser = name)]
    run: Option<String>,
    /// The environment variable that holds the key [default: OPENAI_API_KEY]
    #[arg(long, value_name = "NAME")]
    api_key_env: Option<String>,
    #[command(flatten)]
    request: Request,
    #[command(flatten)]
    calls: Calls,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Calls")]
struct Calls {
    /// The most calls under way at once
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = value_parser!(u16).range(1..=512))]
    concurrency: u16,
    /// How long one try may take
    #[arg(long, value_name = "SECONDS", default_value = "600", value_parser = seconds)]
    timeout: Duration,
    /// How many more tries follow a rate limit, a server error, a timeout or a broken connection
    #[arg(long, value_name = "N", default_value_t = 5)]
    retries: u32,
    /// The wait before the first retry, which then doubles
    #[arg(long, value_name = "SECONDS", default_value = "1", value_parser = seconds)]
    backoff: Duration,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    match text.parse() {
        Ok(seconds @ 0.001..=DAY_SECONDS) => Ok(Duration::from_secs_f64(seconds)),
        _ => Err("expected a number of seconds from 0.001 to 86400"),
    }
}

impl Run {
    pub fn run(self) -> Outcome {
        let endpoint = Endpoint::parse(&self.base_url).map_err(Stop::Usage)?;
        let settings = self.request.settings(&self.model).map_err(Stop::Usage)?;
        let key = Key::from_environment(self.api_key_env.as_deref())?;
        let release = Release::open_intact(&self.release)?;
        if key.is_set() && endpoint.is_exposed() {
            note("warning: `--base-url` is plain http, so the key crosses the network unencrypted");
        }
        let Calls { concurrency, timeout, retries, backoff } = self.calls;
        let job = Job {
            release: &release,
            language: self.lang.as_deref(),
            out: &self.out,
            name: self.run.as_deref(),
            settings,
            client: Client::new(endpoint, key, timeout, concurrency.into()),
            concurrency: concurrency.into(),
            patience: Patience { retries, first_wait: backoff },
        };
        let bar = progress_bar(0);
        let tally = job.run(&|event| match event {
            Event::Started { total, answered } => {
                if answered > 0 {
                    note(&format!(
                        "resuming: {answered} of {} answered already",
                        count(total as usize, "row")
                    ));
                }
                bar.set_length(total - answered);
                bar.reset_eta();
            }
            Event::Recorded => bar.inc(1),
            Event::Waiting { id, problem, wait } if wait >= NOTABLE_WAIT => {
                bar.suspend(|| note(&format!("`{id}` met {problem}; trying again in {} s", wait.as_secs())));
            }
            Event::Waiting { .. } => {}
        });
        bar.finish_and_clear();
        report(&tally?, &self.out.display().to_string())
    }
}

fn report(tally: &Tally, out: &str) -> Outcome {
    let counted = |number: u64, noun| count(number as usize, noun);
    let held = format!(
        "{} of {} answered, {}",
        tally.answered,
        counted(tally.total, "row"),
        counted(tally.failed, "failed call")
    );
    if let Some(error) = &tally.stopped_by {
        show_error(error);
        if tally.answered > 0 {
            note(&format!("stopped early: {held}; the same command resumes {out}"));
        } else if tally.failed > 0 {
            note(&format!("stopped early: {held}; to change the model or a setting, delete {out} first"));
        }
        return Err(Stop::Failed);
    }
    note(&format!("wrote {out}: {held}"));
    if let Some(problem) = &tally.last_failure {
        note(&format!("the same command tries failed calls again; the last met {problem}"));
    }
    if tally.cut_short > 0 {
        note(&format!("{} ended at the token limit", counted(tally.cut_short, "response")));
    }
    Ok(())
}
