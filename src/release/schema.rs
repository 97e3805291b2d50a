//! Answer types as JSON, for readers that cannot parse a contract.

use serde_json::json;

use super::manifest::{Object, WHOLE_STATE};
use crate::check::{Contract, RoutineId};
use crate::delivery::Protocol;
use crate::value::{Field, Json, ListKind, Notation, Type};

/// The key of this question's answer type in a manifest.
pub fn answer_name(contract: &Contract, asked: Option<RoutineId>) -> &str {
    asked.map_or(WHOLE_STATE, |routine| contract.routines[routine].name())
}

/// The type of the answer to each of these questions.
pub fn describe_answers(
    contract: &Contract,
    questions: impl IntoIterator<Item = Option<RoutineId>>,
) -> Object {
    let entry = |asked: Option<RoutineId>| {
        (answer_name(contract, asked).to_string(), describe(contract.answer_type(asked)))
    };
    questions.into_iter().map(entry).collect()
}

pub fn describe_result(contract: &Contract, protocol: Protocol) -> Option<Json> {
    contract.trace.as_ref().filter(|_| protocol.deliver.is_conversation()).map(|trace| describe(&trace.ty))
}

fn describe(ty: &Type) -> Json {
    let mut described = match ty.required() {
        Type::Bool => json!({"type": "boolean"}),
        Type::Text | Type::Symbol(_) => json!({"type": "string"}),
        Type::Enum(declared) => {
            json!({"type": "enum", "members": declared.members.iter().map(|one| &**one).collect::<Json>()})
        }
        Type::Record(record) => describe_fields(&record.fields),
        Type::Map(map) => json!({"type": "map", "key": describe(&map.key), "value": describe(&map.value)}),
        Type::Action(actions) => {
            let members = actions.members.iter().map(|one| (&*one.name, describe_fields(&one.fields)));
            json!({"type": "action", "members": members.collect::<Json>()})
        }
        Type::List(list) => {
            let mut described =
                json!({"type": ty.kind(), "item": describe(&list.item), "unordered": list.unordered});
            if let ListKind::Table(key) = list.kind {
                described["key"] = json!(*list.item.fields()[key].name);
            }
            described
        }
        other => match (other.notation(), other.bounds()) {
            (Some(notation), _) => describe_notation(notation),
            (_, Some(bounds)) => json!({"type": "integer", "min": bounds.min, "max": bounds.max}),
            _ => json!({"type": "null"}),
        },
    };
    if ty.is_optional() {
        described["optional"] = json!(true);
    }
    described
}

/// Each is a string in one fixed form.
fn describe_notation(notation: Notation) -> Json {
    match notation {
        Notation::Money { currency, decimals } => {
            json!({"type": notation.name(), "currency": currency.code(), "decimals": decimals})
        }
        _ => json!({"type": notation.name()}),
    }
}

fn describe_fields(fields: &[Field]) -> Json {
    let fields: Json = fields.iter().map(|field| (&*field.name, describe(&field.ty))).collect();
    json!({"type": "record", "fields": fields})
}
