//! How the scenarios are put to a model: the form of reply and the delivery, from `suite.yaml` and from flags.

use crate::check::Contract;
use crate::delivery::{Delivery, Protocol};
use crate::diagnostic::Diagnostic;
use crate::release::Manifest;
use crate::reply::Reply;
use crate::suite::{Settings, check_calls_per_turn, check_shots, check_steps_per_turn};

/// What is asked for in place of the suite's own settings.
#[derive(Clone, Copy, Default)]
pub struct Presentation {
    pub reply: Option<Reply>,
    pub deliver: Option<Delivery>,
    pub steps_per_turn: Option<usize>,
    pub calls_per_turn: Option<usize>,
    pub system: Option<bool>,
    pub shots: Option<usize>,
}

impl Presentation {
    /// What makes a suite word its scenarios as this release does.
    pub fn of_release(manifest: &Manifest) -> Presentation {
        let Protocol { deliver, steps_per_turn, calls_per_turn, system, shots } = manifest.protocol;
        Presentation {
            reply: Some(manifest.reply),
            deliver: Some(deliver),
            steps_per_turn: Some(steps_per_turn),
            calls_per_turn: (deliver == Delivery::Tools).then_some(calls_per_turn),
            system: (deliver == Delivery::Prompt).then_some(system),
            shots: Some(shots),
        }
    }

    /// Lays these choices over the suite's settings. A setting that does not fit the delivery is ignored if it
    /// comes from `suite.yaml`, and is an error if it was asked for here.
    pub(crate) fn settle(
        self,
        settings: &Settings,
        contract: &Contract,
    ) -> Result<(Reply, Protocol), Diagnostic> {
        let own = settings.protocol;
        let deliver = self.deliver.unwrap_or(own.deliver);
        if deliver == Delivery::Tools && !contract.has_tools() {
            let place = settings.deliver_node.as_ref().filter(|_| self.deliver.is_none());
            let message = format!("the contract `{}` has no tools to deliver", contract.name);
            let hint = "declare each with `tool`, or deliver it in `turns`, which needs none";
            return Err(Diagnostic::new(message).hint(hint).or_at(place.map(|node| node.span()).as_ref()));
        }
        self.check_fits(deliver)?;
        let mut protocol = Protocol { deliver, ..Protocol::default() };
        if deliver == Delivery::Prompt {
            protocol.system = self.system.unwrap_or(own.system);
            protocol.shots = check_shots(self.shots.unwrap_or(own.shots))?;
        } else {
            protocol.steps_per_turn =
                check_steps_per_turn(self.steps_per_turn.unwrap_or(own.steps_per_turn))?;
        }
        if deliver == Delivery::Tools {
            protocol.calls_per_turn =
                check_calls_per_turn(self.calls_per_turn.unwrap_or(own.calls_per_turn))?;
            return Ok((Reply::Json, protocol));
        }
        Ok((self.reply.unwrap_or(settings.reply), protocol))
    }

    fn check_fits(self, deliver: Delivery) -> Result<(), Diagnostic> {
        let is_conversation = deliver.is_conversation();
        let (setting, hint) = if is_conversation && self.shots.is_some_and(|shots| shots > 0) {
            ("`--shots`".into(), "worked examples come before a single prompt; add `--deliver prompt`")
        } else if is_conversation && self.system == Some(false) {
            ("`--no-system`".into(), "a conversation always has its rules in a system message")
        } else if !is_conversation && self.steps_per_turn.is_some_and(|steps| steps != 1) {
            ("`--steps-per-turn`".into(), "a prompt holds all the steps; add `--deliver turns`")
        } else if deliver != Delivery::Tools && self.calls_per_turn.is_some() {
            ("`--calls-per-turn`".into(), "there are calls only with `--deliver tools`")
        } else if let Some(reply) = self.reply.filter(|reply| deliver == Delivery::Tools && !reply.is_json())
        {
            (format!("`--reply {}`", reply.word()), "with tools, every reply is JSON; leave `--reply` out")
        } else {
            return Ok(());
        };
        Err(Diagnostic::new(format!("{setting} does not go with the delivery `{}`", deliver.word()))
            .hint(hint))
    }
}
