//! `export`.

use std::path::PathBuf;

use super::terminal::{Outcome, note};
use crate::diagnostic::count;
use crate::export::{Target, export};
use crate::release::Release;

#[derive(clap::Args)]
pub struct Export {
    release: PathBuf,
    /// What to write
    #[arg(long, value_name = "TOOL")]
    to: Target,
    /// A new or empty folder, or one that holds only an earlier export
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

impl Export {
    pub fn run(self) -> Outcome {
        let rows = export(&Release::open_intact(&self.release)?, self.to, &self.out)?;
        note(&format!("wrote {}: {}; in that folder, run", self.out.display(), count(rows, "row")));
        note(&format!("  {}", self.to.command()));
        Ok(())
    }
}
