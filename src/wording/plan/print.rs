//! The ways in which a hole prints its value. Each gives what the template engine would.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::value::quantity::Written;
use crate::value::visible::write_quoted;
use crate::value::{Field, Name, Type, Value, json};
use crate::wording::engine::Words;
use crate::wording::quantities::Quantities;

#[derive(Clone, PartialEq)]
pub enum Printer {
    Json,
    /// The filter `bare`.
    Bare,
    /// A quantity as numerals and units.
    Amount,
    /// A date, a clock time or money.
    Notation,
    /// One form of each name.
    Form(Arc<Inflection>),
}

#[derive(PartialEq)]
pub struct Inflection {
    pub by_name: BTreeMap<Name, Box<str>>,
    /// What stands before and after a name that has no entry.
    pub around_others: Option<[Box<str>; 2]>,
}

/// A language's words for values and units.
#[derive(Clone, Copy)]
pub struct Printers<'a> {
    pub words: &'a Words,
    pub quantities: &'a Quantities,
}

impl Printers<'_> {
    #[inline(always)]
    pub fn write(
        self,
        out: &mut String,
        printer: &Printer,
        ty: &Type,
        value: &Value,
        written: Option<&Written>,
    ) {
        match (printer, value) {
            (Printer::Json, Value::Text(text)) if text.is_plain() => json::write_name(out, text),
            (Printer::Bare, Value::Text(text)) if self.words.prints_as_it_is(text) => out.push_str(text),
            (Printer::Json, Value::Int(number)) if ty.notation().is_none() => json::write_int(out, *number),
            _ => self.write_any(out, printer, ty, value, written),
        }
    }

    fn write_any(
        self,
        out: &mut String,
        printer: &Printer,
        ty: &Type,
        value: &Value,
        written: Option<&Written>,
    ) {
        match (printer, value, ty.required(), written) {
            (Printer::Notation, Value::Int(number), ..) => {
                let notation = self.quantities.notations.of(ty);
                notation
                    .expect("a hole gets this printer only if its type has a notation")
                    .write(out, *number);
            }
            (Printer::Amount, _, _, Some(written)) => self.quantities.write_numerals(out, written),
            (Printer::Amount, Value::Int(amount), Type::Quantity(quantity), None) => {
                let start = out.len();
                json::write_int(out, *amount);
                let unit = self.quantities.units.after(&out[start..], &quantity.units[0]);
                out.extend([&*self.quantities.space, unit]);
            }
            (Printer::Form(inflection), Value::Text(name), ..) => match inflection.by_name.get(name) {
                Some(form) => out.push_str(form),
                // A real row never gets here without forms for other names, since the engine refuses it first.
                None => {
                    let [before, after] = inflection.around_others.clone().unwrap_or_default();
                    out.extend([&*before, &self.words.bare(name), &after]);
                }
            },
            (Printer::Bare, Value::Text(text), ..) => out.push_str(&self.words.bare(text)),
            (Printer::Bare, ..) => {
                let start = out.len();
                write_json(out, ty, value);
                if let Some(word) = self.words.values.get(&out[start..]) {
                    out.replace_range(start.., word);
                }
            }
            _ => write_json(out, ty, value),
        }
    }

    pub fn text(self, printer: &Printer, ty: &Type, value: &Value) -> String {
        let mut text = String::new();
        self.write(&mut text, printer, ty, value, None);
        text
    }
}

/// JSON in which every character can be seen.
fn write_json(out: &mut String, ty: &Type, value: &Value) {
    match (value, ty.required()) {
        (Value::Text(text), _) if text.is_plain() => json::write_name(out, text),
        (Value::Text(text), _) => write_quoted(out, text),
        (Value::List(items), Type::List(list)) => {
            json::write_each(out, ['[', ']'], items.iter(), |out, item| write_json(out, &list.item, item));
        }
        (Value::Record(values), Type::Record(record)) => write_fields(out, &record.fields, values),
        (Value::Map(entries), Type::Map(map)) => {
            json::write_each(out, ['{', '}'], &entries.0, |out, (key, value)| {
                write_entry(out, key, &map.value, value)
            });
        }
        (Value::Action(member, args), Type::Action(actions)) => {
            out.push_str("{\"op\": ");
            write_quoted(out, &actions.members[*member].name);
            out.push_str(", \"args\": ");
            write_fields(out, &actions.members[*member].fields, args);
            out.push('}');
        }
        _ => json::write(out, ty, value),
    }
}

fn write_fields(out: &mut String, fields: &[Field], values: &[Value]) {
    json::write_each(out, ['{', '}'], fields.iter().zip(values), |out, (field, value)| {
        write_entry(out, &field.name, &field.ty, value);
    });
}

fn write_entry(out: &mut String, key: &str, ty: &Type, value: &Value) {
    write_quoted(out, key);
    out.push_str(": ");
    write_json(out, ty, value);
}
