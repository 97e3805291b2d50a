//! Counts the faults that made the generator draw a step again, though no `require` asked for that.
//!
//! They become warnings. A slip in a rule would otherwise pass unseen, as scenarios that never reach the
//! rule.

use std::collections::BTreeMap;
use std::sync::Mutex;

use crate::diagnostic::{Diagnostic, Span, WarningKind, Warnings, count};
use crate::eval::{Fault, FaultKind};
use crate::turnstile::locked;

/// The faults so far, by the offset in the contract's source at which they arose.
#[derive(Default)]
pub struct UnexpectedFaults(Mutex<BTreeMap<usize, FaultsAtOnePlace>>);

struct FaultsAtOnePlace {
    /// The summary of the first.
    example: String,
    span: Span,
    times: u64,
}

impl UnexpectedFaults {
    pub fn note(&self, fault: &Fault) {
        if fault.kind == FaultKind::Refused
            && let Some(span) = fault.span()
        {
            let mut seen = locked(&self.0);
            let first = || FaultsAtOnePlace { example: fault.summary(), span: span.clone(), times: 0 };
            seen.entry(span.range().start).or_insert_with(first).times += 1;
        }
    }

    pub fn warnings(&self) -> Warnings {
        let mut warnings = Warnings::default();
        for FaultsAtOnePlace { example, span, times } in locked(&self.0).values() {
            let steps = count(*times as usize, "drawn step");
            let problem =
                Diagnostic::at(span, format!("dropped {steps} for a fault such as this: {example}"));
            warnings.push(
                WarningKind::DroppedSteps,
                problem.hint("if that is meant, say so with `require` or `where`"),
            );
        }
        warnings
    }
}
