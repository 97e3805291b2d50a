//! Resolves names and checks types, turning syntax into programs that run without lookups.

mod call;
mod contract;
mod declared;
mod drawing;
mod effects;
mod expr;
mod family;
mod fits;
mod generate;
mod literal;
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

pub use drawing::each_once;
pub use fits::fits;
pub use options::{options_problem, read_options};
pub use print::literal;
pub use program::*;
pub use revise::Reviser;
pub use scenario::check_scenario;
pub use step::*;
pub use tools::is_tool_name;

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::diagnostic::{Diagnostic, Error, Result, Source};
use crate::edition::Edition;
use crate::syntax::{self, ast};
use rigour::{Rigour, Units};

/// Checks the files of a suite. With errors, it still gives the parts that are sound.
pub fn check_sources(
    sources: &[Arc<Source>],
    edition: Edition,
    errors: &mut Error,
) -> Option<(Contract, Vec<Scenario>)> {
    check_with(rigour::check_authored, sources, edition, errors)
}

fn check_with(
    check_contract: fn(&ast::Contract, Edition, &mut Error) -> Contract,
    sources: &[Arc<Source>],
    edition: Edition,
    errors: &mut Error,
) -> Option<(Contract, Vec<Scenario>)> {
    let errors_before = errors.len();
    let (mut contracts, mut scenarios) = (Vec::new(), Vec::new());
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
    let contract = check_contract(first, edition, errors);
    let contract_is_sound = errors.len() == errors_before;
    refuse_repeats(scenarios.iter().map(|scenario| &scenario.name), "scenario", errors);
    let scenarios = scenarios.into_iter().filter_map(|one| check_scenario(&contract, &one, errors)).collect();
    contract_is_sound.then_some((contract, scenarios))
}

/// Checks a file that holds a contract, as a release has it.
pub fn contract_from_source(source: Arc<Source>, edition: Edition) -> Result<Contract> {
    let mut errors = Error::default();
    match check_with(rigour::check_released, &[source], edition, &mut errors) {
        Some((contract, _)) => errors.or_ok(contract),
        None => Err(errors),
    }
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
