//! Chooses the other values to try in place of a real one, by what a template might confuse it with.

use super::values::{key, sample};
use crate::check::{Contract, Operand};
use crate::value::quantity::{Quantity, Written};
use crate::value::{Bounds, Name, Type, Value};
use crate::wording::clause::States;
use crate::wording::engine::{Template, Words};
use crate::wording::guard::Guard;
use crate::wording::plan::falsy_values;
use crate::wording::prose::folded;

/// How many of a template's constants, or of the state's values, are tried for one part.
const MOST_HINTS: usize = 48;
/// How many numbers are combined with one another.
const MOST_COMBINED: usize = 6;
const MOST_INFLECTED_NAMES: usize = 12;
const MOST_NEW_MEMBERS: usize = 16;
/// Leaving each member of a list out in turn copies all the others.
const MOST_COPIED_MEMBERS: usize = 1_000_000;
/// How far from a number that a text leaves out others are tried against the guard.
const NEAR: i64 = 16;

/// What a phrasing's source and the state suggest of the values that it may confuse.
pub struct Hints<'h> {
    numbers: Vec<i64>,
    texts: Vec<&'h str>,
    /// What may stand between two values.
    pub separators: Vec<&'h str>,
    /// Where a guard depends on the state, the values in it.
    held: Vec<(Type, Value)>,
    /// Sums, differences, products and quotients of the numbers that a guard may compute with.
    worked_out: Vec<i64>,
    /// Numbers that the template is known to print as it prints a real one.
    pub twins: Vec<i64>,
    /// The template prints quantities whole, in built-in words that lose no digit.
    pub keeps_numerals: bool,
    /// The template asks for forms, which a name with no entry would not have.
    inflects: bool,
    words: &'h Words,
}

impl<'h> Hints<'h> {
    pub fn new(words: &'h Words, guard: Option<&'h Guard>, template: &'h Template) -> Self {
        let separators = vec!["", &words.list, &words.list_last];
        let mut hints = Hints {
            numbers: Vec::new(),
            texts: Vec::new(),
            separators,
            held: Vec::new(),
            worked_out: Vec::new(),
            twins: Vec::new(),
            keeps_numerals: false,
            inflects: template.facts.inflects,
            words,
        };
        for Template { facts, .. } in guard.map(|guard| &guard.template).into_iter().chain([template]) {
            hints.numbers.extend(facts.numbers.iter().filter(|number| Bounds::ANY.holds(**number)));
            hints.texts.extend(facts.compared_texts.iter().map(String::as_str));
            hints.separators.extend(facts.printed_texts.iter().map(String::as_str));
        }
        hints.numbers.truncate(MOST_HINTS);
        hints.texts.truncate(MOST_HINTS);
        hints.separators.truncate(MOST_HINTS);
        hints
    }

    /// Adds what a guard may compare an operand with: the state's values, and numbers worked out from those it names.
    pub fn add_state(&mut self, contract: &Contract, states: States, guard: &Template) {
        let fields = || contract.state.iter();
        for (field, value) in fields().zip(states.present).chain(fields().zip(states.initial)) {
            abridged(value).each_leaf(&field.ty, |ty, leaf| self.held.push((ty.clone(), leaf.clone())));
        }
        let mut numbers = Vec::new();
        for (field, value) in fields().zip(states.present) {
            if guard.text.source.contains(&*field.name) {
                numbers.extend(match value {
                    Value::List(items) => Some(items.len() as i64),
                    Value::Map(entries) => Some(entries.0.len() as i64),
                    _ => None,
                });
                abridged(value).each_leaf(&field.ty, |_, leaf| {
                    numbers.extend(if let Value::Int(number) = leaf { Some(*number) } else { None })
                });
            }
        }
        numbers.truncate(MOST_COMBINED);
        let others = self.numbers.iter().take(MOST_COMBINED).chain(&numbers);
        let combined = others.flat_map(|&other| {
            numbers.iter().flat_map(move |&number| {
                [
                    number.checked_add(other),
                    number.checked_sub(other),
                    number.checked_mul(other),
                    number.checked_div(other),
                ]
            })
        });
        for number in numbers.iter().copied().chain(combined.flatten()) {
            if self.worked_out.len() < MOST_HINTS && !self.worked_out.contains(&number) {
                self.worked_out.push(number);
            }
        }
    }

