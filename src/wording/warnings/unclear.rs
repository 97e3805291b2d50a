//! Units, keys and names that a built-in rule would give, where the suite has put its own rule in that one's place;
//! and what a layout would say, where it is not used.

use super::untranslated::word_count;
use crate::check::{Contract, RoutineId, Scenario};
use crate::diagnostic::{Diagnostic, listed};
use crate::wording::language::Language;

/// A shorter line of a layout is taken for a label.
const WORDS_OF_A_STATEMENT: usize = 6;

/// Warns of a layout with sentences in it, which the delivery `tools` never shows.
pub fn layouts(languages: &[&Language]) -> impl Iterator<Item = Diagnostic> {
    languages.iter().filter_map(|language| {
        let mut layouts = language.own.section("layout");
        let layout =
            layouts.find(|text| text.source.lines().any(|line| word_count(line) >= WORDS_OF_A_STATEMENT))?;
        let message =
            format!("a model with tools never sees the sentences of this layout of `{}`", language.name);
        let hint = "move them into a rule, which can read `deliver` if they are true only of some deliveries";
        Some(Diagnostic::at(&layout.node.span(), message).hint(hint))
    })
}

pub fn units<'a>(
    languages: &'a [&Language],
    answers: &'a [Option<RoutineId>],
) -> impl Iterator<Item = Diagnostic> {
    languages.iter().copied().filter_map(|language| {
        let preambles = answers.iter().filter_map(|asked| language.preambles.get(asked));
        let unclear = preambles.map(|preamble| &preamble.unclear_amounts).find(|unclear| !unclear.is_empty())?;
        let message = format!("`{}` does not say in which unit these are kept: {}", language.name, listed(unclear));
        let hint = "two quantities could read the same amount differently; in the rule `units`, name each field and then its unit";
        let warning = Diagnostic::new(message).hint(hint);
        Some(match language.own.rule("units") {
            Some(rule) => warning.or_at(Some(&rule.node.span())),
            None => language.in_book(warning),
        })
    })
}

pub fn keys<'a>(
    contract: &'a Contract,
    languages: &'a [&Language],
    scenarios: &'a [&Scenario],
) -> impl Iterator<Item = Diagnostic> {
    let first_in = |language: &Language, scenario: &Scenario| {
        let preamble = language.preambles.get(&scenario.asked()).filter(|one| one.naming_keys.is_none())?;
        let (table, step) =
            preamble.unnamed_keys.iter().find_map(|table| Some((table, table.step_needing(scenario)?)))?;
        let name = &contract.paths[table.path].name;
        let message = format!("`{}` does not say which column of `{name}` this step means", language.name);
        let hint = format!(
            "in a rule in `{}`, say that an entry is identified by its `{}`",
            language.path, table.key
        );
        Some(Diagnostic::new(message).hint(hint).or_at(step.span().or(scenario.span.as_ref())))
    };
    languages
        .iter()
        .copied()
        .filter_map(move |language| scenarios.iter().find_map(|scenario| first_in(language, scenario)))
}

/// Warns of a word whose name in JSON no rule gives. Edition 1 has no built-in glossary, so there it warns only of a
/// book that uses later features.
pub fn names<'a>(
    languages: &'a [&Language],
    answers: &'a [Option<RoutineId>],
) -> impl Iterator<Item = Diagnostic> {
    let is_held = |language: &&&Language| language.engine.words.proofs_may_omit_names();
    languages.iter().filter(is_held).filter_map(|language| {
        let mut preambles = answers.iter().filter_map(|asked| language.preambles.get(asked));
        let (name, word) = preambles.find_map(|preamble| preamble.unexplained.as_ref())?;
        let message = format!("`{}` says `{word}` where the JSON has `\"{name}\"`, and no rule says so", language.name);
        let hint = "translate the rule `glossary` from `scenc phrasebook en`; or use `reply: text`, and word the state under `initial:`";
        Some(language.in_book(Diagnostic::new(message).hint(hint)))
    })
}
