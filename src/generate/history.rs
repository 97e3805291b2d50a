//! What a scenario has written and named so far, so that later steps can come back to it.

use std::collections::VecDeque;

use super::sampler::is_wide;
use crate::check::{PathId, Step, StepKind, Verb};
use crate::value::{Type, Value};

/// How many values of each type are kept, so that a long scenario stays cheap.
const REMEMBERED: usize = 32;

#[derive(Clone, Default)]
pub struct History {
    /// The paths that a step has surely set.
    set_paths: Vec<PathId>,
    /// For each type, the latest distinct values.
    named: Vec<(Type, VecDeque<Value>)>,
}

impl History {
    pub fn has_set(&self, path: PathId) -> bool {
        self.set_paths.contains(&path)
    }

    pub fn named(&self, ty: &Type) -> impl Iterator<Item = &Value> {
        self.named
            .iter()
            .filter(move |(known, _)| is_same(known, ty.required()))
            .flat_map(|(_, values)| values)
    }

    pub fn note_write(&mut self, step: &Step) {
        if let StepKind::Edit { verb: Verb::Set, path, .. } = step.kind
            && !self.has_set(path)
        {
            self.set_paths.push(path);
        }
    }

    pub fn note_value(&mut self, ty: &Type, leaf: &Value) {
        if !names_a_thing(ty) {
            return;
        }
        let at = self.named.iter().position(|(known, _)| is_same(known, ty)).unwrap_or_else(|| {
            self.named.push((ty.clone(), VecDeque::new()));
            self.named.len() - 1
        });
        let values = &mut self.named[at].1;
        if !values.contains(leaf) {
            if values.len() == REMEMBERED {
                values.pop_front();
            }
            values.push_back(leaf.clone());
        }
    }
}

/// Whether a value of this type is worth coming back to. The members of an enum or a narrow range are not,
/// since they all exist whether or not a scenario names them.
fn names_a_thing(ty: &Type) -> bool {
    match ty {
        Type::Int(bounds) => is_wide(*bounds),
        _ => matches!(ty, Type::Symbol(_) | Type::Text | Type::Instant(_)),
    }
}

fn is_same(one: &Type, other: &Type) -> bool {
    one.kind() == other.kind() && one.name() == other.name() && one.bounds() == other.bounds()
}
