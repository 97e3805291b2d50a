//! Written scenarios that are one problem.

use foldhash::HashMap;

use super::Compiled;
use crate::check::Contract;
use crate::diagnostic::{Diagnostic, WarningKind, Warnings};

/// A warning for each written scenario that is an earlier one again. A declared variant says so itself.
pub fn among_written(contract: &Contract, cases: &[Compiled]) -> Warnings {
    let mut warnings = Warnings::default();
    let mut firsts = HashMap::default();
    for one in cases.iter().filter(|one| one.case.origin.is_none()) {
        let scenario = &one.case.scenario;
        let first = *firsts.entry(one.fingerprint(contract)).or_insert(&scenario.name);
        if *first != scenario.name {
            let message =
                format!("`{}` is the same problem as `{first}`, so the two count as one case", scenario.name);
            let hint = "they differ only in wording, or by a rename, swap or shift; change one, or remove it";
            warnings.push(
                WarningKind::RepeatedProblem,
                Diagnostic::new(message).hint(hint).or_at(scenario.span.as_ref()),
            );
        }
    }
    warnings
}
