//! Tells whether a question has so few answers that they can be balanced.

use crate::value::{Type, Value};

/// A question with more answers than this is not balanced.
const FEW: usize = 16;
/// Where the type does not list the answers, the pilot needs this many scenarios for each to know them.
const SCENARIOS_FOR_EACH: u64 = 10;

/// Whether this many different answers, in this many scenarios, show that a question has only a few.
pub fn are_few(answers: usize, scenarios: u64) -> bool {
    answers <= FEW && scenarios >= SCENARIOS_FOR_EACH * answers as u64
}

/// All the values of a type, or `None` if it has more than a few.
pub fn every_value(ty: &Type) -> Option<Vec<Value>> {
    let values = match ty {
        Type::Bool => vec![Value::Bool(false), Value::Bool(true)],
        Type::Enum(declared) => declared.members.iter().cloned().map(Value::Text).collect(),
        Type::Int(bounds) if bounds.max - bounds.min < FEW as i64 => {
            (bounds.min..=bounds.max).map(Value::Int).collect()
        }
        Type::Optional(inner) => [vec![Value::Null], every_value(inner)?].concat(),
        Type::Record(record) => {
            let mut rows = vec![Vec::new()];
            for field in &record.fields {
                let values = every_value(&field.ty).filter(|values| values.len() * rows.len() <= FEW)?;
                let extended = |row: &Vec<Value>, value: &Value| [row, std::slice::from_ref(value)].concat();
                rows = rows
                    .iter()
                    .flat_map(|row| values.iter().map(move |value| extended(row, value)))
                    .collect();
            }
            rows.into_iter().map(Value::record).collect()
        }
        _ => return None,
    };
    (values.len() <= FEW).then_some(values)
}
