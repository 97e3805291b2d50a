//! Cuts a scenario into turns.

use std::ops::Range;

use super::{Delivery, Protocol};
use crate::check::{Contract, Scenario, Step, StepKind};

/// One user message, and the reply to it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Turn {
    /// Positions among the scenario's steps.
    pub steps: Range<usize>,
    pub kind: TurnKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TurnKind {
    Steps,
    Question,
    /// A last turn that asks for the answer of a scenario that has no question. It has no step, and holds
    /// remarks only if there is no other turn.
    Closing,
}

impl Turn {
    pub fn steps_of<'a>(&self, scenario: &'a Scenario) -> &'a [Step] {
        &scenario.steps[self.steps.clone()]
    }
}

/// Cuts a scenario into turns, of which there are none under `prompt`. A remark goes with the step after it,
/// or else with the one before.
pub fn turns(contract: &Contract, scenario: &Scenario, protocol: Protocol) -> Vec<Turn> {
    let mut turns: Vec<Turn> = Vec::new();
    if !protocol.deliver.is_conversation() {
        return turns;
    }
    let mut room = 0;
    let mut has_request = false;
    for (at, step) in scenario.steps.iter().enumerate() {
        let kind = match step.kind {
            StepKind::Remark(_) => continue,
            StepKind::Ask { .. } => TurnKind::Question,
            _ => TurnKind::Steps,
        };
        let is_event = step.is_event(contract);
        // An event happens before its message is sent, so no request of the same turn may come before it.
        let comes_too_late = is_event && has_request && protocol.deliver == Delivery::Tools;
        match turns.last_mut() {
            Some(last) if kind == TurnKind::Steps && room > 0 && !comes_too_late => last.steps.end = at + 1,
            last => {
                let start = last.map_or(0, |last| last.steps.end);
                turns.push(Turn { steps: start..at + 1, kind });
                room = protocol.steps_per_turn.max(1);
            }
        }
        room -= 1;
        has_request = !is_event;
    }
    let end = scenario.steps.len();
    if let Some(last) = turns.last_mut() {
        last.steps.end = end;
    }
    if protocol.deliver == Delivery::Turns && scenario.asked().is_none() {
        let start = if turns.is_empty() { 0 } else { end };
        turns.push(Turn { steps: start..end, kind: TurnKind::Closing });
    }
    turns
}
