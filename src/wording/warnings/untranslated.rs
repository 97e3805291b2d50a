//! A language whose wording is really another language's.

use std::collections::{BTreeMap, BTreeSet};

use crate::check::Say;
use crate::diagnostic::{Diagnostic, Span, listed};
use crate::value::Name;
use crate::wording::language::Language;
use crate::wording::own::OwnText;
use crate::wording::prose::{TemplatePieces, family, is_han, words};

/// Two languages may share a shorter text by chance, as in `{{ a }} plus {{ b }}`.
const WORDS_OF_A_SENTENCE: usize = 3;

pub fn check<'a>(languages: &'a [&Language], says: &'a [&Say]) -> impl Iterator<Item = Diagnostic> {
    let books = languages.iter().copied().enumerate().filter_map(|(at, language)| {
        // Of two books that are alike, the one in the wrong script has its own warning.
        let copies_earlier =
            |earlier: &Language| copies(language, earlier).filter(|_| in_wrong_script(earlier).is_none());
        only_extends(language, languages)
            .or_else(|| keeps_foreign_rules(language))
            .or_else(|| in_wrong_script(language))
            .or_else(|| languages[..at].iter().copied().find_map(copies_earlier))
            .or_else(|| languages.iter().copied().find_map(|other| copies_built_in_rules(language, other)))
            .or_else(|| converses_in_foreign_words(language, languages))
    });
    books.chain(says.iter().filter_map(|say| copied_say(say, languages)))
}

fn warning(span: &Span, message: String) -> Diagnostic {
    let hint = "its rows would be counted as another language's; translate it, or take the language out of `languages`";
    Diagnostic::at(span, message).hint(hint)
}

/// Warns of a book with no words of its own, whose built-in book is another language's as well.
fn only_extends(language: &Language, languages: &[&Language]) -> Option<Diagnostic> {
    let extends = language.own.extends.as_ref()?;
    let base = language.own.base.filter(|base| *base != language.name)?;
    let twin = languages
        .iter()
        .copied()
        .find(|other| other.name != language.name && other.own.base == Some(base))?;
    let is_bare = language.own.texts.is_empty() && (twin.name == base || twin.own.texts.is_empty());
    let message = format!("`{}` only extends `{base}`, so it reads as `{}` does", language.name, twin.name);
    is_bare.then(|| warning(&extends.span(), message))
}

/// The built-in book behind it, if it is named for one language and that book is of another.
fn foreign_base(language: &Language) -> Option<&'static str> {
    let code = family(&language.name);
    language.own.base.filter(|base| code.len() == 2 && ![code, "mixed"].contains(base))
}

/// Warns of a book that is named for one language, as `de` is, and leaves rules to the built-in book of another.
fn keeps_foreign_rules(language: &Language) -> Option<Diagnostic> {
    let extends = language.own.extends.as_ref()?;
    let base = foreign_base(language)?;
    let inherited: Vec<&Name> = language.rules.iter().filter(|rule| !language.own.has_rule(rule)).collect();
    let message =
        format!("`{}` states these rules in the words of `{base}`: {}", language.name, listed(&inherited));
    (!inherited.is_empty()).then(|| warning(&extends.span(), message))
}

/// Warns of own rules that read as the other's built-in ones, as when the output of `scenc phrasebook` is left as it
/// is.
fn copies_built_in_rules(language: &Language, other: &Language) -> Option<Diagnostic> {
    let (asked, preamble) = language.preambles.first_key_value()?;
    let theirs = other.preambles.get(asked).filter(|_| other.name != language.name)?;
    let is_copy = |(name, text): &&(Name, String)| {
        language.own.has_rule(name) && !other.own.has_rule(name) && theirs.rule(name) == Some(text)
    };
    let (name, _) = preamble.rules.iter().find(is_copy)?;
    let is_dialect = family(&language.name) == family(&other.name) || language.own.extends.is_some();
    if is_dialect || are_related(language, other) && preamble.rules != theirs.rules {
        return None;
    }
    let message = format!("this wording of `{}` is that of `{}`", language.name, other.name);
    Some(warning(&language.own.rule(name)?.node.span(), message))
}

/// Warns of a book that takes the section `conversation` from another language's built-in book, or has a copy.
fn converses_in_foreign_words(language: &Language, languages: &[&Language]) -> Option<Diagnostic> {
    let own_text = |key: &str| language.own.section("conversation").find(|text| text.key == key);
    let used = &language.conversation.used;
    if let Some((base, extends)) = foreign_base(language).zip(language.own.extends.as_ref()) {
        let inherited: Vec<&&str> = used.keys().filter(|key| own_text(key).is_none()).collect();
        if !inherited.is_empty() {
            let keys = listed(inherited);
            let message = format!(
                "`{}` has these keys of `conversation` in the words of `{base}`: {keys}",
                language.name
            );
            return Some(warning(&extends.span(), message));
        }
    }
    let mut own = used.keys().filter_map(|key| own_text(key));
    own.find_map(|text| {
        let is_theirs = |other: &&&Language| {
            let theirs = other.conversation.used.get(&*text.key);
            !are_related(language, other) && theirs.is_some_and(|theirs| theirs.source == text.source)
        };
        let other =
            languages.iter().find(is_theirs).filter(|_| word_count(&text.source) >= WORDS_OF_A_SENTENCE)?;
        Some(warning(
            &text.node.span(),
            format!("this wording of `{}` is that of `{}`", language.name, other.name),
        ))
    })
}

