//! Finds the names of a scenario for which a language's proofs do not hold, so that its steps are tested instead.

use super::language::Language;
use super::phrasing::Catalogue;
use super::plan::{self, Part, Printer};
use crate::check::{Contract, Scenario};
use crate::diagnostic::Diagnostic;
use crate::value::{Name, Type, Value};

/// See [`Language::name_types`].
pub fn name_types(contract: &Contract, catalogue: &Catalogue) -> Vec<Type> {
    let mut types: Vec<&Type> = Vec::new();
    if catalogue.phrasings.iter().any(|phrasing| phrasing.template.facts.inflects) {
        types.extend(&contract.types);
    }
    for plan in catalogue.choices.iter().flat_map(|choices| &choices.forms).flat_map(|form| &form.plan) {
        plan::walk(plan, &mut |part| match part {
            Part::Hole(hole) if hole.printer != Printer::Json => types.push(hole.ty.required()),
            _ => {}
        });
    }
    types.retain(|ty| matches!(ty, Type::Symbol(_) | Type::Text));
    types.sort_by_key(|ty| ty.name());
    types.dedup_by_key(|ty| ty.name());
    types.into_iter().cloned().collect()
}

impl Language {
    #[inline]
    pub(super) fn is_stranger(&self, ty: &Type, leaf: &Value) -> bool {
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
    pub(super) fn meets_strangers(
        &self,
        contract: &Contract,
        scenario: &Scenario,
    ) -> Result<bool, Diagnostic> {
        let words = &self.engine.words;
        if self.name_types.is_empty() || !words.minds_strangers() {
            return Ok(false);
        }
        let mut strangers: Vec<Vec<Name>> = Vec::new();
        scenario.each_leaf(contract, &mut |ty, leaf| {
            if let Some(name) = leaf.as_text().filter(|_| self.is_stranger(ty, leaf))
                && let Some(at) = self.name_types.iter().position(|known| known.name() == ty.name())
            {
                strangers.resize_with(self.name_types.len(), Vec::new);
                strangers[at].push(name.clone());
            }
        });
        for (ty, names) in self.name_types.iter().zip(&mut strangers).filter(|_| words.lexicon.inflects()) {
            names.sort();
            names.dedup();
            words.check_apart(ty, names)?;
        }
        Ok(!strangers.is_empty())
    }
}
