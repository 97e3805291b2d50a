//! Runs all the steps of a scenario, and turns a fault into a diagnostic that names the step.

use super::Machine;
use crate::check::{Contract, Scenario, Step};
use crate::diagnostic::Result;

/// Runs a scenario, calling `before` ahead of each step.
pub fn run_watched<'a>(
    contract: &'a Contract,
    scenario: &Scenario,
    before: impl FnMut(&Step, &Machine) -> Result<()>,
) -> Result<Machine<'a>> {
    let machine = Machine::start(contract, scenario.initial.clone()).map_err(|fault| {
        fault.explain(&format!("at the start of `{}`", scenario.name), scenario.span.as_ref())
    })?;
    run_from(machine, scenario, before)
}

/// As [`run_watched`], for a scenario that has run before. Its invariants and ranges are not checked again.
pub fn replay_watched<'a>(
    contract: &'a Contract,
    scenario: &Scenario,
    before: impl FnMut(&Step, &Machine) -> Result<()>,
) -> Result<Machine<'a>> {
    run_from(Machine::mistaken(contract, scenario.initial.clone(), None), scenario, before)
}

fn run_from<'a>(
    mut machine: Machine<'a>,
    scenario: &Scenario,
    mut before: impl FnMut(&Step, &Machine) -> Result<()>,
) -> Result<Machine<'a>> {
    for (index, step) in scenario.steps.iter().enumerate() {
        before(step, &machine)?;
        machine.step(step).map_err(|fault| {
            let number = scenario.steps[..index].iter().filter(|step| step.is_numbered()).count() + 1;
            fault.explain(&format!("in step {number} of `{}`", scenario.name), step.span())
        })?;
    }
    Ok(machine)
}

/// As [`run`], for a scenario that has run before and needs no checks.
pub fn replay<'a>(contract: &'a Contract, scenario: &Scenario) -> Result<Machine<'a>> {
    replay_watched(contract, scenario, |_, _| Ok(()))
}

pub fn run<'a>(contract: &'a Contract, scenario: &Scenario) -> Result<Machine<'a>> {
    run_watched(contract, scenario, |_, _| Ok(()))
}
