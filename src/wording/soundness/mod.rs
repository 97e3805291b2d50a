//! Checks the text that a row really gets: nothing of another meaning may read the same.
//!
//! What `proof` and `grammar` have shown for all values is not checked again. The rest gets three tests:
//!
//! - `around` changes each part of a clause's operands, and the text must change too.
//! - `reader` reads the finished line back with every plain phrasing, and must find only the real step.
//! - `claims` remembers each text that was used, which no other clause may then use.

mod around;
mod claims;
mod hints;
mod raw;
mod read_back;
mod reader;
mod recut;
mod report;
mod samples;
mod search;
mod sites;
mod twins;
mod values;

use std::sync::atomic::Ordering;

pub use claims::{Claim, Claims};
pub use read_back::WordedLine;
pub use samples::try_samples;

use super::memo::MemoTopic;
use super::phrasing::Form;
use super::speaker::{Speaker, Spoken, Voice};
use super::template_text::TemplateText;
use crate::diagnostic::{Diagnostic, WarningKind, Warnings};

/// What the tests hand on besides an error.
#[derive(Default)]
pub struct CheckFindings {
    pub claims: Vec<Claim>,
    pub warnings: Warnings,
    /// The warnings given so far, by the address of their template. Finding a warning's place is costly, so each is
    /// made once.
    warned: Vec<(WarningKind, usize)>,
}

pub struct Checker<'s, 'f> {
    pub speaker: Speaker<'s>,
    pub findings: &'f mut CheckFindings,
}

impl<'s> Checker<'s, '_> {
    /// Tests each clause whose phrasing is not proved. Says whether the proofs cover the line as a whole.
    #[inline]
    pub fn check_clauses(&mut self, spoken: &Spoken<'s, '_>) -> Result<bool, Diagnostic> {
        let mut is_covered = self.speaker.is_unambiguous();
        for (clause, voice) in &spoken.clauses {
            let Voice::Form(form) = voice else {
                is_covered = false;
                self.test(clause, voice)?;
                continue;
            };
            // A store from every thread would fight over the cache line.
            if !form.phrasing.is_reached.load(Ordering::Relaxed) {
                form.phrasing.is_reached.store(true, Ordering::Relaxed);
            }
            is_covered &= form.plan.is_some();
            if self.needs_test(form) {
                self.test(clause, voice)?;
            }
        }
        Ok(is_covered)
    }

    /// Call it for a line that has passed. It notes each remembered clause that would pass in any line, so that a
    /// stencil can write it unchecked.
    pub fn settle(&self, spoken: &Spoken) {
        let Speaker { language, language_number, memo, ready, .. } = self.speaker;
        for (clause, voice) in &spoken.clauses {
            let (Voice::Form(form), Some(_)) = (voice, clause.memo_key) else { continue };
            let has_passed = |topic| {
                let mut memo = memo.borrow_mut();
                let key = memo.key(topic, [(form.id, *clause)]);
                memo.get(key).is_some()
            };
            let is_covered = language.is_unambiguous && form.plan.is_some();
            let is_whole_line = !clause.position.is_nested;
            if (!self.needs_test(form) || has_passed(MemoTopic::Tested))
                && (is_covered || (is_whole_line && has_passed(MemoTopic::ReadBack)))
            {
                ready.borrow_mut().settle(clause, language_number);
            }
        }
    }

    fn needs_test(&self, form: &Form) -> bool {
        !self.speaker.is_proved(form) || (form.flat.is_none() && !self.speaker.is_unambiguous())
    }

    fn warn(&mut self, kind: WarningKind, about: &TemplateText, warning: impl FnOnce() -> Diagnostic) {
        let key = (kind, about.source.as_ptr().addr());
        if !self.findings.warned.contains(&key) {
            self.findings.warned.push(key);
            self.findings.warnings.push(kind, warning().or_at(Some(&about.span())));
        }
    }
}
