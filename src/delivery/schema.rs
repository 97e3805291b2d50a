//! JSON Schemas from types. They keep to the keywords that model servers know, and use no references.

use serde_json::json;

use crate::check::{Contract, RoutineId};
use crate::value::{Bounds, Field, Json, ListKind, Notation, Type};

const DATE: &str = "[0-9]{4}-(0[1-9]|1[0-2])-(0[1-9]|[12][0-9]|3[01])";
const CLOCK: &str = "([01][0-9]|2[0-3]):[0-5][0-9]";

/// One entry of the `tools` of a request. A parameter that may be null may also be left out.
pub fn tool_definition(
    contract: &Contract,
    tool: RoutineId,
    description: &str,
    describe_parameter: &dyn Fn(&Field) -> Option<String>,
) -> Json {
    let params = &contract.routines[tool].params;
    let mut parameters = object(&params.fields);
    let required = params.fields.iter().filter(|field| !field.ty.is_optional());
    parameters["required"] = required.map(|field| &*field.name).collect();
    for field in &params.fields {
        if let Some(description) = describe_parameter(field) {
            parameters["properties"][&*field.name]["description"] = description.into();
        }
    }
    json!({
        "type": "function",
        "function": {"name": *params.name, "description": description, "parameters": parameters},
    })
}

fn schema(ty: &Type) -> Json {
    match ty {
        Type::Optional(inner) => json!({"anyOf": [schema(inner), {"type": "null"}]}),
        Type::Bool => json!({"type": "boolean"}),
        Type::Text | Type::Symbol(_) => json!({"type": "string"}),
        Type::Enum(declared) => {
            json!({"type": "string", "enum": declared.members.iter().map(|member| &**member).collect::<Json>()})
        }
        Type::Record(record) => object(&record.fields),
        Type::List(list) => {
            let mut array = json!({"type": "array", "items": schema(&list.item)});
            if list.kind != ListKind::List {
                array["uniqueItems"] = true.into();
            }
            array
        }
        Type::Map(map) => match &map.key {
            Type::Enum(declared) => {
                let properties: Json =
                    declared.members.iter().map(|key| (&**key, schema(&map.value))).collect();
                json!({"type": "object", "properties": properties, "additionalProperties": false})
            }
            _ => json!({"type": "object", "additionalProperties": schema(&map.value)}),
        },
        Type::Action(actions) => {
            let members = actions.members.iter().map(|member| {
                json!({
                    "type": "object",
                    "properties": {"op": {"type": "string", "enum": [*member.name]}, "args": object(&member.fields)},
                    "required": ["op", "args"],
                    "additionalProperties": false,
                })
            });
            json!({"anyOf": members.collect::<Json>()})
        }
        Type::Int(_) | Type::Instant(_) | Type::Quantity(_) => match ty.notation() {
            Some(notation) => json!({"type": "string", "pattern": format!("^{}$", pattern(notation))}),
            None => integer(ty.bounds().unwrap_or(Bounds::ANY)),
        },
        Type::Null | Type::Unknown => json!({"type": "null"}),
    }
}

fn object(fields: &[Field]) -> Json {
    let properties: serde_json::Map<_, _> =
        fields.iter().map(|field| (field.name.to_string(), schema(&field.ty))).collect();
    let required: Json = fields.iter().map(|field| &*field.name).collect();
    json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false})
}

/// Leaves out the limits that every integer has, which would only distract a model.
fn integer(bounds: Bounds) -> Json {
    let mut schema = json!({"type": "integer"});
    if bounds.min != Bounds::ANY.min {
        schema["minimum"] = bounds.min.into();
    }
    if bounds.max != Bounds::ANY.max {
        schema["maximum"] = bounds.max.into();
    }
    schema
}

fn pattern(notation: Notation) -> String {
    match notation {
        Notation::Date => DATE.into(),
        Notation::Clock => CLOCK.into(),
        Notation::DateTime => format!("{DATE}T{CLOCK}"),
        Notation::Money { decimals: 0, .. } => "(0|[1-9][0-9]*)".into(),
        Notation::Money { decimals, .. } => format!("(0|[1-9][0-9]*)[.][0-9]{{{decimals}}}"),
    }
}
