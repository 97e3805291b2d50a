//! Gives equal clauses the same small number, under which their texts are remembered.

use foldhash::HashMap;
use xxhash_rust::xxh3::xxh3_128_with_seed;

use super::ready::ReadyTexts;
use crate::check::Contract;
use crate::value::Value;
use crate::wording::clause::{Situation, States};
use crate::wording::language::Language;
use crate::wording::memo::KEPT_BYTES;
use crate::wording::operand::{OperandRef, write_operand};
use crate::wording::phrasing::{Choices, Form};
use crate::wording::sketch::Sketch;

/// The texts of this many different clauses are kept.
const KEPT_CLAUSES: usize = 32_000;

/// Numbers clauses as they first occur, once for all languages.
pub struct ClauseKeys {
    /// By [`Slot::number`](crate::wording::slot::Slot::number), whether such clauses get a key.
    is_remembered: Vec<bool>,
    /// The key of each clause so far. A clause is found by 128 bits: itself where it fits in them, and otherwise its
    /// hash.
    numbers: HashMap<(u64, u64), u32>,
    languages: usize,
    scratch: Vec<u8>,
}

impl ClauseKeys {
    pub fn new(contract: &Contract, languages: &[&Language]) -> ClauseKeys {
        let all = || languages.iter().flat_map(|language| &language.catalogue.choices);
        let number = |choices: &Choices| choices.slot.number(choices.path);
        let mut is_remembered = vec![false; all().map(number).max().map_or(0, |last| last + 1)];
        for choices in all().filter(|choices| choices.slot.inner_names(contract).is_empty()) {
            let is_costly =
                choices.forms.iter().any(|form| form.phrasing.guard.is_some() || form.plan.is_none());
            let has_operands = choices.slot.names_a_field() || choices.slot.routine_kind(contract).is_some();
            is_remembered[number(choices)] |= has_operands && (is_costly || choices.path.is_some());
        }
        let needs_more = |form: &Form| form.phrasing.reads_state() || form.phrasing.reads_ends;
        for choices in all().filter(|choices| choices.forms.iter().any(needs_more)) {
            is_remembered[number(choices)] = false;
        }
        ClauseKeys {
            is_remembered,
            numbers: HashMap::default(),
            languages: languages.len(),
            scratch: Vec::new(),
        }
    }

    /// Between two steps, starts afresh if too much is kept.
    #[inline]
    pub fn make_room(&mut self, ready: &mut ReadyTexts) {
        if self.numbers.len() > KEPT_CLAUSES || ready.texts.len() > KEPT_BYTES * self.languages {
            self.numbers.clear();
            *ready = ReadyTexts::default();
        }
    }

    pub fn assign(&mut self, contract: &Contract, sketch: &mut Sketch, states: States) {
        for clause in &mut sketch.clauses {
            if self.is_remembered.get(clause.number) != Some(&true) {
                continue;
            }
            let operands = &sketch.operands[clause.operands.clone()];
            let first = operands.first().map(|operand| operand.value);
            let situation = match clause.position.is_nested {
                true => Situation::Nested,
                false => Situation::at_top(contract, (&clause.slot, clause.path), first, Some(states)),
            };
            let place = (clause.number as u64) << 8 | situation as u64;
            let key = match small_operand(operands) {
                Some((kind, bits)) => (kind << 56 | place, bits),
                None => {
                    self.scratch.clear();
                    operands.iter().for_each(|operand| write_operand(&mut self.scratch, *operand));
                    let hash = xxh3_128_with_seed(&self.scratch, place);
                    (hash as u64, (hash >> 64) as u64)
                }
            };
            clause.memo_key = Some(self.numbers.get(&key).copied().unwrap_or_else(|| self.add(key)));
        }
    }

    #[cold]
    fn add(&mut self, key: (u64, u64)) -> u32 {
        let next = (self.numbers.len() * self.languages) as u32;
        self.numbers.insert(key, next);
        next
    }
}

/// The kind and the bits of a clause's operand, where it has at most one and they hold all of it.
#[inline(always)]
fn small_operand(operands: &[OperandRef]) -> Option<(u64, u64)> {
    match operands {
        [] => Some((0, 0)),
        [OperandRef { value, written: None }] => match value {
            Value::Null => Some((1, 0)),
            Value::Bool(truth) => Some((2, u64::from(*truth))),
            Value::Int(number) => Some((3, *number as u64)),
            Value::Text(text) if text.is_short() => Some((4, text.key())),
            _ => None,
        },
        _ => None,
    }
}
