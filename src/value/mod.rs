//! Values, their types, and their JSON form.

mod compare;
mod conform;
mod difference;
mod entries;
mod from_json;
pub mod ignorable;
pub mod json;
pub mod look_alike;
mod members;
mod name;
pub mod notation;
pub mod quantity;
mod snippet;
mod strict;
mod types;
pub mod visible;

use std::sync::Arc;

pub use compare::{canonical, same_answer, same_at_a_glance, same_by_digest};
pub use conform::{Limits, conform, conform_to};
pub use difference::first_difference;
pub use entries::Entries;
pub use from_json::{from_json, from_json_unchecked};
pub use members::{LONG, Members, is_indexed};
pub use name::Name;
pub use notation::{Currency, Notation};
pub use snippet::Snippet;
pub use strict::{Quoting, differs_only_in_spacing, parse_json};
pub use types::*;

pub type Json = serde_json::Value;

/// Copying a value never copies its contents. A value is read together with its [`Type`].
#[derive(Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
// The tag is a whole word. With a narrower one, each copy of a new value stalls the processor.
#[repr(u64)]
pub enum Value {
    #[default]
    Null,
    Bool(bool),
    /// An integer, an instant, or a quantity in its base unit.
    Int(i64),
    /// A text, a symbol or an enum's member.
    Text(Name),
    /// A list, set or table.
    List(Arc<Members>),
    /// Fields in declaration order.
    Record(Arc<Members>),
    Map(Arc<Entries>),
    /// A member of an `actions` type, by position, with its arguments.
    Action(usize, Arc<Members>),
}

/// Written by hand so that copying a number or a text, the commonest case, needs no function call.
impl Clone for Value {
    #[inline(always)]
    fn clone(&self) -> Self {
        match self {
            Value::Int(number) => Value::Int(*number),
            Value::Text(text) => Value::Text(text.clone()),
            other => other.share(),
        }
    }
}

impl Value {
    /// The rest of `clone`. A collection is shared with its copy, by counting references.
    #[inline(never)]
    fn share(&self) -> Self {
        match self {
            Value::Null => Value::Null,
            Value::Bool(truth) => Value::Bool(*truth),
            Value::Int(_) | Value::Text(_) => self.clone(),
            Value::List(items) => Value::List(items.clone()),
            Value::Record(fields) => Value::Record(fields.clone()),
            Value::Map(entries) => Value::Map(entries.clone()),
            Value::Action(member, args) => Value::Action(*member, args.clone()),
        }
    }

    /// As `values.push(self.clone())`, but quicker, because the copy is made directly in the vector.
    #[inline(always)]
    pub fn copy_to(&self, values: &mut Vec<Value>) {
        match self {
            Value::Int(number) => values.push(Value::Int(*number)),
            Value::Text(text) => values.push(Value::Text(text.clone())),
            other => values.push(other.share()),
        }
    }

    pub fn text(text: impl AsRef<str>) -> Self {
        Value::Text(Name::new(text))
    }

    #[inline]
    pub fn list(items: Vec<Value>) -> Self {
        Value::List(Arc::new(items.into()))
    }

    #[inline]
    pub fn record(fields: Vec<Value>) -> Self {
        Value::Record(Arc::new(fields.into()))
    }

    #[inline]
    pub fn action(member: usize, args: Vec<Value>) -> Self {
        Value::Action(member, Arc::new(args.into()))
    }

    pub fn map(entries: Vec<(Name, Value)>) -> Self {
        Value::Map(Arc::new(Entries(entries.into())))
    }

    #[inline]
    pub fn is_null(&self) -> bool {
        matches!(self, Value::Null)
    }

    #[inline]
    pub fn as_text(&self) -> Option<&Name> {
        match self {
            Value::Text(text) => Some(text),
            _ => None,
        }
    }

    /// The members of a list, the fields of a record or the arguments of an action.
    #[inline(always)]
    pub fn items(&self) -> &[Value] {
        match self {
            Value::List(items) | Value::Record(items) | Value::Action(_, items) => items,
            _ => &[],
        }
    }

    /// How many items it has, or entries if it is a map.
    #[inline]
    pub fn member_count(&self) -> usize {
        if let Value::Map(entries) = self { entries.0.len() } else { self.items().len() }
    }

    /// The item at this position, or the value of the entry there.
    #[inline]
    pub fn member(&self, at: usize) -> Option<&Value> {
        match self {
            Value::Map(entries) => entries.0.get(at).map(|(_, value)| value),
            _ => self.items().get(at),
        }
    }

    /// The key of the member or entry at this position.
    #[inline]
    pub fn key_at(&self, kind: ListKind, at: usize) -> Option<Value> {
        match self {
            Value::Map(entries) => entries.0.get(at).map(|(key, _)| Value::Text(key.clone())),
            _ => self.items().get(at).map(|member| kind.key(member).clone()),
        }
    }

