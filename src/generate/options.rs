//! Draws the options that a move fixes for its question.

use std::collections::BTreeSet;

use super::draws::Draws;
use crate::check::{Move, StepKind, options_problem};
use crate::diagnostic::Span;
use crate::eval::{Fault, Interpreter, Machine, Outcome};
use crate::value::{Value, canonical, conform};

pub struct FixedOptions<'a> {
    pub values: Vec<Value>,
    pub span: &'a Span,
}

/// Evaluates a move's options, and drops repeated ones. It must be called while the names that the move binds
/// are still on the machine.
pub fn draw_options<'a>(
    chosen: &'a Move,
    machine: &mut Machine,
    draws: &mut Draws,
) -> Outcome<Option<FixedOptions<'a>>> {
    let Some((list, span)) = &chosen.options else { return Ok(None) };
    let Some(StepKind::Ask { routine, .. }) = chosen.step.as_ref().map(|step| &step.kind) else {
        return Ok(None);
    };
    let ty = machine.contract.routines[*routine].result.as_ref().ok_or_else(Fault::ill_typed)?;
    let list = Interpreter::drawing(machine, Some(draws)).eval(list).map_err(|fault| fault.at(span))?;
    let mut seen = BTreeSet::new();
    let mut values = Vec::new();
    for one in list.items() {
        if seen.insert(canonical(ty, one)) {
            values.push(one.clone());
        }
    }
    let misfit =
        values.iter().find_map(|value| conform(ty, value).err()).map(|mismatch| mismatch.to_string());
    match misfit.or_else(|| options_problem(ty, &values)) {
        Some(problem) => {
            Err(Fault::refused(problem, "the options must be different answers that the question can have")
                .at(span))
        }
        None => Ok(Some(FixedOptions { values, span })),
    }
}
