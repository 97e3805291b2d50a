//! A phrasing that sorts a collection from which a rule picks by position.

use crate::analysis::picked_by_position;
use crate::check::Contract;
use crate::diagnostic::Diagnostic;
use crate::wording::language::Language;
use crate::wording::slot::Slot;

pub fn check(contract: &Contract, languages: &[&Language]) -> Vec<Diagnostic> {
    let phrasings = languages.iter().copied().flat_map(|language| &language.catalogue.phrasings);
    let sorting = phrasings.filter(|phrasing| {
        ["sort", "dictsort", "groupby"].iter().any(|filter| phrasing.template.facts.filters.contains(*filter))
    });
    let mut picked = None;
    let mut warnings = Vec::new();
    for phrasing in sorting {
        let mut all = picked.get_or_insert_with(|| picked_by_position(contract)).iter();
        let hidden = all.find(|one| {
            phrasing.slot == one.routine.map_or(Slot::Initial, Slot::Routine)
                && phrasing.template.facts.inspected.contains(one.name)
        });
        warnings.extend(hidden.map(|one| {
            let message =
                format!("this phrasing seems to sort `{}`, and a rule picks from it by position", one.name);
            Diagnostic::at(&phrasing.template.text.span(), message).hint(
                "the reader cannot see its real order; print it unsorted, or use `sorted` in the rule too",
            )
        }));
    }
    warnings
}
