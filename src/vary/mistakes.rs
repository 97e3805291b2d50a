//! Renames the symbols that stand only in a scenario's own mistakes.
//!
//! The mistake `{ tags: ["beta"] }` says that a model wrote "Beta" in small letters. It goes on saying so
//! only if "beta" follows "Beta" to its new name.

use std::collections::{BTreeMap, BTreeSet};

use super::flaw::Flaw;
use super::mapping::{Mapping, TypeMap};
use super::names::{in_case_of, plain_words};
use super::stated::{mistaken_values, names_of, operands};
use super::text::Prompt;
use crate::check::{Contract, Scenario};
use crate::eval::Machine;
use crate::value::look_alike::{appearance, collect_texts};
use crate::value::{Name, Type, Value};

/// A shorter name may be a part of another by chance.
const SHORTEST_TELLING_PART: usize = 3;

/// Where a mapping came from. One that an author wrote keeps the unrelated names that it leaves out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MappingSource {
    Drawn,
    Written,
}

/// Adds the names that stand only in the scenario's own mistakes to the mapping. It draws nothing, so the
/// other new names are not affected.
pub fn map_own_mistakes(
    base: &Scenario,
    run: &Machine,
    prompts: &[Prompt],
    source: MappingSource,
    mapping: &mut Mapping,
) -> Result<(), Flaw> {
    let contract = run.contract;
    let mistaken = mistaken_values(contract, base);
    let used = operands(contract, base);
    let held = held_values(contract, base, run);
    for (type_name, map) in &mut mapping.0 {
        let TypeMap::Names(names) = map else { continue };
        let Some(Type::Symbol(_)) = contract.declared_type(type_name) else { continue };
        let used = names_of(type_name, &used);
        let mut strays = &names_of(type_name, &mistaken) - &used;
        strays.retain(|stray| !names.contains_key(stray));
        if strays.is_empty() {
            continue;
        }
        let from_contract = names_of(type_name, &held);
        let mut in_prompt = shown_texts(contract, base);
        in_prompt.extend(prompts.iter().flat_map(|prompt| prompt.names_among(&strays)).cloned());
        let mut renaming = Renaming::new(names, &used, &strays, source);
        for stray in &strays {
            let origin = match stray {
                _ if from_contract.contains(stray) => StraySource::FromContract,
                _ if in_prompt.contains(stray) => StraySource::FromPrompt,
                _ => StraySource::Invented,
            };
            renaming.add(stray, origin).ok_or_else(|| Flaw::LeavesMistake(stray.clone()))?;
        }
    }
    Ok(())
}

/// All that the state holds at the start and at the end, hidden fields too, and the answer.
fn held_values<'a>(contract: &'a Contract, base: &Scenario, run: &Machine) -> Vec<(&'a Type, Value)> {
    let types = || contract.state.iter().map(|field| &field.ty);
    let states = [&base.initial, &run.state].into_iter().flat_map(|state| types().zip(state.iter().cloned()));
    states.chain([(base.answer_type(contract), run.answer())]).collect()
}

fn shown_texts(contract: &Contract, base: &Scenario) -> BTreeSet<Name> {
    let mut texts = Vec::new();
    collect_texts(&contract.shown, &base.shown(contract), &mut texts);
    texts.into_iter().collect()
}

/// Where a model that makes the mistake would get a stray: a name that is none of the scenario's symbols.
#[derive(Clone, Copy, PartialEq, Eq)]
enum StraySource {
    /// A hidden default or a constant, which no variant changes.
    FromContract,
    /// Fixed wording or a `text`, which no variant changes either.
    FromPrompt,
    Invented,
}

struct Renaming<'a> {
    names: &'a mut BTreeMap<Name, Name>,
    source: MappingSource,
    /// The new name of each name that changes, by its old one in small letters.
    renamed: BTreeMap<String, Name>,
    /// The scenario's names that stay, in small letters.
    kept: BTreeSet<String>,
    /// Every name of the variant so far.
    taken: BTreeSet<Name>,
    /// Every name of the base and of the variant, in small letters.
    spent_words: BTreeSet<String>,
}

impl<'a> Renaming<'a> {
    fn new(
        names: &'a mut BTreeMap<Name, Name>,
        used: &BTreeSet<Name>,
        strays: &BTreeSet<Name>,
        source: MappingSource,
    ) -> Self {
        let changes = names.iter().filter(|(old, new)| old != new);
        let renamed = changes.map(|(old, new)| (old.to_lowercase(), new.clone())).collect();
        let kept = || used.iter().filter(|name| names.get(*name).is_none_or(|new| new == *name));
        let taken: BTreeSet<Name> = kept().chain(names.values()).cloned().collect();
        let spent_words = taken.iter().chain(used).chain(strays).map(|name| name.to_lowercase()).collect();
        let kept = kept().map(|name| name.to_lowercase()).collect();
        Renaming { names, source, renamed, kept, taken, spent_words }
    }

    /// Chooses a stray's new name. Gives `None` if no name would keep what the mistake means.
    fn add(&mut self, stray: &Name, origin: StraySource) -> Option<()> {
        let small = stray.to_lowercase();
        let new = match self.renamed.get(&small) {
            _ if origin == StraySource::FromContract => stray.clone(),
            Some(same_word) => in_case_of(stray, same_word),
            None if origin == StraySource::FromPrompt || self.kept.contains(&small) => stray.clone(),
            None if self.renamed.keys().any(|old| is_derived(&small, old)) => return None,
            None if self.source == MappingSource::Written || self.renamed.is_empty() => stray.clone(),
            None => in_case_of(stray, &plain_words().find(|word| !self.spent_words.contains(word))?),
        };
        if !self.taken.insert(new.clone()) {
            return None;
        }
        if new != *stray {
            self.spent_words.insert(new.to_lowercase());
            self.renamed.entry(small).or_insert(new.clone());
            self.names.insert(stray.clone(), new);
        }
        Some(())
    }
}

/// Whether the stray is this name cut short, padded or respelled. The same cannot be done to a new name.
fn is_derived(stray: &str, name: &str) -> bool {
    let is_part =
        |part: &str, whole: &str| part.chars().count() >= SHORTEST_TELLING_PART && whole.contains(part);
    appearance(stray.trim()) == appearance(name.trim()) || is_part(stray, name) || is_part(name, stray)
}
