//! Types. Each holds all that it refers to, so it can be read without its contract.

use std::fmt;
use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64;

use super::quantity::Quantity;
use super::{Name, Notation, Snippet, Value};
use crate::limits::MAX_INT;

#[derive(Clone, Debug)]
pub enum Type {
    /// Stands in for something that failed to check, and fits anywhere.
    Unknown,
    /// The type of the literal `null`.
    Null,
    Bool,
    Int(Bounds),
    Text,
    Enum(Arc<Enum>),
    Symbol(Name),
    Instant(Arc<Instant>),
    Quantity(Arc<Quantity>),
    Record(Arc<Record>),
    Action(Arc<Actions>),
    Optional(Arc<Type>),
    List(Arc<List>),
    Map(Arc<Map>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds {
    pub min: i64,
    pub max: i64,
}

#[derive(Debug)]
pub struct Enum {
    pub name: Name,
    pub members: Vec<Name>,
    pub interchangeable: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Instant {
    pub name: Name,
    pub notation: Option<Notation>,
}

/// The fields of a record type, or the parameters of a function, operation or action.
#[derive(Debug)]
pub struct Record {
    pub name: Name,
    pub fields: Vec<Field>,
    /// The positions of the fields, in the order of their names.
    pub by_name: Vec<usize>,
    /// A hash of all the fields' names, for fingerprints.
    pub names_hash: u64,
    /// What stands before each field's value in JSON: a brace or a comma, and its key.
    pub labels: Vec<Snippet>,
    has_limits: bool,
    has_free_order: bool,
}

#[derive(Clone, Debug)]
pub struct Field {
    pub name: Name,
    pub ty: Type,
}

#[derive(Debug)]
pub struct Actions {
    pub name: Name,
    pub members: Vec<Arc<Record>>,
}

#[derive(Debug)]
pub struct List {
    pub item: Type,
    pub kind: ListKind,
    /// The scorer ignores this list's order.
    pub unordered: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ListKind {
    List,
    Set,
    /// Rows are unique in the field at this position.
    Table(usize),
}

#[derive(Debug)]
pub struct Map {
    pub key: Type,
    pub value: Type,
}

impl Bounds {
    pub const ANY: Bounds = Bounds { min: -MAX_INT, max: MAX_INT };

    #[inline]
    pub fn holds(self, number: i64) -> bool {
        (self.min..=self.max).contains(&number)
    }
}

impl Record {
    pub fn new(name: Name, fields: Vec<Field>) -> Record {
        let mut by_name: Vec<usize> = (0..fields.len()).collect();
        by_name.sort_by_key(|&at| &fields[at].name);
        let names: Vec<&str> = by_name.iter().map(|&at| fields[at].name.as_str()).collect();
        let names_hash = xxh3_64(names.join(" ").as_bytes());
        let has_limits = fields.iter().any(|field| field.ty.has_limits());
        let has_free_order = fields.iter().any(|field| field.ty.has_free_order());
        // A field's name has no character that JSON escapes.
        let label = |(at, field): (usize, &Field)| {
            format!("{}\"{}\": ", if at == 0 { "{" } else { ", " }, field.name)
        };
        let labels = fields.iter().enumerate().map(|field| Snippet::new(&label(field))).collect();
        Record { name, fields, by_name, names_hash, labels, has_limits, has_free_order }
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        self.fields.iter().position(|field| field.name == name)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.fields.iter().map(|field| field.name.as_str())
    }
}

impl ListKind {
    /// What identifies a member: a row's key, or else the member itself.
    #[inline(always)]
    pub fn key(self, member: &Value) -> &Value {
        match self {
            ListKind::Table(key) => member.items().get(key).unwrap_or(member),
            ListKind::List | ListKind::Set => member,
        }
    }

    /// As [`ListKind::position`], for a key that is a text. Most searches are, so they get loops of their
    /// own.
    #[inline]
    pub fn position_of_text(self, members: &[Value], text: &Name) -> Option<usize> {
        let is_text = |key: &Value| matches!(key, Value::Text(key) if key == text);
        match self {
            ListKind::Table(key) => members
                .iter()
                .position(|row| matches!(row, Value::Record(row) if row.get(key).is_some_and(is_text))),
            ListKind::List | ListKind::Set => members.iter().position(is_text),
        }
    }

    pub fn position(self, members: &[Value], key: &Value) -> Option<usize> {
        members.iter().position(|member| self.key(member) == key)
    }
}

impl Type {
    pub const INT: Type = Type::Int(Bounds::ANY);

    pub fn list_of(item: Type) -> Type {
        Type::List(Arc::new(List { item, kind: ListKind::List, unordered: false }))
    }

    pub fn record(name: &str, fields: Vec<Field>) -> Type {
        Type::Record(Arc::new(Record::new(name.into(), fields)))
    }

    pub fn optional(self) -> Type {
        match self {
            Type::Optional(_) | Type::Null | Type::Unknown => self,
            other => Type::Optional(Arc::new(other)),
        }
    }

    /// Whether a value that a rule has computed could be out of range, or repeat a member or a key.
    #[inline]
    pub fn has_limits(&self) -> bool {
        match self {
            Type::Int(bounds) => *bounds != Bounds::ANY,
            Type::Quantity(_) => true,
            Type::Instant(instant) => instant.notation.is_some(),
            Type::Record(record) => record.has_limits,
            Type::Action(actions) => actions.members.iter().any(|member| member.has_limits),
            Type::Optional(inner) => inner.has_limits(),
            Type::List(list) => list.kind != ListKind::List || list.item.has_limits(),
            Type::Map(map) => map.value.has_limits(),
            _ => false,
        }
    }

    /// Whether it holds a map or an `unordered` list, so that one answer can be written in several orders.
    pub fn has_free_order(&self) -> bool {
        match self {
            Type::Record(record) => record.has_free_order,
            Type::Action(actions) => actions.members.iter().any(|member| member.has_free_order),
            Type::Optional(inner) => inner.has_free_order(),
            Type::List(list) => list.unordered || list.item.has_free_order(),
            Type::Map(_) => true,
            _ => false,
        }
    }

    /// The type without its `?`.
    #[inline]
    pub fn required(&self) -> &Type {
        match self {
            Type::Optional(inner) => inner,
            other => other,
        }
    }

    pub fn is_optional(&self) -> bool {
        matches!(self, Type::Optional(_))
    }

    pub fn fields(&self) -> &[Field] {
        match self {
            Type::Record(record) => &record.fields,
            _ => &[],
        }
    }

    /// The name that the contract declared, if it declared this type.
    pub fn name(&self) -> Option<&Name> {
        match self {
            Type::Symbol(name) => Some(name),
            Type::Instant(declared) => Some(&declared.name),
            Type::Enum(declared) => Some(&declared.name),
            Type::Quantity(declared) => Some(&declared.name),
            Type::Record(declared) => Some(&declared.name),
            Type::Action(declared) => Some(&declared.name),
            _ => None,
        }
    }

    /// How its values are written, if not as integers. It looks through a `?`.
    #[inline]
    pub fn notation(&self) -> Option<Notation> {
        match self.required() {
            Type::Instant(instant) => instant.notation,
            Type::Quantity(quantity) => quantity.notation,
            _ => None,
        }
    }

    /// The range of any type whose values are integers.
    pub fn bounds(&self) -> Option<Bounds> {
        match self {
            Type::Int(bounds) => Some(*bounds),
            Type::Instant(instant) => Some(instant.notation.map_or(Bounds::ANY, Notation::bounds)),
            Type::Quantity(_) => Some(Bounds { min: 0, max: MAX_INT }),
            _ => None,
        }
    }

    /// The type of what `has` and `remove` take: a member, or the key of a table or map.
    pub fn key(&self) -> Option<&Type> {
        match self {
            Type::Map(map) => Some(&map.key),
            Type::List(list) => Some(match list.kind {
                ListKind::Table(key) => &list.item.fields()[key].ty,
                ListKind::List | ListKind::Set => &list.item,
            }),
            Type::Unknown => Some(self),
            _ => None,
        }
    }

    /// Gives `ListKind::List` for any type that is no set or table, a map included.
    pub fn list_kind(&self) -> ListKind {
        match self {
            Type::List(list) => list.kind,
            _ => ListKind::List,
        }
    }

    /// The value that `clear` leaves, or `None` if the type cannot be cleared.
    pub fn cleared(&self) -> Option<Value> {
        match self {
            Type::Optional(_) | Type::Unknown => Some(Value::Null),
            Type::List(_) => Some(Value::list(Vec::new())),
            Type::Map(_) => Some(Value::map(Vec::new())),
            _ => None,
        }
    }

    /// The type's keyword, looking through a `?`.
    pub fn kind(&self) -> &'static str {
        match self {
            Type::Unknown | Type::Null => "null",
            Type::Bool => "bool",
            Type::Int(_) => "int",
            Type::Text => "text",
            Type::Enum(_) => "enum",
            Type::Symbol(_) => "symbol",
            Type::Instant(_) => "instant",
            Type::Quantity(_) => "quantity",
            Type::Record(_) => "record",
            Type::Action(_) => "action",
            Type::Optional(inner) => inner.kind(),
            Type::Map(_) => "map",
            Type::List(list) => match list.kind {
                ListKind::List => "list",
                ListKind::Set => "set",
                ListKind::Table(_) => "table",
            },
        }
    }

    /// The types directly inside this one.
    pub fn parts(&self) -> Vec<&Type> {
        match self {
            Type::Optional(inner) => vec![inner],
            Type::List(list) => vec![&list.item],
            Type::Map(map) => vec![&map.key, &map.value],
            Type::Record(record) => record.fields.iter().map(|field| &field.ty).collect(),
            Type::Action(actions) => {
                actions.members.iter().flat_map(|member| &member.fields).map(|arg| &arg.ty).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Whether it holds an `unordered` list, so that two unequal values may be the same answer.
    pub fn holds_unordered(&self) -> bool {
        let any_field = |record: &Record| record.fields.iter().any(|field| field.ty.holds_unordered());
        match self.required() {
            Type::List(list) => list.unordered || list.item.holds_unordered(),
            Type::Map(map) => map.value.holds_unordered(),
            Type::Record(record) => any_field(record),
            Type::Action(actions) => actions.members.iter().any(|member| any_field(member)),
            _ => false,
        }
    }

    /// Whether this type, or any inside it, passes `test`.
    pub fn contains(&self, test: &dyn Fn(&Type) -> bool) -> bool {
        test(self) || self.parts().into_iter().any(|part| part.contains(test))
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Type::Unknown => f.write_str("_"),
            Type::Int(Bounds { min, max }) if (*min, *max) != (-MAX_INT, MAX_INT) => {
                let end = |end: i64| if end.abs() == MAX_INT { String::new() } else { end.to_string() };
                write!(f, "int({}..{})", end(*min), end(*max))
            }
            Type::Optional(inner) => write!(f, "{inner}?"),
            Type::Map(map) => write!(f, "map<{}, {}>", map.key, map.value),
            Type::List(list) => {
                write!(f, "{}<{}", self.kind(), list.item)?;
                if let ListKind::Table(key) = list.kind {
                    write!(f, ", {}", list.item.fields()[key].name)?;
                }
                f.write_str(if list.unordered { "> unordered" } else { ">" })
            }
            other => f.write_str(other.name().map_or(other.kind(), Name::as_str)),
        }
    }
}
