//! A scenario with its reference solution: whether one turn is right, and if not, why.

use std::sync::Arc;

use super::message::ModelMessage;
use crate::check::{Contract, Mistake, Scenario};
use crate::delivery::{Delivery, Protocol, Solved, TurnKind, solve, take_turn};
use crate::diagnostic::{Result, shorten};
use crate::eval::Machine;
use crate::reply::Wanted;
use crate::score::judge::Judge;
use crate::score::partial::partial_reward;
use crate::score::reading::ReadMode;
use crate::score::verdict::{Judgement, Verdict};
use crate::value::{Type, Value, first_difference, same_answer};

/// The part of an episode that never changes, which all clones of a referee share.
pub struct EpisodeTask {
    pub contract: Arc<Contract>,
    pub scenario: Scenario,
    pub protocol: Protocol,
    pub solution: Vec<Solved>,
}

/// What a mistake makes of one turn.
struct Mistaken<'a> {
    name: &'a str,
    state: Vec<Value>,
    reply: Value,
}

impl EpisodeTask {
    pub fn new(contract: Arc<Contract>, scenario: Scenario, protocol: Protocol) -> Result<EpisodeTask> {
        let solution = solve(&contract, &scenario, protocol)?;
        Ok(EpisodeTask { contract, scenario, protocol, solution })
    }

    /// `state` is what the model's calls have left. It is empty where there are no tools, as the solution's is.
    pub fn is_right(
        &self,
        turn: usize,
        state: &[Value],
        said: &ModelMessage,
        wanted: Wanted,
        reading: ReadMode,
    ) -> bool {
        self.contract.is_same_state(&self.solution[turn].state, state)
            && self.judge_reply(turn, said, wanted, Vec::new(), reading).verdict == Verdict::Pass
    }

    /// For a turn that is not right. A wrong state is named before a wrong reply, since no other reply would mend it.
    pub fn diagnose(
        &self,
        turn: usize,
        state: &[Value],
        said: &ModelMessage,
        wanted: Wanted,
        reading: ReadMode,
    ) -> Judgement {
        let solved = &self.solution[turn];
        let mut mistaken = self.mistaken(turn);
        if self.protocol.deliver == Delivery::Tools {
            mistaken.retain(|one| self.contract.is_same_state(&one.state, state));
        }
        let replies = mistaken.iter().map(|one| (one.name, one.reply.clone())).collect();
        let mut of_reply = self.judge_reply(turn, said, wanted, replies, reading);
        of_reply.mistakes.dedup();
        if self.contract.is_same_state(&solved.state, state) {
            return of_reply;
        }
        let names = |keep: &dyn Fn(&Mistaken) -> bool| -> Vec<String> {
            mistaken.iter().filter(|one| keep(one)).map(|one| one.name.into()).collect()
        };
        let mut mistakes = match of_reply.verdict {
            Verdict::Pass => names(&|one| same_answer(&solved.reply_type, &solved.reply_value, &one.reply)),
            _ => of_reply.mistakes,
        };
        // If no mistake explains both the state and the reply, name those that explain the state.
        if mistakes.is_empty() {
            mistakes = names(&|_| true);
        }
        Judgement { mistakes, ..self.wrong_state(solved, state) }
    }

    /// Adds to a judgement the number and the steps of its turn.
    pub fn in_turn(&self, turn: usize, judgement: Judgement) -> Judgement {
        let solved = &self.solution[turn];
        let earlier = &self.scenario.steps[..solved.turn.steps.start];
        let steps = solved.turn.steps_of(&self.scenario);
        let (numbered, unnumbered): (Vec<_>, Vec<_>) = steps.iter().partition(|step| step.is_numbered());
        let named =
            if numbered.is_empty() { &unnumbered[unnumbered.len().saturating_sub(1)..] } else { &numbered };
        let sources: Vec<String> = named.iter().map(|step| step.source_text(&self.contract)).collect();
        let place = match sources.is_empty() {
            true => format!("turn {}, the last answer", turn + 1),
            false => format!("turn {}, `{}`", turn + 1, shorten(&sources.join("; "), 120)),
        };
        Judgement {
            problem: format!("{place}: {}", judgement.problem),
            step: (numbered.len() == 1).then(|| earlier.iter().filter(|step| step.is_numbered()).count() + 1),
            right_results: earlier.iter().filter(|step| step.gives_result(&self.contract)).count(),
            ..judgement
        }
    }

