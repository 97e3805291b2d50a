//! Finds the names of a scenario for which a language's proofs do not hold, so that its steps are tested instead.

use super::language::Language;
use super::phrasing::Catalogue;
use super::plan::{self, PlanPart, Printer};
use crate::check::{Contract, Scenario};
use crate::diagnostic::Diagnostic;
use crate::value::{Name, Type, Value};

/// The types whose names can fall outside the proofs. See [`Language::name_types`].
pub fn name_types(contract: &Contract, catalogue: &Catalogue) -> Vec<Type> {
    let mut types: Vec<&Type> = Vec::new();
    if catalogue.phrasings.iter().any(|phrasing| phrasing.template.facts.inflects) {
        types.extend(&contract.types);
    }
    for plan in catalogue.forms().flat_map(|form| &form.plan) {
        plan::walk(plan, &mut |part| match part {
            PlanPart::Hole(hole) if hole.printer != Printer::Json => types.push(hole.ty.required()),
            _ => {}
        });
    }
    types.retain(|ty| matches!(ty, Type::Symbol(_) | Type::Text));
    types.sort_by_key(|ty| ty.name());
    types.dedup_by_key(|ty| ty.name());
    types.into_iter().cloned().collect()
}

impl Language {
    /// Whether this value is a name that the proofs do not cover, such as one that is in no pool or has several words.
    #[inline]
    pub(super) fn is_unproved_name(&self, ty: &Type, leaf: &Value) -> bool {
        let words = &self.engine.words;
        let is_unusual = |name: &str| words.is_phrase(name) || words.word_for(name).is_some();
        leaf.as_text().is_some_and(|name| match ty {
            Type::Symbol(symbol) if words.known.is_closed(ty) => !words.known.holds(symbol, name),
            Type::Symbol(_) => words.lexicon.inflects() || is_unusual(name),
            Type::Text => is_unusual(name),
            _ => false,
        })
    }

    /// Whether the scenario has such a name. It fails if one shares a form with another name of its type.
    pub(super) fn has_unproved_names(
        &self,
        contract: &Contract,
        scenario: &Scenario,
    ) -> Result<bool, Diagnostic> {
        let words = &self.engine.words;
        if self.name_types.is_empty() || !words.proofs_may_omit_names() {
            return Ok(false);
        }
        let mut unproved: Vec<Vec<Name>> = Vec::new();
        scenario.each_leaf(contract, &mut |ty, leaf| {
            if let Some(name) = leaf.as_text().filter(|_| self.is_unproved_name(ty, leaf))
                && let Some(at) = self.name_types.iter().position(|known| known.name() == ty.name())
            {
                unproved.resize_with(self.name_types.len(), Vec::new);
                unproved[at].push(name.clone());
            }
        });
        for (ty, names) in self.name_types.iter().zip(&mut unproved).filter(|_| words.lexicon.inflects()) {
            names.sort();
            names.dedup();
            words.check_forms_differ(ty, names)?;
        }
        Ok(!unproved.is_empty())
    }
}
