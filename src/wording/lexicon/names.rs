//! The names for which a language's proofs hold.
//!
//! Without its quotes, a name could be almost any text, and little could be proved. So the proofs take a symbol
//! type's names from its pools, and a scenario that has any other name is tested instead.

use std::collections::BTreeMap;

use foldhash::HashSet;

use crate::check::{Contract, SiteKind};
use crate::eval::pool_values;
use crate::value::{Name, Type};

#[derive(Default)]
pub struct KnownNames {
    by_type: BTreeMap<Name, Pooled>,
    /// The members of enums, and the pooled names of the symbol types that are closed.
    taken: HashSet<Name>,
}

#[derive(Default)]
struct Pooled {
    /// In the order of the pools.
    names: Vec<Name>,
    members: HashSet<Name>,
    /// The proofs hold for these names alone, and not for any one word.
    is_closed: bool,
}

impl KnownNames {
    /// `is_special` says whether a name prints as anything but one word that is itself.
    pub fn new(contract: &Contract, may_close: bool, is_special: impl Fn(&str) -> bool) -> KnownNames {
        let mut by_type: BTreeMap<Name, Pooled> = BTreeMap::new();
        for pool in &contract.generate.pools {
            for value in pool_values(contract, pool).unwrap_or_default() {
                value.each_leaf(&pool.item, |ty, leaf| {
                    if let (Type::Symbol(symbol), Some(name)) = (ty, leaf.as_text()) {
                        let pooled = by_type.entry(symbol.clone()).or_default();
                        pooled.names.extend(pooled.members.insert(name.clone()).then(|| name.clone()));
                    }
                });
            }
        }
        for (symbol, pooled) in &mut by_type {
            // `fresh` makes up names once a pool has run out.
            let mut sites = contract.generate.sites.iter();
            let may_run_out =
                sites.any(|site| site.kind == SiteKind::Fresh && site.ty.required().name() == Some(symbol));
            pooled.is_closed =
                may_close && (!may_run_out || pooled.names.iter().any(|name| is_special(name)));
        }
        let mut known = KnownNames { by_type, taken: HashSet::default() };
        let closed = contract.types.iter().filter(|ty| known.is_closed(ty));
        known.taken = closed.flat_map(|ty| known.of(ty)).cloned().collect();
        known
    }

    /// The members of an enum, or the names in a symbol type's pools.
    pub fn of<'a>(&'a self, ty: &'a Type) -> &'a [Name] {
        match ty.required() {
            Type::Enum(declared) => &declared.members,
            Type::Symbol(symbol) => self.by_type.get(symbol).map_or(&[], |pooled| &pooled.names),
            _ => &[],
        }
    }

    /// Whether the proofs take the type to have only [its known names](KnownNames::of).
    pub fn is_closed(&self, ty: &Type) -> bool {
        match ty.required() {
            Type::Symbol(symbol) => self.by_type.get(symbol).is_some_and(|pooled| pooled.is_closed),
            other => matches!(other, Type::Enum(_)),
        }
    }

    pub fn is_taken(&self, name: &str) -> bool {
        self.taken.contains(&Name::new(name))
    }

    pub fn holds(&self, symbol: &Name, name: &Name) -> bool {
        self.by_type.get(symbol).is_some_and(|pooled| pooled.members.contains(name))
    }

    /// Whether the pools give this name only to other types.
    pub fn is_of_another_type(&self, ty: &Type, name: &Name) -> bool {
        !self.of(ty).contains(name) && self.by_type.values().any(|pooled| pooled.members.contains(name))
    }
}
