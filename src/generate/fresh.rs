//! Follows what a scenario has used, so that `fresh` can give a name that it has not.

use std::cell::Cell;

use foldhash::HashSet;

use super::history::History;
use crate::check::{Contract, Role, SiteKind, Step, StepKind};
use crate::random::Random;
use crate::value::{Name, Type, Value};

#[derive(Clone, Default)]
pub struct Fresh {
    /// Most contracts never say `fresh`, and need no record of names.
    is_needed: bool,
    used: HashSet<Name>,
    /// Drawn for a step that may yet be given up.
    pending: Vec<Name>,
    /// For each stem, a number below which all names are used.
    next: Vec<(Name, u64)>,
    /// Only steps and questions that are drawn from the types come back to a value.
    remembers_values: bool,
    pub history: History,
    /// What its pools have cost to evaluate, in the units of a machine's work.
    pub pool_work: Cell<u64>,
}

impl Fresh {
    pub fn new(contract: &Contract) -> Self {
        let moves = || contract.generate.moves.iter().filter(|one| !one.is_end);
        let asks = |step: &Step<_>| matches!(step.kind, StepKind::Ask { .. });
        let has_typed_steps =
            moves().any(|one| one.step.is_none()) || moves().flat_map(|one| &one.step).all(asks);
        let has_typed_questions =
            contract.answer.fields().is_empty() && !moves().flat_map(|one| &one.step).any(asks);
        Fresh {
            is_needed: contract.generate.sites.iter().any(|site| site.kind == SiteKind::Fresh),
            remembers_values: contract.edition.draws_pointed_steps()
                && (has_typed_steps || has_typed_questions),
            ..Fresh::default()
        }
    }

    /// An unused member of the pool while there is one; then a stem with the lowest unused number.
    pub fn draw(&mut self, pool: &[Value], stem: &Name, random: &mut Random) -> Value {
        self.unused(pool, random).unwrap_or_else(|| {
            let name = self.numbered(random.pick(pool).and_then(Value::as_text).unwrap_or(stem));
            self.pending.push(name.clone());
            Value::Text(name)
        })
    }

    pub fn unused(&mut self, pool: &[Value], random: &mut Random) -> Option<Value> {
        let is_free = |name: &&Name| !self.used.contains(*name) && !self.pending.contains(name);
        let free: Vec<&Name> = pool.iter().filter_map(Value::as_text).filter(is_free).collect();
        let name = (*random.pick(&free)?).clone();
        self.pending.push(name.clone());
        Some(Value::Text(name))
    }

    fn numbered(&mut self, stem: &Name) -> Name {
        let at = self.next.iter().position(|(known, _)| known == stem).unwrap_or_else(|| {
            self.next.push((stem.clone(), 1));
            self.next.len() - 1
        });
        let mut number = self.next[at].1;
        loop {
            let name = smol_str::format_smolstr!("{stem}{number}");
            if self.used.contains(&name) {
                self.next[at].1 += u64::from(number == self.next[at].1);
            } else if !self.pending.contains(&name) {
                return name;
            }
            number += 1;
        }
    }

    pub fn forget_unused(&mut self) {
        self.pending.clear();
    }

    pub fn note_state(&mut self, contract: &Contract, state: &[Value]) {
        if self.is_needed || self.remembers_values {
            for (field, value) in contract.state.iter().zip(state) {
                self.note(&field.ty, value, field.role != Role::Hidden);
            }
        }
    }

    pub fn note_step(&mut self, contract: &Contract, step: &Step) {
        self.history.note_write(step);
        if self.is_needed || self.remembers_values {
            step.each_operand(contract, &mut |ty, operand| self.note(ty, &operand.value, true));
        }
    }

    fn note(&mut self, ty: &Type, value: &Value, is_shown: bool) {
        value.each_leaf(ty, |ty, leaf| {
            if self.is_needed {
                self.used.extend(leaf.as_text().cloned());
            }
            if self.remembers_values && is_shown {
                self.history.note_value(ty, leaf);
            }
        });
    }
}
