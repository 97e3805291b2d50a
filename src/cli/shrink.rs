//! `shrink`.

use std::path::PathBuf;

use super::request::check_json_mode;
use super::server::Server;
use super::terminal::{Outcome, Stop, note, print, progress_bar};
use crate::compile::Suite;
use crate::diagnostic::count;
use crate::release::Release;
use crate::score::{ReadMode, Reply};
use crate::shrink::{Ending, Original, shrink};

#[derive(clap::Args)]
pub struct Shrink {
    suite: PathBuf,
    /// A release of that suite
    release: PathBuf,
    /// The row that the model fails, as in two-rooms-en
    id: String,
    /// The most prompts to send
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
        let json_mode = self.server.request.json_mode;
        let caller = self.server.caller(1, &bar)?;
        let release = Release::open_intact(&self.release)?;
        check_json_mode(json_mode, &release).map_err(Stop::Usage)?;
        let suite = Suite::load_as(&self.suite, crate::compile::Presentation::of_release(&release.manifest))?;
        let original = Original::find(&suite, &release, &self.id)?;
        let shrunk = shrink(&original, self.read, self.budget as usize, &mut |prompt| {
            bar.inc(1);
            Ok(match caller.ask(prompt)? {
                Ok(reply) => (Reply::of_text(reply.response, reply.ill_formed), reply.finish_reason),
                Err(failure) => (Reply::Failed(failure.problem), None),
            })
        });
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
