//! A list or map of the state, as a guard sees it. Only the members that the guard reads are converted.

use std::sync::Arc;

use minijinja::Value as Jinja;
use minijinja::value::{Enumerator, Object, ObjectExt, ObjectRepr};

use super::print::data_text;
use crate::value::{Field, ListKind, Type, Value};

#[derive(Debug)]
pub struct Collection {
    ty: Type,
    value: Value,
}

/// Stands in for a list to the right of `in`. The engine would read through a list, but asks an object such as this for
/// the one member.
#[derive(Debug)]
struct Membership {
    item: Type,
    list: Value,
}

/// A value of the state, with its quantities as numbers.
pub fn for_guard(ty: &Type, value: &Value) -> Jinja {
    let each_field = |fields: &[Field]| {
        let pairs = fields.iter().zip(value.items());
        Jinja::from_pairs(pairs.map(|(field, value)| (&*field.name, for_guard(&field.ty, value))))
    };
    match (ty.required(), value) {
        (_, Value::Bool(truth)) => Jinja::from(*truth),
        (_, Value::Int(number)) => Jinja::from(*number),
        (_, Value::Text(text)) => data_text(text),
        (ty, Value::List(_) | Value::Map(_)) => {
            Jinja::from_object(Collection { ty: ty.clone(), value: value.clone() })
        }
        (Type::Record(record), Value::Record(_)) => each_field(&record.fields),
        (Type::Action(actions), Value::Action(member, _)) => {
            let member = &actions.members[*member];
            Jinja::from_pairs([("op", data_text(&member.name)), ("args", each_field(&member.fields))])
        }
        _ => Jinja::from(()),
    }
}

/// What `in` can search in place of this value without reading through it.
pub fn searchable(value: &Jinja) -> Option<Jinja> {
    let collection = value.downcast_object_ref::<Collection>()?;
    let Type::List(list) = &collection.ty else { return Some(value.clone()) };
    is_flat(&list.item)
        .then(|| Jinja::from_object(Membership { item: list.item.clone(), list: collection.value.clone() }))
}

/// Whether the type holds no list, map or action.
fn is_flat(ty: &Type) -> bool {
    match ty.required() {
        Type::List(_) | Type::Map(_) | Type::Action(_) => false,
        other => other.fields().iter().all(|field| is_flat(&field.ty)),
    }
}

/// The only value of a flat type that can equal this one.
fn nearest(ty: &Type, value: &Jinja) -> Option<Value> {
    match ty.required() {
        _ if value.is_none() => Some(Value::Null),
        Type::Bool => Some(Value::Bool(value.is_true())),
        Type::Record(record) => {
            let field = |field: &Field| nearest(&field.ty, &value.get_attr(&field.name).ok()?);
            record.fields.iter().map(field).collect::<Option<_>>().map(Value::record)
        }
        Type::Text | Type::Symbol(_) | Type::Enum(_) => value.as_str().map(Value::text),
        _ => value.as_i64().map(Value::Int),
    }
}

impl Object for Membership {
    fn get_value(self: &Arc<Self>, wanted: &Jinja) -> Option<Jinja> {
        let member = nearest(&self.item, wanted)?;
        self.list.position(ListKind::List, &member)?;
        Some(for_guard(&self.item, &member)).filter(|found| found == wanted)
    }
}

impl Object for Collection {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        if matches!(self.value, Value::Map(_)) { ObjectRepr::Map } else { ObjectRepr::Seq }
    }

    fn get_value(self: &Arc<Self>, key: &Jinja) -> Option<Jinja> {
        let (ty, at) = match &self.ty {
            Type::List(list) => (&list.item, key.as_usize()?),
            Type::Map(map) => (&map.value, self.value.position(ListKind::List, &Value::text(key.as_str()?))?),
            _ => return None,
        };
        self.value.member(at).map(|member| for_guard(ty, member))
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        let Value::Map(_) = self.value else { return Enumerator::Seq(self.value.member_count()) };
        self.mapped_rev_enumerator(|collection| match &collection.value {
            Value::Map(entries) => Box::new(entries.0.iter().map(|(key, _)| data_text(key))),
            _ => Box::new(std::iter::empty()),
        })
    }

    fn enumerator_len(self: &Arc<Self>) -> Option<usize> {
        Some(self.value.member_count())
    }
}
