//! `export`.

use std::path::PathBuf;

use clap::Parser;

use super::request::{Request, check_json_mode, name};
use super::terminal::{Outcome, Stop, note, warn};
use crate::diagnostic::{Diagnostic, count};
use crate::export::{ExportOptions, Target, export};
use crate::release::Release;
use crate::request::RequestSettings;
use crate::score::ReadMode;

#[derive(clap::Args)]
pub struct Export {
    release: PathBuf,
    /// What to write
    #[arg(long, value_name = "TOOL")]
    to: Target,
    /// A new or empty folder, or one that holds only an earlier export
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// How replies are to be judged
    #[arg(long, value_name = "READING", default_value = "strict")]
    read: ReadMode,
    /// With `--to chat`, put the state after each step before each answer; a conversation always has its solution
    #[arg(long)]
    solutions: bool,
    /// The model that a batch asks; this and the flags under "Request" are only for `--to batch`
    #[arg(long, value_name = "M", value_parser = name)]
    model: Option<String>,
    // `None` unless one of its flags is given.
    #[command(flatten)]
    request: Option<Request>,
}

/// Parses an empty command line, which gives each flag its default.
#[derive(Parser)]
struct Defaults {
    #[command(flatten)]
    request: Request,
}

impl Export {
    pub fn run(self) -> Outcome {
        let json_mode = self.request.as_ref().is_some_and(|request| request.json_mode);
        let batch = batch_settings(self.to, self.model, self.request).map_err(Stop::Usage)?;
        if self.solutions && self.to != Target::Chat {
            let problem = Diagnostic::new("`--solutions` is only for `--to chat`");
            return Err(Stop::Usage(
                problem.hint("a model under test must not see them; leave the flag out"),
            ));
        }
        let options = ExportOptions { target: self.to, reading: self.read, solutions: self.solutions, batch };
        let release = Release::open_intact(&self.release)?;
        check_json_mode(json_mode, &release).map_err(Stop::Usage)?;
        let exported = export(&release, &options, &self.out)?;
        exported.warning.iter().for_each(warn);
        let wrote = format!("wrote {}: {}", self.out.display(), count(exported.rows, "row"));
        if let Some(command) = self.to.command() {
            note(&format!("{wrote}; in that folder, run"));
            note(&format!("  {command}"));
            return Ok(());
        }
        note(&match exported.request_files.len() {
            1 => format!("{wrote} in requests.jsonl"),
            files => {
                format!("{wrote} in {files} files, since a batch holds at most 50,000 requests and 200 MB")
            }
        });
        note("README.md in that folder says how to upload the requests and score the output");
        Ok(())
    }
}

fn batch_settings(
    target: Target,
    model: Option<String>,
    request: Option<Request>,
) -> Result<Option<RequestSettings>, Diagnostic> {
    match (target, model, request) {
        (Target::Batch, Some(model), request) => {
            request.unwrap_or_else(|| Defaults::parse_from(["scenc"]).request).settings(&model).map(Some)
        }
        (Target::Batch, None, _) => Err(Diagnostic::new("`--to batch` needs `--model`")
            .hint("each request names its model; add `--model M`")),
        (_, None, None) => Ok(None),
        (_, model, _) => {
            let flags = if model.is_some() { "`--model` is" } else { "flags that shape a request are" };
            Err(Diagnostic::new(format!("{flags} only for `--to batch`"))
                .hint("a harness takes the model and its settings when it runs; see the export's README.md"))
        }
    }
}
