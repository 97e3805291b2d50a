//! `fresh`: a name that the scenario has not used.

use foldhash::HashSet;

use crate::check::{Contract, Step};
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
}

impl Fresh {
    pub fn new(contract: &Contract) -> Self {
        Fresh { is_needed: contract.generate.sites.iter().any(|site| site.fresh), ..Fresh::default() }
    }

    /// An unused member of the pool while there is one; then a stem with the lowest unused number.
    pub fn draw(&mut self, pool: &[Value], stem: &Name, random: &mut Random) -> Value {
        let is_free = |name: &&Name| !self.used.contains(*name) && !self.pending.contains(name);
        let free: Vec<&Name> = pool.iter().filter_map(Value::as_text).filter(is_free).collect();
        let name = match random.pick(&free) {
            Some(&name) => name.clone(),
            None => self.numbered(random.pick(pool).and_then(Value::as_text).unwrap_or(stem)),
        };
        self.pending.push(name.clone());
        Value::Text(name)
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
        if self.is_needed {
            contract.state.iter().zip(state).for_each(|(field, value)| self.note(&field.ty, value));
        }
    }

    pub fn note_step(&mut self, contract: &Contract, step: &Step) {
        if self.is_needed {
            step.each_operand(contract, &mut |ty, operand| self.note(ty, &operand.value));
        }
    }

    fn note(&mut self, ty: &Type, value: &Value) {
        value.each_leaf(ty, |_, leaf| self.used.extend(leaf.as_text().cloned()));
    }
}
