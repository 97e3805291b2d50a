//! `shrink`.

use std::path::PathBuf;

use super::server::Server;
use super::terminal::{Outcome, note, print, progress_bar};
use crate::compile::{Presentation, Suite};
use crate::diagnostic::count;
use crate::release::Release;
use crate::score::ReadMode;
use crate::shrink::{Ending, Model, Original, shrink};

#[derive(clap::Args)]
pub struct Shrink {
    suite: PathBuf,
    /// A release of that suite
    release: PathBuf,
    /// The row that the model fails, as in two-rooms-en
    id: String,
    /// The most prompts to send, or episodes to play
    #[arg(long, value_name = "CALLS", default_value_t = 150, value_parser = clap::value_parser!(u32).range(1..))]
    budget: u32,
    /// Which part of each reply is judged
    #[arg(long, value_name = "READING", value_enum, default_value_t)]
    read: ReadMode,
    #[command(flatten)]
    server: Server,
}

impl Shrink {
    pub fn run(self) -> Outcome {
        let bar = progress_bar(self.budget.into());
        let caller = self.server.caller(1, &bar)?;
        let release = Release::open_intact(&self.release)?;
        self.server.check(&release)?;
        // The row brings its own shots.
        let presentation = Presentation { shots: Some(0), ..Presentation::of_release(&release.manifest) };
        let suite = Suite::load_as(&self.suite, presentation)?;
        let original = Original::find(&suite, &release, &self.id)?;
        let model = Model { caller: &caller, reading: self.read, on_trial: &|| bar.inc(1) };
        let shrunk = shrink(&original, self.budget as usize, &model);
        bar.finish_and_clear();
        let shrunk = shrunk?;
        print(&shrunk.source())?;
        note(&shrunk.summary());
        if let Some(problem) = shrunk.failed_calls.last() {
            let calls = count(shrunk.failed_calls.len(), "call");
            note(&format!(
                "warning: {calls} failed, so a smaller scenario may fail too; the last met {problem}"
            ));
        }
        match shrunk.ending {
            Ending::NothingSmallerFails => {}
            Ending::BudgetSpent => {
                note("the budget is spent; a larger `--budget` may find a smaller scenario")
            }
            Ending::Stopped(error) => return Err(error.into()),
        }
        Ok(())
    }
}
