//! Plain sample values of each type.

use std::sync::Arc;

use crate::value::{Bounds, Field, Name, Type, Value};
use crate::wording::clause::Operands;

const TEXTS: [&str; 5] = ["kiwi", "plum", "fig", "lime", "pear"];
const NUMBERS: [i64; 5] = [3, 7, 4, 9, 6];

/// Different values of `which` give different samples, as far as the type has them.
pub fn sample(ty: &Type, which: usize) -> Value {
    let each = |fields: &[Field]| {
        Arc::new(fields.iter().enumerate().map(|(at, field)| sample(&field.ty, which + at)).collect())
    };
    match (ty.required(), ty.required().bounds()) {
        (Type::Bool, _) => Value::Bool(which.is_multiple_of(2)),
        (Type::Text | Type::Symbol(_), _) => Value::text(TEXTS[which % TEXTS.len()]),
        (Type::Enum(declared), _) => declared
            .members
            .get(which % declared.members.len().max(1))
            .cloned()
            .map_or(Value::Null, Value::Text),
        (_, Some(Bounds { min, max })) => {
            let number = NUMBERS[which % NUMBERS.len()];
            Value::Int(if (min..=max).contains(&number) {
                number
            } else {
                min + which as i64 % (max - min + 1)
            })
        }
        (Type::Record(record), _) => Value::Record(each(&record.fields)),
        (Type::Action(actions), _) => {
            let member = which % actions.members.len();
            Value::Action(member, each(&actions.members[member].fields))
        }
        (Type::List(list), _) => Value::list(vec![sample(&list.item, which)]),
        (Type::Map(map), _) => Value::map(vec![(key(&sample(&map.key, which)), sample(&map.value, which))]),
        _ => Value::Null,
    }
}

/// A sample for each operand, different from its neighbours' where the types allow.
pub fn sample_operands<'t>(types: impl IntoIterator<Item = &'t Type>) -> Operands {
    types.into_iter().enumerate().map(|(at, ty)| sample(ty, at).into()).collect()
}

pub fn key(value: &Value) -> Name {
    value.as_text().cloned().unwrap_or_default()
}
