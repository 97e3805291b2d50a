//! A rule that gives one number in one language, and another in the next.

use std::collections::{BTreeMap, BTreeSet};

use super::numbers::{Number, Numbers, Spelling};
use crate::diagnostic::Diagnostic;
use crate::input::yaml::Node;
use crate::wording::language::Language;

/// One rule, or the description of one tool, in one language.
struct Version<'a> {
    language: &'a Language,
    is_own: bool,
    /// Where the suite's own book has it.
    own: Option<&'a Node>,
    numbers: Numbers,
}

pub fn check<'a>(languages: &'a [&Language]) -> impl Iterator<Item = Diagnostic> {
    let mut seen = BTreeSet::new();
    let mut reported = BTreeSet::new();
    let answers = languages
        .first()
        .filter(|_| languages.len() > 1)
        .into_iter()
        .flat_map(|first| first.preambles.keys());
    let rules = answers.flat_map(move |asked| {
        let mut by_name: BTreeMap<&str, Vec<(&Language, &str)>> = BTreeMap::new();
        for language in languages {
            for (name, text) in language.preambles.get(asked).into_iter().flat_map(|preamble| &preamble.rules)
            {
                by_name.entry(name).or_default().push((language, text));
            }
        }
        by_name
    });
    rules.filter_map(move |(name, texts)| {
        let is_own = texts.iter().any(|(language, _)| language.own.has_rule(name));
        // Most rules read the same whatever is asked.
        if !is_own
            || reported.contains(name)
            || !seen.insert(texts.iter().map(|(_, text)| *text).collect::<Vec<_>>())
        {
            return None;
        }
        let version = |(language, text): (&'a Language, &str)| Version {
            language,
            is_own: language.own.has_rule(name),
            own: language.own.rule(name).map(|rule| &rule.node),
            numbers: Numbers::in_text(&language.quantities.notations.without_examples(text), language),
        };
        let versions: Vec<Version> = texts.into_iter().map(version).collect();
        let warning = compare_all(&format!("the rule `{name}`"), &versions)?;
        reported.insert(name);
        Some(warning)
    })
}

pub fn check_tools<'a>(languages: &'a [&Language]) -> impl Iterator<Item = Diagnostic> {
    let tools = languages.first().into_iter().flat_map(|first| &first.conversation.descriptions);
    tools.enumerate().filter_map(|(at, tool)| {
        let version = |language: &&'a Language| {
            let text = language.conversation.descriptions.get(at)?.whole_text();
            let own = language.own.section("tools").find(|text| tool.name == text.key).map(|text| &text.node);
            Some(Version { language, is_own: true, own, numbers: Numbers::in_text(&text, language) })
        };
        let versions: Vec<Version> = languages.iter().filter_map(version).collect();
        compare_all(&format!("the description of `{}`", tool.name), &versions)
    })
}

/// The first difference between two of the versions. `subject` names what they are versions of.
fn compare_all(subject: &str, versions: &[Version]) -> Option<Diagnostic> {
    let with_earlier =
        |(at, later)| versions[..at].iter().find_map(|earlier| compare(subject, earlier, later));
    versions.iter().enumerate().find_map(with_earlier)
}

fn compare(subject: &str, earlier: &Version, later: &Version) -> Option<Diagnostic> {
    let says =
        |number: &Number, version: &Version| format!("{} in `{}`", number.readings[0], version.language.name);
    let difference = match (unmatched(earlier, later).next(), unmatched(later, earlier).next()) {
        (Some(one), Some(other)) => format!("{}, and {}", says(one, earlier), says(other, later)),
        _ => [(earlier, later), (later, earlier)].into_iter().find_map(|(one, other)| {
            let number = unmatched(one, other).find(|number| must_be_in(number, one, other))?;
            Some(format!("{}, and not in `{}`", says(number, one), other.language.name))
        })?,
    };
    let place = [later, earlier].into_iter().find_map(|version| version.own)?;
    let hint = "every language must state the same numbers; print a constant of the contract, as in `{{ limit() }}`, instead of typing it";
    Some(Diagnostic::at(&place.span(), format!("{subject} says {difference}")).hint(hint))
}

/// The numbers that one surely states, and the other does not seem to.
fn unmatched<'a>(one: &'a Version, other: &'a Version) -> impl Iterator<Item = &'a Number> {
    let stated = one.numbers.found.iter().filter(|number| number.spelling != Spelling::Hint);
    stated.filter(|number| !number.readings.iter().any(|value| other.numbers.has(*value)))
}

/// Whether a translation is suspect for only leaving this number out. Prose has many ways to say 0 and 1.
fn must_be_in(number: &Number, one: &Version, other: &Version) -> bool {
    let value = number.readings[0];
    one.is_own
        && other.is_own
        && number.spelling == Spelling::Digits
        && value > 1.0
        && !other.numbers.may_spell(value)
}
