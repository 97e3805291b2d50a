//! What can be told of a template from its source, without rendering it.

use std::collections::BTreeSet;

use crate::wording::slot::SURROUNDINGS;

/// What a template's source shows of how it works.
#[derive(Clone, Default)]
pub struct Facts {
    /// Every name that it reads, those that it sets itself too.
    pub names: BTreeSet<String>,
    /// The names that it tests, filters or computes with, where it does more than print them.
    pub inspected: BTreeSet<String>,
    pub filters: BTreeSet<String>,
    pub numbers: BTreeSet<i64>,
    /// The texts that it compares values with, or looks them up among.
    pub compared_texts: BTreeSet<String>,
    /// All other fixed text, which may come to stand between two values.
    pub printed_texts: BTreeSet<String>,
    /// The names that it reads and does not set.
    pub given: BTreeSet<String>,
    /// It asks for the form of a word.
    pub inflects: bool,
    /// It may ask for a quantity in words.
    pub spells: bool,
    /// The keys that it reads as `theme.KEY`.
    pub theme_keys: BTreeSet<String>,
    pub imports: BTreeSet<String>,
}

impl Facts {
    /// Adds the facts of a macro that this template uses. Of the names that the macro reads, only `first`, `last` and
    /// `state` come from its caller.
    pub fn absorb(&mut self, other: &Facts) {
        let is_shared = |name: &&String| SURROUNDINGS.contains(&name.as_str());
        self.given.extend(other.given.iter().filter(is_shared).cloned());
        self.filters.extend(other.filters.iter().cloned());
        self.numbers.extend(&other.numbers);
        self.compared_texts.extend(other.compared_texts.iter().cloned());
        self.printed_texts.extend(other.printed_texts.iter().cloned());
        self.inflects |= other.inflects;
        self.spells |= other.spells;
    }
}
