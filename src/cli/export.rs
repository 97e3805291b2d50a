use super::terminal::{Outcome, Stop};

#[derive(clap::Args)]
pub struct Export {}

impl Export {
    pub fn run(self) -> Outcome {
        Err(Stop::Failed)
    }
}
