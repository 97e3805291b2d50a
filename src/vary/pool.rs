//! Renames symbols within their pool, whose names may have a word in each language.

use std::collections::BTreeSet;

use crate::check::{Contract, Scenario};
use crate::diagnostic::Result;
use crate::eval::pool_values;
use crate::random::Random;
use crate::value::Name;

/// Shuffles that may be tried for one in which every name changes. Each succeeds one time in three or so.
const SHUFFLES: usize = 40;

/// The names of the pool that is named after this type, in the scenario's theme.
pub fn pool_names(contract: &Contract, base: &Scenario, type_name: &Name) -> Result<BTreeSet<Name>> {
    let pool = contract.generate.pools_of(base.theme.as_ref()).find(|pool| pool.name.text == *type_name);
    let values = pool.map(|pool| pool_values(contract, pool)).transpose()?.unwrap_or_default();
    Ok(values.iter().filter_map(|value| value.as_text()).cloned().collect())
}

/// Gives each of the `old` words one of the `pool`'s, one to one. All are in small letters.
///
/// Unused ones are taken where there are more than enough. Where the pool is too small, the words from outside
/// it that find no room are left out.
pub fn assign<'a>(
    old: &[&'a String],
    pool: &[&'a String],
    random: &mut Random,
) -> Vec<(&'a String, &'a String)> {
    let in_use: BTreeSet<&String> = old.iter().copied().collect();
    let unused: Vec<&String> = pool.iter().copied().filter(|word| !in_use.contains(word)).collect();
    let mut new = if unused.len() > old.len() { unused } else { pool.to_vec() };
    let in_pool: BTreeSet<&String> = pool.iter().copied().collect();
    let mut old = old.to_vec();
    old.sort_by_key(|word| !in_pool.contains(word));
    for _ in 0..SHUFFLES {
        random.shuffle(&mut new);
        if old.iter().zip(&new).all(|(old, new)| old != new) {
            break;
        }
    }
    old.into_iter().zip(new).collect()
}
