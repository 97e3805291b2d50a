//! The texts that rows have really used, each with its meaning. No second meaning may claim one.
//!
//! This catches what testing around one clause cannot: two far-apart values that a template happens to print alike.

use foldhash::HashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::report::{Likeness, Suspects};
use crate::check::{Contract, PathId, RoutineKind};
use crate::diagnostic::Diagnostic;
use crate::wording::clause::Clause;
use crate::wording::language::Language;
use crate::wording::marks::place_of;
use crate::wording::slot::Slot;
use crate::wording::template_text::TemplateText;

/// How many texts are kept. Later ones are still compared with these, and are not kept themselves.
const MOST_CLAIMS: usize = 100_000;

pub struct Claim {
    /// A hash of the text and of where it can stand, since only texts for the same place can be confused.
    key: u64,
    language: String,
    clause: Clause,
    text: String,
    place: Option<TemplateText>,
}

#[derive(Default)]
pub struct Claims(HashMap<u64, Clause>);

/// Where a clause can stand. Two clauses can be confused only if this is the same for both.
pub fn class_of(contract: &Contract, slot: &Slot, path: Option<PathId>) -> (&'static str, Option<usize>) {
    match (slot, slot.routine_kind(contract)) {
        (Slot::Initial, _) => ("initial", None),
        (Slot::Test(_), _) => ("test", None),
        (Slot::Then, _) => ("then", path.map(PathId::index)),
        (_, Some(RoutineKind::Action)) => {
            ("action", slot.sibling_actions(contract).map(|actions| actions.start.index()))
        }
        _ => ("step", None),
    }
}

impl Claim {
    /// `text` is as a sentence would show it. `place` is the suite's own template for it.
    pub fn new(
        contract: &Contract,
        language: &Language,
        clause: &Clause,
        text: String,
        place: Option<TemplateText>,
    ) -> Claim {
        let mut clause = clause.clone();
        let is_frame = text.chars().any(|one| place_of(one).is_some());
        if is_frame {
            clause.inner.clear();
        }
        let inner = is_frame.then(|| clause.slot.inner_actions(contract));
        let class = class_of(contract, &clause.slot, clause.path);
        let key = format!(
            "{} {:?} {class:?} {inner:?} {}",
            language.name,
            language.theme,
            language.style().without_full_stop(&text)
        );
        Claim { key: xxh3_64(key.as_bytes()), language: language.name.clone(), clause, text, place }
    }
}

impl Claims {
    pub fn admit(&mut self, contract: &Contract, claim: Claim) -> Result<(), Diagnostic> {
        match self.0.get(&claim.key) {
            Some(first) if !first.means_the_same(&claim.clause, contract) => {
                let likeness = Likeness { real: &[&claim.clause], rival: &[first], text: &claim.text };
                let suspects = Suspects(claim.place.iter().map(TemplateText::span).collect());
                Err(likeness.report(contract, &claim.language, suspects))
            }
            None if self.0.len() < MOST_CLAIMS => {
                self.0.insert(claim.key, claim.clause);
                Ok(())
            }
            _ => Ok(()),
        }
    }
}
