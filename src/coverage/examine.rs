//! All that is learnt from one scenario alone, which any thread can work out.

use crate::baseline::{Attempt, Solvers};
use crate::check::Scenario;
use crate::delivery::is_idle;
use crate::diagnostic::Result;
use crate::mistake::{exposed, passes_by_doing_nothing};
use crate::value::{Name, Value};
use crate::{eval, problem};

pub struct Examined {
    pub answer: Value,
    pub trace: Vec<Value>,
    pub exposes: Vec<Name>,
    pub passes_by_doing_nothing: bool,
    pub fingerprint: u64,
    pub attempt: Attempt,
}

pub fn examine(solvers: &Solvers, scenario: &Scenario, options: &[Value]) -> Result<Examined> {
    let contract = solvers.contract;
    let run = eval::run(contract, scenario)?;
    let answer = run.answer();
    Ok(Examined {
        exposes: exposed(scenario, &run).into_iter().map(|(reading, _)| reading.name().into()).collect(),
        passes_by_doing_nothing: passes_by_doing_nothing(contract, scenario, &answer)
            || (contract.has_tools() && is_idle(contract, scenario)),
        fingerprint: problem::fingerprint(contract, scenario, &answer),
        attempt: solvers.attempt(scenario, &answer, options),
        trace: run.trace,
        answer,
    })
}
