//! One type that a variant changes, and where its values stand in a text.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::digits::date_in_digits;
use super::listing::mark_lists;
use super::ordinary::{Audience, Vocabulary};
use super::prompt::{Prompt, Spellings};
use super::scan::{Dictionary, InContext, Occurrence, numbers, tokens};
use crate::value::notation::MINUTES_IN_A_DAY;
use crate::value::visible::quoted;
use crate::value::{Name, Notation, Type, Value};
use crate::vary::mapping::TypeMap;

pub struct VariedType<'a> {
    pub ty: &'a Type,
    spellings: &'a dyn Spellings,
    change: TypeChange,
}

enum TypeChange {
    Names {
        /// Each spelling of each name, old, new or unchanged, with that name.
        spellings: Dictionary<(String, Name)>,
        old_names: BTreeSet<Name>,
        old_by_new: BTreeMap<Name, Name>,
    },
    Shift {
        by: i64,
        /// The instants of the base and of the variant.
        known: BTreeSet<Name>,
    },
}

/// A leaf as a name: a symbol or member as it is, and a number in digits.
pub fn as_name(leaf: &Value) -> Option<Name> {
    match leaf {
        Value::Text(text) => Some(text.clone()),
        Value::Int(number) => Some(number.to_string().into()),
        _ => None,
    }
}

fn shifted(instant: &str, by: i64) -> Option<Name> {
    Some(instant.parse::<i64>().ok()?.checked_add(by)?.to_string().into())
}

impl<'a> VariedType<'a> {
    /// `used` are the base's values of this type. There is no subject if none of them changes.
    pub fn new(ty: &'a Type, map: &TypeMap, mut used: BTreeSet<Name>, prompt: &Prompt<'a>) -> Option<Self> {
        if let Type::Enum(declared) = ty {
            used.extend(declared.members.iter().cloned());
        }
        let change = match map {
            TypeMap::Shift(0) => return None,
            TypeMap::Shift(by) => {
                let moved: Vec<Name> = used.iter().filter_map(|instant| shifted(instant, *by)).collect();
                used.extend(moved);
                TypeChange::Shift { by: *by, known: used }
            }
            TypeMap::Names(names) => {
                let changed = names.iter().filter(|(old, new)| old != new && used.contains(*old));
                let old_by_new: BTreeMap<Name, Name> =
                    changed.map(|(old, new)| (new.clone(), old.clone())).collect();
                if old_by_new.is_empty() {
                    return None;
                }
                used.extend(old_by_new.keys().cloned());
                let spellings = used.iter().flat_map(|name| {
                    let escaped = quoted(name);
                    let forms = [Some(&**name), escaped.get(1..escaped.len() - 1)];
                    let forms = forms.into_iter().flatten().map(str::to_string);
                    let forms: BTreeSet<String> = forms.chain(prompt.spellings.of_name(name)).collect();
                    forms.into_iter().map(|form| (form.clone(), (form, name.clone())))
                });
                let old_names = old_by_new.values().cloned().collect();
                TypeChange::Names { spellings: Dictionary::new(spellings), old_names, old_by_new }
            }
        };
        Some(VariedType { ty, spellings: prompt.spellings, change })
    }

    /// Each stretch of the text that is spelled as a value of the type. Ordinary words that are spelled so
    /// are among them, and so are the names that do not change.
    pub fn occurrences(&self, text: &str) -> Vec<Occurrence> {
        let occurrence = |place, value| Occurrence { place, value, is_listed: false };
        let spellings = match &self.change {
            TypeChange::Names { spellings, .. } => spellings,
            TypeChange::Shift { known, .. } => {
                let found = match self.ty.notation() {
                    Some(notation) => self.notated_instants(notation, known, text),
                    None => numbers(text).collect(),
                };
                return found
                    .into_iter()
                    .map(|(place, number)| occurrence(place, number.to_string().into()))
                    .collect();
            }
        };
        let resolve = |(place, candidates): (Range<usize>, &[(String, Name)])| {
            let exact = candidates.iter().find(|(spelling, _)| *spelling == text[place.clone()]);
            let changing = candidates.iter().find(|(_, name)| self.changes(name));
            let (_, name) = exact.or(changing).or(candidates.first())?;
            Some(occurrence(place, name.clone()))
        };
        let mut occurrences: Vec<Occurrence> =
            spellings.find_in(text).into_iter().filter_map(resolve).collect();
        mark_lists(self.ty, text, &mut occurrences, |name| self.in_base(name));
        occurrences
    }

