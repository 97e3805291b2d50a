//! The parts of a value that its type describes, each with a name that a prompt can use.

use crate::value::{Field, Type};

/// One move from a value to a part of it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Descent {
    Member(usize),
    /// Any item of a list, or any value of a map.
    Item,
    /// An argument of an action.
    Argument,
}

pub struct Part<'a> {
    /// As in `stops[*].wait`.
    pub name: String,
    /// The way from the whole value down to this part.
    pub route: Vec<Descent>,
    /// The part's type, without its `?`.
    pub ty: &'a Type,
}

/// The field itself, and then everything inside it.
pub fn parts_of<'a>(name: &str, ty: &'a Type) -> Vec<Part<'a>> {
    let mut parts = Vec::new();
    collect(Part { name: name.into(), route: Vec::new(), ty: ty.required() }, &mut parts);
    parts
}

fn collect<'a>(part: Part<'a>, parts: &mut Vec<Part<'a>>) {
    let inside = |suffix: &str, descent: Descent, ty: &'a Type| Part {
        name: format!("{}{suffix}", part.name),
        route: [&part.route[..], &[descent]].concat(),
        ty: ty.required(),
    };
    let inner: Vec<Part> = match part.ty {
        Type::List(list) => vec![inside("[*]", Descent::Item, &list.item)],
        Type::Map(map) => vec![inside("[*]", Descent::Item, &map.value)],
        Type::Record(record) => (record.fields.iter().enumerate())
            .map(|(at, Field { name, ty })| inside(&format!(".{name}"), Descent::Member(at), ty))
            .collect(),
        Type::Action(actions) => (actions.members.iter().flat_map(|member| &member.fields))
            .map(|Field { name, ty }| inside(&format!(".args.{name}"), Descent::Argument, ty))
            .collect(),
        _ => Vec::new(),
    };
    parts.push(part);
    inner.into_iter().for_each(|part| collect(part, parts));
}
