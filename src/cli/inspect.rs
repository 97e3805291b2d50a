//! `verify`, `coverage` and `diff`.

use std::path::PathBuf;

use super::terminal::{Outcome, Stop, describe, note, print, print_json, warn};
use crate::compile::Suite;
use crate::coverage::Coverage;
use crate::diagnostic::count;
use crate::release::{MANIFEST, Release};
use crate::table::one_line;
use crate::verify::{Findings, Verified, verify};

const BARE: &str = "  checked: ids, the prompt formula, each language once, agreement between languages, no shared prompts\n  \
    not checked without the release's folder: hashes, counts, the CSV, the contract, answers, variants\n";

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
    /// Print the whole matrix as JSON
    #[arg(long)]
    json: bool,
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
        if self.source.join(MANIFEST).exists() {
            let release = Release::open_intact(&self.source)?;
            let mut coverage = Coverage::new(&release.contract);
            release.each_pair(|pair| coverage.add(&pair.case.scenario))?;
            return self.report(coverage);
        }
        let suite = Suite::load(&self.source)?;
        let mut coverage = Coverage::new(&suite.contract);
        suite.cases.iter().try_for_each(|one| coverage.add(&one.case.scenario))?;
        self.report(coverage)
    }

    fn report(&self, coverage: Coverage) -> Outcome {
        let coverage = coverage.finish();
        if self.json { print_json(&coverage) } else { print(&coverage.to_text()) }
    }
}

impl Diff {
    pub fn run(self) -> Outcome {
        let diff = crate::diff::diff(&self.old, &self.new)?;
        if self.json { print_json(&diff) } else { print(&diff.to_text()) }?;
        if self.check && !diff.is_empty() { Err(Stop::Failed) } else { Ok(()) }
    }
}
