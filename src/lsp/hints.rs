//! After each step, its result and its change to the state.

use serde_json::json;

use super::cursor::Cursor;
use super::positions::Locator;
use crate::check::{Contract, Scenario, StepKind, literal};
use crate::compile::Effect;
use crate::diagnostic::{printable, shorten};
use crate::eval::Machine;
use crate::value::Json;

/// A longer hint is cut, and has the rest as its tooltip.
const MOST_CHARACTERS: usize = 120;
/// A scenario that faults may have used up all the work that it is allowed, which takes a while.
const MOST_FAULTS: usize = 10;

pub fn within(cursor: &Cursor, locator: &mut Locator) -> Json {
    let mut hints = Vec::new();
    let Some((contract, scenarios)) = cursor.analysis.runnable_in(cursor.source) else {
        return Json::Array(hints);
    };
    let wanted = cursor.selection.start..=cursor.selection.end;
    let mut faults = 0;
    for scenario in scenarios {
        let ends: Vec<usize> = scenario
            .steps
            .iter()
            .flat_map(|step| step.span())
            .map(|span| span.trimmed().range().end)
            .collect();
        if faults == MOST_FAULTS || !ends.iter().any(|end| wanted.contains(end)) {
            continue;
        }
        let outcomes = outcomes(contract, scenario);
        faults += usize::from(outcomes.len() < ends.len());
        for (end, parts) in ends.into_iter().zip(outcomes) {
            if wanted.contains(&end) && !parts.is_empty() {
                let whole = parts.join("; ");
                let label = shorten(&whole, MOST_CHARACTERS);
                let position = locator.position(cursor.source, end);
                let mut hint = json!({"position": position, "label": label, "paddingLeft": true});
                if label != whole {
                    hint["tooltip"] = parts.join("\n").into();
                }
                hints.push(hint);
            }
        }
    }
    Json::Array(hints)
}

/// For each step before any that faults: its result, and then its changes. A remark has neither.
pub fn outcomes(contract: &Contract, scenario: &Scenario) -> Vec<Vec<String>> {
    let mut machine = Machine::new(contract, scenario.initial.clone());
    let mut outcomes = Vec::new();
    for step in &scenario.steps {
        let Ok(Effect { result, changes }) = Effect::of(step, &mut machine) else { break };
        let parts = match step.kind {
            StepKind::Remark(_) => Vec::new(),
            StepKind::Ask { routine, .. } => {
                let ty = contract.routines[routine]
                    .result
                    .as_ref()
                    .expect("only a function with a result is asked");
                vec![format!("→ {}", literal(ty, &machine.answer().items()[0]))]
            }
            _ => result.map(|result| format!("→ {result}")).into_iter().chain(changes).collect(),
        };
        outcomes.push(parts.iter().map(|part| printable(part)).collect());
    }
    outcomes
}
