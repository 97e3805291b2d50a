//! Reads the value of one hole from the start of a text, in every way that it can be read.

use crate::check::Operand;
use crate::value::quantity::Quantity;
use crate::value::{Name, Type, Value, conform, from_json};
use crate::wording::engine::{is_phrase_character, is_word_character};
use crate::wording::plan::{Hole, Printer, Printers};

const LONGEST_WORD: usize = 256;
const MOST_AMOUNTS: usize = 64;

/// One way to read a hole: the operand, and how many bytes of the text it takes.
pub struct Filling {
    pub operand: Operand,
    pub length: usize,
    /// It is a name without quotes, which almost any word could be.
    pub is_loose: bool,
}

#[derive(Clone, Copy)]
pub struct HoleSetting {
    /// The hole starts a sentence, so a word of the book may have got a capital.
    pub starts_sentence: bool,
    /// A real name is of several words, so a reader would allow for others.
    pub has_phrases: bool,
}

pub fn fillings(hole: &Hole, text: &str, setting: HoleSetting, printers: Printers) -> Vec<Filling> {
    let mut values = candidates(hole, text, setting, printers);
    values.sort();
    values.dedup();
    let filling = |value: Value| {
        let printed = printers.text(&hole.printer, &hole.ty, &value);
        let name = value.as_text().filter(|name| printers.words.word_for(name).is_none());
        let starts_with_data = name.is_some_and(|name| printed.starts_with(name.as_str()));
        let may_have_capital = setting.starts_sentence && !starts_with_data && !text.starts_with(&printed);
        let printed = if may_have_capital { printers.words.style.capitalised(&printed) } else { printed };
        let is_loose = name.is_some() && hole.ty.kind() != "enum" && !printed.contains('"');
        text.starts_with(&printed).then(|| Filling { operand: value.into(), length: printed.len(), is_loose })
    };
    let mut fillings: Vec<Filling> = values.into_iter().filter_map(filling).collect();
    if let (Printer::Amount, Type::Quantity(quantity)) = (&hole.printer, hole.ty.required()) {
        read_amounts(quantity, text, 0, &mut Vec::new(), printers, &mut fillings);
    }
    fillings
}

/// Each prefix of the text whose characters all pass `belongs`.
fn prefixes(text: &str, belongs: fn(char) -> bool) -> impl Iterator<Item = &str> {
    let run = text.char_indices().take(LONGEST_WORD).take_while(move |(_, character)| belongs(*character));
    run.map(|(at, character)| &text[..at + character.len_utf8()])
}

/// The names that the text may start with, where they stand for themselves.
fn names_as_they_are(ty: &Type, text: &str, setting: HoleSetting) -> Vec<Value> {
    let names = prefixes(text, if setting.has_phrases { is_phrase_character } else { is_word_character });
    names.filter_map(|name| from_json(ty, &name.into()).ok()).chain(json_prefix(ty, text)).collect()
}

/// Values of the hole's type that the text may start with. The caller prints each to see whether it does.
fn candidates(hole: &Hole, text: &str, setting: HoleSetting, printers: Printers) -> Vec<Value> {
    let ty = &hole.ty;
    let starts_with = |word: &str| {
        text.starts_with(word)
            || (setting.starts_sentence && text.starts_with(&printers.words.style.capitalised(word)))
    };
    // A name that the pools give only to another type is not read: the word for a place is no person's name.
    let as_value = |name: Name| {
        let fits = !printers.words.known.is_closed(ty) || !printers.words.known.is_of_another_type(ty, &name);
        from_json(ty, &name.as_str().into()).ok().filter(|_| fits)
    };
    let words =
        printers.words.values.iter().filter(|(_, word)| hole.printer == Printer::Bare && starts_with(word));
    let mut values: Vec<Value> = match (ty.required(), &hole.printer) {
        (_, Printer::Amount) => Vec::new(),
        (_, Printer::Notation) => {
            let read = printers.quantities.notations.of(ty).map(|notation| notation.read(text));
            read.into_iter().flatten().map(|(number, _)| Value::Int(number)).collect()
        }
        _ if printers.quantities.notations.of(ty).is_some() => json_prefix(ty, text).into_iter().collect(),
        (Type::Bool, _) => vec![Value::Bool(true), Value::Bool(false)],
        (number, _) if number.bounds().is_some() => {
            let numerals = prefixes(text, |one| one.is_ascii_digit() || one == '-')
                .chain(words.map(|(key, _)| key.as_str()));
            numerals.filter_map(|numeral| numeral.parse().ok()).map(Value::Int).collect()
        }
        (Type::Text | Type::Symbol(_) | Type::Enum(_), Printer::Bare) => {
            let called = words.flat_map(|(_, word)| printers.words.texts_called(word));
            called.map(Name::from).filter_map(as_value).chain(names_as_they_are(ty, text, setting)).collect()
        }
        (_, Printer::Form(inflection)) => {
            let listed = inflection.by_name.iter().filter(|(_, form)| starts_with(form));
            let mut values: Vec<Value> = listed.filter_map(|(name, _)| as_value(name.clone())).collect();
            if let Some([before, _]) =
                inflection.around_others.as_ref().filter(|[before, _]| starts_with(before))
            {
                let length = if text.starts_with(&**before) {
                    before.len()
                } else {
                    printers.words.style.capitalised(before).len()
                };
                let has_no_entry = |name: &Value| {
                    name.as_text().is_some_and(|name| printers.words.entry_for(name).is_none())
                };
                values
                    .extend(names_as_they_are(ty, &text[length..], setting).into_iter().filter(has_no_entry));
            }
            values
        }
        _ => json_prefix(ty, text).into_iter().collect(),
    };
    values.extend(ty.is_optional().then_some(Value::Null));
    values.retain(|value| conform(ty, value).is_ok());
    values
}

/// A string, array or object, each of which shows where it ends.
fn json_prefix(ty: &Type, text: &str) -> Option<Value> {
    let mut values = serde_json::Deserializer::from_str(text).into_iter();
    let json = text.starts_with(['"', '[', '{']).then(|| values.next())??.ok()?;
    from_json(ty, &json).ok()
}

/// Reads one more numeral and unit at `at`, after those in `parts`.
fn read_amounts<'t>(
    quantity: &'t Quantity,
    text: &'t str,
    at: usize,
    parts: &mut Vec<(String, &'t str)>,
    printers: Printers,
    found: &mut Vec<Filling>,
) {
    let mark = &printers.words.style.decimal_mark;
    let space = &*printers.quantities.space;
    let after_numeral =
        text[at..].trim_start_matches(|one: char| one.is_ascii_digit() || one == '/' || mark.contains(one));
    let printed = &text[at..text.len() - after_numeral.len()];
    let Some(rest) = after_numeral.strip_prefix(space).filter(|_| !printed.is_empty()) else { return };
    let numeral = printed.replace(mark, ".");
    for unit in &quantity.units {
        let word = printers.quantities.units.after(&numeral, unit);
        parts.push((numeral.clone(), &unit.plural));
        if rest.starts_with(word)
            && found.len() < MOST_AMOUNTS
            && let Ok((amount, written)) =
                quantity.read(parts.iter().map(|(numeral, unit)| (&**numeral, *unit)))
        {
            let length = at + printed.len() + space.len() + word.len();
            let operand = Operand { value: Value::Int(amount), written: Some(written) };
            found.push(Filling { operand, length, is_loose: false });
            if text[length..].starts_with(space) {
                read_amounts(quantity, text, length + space.len(), parts, printers, found);
            }
        }
        parts.pop();
    }
}
