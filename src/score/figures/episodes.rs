//! The figures that only conversations have.

use serde::Serialize;

use super::wrong_step::{FirstWrongStep, WrongSteps};
use crate::delivery::Delivery;
use crate::release::Manifest;
use crate::score::verdict::PlayStats;

/// The counts of one run. An episode with a failed call is in none of them.
#[derive(Default)]
pub struct EpisodeCounts {
    wrong_turns: WrongSteps,
    calls: CallCounts,
    right_at_the_end: u64,
}

/// Calls of tools, summed over a run's episodes.
#[derive(Clone, Copy, Default, Serialize)]
pub struct CallCounts {
    pub made: u64,
    /// Those that gave an error.
    pub errors: u64,
    /// Those of the reference solution, in the turns that were played.
    pub reference: u64,
    pub made_in_passes: u64,
    pub reference_in_passes: u64,
}

#[derive(Serialize)]
pub struct Episodes {
    pub first_wrong_turn: Option<FirstWrongStep>,
    /// Under `tools`.
    pub calls: Option<CallCounts>,
    /// Under `tools`: the scenarios that need no change of state.
    pub idle_scenarios: Option<u64>,
    /// Under `turns`: the episodes that fail, though their last answer is right.
    pub right_at_the_end: Option<u64>,
}

impl EpisodeCounts {
    pub fn add(&mut self, play: &PlayStats) {
        self.wrong_turns.add(play.turns as u32, play.turn.map(|turn| turn as u32));
        self.calls.made += play.calls as u64;
        self.calls.errors += play.refused_calls as u64;
        self.calls.reference += play.reference_calls as u64;
        if play.turn.is_none() {
            self.calls.made_in_passes += play.calls as u64;
            self.calls.reference_in_passes += play.reference_calls as u64;
        } else if play.last_answer_is_right == Some(true) {
            self.right_at_the_end += 1;
        }
    }

    pub fn figures(&self, manifest: &Manifest, most_turns: u32, is_void: bool) -> Episodes {
        let deliver = manifest.protocol.deliver;
        Episodes {
            first_wrong_turn: self.wrong_turns.figures(most_turns).filter(|_| !is_void),
            calls: (deliver == Delivery::Tools && !is_void).then_some(self.calls),
            idle_scenarios: manifest.counts.idle,
            right_at_the_end: (deliver == Delivery::Turns && !is_void).then_some(self.right_at_the_end),
        }
    }
}
