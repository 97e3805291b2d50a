//! Compiles the form of a word to plain parts: a branch for each gender or plural, and a text or a hole in each.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{Condition, Hole, Inflection, PlanPart, Printer, ValuePlace, push_text};
use crate::value::{Name, Type};
use crate::wording::engine::Words;
use crate::wording::lexicon::{ANY_NAME, Selector, WordEntry};
use crate::wording::plural::Category;

/// How many arguments may be names or counts. Each of them multiplies the branches.
const MOST_VARYING: usize = 3;

/// What a template gives `form` or one of the book's words.
pub enum Argument {
    Key(String),
    /// A name to agree with, or a count.
    Value(ValuePlace, Type),
}

/// The word whose form is wanted.
pub enum Inflected<'w> {
    Own(&'w WordEntry),
    Name(ValuePlace, Type),
}

/// The values for which an argument picks one form.
#[derive(Default)]
struct ValueGroup {
    names: BTreeSet<Name>,
    /// It takes the names that have no entry.
    has_others: bool,
    counts: Vec<Category>,
}

/// Gives nothing if a known name or a count would lack its form, which the engine then reports.
pub fn inflect(words: &Words, word: &Inflected, arguments: &[Argument]) -> Option<Vec<PlanPart>> {
    let varying = arguments.iter().filter(|argument| matches!(argument, Argument::Value(..))).count();
    (varying <= MOST_VARYING).then(|| Inflector { words, word }.branches(arguments, &[]))?
}

struct Inflector<'i> {
    words: &'i Words,
    word: &'i Inflected<'i>,
}

impl<'i> Inflector<'i> {
    fn branches(&self, arguments: &'i [Argument], chosen: &[Selector<'i>]) -> Option<Vec<PlanPart>> {
        let Some((argument, rest)) = arguments.split_first() else { return self.leaf(chosen) };
        let with = |selector: Selector<'i>| self.branches(rest, &[chosen, &[selector]].concat());
        match argument {
            Argument::Key(key) => with(Selector::Key(key)),
            Argument::Value(place, Type::Int(_)) => {
                let mut groups = Vec::new();
                for count in self.words.style.plurals.all() {
                    match with(Selector::Count(count)) {
                        Some(parts) => group_of(&mut groups, parts).counts.push(count),
                        // A language may keep `other` for decimals.
                        None if count == Category::Other && !self.words.style.plurals.is_everyday(count) => {}
                        None => return None,
                    }
                }
                self.chain(place, groups)
            }
            Argument::Value(place, ty) => {
                let mut known: Vec<(&WordEntry, Option<Vec<PlanPart>>)> = Vec::new();
                self.by_name(place, ty, &mut |entry| {
                    let at = known.iter().position(|(other, _)| other.features == entry.features);
                    let at = at.unwrap_or_else(|| {
                        known.push((entry, with(Selector::Features(entry))));
                        known.len() - 1
                    });
                    known[at].1.clone()
                })
            }
        }
    }

    /// A branch for each result that `parts_for` has among the book's names.
    fn by_name(
        &self,
        place: &ValuePlace,
        ty: &Type,
        parts_for: &mut dyn FnMut(&'i WordEntry) -> Option<Vec<PlanPart>>,
    ) -> Option<Vec<PlanPart>> {
        let words = self.words;
        if !is_name(ty)
            || !words
                .known
                .of(ty)
                .iter()
                .all(|name| words.inflection_entry(name).ok().and_then(&mut *parts_for).is_some())
        {
            return None;
        }
        let mut groups = Vec::new();
        for (name, entry) in words.entries() {
            if let Some(parts) = parts_for(entry) {
                group_of(&mut groups, parts).names.insert(name);
            }
        }
        if let Some(parts) = words.lexicon.other_names.as_ref().and_then(parts_for) {
            group_of(&mut groups, parts).has_others = true;
        }
        self.chain(place, groups)
    }

    /// Joins the groups into a chain of conditions. The last needs no test, so the group that takes any other name goes
    /// there.
    fn chain(
        &self,
        place: &ValuePlace,
        mut groups: Vec<(Vec<PlanPart>, ValueGroup)>,
    ) -> Option<Vec<PlanPart>> {
        groups.sort_by_key(|(_, group)| group.has_others);
        let (last, _) = groups.pop()?;
        Some(groups.into_iter().rev().fold(last, |otherwise, (then, group)| {
            let condition = match group.counts.is_empty() {
                true => Condition::Among(place.clone(), Arc::new(group.names)),
                false => Condition::Counts(place.clone(), self.words.style.plurals.clone(), group.counts),
            };
            vec![PlanPart::If { condition, then, otherwise }]
        }))
    }

    /// The parts for the word's form, once each argument has been given its selector.
    fn leaf(&self, selectors: &[Selector]) -> Option<Vec<PlanPart>> {
        let words = self.words;
        let pick = |entry: &'i WordEntry| entry.pick(selectors, &words.style.plurals).ok();
        let as_text = |entry: &'i WordEntry| {
            let mut parts = Vec::new();
            push_text(&mut parts, pick(entry)?).map(|()| parts)
        };
        let (place, ty) = match self.word {
            Inflected::Own(entry) => return as_text(entry),
            Inflected::Name(place, ty) => (place, ty),
        };
        // Many names share a feature, so it is text that depends on the name, and does not show it.
        if selectors.iter().any(|one| matches!(one, Selector::Key(key) if words.lexicon.is_feature(key))) {
            return self.by_name(place, ty, &mut |entry| {
                as_text(entry).filter(|_| !pick(entry).is_some_and(|text| text.contains(ANY_NAME)))
            });
        }
        let has_form = |name: &Name| words.inflection_entry(name).ok().and_then(pick).is_some();
        let around =
            |form: &str| form.split_once(ANY_NAME).map(|(before, after)| [before.into(), after.into()]);
        let inflection = Inflection {
            by_name: words.entries().filter_map(|(name, entry)| Some((name, pick(entry)?.into()))).collect(),
            around_others: words.lexicon.other_names.as_ref().and_then(pick).and_then(around),
        };
        let hole =
            Hole { place: place.clone(), ty: ty.clone(), printer: Printer::Form(Arc::new(inflection)) };
        (is_name(ty) && words.known.of(ty).iter().all(has_form)).then(|| vec![PlanPart::Hole(hole)])
    }
}

fn is_name(ty: &Type) -> bool {
    matches!(ty, Type::Symbol(_) | Type::Enum(_))
}

fn group_of(groups: &mut Vec<(Vec<PlanPart>, ValueGroup)>, parts: Vec<PlanPart>) -> &mut ValueGroup {
    let at = groups.iter().position(|(known, _)| *known == parts).unwrap_or(groups.len());
    if at == groups.len() {
        groups.push((parts, ValueGroup::default()));
    }
    &mut groups[at].1
}
