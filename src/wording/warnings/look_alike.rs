//! Words for two values that differ, and look the same.

use foldhash::HashMap;

use crate::check::Contract;
use crate::diagnostic::Diagnostic;
use crate::value::look_alike::{Twins, appearance};
use crate::value::{Name, Type};
use crate::wording::engine::Words;
use crate::wording::language::Language;

pub fn check(contract: &Contract, languages: &[&Language]) -> Vec<Diagnostic> {
    let all_words = languages.iter().map(|language| &*language.engine.words);
    all_words.flat_map(|words| contract.types.iter().filter_map(|ty| first_twins(words, ty))).collect()
}

fn first_twins(words: &Words, ty: &Type) -> Option<Diagnostic> {
    let mut names: Vec<Name> = words.known.of(ty).to_vec();
    if matches!(ty, Type::Symbol(_)) {
        // A word that no pool or enum claims may be that of any symbol.
        let is_unclaimed =
            |name: &Name| !words.known.is_of_another_type(ty, name) && !words.known.is_taken(name);
        names.extend(words.entries().map(|(name, _)| name).filter(is_unclaimed));
    }
    let mut owners = HashMap::default();
    for name in &names {
        for form in words.all_forms(name) {
            let (other, other_form) = *owners.entry(appearance(form)).or_insert((name, form));
            // Two names with no words are a matter of the contract, which has its own warning.
            let Some(entry) = words.entry_for(name).or(words.entry_for(other)) else { continue };
            if other != name && other_form != form {
                let twins = Twins(other_form.into(), form.into());
                let message = format!("in the words for `{other}` and `{name}`, {twins}");
                let hint = "a reader would take them for one; make them plainly different";
                return Some(Diagnostic::at(&entry.node.span(), message).hint(hint));
            }
        }
    }
    None
}
