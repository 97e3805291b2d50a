//! Where a mistake shows in a conversation. Each turn is judged, so it may show on the way and be gone from the answer.

use super::{Delivery, Protocol, Solved, Turn, solution::reply_of};
use crate::check::{Contract, Mistake, Scenario};
use crate::eval::Machine;
use crate::value::{Value, same_answer};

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
        if has_tools {
            machine = Machine::mistaken(contract, solved.state_at_start.clone(), Some(mistake));
        }
        let reply = take_turn(&mut machine, scenario, &solved.turn, protocol)?;
        let has_wrong_state = has_tools && !contract.is_same_state(&solved.state, &machine.state);
        if has_wrong_state || !same_answer(&solved.reply_type, &solved.reply_value, &reply) {
            return Some(number);
        }
    }
    None
}

/// Does a model's part of a turn, and gives its reply. There is none if a step cannot run.
pub fn take_turn(
    machine: &mut Machine,
    scenario: &Scenario,
    turn: &Turn,
    protocol: Protocol,
) -> Option<Value> {
    let results_before = machine.trace.len();
    for step in turn.steps_of(scenario) {
        // With tools, scenc has run the events already, and with no mistake.
        if !(protocol.deliver == Delivery::Tools && step.is_event(machine.contract)) {
            machine.step(step).ok()?;
        }
    }
    Some(reply_of(machine, results_before, scenario, turn.kind, protocol).1)
}
