//! A scenario's finished text in one language, and how that language spells values.

use std::collections::BTreeSet;

use super::scan::Dictionary;
use crate::value::{Name, Type};

/// All that a scenario says in one language.
pub struct Prompt<'a> {
    pub language: &'a str,
    pub spellings: &'a dyn Spellings,
    /// The preamble, and the layout's own words.
    pub rules: String,
    /// The initial state in words, if the book words it.
    pub initial: String,
    pub steps: Vec<String>,
}

/// How a language writes values.
pub trait Spellings {
    /// Each form of the book's word for a name, an enum's member or a number.
    fn of_name(&self, name: &str) -> Vec<String>;
    /// The ways to write a date, a clock time or money. Other numbers have none.
    fn of_number(&self, ty: &Type, number: i64) -> Vec<String>;
    /// Each date or clock time that the text starts with, and its length there.
    fn read(&self, ty: &Type, text: &str) -> Vec<(i64, usize)>;
}

impl Prompt<'_> {
    /// Those of these names that stand in it, letter for letter.
    pub fn names_among<'n>(&self, names: &'n BTreeSet<Name>) -> BTreeSet<&'n Name> {
        let dictionary = Dictionary::new(names.iter().map(|name| (name.to_string(), name)));
        let mut found = BTreeSet::new();
        for text in [&self.rules, &self.initial].into_iter().chain(&self.steps) {
            for (place, candidates) in dictionary.find_in(text) {
                found.extend(candidates.iter().copied().filter(|name| **name == text[place.clone()]));
            }
        }
        found
    }
}
