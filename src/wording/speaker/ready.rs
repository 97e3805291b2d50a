//! Remembers the texts of clauses of the built-in steps, and of any whose phrasings have guards or need the engine.
//!
//! Choosing among guarded phrasings costs more than writing one, and the same few operands come again and again.

use std::ops::Range;

use super::{Speaker, Spoken, Voice};
use crate::diagnostic::Diagnostic;
use crate::wording::clause::{Clause, pick};
use crate::wording::phrasing::Choices;

/// The remembered texts. All languages are packed side by side, since writing rows keeps pushing this out of the
/// processor's cache.
#[derive(Default)]
pub struct ReadyTexts {
    /// By [`Clause::memo_key`] plus the language's number, a part of `choices`. It is empty until first asked for.
    options: Vec<Range<u32>>,
    choices: Vec<ReadyForm>,
    pub(super) texts: String,
    /// Buffers for the frames that are being filled.
    pub(super) spare_texts: Vec<String>,
}

/// One of the forms that can word a clause.
struct ReadyForm {
    /// Its position among the forms of the clause's slot.
    form: u32,
    /// Its text, which is made when it is first chosen.
    written: Option<KeptText>,
}

struct KeptText {
    /// Its part of [`ReadyTexts::texts`].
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

impl ReadyTexts {
    /// The position among `choices` that a roll picks, once the clause has been worded in this language.
    #[inline]
    fn picked(&self, key: u32, language: usize, roll: u32) -> Option<usize> {
        let options = self.options.get(key as usize + language).filter(|options| !options.is_empty())?;
        Some(options.start as usize + pick(roll, options.len()))
    }

    #[inline]
    pub fn settled(&self, key: u32, language: usize, roll: u32) -> Option<Settled<'_>> {
        let choice = &self.choices[self.picked(key, language, roll)?];
        let KeptText { ref text, keeps_case, is_sentence, .. } =
            *choice.written.as_ref().filter(|written| written.is_settled)?;
        Some(Settled { text: &self.texts[text.start as usize..text.end as usize], keeps_case, is_sentence })
    }

    /// Notes that a clause which was just written from here needs no more checks.
    pub fn settle(&mut self, clause: &Clause, language: usize) {
        let picked = clause.memo_key.and_then(|key| self.picked(key, language, clause.roll));
        if let Some(written) = picked.and_then(|at| self.choices[at].written.as_mut()) {
            written.is_settled = true;
        }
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
            ready.choices.extend(positions.map(|(form, _)| ReadyForm { form, written: None }));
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
                unwritten.insert(KeptText {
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
