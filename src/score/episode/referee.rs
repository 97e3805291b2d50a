//! Follows an episode message by message: runs its calls, and judges each turn. It needs no wording.

use std::sync::Arc;

use super::message::ModelMessage;
use super::task::EpisodeTask;
use crate::check::{Contract, Scenario};
use crate::delivery::{Delivery, Protocol, Solved, call_tool, error_result};
use crate::diagnostic::Result;
use crate::reply::Wanted;
use crate::score::extract::FormatFault;
use crate::score::reading::ReadMode;
use crate::score::verdict::{Judgement, PlayStats, Verdict};
use crate::value::Value;

/// The state of one episode. A clone is cheap, and is played independently of the original.
#[derive(Clone)]
pub struct Referee {
    task: Arc<EpisodeTask>,
    reading: ReadMode,
    /// Under `tools`, the state as the model's calls have left it.
    state: Vec<Value>,
    /// The position of the present turn.
    turn: usize,
    calls_in_turn: usize,
    is_over: bool,
    /// The judgement on the first wrong turn.
    failure: Option<Judgement>,
    /// Whether a turn was wrong even under the lenient [`ReadMode::Final`].
    is_lost: bool,
    play: PlayStats,
}

/// What follows a message of the model's.
pub enum FollowUp {
    /// The message of each tool that it called, in order.
    Results(Vec<ToolResult>),
    /// The user's message at this position.
    Turn(usize),
    Over,
}

pub struct ToolResult {
    /// JSON.
    pub text: String,
    pub is_error: bool,
}

impl Referee {
    pub fn new(
        contract: Arc<Contract>,
        scenario: Scenario,
        protocol: Protocol,
        reading: ReadMode,
    ) -> Result<Referee> {
        let task = EpisodeTask::new(contract, scenario, protocol)?;
        let mut referee = Referee {
            play: PlayStats { turns: task.solution.len(), ..PlayStats::default() },
            task: Arc::new(task),
            reading,
            state: Vec::new(),
            turn: 0,
            calls_in_turn: 0,
            is_over: false,
            failure: None,
            is_lost: false,
        };
        referee.begin(0);
        Ok(referee)
    }

    pub fn solution(&self) -> &[Solved] {
        &self.task.solution
    }

    pub(super) fn task(&self) -> &EpisodeTask {
        &self.task
    }

    pub fn is_over(&self) -> bool {
        self.is_over
    }

    /// Whether it has failed under every reading, so that no later message can change its verdict.
    pub fn is_lost(&self) -> bool {
        self.is_lost
    }

    /// How many more calls the present turn allows.
    pub(super) fn calls_left(&self) -> usize {
        self.task.protocol.calls_per_turn - self.calls_in_turn
    }

    /// Runs the message's calls, or else judges it as the end of the turn. `wanted` is the form of the last reply
    /// under `turns`. A message that comes after the end of the episode is ignored.
    pub fn take_message(&mut self, said: &ModelMessage, wanted: Wanted) -> FollowUp {
        match self.task.protocol.deliver {
            _ if self.is_over => FollowUp::Over,
            Delivery::Tools if !said.calls.is_empty() => self.run_calls(said),
            _ => self.end_turn(said, wanted),
        }
    }

    /// An episode that is right so far, and not over, fails as unfinished.
    pub fn judgement(&self) -> Judgement {
        let mut play = self.play.clone();
        let mut judgement = match &self.failure {
            Some(failure) => failure.clone(),
            None if self.is_over => Judgement::new(Verdict::Pass, String::new()),
            None => {
                play.turn = Some(self.turn + 1);
                let problem = "the episode stops before the reply that ends this turn";
                self.task.in_turn(self.turn, Judgement::of_format(FormatFault::Unfinished, problem.into()))
            }
        };
        judgement.right_after_extraction = self.failure.is_some() && self.is_over && !self.is_lost;
        judgement.play = Some(Box::new(play));
        judgement
    }

    /// Each turn starts from the reference's own state. That differs from the model's at most in a free order,
    /// which could otherwise change what a later tool gives.
    fn begin(&mut self, turn: usize) -> FollowUp {
        let Some(solved) = self.task.solution.get(turn) else { return self.end() };
        self.state.clone_from(&solved.state_at_start);
        self.play.reference_calls += solved.calls.len();
        self.turn = turn;
        self.calls_in_turn = 0;
        FollowUp::Turn(turn)
    }

    fn end(&mut self) -> FollowUp {
        self.is_over = true;
        FollowUp::Over
    }

    fn run_calls(&mut self, said: &ModelMessage) -> FollowUp {
        if said.calls.len() > self.calls_left() {
            // A stored transcript keeps only one call past the bound.
            self.play.calls += self.calls_left() + 1;
            let problem = format!("it makes more than {} calls", self.task.protocol.calls_per_turn);
            self.fail(Judgement::of_format(FormatFault::EndlessCalls, problem));
            self.is_lost = true;
            return self.end();
        }
        self.calls_in_turn += said.calls.len();
        self.play.calls += said.calls.len();
        let results = said.calls.iter().map(|call| {
            let outcome = call_tool(&self.task.contract, &mut self.state, &call.name, &call.arguments);
            self.play.refused_calls += usize::from(outcome.is_err());
            ToolResult {
                is_error: outcome.is_err(),
                text: outcome.unwrap_or_else(|problem| error_result(&problem)),
            }
        });
        FollowUp::Results(results.collect())
    }

    fn end_turn(&mut self, said: &ModelMessage, wanted: Wanted) -> FollowUp {
        let task = self.task.clone();
        let is_right = |reading| task.is_right(self.turn, &self.state, said, wanted, reading);
        let is_last = self.turn + 1 == task.solution.len();
        // After the first wrong turn, only the last answer still tells something.
        if !self.is_lost || is_last {
            let passes = is_right(self.reading);
            self.is_lost = self.is_lost || !(passes || is_right(ReadMode::Final));
            if is_last && task.protocol.deliver == Delivery::Turns {
                self.play.last_answer_is_right = Some(passes);
            }
            if !passes && self.failure.is_none() {
                self.fail(task.diagnose(self.turn, &self.state, said, wanted, self.reading));
            }
        }
        // With tools, a lost episode cannot go on: the user's later requests were written for the right state.
        if self.is_lost && task.protocol.deliver == Delivery::Tools {
            return self.end();
        }
        self.begin(self.turn + 1)
    }

    fn fail(&mut self, judgement: Judgement) {
        self.play.turn.get_or_insert(self.turn + 1);
        self.failure.get_or_insert_with(|| self.task.in_turn(self.turn, judgement));
    }
}
