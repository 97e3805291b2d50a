//! Draws a mapping for a scenario.

use std::collections::{BTreeMap, BTreeSet};

use super::mapping::{Mapping, TypeMap, names_of};
use super::{operands, verbatim_operands};
use crate::check::{Contract, Scenario};
use crate::diagnostic::Result;
use crate::eval::pool_values;
use crate::random::Random;
use crate::value::{Name, Type};

/// New names where the contract has no pool for them: plain words that suggest no order or role.
const WORDS: [&str; 48] = [
    "acorn", "amber", "aspen", "basil", "birch", "cedar", "clover", "cobalt", "coral", "crane", "dune",
    "elm", "ember", "fern", "finch", "flint", "garnet", "hazel", "heron", "indigo", "ivory", "jade",
    "juniper", "kelp", "lark", "lotus", "maple", "marble", "mint", "moss", "nickel", "oak", "olive", "onyx",
    "otter", "pearl", "pine", "quartz", "raven", "reed", "sage", "slate", "thyme", "topaz", "tulip",
    "walnut", "willow", "wren",
];
const LARGEST_SHIFT: i64 = 1000;

pub fn draw_mapping(
    contract: &Contract,
    base: &Scenario,
    types: &[&Type],
    random: &mut Random,
) -> Result<Mapping> {
    let (used, verbatim) = (operands(contract, base), verbatim_operands(contract, base));
    let mut mapping = Mapping::default();
    for ty in types {
        let Some(name) = ty.name() else { continue };
        let map = match ty {
            Type::Instant(_) => TypeMap::Shift(random.between(1, LARGEST_SHIFT)),
            Type::Enum(declared) => {
                let mut order = declared.members.clone();
                while order.len() > 1 && order == declared.members {
                    random.shuffle(&mut order);
                }
                TypeMap::Names(declared.members.iter().cloned().zip(order).collect())
            }
            _ => {
                let pool =
                    contract.generate.pools_of(base.theme.as_ref()).find(|pool| pool.name.text == *name);
                let pool = pool.map(|pool| pool_values(contract, pool)).transpose()?.unwrap_or_default();
                let pool =
                    pool.iter().filter_map(|value| value.as_text()).map(|word| word.to_lowercase()).collect();
                TypeMap::Names(rename(&names_of(name, &used), &names_of(name, &verbatim), pool, random))
            }
        };
        mapping.0.insert(name.clone(), map);
    }
    Ok(mapping)
}

/// [`WORDS`], and then the same again with ever higher numbers.
pub fn plain_words() -> impl Iterator<Item = String> {
    (1..).flat_map(|round| WORDS.map(|word| if round == 1 { word.into() } else { format!("{word}{round}") }))
}

/// The word in capitals, with a first capital, or with none, as `model` is.
pub fn in_case_of(model: &str, word: &str) -> Name {
    with_case(&word.to_ascii_lowercase(), case_like(model))
}

/// Names that differ only in case get one new word, each in its own case.
fn rename(
    names: &BTreeSet<Name>,
    pinned: &BTreeSet<Name>,
    pool: BTreeSet<String>,
    random: &mut Random,
) -> BTreeMap<Name, Name> {
    let mut groups: BTreeMap<String, Vec<&Name>> = BTreeMap::new();
    names.iter().for_each(|name| groups.entry(name.to_lowercase()).or_default().push(name));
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
        let mut taken = BTreeSet::new();
        for old in group {
            // A word with too few letters to tell the group apart gets some more.
            let letters = word.chars().filter(char::is_ascii_lowercase).count();
            let word = format!(
                "{word}{}",
                "x".repeat((group.len().next_power_of_two().ilog2() as usize).saturating_sub(letters))
            );
            let mut casings = std::iter::once(case_like(old)).chain(0..).map(|mask| with_case(&word, mask));
            renamed.extend(casings.find(|new| taken.insert(new.clone())).map(|new| ((*old).clone(), new)));
        }
    }
    renamed
}

/// A bit for each letter that is a capital: all, the first, or none.
fn case_like(name: &str) -> u64 {
    let capitals = name.chars().filter(|letter| letter.is_uppercase()).count();
    match name.chars().next() {
        _ if capitals > 1 && !name.chars().any(char::is_lowercase) => u64::MAX,
        Some(first) if first.is_uppercase() => 1,
        _ => 0,
    }
}

fn with_case(word: &str, mut mask: u64) -> Name {
    let cased = word.chars().map(|letter| {
        if !letter.is_ascii_lowercase() {
            return letter;
        }
        let is_capital = mask & 1 == 1;
        mask = mask.rotate_right(1);
        if is_capital { letter.to_ascii_uppercase() } else { letter }
    });
    cased.collect()
}
