//! Reads JSON as a value of a given type.

use super::conform::{Mismatch, conform};
use super::json::untyped_to_string;
use super::{Field, Json, Name, Type, Value};
use crate::diagnostic::{listed, shorten};

pub fn from_json(ty: &Type, json: &Json) -> Result<Value, Mismatch> {
    let value = from_json_unchecked(ty, json)?;
    conform(ty, &value)?;
    Ok(value)
}

/// Checks only the shape of the JSON. Ranges and uniqueness are left to [`conform`].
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
