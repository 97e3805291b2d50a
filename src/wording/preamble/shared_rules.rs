//! Checks that all the languages of a suite state the same rules.

use crate::check::Contract;
use crate::diagnostic::{Diagnostic, Error, Result, listed, suggestion};
use crate::value::Name;
use crate::wording::language::{GLOSSARY, Language, NOTATION};

/// The rules among these that every language must state, each once.
fn shared_rules<'a>(rules: impl Iterator<Item = &'a Name>) -> Vec<&'a Name> {
    let mut shared = Vec::new();
    for rule in rules {
        if !shared.contains(&rule) && rule != GLOSSARY && rule != NOTATION {
            shared.push(rule);
        }
    }
    shared
}

/// Every language states the same rules, and every mistake cites one of them.
pub fn check_rules(contract: &Contract, languages: &[&Language]) -> Result<()> {
    let mut errors = Error::default();
    let all = shared_rules(languages.iter().flat_map(|language| &language.rules));
    let delivered = shared_rules(languages.iter().flat_map(|language| &language.delivered_rules));
    for language in languages {
        let is_missing = |rule: &&&Name| {
            !language.rules.contains(rule)
                || delivered.contains(rule) && !language.delivered_rules.contains(rule)
        };
        let missing: Vec<&&Name> = all.iter().filter(is_missing).collect();
        if !missing.is_empty() {
            let message = format!("`{}` does not state these rules: {}", language.name, listed(missing));
            let hint = "every language states every rule; add them under `rules:`. `scenc phrasebook en` prints the built-in ones";
            errors.push(language.in_book(Diagnostic::new(message).hint(hint)));
        } else if all.is_empty() && !language.preambles.is_empty() && !language.may_have_no_rules {
            let hint = "under `rules:`, state the task and the form of the answer; or write `rules: none`";
            errors.push(
                language.in_book(Diagnostic::new(format!("`{}` has no preamble", language.name)).hint(hint)),
            );
        }
    }
    if all.is_empty() {
        return errors.or_ok(());
    }
    for rule in
        contract.mistakes.iter().map(|mistake| &mistake.rule).filter(|rule| !all.contains(&&rule.text))
    {
        let hint = format!(
            "{}; rules stand under `rules:` in the phrasebooks",
            suggestion(&rule.text, all.iter().map(|name| &***name))
        );
        errors.push(
            Diagnostic::at(&rule.span, format!("the preamble has no rule `{}`", rule.text))
                .hint(hint.replace("?;", "?")),
        );
    }
    errors.or_ok(())
}
