//! Values as templates see them.

use std::sync::Arc;

use minijinja::Value as Jinja;
use minijinja::value::{Object, ObjectRepr};

use super::Language;
use crate::diagnostic::Diagnostic;
use crate::value::quantity::{Part, Written};
use crate::value::{Field, Type, Value};

/// Something that prints as words and still has parts: a quantity, or an action in `say`.
#[derive(Debug)]
pub struct Worded {
    pub text: String,
    pub attributes: Jinja,
    /// How it prints inside a list or record.
    pub data: Jinja,
}

impl Object for Worded {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Plain
    }

    fn get_value(self: &Arc<Self>, key: &Jinja) -> Option<Jinja> {
        self.attributes.get_item(key).ok().filter(|value| !value.is_undefined())
    }

    fn render(self: &Arc<Self>, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.text)
    }
}

/// How quantities are given to a template.
#[derive(Clone, Copy)]
pub enum Amounts<'a> {
    /// As integers in the base unit, for a guard.
    Numbers,
    Words {
        language: &'a Language,
        spelled: bool,
    },
}

impl Amounts<'_> {
    pub fn convert(self, ty: &Type, value: &Value, written: Option<&Written>) -> Result<Jinja, Diagnostic> {
        let data = |text: &str| Jinja::from_safe_string(text.into());
        Ok(match (ty.required(), value) {
            (Type::Quantity(quantity), Value::Int(amount)) => match self {
                Amounts::Numbers => Jinja::from(*amount),
                Amounts::Words { language, spelled } => language.amount(
                    *amount,
                    &written.cloned().unwrap_or_else(|| quantity.in_base_unit(*amount)),
                    spelled,
                )?,
            },
            (_, Value::Bool(truth)) => Jinja::from(*truth),
            (_, Value::Int(number)) => Jinja::from(*number),
            (_, Value::Text(text)) => data(text),
            (Type::List(list), Value::List(items)) => items
                .iter()
                .map(|item| self.convert(&list.item, item, None))
                .collect::<Result<Vec<_>, _>>()?
                .into(),
            (Type::Record(record), Value::Record(values)) => {
                Jinja::from_pairs(self.fields(&record.fields, values.iter())?)
            }
            (Type::Map(map), Value::Map(entries)) => {
                let entry = |(key, value): &(crate::value::Name, Value)| {
                    Ok((data(key), self.convert(&map.value, value, None)?))
                };
                Jinja::from_pairs(entries.0.iter().map(entry).collect::<Result<Vec<_>, Diagnostic>>()?)
            }
            (Type::Action(actions), Value::Action(member, args)) => {
                let member = &actions.members[*member];
                Jinja::from_pairs([
                    ("op", data(&member.name)),
                    ("args", Jinja::from_pairs(self.fields(&member.fields, args.iter())?)),
                ])
            }
            _ => Jinja::from(()),
        })
    }

    pub fn fields<'f, 'v>(
        self,
        fields: &'f [Field],
        values: impl Iterator<Item = &'v Value>,
    ) -> Result<Vec<(&'f str, Jinja)>, Diagnostic> {
        fields
            .iter()
            .zip(values)
            .map(|(field, value)| Ok((&*field.name, self.convert(&field.ty, value, None)?)))
            .collect()
    }
}

impl Language {
    fn amount(&self, amount: i64, written: &Written, spelled: bool) -> Result<Jinja, Diagnostic> {
        let parts: Vec<Jinja> = written.0.iter().map(|part| self.part(part)).collect();
        let context = Jinja::from_pairs([("parts", parts)]);
        let mut attributes = vec![("number", Jinja::from(amount))];
        if spelled {
            attributes.push(("spelled", self.engine.render(&self.spelled, context.clone())?.into()));
        }
        let text = self.engine.render(&self.written, context)?;
        Ok(Jinja::from_object(Worded {
            text,
            attributes: Jinja::from_pairs(attributes),
            data: amount.into(),
        }))
    }

    fn part(&self, part: &Part) -> Jinja {
        let [one, many] = self.unit_words(&part.unit);
        Jinja::from_pairs([
            ("numeral", Jinja::from(&*part.numeral)),
            ("whole", (part.numerator / part.denominator).into()),
            ("numerator", (part.numerator % part.denominator).into()),
            ("denominator", part.denominator.into()),
            ("unit", if part.numeral == "1" { one } else { many }.into()),
            ("singular", one.into()),
            ("plural", many.into()),
        ])
    }
}