    /// With tools, the share of the needed changes that were made before the first wrong turn. The whole episode
    /// counts as one more, so that only a pass gets 1.
    pub fn partial_reward(&self, judgement: &Judgement) -> f64 {
        let Some(wrong_turn) = judgement.play.as_ref().and_then(|play| play.turn) else { return 1.0 };
        if self.protocol.deliver == Delivery::Tools {
            let changes = |turns: &[Solved]| {
                turns
                    .iter()
                    .filter(|one| !self.contract.is_same_state(&one.state_at_start, &one.state))
                    .count()
            };
            return changes(&self.solution[..wrong_turn - 1]) as f64 / (changes(&self.solution) + 1) as f64;
        }
        // Only the answer of a scenario with no question holds the results.
        match self.solution.last().filter(|last| last.turn.kind == TurnKind::Closing) {
            Some(last) => partial_reward(&self.contract, &self.scenario, &last.reply_value, judgement),
            None => 0.0,
        }
    }

    /// Under `turns`, the last reply is the answer to the whole scenario, and is judged as under `prompt`.
    fn is_whole_answer(&self, turn: usize) -> bool {
        self.protocol.deliver == Delivery::Turns && self.solution[turn].turn.kind != TurnKind::Steps
    }

    fn judge_reply<'a>(
        &'a self,
        turn: usize,
        said: &ModelMessage,
        wanted: Wanted,
        mistaken: Vec<(&'a str, Value)>,
        reading: ReadMode,
    ) -> Judgement {
        let solved = &self.solution[turn];
        let finish_reason = said.finish_reason.as_deref();
        if self.is_whole_answer(turn) {
            let mut judge = Judge::new(&self.contract, &self.scenario, solved.reply_value.clone(), reading);
            return judge.judge(wanted, &said.reply, finish_reason);
        }
        let mut judge = Judge::of_turn(&self.contract, &self.scenario, solved, mistaken, reading);
        judge.judge(Wanted::Json, &said.reply, finish_reason)
    }

    fn wrong_state(&self, solved: &Solved, state: &[Value]) -> Judgement {
        let ty = Type::record("the state", self.contract.state_fields());
        let difference =
            first_difference(&ty, &Value::record(solved.state.clone()), &Value::record(state.to_vec()));
        let lead = match self.contract.is_same_state(&solved.state_at_start, state) {
            true => "it left the state as it was:",
            false => "after its calls,",
        };
        let problem =
            difference.as_ref().map_or_else(|| lead.into(), |difference| format!("{lead} {difference}"));
        Judgement {
            path: difference.map(|difference| difference.path),
            ..Judgement::new(Verdict::Value, problem)
        }
    }

    /// Each mistake that can run, made in this turn alone. Without tools nothing shows the state, so it may also
    /// have been made all along.
    fn mistaken(&self, turn: usize) -> Vec<Mistaken<'_>> {
        let solved = &self.solution[turn];
        let earlier = &self.scenario.steps[..solved.turn.steps.start];
        let state_after_earlier = |mistake: Option<&Mistake>| {
            let mut machine = Machine::mistaken(&self.contract, self.scenario.initial.clone(), mistake);
            earlier.iter().try_for_each(|step| machine.step(step)).ok().map(|()| machine.state)
        };
        let has_tools = self.protocol.deliver == Delivery::Tools;
        let right_start =
            if has_tools { Some(solved.state_at_start.clone()) } else { state_after_earlier(None) };
        let mut all = Vec::new();
        for mistake in self.contract.mistakes.iter().filter(|_| !self.is_whole_answer(turn)) {
            let own_start = if has_tools { None } else { state_after_earlier(Some(mistake)) };
            for start in right_start.clone().into_iter().chain(own_start) {
                let mut machine = Machine::mistaken(&self.contract, start, Some(mistake));
                if let Some(reply) = take_turn(&mut machine, &self.scenario, &solved.turn, self.protocol) {
                    all.push(Mistaken { name: &mistake.name, state: machine.state, reply });
                }
            }
        }
        all
    }
}
