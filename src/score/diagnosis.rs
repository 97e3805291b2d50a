//! A judgement as the library gives it, with its partial reward.

use super::verdict::{Judgement, Verdict};

/// The verdict on one reply, and why.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Diagnosis {
    /// Whether it passes, or how it fails.
    pub verdict: Verdict,
    /// One line for a reader. It is empty for a pass.
    pub problem: String,
    /// Where the reply first parts from the answer.
    pub path: Option<String>,
    /// The first step whose result is wrong, counting from 1 as the prompt does.
    pub step: Option<usize>,
    /// The mistakes that give exactly this wrong answer.
    pub mistakes: Vec<String>,
    /// 1 for a pass. A wrong answer gets less for the right start of its trace, beyond what can be guessed.
    pub partial_reward: f64,
    /// The first wrong turn of an episode, counting from 1.
    pub turn: Option<usize>,
    /// How many calls of tools the model made.
    pub calls: usize,
    /// How many the reference solution makes in the turns that were played.
    pub reference_calls: usize,
}

impl Diagnosis {
    pub(super) fn of(partial_reward: f64, judgement: Judgement) -> Diagnosis {
        let play = judgement.play.unwrap_or_default();
        Diagnosis {
            verdict: judgement.verdict,
            problem: judgement.problem,
            path: judgement.path,
            step: judgement.step,
            mistakes: judgement.mistakes,
            partial_reward,
            turn: play.turn,
            calls: play.calls,
            reference_calls: play.reference_calls,
        }
    }
}
