//! Comparing answers as the scorer does: order matters unless a type says `unordered`.

use std::sync::Arc;

use super::members::digest;
use super::{Field, LONG, Type, Value};

/// A value of up to this weight is quicker to compare than to digest.
const LIGHT: u64 = 256;

/// Whether the scorer takes the two values for the same answer.
pub fn same_answer(ty: &Type, left: &Value, right: &Value) -> bool {
    let each_field = |fields: &[Field]| {
        let pairs = left.items().iter().zip(right.items());
        fields.iter().zip(pairs).all(|(field, (left, right))| same_answer(&field.ty, left, right))
    };
    match (ty.required(), left, right) {
        _ if left.member_count() != right.member_count() => false,
        (Type::Record(record), Value::Record(_), Value::Record(_)) => each_field(&record.fields),
        _ => left == right || (ty.holds_unordered() && canonical(ty, left) == canonical(ty, right)),
    }
}

/// As [`same_answer`], but gives `None` if it would have to read a long value.
pub fn same_at_a_glance(ty: &Type, left: &Value, right: &Value) -> Option<bool> {
    let is_short = || left.member_count() <= LONG && left.weight(LIGHT) <= LIGHT;
    (left.member_count() != right.member_count() || is_short()).then(|| same_answer(ty, left, right))
}

/// As [`same_answer`], by comparing hashes that long collections keep up to date. That is quick where they
/// are compared after each small change. The members of their sets and tables must be unique.
pub fn same_by_digest(ty: &Type, left: &Value, right: &Value) -> bool {
    digest(ty, left) == digest(ty, right)
}

/// Sorts maps and `unordered` lists, so that values which are the same answer become equal.
pub fn canonical(ty: &Type, value: &Value) -> Value {
    let each_field = |fields: &[Field]| {
        Arc::new(fields.iter().zip(value.items()).map(|(field, value)| canonical(&field.ty, value)).collect())
    };
    match (ty.required(), value) {
        _ if !ty.has_free_order() => value.clone(),
        (Type::List(list), Value::List(items)) => {
            let mut items: Vec<Value> = items.iter().map(|item| canonical(&list.item, item)).collect();
            if list.unordered {
                items.sort_unstable();
            }
            Value::list(items)
        }
        (Type::Record(record), Value::Record(_)) => Value::Record(each_field(&record.fields)),
        (Type::Action(actions), Value::Action(member, _)) => {
            Value::Action(*member, each_field(&actions.members[*member].fields))
        }
        (Type::Map(map), Value::Map(entries)) => {
            let mut entries: Vec<_> =
                entries.0.iter().map(|(key, value)| (key.clone(), canonical(&map.value, value))).collect();
            entries.sort_unstable_by(|one, other| one.0.cmp(&other.0));
            Value::map(entries)
        }
        _ => value.clone(),
    }
}