    pub fn factors(&self) -> impl Iterator<Item = i64> {
        self.numbers.iter().copied().filter(|number| *number > 1)
    }

    /// The values of this type that the template or the state mentions, and those that it may treat apart.
    pub fn mentioned(&self, ty: &Type) -> Vec<Value> {
        let mut values = match (ty.required(), ty.required().bounds()) {
            (Type::Bool, _) => vec![Value::Bool(true), Value::Bool(false)],
            (Type::Enum(declared), _) => declared.members.iter().cloned().map(Value::Text).collect(),
            (Type::Text | Type::Symbol(_), _) => self.texts.iter().map(Value::text).collect(),
            (_, Some(bounds)) => {
                let near = self.numbers.iter().flat_map(|&number| [number, number + 1, number - 1, -number]);
                let near = near.chain(self.worked_out.iter().copied());
                near.filter(|number| bounds.holds(*number)).map(Value::Int).collect()
            }
            _ => Vec::new(),
        };
        let is_alike = |other: &Type| other.kind() == ty.kind() && other.name() == ty.required().name();
        values.extend(
            self.held
                .iter()
                .filter(|(other, _)| is_alike(other))
                .take(MOST_HINTS)
                .map(|(_, value)| value.clone()),
        );
        // No one is called by the empty name.
        values.extend(falsy_values(ty).into_iter().filter(|value| ty.kind() != "symbol" || value.is_null()));
        values
    }

    /// Other values for one part, the most telling first. Some may not fit its type.
    pub fn changes(&self, ty: &Type, value: &Value) -> Vec<Value> {
        let mut values = match (ty.required(), value) {
            (_, Value::Null) => vec![sample(ty, 0), sample(ty, 1)],
            (Type::Text | Type::Symbol(_), Value::Text(text)) => self
                .synonyms(text)
                .chain(self.other_inflected_names(ty, text))
                .chain(text_changes(text).into_iter().filter(|other| !self.is_word_for(text, other)))
                .map(Value::text)
                .collect(),
            (Type::Enum(declared), Value::Text(member)) => self
                .synonyms(member)
                .map(Name::from)
                .filter(|other| declared.members.contains(other))
                .map(Value::Text)
                .collect(),
            (Type::Quantity(_), Value::Int(amount)) if self.keeps_numerals => vec![Value::Int(amount + 1)],
            (number, Value::Int(value)) => {
                let neighbours =
                    number.notation().into_iter().flat_map(|notation| notation.neighbours(*value));
                neighbours
                    .map(Value::Int)
                    .chain(self.number_changes(number.bounds().unwrap_or(Bounds::ANY), *value))
                    .collect()
            }
            (Type::List(list), Value::List(items)) => {
                resized(items, self.new_members(&list.item)).into_iter().map(Value::list).collect()
            }
            (Type::Map(map), Value::Map(entries)) => {
                let keys = (0..=entries.0.len().min(MOST_HINTS)).map(|which| key(&sample(&map.key, which)));
                let new_key = keys.into_iter().find(|key| entries.0.iter().all(|(known, _)| known != key));
                let new_entries = new_key.iter().flat_map(|key| {
                    self.new_members(&map.value).into_iter().map(|value| (key.clone(), value))
                });
                resized(&entries.0, new_entries.collect()).into_iter().map(Value::map).collect()
            }
            (Type::Action(actions), _) => (0..actions.members.len()).map(|which| sample(ty, which)).collect(),
            _ => Vec::new(),
        };
        values.extend(self.mentioned(ty));
        values.retain(|other| other != value);
        values
    }

