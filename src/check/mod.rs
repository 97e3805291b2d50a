//! Resolves names and checks types, turning syntax into programs that run without lookups.

mod call;
mod code;
mod contract;
mod declared;
mod declared_notation;
mod drawing;
mod effects;
mod expr;
mod family;
mod fits;
mod gaps;
mod generate;
mod ids;
mod literal;
mod name;
mod name_log;
mod notation;
mod operator;
mod options;
mod pools;
mod print;
mod program;
mod revise;
mod rigour;
mod scenario;
mod scope;
mod statement;
mod step;
mod tools;
mod types;
mod units;
mod write;

pub use call::BUILT_IN_FUNCTIONS;
pub use code::*;
pub use drawing::{DRAWING_FUNCTIONS, each_once};
pub use fits::fits;
pub use ids::{FieldId, PathId, RoutineId};
pub use name_log::{Choices, Mention, NameLog, Referent, ReferentKind};
pub use options::{options_problem, read_options};
pub use pools::labelled;
pub use print::literal;
pub use program::*;
pub use revise::Reviser;
pub use scenario::check_scenario;
pub use step::*;
pub use tools::is_tool_name;
pub use types::BUILT_IN_TYPES;

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::diagnostic::{Diagnostic, Error, Result, Source, Span};
use crate::edition::Edition;
use crate::syntax::{self, ast};
use crate::value::Type;
use rigour::{Rigour, Units};

/// As much of a suite's `.scn` files as could be checked.
pub struct CheckedSources {
    pub contract: Contract,
    /// The contract has no error. Any other may be looked at, but never run.
    pub is_sound: bool,
    /// Those that have no error.
    pub scenarios: Vec<Scenario>,
}

/// Checks the files of a suite. If the contract is sound, it gives that, and the scenarios that are sound too.
pub fn check_sources(
    sources: &[Arc<Source>],
    edition: Edition,
    errors: &mut Error,
) -> Option<(Contract, Vec<Scenario>)> {
    let checked = check_noting_names(sources, edition, &NameLog::default(), errors)?;
    checked.is_sound.then_some((checked.contract, checked.scenarios))
}

/// As [`check_sources`], for an editor: it notes what each name means, and gives a contract that has errors too.
pub fn check_noting_names(
    sources: &[Arc<Source>],
    edition: Edition,
    names: &NameLog,
    errors: &mut Error,
) -> Option<CheckedSources> {
    check_with(|source, errors| rigour::check_authored(source, edition, names, errors), sources, errors)
}

/// Checks a file that holds a contract, as a release has it.
pub fn contract_from_source(source: Arc<Source>, edition: Edition) -> Result<Contract> {
    let mut errors = Error::default();
    match check_with(|source, errors| rigour::check_released(source, edition, errors), &[source], &mut errors)
    {
        Some(checked) => errors.or_ok(checked.contract),
        None => Err(errors),
    }
}

fn check_with(
    check_contract: impl FnOnce(&ast::Contract, &mut Error) -> Contract,
    sources: &[Arc<Source>],
    errors: &mut Error,
) -> Option<CheckedSources> {
    let errors_before = errors.len();
    let mut contracts = Vec::new();
    let mut scenarios = Vec::new();
    for item in sources.iter().flat_map(|source| syntax::parse(source, errors)) {
        match item {
            ast::Item::Contract(contract) => contracts.push(contract),
            ast::Item::Scenario(scenario) => scenarios.push(scenario),
        }
    }
    let Some((first, others)) = contracts.split_first() else {
        if errors.len() == errors_before {
            let hint = "one `.scn` file must hold `contract NAME { … }`";
            errors.push(Diagnostic::new("there is no contract").hint(hint));
        }
        return None;
    };
    for other in others {
        let hint = format!("the first is at {}", first.name.span);
        errors.push(Diagnostic::at(&other.name.span, "a suite has one contract").hint(hint));
    }
    let errors_before = errors.len();
    let contract = check_contract(first, errors);
    let is_sound = errors.len() == errors_before && first.gaps.is_empty();
    refuse_repeats(scenarios.iter().map(|scenario| &scenario.name), "scenario", errors);
    let scenarios = scenarios.into_iter().filter_map(|one| check_scenario(&contract, &one, errors)).collect();
    Some(CheckedSources { contract, is_sound, scenarios })
}

fn refuse_repeats<'a>(names: impl IntoIterator<Item = &'a ast::Ident>, what: &str, errors: &mut Error) {
    let mut seen = BTreeMap::new();
    for name in names {
        let first = *seen.entry(&name.text).or_insert(name);
        if !std::ptr::eq(first, name) && !errors.is_full() {
            let message = format!("the {what} `{}` appears twice", name.text);
            errors.push(Diagnostic::at(&name.span, message).hint(format!("the first is at {}", first.span)));
        }
    }
}

/// Reports a fault in a type, and gives the placeholder that lets checking go on.
fn refuse_type(errors: &mut Error, span: &Span, message: String, hint: impl Into<String>) -> Type {
    errors.push(Diagnostic::at(span, message).hint(hint));
    Type::Unknown
}
