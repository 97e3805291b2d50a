//! Arithmetic, comparisons and the built-in functions.

use std::ops::Range;

use super::{Fault, Interpreter, Outcome};
use crate::check::{Arithmetic, Builtin, Drawing, Expr, Test};
use crate::limits::MAX_INT;
use crate::value::{Bounds, ListKind, Value};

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
    let overflow = || Fault::refused("an integer overflows", &format!("integers stay within ±{MAX_INT}"));
    operator
        .apply(left, right)
        .filter(|&number| Bounds::ANY.holds(number))
        .map(Value::Int)
        .ok_or_else(overflow)
}

/// Applies a test to two values. `kind` matters only to `has` and `lacks`. An ordering test on null is false.
#[inline]
pub fn compare(test: Test, kind: ListKind, left: &Value, right: &Value) -> Outcome<bool> {
    Ok(match (test, left, right) {
        (Test::Equal, ..) => left == right,
        (Test::NotEqual, ..) => left != right,
        (Test::Has | Test::Lacks, Value::List(_) | Value::Map(_), _) => {
            left.position(kind, right).is_some() == (test == Test::Has)
        }
        (Test::Less, Value::Int(left), Value::Int(right)) => left < right,
        (Test::AtMost, Value::Int(left), Value::Int(right)) => left <= right,
        (Test::Greater, Value::Int(left), Value::Int(right)) => left > right,
        (Test::AtLeast, Value::Int(left), Value::Int(right)) => left >= right,
        (Test::Has | Test::Lacks, ..) => return Err(Fault::ill_typed()),
        (_, Value::Null, _) | (_, _, Value::Null) => false,
        _ => return Err(Fault::ill_typed()),
    })
}

pub fn sum(terms: &[Value]) -> Outcome<Value> {
    terms.iter().try_fold(Value::Int(0), |total, term| arithmetic(Arithmetic::Add, &total, term))
}

impl Interpreter<'_, '_> {
    /// Runs `shuffle`, `sample` or `zip`, which only a `generate` block can call.
    pub(super) fn call_draw_handler(&mut self, function: Drawing, args: &[Expr]) -> Outcome<Value> {
        let list = self.view(args.first().ok_or_else(Fault::ill_typed)?)?;
        let second = args.get(1).map(|second| self.eval(second)).transpose()?;
        let drawn = self.draw_handler.as_mut().ok_or_else(Fault::ill_typed)?.call(function, list, second)?;
        self.built(drawn)
    }

    /// Runs a built-in function that reads its arguments whole. A [`View`](super::View) does the others.
    pub(super) fn builtin(&mut self, builtin: Builtin, args: &[Value]) -> Outcome<Value> {
        args.iter().try_for_each(|arg| self.machine.weigh(arg).map(drop))?;
        let found = |member: Option<&Value>| member.cloned().ok_or_else(Fault::empty_list);
        Ok(match (builtin, args) {
            (Builtin::Len, [Value::Text(text)]) => Value::Int(text.chars().count() as i64),
            (Builtin::Sum, [Value::List(items)]) => sum(items)?,
            (Builtin::Min, [Value::List(items)]) => found(items.iter().min())?,
            (Builtin::Max, [Value::List(items)]) => found(items.iter().max())?,
            (Builtin::Min, [_, _]) => found(args.iter().min())?,
            (Builtin::Max, [_, _]) => found(args.iter().max())?,
            (Builtin::Abs, [Value::Int(number)]) => Value::Int(number.abs()),
            (cut, [Value::Text(text), Value::Int(count)]) if cut.cuts() => {
                let kept = kept_range(cut, text.chars().count(), *count);
                Value::Text(text.chars().skip(kept.start).take(kept.len()).collect())
            }
            (Builtin::Reverse, [Value::Text(text)]) => Value::Text(text.chars().rev().collect()),
            (Builtin::Sorted, [Value::List(items)]) => {
                let mut items = items.to_vec();
                items.sort();
                Value::list(items)
            }
            _ => return Err(Fault::ill_typed()),
        })
    }
}

/// The positions that `take`, `drop` and their like keep. A count past either end is moved to that end.
pub fn kept_range(cut: Builtin, length: usize, count: i64) -> Range<usize> {
    let count = usize::try_from(count).unwrap_or(0).min(length);
    match cut {
        Builtin::Take => 0..count,
        Builtin::Drop => count..length,
        Builtin::TakeLast => length - count..length,
        _ => 0..length - count,
    }
}
