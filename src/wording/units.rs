//! A book's words for units, and the form that follows a numeral.

use std::collections::BTreeMap;

use super::book::Book;
use super::engine::Words;
use super::lexicon::{Selector, WordEntry, WordForms};
use super::nodes::plain_word;
use super::plural::Category;
use super::style::Style;
use crate::diagnostic::Error;
use crate::input::yaml::{Kind, Node};
use crate::value::Name;
use crate::value::quantity::{Quantity, Unit};

/// A count that takes the plural with which a language names a unit, as in "whole minutes".
const SEVERAL: i64 = 60;

pub struct Units {
    /// By a unit's declared singular.
    words: BTreeMap<String, UnitWords>,
    style: Style,
}

struct UnitWords {
    singular: String,
    plural: String,
    /// All its forms, if it has more than those two.
    entry: Option<WordEntry>,
    /// Its gender and the like, which the word for a number may agree with.
    features: Vec<(Name, WordForms)>,
}

impl Units {
    pub fn new(book: &Book, words: &Words, errors: &mut Error) -> Units {
        let read = |(unit, nodes): (&String, &[Node; 2])| {
            Some((unit.clone(), UnitWords::read(unit, nodes, words, errors)?))
        };
        Units { words: book.units.iter().filter_map(read).collect(), style: words.style.clone() }
    }

    /// An amount can mix the units of its quantity, so a case that one has must be there for all.
    pub fn check_cases(&self, quantity: &Quantity, book: &Book, errors: &mut Error) {
        let all_cases =
            || quantity.units.iter().flat_map(|unit| self.cases(unit).map(move |case| (unit, case)));
        for unit in &quantity.units {
            let lacking = all_cases().find(|(_, case)| self.cases(unit).all(|own| own != *case));
            let Some((other, case)) = lacking else { continue };
            let written = book.units.get(&*unit.singular).or(book.units.get(&*other.singular));
            if let Some([key, _]) = written {
                let message =
                    format!("the unit `{}` has no form `{case}`, as `{}` has", unit.singular, other.singular);
                key.refuse(message, "under `units:`, give each unit of a quantity the same cases", errors);
            }
        }
    }

    pub fn singular_and_plural<'a>(&'a self, unit: &'a Unit) -> [&'a str; 2] {
        self.words
            .get(&*unit.singular)
            .map_or([&unit.singular, &unit.plural], |words| [&words.singular, &words.plural])
    }

    /// The form of the unit that follows this numeral, which is as a scenario writes it.
    pub fn after<'a>(&'a self, numeral: &str, unit: &'a Unit) -> &'a str {
        self.in_case(None, numeral, unit).unwrap_or(&unit.plural)
    }

    /// The same in a grammatical case, or else in the unit's first. Gives nothing if the unit lacks the case.
    pub fn in_case<'a>(&'a self, case: Option<&str>, numeral: &str, unit: &'a Unit) -> Option<&'a str> {
        let plurals = &self.style.plurals;
        let words = self.words.get(&*unit.singular);
        if let Some(entry) = words.and_then(|words| words.entry.as_ref()) {
            return pick(entry, case, plurals.of_numeral(numeral), &self.style);
        }
        // The declared words are English, and a language with one plural form would never take the singular.
        let is_counted = self.style.counts_units && words.is_some() && plurals.is_everyday(Category::One);
        let [singular, plural] = self.singular_and_plural(unit);
        let is_one = numeral == "1"
            || (is_counted && singular != plural && plurals.of_numeral(numeral) == Category::One);
        case.is_none().then_some(if is_one { singular } else { plural })
    }

    /// Each word that [`Units::after`] can give, once.
    pub fn all_after<'a>(&'a self, unit: &'a Unit) -> Vec<&'a str> {
        let mut all = match self.words.get(&*unit.singular).and_then(|words| words.entry.as_ref()) {
            Some(entry) => self
                .style
                .plurals
                .all()
                .into_iter()
                .filter_map(|count| pick(entry, None, count, &self.style))
                .collect(),
            None => self.singular_and_plural(unit).to_vec(),
        };
        all.sort_unstable();
        all.dedup();
        all
    }

    pub fn features<'a>(&'a self, unit: &Unit) -> impl Iterator<Item = (&'a str, &'a str)> + use<'a> {
        let features = self.words.get(&*unit.singular).into_iter().flat_map(|words| &words.features);
        features.map(|(key, feature)| (key.as_str(), feature.first()))
    }

    /// The cases in which the book has this unit.
    pub fn cases<'a>(&'a self, unit: &Unit) -> impl Iterator<Item = &'a Name> + use<'a> {
        let entry = self.words.get(&*unit.singular).and_then(|words| words.entry.as_ref());
        entry
            .filter(|entry| has_cases(entry))
            .into_iter()
            .flat_map(|entry| entry.forms.keyed())
            .map(|(case, _)| case)
    }
}

fn has_cases(entry: &WordEntry) -> bool {
    entry.forms.keyed().iter().all(|(key, _)| key != "other")
}

fn pick<'e>(entry: &'e WordEntry, case: Option<&str>, count: Category, style: &Style) -> Option<&'e str> {
    let first_case = entry.forms.keyed().first().filter(|_| has_cases(entry)).map(|(case, _)| case.as_str());
    let selectors = case.or(first_case).map(Selector::Key).into_iter().chain([Selector::Count(count)]);
    entry.pick(&selectors.collect::<Vec<_>>(), &style.plurals).ok()
}

impl UnitWords {
    fn read(unit: &str, [key, node]: &[Node; 2], words: &Words, errors: &mut Error) -> Option<UnitWords> {
        let hint =
            "write `word`, `[singular, plural]`, or its forms, as in `{one: …, few: …, many: …, other: …}`";
        if let Kind::Map(_) = node.kind {
            let style = &words.style;
            let all = WordForms::read(node, style, true, errors)?.keyed().to_vec();
            let (features, forms): (Vec<_>, Vec<_>) =
                all.into_iter().partition(|(key, _)| words.lexicon.is_feature(key));
            let forms = if forms.is_empty() { WordForms::Word(unit.into()) } else { WordForms::Keyed(forms) };
            let entry = WordEntry { key: unit.into(), node: key.clone(), forms, features: Vec::new() };
            let after = |count| pick(&entry, None, style.plurals.of_count(count), style).map(String::from);
            let Some((singular, plural)) = after(1).zip(after(SEVERAL)) else {
                key.refuse("these are not the forms of a unit after a number", hint, errors);
                return None;
            };
            return Some(UnitWords { singular, plural, entry: Some(entry), features });
        }
        let forms = node.one_or_several();
        let words: Vec<&str> = forms.iter().filter_map(|form| plain_word(form, errors)).collect();
        let ([singular @ plural] | [singular, plural]) = words[..] else {
            node.refuse("expected one or two words", hint, errors);
            return None;
        };
        Some(UnitWords {
            singular: singular.into(),
            plural: plural.into(),
            entry: None,
            features: Vec::new(),
        })
    }
}
