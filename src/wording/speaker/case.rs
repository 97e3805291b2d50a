//! Decides whether a sentence may get a capital. One must never change a name or a value.

use super::{Speaker, Voice, operands_of, with_operands_of};
use crate::check::Operand;
use crate::limits::NAME_BYTES;
use crate::value::{Type, Value};
use crate::wording::clause::Clause;
use crate::wording::language::Language;

impl Speaker<'_> {
    /// Whether the clause's own `text` starts with a name or a value, and so must not get a capital. A plan also notes
    /// this as it writes.
    pub fn keeps_case(&self, text: &str, clause: &Clause, voice: &Voice) -> bool {
        if !text.starts_with(char::is_lowercase) {
            return true;
        }
        let ends_a_word = |at: usize| !text[at..].starts_with(|next: char| next.is_ascii_alphanumeric());
        if starts_with_name(self.language, text) {
            return true;
        }
        let starts_text = |value: &str| !value.is_empty() && text.starts_with(value);
        let is_plain = matches!(voice, Voice::Form(form) if form.plan.is_some());
        let keeps = |operand: &Operand| {
            any_text(&operand.value, &|value| {
                starts_text(value)
                    && (ends_a_word(value.len()) || (!is_plain && self.starts_with(value, clause, voice)))
            })
        };
        match voice {
            Voice::Say(_) => {
                operands_of(self.contract, clause, voice).iter().any(|(_, operand)| keeps(operand))
            }
            _ => clause.operands.iter().any(keeps),
        }
    }

    /// Whether the text starts with this value, and not with a word that happens to begin like it.
    fn starts_with(&self, value: &str, clause: &Clause, voice: &Voice) -> bool {
        let other = format!("{}{value}", if value.starts_with('q') { 'z' } else { 'q' });
        let change = |(ty, operand): (&Type, Operand)| Operand {
            value: operand.value.map_leaves(ty, &mut |_, leaf| match leaf {
                Value::Text(text) if text == value => Value::text(&other),
                _ => leaf.clone(),
            }),
            ..operand
        };
        let operands: Vec<Operand> =
            operands_of(self.contract, clause, voice).into_iter().map(change).collect();
        self.try_render(&with_operands_of(clause, voice, &operands), voice)
            .is_some_and(|text| text.starts_with(&other))
    }
}

/// Whether the first word is a name of the contract.
pub fn starts_with_name(language: &Language, text: &str) -> bool {
    for (at, character) in text.char_indices().chain([(text.len(), ' ')]).take(NAME_BYTES + 1).skip(1) {
        if !character.is_ascii_alphanumeric() && language.cased_names.contains(&text[..at]) {
            return true;
        }
        if ends_any_name(character) {
            break;
        }
    }
    false
}

pub fn ends_any_name(character: char) -> bool {
    character.is_ascii() && !character.is_ascii_alphanumeric() && character != '_'
}

pub fn any_text(value: &Value, test: &impl Fn(&str) -> bool) -> bool {
    match value {
        Value::Text(text) => test(text),
        Value::Map(entries) => entries.0.iter().any(|(key, value)| test(key) || any_text(value, test)),
        _ => value.items().iter().any(|item| any_text(item, test)),
    }
}
