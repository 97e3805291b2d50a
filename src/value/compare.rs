//! Comparing answers as the scorer does: order matters unless a type says `unordered`.

use std::sync::Arc;

use super::look_alike::{LookAlikes, collect_texts};
use super::members::digest;
use super::{Field, LONG, List, ListKind, Members, Type, Value, json};

/// A value that weighs no more is quicker to compare than to digest.
const LIGHT: u64 = 256;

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

/// As [`same_answer`], where that can be told without reading a long value.
pub fn same_at_a_glance(ty: &Type, left: &Value, right: &Value) -> Option<bool> {
    let is_short = || left.member_count() <= LONG && left.weight(LIGHT) <= LIGHT;
    (left.member_count() != right.member_count() || is_short()).then(|| same_answer(ty, left, right))
}

/// As [`same_answer`], for long values that keep their types' limits and are compared after each small change.
pub fn same_by_digest(ty: &Type, left: &Value, right: &Value) -> bool {
    digest(ty, left) == digest(ty, right)
}

/// The one form of all values that the scorer takes for the same.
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

/// The first place where two answers part. A side is JSON text, or `None` where it has nothing.
#[derive(Debug)]
pub struct Difference {
    pub path: String,
    pub expected: Option<String>,
    pub found: Option<String>,
    /// Among the texts of both answers. A message about the difference goes through its `explain`.
    pub look_alikes: LookAlikes,
}

pub fn first_difference(ty: &Type, expected: &Value, found: &Value) -> Option<Difference> {
    let mut difference = differ(String::new(), ty, Some(expected), Some(found))?;
    difference.path = difference.path.trim_start_matches('.').into();
    let mut texts = Vec::new();
    collect_texts(ty, expected, &mut texts);
    collect_texts(ty, found, &mut texts);
    difference.look_alikes = LookAlikes::among(&texts);
    Some(difference)
}

fn differ(path: String, ty: &Type, expected: Option<&Value>, found: Option<&Value>) -> Option<Difference> {
    let inside = match (ty.required(), expected, found) {
        (_, None, None) => return None,
        (_, Some(expected), Some(found)) if same_answer(ty, expected, found) => return None,
        (Type::Record(record), Some(Value::Record(expected)), Some(Value::Record(found))) => {
            record.fields.iter().enumerate().find_map(|(index, field)| {
                differ(format!("{path}.{}", field.name), &field.ty, expected.get(index), found.get(index))
            })
        }
        (Type::Map(map), Some(Value::Map(expected)), Some(Value::Map(found))) => {
            let index = |entries: &'_ super::Entries| -> std::collections::BTreeMap<_, _> {
                entries.0.iter().cloned().collect()
            };
            let (left, right) = (index(expected), index(found));
            expected.0.iter().chain(&found.0).find_map(|(key, _)| {
                differ(format!("{path}.{key}"), &map.value, left.get(key), right.get(key))
            })
        }
        (Type::List(list), Some(Value::List(expected)), Some(Value::List(found))) => {
            differ_in_list(&path, list, expected, found)
        }
        _ => None,
    };
    let show = |side: Option<&Value>| side.map(|value| json::to_string(ty, value));
    inside.or_else(|| {
        Some(Difference {
            expected: show(expected),
            found: show(found),
            path,
            look_alikes: LookAlikes::default(),
        })
    })
}

fn differ_in_list(path: &str, list: &List, expected: &Members, found: &Members) -> Option<Difference> {
    match (list.unordered, list.kind) {
        (false, _) => (0..expected.len().max(found.len())).find_map(|index| {
            differ(format!("{path}[{index}]"), &list.item, expected.get(index), found.get(index))
        }),
        (true, ListKind::Table(key)) => {
            let key_field = &list.item.fields()[key];
            expected.iter().chain(found).map(|row| list.kind.key(row)).find_map(|key| {
                let path = format!("{path}[{}={}]", key_field.name, json::to_string(&key_field.ty, key));
                let (left, right) = (expected.position(list.kind, key), found.position(list.kind, key));
                differ(path, &list.item, left.map(|at| &expected[at]), right.map(|at| &found[at]))
            })
        }
        (true, _) => None,
    }
}

impl std::fmt::Display for Difference {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let show =
            |side: &Option<String>| crate::diagnostic::shorten(side.as_deref().unwrap_or("nothing"), 120);
        let message =
            format!("`{}` should be {}, and is {}", self.path, show(&self.expected), show(&self.found));
        f.write_str(&self.look_alikes.explain(&message))
    }
}
