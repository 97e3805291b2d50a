//! What printing needs of a book: its words for values, its joiners of lists, and its style.

use std::borrow::Cow;
use std::collections::BTreeMap;

use unicode_normalization::char::is_combining_mark;

use crate::check::Contract;
use crate::diagnostic::Diagnostic;
use crate::value::visible::{is_all_visible, quoted};
use crate::value::{Name, Type};
use crate::wording::lexicon::{
    ANY_NAME, BookLexicon, KnownNames, MissingForm, Selector, WordEntry, is_non_text_key, text_of,
};
use crate::wording::style::Style;

/// The variable through which a template reads the texts of its theme.
pub const THEME: &str = "theme";

#[derive(Default)]
pub struct Words {
    /// The first form of each word under `values`.
    pub values: BTreeMap<String, String>,
    pub list: String,
    pub list_last: String,
    pub style: Style,
    pub lexicon: BookLexicon,
    pub known: KnownNames,
    /// What `theme.KEY` prints, if the book has themes.
    pub theme: Option<BTreeMap<String, String>>,
}

pub fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '-')
}

pub fn is_phrase_character(character: char) -> bool {
    is_word_character(character) || is_combining_mark(character) || matches!(character, ' ' | '\'' | '’')
}

/// Finds what stands under `values` for a text, whose key may be written with or without quotes.
fn look_up<'v, T>(by_key: &'v BTreeMap<String, T>, text: &str) -> Option<&'v T> {
    if by_key.is_empty() {
        return None;
    }
    if is_word(text) {
        return by_key.get(text);
    }
    // A key in quotes is always a text.
    by_key.get(&quoted(text)).or_else(|| by_key.get(text).filter(|_| !is_non_text_key(text)))
}

/// Whether this text is one plain word.
fn is_word(text: &str) -> bool {
    text.chars().all(is_word_character)
        && text.chars().any(char::is_alphabetic)
        && !matches!(text, "null" | "true" | "false")
        && is_all_visible(text)
}

impl Words {
    /// Notes the names that the proofs cover. It must come last, since it looks at how they print.
    pub fn with_known_names(mut self, contract: &Contract) -> Words {
        let is_special = |name: &str| self.inflection_entry(name).is_ok() || self.is_phrase(name);
        self.known = KnownNames::new(contract, self.proofs_may_omit_names(), is_special);
        self
    }

    /// Whether the proofs may hold for only some names. A scenario that has any other name is then tested.
    pub fn proofs_may_omit_names(&self) -> bool {
        self.style.prints_phrases_bare || self.lexicon.inflects()
    }

    /// Whether a key under `values` is meant for an enum or a pool, and so is no name of any other type.
    pub fn is_for_another_type(&self, key: &str) -> bool {
        self.proofs_may_omit_names() && (is_non_text_key(key) || self.known.is_taken(&text_of(key)))
    }

    /// The book's word for a text, if it has one.
    pub fn word_for(&self, text: &str) -> Option<&str> {
        look_up(&self.values, text).map(String::as_str)
    }

    pub fn entry_for(&self, text: &str) -> Option<&WordEntry> {
        look_up(&self.lexicon.values, text)
    }

    /// Each way in which the book can print a text without quotes.
    pub fn all_forms<'a>(&'a self, text: &'a str) -> Vec<&'a str> {
        self.entry_for(text).map_or(vec![text], |entry| self.lexicon.forms_of(entry))
    }

    /// Each text that has an entry of its own.
    pub fn entries(&self) -> impl Iterator<Item = (Name, &WordEntry)> {
        let named = self.lexicon.values.iter().map(|(key, entry)| (Name::from(text_of(key)), entry));
        named.filter(|(text, entry)| self.entry_for(text).is_some_and(|found| found.key == entry.key))
    }

    /// The entry that says how a text is inflected.
    pub fn inflection_entry(&self, text: &str) -> Result<&WordEntry, MissingForm> {
        self.entry_for(text).or(self.lexicon.other_names.as_ref()).ok_or_else(|| MissingForm::of_name(text))
    }

    pub fn form(&self, text: &str, selectors: &[Selector]) -> Result<String, MissingForm> {
        let form = self.inflection_entry(text)?.pick(selectors, &self.style.plurals)?;
        Ok(if self.entry_for(text).is_some() {
            form.into()
        } else {
            form.replace(ANY_NAME, &self.bare(text))
        })
    }

    /// Refuses two names that share a form, among the type's known names and `others`.
    pub fn check_forms_differ(&self, ty: &Type, others: &[Name]) -> Result<(), Diagnostic> {
        let names = self.known.of(ty).iter().chain(others);
        self.lexicon.check_forms_differ(names.map(|name| (name.as_str(), self.entry_for(name))), &self.style)
    }

    /// Whether `bare` prints this text without quotes, though it is no plain word.
    ///
    /// Nothing in it could end a sentence or part the items of a list.
    pub fn is_phrase(&self, text: &str) -> bool {
        let is_part =
            |part: &str| part.starts_with(char::is_alphanumeric) && part.chars().all(is_phrase_character);
        let holds = |joiner: &String| !joiner.is_empty() && format!(" {text} ").contains(joiner.as_str());
        self.style.prints_phrases_bare
            && !text.chars().all(is_word_character)
            && text.split(' ').all(is_part)
            && text.chars().any(char::is_alphabetic)
            && is_all_visible(text)
            && !holds(&self.list)
            && !holds(&self.list_last)
    }

    /// A quick test for most of the texts that [`Words::bare`] leaves as they are.
    #[inline]
    pub fn prints_as_it_is(&self, text: &str) -> bool {
        self.values.is_empty()
            && text.bytes().all(|byte| byte.is_ascii_alphabetic())
            && !matches!(text, "" | "null" | "true" | "false")
    }

    /// The book's word for a text; or plain words without their quotes; or else a JSON string.
    pub fn bare<'a>(&'a self, text: &'a str) -> Cow<'a, str> {
        match self.word_for(text) {
            Some(word) => word.into(),
            None if is_word(text) || self.is_phrase(text) => text.into(),
            None => quoted(text).into(),
        }
    }

    /// The texts for which the book has this word.
    pub fn texts_called<'a>(&'a self, word: &'a str) -> impl Iterator<Item = String> + 'a {
        let keys = self.values.iter().filter(move |(_, known)| *known == word).map(|(key, _)| key);
        let texts = keys.map(|key| text_of(key));
        texts.filter(move |text| self.word_for(text) == Some(word))
    }
}