    /// The dates and times in a text: any that is written in full, and those of the scenario in the book's
    /// shorter forms.
    fn notated_instants(
        &self,
        notation: Notation,
        known: &BTreeSet<Name>,
        text: &str,
    ) -> Vec<(Range<usize>, i64)> {
        let plain_length = notation.text(notation.example()).len();
        let numbers = known.iter().filter_map(|number| number.parse::<i64>().ok());
        let in_digits = |rest: &str| {
            let per_day = match notation {
                Notation::Date => 1,
                Notation::DateTime => MINUTES_IN_A_DAY,
                _ => return None,
            };
            let (days, length) = date_in_digits(rest)?;
            let own = numbers.clone().find(|number| days.contains(&number.div_euclid(per_day)));
            Some((own.unwrap_or(days.first()? * per_day), length))
        };
        let in_full = tokens(text).filter_map(|token| {
            let rest = &text[token.start..];
            let plain = || Some((notation.read(rest.get(..plain_length)?)?, plain_length));
            let (number, length) =
                self.spellings.read(self.ty, rest).pop().or_else(plain).or_else(|| in_digits(rest))?;
            Some((token.start..token.start + length, number))
        });
        let spelled =
            |number| self.spellings.of_number(self.ty, number).into_iter().map(move |text| (text, number));
        let dictionary = Dictionary::new(numbers.clone().flat_map(spelled));
        let in_passing = dictionary.find_in(text).into_iter().map(|(place, numbers)| (place, numbers[0]));
        let mut found: Vec<(Range<usize>, i64)> = in_full.chain(in_passing).collect();
        found.sort_by_key(|(place, _)| (place.start, std::cmp::Reverse(place.end)));
        found.dedup_by(|(later, _), (earlier, _)| later.start < earlier.end);
        found
    }

    pub fn changes(&self, value: &Name) -> bool {
        match &self.change {
            TypeChange::Names { old_names, old_by_new, .. } => {
                old_names.contains(value) || old_by_new.contains_key(value)
            }
            TypeChange::Shift { .. } => true,
        }
    }

    /// What the base calls the thing that the variant calls this, if the variant has such a thing.
    pub fn in_base(&self, value: &Name) -> Option<Name> {
        match &self.change {
            _ if !self.changes(value) => Some(value.clone()),
            TypeChange::Names { old_by_new, .. } => old_by_new.get(value).cloned(),
            TypeChange::Shift { by, .. } => shifted(value, -by),
        }
    }

    /// Whether only the variant has something of this name.
    pub fn is_new(&self, value: &Name) -> bool {
        matches!(&self.change, TypeChange::Names { old_names, .. } if !old_names.contains(value))
    }

    /// Whether a reader would take these words for the value.
    pub fn is_meant(
        &self,
        value: &Name,
        found: &InContext,
        audience: Audience,
        vocabulary: &Vocabulary,
    ) -> bool {
        match &self.change {
            TypeChange::Names { .. } => vocabulary.is_name(self.ty, found, audience),
            // Nothing else is spelled as a date is.
            TypeChange::Shift { known, .. } if self.ty.notation().is_some() => {
                audience == Audience::OneScenario || known.contains(value)
            }
            TypeChange::Shift { known, .. } => vocabulary.is_instant(found, audience, known.contains(value)),
        }
    }
}