/// Counts the words of a template that a translator would change. Words in capitals, such as `FULL`, and calls are
/// taken for names.
pub fn word_count(template: &str) -> usize {
    let prose = TemplatePieces::of(template).prose();
    let unquoted: String = prose.split(['"', '`']).step_by(2).collect();
    let unquoted: Vec<&str> =
        unquoted.split_whitespace().filter(|word| !word.contains(['(', '_', '='])).collect();
    let is_plain = |word: &&str| {
        word.chars().count() > 1
            && word.chars().any(|letter| letter.is_alphabetic() && !letter.is_uppercase())
    };
    let spaced = unquoted.iter().flat_map(|token| words(token)).filter(is_plain).count();
    spaced + prose.chars().filter(|&character| is_han(character)).count().div_ceil(2)
}

fn wording(language: &Language) -> impl Iterator<Item = &OwnText> {
    language.own.texts.iter().filter(|text| text.is_wording() && word_count(&text.source) > 0)
}

/// The first text that is suspect, if it is a sentence or all its section is suspect.
fn first_suspect(language: &Language, is_suspect: impl Fn(&OwnText) -> bool) -> Option<&OwnText> {
    language
        .own
        .texts
        .iter()
        .find(|text| text.is_wording() && is_suspect(text) && word_count(&text.source) > 0)?;
    let sound_sections: BTreeSet<&str> =
        wording(language).filter(|text| !is_suspect(text)).map(|text| &*text.section).collect();
    let is_telling = |text: &&OwnText| {
        !sound_sections.contains(&*text.section) || word_count(&text.source) >= WORDS_OF_A_SENTENCE
    };
    wording(language).filter(|text| is_suspect(text)).find(is_telling)
}

fn is_in_wrong_script(language: &str, template: &str) -> bool {
    match family(language) {
        "zh" => !template.chars().any(is_han),
        "en" => {
            let prose = TemplatePieces::of(template).prose();
            prose.chars().filter(|&character| is_han(character)).count()
                > prose.chars().filter(char::is_ascii_alphabetic).count()
        }
        _ => false,
    }
}

fn in_wrong_script(language: &Language) -> Option<Diagnostic> {
    let name = &language.name;
    let script = match family(name) {
        "zh" => "Chinese",
        "en" => "English",
        _ => return None,
    };
    let text = first_suspect(language, |text| is_in_wrong_script(name, &text.source))?;
    Some(warning(&text.node.span(), format!("this wording of `{name}` is not in {script}")))
}

/// Whether two languages are so close that they may rightly share many of their sentences.
fn are_related(one: &Language, other: &Language) -> bool {
    let shares_a_base = one.own.base.is_some() && one.own.base == other.own.base;
    let is_mixed = |language: &Language| language.own.base == Some("mixed");
    shares_a_base || is_mixed(one) || is_mixed(other) || family(&one.name) == family(&other.name)
}

fn copies(language: &Language, earlier: &Language) -> Option<Diagnostic> {
    let mut theirs: BTreeMap<(&str, &str), BTreeSet<&str>> = BTreeMap::new();
    for text in &earlier.own.texts {
        theirs.entry((&text.section, &text.key)).or_default().insert(text.source.trim());
    }
    let is_copy = |text: &OwnText| {
        theirs.get(&(&*text.section, &*text.key)).is_some_and(|all| all.contains(text.source.trim()))
    };
    let copy = if !are_related(language, earlier) {
        first_suspect(language, is_copy)
    } else if language.own.base == earlier.own.base {
        // A dialect may differ in one word or label.
        language.own.texts.first().filter(|_| language.own.texts.iter().all(is_copy))
    } else {
        wording(language).next().filter(|_| wording(language).all(is_copy))
    };
    let message = format!("this wording of `{}` is that of `{}`", language.name, earlier.name);
    copy.map(|text| warning(&text.node.span(), message))
}

fn copied_say(say: &Say, languages: &[&Language]) -> Option<Diagnostic> {
    let language = |name: &str| languages.iter().copied().find(|language| language.name == name);
    say.texts.iter().enumerate().find_map(|(at, (name, text))| {
        let is_copy = say.texts[..at].iter().any(|(other, theirs)| {
            theirs.text == text.text
                && language(&name.text)
                    .zip(language(&other.text))
                    .is_some_and(|(one, other)| !are_related(one, other))
        });
        let is_suspect = is_copy || is_in_wrong_script(&name.text, &text.text);
        let message = || format!("this wording of `{}` is in another language", name.text);
        (is_suspect && word_count(&text.text) >= WORDS_OF_A_SENTENCE).then(|| warning(&text.span, message()))
    })
}
