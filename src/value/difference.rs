//! Finds the first place where two answers differ, for a message.

use std::collections::BTreeMap;
use std::fmt;

use super::compare::same_answer;
use super::look_alike::{LookAlikes, collect_texts};
use super::{Entries, List, ListKind, Members, Type, Value, json};
use crate::diagnostic::shorten;

/// The first place where two answers differ. Each side is JSON text, or `None` if it has nothing there.
#[derive(Debug)]
pub struct Difference {
    pub path: String,
    pub expected: Option<String>,
    pub found: Option<String>,
    /// Where an entry is missing, the path of one that is there and should not be. It is often the same entry under a
    /// translated or misspelt key.
    stray: Option<String>,
    /// The texts in the two answers that look alike. A message about the difference goes through their
    /// `explain`.
    pub look_alikes: LookAlikes,
}

pub fn first_difference(ty: &Type, expected: &Value, found: &Value) -> Option<Difference> {
    let mut difference = differ(String::new(), ty, Some(expected), Some(found))?;
    difference.path = difference.path.trim_start_matches('.').into();
    difference.stray = difference.stray.map(|path| path.trim_start_matches('.').into());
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
            let index = |entries: &Entries| -> BTreeMap<_, _> { entries.0.iter().cloned().collect() };
            let left = index(expected);
            let right = index(found);
            let path_of = |key| format!("{path}.{key}");
            let stray =
                || found.0.iter().map(|(key, _)| key).find(|key| !left.contains_key(*key)).map(path_of);
            expected.0.iter().chain(&found.0).find_map(|(key, _)| {
                let difference = differ(path_of(key), &map.value, left.get(key), right.get(key))?;
                Some(if right.contains_key(key) {
                    difference
                } else {
                    Difference { stray: stray(), ..difference }
                })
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
            stray: None,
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
            let path_of = |key| format!("{path}[{}={}]", key_field.name, json::to_string(&key_field.ty, key));
            let stray = || {
                let mut keys = found.iter().map(|row| list.kind.key(row));
                keys.find(|key| expected.position(list.kind, key).is_none()).map(path_of)
            };
            expected.iter().chain(found).map(|row| list.kind.key(row)).find_map(|key| {
                let left = expected.position(list.kind, key);
                let right = found.position(list.kind, key);
                let difference = differ(
                    path_of(key),
                    &list.item,
                    left.map(|at| &expected[at]),
                    right.map(|at| &found[at]),
                )?;
                Some(if right.is_some() { difference } else { Difference { stray: stray(), ..difference } })
            })
        }
        (true, _) => None,
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let show = |side: &Option<String>| shorten(side.as_deref().unwrap_or("nothing"), 120);
        let mut message =
            format!("`{}` should be {}, and is {}", self.path, show(&self.expected), show(&self.found));
        if let Some(stray) = &self.stray {
            message += &format!("; `{}` is there, and should not be", shorten(stray, 120));
        }
        f.write_str(&self.look_alikes.explain(&message))
    }
}
