//! Remembers the texts of clauses of the built-in steps, and of any whose phrasings have guards or need the engine.
//!
//! Choosing among guarded phrasings costs more than writing one, and the same few operands come again and again.

use std::collections::hash_map::Entry;

use foldhash::HashMap;
use smallvec::SmallVec;
use xxhash_rust::xxh3::xxh3_128;

use super::{Speaker, Spoken, Voice};
use crate::check::Contract;
use crate::diagnostic::Diagnostic;
use crate::wording::clause::{Clause, States};
use crate::wording::frame::splice;
use crate::wording::language::Language;
use crate::wording::memo::{KEPT_BYTES, write_operands};
use crate::wording::phrasing::Choices;

/// For one language, by [`Clause::memo_key`].
#[derive(Default)]
pub struct Ready {
    options: HashMap<u128, SmallVec<[Choice; 3]>>,
    bytes: usize,
}

/// One of the forms that can word a clause.
struct Choice {
    /// Its position among the forms of the clause's slot.
    form: usize,
    /// Made when it is first chosen.
    written: Option<Written>,
}

struct Written {
    text: Box<str>,
    keeps_case: bool,
    is_sentence: bool,
}

/// Gives clauses their keys, once for all languages.
pub struct Keys {
    /// By the number of a slot and field.
    is_remembered: Vec<bool>,
    scratch: Vec<u8>,
}

impl Keys {
    pub fn new(contract: &Contract, languages: &[Language]) -> Keys {
        let all = || languages.iter().flat_map(|language| &language.catalogue.choices);
        let number = |choices: &Choices| choices.slot.number(choices.path);
        let mut is_remembered = vec![false; all().map(number).max().map_or(0, |last| last + 1)];
        for choices in all().filter(|choices| choices.slot.inner_names(contract).is_empty()) {
            let is_costly =
                choices.forms.iter().any(|form| form.phrasing.guard.is_some() || form.plan.is_none());
            let has_operands = choices.slot.names_a_field() || choices.slot.routine_kind(contract).is_some();
            is_remembered[number(choices)] |= has_operands && (is_costly || choices.path.is_some());
        }
        for choices in all().filter(|choices| choices.forms.iter().any(|form| form.phrasing.reads_state())) {
            is_remembered[number(choices)] = false;
        }
        Keys { is_remembered, scratch: Vec::new() }
    }

    pub fn assign(&mut self, contract: &Contract, clause: &mut Clause, states: States) {
        let number = clause.slot.number(clause.path);
        if self.is_remembered.get(number) == Some(&true) {
            self.scratch.clear();
            self.scratch.extend_from_slice(&number.to_le_bytes());
            self.scratch.push(clause.situation(contract, Some(states)) as u8);
            write_operands(&mut self.scratch, &clause.operands);
            clause.memo_key = Some(xxh3_128(&self.scratch));
        }
        clause.inner.iter_mut().for_each(|inner| self.assign(contract, inner, states));
    }
}

impl<'s> Speaker<'s> {
    /// Writes a clause that has a key, as [`Speaker::write_form`] would.
    #[inline]
    pub(super) fn write_ready<'c>(
        &self,
        out: &mut String,
        (clause, key): (&'c Clause, u128),
        choices: &'s Choices,
        spoken: &mut Spoken<'s, 'c>,
    ) -> Result<bool, Diagnostic> {
        let ready = &mut *self.ready.borrow_mut();
        if ready.bytes > KEPT_BYTES {
            *ready = Ready::default();
        }
        let options = match ready.options.entry(key) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let forms = self.candidates(clause, choices, None)?;
                ready.bytes += size_of::<(u128, [Choice; 3])>();
                let positions = (0..choices.forms.len())
                    .filter(|&at| forms.iter().any(|form| form.id == choices.forms[at].id));
                new.insert(positions.map(|form| Choice { form, written: None }).collect())
            }
        };
        let chosen = clause.pick(options.len());
        let choice = &mut options[chosen];
        let form = &choices.forms[choice.form];
        let written = match &mut choice.written {
            Some(written) => written,
            unwritten => {
                let mut text = String::new();
                let mut alone = Spoken::default();
                let is_sentence = self.write_form(&mut text, clause, form, None, &mut alone)?;
                ready.bytes += text.len();
                unwritten.insert(Written {
                    text: text.into(),
                    keeps_case: alone.keeps_case == Some(true),
                    is_sentence,
                })
            }
        };
        splice(out, &written.text);
        spoken.keeps_case.get_or_insert(written.keeps_case);
        spoken.clauses.push((clause, Voice::Form(form)));
        Ok(written.is_sentence)
    }
}
