use super::terminal::{Outcome, Stop};

#[derive(clap::Args)]
pub struct Run {}

impl Run {
    pub fn run(self) -> Outcome {
        Err(Stop::Failed)
    }
}