    /// Two plain members to add to a collection, and those that a loop may pass over.
    fn new_members(&self, ty: &Type) -> Vec<Value> {
        [sample(ty, 3), sample(ty, 4)].into_iter().chain(self.mentioned(ty)).take(MOST_NEW_MEMBERS).collect()
    }

    /// The texts that the book's `values` print as this one.
    fn synonyms<'t>(&'t self, text: &'t str) -> impl Iterator<Item = String> + 't {
        self.words.texts_called(self.words.word_for(text).unwrap_or(text))
    }

    /// Whether `other` is spelled as the book's word for `text`. Such a name is a rival only where a row has it.
    fn is_word_for(&self, text: &str, other: &str) -> bool {
        let forms = self.words.entry_for(text).map(|entry| self.words.lexicon.forms_of(entry));
        self.words.entry_for(other).is_none()
            && forms.into_iter().flatten().any(|form| folded(form) == folded(other))
    }

    /// The known names of a type that have a form in this text, which is in lower case.
    pub fn names_in(&self, ty: &Type, text: &str) -> Vec<Value> {
        if !self.words.proofs_may_omit_names() || self.words.values.is_empty() {
            return Vec::new();
        }
        let is_there =
            |name: &&Name| self.words.all_forms(name).iter().any(|form| text.contains(&form.to_lowercase()));
        self.words.known.of(ty).iter().filter(is_there).cloned().map(Value::Text).collect()
    }

    /// Other names that have forms. Those of the same gender and so on come first.
    fn other_inflected_names(&self, ty: &Type, text: &str) -> Vec<String> {
        let Some(own) = self.words.inflection_entry(text).ok().filter(|_| self.inflects) else {
            return Vec::new();
        };
        let mut others: Vec<_> =
            self.words.entries().filter(|(name, _)| !self.words.known.is_of_another_type(ty, name)).collect();
        others.sort_by_key(|(_, entry)| entry.features != own.features);
        others.into_iter().take(MOST_INFLECTED_NAMES).map(|(name, _)| name.into()).collect()
    }

    fn number_changes(&self, bounds: Bounds, number: i64) -> Vec<Value> {
        // A clock of `n // 60 % 12` hours repeats after 720.
        let factors = || self.factors().take(MOST_COMBINED);
        let products = factors().enumerate().flat_map(|(at, one)| {
            factors()
                .skip(at)
                .filter_map(move |other| one.checked_mul(other).filter(|both| Bounds::ANY.holds(*both)))
        });
        let strides = [10, 100, 1000].into_iter().chain(self.factors()).chain(products);
        let moved = strides
            .map(|stride| if bounds.holds(number + stride) { number + stride } else { number - stride });
        // Cents without their leading zero print 5 as they print 50.
        let last_digits_swapped = number + 9 * (number % 10 - number / 10 % 10);
        let others =
            [number + 1, number - 1, -number, number * 10, last_digits_swapped].into_iter().chain(moved);
        let others = self.twins.iter().copied().chain(others);
        others.filter(|other| bounds.holds(*other)).map(Value::Int).collect()
    }

    /// More changes, for a part that the text leaves out, so that only a guard or an invariant can tell it.
    pub fn wide_changes(&self, ty: &Type, value: &Value) -> Vec<Value> {
        let mut values = self.changes(ty, value);
        if let Value::Int(number) = value {
            values.extend(
                (2..=NEAR).flat_map(|distance| [number + distance, number - distance]).map(Value::Int),
            );
        }
        values
    }
}

/// The value without the members of long collections that come too late to be hints.
fn abridged(value: &Value) -> Value {
    match value {
        Value::List(items) => Value::list(items.iter().take(MOST_HINTS).map(abridged).collect()),
        Value::Record(fields) => Value::record(fields.iter().map(abridged).collect()),
        Value::Map(entries) => {
            let entries = entries.0.iter().take(MOST_HINTS);
            Value::map(entries.map(|(key, value)| (key.clone(), abridged(value))).collect())
        }
        other => other.clone(),
    }
}

