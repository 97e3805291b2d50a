//! Draws a mapping for a scenario.

use std::collections::{BTreeMap, BTreeSet};

use super::mapping::{Mapping, TypeMap};
use super::names::{WORDS, case_groups, in_cases_of, plain_words};
use super::pool::{assign, pool_names};
use super::shift::draw_shift;
use super::stated::{mistaken_values, names_of, operands, verbatim_operands};
use crate::check::{Contract, Scenario};
use crate::diagnostic::Result;
use crate::random::Random;
use crate::value::{Name, Type};

/// What a rename must know of the phrasebooks.
pub trait NameWords {
    /// Whether any book has a word for this name.
    fn has_word(&self, base: &Scenario, name: &str) -> bool;
    /// Whether the wording uses something for names that the first release of edition 1 did not have.
    fn is_newer_than_edition_1(&self, base: &Scenario) -> bool;
}

pub fn draw_mapping(
    contract: &Contract,
    base: &Scenario,
    types: &[&Type],
    words: &dyn NameWords,
    random: &mut Random,
) -> Result<Mapping> {
    let used = operands(contract, base);
    let verbatim = verbatim_operands(contract, base);
    // Edition 1's variants are released, so only a suite that could not have been built then gets the newer rule.
    let keeps_to_pools = contract.edition.renames_within_pools()
        || contract.needs_format_2()
        || base.theme.is_some()
        || base.options.is_some()
        || words.is_newer_than_edition_1(base);
    let mut mapping = Mapping::default();
    for ty in types {
        let Some(name) = ty.name() else { continue };
        let map = match ty {
            Type::Instant(_) => TypeMap::Shift(draw_shift(contract, base, ty, random)?),
            Type::Enum(declared) => {
                let mut order = declared.members.clone();
                while order.len() > 1 && order == declared.members {
                    random.shuffle(&mut order);
                }
                TypeMap::Names(declared.members.iter().cloned().zip(order).collect())
            }
            _ => {
                let pool = pool_names(contract, base, name)?;
                let mut names = names_of(name, &used);
                let pinned = names_of(name, &verbatim);
                let is_worded = pool.iter().any(|name| words.has_word(base, name));
                let is_large_enough = case_groups(&pool).len() >= case_groups(&names).len().max(2);
                TypeMap::Names(if keeps_to_pools && (is_worded || is_large_enough) {
                    let is_known = |name: &Name| pool.contains(name) || words.has_word(base, name);
                    names.extend(
                        names_of(name, &mistaken_values(contract, base)).into_iter().filter(is_known),
                    );
                    rename_within(&pool, &names, &pinned, is_worded, random)
                } else {
                    rename(&names, &pinned, pool.iter().map(|word| word.to_lowercase()).collect(), random)
                })
            }
        };
        mapping.0.insert(name.clone(), map);
    }
    Ok(mapping)
}

/// Gives each name that is not `pinned` an unused word, from the pool if that has enough. Names that differ
/// only in case get one word, each in its own case.
fn rename(
    names: &BTreeSet<Name>,
    pinned: &BTreeSet<Name>,
    pool: BTreeSet<String>,
    random: &mut Random,
) -> BTreeMap<Name, Name> {
    let groups = case_groups(names);
    let mut words: Vec<String> = pool.into_iter().filter(|word| !groups.contains_key(word)).collect();
    if words.len() <= groups.len() {
        words = plain_words()
            .filter(|word| !groups.contains_key(word))
            .take(groups.len().max(WORDS.len() - 8))
            .collect();
    }
    random.shuffle(&mut words);
    let mut renamed = BTreeMap::new();
    for (group, word) in
        groups.values().zip(words).filter(|(group, _)| group.iter().all(|name| !pinned.contains(*name)))
    {
        renamed.extend(in_cases_of(group, &word));
    }
    renamed
}

/// Each new name is spelled as the pool has it. The exception is for names that differ only in case, where the
/// pool has no such names: they get one of its words in several cases, or stay if its names have words.
fn rename_within(
    pool: &BTreeSet<Name>,
    names: &BTreeSet<Name>,
    pinned: &BTreeSet<Name>,
    is_worded: bool,
    random: &mut Random,
) -> BTreeMap<Name, Name> {
    let groups = case_groups(names);
    let offered = case_groups(pool);
    let stays =
        |group: &[&Name]| group.iter().any(|name| pinned.contains(*name)) || (is_worded && group.len() > 1);
    let old: Vec<&String> = groups.keys().filter(|word| !stays(&groups[*word])).collect();
    let free: Vec<&String> =
        offered.keys().filter(|word| groups.get(*word).is_none_or(|group| !stays(group))).collect();
    let mut renamed = BTreeMap::new();
    for (old, new) in assign(&old, &free, random).into_iter().filter(|(old, new)| old != new) {
        let group = &groups[old];
        let mut spellings = offered[new].clone();
        if spellings.len() < group.len() {
            renamed.extend(in_cases_of(group, new));
            continue;
        }
        random.shuffle(&mut spellings);
        renamed.extend(group.iter().zip(spellings).map(|(old, new)| ((*old).clone(), new.clone())));
    }
    renamed
}
