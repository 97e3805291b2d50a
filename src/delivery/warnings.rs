//! Warns of tasks with tools that an agent could pass by doing nothing, or could not pass at all.

use super::idle::is_idle;
use super::{Protocol, question};
use crate::check::{Contract, RoutineId, Scenario};
use crate::diagnostic::{Diagnostic, WarningKind, Warnings};

/// The warnings for a contract with tools, given the functions that may be asked and the scenarios that its
/// author wrote.
pub fn warnings(
    contract: &Contract,
    questions: &[RoutineId],
    written: &[&Scenario],
    protocol: Protocol,
) -> Warnings {
    let mut warnings = Warnings::default();
    if !contract.has_tools() {
        return warnings;
    }
    for scenario in written.iter().filter(|scenario| is_idle(contract, scenario, protocol.steps_per_turn)) {
        let message =
            format!("an agent that calls no tool, or refuses everything, can pass `{}`", scenario.name);
        let hint =
            "add a turn that must change the state; until then, a release with tools flags it as `idle`";
        warnings
            .push(WarningKind::IdleTask, Diagnostic::new(message).hint(hint).or_at(scenario.span.as_ref()));
    }
    for doubt in questions.iter().filter_map(|&asked| question::doubt(contract, asked)) {
        warnings.push(WarningKind::UnprovedQuestion, doubt);
    }
    warnings
}
