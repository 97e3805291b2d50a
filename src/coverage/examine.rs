//! All that is learnt from one scenario alone, which any thread can work out.

use crate::baseline::{Attempt, Solvers};
use crate::check::Scenario;
use crate::delivery::{Delivery, Protocol, is_idle, solve};
use crate::diagnostic::Result;
use crate::mistake::{passes_by_doing_nothing, readings_of};
use crate::value::{Name, Value};
use crate::{eval, problem};

pub struct Examined {
    pub answer: Value,
    pub trace: Vec<Value>,
    /// The mistakes that would fail this scenario.
    pub exposes: Vec<Name>,
    pub passes_by_doing_nothing: bool,
    pub fingerprint: u64,
    pub attempt: Attempt,
}

pub fn examine(
    solvers: &Solvers,
    scenario: &Scenario,
    options: &[Value],
    protocol: Protocol,
) -> Result<Examined> {
    let contract = solvers.contract;
    let run = eval::run(contract, scenario)?;
    let answer = run.answer();
    let solution = solve(contract, scenario, protocol)?;
    let exposed =
        readings_of(contract, scenario).filter(|one| one.fails(scenario, &run, protocol, &solution));
    Ok(Examined {
        exposes: exposed.map(|reading| reading.name().into()).collect(),
        passes_by_doing_nothing: match protocol.deliver {
            Delivery::Tools => is_idle(contract, scenario, protocol.steps_per_turn),
            _ => passes_by_doing_nothing(contract, scenario, &answer),
        },
        fingerprint: problem::fingerprint(contract, scenario, &answer),
        attempt: solvers.attempt(scenario, &answer, options),
        trace: run.trace,
        answer,
    })
}
