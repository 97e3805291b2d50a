//! Makes the mutants of a contract: each proposed change is made to a copy of its routine, and checked.

use xxhash_rust::xxh3::xxh3_64;

use super::Mutant;
use super::mutation::Mutation;
use super::propose::{other_constants, proposals};
use super::reach::RuleReach;
use crate::check::{Contract, Reviser, RoutineId};
use crate::diagnostic::Error;
use crate::limits::{MUTANTS, MUTATED_BYTES};
use crate::syntax::{self, ast};

/// A contract's mutants, with a copy of the contract that holds their routines.
pub struct Brood {
    pub contract: Contract,
    pub reach: RuleReach,
    pub mutants: Vec<Mutant>,
    pub left_out: usize,
}

pub fn breed(contract: &Contract) -> Brood {
    let source = source_of(contract);
    let mut reviser = Reviser::new(&source, contract);
    let sources = reviser.sources.clone();
    let constants = other_constants(contract);
    let mut mutations: Vec<(RoutineId, Mutation)> = Vec::new();
    for (at, source) in sources.iter().enumerate() {
        let routine = RoutineId::new(at);
        mutations.extend(
            proposals(contract, &constants, routine, source).into_iter().map(|mutation| (routine, mutation)),
        );
    }
    let proposed = mutations.len();
    let mut mutations = within_limits(mutations, &sources);
    let left_out = proposed - mutations.len();
    mutations.sort_by_key(|(_, mutation)| mutation.span.range().start);

    let text = &contract.span.source.text;
    let mut mutants = Vec::new();
    let mut line = 1;
    let mut counted_to = 0;
    for (original, mutation) in mutations {
        let Some(replacement) =
            reviser.add(original, &mutation.applied_to(contract, sources[original.index()]))
        else {
            continue;
        };
        let start = mutation.span.range().start;
        line += text[counted_to..start].matches('\n').count();
        counted_to = start;
        let Mutation { span, change, .. } = mutation;
        mutants.push(Mutant {
            span,
            line,
            change,
            is_cut_short: false,
            original,
            replacement,
            is_killed: false,
        });
    }
    Brood { reach: RuleReach::new(contract, &sources), contract: reviser.contract, mutants, left_out }
}

/// A checked contract keeps no syntax tree, so its file is parsed again.
fn source_of(contract: &Contract) -> ast::Contract {
    let mut items = syntax::parse(&contract.span.source, &mut Error::default()).into_iter();
    let found = items.find_map(|item| match item {
        ast::Item::Contract(source) => Some(source),
        ast::Item::Scenario(_) => None,
    });
    found.expect("a contract's file holds that contract")
}

/// Each mutant costs a copy of its routine. Where that is too much, a fixed sample is kept.
fn within_limits(
    mutations: Vec<(RoutineId, Mutation)>,
    sources: &[&ast::Routine],
) -> Vec<(RoutineId, Mutation)> {
    let bytes = |routine: RoutineId| {
        let body = &sources[routine.index()].body;
        match (body.first(), body.last()) {
            (Some(first), Some(last)) => first.span.to(&last.span).range().len(),
            _ => 0,
        }
    };
    let mut shuffled: Vec<usize> = (0..mutations.len()).collect();
    shuffled.sort_by_cached_key(|&at| xxh3_64(&(at as u64).to_le_bytes()));
    let mut is_kept = vec![false; mutations.len()];
    let mut room = MUTATED_BYTES;
    let mut kept = 0;
    for at in shuffled {
        let size = bytes(mutations[at].0);
        if kept < MUTANTS && size <= room {
            room -= size;
            kept += 1;
            is_kept[at] = true;
        }
    }
    mutations.into_iter().zip(is_kept).filter_map(|(mutation, is_kept)| is_kept.then_some(mutation)).collect()
}
