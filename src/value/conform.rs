//! Checks that a value keeps the limits of its type: ranges, and unique members and keys.

use std::fmt;

use super::{Field, ListKind, Type, Value, json};
use crate::diagnostic::shorten;

/// Why a value or a piece of JSON does not fit a type, and where in it.
#[derive(Debug)]
pub struct Mismatch {
    /// As in `.rows[2].id`; empty at the root.
    path: String,
    pub problem: String,
}

impl Mismatch {
    pub(super) fn new(problem: String) -> Self {
        Self { path: String::new(), problem }
    }

    pub(super) fn under_key(mut self, key: &str) -> Self {
        self.path.insert_str(0, &format!(".{key}"));
        self
    }

    pub(super) fn under_index(mut self, index: usize) -> Self {
        self.path.insert_str(0, &format!("[{index}]"));
        self
    }

    pub fn path(&self) -> &str {
        self.path.strip_prefix('.').unwrap_or(&self.path)
    }
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.path() {
            "" => f.write_str(&self.problem),
            path => write!(f, "`{path}`: {}", self.problem),
        }
    }
}

/// Which limits of a type a value is held to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Limits {
    None,
    /// The members of a set and the keys of a table must be unique.
    Uniqueness,
    /// Numbers must also be in range.
    All,
}

/// Checks what the type checker cannot know: ranges, and that members and keys are unique.
pub fn conform(ty: &Type, value: &Value) -> Result<(), Mismatch> {
    conform_to(Limits::All, ty, value)
}

pub fn conform_to(limits: Limits, ty: &Type, value: &Value) -> Result<(), Mismatch> {
    let each_field = |fields: &[Field]| {
        let mut pairs = fields.iter().zip(value.items());
        pairs.try_for_each(|(field, value)| {
            conform_to(limits, &field.ty, value).map_err(|error| error.under_key(&field.name))
        })
    };
    match (ty.required(), value) {
        (_, Value::Null | Value::Bool(_) | Value::Text(_)) => Ok(()),
        _ if limits == Limits::None => Ok(()),
        (_, Value::Int(_)) if limits == Limits::Uniqueness => Ok(()),
        (ty, Value::Int(number)) if ty.bounds().is_some_and(|bounds| !bounds.holds(*number)) => {
            let number = ty.notation().map_or_else(|| number.to_string(), |notation| notation.text(*number));
            Err(Mismatch::new(format!("{number} is out of range for `{ty}`")))
        }
        (Type::Record(record), _) => each_field(&record.fields),
        (Type::Action(actions), Value::Action(member, _)) => each_field(&actions.members[*member].fields),
        (Type::Map(map), Value::Map(entries)) => entries.0.iter().try_for_each(|(key, value)| {
            conform_to(limits, &map.value, value).map_err(|mismatch| mismatch.under_key(key))
        }),
        (whole @ Type::List(list), Value::List(items)) => {
            for (index, item) in items.iter().enumerate() {
                conform_to(limits, &list.item, item).map_err(|mismatch| mismatch.under_index(index))?;
            }
            match repeated_key(list.kind, items) {
                Some(key) => {
                    let key = json::to_string(whole.key().unwrap_or(whole), key);
                    Err(Mismatch::new(format!("{} is repeated in a {}", shorten(&key, 80), whole.kind())))
                }
                None => Ok(()),
            }
        }
        _ => Ok(()),
    }
}

fn repeated_key(kind: ListKind, items: &[Value]) -> Option<&Value> {
    if kind == ListKind::List || items.len() < 2 {
        return None;
    }
    let mut keys: Vec<&Value> = items.iter().map(|item| kind.key(item)).collect();
    keys.sort_unstable();
    keys.windows(2).find(|pair| pair[0] == pair[1]).map(|pair| pair[0])
}
