//! Remembers what a scenario has used so far, so that `fresh` can give an unused name and later steps can
//! come back to a used one.

use std::cell::Cell;

use foldhash::HashSet;

use super::history::History;
use crate::check::{Contract, Role, SiteKind, Step, StepKind};
use crate::random::Random;
use crate::value::{Name, Type, Value, json};

const USUAL_NAMES: usize = 48;

/// What the draws for one scenario remember from step to step.
#[derive(Clone, Default)]
pub struct DrawMemory {
    /// Whether names are tracked. Most contracts never say `fresh`, and need no record of them.
    is_needed: bool,
    /// The keys of the names that the scenario has used.
    used: HashSet<u64>,
    /// By the number of a pool that has been drawn from, its unused names.
    unused: Vec<(usize, Vec<Unused>)>,
    /// The names that were drawn for the present step, which may yet be given up.
    pending: Vec<Name>,
    /// For each stem, a number below which all names are used.
    next: Vec<(Name, u64)>,
    /// A buffer for building numbered names.
    scratch: String,
    /// Whether `history` records values. Only steps and questions that are drawn from the types come back to
    /// one.
    remembers_values: bool,
    pub history: History,
    /// How many steps will follow the one that is being drawn, without the question.
    pub steps_left: usize,
    /// What its pools have cost to evaluate, in the units of a machine's work.
    pub pool_work: Cell<u64>,
}

/// The key of a name, and its position in a pool.
#[derive(Clone, Copy)]
struct Unused {
    key: u64,
    at: usize,
}

impl DrawMemory {
    pub fn new(contract: &Contract) -> Self {
        let moves = || contract.generate.moves.iter().filter(|one| !one.is_end);
        let asks = |step: &Step<_>| matches!(step.kind, StepKind::Ask { .. });
        let has_typed_steps =
            moves().any(|one| one.step.is_none()) || moves().flat_map(|one| &one.step).all(asks);
        let has_typed_questions =
            contract.answer.fields().is_empty() && !moves().flat_map(|one| &one.step).any(asks);
        let is_needed = contract.generate.sites.iter().any(|site| site.kind == SiteKind::Fresh);
        DrawMemory {
            is_needed,
            used: HashSet::with_capacity_and_hasher(
                if is_needed { USUAL_NAMES } else { 0 },
                Default::default(),
            ),
            remembers_values: contract.edition.draws_pointed_steps()
                && (has_typed_steps || has_typed_questions),
            ..DrawMemory::default()
        }
    }

    /// Draws an unused member of the pool while there is one, and after that a stem with the lowest unused
    /// number.
    ///
    /// `number` identifies the pool, so calls with the same number must pass the same pool.
    pub fn draw(&mut self, number: usize, pool: &[Value], stem: &Name, random: &mut Random) -> Value {
        let at = self.unused.iter().position(|(known, _)| *known == number).unwrap_or_else(|| {
            self.unused.push((number, self.unused_among(pool)));
            self.unused.len() - 1
        });
        let name = self
            .pick_free(pool, &self.unused[at].1, random)
            .unwrap_or_else(|| self.numbered(random.pick(pool).and_then(Value::as_text).unwrap_or(stem)));
        self.pending.push(name.clone());
        Value::Text(name)
    }

    /// Draws an unused member of a pool that changes with the state, and so cannot be remembered.
    pub fn draw_unused(&mut self, pool: &[Value], random: &mut Random) -> Option<Value> {
        let name = self.pick_free(pool, &self.unused_among(pool), random)?;
        self.pending.push(name.clone());
        Some(Value::Text(name))
    }

    /// The pool's unused names, in the pool's order.
    fn unused_among(&self, pool: &[Value]) -> Vec<Unused> {
        let names =
            pool.iter().enumerate().filter_map(|(at, name)| Some(Unused { key: name.as_text()?.key(), at }));
        let mut unused = Vec::with_capacity(pool.len());
        unused.extend(names.filter(|name| !self.used.contains(&name.key)));
        unused
    }

    fn pick_free(&self, pool: &[Value], unused: &[Unused], random: &mut Random) -> Option<Name> {
        let is_free = |name: &&Unused| self.pending.iter().all(|other| other.key() != name.key);
        let chosen = match self.pending.is_empty() {
            true => random.pick(unused),
            false => unused.iter().filter(is_free).nth(random.index(unused.iter().filter(is_free).count())),
        };
        pool[chosen?.at].as_text().cloned()
    }

    fn numbered(&mut self, stem: &Name) -> Name {
        let at = self.next.iter().position(|(known, _)| known == stem).unwrap_or_else(|| {
            self.next.push((stem.clone(), 1));
            self.next.len() - 1
        });
        let mut number = self.next[at].1;
        loop {
            self.scratch.clear();
            self.scratch.push_str(stem);
            json::write_int(&mut self.scratch, number as i64);
            let name = Name::new(&self.scratch);
            if self.used.contains(&name.key()) {
                self.next[at].1 += u64::from(number == self.next[at].1);
            } else if !self.pending.contains(&name) {
                return name;
            }
            number += 1;
        }
    }

    /// Frees the names that were drawn for the last attempt. If its step was taken, `note_step` has marked
    /// them as used.
    pub fn forget_pending(&mut self) {
        self.pending.clear();
    }

    pub fn note_state(&mut self, contract: &Contract, state: &[Value]) {
        if self.is_needed || self.remembers_values {
            for (field, value) in contract.state.iter().zip(state) {
                self.note(&field.ty, value, field.role != Role::Hidden);
            }
        }
    }

    #[inline]
    pub fn note_step(&mut self, contract: &Contract, step: &Step) {
        self.history.note_write(step);
        if self.is_needed || self.remembers_values {
            step.each_operand(contract, &mut |ty, operand| self.note(ty, &operand.value, true));
        }
    }

    fn note(&mut self, ty: &Type, value: &Value, is_shown: bool) {
        if self.is_needed {
            value.each_text(&mut |name| {
                if self.used.insert(name.key()) {
                    self.unused
                        .iter_mut()
                        .for_each(|(_, names)| names.retain(|other| other.key != name.key()));
                }
            });
        }
        if self.remembers_values && is_shown {
            value.each_leaf(ty, |ty, leaf| self.history.note_value(ty, leaf));
        }
    }
}
