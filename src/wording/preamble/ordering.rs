//! The scored orders that a rule can state.

use std::collections::BTreeSet;

use minijinja::Value as Jinja;

use crate::analysis::{Growth, Order, ScoredList};
use crate::check::Contract;

/// What a rule reads as `schema.orders`. A list whose order is not known is left out, and gets a warning instead.
pub fn describe(contract: &Contract, lists: Vec<ScoredList>) -> Jinja {
    let mut kept: Vec<(String, Growth)> = Vec::new();
    let mut derived = Vec::new();
    let mut sorted = Vec::new();
    for ScoredList { name, order, .. } in lists {
        match order {
            Order::Kept(growth) => kept.push((name, growth)),
            Order::Follows { source, growth, is_reversed, .. } => {
                derived.push(Jinja::from_pairs([
                    ("name", Jinja::from(name)),
                    ("source", source.clone().into()),
                    ("reversed", is_reversed.into()),
                ]));
                kept.push((source, growth));
            }
            Order::Sorted { is_reversed, is_text } => sorted.push(Jinja::from_pairs([
                ("name", Jinja::from(name)),
                ("reversed", is_reversed.into()),
                ("text", is_text.into()),
            ])),
            Order::Evident | Order::Unknown => {}
        }
    }
    let mut seen = BTreeSet::new();
    // What the built-in steps do to a collection is the matter of the rule `collections`.
    kept.retain(|(name, _)| contract.has_operations() && seen.insert(name.clone()));
    let kept = kept.into_iter().map(|(name, growth)| {
        Jinja::from_pairs([
            ("name", Jinja::from(name)),
            ("kind", growth.kind.into()),
            ("grows", growth.can_grow.into()),
            ("removes_first_match", (growth.kind == "list" && growth.removes_first_match).into()),
        ])
    });
    Jinja::from_pairs([("kept", kept.collect::<Vec<_>>()), ("derived", derived), ("sorted", sorted)])
}
