//! `verify`, `coverage` and `diff`.

use std::path::PathBuf;

use super::presentation::check_matches_release;
use super::terminal::{Outcome, Stop, describe, note, print, print_json, warn};
use crate::compile::{Presentation, Suite, posed_cases};
use crate::coverage;
use crate::diagnostic::count;
use crate::release::{MANIFEST, Release};
use crate::reply::{self, Reply};
use crate::table::one_line;
use crate::verify::{Findings, Verified, verify};

/// Beyond this, the threads of `coverage` only wait for the one that reads.
const MOST_THREADS: usize = 32;

const BARE: &str = "  checked: ids, the prompt formula, each language once, agreement between languages, no shared prompts\n  \
    not checked without the release's folder: hashes, counts, the CSV, the contract, answers, variants, turns, messages\n";

#[derive(clap::Args)]
pub struct Verify {
    /// Release folders, or bare JSONL or CSV files of rows
    #[arg(required = true, value_name = "RELEASE")]
    releases: Vec<PathBuf>,
    /// Fail if two of the releases share a problem, up to renames, swaps and shifts
    #[arg(long)]
    disjoint: bool,
}

#[derive(clap::Args)]
pub struct Cover {
    #[arg(value_name = "SUITE|RELEASE")]
    source: PathBuf,
    /// Print every figure, and the whole matrix, as JSON
    #[arg(long)]
    json: bool,
    /// Threads; the output does not depend on them [default: all cores]
    #[arg(long, value_name = "J", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// The form of reply that the prompts ask for [default: the suite's]
    #[arg(long, value_name = "FORM")]
    reply: Option<Reply>,
}

#[derive(clap::Args)]
pub struct Diff {
    /// A release folder, or a bare JSONL or CSV file of rows
    old: PathBuf,
    new: PathBuf,
    /// Print every change as JSON
    #[arg(long)]
    json: bool,
    /// Exit with status 1 if anything differs
    #[arg(long)]
    check: bool,
}

impl Verify {
    pub fn run(self) -> Outcome {
        let Findings { verified, shared_rows, warnings } = verify(&self.releases, self.disjoint)?;
        warnings.iter().for_each(warn);
        for Verified { path, counts, is_bare } in verified {
            let path = one_line(&path.display().to_string());
            print(&format!("{path} is sound: {}\n{}", describe(&counts), if is_bare { BARE } else { "" }))?;
        }
        if shared_rows > 0 {
            note(&format!(
                "note: {} stand in more than one of these, under the same `pair_id`",
                count(shared_rows as usize, "row")
            ));
        }
        Ok(())
    }
}

impl Cover {
    pub fn run(self) -> Outcome {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let options = coverage::CoverageOptions {
            threads: self.jobs.map_or(cores, usize::from).min(MOST_THREADS),
            lists_every_scenario: self.json,
        };
        let presentation = Presentation { reply: self.reply, ..Presentation::default() };
        if self.source.join(MANIFEST).exists() {
            let release = Release::open_intact(&self.source)?;
            check_matches_release(&release, presentation)?;
            return self.report(&coverage::of_release(&release, options)?);
        }
        let suite = Suite::load_as(&self.source, presentation)?;
        let posed = posed_cases(&suite)?;
        let options_of_each = posed.iter().map(|posed| reply::Options::listed(posed.options.as_ref()));
        let scenarios: Vec<_> =
            suite.cases.iter().map(|one| &one.case.scenario).zip(options_of_each).collect();
        self.report(&coverage::of_scenarios(&suite.contract, &scenarios, suite.protocol, options)?)
    }

    fn report(&self, report: &coverage::Report) -> Outcome {
        if self.json { print_json(report) } else { print(&report.to_text()) }
    }
}

impl Diff {
    pub fn run(self) -> Outcome {
        let diff = crate::diff::diff(&self.old, &self.new)?;
        if self.json { print_json(&diff) } else { print(&diff.to_text()) }?;
        if self.check && !diff.is_empty() { Err(Stop::Failed) } else { Ok(()) }
    }
}