/// One member more or fewer, and the members in another order.
fn resized<T: Clone>(items: &[T], new: Vec<T>) -> Vec<Vec<T>> {
    let with = |member: &T| [items, std::slice::from_ref(member)].concat();
    let without = |at: usize| [&items[..at], &items[at + 1..]].concat();
    let mut lists: Vec<Vec<T>> = new.iter().take(1).map(with).collect();
    if let Some(last) = items.len().checked_sub(1) {
        lists.extend([without(last), with(&items[last]), items.iter().rev().cloned().collect()]);
        lists.extend(new.first().map(|member| [std::slice::from_ref(member), items].concat()));
        lists.extend((0..last).take(MOST_COPIED_MEMBERS / items.len()).map(without));
    }
    lists.extend(new.iter().skip(1).map(with));
    lists
}

fn text_changes(text: &str) -> Vec<String> {
    let characters: Vec<char> = text.chars().collect();
    let with = |at: usize, new: String| {
        characters[..at].iter().collect::<String>() + &new + &characters[at + 1..].iter().collect::<String>()
    };
    let other_letter =
        |at: usize| with(at, if characters[at].eq_ignore_ascii_case(&'q') { "z" } else { "q" }.into());
    let mut texts = vec![format!("{text}q")];
    if let Some(at) = characters.iter().position(|one| one.is_lowercase() || one.is_uppercase()) {
        let letter = characters[at];
        texts.push(with(
            at,
            if letter.is_lowercase() {
                letter.to_uppercase().collect()
            } else {
                letter.to_lowercase().collect()
            },
        ));
    }
    if let Some(last) = characters.len().checked_sub(1) {
        texts.extend([other_letter(0), other_letter(last / 2), other_letter(last)]);
        texts.extend((last > 0).then(|| with(last, String::new())));
    }
    texts.dedup();
    texts
}

/// A quantity with one of its numerals or units changed, or one of its parts left out.
pub fn rewritten(quantity: &Quantity, written: &Written, hints: &Hints) -> Vec<Operand> {
    let parts: Vec<(String, &str)> =
        written.0.iter().map(|part| (part.numeral.to_string(), &*part.unit.plural)).collect();
    let mut rewritten = Vec::new();
    for (at, part) in written.0.iter().enumerate() {
        let numeral = &parts[at].0;
        let whole = part.numerator / part.denominator;
        let units = quantity.units.iter().map(|unit| (numeral.clone(), &*unit.plural));
        let halves = [format!("{whole}.5"), format!("{whole}.25")];
        let numerals = [whole + 1, whole, whole + 10, whole + 100]
            .map(|whole| whole.to_string())
            .into_iter()
            .chain(halves);
        let numerals = numerals.filter(|_| !hints.keeps_numerals);
        let changes = units.chain(numerals.map(|numeral| (numeral, parts[at].1))).map(|new| vec![new]);
        for new in changes.chain((parts.len() > 1).then(Vec::new)) {
            rewritten.push([&parts[..at], &new, &parts[at + 1..]].concat());
        }
    }
    let smallest = ("1".to_string(), &*quantity.units[0].plural);
    rewritten.extend((!hints.keeps_numerals).then(|| [&parts[..], &[smallest]].concat()));
    let read = |parts: &Vec<(String, &str)>| {
        quantity.read(parts.iter().map(|(numeral, unit)| (&**numeral, *unit))).ok()
    };
    let operand = |(amount, written)| Operand { value: Value::Int(amount), written: Some(written) };
    rewritten.iter().filter_map(read).map(operand).collect()
}

/// The kinds of character in a name. A name with a kind that no real one has is not likely to be meant.
pub fn character_kinds(name: &str) -> u128 {
    let kind = |character: char| match character {
        _ if character.is_numeric() => '0',
        _ if character.is_ascii_alphabetic() => 'a',
        _ if character.is_ascii() => character,
        _ => 'b',
    };
    name.chars().fold(0, |kinds, character| kinds | 1 << kind(character) as u32)
}
