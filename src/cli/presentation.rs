//! The flags that say how scenarios are put to a model.

use super::terminal::{Outcome, Stop};
use crate::compile::Presentation;
use crate::delivery::Delivery;
use crate::diagnostic::Diagnostic;
use crate::release::Release;
use crate::reply::Reply;

#[derive(clap::Args)]
pub struct PresentationFlags {
    /// The form of reply that the prompts ask for [default: the suite's]
    #[arg(long, value_name = "FORM")]
    reply: Option<Reply>,
    /// How a scenario reaches the model [default: the suite's]
    #[arg(long, value_name = "DELIVERY")]
    deliver: Option<Delivery>,
    /// In turns and tools, the steps in each user message [default: the suite's, or 1]
    #[arg(long, value_name = "N")]
    steps_per_turn: Option<usize>,
    /// In tools, the most calls that a turn may make [default: the suite's, or 50]
    #[arg(long, value_name = "N")]
    calls_per_turn: Option<usize>,
    /// Send a prompt's preamble as a system message
    #[arg(long, overrides_with = "no_system")]
    system: bool,
    /// Keep it in the user message, whatever the suite says
    #[arg(long)]
    no_system: bool,
    /// Put K worked examples before each prompt [default: the suite's, or 0]
    #[arg(long, value_name = "K")]
    shots: Option<usize>,
}

impl PresentationFlags {
    pub fn asked(&self) -> Presentation {
        Presentation {
            reply: self.reply,
            deliver: self.deliver,
            steps_per_turn: self.steps_per_turn,
            calls_per_turn: self.calls_per_turn,
            system: (self.system || self.no_system).then_some(self.system),
            shots: self.shots,
        }
    }
}

/// Fails if a flag asks for another presentation than the release has, since its rows are already written.
pub fn check_matches_release(release: &Release, asked: Presentation) -> Outcome {
    fn differs<T: PartialEq>(asked: Option<T>, own: T) -> bool {
        asked.is_some_and(|asked| asked != own)
    }
    let reply = release.manifest.reply;
    let own = release.manifest.protocol;
    let has_system = own.system || own.deliver.is_conversation();
    let flag = if differs(asked.reply, reply) {
        format!("--reply {}", reply.word())
    } else if differs(asked.deliver, own.deliver) {
        format!("--deliver {}", own.deliver.word())
    } else if differs(asked.steps_per_turn, own.steps_per_turn) {
        format!("--steps-per-turn {}", own.steps_per_turn)
    } else if differs(asked.calls_per_turn, own.calls_per_turn) {
        format!("--calls-per-turn {}", own.calls_per_turn)
    } else if differs(asked.system, has_system) {
        if has_system { "--system" } else { "--no-system" }.into()
    } else if differs(asked.shots, own.shots) {
        format!("--shots {}", own.shots)
    } else {
        return Ok(());
    };
    let problem = Diagnostic::new(format!("this release was written with `{flag}`"));
    Err(Stop::Usage(problem.hint("name its suite instead, or leave the flag out")))
}
