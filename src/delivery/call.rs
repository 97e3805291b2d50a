//! Calls of tools as JSON text, which is how a model makes them and hears of their results.

use crate::check::{Contract, RoutineId};
use crate::diagnostic::{listed, shorten};
use crate::eval::{FaultKind, Machine, ToolCall};
use crate::limits::{ARGUMENT_BYTES, JSON_DEPTH, MAX_INT};
use crate::value::visible::Escapes;
use crate::value::{Json, Name, Type, Value, from_json, json, parse_json};

/// An error may quote what the model sent, and that may be long.
const ERROR_CHARACTERS: usize = 600;

/// A call of a reference solution.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Call {
    pub name: Name,
    /// A JSON object.
    pub arguments: String,
    /// JSON, as the tool's message has it.
    pub result: String,
}

impl Call {
    pub(super) fn of(contract: &Contract, call: &ToolCall) -> Call {
        let tool = &contract.routines[call.tool];
        let mut arguments = String::new();
        json::write_record(&mut arguments, &tool.params, call.arguments.iter());
        Call { name: tool.name().clone(), arguments, result: result_text(contract, call.tool, &call.result) }
    }
}

/// Runs what a model has sent, and gives the result as JSON, or else what is wrong. An error changes nothing.
pub fn call_tool(
    contract: &Contract,
    state: &mut Vec<Value>,
    name: &str,
    arguments: &str,
) -> Result<String, String> {
    let Some((at, tool)) = contract.tools().find(|(_, tool)| tool.name() == name) else {
        let known = listed(contract.tools().map(|(_, tool)| tool.name()));
        return Err(format!("there is no tool `{}`; the tools are {known}", shorten(name, 80)));
    };
    let mut arguments = read_object(arguments)?;
    for optional in tool.params.fields.iter().filter(|field| field.ty.is_optional()) {
        arguments.entry(&*optional.name).or_insert(Json::Null);
    }
    let mut arguments = Json::Object(arguments);
    make_whole_numbers_integers(&mut arguments);
    let arguments = from_json(&Type::Record(tool.params.clone()), &arguments)
        .map_err(|mismatch| format!("bad arguments: {mismatch}"))?;
    match Machine::call_tool(contract, state, at, arguments.items()) {
        Ok(result) => Ok(result_text(contract, at, &result)),
        Err(fault) if fault.kind == FaultKind::Required => {
            Err(format!("the call is refused: {}", fault.message()))
        }
        Err(fault) => Err(format!("the call cannot be carried out: {}", fault.message())),
    }
}

/// The JSON that a model gets back from a call that has failed.
pub fn error_result(problem: &str) -> String {
    let mut result = String::from("{\"error\": ");
    json::write_string(&mut result, &shorten(problem, ERROR_CHARACTERS));
    result + "}"
}

/// A tool's result as JSON. Invisible characters are escaped, as they are in a prompt.
fn result_text(contract: &Contract, tool: RoutineId, result: &Value) -> String {
    match &contract.routines[tool].result {
        Some(ty) => Escapes::Invisible.apply(&json::to_string(ty, result)).into(),
        None => "null".into(),
    }
}

fn read_object(arguments: &str) -> Result<serde_json::Map<String, Json>, String> {
    if arguments.len() > ARGUMENT_BYTES {
        return Err(format!("the arguments pass the limit of {} KiB", ARGUMENT_BYTES >> 10));
    }
    // Some servers send an empty text for a tool that has no parameters.
    if arguments.trim().is_empty() {
        return Ok(serde_json::Map::new());
    }
    match parse_json(arguments, JSON_DEPTH) {
        Ok(Json::Object(fields)) => Ok(fields),
        Ok(_) => Err("the arguments must be a JSON object, with the parameters by name".into()),
        Err(error) => Err(format!("the arguments are not JSON: {error}")),
    }
}

/// JSON Schema takes `2.0` for an integer, and some servers write every number so.
fn make_whole_numbers_integers(json: &mut Json) {
    match json {
        Json::Array(items) => items.iter_mut().for_each(make_whole_numbers_integers),
        Json::Object(fields) => fields.values_mut().for_each(make_whole_numbers_integers),
        Json::Number(number) if number.is_f64() => {
            let whole =
                number.as_f64().filter(|number| number.fract() == 0.0 && number.abs() <= MAX_INT as f64);
            if let Some(whole) = whole {
                *json = (whole as i64).into();
            }
        }
        _ => {}
    }
}
