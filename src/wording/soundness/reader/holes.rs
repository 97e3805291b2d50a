//! Reads the value of one hole from the start of a text, in every way that it can be read.

use crate::check::Operand;
use crate::value::quantity::Quantity;
use crate::value::{Type, Value, conform, from_json};
use crate::wording::engine::is_word_character;
use crate::wording::frame::capitalised;
use crate::wording::plan::{Hole, Printer, Printers};

const LONGEST_WORD: usize = 256;
const MOST_AMOUNTS: usize = 64;

pub struct Filling {
    pub operand: Operand,
    pub length: usize,
    /// It is a name without quotes, which almost any word could be.
    pub is_loose: bool,
}

/// At the start of a sentence, a word of the book may have got a capital.
pub fn fillings(hole: &Hole, text: &str, starts_sentence: bool, printers: Printers) -> Vec<Filling> {
    let mut values = candidates(hole, text, printers);
    values.sort();
    values.dedup();
    let filling = |value: Value| {
        let printed = printers.text(hole.printer, &hole.ty, &value);
        let is_data = value.as_text().is_some_and(|name| printers.words.word_for(name).is_none());
        let may_have_capital = starts_sentence && !is_data && !text.starts_with(&printed);
        let printed = if may_have_capital { capitalised(&printed) } else { printed };
        let is_loose = is_data && hole.ty.kind() != "enum" && !printed.starts_with('"');
        text.starts_with(&printed).then(|| Filling { operand: value.into(), length: printed.len(), is_loose })
    };
    let mut fillings: Vec<Filling> = values.into_iter().filter_map(filling).collect();
    if let (Printer::Amount, Type::Quantity(quantity)) = (hole.printer, hole.ty.required()) {
        read_amounts(quantity, text, 0, &mut Vec::new(), printers, &mut fillings);
    }
    fillings
}

/// Values of the hole's type that the text may start with. The caller prints each to see whether it does.
fn candidates(hole: &Hole, text: &str, printers: Printers) -> Vec<Value> {
    let ty = &hole.ty;
    let prefixes = |belongs: fn(char) -> bool| {
        let run =
            text.char_indices().take(LONGEST_WORD).take_while(move |(_, character)| belongs(*character));
        run.map(|(at, character)| &text[..at + character.len_utf8()])
    };
    let words = printers.words.values.iter().filter(|_| hole.printer == Printer::Bare);
    let words = words.filter(|(_, word)| text.starts_with(*word) || text.starts_with(&capitalised(word)));
    let mut values: Vec<Value> = match ty.required() {
        _ if hole.printer == Printer::Amount => Vec::new(),
        _ if hole.printer == Printer::Notation => {
            let read = printers.quantities.notations.of(ty).map(|notation| notation.read(text));
            read.into_iter().flatten().map(|(number, _)| Value::Int(number)).collect()
        }
        _ if printers.quantities.notations.of(ty).is_some() => json_prefix(ty, text).into_iter().collect(),
        Type::Bool => vec![Value::Bool(true), Value::Bool(false)],
        number if number.bounds().is_some() => {
            let numerals =
                prefixes(|one| one.is_ascii_digit() || one == '-').chain(words.map(|(key, _)| key.as_str()));
            numerals.filter_map(|numeral| numeral.parse().ok()).map(Value::Int).collect()
        }
        Type::Text | Type::Symbol(_) | Type::Enum(_) if hole.printer == Printer::Bare => {
            let called = words.flat_map(|(_, word)| printers.words.texts_called(word));
            let names = prefixes(is_word_character).map(String::from).chain(called);
            names.filter_map(|name| from_json(ty, &name.into()).ok()).chain(json_prefix(ty, text)).collect()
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
    parts: &mut Vec<(&'t str, &'t str)>,
    printers: Printers,
    found: &mut Vec<Filling>,
) {
    let Some((numeral, rest)) = text[at..].split_once(' ') else { return };
    if numeral.is_empty() || !numeral.chars().all(|one| one.is_ascii_digit() || "./".contains(one)) {
        return;
    }
    for unit in &quantity.units {
        let word = printers.quantities.unit_word(unit, numeral == "1");
        parts.push((numeral, &unit.plural));
        if rest.starts_with(word)
            && found.len() < MOST_AMOUNTS
            && let Ok((amount, written)) = quantity.read(parts.iter().copied())
        {
            let length = at + numeral.len() + 1 + word.len();
            let operand = Operand { value: Value::Int(amount), written: Some(written) };
            found.push(Filling { operand, length, is_loose: false });
            if text[length..].starts_with(' ') {
                read_amounts(quantity, text, length + 1, parts, printers, found);
            }
        }
        parts.pop();
    }
}
