//! A value that a query reads in place, without copying it.

use crate::value::{LONG, ListKind, Name, Value};

/// Comparing a text or a value that is larger than this is left to the interpreter, which counts its cost.
const LONGEST_TEXT: usize = 256;
const HEAVIEST_VALUE: u64 = 64;

/// A number, or a reference to any other value. It fits in two registers, so it is cheap to pass around.
#[derive(Clone, Copy)]
pub enum ValueRef<'v> {
    Int(i64),
    Text(&'v Name),
    Other(&'v Value),
}

impl<'v> ValueRef<'v> {
    pub const NULL: ValueRef<'static> = ValueRef::Other(&Value::Null);

    #[inline(always)]
    pub fn of(value: &'v Value) -> Self {
        match value {
            Value::Int(number) => ValueRef::Int(*number),
            Value::Text(text) => ValueRef::Text(text),
            other => ValueRef::Other(other),
        }
    }

    pub fn of_truth(truth: bool) -> ValueRef<'static> {
        ValueRef::Other(if truth { &Value::Bool(true) } else { &Value::Bool(false) })
    }

    #[inline]
    pub fn to_value(self) -> Value {
        match self {
            ValueRef::Int(number) => Value::Int(number),
            ValueRef::Text(text) => Value::Text(text.clone()),
            ValueRef::Other(value) => value.clone(),
        }
    }

    pub fn is_null(self) -> bool {
        matches!(self, ValueRef::Other(Value::Null))
    }

    #[inline(always)]
    pub fn field(self, at: usize) -> Option<ValueRef<'v>> {
        match self {
            ValueRef::Other(Value::Record(fields)) => fields.get(at).map(ValueRef::of),
            _ => None,
        }
    }

    /// Gives `None` if the values are too large for a query to compare.
    #[inline(always)]
    pub fn equals(self, other: ValueRef) -> Option<bool> {
        match (self, other) {
            (ValueRef::Int(one), ValueRef::Int(other)) => Some(one == other),
            (ValueRef::Text(one), ValueRef::Text(_)) if is_too_long(one) => None,
            (ValueRef::Text(one), ValueRef::Text(other)) => Some(one == other),
            (ValueRef::Other(one), ValueRef::Other(other)) => are_equal_if_light(one, other),
            _ => Some(false),
        }
    }

    /// Where a list, set, table or map first has this key. The outer `None` gives up.
    #[inline(always)]
    pub fn position_in(self, collection: &Value, kind: ListKind) -> Option<Option<usize>> {
        match (self, collection) {
            (ValueRef::Text(key), _) if is_too_long(key) => None,
            (ValueRef::Text(key), Value::List(items)) if items.len() <= LONG => {
                Some(kind.position_of_text(items, key))
            }
            (ValueRef::Text(key), Value::Map(entries)) if entries.0.len() <= LONG => {
                Some(entries.0.iter().position(|(name, _)| name == key))
            }
            _ => self.position_by_value(collection, kind),
        }
    }

    #[inline(never)]
    fn position_by_value(self, collection: &Value, kind: ListKind) -> Option<Option<usize>> {
        let key = self.to_value();
        let is_collection = matches!(collection, Value::List(_) | Value::Map(_));
        (is_collection && is_light(&key)).then(|| collection.position(kind, &key))
    }
}

#[inline(always)]
fn is_too_long(text: &Name) -> bool {
    !text.is_short() && text.len() > LONGEST_TEXT
}

#[inline(never)]
fn are_equal_if_light(one: &Value, other: &Value) -> Option<bool> {
    is_light(other).then(|| one == other)
}

fn is_light(value: &Value) -> bool {
    value.weight(HEAVIEST_VALUE) <= HEAVIEST_VALUE
}