    /// The position of the first member with this key in a list, set, table or map. A long one uses an index.
    #[inline]
    pub fn position(&self, kind: ListKind, key: &Value) -> Option<usize> {
        match self {
            Value::List(items) => items.position(kind, key),
            Value::Map(entries) => entries.position(key),
            _ => None,
        }
    }

    /// A copy with each leaf converted. A leaf is a boolean, a number or a text, and the keys of maps count
    /// too.
    pub fn map_leaves(&self, ty: &Type, convert: &mut impl FnMut(&Type, &Value) -> Value) -> Value {
        let mut each_field = |fields: &[Field]| {
            Arc::new(
                fields
                    .iter()
                    .zip(self.items())
                    .map(|(field, value)| value.map_leaves(&field.ty, convert))
                    .collect(),
            )
        };
        match (ty.required(), self) {
            (_, Value::Null) => Value::Null,
            (Type::Record(record), _) => Value::Record(each_field(&record.fields)),
            (Type::Action(actions), Value::Action(member, _)) => {
                Value::Action(*member, each_field(&actions.members[*member].fields))
            }
            (Type::List(list), _) => {
                Value::list(self.items().iter().map(|item| item.map_leaves(&list.item, convert)).collect())
            }
            (Type::Map(map), Value::Map(entries)) => {
                let entry = |(key, value): &(Name, Value)| {
                    let converted = convert(&map.key, &Value::Text(key.clone()));
                    (converted.as_text().unwrap_or(key).clone(), value.map_leaves(&map.value, convert))
                };
                Value::map(entries.0.iter().map(entry).collect())
            }
            (leaf, _) => convert(leaf, self),
        }
    }

    /// Visits each text that it holds, the keys of maps included.
    #[inline]
    pub fn each_text(&self, visit: &mut impl FnMut(&Name)) {
        match self {
            Value::Null | Value::Bool(_) | Value::Int(_) => {}
            Value::Text(text) => visit(text),
            _ => self.each_inner_text(visit),
        }
    }

    fn each_inner_text(&self, visit: &mut impl FnMut(&Name)) {
        if let Value::Map(entries) = self {
            for (key, value) in &entries.0 {
                visit(key);
                value.each_text(visit);
            }
        }
        self.items().iter().for_each(|item| item.each_text(visit));
    }

    /// Visits what [`Value::map_leaves`] would convert, in the same order.
    pub fn each_leaf(&self, ty: &Type, mut visit: impl FnMut(&Type, &Value)) {
        self.visit_leaves(ty, &mut visit);
    }

    fn visit_leaves(&self, ty: &Type, visit: &mut impl FnMut(&Type, &Value)) {
        let mut each_field = |fields: &[Field]| {
            fields.iter().zip(self.items()).for_each(|(field, value)| value.visit_leaves(&field.ty, visit))
        };
        match (ty.required(), self) {
            (_, Value::Null) => {}
            (Type::Record(record), _) => each_field(&record.fields),
            (Type::Action(actions), Value::Action(member, _)) => each_field(&actions.members[*member].fields),
            (Type::List(list), _) => {
                self.items().iter().for_each(|item| item.visit_leaves(&list.item, visit))
            }
            (Type::Map(map), Value::Map(entries)) => {
                for (key, value) in &entries.0 {
                    visit(&map.key, &Value::Text(key.clone()));
                    value.visit_leaves(&map.value, visit);
                }
            }
            (leaf, _) => visit(leaf, self),
        }
    }

    /// The size that the value would have if it shared nothing, which fuel and limits are counted in.
    /// Counting stops soon after `cap`.
    #[inline(always)]
    pub fn weight(&self, cap: u64) -> u64 {
        match self {
            Value::Null | Value::Bool(_) | Value::Int(_) => 1,
            Value::Text(text) if text.is_short() => 1,
            Value::Text(text) => 1 + text.len() as u64 / 8,
            _ => self.weight_with_parts(cap),
        }
    }

    /// Kept apart, so that weighing a number or a text needs no call.
    #[inline(never)]
    fn weight_with_parts(&self, cap: u64) -> u64 {
        let mut total = 1;
        match self {
            Value::Map(entries) => {
                for (key, value) in &entries.0 {
                    total += key.len() as u64 / 8 + value.weight(cap.saturating_sub(total));
                    if total > cap {
                        break;
                    }
                }
            }
            _ => {
                for item in self.items() {
                    total += item.weight(cap.saturating_sub(total));
                    if total > cap {
                        break;
                    }
                }
            }
        }
        total
    }
}
