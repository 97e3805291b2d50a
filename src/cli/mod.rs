//! The command line. Results go to standard output, and messages to standard error.

mod author;
mod build;
mod export;
mod fmt;
mod generate;
mod inspect;
mod presentation;
mod request;
#[cfg(feature = "network")]
mod run;
mod score;
#[cfg(feature = "network")]
mod server;
#[cfg(feature = "network")]
mod shrink;
mod terminal;

use std::ffi::OsString;
use std::io::IsTerminal;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use crate::limits::STACK_BYTES;
use terminal::{Outcome, Stop, note, print};

/// A compiler and dataset generator for evaluations of language models.
///
/// A SUITE is a folder with a suite.yaml, or the name of an embedded suite. A RELEASE is a folder
/// that scenc wrote. Exit status: 0 done, 1 input refused or a check failed, 2 usage.
#[derive(Parser)]
#[command(name = "scenc", version)]
enum Command {
    /// Start a self-contained suite that builds at once
    New(author::New),
    /// Run every check of `build`, and write nothing
    Check(author::Check),
    /// Lay out .scn files in the one standard style
    Fmt(fmt::Fmt),
    /// Print a scenario of a suite or a release step by step, or as source
    Show(author::Show),
    /// Compile suites into releases
    Build(build::Build),
    /// Write the base scenarios with verified variants of each
    Vary(generate::Vary),
    /// Write a release of fresh scenarios
    Generate(generate::Generate),
    /// Check releases, or bare files of rows, from their files alone
    Verify(inspect::Verify),
    /// Show what the data tests: its baselines, its answers, and the rules and mistakes that it misses
    Coverage(inspect::Cover),
    /// List the rows that differ between two releases
    Diff(inspect::Diff),
    /// Send each prompt to an OpenAI-compatible server, and keep the raw replies
    #[cfg(feature = "network")]
    Run(run::Run),
    /// Give strict verdicts on responses, and a report
    Score(score::Score),
    /// Make a scenario that a model fails as small as it can be, and print its source
    #[cfg(feature = "network")]
    Shrink(shrink::Shrink),
    /// Write files that another tool takes as they are
    Export(export::Export),
    /// Print a built-in phrasebook, to copy from or translate
    Phrasebook(author::Phrasebook),
    /// Serve an editor by the Language Server Protocol, on standard input and output
    Lsp {
        /// Some editors add this flag; it changes nothing
        #[arg(long, hide = true)]
        stdio: bool,
    },
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

impl Command {
    fn run(self) -> Outcome {
        match self {
            Command::New(command) => command.run(),
            Command::Check(command) => command.run(),
            Command::Fmt(command) => command.run(),
            Command::Show(command) => command.run(),
            Command::Build(command) => command.run(),
            Command::Vary(command) => command.run(),
            Command::Generate(command) => command.run(),
            Command::Verify(command) => command.run(),
            Command::Coverage(command) => command.run(),
            Command::Diff(command) => command.run(),
            #[cfg(feature = "network")]
            Command::Run(command) => command.run(),
            Command::Export(command) => command.run(),
            Command::Score(command) => command.run(),
            #[cfg(feature = "network")]
            Command::Shrink(command) => command.run(),
            Command::Phrasebook(command) => command.run(),
            Command::Lsp { .. } => serve_editor(),
            Command::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Command::command(), "scenc", &mut script);
                print(&String::from_utf8_lossy(&script))
            }
        }
    }
}

fn serve_editor() -> Outcome {
    if std::io::stdin().is_terminal() {
        note("this command is for an editor to start, and now waits for one; Ctrl-C stops");
    }
    // The protocol asks for a failing status unless the editor said beforehand that it would stop.
    if crate::lsp::serve()? { Ok(()) } else { Err(Stop::Failed) }
}

/// Runs the command that the process was given.
pub fn main() -> ExitCode {
    run(std::env::args_os()).into()
}

/// Runs a command, and gives its exit status. The first argument is the program's name.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let command = match Command::try_parse_from(arguments) {
        Ok(command) => command,
        Err(help_or_fault) => {
            let _ = help_or_fault.print();
            return if help_or_fault.use_stderr() { 2 } else { 0 };
        }
    };
    let worker = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(|| command.run());
    let outcome = match worker.map(|worker| worker.join()) {
        Ok(Ok(outcome)) => outcome,
        Ok(Err(panic)) => std::panic::resume_unwind(panic),
        Err(error) => {
            Err(crate::diagnostic::Diagnostic::new(format!("cannot start a thread: {error}")).into())
        }
    };
    outcome.map_or_else(Stop::report, |()| 0)
}
