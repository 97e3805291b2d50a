//! Puts one scenario to the model, in the release's delivery, and judges what it does.

use super::original::{Original, TrialInput};
use crate::check::Scenario;
use crate::delivery::Solved;
use crate::diagnostic::Result;
use crate::eval;
use crate::mistake::Reading;
use crate::run::{Caller, Until, Usage};
use crate::score::{Diagnosis, Judge, Judgement, ModelReply, ReadMode, Verdict};
use crate::value::{Json, Value};

pub struct Model<'a> {
    pub caller: &'a Caller,
    pub reading: ReadMode,
    /// Is told of each prompt or episode as it begins.
    pub on_trial: &'a dyn Fn(),
}

pub struct Trial {
    pub verdict: Verdict,
    pub problem: String,
    mistakes: Vec<String>,
    pub log: TrialLog,
}

pub enum TrialLog {
    Prompt {
        answer: Value,
        reply: String,
    },
    Episode {
        transcript: Vec<Json>,
        /// The reference solution of the first wrong turn.
        wrong_turn: Option<Box<Solved>>,
    },
}

impl Trial {
    pub fn fits(&self, mistake: Reading) -> bool {
        self.mistakes.iter().any(|name| name == mistake.name())
    }
}

impl Model<'_> {
    /// The inner error is the cause of a failed call. The outer ends the search.
    pub(super) fn attempt(
        &self,
        original: &Original,
        scenario: &Scenario,
        question: &TrialInput,
    ) -> Result<Result<Trial, String>> {
        (self.on_trial)();
        match original.is_played() {
            true => self.play(original, question),
            false => self.ask(original, scenario, question),
        }
    }

    fn ask(
        &self,
        original: &Original,
        scenario: &Scenario,
        question: &TrialInput,
    ) -> Result<Result<Trial, String>> {
        let contract = &original.suite.contract;
        let answer = eval::run(contract, scenario)?.answer();
        let sent =
            self.caller.ask(&question.item.prompt, question.messages.as_ref(), &mut Usage::default())?;
        Ok(sent.map_err(|failure| failure.problem).map(|completed| {
            let reply = ModelReply::of_text(completed.response, completed.ill_formed);
            let wanted = original.poser.wanted(original.language, scenario, &question.posed);
            let mut judge = Judge::new(contract, scenario, answer.clone(), self.reading);
            let Judgement { verdict, problem, mistakes, .. } =
                judge.judge(wanted, &reply, completed.finish_reason.as_deref());
            Trial { verdict, problem, mistakes, log: TrialLog::Prompt { answer, reply: reply.text().into() } }
        }))
    }

    fn play(&self, original: &Original, question: &TrialInput) -> Result<Result<Trial, String>> {
        let mut episode = original.rules.episode(&question.item, self.reading)?;
        let played =
            self.caller.play(&mut episode, &question.item.prompt, Until::Lost, &mut Usage::default())?;
        Ok(played.map_err(|failure| failure.problem).map(|_| {
            let Diagnosis { verdict, problem, mistakes, turn, .. } = episode.diagnosis();
            let wrong_turn = turn.map(|turn| Box::new(episode.solution()[turn - 1].clone()));
            let transcript = episode.transcript().to_vec();
            Trial { verdict, problem, mistakes, log: TrialLog::Episode { transcript, wrong_turn } }
        }))
    }
}
