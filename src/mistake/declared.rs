//! Checks the mistakes that an author declares in a contract or a scenario.

use super::{Reading, catalogue};
use crate::check::{Contract, Scenario};
use crate::diagnostic::{Diagnostic, Error, Result};
use crate::eval::Machine;

/// A contract's mistakes need names that no built-in one has.
pub fn check_names(contract: &Contract) -> Result<()> {
    let mut errors = Error::default();
    for mistake in &contract.mistakes {
        if catalogue(contract).filter(|other| other.name() == mistake.name).count() > 1 {
            let message = format!("`{}` is a built-in mistake", mistake.name);
            errors.push(Diagnostic::at(&mistake.rule.span, message).hint("choose another name"));
        }
    }
    errors.or_ok(())
}

/// A scenario's own mistakes need new names, and answers that are wrong.
pub fn check_own(scenario: &Scenario, right: &Machine) -> Result<()> {
    let mut errors = Error::default();
    for mistake in &scenario.mistakes {
        let (problem, hint) = if catalogue(right.contract).any(|other| other.name() == mistake.name) {
            ("is already the name of a mistake", "choose another name")
        } else if Reading::Scenario(mistake).exposure(scenario, right).is_none() {
            ("gives the right answer", "list the fields that the wrong reading would change")
        } else {
            continue;
        };
        errors.push(
            Diagnostic::new(format!("`{}` {problem}", mistake.name)).hint(hint).or_at(mistake.span.as_ref()),
        );
    }
    errors.or_ok(())
}
