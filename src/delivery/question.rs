//! Whether a model with tools can see all that the answer to a question reads.

use crate::analysis::{fields_read, tool_showing};
use crate::check::{Contract, FieldId, Role, RoutineId, Side};
use crate::diagnostic::Diagnostic;
use crate::eval::ToolCall;
use crate::value::Value;

/// The calls that show what the question reads without a tool. It is an error if no call could show a field.
pub fn lookups(contract: &Contract, asked: RoutineId, state: &[Value]) -> Result<Vec<ToolCall>, Diagnostic> {
    let mut calls = Vec::new();
    for field in read_directly(contract, asked) {
        match tool_showing(contract, field) {
            Some(tool) => calls.push(ToolCall { tool, arguments: Vec::new(), result: state[field].clone() }),
            // The rules can state the default of a hidden field, and the messages can tell all its changes.
            None if contract.state[field].role == Role::Hidden || is_read_by_a_tool(contract, field) => {}
            None => return Err(unseen(contract, asked, field, "which no tool shows")),
        }
    }
    Ok(calls)
}

/// A warning if the question reads a field directly that no tool shows whole. A model may then be unable to
/// answer.
pub fn doubt(contract: &Contract, asked: RoutineId) -> Option<Diagnostic> {
    let field = read_directly(contract, asked).find(|&field| tool_showing(contract, field).is_none())?;
    Some(unseen(contract, asked, field, "and a model with tools may not be able to see that"))
}

fn unseen(contract: &Contract, asked: RoutineId, field: FieldId, problem: &str) -> Diagnostic {
    let question = &contract.routines[asked];
    let field = &contract.state[field];
    let hint =
        format!("read it through a tool, or declare `tool get_{0}() -> {1} = {0}`", field.name, field.ty);
    let message = format!("the question `{}` reads `{}`, {problem}", question.name(), field.name);
    Diagnostic::at(&question.span, message).hint(hint)
}

fn read_directly(contract: &Contract, asked: RoutineId) -> impl Iterator<Item = FieldId> {
    fields_read(contract, asked, |routine| routine.side != Side::Tool).into_iter()
}

fn is_read_by_a_tool(contract: &Contract, field: FieldId) -> bool {
    contract
        .tools()
        .any(|(at, tool)| tool.result.is_some() && fields_read(contract, at, |_| true).contains(&field))
}
