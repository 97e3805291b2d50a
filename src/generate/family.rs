//! Names the family of a generated scenario.

use std::sync::Arc;

use crate::check::{Move, Scenario, Step};
use crate::diagnostic::Result;
use crate::eval::{Interpreter, Machine};
use crate::value::Name;

const UNNAMED: &str = "generated";

/// The family that the last move names, or else the first whose condition holds, or else the default.
/// `machine` must have taken all of the scenario's steps.
pub fn family(scenario: &Scenario, machine: &mut Machine) -> Result<Name> {
    let contract = machine.contract;
    let block = &contract.generate;
    let named_by_move = block.moves.iter().find(|one| one.family.is_some() && has_ended(one, scenario));
    if let Some(name) = named_by_move.and_then(|one| one.family.clone()) {
        return Ok(name);
    }
    for (name, condition) in &block.families.by_state {
        let holds = Interpreter::drawing(machine, None).truth(condition).map_err(|fault| {
            fault.explain(&format!("in the condition of the family `{}`", name.text), Some(&name.span))
        })?;
        if holds {
            return Ok(name.text.clone());
        }
    }
    Ok(match scenario.asked().filter(|_| block.families.by_question) {
        Some(routine) => contract.routines[routine].name().clone(),
        None => block.families.fixed.clone().unwrap_or(UNNAMED.into()),
    })
}

/// Whether this move is the one that ended the scenario.
fn has_ended(one: &Move, scenario: &Scenario) -> bool {
    match (&one.step, scenario.steps.last()) {
        // A drawn step keeps the source of its move.
        (Some(Step { source: Some(own), .. }), Some(Step { source: Some(last), .. })) => {
            Arc::ptr_eq(own, last)
        }
        _ => one.is_end && scenario.asked().is_none(),
    }
}
