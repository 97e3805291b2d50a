//! Probe values: a plain one for each type, and its near neighbours.

use std::sync::Arc;

use crate::value::{Bounds, Field, Name, Type, Value, conform, same_answer};

const TEXTS: [&str; 9] = ["kiwi", "plum", "fig", "Kiwi", "null", "", "kiwi, plum", "kiwi ", "a\\b\n\"c\""];
const NUMBERS: [i64; 11] = [3, 7, 12, 0, 1, 2, 75, 90, 1234, 56789, -3];
const MOST_NEIGHBOURS: usize = 1_000;

fn leaves(ty: &Type) -> Vec<Value> {
    match (ty, ty.bounds()) {
        (Type::Bool, _) => vec![Value::Bool(true), Value::Bool(false)],
        (Type::Text | Type::Symbol(_), _) => TEXTS.map(Value::text).into(),
        (Type::Enum(declared), _) => {
            declared.members.iter().take(MOST_NEIGHBOURS).cloned().map(Value::Text).collect()
        }
        (_, Some(bounds)) => {
            let ends = [bounds.min, bounds.min + 1, bounds.max]
                .into_iter()
                .filter(|end| end.abs() < Bounds::ANY.max - 1);
            let mut numbers: Vec<i64> = Vec::new();
            for number in NUMBERS.into_iter().chain(ends).filter(|&number| bounds.holds(number)) {
                if !numbers.contains(&number) {
                    numbers.push(number);
                }
            }
            numbers.into_iter().map(Value::Int).collect()
        }
        _ => Vec::new(),
    }
}

/// Different values of `which` give different samples, as far as the type has them.
pub fn sample(ty: &Type, which: usize) -> Value {
    let each = |fields: &[Field]| {
        Arc::new(fields.iter().enumerate().map(|(at, field)| sample(&field.ty, which + at)).collect())
    };
    match ty.required() {
        Type::Record(record) => Value::Record(each(&record.fields)),
        Type::Action(actions) => Value::Action(
            which % actions.members.len(),
            each(&actions.members[which % actions.members.len()].fields),
        ),
        Type::List(list) => Value::list(vec![sample(&list.item, which)]),
        Type::Map(map) => Value::map(vec![(key(&map.key, which), sample(&map.value, which))]),
        leaf => {
            let leaves = leaves(leaf);
            leaves.get(which % leaves.len().clamp(1, 3)).cloned().unwrap_or_default()
        }
    }
}

fn key(ty: &Type, which: usize) -> Name {
    sample(ty, which).as_text().cloned().unwrap_or_default()
}

/// Values that differ from this one in a single place.
pub fn neighbours(ty: &Type, value: &Value) -> Vec<Value> {
    let replaced = |at: usize, part: Value| {
        let mut items = value.items().to_vec();
        items[at] = part;
        Arc::new(items)
    };
    let in_fields = |fields: &[Field]| -> Vec<Arc<Vec<Value>>> {
        let each = fields.iter().zip(value.items()).enumerate();
        let near = each.flat_map(|(at, (field, part))| {
            neighbours(&field.ty, part).into_iter().map(move |part| (at, part))
        });
        near.take(MOST_NEIGHBOURS).map(|(at, part)| replaced(at, part)).collect()
    };
    let mut near: Vec<Value> = match (ty.required(), value) {
        (required, Value::Null) => {
            (0..3).map(|which| sample(required, which)).chain(leaves(required)).collect()
        }
        (Type::Record(record), _) => in_fields(&record.fields).into_iter().map(Value::Record).collect(),
        (Type::Action(actions), Value::Action(member, _)) => {
            let others = (0..actions.members.len()).map(|which| sample(ty, which));
            in_fields(&actions.members[*member].fields)
                .into_iter()
                .map(|args| Value::Action(*member, args))
                .chain(others)
                .collect()
        }
        (Type::List(list), Value::List(items)) => {
            let last = items.len().saturating_sub(1);
            let changed = items.last().map(|item| neighbours(&list.item, item)).unwrap_or_default();
            let grown = (0..3)
                .map(|which| [sample(&list.item, which)])
                .flat_map(|new| [[&items[..], &new].concat(), [&new, &items[..]].concat()]);
            let resized = grown.chain([items[..last].to_vec()]).map(Value::list);
            changed.into_iter().map(|item| Value::List(replaced(last, item))).chain(resized).collect()
        }
        (Type::Map(map), Value::Map(entries)) => {
            let (kept, last) = entries.0.split_at(entries.0.len().saturating_sub(1));
            let is_new = |key: &Name| entries.0.iter().all(|(known, _)| known != key);
            let keys =
                || leaves(&map.key).into_iter().filter_map(|key| key.as_text().cloned()).filter(is_new);
            let mut tails: Vec<Vec<(Name, Value)>> = vec![Vec::new()];
            tails.extend(keys().take(2).map(|key| [last, &[(key, sample(&map.value, 1))]].concat()));
            if let [(key, value)] = last {
                tails.extend(
                    neighbours(&map.value, value).into_iter().map(|value| vec![(key.clone(), value)]),
                );
                tails.extend(keys().map(|key| vec![(key, value.clone())]));
            }
            tails.into_iter().map(|tail| Value::map([kept, &tail].concat())).collect()
        }
        (leaf, _) => leaves(leaf),
    };
    near.extend(ty.is_optional().then_some(Value::Null));
    near.retain(|other| !same_answer(ty, other, value) && conform(ty, other).is_ok());
    near.truncate(MOST_NEIGHBOURS);
    near
}
