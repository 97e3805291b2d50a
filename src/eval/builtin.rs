//! Arithmetic and the built-in functions.

use super::{Fault, Interpreter, Outcome};
use crate::check::{Arithmetic, Builtin};
use crate::limits::{MAX_INT, STORED_WEIGHT};
use crate::value::{Bounds, Value};

/// Division rounds down, and a remainder takes the sign of the divisor.
pub fn arithmetic(operator: Arithmetic, left: &Value, right: &Value) -> Outcome<Value> {
    let (left, right) = match (left, right, operator) {
        (Value::Int(left), Value::Int(right), _) => (*left, *right),
        (Value::Text(left), Value::Text(right), Arithmetic::Add) => {
            return Ok(Value::text([&**left, right].concat()));
        }
        (Value::List(left), Value::List(right), Arithmetic::Add) => {
            return Ok(Value::list([&left[..], right].concat()));
        }
        _ => return Err(Fault::ill_typed()),
    };
    if right == 0 && matches!(operator, Arithmetic::Divide | Arithmetic::Remainder) {
        return Err(Fault::refused("division by zero", "test the divisor first"));
    }
    let quotient = || (left * right.signum()).div_euclid(right.abs());
    let result = match operator {
        Arithmetic::Add => left.checked_add(right),
        Arithmetic::Subtract => left.checked_sub(right),
        Arithmetic::Multiply => left.checked_mul(right),
        Arithmetic::Divide => Some(quotient()),
        Arithmetic::Remainder => Some(left - quotient() * right),
    };
    let overflow = || Fault::refused("an integer overflows", &format!("integers stay within ±{MAX_INT}"));
    result.filter(|&number| Bounds::ANY.holds(number)).map(Value::Int).ok_or_else(overflow)
}

impl Interpreter<'_, '_> {
    pub(super) fn builtin(&mut self, builtin: Builtin, args: &[Value]) -> Outcome<Value> {
        if let Builtin::Drawing(function) = builtin {
            let drawn = self.drawer.as_mut().ok_or_else(Fault::ill_typed)?.call(function, args)?;
            return self.built(drawn);
        }
        if !matches!(
            (builtin, args),
            (Builtin::Len | Builtin::First | Builtin::Last, [Value::List(_) | Value::Map(_)])
        ) {
            args.iter().try_for_each(|arg| self.machine.weigh(arg).map(drop))?;
        }
        let count = |length: usize| Value::Int(length as i64);
        let found = |member: Option<&Value>| {
            member.cloned().ok_or_else(|| Fault::refused("the list is empty", "test its `len` first"))
        };
        Ok(match (builtin, args) {
            (Builtin::Len, [Value::List(items)]) => count(items.len()),
            (Builtin::Len, [Value::Map(entries)]) => count(entries.0.len()),
            (Builtin::Len, [Value::Text(text)]) => count(text.chars().count()),
            (Builtin::Sum, [Value::List(items)]) => items
                .iter()
                .try_fold(Value::Int(0), |total, item| arithmetic(Arithmetic::Add, &total, item))?,
            (Builtin::Min, [Value::List(items)]) => found(items.iter().min())?,
            (Builtin::Max, [Value::List(items)]) => found(items.iter().max())?,
            (Builtin::Min, [_, _]) => found(args.iter().min())?,
            (Builtin::Max, [_, _]) => found(args.iter().max())?,
            (Builtin::Abs, [Value::Int(number)]) => Value::Int(number.abs()),
            (Builtin::First, [Value::List(items)]) => found(items.first())?,
            (Builtin::Last, [Value::List(items)]) => found(items.last())?,
            (Builtin::Take | Builtin::Drop, [whole, Value::Int(wanted)]) => {
                slice(whole, *wanted, builtin == Builtin::Take)?
            }
            (Builtin::TakeLast | Builtin::DropLast, [whole, Value::Int(wanted)]) => {
                let length = whole.as_text().map_or(whole.items().len(), |text| text.chars().count());
                slice(whole, length as i64 - wanted, builtin == Builtin::DropLast)?
            }
            (Builtin::Keys(kind), [Value::List(rows)]) => {
                Value::list(rows.iter().map(|row| kind.key(row).clone()).collect())
            }
            (Builtin::Keys(_), [Value::Map(entries)]) => {
                Value::list(entries.0.iter().map(|(key, _)| Value::Text(key.clone())).collect())
            }
            (Builtin::Values, [Value::Map(entries)]) => {
                Value::list(entries.0.iter().map(|(_, value)| value.clone()).collect())
            }
            (Builtin::Reverse, [Value::List(items)]) => Value::list(items.iter().rev().cloned().collect()),
            (Builtin::Reverse, [Value::Text(text)]) => Value::Text(text.chars().rev().collect()),
            (Builtin::Sorted, [Value::List(items)]) => {
                let mut items = items.to_vec();
                items.sort();
                Value::list(items)
            }
            (Builtin::Range, [Value::Int(from), Value::Int(to)]) if to - from > STORED_WEIGHT as i64 => {
                return Err(Fault::too_large());
            }
            (Builtin::Range, [Value::Int(from), Value::Int(to)]) => {
                self.built(Value::list((*from..*to).map(Value::Int).collect()))?
            }
            _ => return Err(Fault::ill_typed()),
        })
    }
}

/// A count past either end is moved to that end.
fn slice(whole: &Value, count: i64, keeps_front: bool) -> Outcome<Value> {
    let count = usize::try_from(count).unwrap_or(0);
    match whole {
        Value::List(items) => {
            let (front, back) = items.split_at(count.min(items.len()));
            Ok(Value::list(if keeps_front { front } else { back }.to_vec()))
        }
        Value::Text(text) => {
            let (front, back) =
                text.split_at(text.char_indices().nth(count).map_or(text.len(), |(at, _)| at));
            Ok(Value::text(if keeps_front { front } else { back }))
        }
        _ => Err(Fault::ill_typed()),
    }
}
