//! Calls of tools: those that an operation makes, and those that a model makes.

use super::{Interpreter, Machine, Outcome};
use crate::check::{Contract, RoutineId};
use crate::value::{Limits, Value};

/// One call, with what it gave.
#[derive(Clone)]
pub struct ToolCall {
    pub tool: RoutineId,
    pub arguments: Vec<Value>,
    pub result: Value,
}

#[derive(Clone, Default)]
pub(super) struct ToolUse {
    /// The calls so far, if they are being recorded.
    recorded: Option<Vec<ToolCall>>,
    /// Whether tools run with the true routines. A model's mistake cannot change what a tool does, even if
    /// the tool calls the misread function. A mutant changes the contract itself, and so its tools too.
    ignores_mistakes: bool,
}

impl ToolUse {
    pub(super) fn in_mistaken_run() -> ToolUse {
        ToolUse { recorded: None, ignores_mistakes: true }
    }

    pub(super) fn are_recorded(&self) -> bool {
        self.recorded.is_some()
    }
}

impl<'a> Machine<'a> {
    /// A machine that records each call of a tool, except those that another tool makes. It checks no
    /// invariants, so it is only for a scenario that has run before.
    pub fn recording(contract: &'a Contract, state: Vec<Value>) -> Self {
        let mut machine = Machine::mistaken(contract, state, None);
        machine.tools.recorded = Some(Vec::new());
        machine
    }

    /// Gives the calls that have been recorded, and starts a new list.
    pub fn take_calls(&mut self) -> Vec<ToolCall> {
        self.tools.recorded.as_mut().map(std::mem::take).unwrap_or_default()
    }

    /// Runs a model's call. It is held to declared types and not to invariants, which belong to the policy.
    /// A call that fails leaves `state` as it was.
    pub fn call_tool(
        contract: &Contract,
        state: &mut Vec<Value>,
        tool: RoutineId,
        arguments: &[Value],
    ) -> Outcome<Value> {
        let mut machine = Machine::new(contract, std::mem::take(state));
        machine.allow_undoing();
        let outcome =
            Interpreter::new(&mut machine, 0).call_with(tool, arguments.iter()).and_then(|result| {
                if let Some(declared) = &contract.routines[tool].result {
                    machine.store(Limits::All, declared, &result)?;
                }
                Ok(result)
            });
        if outcome.is_err() {
            machine.undo_step();
        }
        *state = machine.state;
        outcome
    }
}

impl Interpreter<'_, '_> {
    /// Runs a tool whose arguments stand on the stack from `base`.
    #[inline(never)]
    pub(super) fn run_tool(&mut self, tool: RoutineId, base: usize) -> Outcome<Value> {
        let machine = &mut *self.machine;
        let routine = &machine.contract.routines[tool];
        // Taking the list away keeps the calls inside this one out of it.
        let recorded = machine.tools.recorded.take().map(|calls| (calls, machine.stack[base..].to_vec()));
        let dispatch = machine.dispatch;
        if machine.tools.ignores_mistakes {
            machine.dispatch = None;
        }
        let outcome = self.run_body(routine, base);
        self.machine.dispatch = dispatch;
        if let Some((mut calls, arguments)) = recorded {
            if let Ok(result) = &outcome {
                calls.push(ToolCall { tool, arguments, result: result.clone() });
            }
            self.machine.tools.recorded = Some(calls);
        }
        outcome
    }
}
