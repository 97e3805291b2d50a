//! Where a mistake shows in a conversation. Each turn is judged, so it may show on the way and be gone from the answer.

use super::{Delivery, Protocol, Solved, reply_of};
use crate::check::{Contract, Mistake, Scenario};
use crate::eval::Machine;
use crate::value::same_answer;

/// The first turn that a model with this mistake gets wrong, counting from 1. There is none if it cannot run that far.
pub fn first_wrong_turn(
    contract: &Contract,
    scenario: &Scenario,
    protocol: Protocol,
    solution: &[Solved],
    mistake: &Mistake,
) -> Option<usize> {
    let has_tools = protocol.deliver == Delivery::Tools;
    let mut machine = Machine::mistaken(contract, scenario.initial.clone(), Some(mistake));
    for (solved, number) in solution.iter().zip(1..) {
        let mut steps = solved.turn.steps_of(scenario).iter();
        // With tools it is scenc that runs the events, and it makes no mistake.
        if has_tools {
            machine = Machine::mistaken(contract, solved.state_at_start.clone(), Some(mistake));
        }
        let results_before = machine.trace.len();
        if !steps.all(|step| has_tools && step.is_event(contract) || machine.step(step).is_ok()) {
            return None;
        }
        let (_, reply) = reply_of(&machine, results_before, scenario, solved.turn.kind, protocol);
        let has_wrong_state = has_tools && !contract.is_same_state(&solved.state, &machine.state);
        if has_wrong_state || !same_answer(&solved.reply_type, &solved.reply_value, &reply) {
            return Some(number);
        }
    }
    None
}
