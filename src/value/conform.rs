//! Whether a value, or a piece of JSON, belongs to a type.

use std::fmt;

use super::json::{self, untyped_to_string};
use super::{Field, Json, ListKind, Name, Type, Value};
use crate::diagnostic::{listed, shorten};

#[derive(Debug)]
pub struct Mismatch {
    /// As in `.rows[2].id`; empty at the root.
    path: String,
    pub problem: String,
}

impl Mismatch {
    fn new(problem: String) -> Self {
        Self { path: String::new(), problem }
    }

    fn under_key(mut self, key: &str) -> Self {
        self.path.insert_str(0, &format!(".{key}"));
        self
    }

    fn under_index(mut self, index: usize) -> Self {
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

pub fn from_json(ty: &Type, json: &Json) -> Result<Value, Mismatch> {
    let value = from_json_unchecked(ty, json)?;
    conform(ty, &value)?;
    Ok(value)
}

/// Reads the shape alone; ranges and uniqueness are left to [`conform`].
pub fn from_json_unchecked(ty: &Type, json: &Json) -> Result<Value, Mismatch> {
    let value = match (ty.required(), json) {
        (_, Json::Null) if ty.is_optional() => Some(Value::Null),
        (Type::Bool, Json::Bool(truth)) => Some(Value::Bool(*truth)),
        (Type::Int(_) | Type::Instant(_) | Type::Quantity(_), _) => match ty.notation() {
            None => json.as_i64().map(Value::Int),
            Some(notation) => json.as_str().and_then(|text| notation.read(text)).map(Value::Int),
        },
        (Type::Text | Type::Symbol(_), Json::String(text)) => Some(Value::text(text)),
        (Type::Enum(declared), Json::String(text)) => {
            declared.members.iter().find(|member| *member == text).cloned().map(Value::Text)
        }
        (Type::List(list), Json::Array(items)) => {
            let read = |(index, item)| {
                from_json_unchecked(&list.item, item).map_err(|mismatch| mismatch.under_index(index))
            };
            Some(Value::list(items.iter().enumerate().map(read).collect::<Result<_, _>>()?))
        }
        (Type::Record(record), Json::Object(_)) => Some(Value::record(fields(&record.fields, json)?)),
        (Type::Map(map), Json::Object(entries)) => {
            let read = |(key, value): (&String, &Json)| {
                from_json_unchecked(&map.key, &key.as_str().into())
                    .and_then(|_| Ok((Name::new(key), from_json_unchecked(&map.value, value)?)))
                    .map_err(|mismatch| mismatch.under_key(key))
            };
            Some(Value::map(entries.iter().map(read).collect::<Result<_, _>>()?))
        }
        (Type::Action(actions), Json::Object(entries)) if entries.len() == 2 => {
            match actions.members.iter().position(|member| json["op"] == *member.name) {
                Some(member) => {
                    let args = fields(&actions.members[member].fields, &json["args"]);
                    Some(Value::action(member, args.map_err(|error| error.under_key("args"))?))
                }
                None => None,
            }
        }
        _ => None,
    };
    value.ok_or_else(|| unexpected(&describe(ty), json))
}

fn fields(fields: &[Field], json: &Json) -> Result<Vec<Value>, Mismatch> {
    let Json::Object(entries) = json else { return Err(unexpected("an object", json)) };
    let read = |field: &Field| {
        let missing = || Mismatch::new("this key is missing".into());
        let value = entries.get(&*field.name).ok_or_else(missing);
        value
            .and_then(|value| from_json_unchecked(&field.ty, value))
            .map_err(|error| error.under_key(&field.name))
    };
    let values: Vec<Value> = fields.iter().map(read).collect::<Result<_, _>>()?;
    match entries
        .keys()
        .find(|key| entries.len() > fields.len() && fields.iter().all(|field| field.name != **key))
    {
        Some(extra) => Err(Mismatch::new("this key does not belong".into()).under_key(&shorten(extra, 60))),
        None => Ok(values),
    }
}

fn unexpected(wanted: &str, found: &Json) -> Mismatch {
    Mismatch::new(format!("expected {wanted}, found {}", shorten(&untyped_to_string(found), 80)))
}

fn describe(ty: &Type) -> String {
    match ty {
        Type::Optional(inner) => format!("{} or null", describe(inner)),
        Type::Enum(declared) => format!("one of {}", listed(&declared.members)),
        Type::Bool => "a boolean".into(),
        Type::Text | Type::Symbol(_) => "a string".into(),
        Type::List(_) => "an array".into(),
        Type::Int(_) | Type::Instant(_) | Type::Quantity(_) => match ty.notation() {
            None => "an integer".into(),
            Some(notation) => {
                format!("{} in the form \"{}\"", notation.noun(), notation.text(notation.example()))
            }
        },
        _ => "an object".into(),
    }
}

/// Which limits of a type a value is held to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Limits {
    None,
    /// The members of a set and the keys of a table.
    Uniqueness,
    /// Ranges too.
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
