//! Checks the text that a row really gets: nothing of another meaning may read the same.
//!
//! What `proof` and `grammar` have shown for all values is not checked again. The rest gets three tests:
//!
//! - `around` changes each part of a clause's operands, and the text must change too.
//! - `reader` reads the finished line back with every plain phrasing, and must find only the real step.
//! - `claims` remembers each text that was used, which no other clause may then use.

mod around;
mod claims;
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
pub use read_back::Line;
pub use samples::try_samples;

use super::engine::Text;
use super::speaker::{Speaker, Spoken, Voice};
use crate::diagnostic::{Diagnostic, WarningKind, Warnings};

/// What the tests hand on besides an error.
#[derive(Default)]
pub struct Findings {
    pub claims: Vec<Claim>,
    pub warnings: Warnings,
    /// By the address of the template. Finding a warning's place is costly.
    warned: Vec<(WarningKind, usize)>,
}

pub struct Checker<'s, 'f> {
    pub speaker: Speaker<'s>,
    pub findings: &'f mut Findings,
}

impl<'s> Checker<'s, '_> {
    /// Tests each clause whose phrasing is not proved. Says whether the proofs cover the line as a whole.
    #[inline]
    pub fn check_clauses(&mut self, spoken: &Spoken<'s, '_>) -> Result<bool, Diagnostic> {
        let is_unambiguous = self.speaker.language.is_unambiguous;
        let mut is_covered = is_unambiguous;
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
            if !form.is_proved || (form.flat.is_none() && !is_unambiguous) {
                self.test(clause, voice)?;
            }
        }
        Ok(is_covered)
    }

    fn warn(&mut self, kind: WarningKind, about: &Text, warning: impl FnOnce() -> Diagnostic) {
        let key = (kind, about.source.as_ptr().addr());
        if !self.findings.warned.contains(&key) {
            self.findings.warned.push(key);
            self.findings.warnings.push(kind, warning().or_at(Some(&about.span())));
        }
    }
}
