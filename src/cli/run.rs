//! `run`.

use std::path::PathBuf;

use clap::value_parser;

use super::request::name;
use super::server::Server;
use super::terminal::{Outcome, Stop, note, progress_bar, show_error, warn};
use crate::diagnostic::{Diagnostic, count};
use crate::release::Release;
use crate::run::{Event, Job, RunTally};

#[derive(clap::Args)]
pub struct Run {
    release: PathBuf,
    /// The JSONL file for the replies; the same command resumes it
    #[arg(long, value_name = "RESPONSES")]
    out: PathBuf,
    /// Send the rows of one language
    #[arg(long, value_name = "L")]
    lang: Option<String>,
    /// A name that tells this run from others of the same model
    #[arg(long, value_name = "NAME", value_parser = name)]
    run: Option<String>,
    #[command(flatten)]
    server: Server,
    /// The most calls under way at once
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = value_parser!(u16).range(1..=512))]
    concurrency: u16,
}

impl Run {
    pub fn run(self) -> Outcome {
        let bar = progress_bar(0);
        let caller = self.server.caller(self.concurrency.into(), &bar)?;
        let release = Release::open_intact(&self.release)?;
        self.server.check(&release)?;
        let is_played = release.manifest.protocol.deliver.is_conversation();
        let out = self.out.display().to_string();
        let job = Job {
            release: &release,
            language: self.lang.as_deref(),
            out: &self.out,
            name: self.run.as_deref(),
            caller: &caller,
            concurrency: self.concurrency.into(),
        };
        let tally = job.run(&|event| match event {
            Event::Started { total, answered, discarded } => {
                if answered > 0 {
                    note(&format!("resuming: {} already", progress(answered, total, is_played)));
                }
                if discarded > 0 {
                    let calls = count(discarded, "failed call");
                    note(&format!(
                        "starting afresh: {out} held only {calls}, of another model or other settings"
                    ));
                }
                bar.set_length(total - answered);
                bar.reset_eta();
            }
            Event::Recorded => bar.inc(1),
        });
        bar.finish_and_clear();
        report(&tally?, &out, is_played)
    }
}

fn progress(answered: u64, total: u64, is_played: bool) -> String {
    let (noun, verb) = if is_played { ("episode", "played") } else { ("row", "answered") };
    format!("{answered} of {} {verb}", count(total as usize, noun))
}

fn report(tally: &RunTally, out: &str, is_played: bool) -> Outcome {
    let counted = |number: u64, noun| count(number as usize, noun);
    let failed = counted(tally.failed, "failed call");
    let held = format!("{}, {failed}", progress(tally.answered, tally.total, is_played));
    if let Some(evidence) = tally.context.evidence() {
        let hint =
            "raise its context length (`OLLAMA_CONTEXT_LENGTH` for Ollama), and run again into a new file";
        let what = if is_played { "conversations" } else { "prompts" };
        warn(&Diagnostic::new(format!("the server seems to cut long {what}: {evidence}")).hint(hint));
    }
    if let Some(error) = &tally.stopped_by {
        show_error(error);
        if tally.answered > 0 {
            note(&format!("stopped early: {held}; the same command resumes {out}"));
        } else if tally.failed > 0 {
            note(&format!(
                "stopped early: {held}; with no answer in {out}, the model and settings may still change"
            ));
        }
        return Err(Stop::Failed);
    }
    note(&format!("wrote {out}: {held}"));
    if is_played && tally.requests > 0 {
        let tokens = match (tally.prompt_tokens, tally.completion_tokens) {
            (0, 0) => String::new(),
            (sent, received) => format!(", with {sent} prompt tokens and {received} completion tokens"),
        };
        note(&format!("this run completed {}{tokens}", counted(tally.requests, "request")));
    }
    if let Some((episodes, cause)) = &tally.ended_early {
        let episodes = counted(*episodes, "episode");
        note(&format!("{episodes} that the model had already failed ended early; the last met {cause}"));
    }
    if let Some(failure) = &tally.last_failure {
        let again = if is_played { "plays their episodes again" } else { "tries failed calls again" };
        note(&format!("the same command {again}; the last met {}", failure.problem));
        if let Some(hint) = failure.hint() {
            let other_file = if tally.answered > 0 && failure.blames_a_setting() {
                ", and name another file with `--out`"
            } else {
                ""
            };
            note(&format!("hint: {hint}{other_file}"));
        }
    }
    if tally.cut_short > 0 {
        note(&format!("{} ended at the token limit", counted(tally.cut_short, "response")));
    }
    Ok(())
}
