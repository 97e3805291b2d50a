//! A book's words with their forms: those for values, and its own.

mod forms;
mod names;

use std::collections::{BTreeMap, BTreeSet};

pub use forms::{MissingForm, Selector, WordEntry, WordForms};
pub use names::KnownNames;

use super::book::Book;
use super::style::Style;
use crate::diagnostic::{Diagnostic, Error, listed};
use crate::input::yaml::Node;
use crate::value::Name;

/// In the forms of `other_names`, this stands for the name.
pub const ANY_NAME: char = '*';
const FEATURES: [&str; 4] = ["gender", "number", "article", "counter"];
/// A word cannot have one of these names, since they mean something else in a template.
const TAKEN: [&str; 8] = ["range", "dict", "loop", "theme", "state", "first", "last", "self"];

#[derive(Default)]
pub struct BookLexicon {
    /// By their keys under `values`.
    pub values: BTreeMap<String, WordEntry>,
    pub other_names: Option<WordEntry>,
    /// The words under `words`, by their keys.
    pub own: BTreeMap<String, WordEntry>,
    /// The keys that say what a word is, and are no forms of it.
    features: Vec<String>,
    /// What can follow a dot, as `acc` does in `thing.acc`.
    pub attributes: BTreeSet<Name>,
}

impl BookLexicon {
    pub fn new(book: &Book, style: &Style, errors: &mut Error) -> BookLexicon {
        let features = match &book.features {
            Some(node) => {
                node.list(errors).iter().filter_map(|one| one.text(errors).map(String::from)).collect()
            }
            None => FEATURES.map(String::from).into(),
        };
        let mut lexicon = BookLexicon { features, ..BookLexicon::default() };
        for (key, [key_node, node]) in &book.values {
            let entry = lexicon.read_name(key, [key_node, node], style, errors);
            lexicon.values.extend(entry.map(|entry| (key.clone(), entry)));
        }
        if let Some(node) = &book.other_names {
            lexicon.other_names = lexicon.read_name("other_names", [node, node], style, errors);
        }
        if let Some(entry) = &lexicon.other_names
            && let Some(form) =
                lexicon.forms_of(entry).into_iter().find(|form| form.matches(ANY_NAME).count() != 1)
        {
            let hint =
                format!("put one `{ANY_NAME}` where the name stands; or list its key under `features:`");
            entry.node.refuse(format!("the form `{form}` does not hold the name once"), hint, errors);
        }
        for (key, [key_node, node]) in &book.words {
            let is_name = key.starts_with(char::is_alphabetic)
                && key.chars().all(|one| one.is_ascii_alphanumeric() || one == '_');
            if !is_name || TAKEN.contains(&&**key) {
                let hint = format!("use Latin letters, digits and `_`, and none of {}", listed(TAKEN));
                key_node.refuse(format!("a template could not call a word named `{key}`"), hint, errors);
            } else if let Some(forms) = WordForms::read(node, style, false, errors) {
                let entry =
                    WordEntry { key: key.clone(), node: key_node.clone(), forms, features: Vec::new() };
                lexicon.own.insert(key.clone(), entry);
            }
        }
        let names = lexicon.values.values().chain(&lexicon.other_names);
        lexicon.attributes =
            names.flat_map(|entry| entry.forms.keyed()).map(|(key, _)| key.clone()).collect();
        lexicon
    }

    /// Reads the word for a value. Its forms are put before its features, so that the first entry is the word itself.
    fn read_name(
        &self,
        key: &str,
        [key_node, node]: [&Node; 2],
        style: &Style,
        errors: &mut Error,
    ) -> Option<WordEntry> {
        let mut forms = WordForms::read(node, style, false, errors)?;
        let mut features = Vec::new();
        if let WordForms::Keyed(keyed) = &mut forms {
            keyed.sort_by_key(|(key, _)| self.is_feature(key));
            for (_, feature) in keyed.iter().filter(|(key, _)| self.is_feature(key)) {
                features.extend(if let WordForms::Word(word) = feature { Some(word.clone()) } else { None });
            }
            // A name that is the same in this language may have features alone.
            if self.is_feature(&keyed[0].0) {
                let word = if key == "other_names" { ANY_NAME.to_string() } else { text_of(key) };
                keyed.insert(0, ("word".into(), WordForms::Word(word.into())));
            }
        }
        let entry = WordEntry { key: key.into(), node: key_node.clone(), forms, features };
        let is_blank = |form: &&str| form.is_empty() || form.trim() != *form;
        if !entry.forms.keyed().is_empty() && self.forms_of(&entry).iter().any(is_blank) {
            let message = format!("a form of `{key}` is empty, or starts or ends with a space");
            key_node.refuse(message, "write the word; only a feature may be empty", errors);
        }
        Some(entry)
    }

    pub fn is_feature(&self, key: &str) -> bool {
        self.features.iter().any(|feature| feature == key)
    }

    /// Whether any word has more than one form.
    pub fn inflects(&self) -> bool {
        !self.attributes.is_empty()
    }

    /// Each different form of a word, without its features. The first is the word itself.
    pub fn forms_of<'e>(&self, entry: &'e WordEntry) -> Vec<&'e str> {
        let forms = entry.forms.keyed().iter().filter(|(key, _)| !self.is_feature(key));
        let mut all = vec![entry.forms.first()];
        for form in forms.flat_map(|(_, forms)| forms.words()) {
            if !all.contains(&form) {
                all.push(form);
            }
        }
        all
    }

    /// Refuses two values of one type that share a form. Each comes with its entry, if it has one.
    ///
    /// Words with no forms are left to the checks of the phrasings, which know whether they are ever printed.
    pub fn check_forms_differ<'a>(
        &self,
        values: impl IntoIterator<Item = (&'a str, Option<&'a WordEntry>)>,
        style: &Style,
    ) -> Result<(), Diagnostic> {
        let mut owners: BTreeMap<String, (&str, Option<&WordEntry>)> = BTreeMap::new();
        for (name, entry) in values {
            let patterns = self.other_names.iter().flat_map(|others| self.forms_of(others));
            let forms: Vec<String> = match entry {
                Some(entry) => self.forms_of(entry).into_iter().map(String::from).collect(),
                None => patterns.map(|form| form.replace(ANY_NAME, name)).chain([name.into()]).collect(),
            };
            for form in forms {
                let (other, other_entry) = *owners.entry(style.as_read(&form)).or_insert((name, entry));
                let inflected =
                    [entry, other_entry].into_iter().flatten().find(|one| !one.forms.keyed().is_empty());
                if let Some(at_fault) = inflected.filter(|_| other != name) {
                    let hint = "a reader could not tell them apart; reword one. \
                        If this is something that words share, as a gender is, list its key under `features:`";
                    let message = format!("`{other}` and `{name}` both have the form `{form}`");
                    return Err(Diagnostic::at(&at_fault.node.span(), message).hint(hint));
                }
            }
        }
        Ok(())
    }
}

/// The text that a key under `values` stands for. One in quotes is a JSON string.
pub fn text_of(key: &str) -> String {
    serde_json::from_str(key).unwrap_or_else(|_| key.into())
}

/// Whether a key under `values` stands for a number, a boolean or null, as `1` and `true` do.
pub fn is_non_text_key(key: &str) -> bool {
    matches!(key, "null" | "true" | "false") || key.parse::<i64>().is_ok()
}
