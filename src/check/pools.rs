//! Checks the pools of a `generate` block, under each of its themes.

use std::collections::BTreeSet;

use super::scope::{Scope, Uses};
use super::{Choices, Contract, Pool, effects, refuse_repeats};
use crate::diagnostic::suggestion;
use crate::syntax::ast;
use crate::value::{Field, Name, Type};

/// The state fields, record fields and parameters, any of which may name a pool.
pub fn labelled(contract: &Contract) -> impl Iterator<Item = &Field> {
    let steps = contract.routines.iter().filter(|one| one.kind != ast::RoutineKind::Function);
    let questions = contract.routines.iter().filter(|one| one.can_be_asked());
    (contract.shown.fields().iter())
        .chain(steps.flat_map(|routine| &routine.params.fields))
        .chain(contract.types.iter().flat_map(Type::fields))
        .chain(questions.flat_map(|routine| &routine.params.fields))
}

/// The pools that a theme sees, in source order. One of its own takes the place of a shared one of that name.
fn seen_by<'a>(source: &'a ast::Generate, theme: &Name) -> Vec<&'a ast::Pool> {
    let mut seen: Vec<&ast::Pool> = Vec::new();
    for pool in source.pools.iter().filter(|pool| pool.theme.as_ref().is_none_or(|own| own == theme)) {
        match seen.iter_mut().find(|other| other.name.text == pool.name.text) {
            Some(other) if pool.theme.is_some() => *other = pool,
            Some(_) => {}
            None => seen.push(pool),
        }
    }
    seen
}

impl Scope<'_, '_> {
    /// Checks every pool, and leaves them in `self.pools`. `routines` says what each routine uses.
    pub fn check_pools(&mut self, source: &ast::Generate, routines: &[Uses]) {
        refuse_repeats(&source.themes, "theme", self.errors);
        let owners: BTreeSet<&Option<Name>> = source.pools.iter().map(|pool| &pool.theme).collect();
        for owner in owners {
            let pools = source.pools.iter().filter(|pool| pool.theme == *owner);
            refuse_repeats(pools.map(|pool| &pool.name), "pool", self.errors);
        }
        let mut themed = Vec::new();
        // The shared pools that refer to a theme's pool, and so have no values outside the themes.
        let mut dependent = BTreeSet::new();
        let mut shared: Vec<Pool> = Vec::new();
        for theme in &source.themes {
            let own = self.pools_in_theme(&seen_by(source, &theme.text), routines, &mut dependent);
            for pool in std::mem::take(&mut self.pools) {
                if own.contains(&pool.name.text) {
                    themed.push(Pool { theme: Some(theme.text.clone()), ..pool });
                } else if shared.iter().all(|other| other.name.text != pool.name.text) {
                    shared.push(pool);
                }
            }
        }
        for pool in source.pools.iter().filter(|pool| pool.theme.is_none()) {
            let checked = match shared.iter().position(|other| other.name.text == pool.name.text) {
                Some(at) => Some(shared.remove(at)),
                None if dependent.contains(&pool.name.text) => None,
                None => self.pool(pool, routines),
            };
            self.pools.extend(checked);
        }
        self.pools.extend(themed);
    }

    /// Checks the pools that one theme sees, and gives the names of those whose values depend on the theme.
    fn pools_in_theme(
        &mut self,
        pools: &[&ast::Pool],
        routines: &[Uses],
        dependent: &mut BTreeSet<Name>,
    ) -> BTreeSet<Name> {
        let mut own = BTreeSet::new();
        for pool in pools {
            self.named_pools.clear();
            let checked = self.pool(pool, routines);
            self.pools.extend(checked);
            if pool.theme.is_some() {
                own.insert(pool.name.text.clone());
            } else if self.named_pools.iter().any(|named| own.contains(named)) {
                own.insert(pool.name.text.clone());
                dependent.insert(pool.name.text.clone());
            }
        }
        own
    }

    fn pool(&mut self, source: &ast::Pool, routines: &[Uses]) -> Option<Pool> {
        let ast::Pool { name, values, .. } = source;
        let contract = self.contract;
        let by_label = || {
            let mut ty = &labelled(contract).find(|field| field.name == name.text)?.ty;
            while let Type::List(_) | Type::Map(_) = ty {
                ty = ty.parts().pop()?;
            }
            Some(ty)
        };
        let item = match &*name.text {
            "text" => Some(&Type::Text),
            "int" => Some(&Type::INT),
            other => contract.declared_type(other).or_else(by_label),
        };
        let Some(item) = item else {
            let types = contract
                .types
                .iter()
                .filter_map(Type::name)
                .chain(labelled(contract).map(|field| &field.name));
            let names: BTreeSet<&str> = types.map(|name| &**name).chain(["text", "int"]).collect();
            let hint = suggestion(&name.text, names);
            self.unknown(
                name,
                |_| Choices::Pools,
                format!("`{}` is no type, field or parameter", name.text),
                hint,
            );
            return None;
        };
        let earlier = std::mem::take(&mut self.uses);
        let values = self.check(values, &Type::list_of(item.clone()));
        let reads_state = match contract.edition.pools_follow_state_through_calls() {
            true => !effects::reads(&self.uses, routines).is_empty(),
            false => !self.uses.reads.is_empty(),
        };
        self.uses = Uses {
            calls: earlier.calls.into_iter().chain(self.uses.calls.drain(..)).collect(),
            frame: earlier.frame.max(self.uses.frame),
            ..Uses::default()
        };
        Some(Pool { theme: None, name: name.clone(), item: item.clone(), values, reads_state })
    }
}
