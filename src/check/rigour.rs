//! Chooses how much to ask of a contract, so that what edition 1 once accepted still works where it can.

use super::contract::check_contract;
use super::{Contract, NameLog};
use crate::diagnostic::{Error, WarningKind};
use crate::edition::Edition;
use crate::syntax::ast;
use crate::value::Type;

#[derive(Clone, Copy)]
pub struct Rigour {
    pub units: Units,
    /// Whether locals, parameters, results and literals are held to their types, as the state is.
    pub holds_declared_types: bool,
}

/// What arithmetic does to the type of a quantity.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Units {
    Kept,
    /// A quantity times a plain number may be another quantity, as minutes times a price is money.
    KeptUnlessScaled,
    Dropped,
}

/// Checks the contract of a suite. Where the edition allows a rate, its use is only a warning.
pub fn check_authored(
    source: &ast::Contract,
    edition: Edition,
    names: &NameLog,
    errors: &mut Error,
) -> Contract {
    let check = |units| attempt(source, edition, Rigour { units, holds_declared_types: true }, names);
    let (strict, faults) = check(Units::Kept);
    let quantities = strict.types.iter().filter(|ty| matches!(ty, Type::Quantity(_))).count();
    if !faults.is_empty() && quantities > 1 && !edition.keeps_units_everywhere() {
        let (mut lenient, remaining) = check(Units::KeptUnlessScaled);
        if remaining.len() < faults.len() {
            lenient.warnings.demote(WarningKind::MixedQuantities, faults);
            errors.extend(remaining);
            return lenient;
        }
    }
    errors.extend(faults);
    strict
}

/// Checks the contract of a release, whose rows are written already and must stay readable.
pub fn check_released(source: &ast::Contract, edition: Edition, errors: &mut Error) -> Contract {
    let names = &NameLog::default();
    if !edition.has_loosely_checked_releases() {
        return check_authored(source, edition, names, errors);
    }
    let check = |units| attempt(source, edition, Rigour { units, holds_declared_types: false }, names);
    let mut attempts = [Units::Kept, Units::KeptUnlessScaled].into_iter().map(check);
    let (contract, faults) =
        attempts.find(|(_, faults)| faults.is_empty()).unwrap_or_else(|| check(Units::Dropped));
    errors.extend(faults);
    contract
}

fn attempt(source: &ast::Contract, edition: Edition, rigour: Rigour, names: &NameLog) -> (Contract, Error) {
    let mut faults = Error::default();
    (check_contract(source, edition, rigour, names, &mut faults), faults)
}
