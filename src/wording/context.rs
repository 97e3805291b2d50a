//! Converts a clause's operands and the state to the variables that a template sees.

use minijinja::Value as Jinja;

use super::clause::{Clause, Ends, Situation};
use super::engine::{Engine, WordedValue, data_text, for_guard};
use super::quantities::Quantities;
use crate::check::{Contract, PathId};
use crate::diagnostic::Diagnostic;
use crate::value::quantity::Written;
use crate::value::{Field, Name, Type, Value, json};

pub type Variables<'a> = Vec<(&'a str, Jinja)>;

/// How quantities are given to a template.
#[derive(Clone, Copy)]
pub enum AmountStyle<'a> {
    /// As integers in the base unit, for a guard.
    Numbers,
    Words {
        engine: &'a Engine,
        quantities: &'a Quantities,
        spelled: bool,
    },
}

impl AmountStyle<'_> {
    pub fn convert(self, ty: &Type, value: &Value, written: Option<&Written>) -> Result<Jinja, Diagnostic> {
        if let (AmountStyle::Words { quantities, .. }, Value::Int(number)) = (self, value)
            && let Some(notation) = quantities.notations.of(ty)
        {
            let mut text = String::new();
            notation.write(&mut text, *number);
            let attributes =
                notation.attributes(*number).into_iter().chain([("number", Jinja::from(*number))]);
            return Ok(Jinja::from_object(WordedValue {
                text,
                attributes: Jinja::from_pairs(attributes),
                data: Jinja::from(*number),
                json: Some(json::to_string(ty, value)),
            }));
        }
        Ok(match (ty.required(), value) {
            (Type::Quantity(quantity), Value::Int(amount)) => match self {
                AmountStyle::Numbers => Jinja::from(*amount),
                AmountStyle::Words { engine, quantities, spelled } => quantities.worded(
                    engine,
                    *amount,
                    &written.cloned().unwrap_or_else(|| quantity.in_base_unit(*amount)),
                    spelled,
                )?,
            },
            (_, Value::Bool(truth)) => Jinja::from(*truth),
            (_, Value::Int(number)) => Jinja::from(*number),
            (_, Value::Text(text)) => data_text(text),
            (Type::List(list), Value::List(items)) => items
                .iter()
                .map(|item| self.convert(&list.item, item, None))
                .collect::<Result<Vec<_>, _>>()?
                .into(),
            (Type::Record(record), Value::Record(values)) => {
                Jinja::from_pairs(self.fields(&record.fields, values.iter())?)
            }
            (Type::Map(map), Value::Map(entries)) => {
                let entry = |(key, value): &(Name, Value)| {
                    Ok((data_text(key), self.convert(&map.value, value, None)?))
                };
                Jinja::from_pairs(entries.0.iter().map(entry).collect::<Result<Vec<_>, Diagnostic>>()?)
            }
            (Type::Action(actions), Value::Action(member, args)) => {
                let member = &actions.members[*member];
                Jinja::from_pairs([
                    ("op", data_text(&member.name)),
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

pub fn field_variables(contract: &Contract, path: Option<PathId>) -> Variables<'_> {
    let Some(path) = path.map(|at| &contract.paths[at]) else { return Vec::new() };
    vec![
        ("field", Jinja::from(&*path.name)),
        ("kind", path.ty.kind().into()),
        ("notation", path.ty.notation().map(|notation| notation.name()).into()),
    ]
}

pub fn fact_variables(situation: Situation) -> Variables<'static> {
    Situation::FACTS.into_iter().map(|(name, fact)| (name, Jinja::from(fact == situation))).collect()
}

pub fn end_variables(ends: Ends) -> Variables<'static> {
    vec![("first", ends.is_first.into()), ("last", ends.is_last.into())]
}

/// All of a clause's variables, apart from those for its inner clauses.
pub fn clause_variables<'a>(
    contract: &'a Contract,
    clause: &Clause,
    amounts: AmountStyle,
) -> Result<Variables<'a>, Diagnostic> {
    let mut variables = field_variables(contract, clause.path);
    for ((name, ty), operand) in
        clause.slot.operands(contract, clause.path).into_iter().flatten().zip(&clause.operands)
    {
        variables.push((name, amounts.convert(ty, &operand.value, operand.written.as_ref())?));
    }
    Ok(variables)
}

/// The variable `state` of a phrasing. A field with quantities or dates is converted at once, and any other only when
/// it is read.
pub fn worded_state(contract: &Contract, state: &[Value], amounts: AmountStyle) -> Result<Jinja, Diagnostic> {
    let may_be_worded = |ty: &Type| ty.bounds().is_some() && !matches!(ty, Type::Int(_));
    let mut fields = Vec::new();
    for (field, value) in contract.state.iter().zip(state) {
        let value = match field.ty.contains(&may_be_worded) {
            true => amounts.convert(&field.ty, value, None)?,
            false => for_guard(&field.ty, value),
        };
        fields.push((&*field.name, value));
    }
    Ok(Jinja::from_pairs(fields))
}

/// The variable `state` of a guard, in which quantities are plain numbers.
pub fn state_variable(contract: &Contract, state: &[Value]) -> Jinja {
    let fields = contract.state.iter().zip(state);
    Jinja::from_pairs(fields.map(|(field, value)| (&*field.name, for_guard(&field.ty, value))))
}
