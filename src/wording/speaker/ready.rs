//! Remembers the texts of clauses of the built-in steps, and of any whose phrasings have guards or need the engine.
//!
//! Choosing among guarded phrasings costs more than writing one, and the same few operands come again and again.

use std::ops::Range;

use foldhash::HashMap;
use xxhash_rust::xxh3::xxh3_128_with_seed;

use super::{Speaker, Spoken, Voice};
use crate::check::Contract;
use crate::diagnostic::Diagnostic;
use crate::value::Value;
use crate::wording::clause::{Clause, Situation, States, pick};
use crate::wording::language::Language;
use crate::wording::memo::{KEPT_BYTES, write_operand};
use crate::wording::phrasing::{Choices, Form};
use crate::wording::sketch::{OperandIn, Sketch};

/// Of so many different clauses, the texts are kept.
const KEPT_CLAUSES: usize = 32_000;

/// All languages are packed side by side, since writing rows keeps pushing this out of the processor's cache.
#[derive(Default)]
pub struct Ready {
    /// By [`Clause::memo_key`] plus the language's number, a part of `choices`. It is empty until first asked for.
    options: Vec<Range<u32>>,
    choices: Vec<Choice>,
    texts: String,
    /// Buffers for the frames that are being filled.
    pub(super) spare_texts: Vec<String>,
}

/// One of the forms that can word a clause.
struct Choice {
    /// Its position among the forms of the clause's slot.
    form: u32,
    /// Made when it is first chosen.
    written: Option<Written>,
}

struct Written {
    /// Its part of [`Ready::texts`].
    text: Range<u32>,
    keeps_case: bool,
    is_sentence: bool,
    /// It has passed its checks, and would wherever it came again.
    is_settled: bool,
}

/// A clause that needs no more checks.
pub struct Settled<'r> {
    pub text: &'r str,
    pub keeps_case: bool,
    pub is_sentence: bool,
}

impl Ready {
    /// The position among `choices` that a roll picks, once the clause has been worded in this language.
    #[inline]
    fn picked(&self, key: u32, language: usize, roll: u32) -> Option<usize> {
        let options = self.options.get(key as usize + language).filter(|options| !options.is_empty())?;
        Some(options.start as usize + pick(roll, options.len()))
    }

    #[inline]
    pub fn settled(&self, key: u32, language: usize, roll: u32) -> Option<Settled<'_>> {
        let choice = &self.choices[self.picked(key, language, roll)?];
        let Written { ref text, keeps_case, is_sentence, .. } =
            *choice.written.as_ref().filter(|written| written.is_settled)?;
        Some(Settled { text: &self.texts[text.start as usize..text.end as usize], keeps_case, is_sentence })
    }

    /// For a clause that was just written from here.
    pub fn settle(&mut self, clause: &Clause, language: usize) {
        let picked = clause.memo_key.and_then(|key| self.picked(key, language, clause.roll));
        if let Some(written) = picked.and_then(|at| self.choices[at].written.as_mut()) {
            written.is_settled = true;
        }
    }
}

/// Numbers clauses as they first occur, once for all languages.
pub struct Keys {
    /// By the number of a slot and field.
    is_remembered: Vec<bool>,
    /// By 128 bits: the clause itself where it fits, and otherwise its hash.
    numbers: HashMap<(u64, u64), u32>,
    languages: usize,
    scratch: Vec<u8>,
}

impl Keys {
    pub fn new(contract: &Contract, languages: &[&Language]) -> Keys {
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
        Keys { is_remembered, numbers: HashMap::default(), languages: languages.len(), scratch: Vec::new() }
    }

    /// Between two steps, starts afresh if too much is kept.
    #[inline]
    pub fn make_room(&mut self, ready: &mut Ready) {
        if self.numbers.len() > KEPT_CLAUSES || ready.texts.len() > KEPT_BYTES * self.languages {
            self.numbers.clear();
            *ready = Ready::default();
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
fn small_operand(operands: &[OperandIn]) -> Option<(u64, u64)> {
    match operands {
        [] => Some((0, 0)),
        [OperandIn { value, written: None }] => match value {
            Value::Null => Some((1, 0)),
            Value::Bool(truth) => Some((2, u64::from(*truth))),
            Value::Int(number) => Some((3, *number as u64)),
            Value::Text(text) if text.is_short() => Some((4, text.key())),
            _ => None,
        },
        _ => None,
    }
}

impl<'s> Speaker<'s> {
    /// Writes a clause that has a key, as [`Speaker::write_form`] would.
    #[inline]
    pub(super) fn write_ready<'c>(
        &self,
        out: &mut String,
        (clause, key): (&'c Clause, u32),
        choices: &'s Choices,
        spoken: &mut Spoken<'s, 'c>,
    ) -> Result<bool, Diagnostic> {
        let ready = &mut *self.ready.borrow_mut();
        let key = key as usize + self.language_number;
        if ready.options.len() <= key {
            ready.options.resize(key + 1, 0..0);
        }
        if ready.options[key].is_empty() {
            let forms = self.candidates(clause, choices, None)?;
            let start = ready.choices.len() as u32;
            let positions =
                (0..).zip(&choices.forms).filter(|(_, one)| forms.iter().any(|form| form.id == one.id));
            ready.choices.extend(positions.map(|(form, _)| Choice { form, written: None }));
            ready.options[key] = start..ready.choices.len() as u32;
        }
        let options = &ready.options[key];
        let choice = &mut ready.choices[options.start as usize + clause.pick(options.len())];
        let form = &choices.forms[choice.form as usize];
        spoken.clauses.push((clause, Voice::Form(form)));
        let written = match &mut choice.written {
            Some(written) => written,
            unwritten => {
                let mut text = String::new();
                let mut alone = Spoken::default();
                let is_sentence = self.write_form(&mut text, clause, form, None, &mut alone)?;
                let start = ready.texts.len() as u32;
                ready.texts.push_str(&text);
                unwritten.insert(Written {
                    text: start..ready.texts.len() as u32,
                    keeps_case: alone.keeps_case == Some(true),
                    is_sentence,
                    is_settled: false,
                })
            }
        };
        self.style().splice(out, &ready.texts[written.text.start as usize..written.text.end as usize]);
        spoken.keeps_case.get_or_insert(written.keeps_case);
        Ok(written.is_sentence)
    }
}
