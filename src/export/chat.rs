//! One example for fine-tuning: a row's messages with the right replies, in the form that OpenAI takes.

use serde_json::json;

use super::walk::RowAnswer;
use crate::check::{Contract, Scenario};
use crate::delivery::{Call, Delivery, solve};
use crate::diagnostic::{Diagnostic, Result, shorten};
use crate::eval::Machine;
use crate::input::completion::message;
use crate::limits::RECORD_BYTES;
use crate::release::{Release, Row};
use crate::value::{Json, json};

/// `shows_working` puts a block of thinking before the reply. A conversation ignores it, and always has its calls and
/// replies.
pub fn example(release: &Release, row: &Row, answer: &RowAnswer, shows_working: bool) -> Result<Json> {
    if let Some(turns) = &row.turns {
        return conversation(release, row, turns, answer.scenario);
    }
    let reply = match (shows_working, &row.target) {
        (false, target) => target.as_deref().unwrap_or(answer.text).into(),
        (true, Some(target)) if has_tag(target) => {
            let problem = format!("the answer of `{}` holds a tag that ends thinking", shorten(&row.id, 80));
            return Err(Diagnostic::new(problem).hint("leave out `--solutions`, or use JSON replies").into());
        }
        (true, Some(target)) => working(&release.contract, answer.scenario)? + target,
        (true, None) => working(&release.contract, answer.scenario)? + &without_tags(answer.text),
    };
    let mut messages = row_messages(row);
    messages.push(message("assistant", &reply));
    Ok(json!({"messages": messages}))
}

/// What is sent for a row that is no conversation.
pub fn row_messages(row: &Row) -> Vec<Json> {
    let given = row.messages.as_ref().and_then(Json::as_array);
    given.cloned().unwrap_or_else(|| vec![message("user", &row.prompt)])
}

fn conversation(release: &Release, row: &Row, turns: &[String], scenario: &Scenario) -> Result<Json> {
    let protocol = release.manifest.protocol;
    let solution = solve(&release.contract, scenario, protocol)?;
    if solution.len() != turns.len() {
        return Err(release.damaged(&row.id, "its `turns` are not those of its steps").into());
    }
    let mut messages = Vec::from_iter((!row.preamble.is_empty()).then(|| message("system", &row.preamble)));
    for (at, (turn, solved)) in turns.iter().zip(&solution).enumerate() {
        messages.push(message("user", turn));
        // A call may depend on the results before it, so each has a message of its own.
        for call in &solved.calls {
            messages.extend(call_and_result(call, messages.len()));
        }
        let target = row.target.as_ref().filter(|_| at + 1 == turns.len());
        messages.push(message("assistant", target.unwrap_or(&solved.reply)));
    }
    let mut example = json!({"messages": messages});
    if protocol.deliver == Delivery::Tools {
        example["tools"] = json!(release.tools.get(&row.instruction_language));
    }
    Ok(example)
}

fn call_and_result(call: &Call, position: usize) -> [Json; 2] {
    // Mistral takes only nine letters and digits.
    let id = format!("c{position:08}");
    let function = json!({"name": *call.name, "arguments": call.arguments});
    [
        json!({"role": "assistant", "tool_calls": [{"id": id, "type": "function", "function": function}]}),
        json!({"role": "tool", "tool_call_id": id, "content": call.result}),
    ]
}

/// A block of thinking, with each step's result and the whole state after it. JSON suits every language.
fn working(contract: &Contract, scenario: &Scenario) -> Result<String, Diagnostic> {
    let fields = contract.state_fields();
    let mut machine = Machine::new(contract, scenario.initial.clone());
    let mut lines = String::new();
    for (step, number) in scenario.steps.iter().filter(|step| step.is_numbered()).zip(1..) {
        let earlier_results = machine.trace.len();
        machine.step(step).map_err(|fault| fault.explain("in this step", step.span()))?;
        lines += &format!("{{\"step\": {number}");
        if let (Some(result), Some(trace)) = (machine.trace.get(earlier_results), &contract.trace) {
            lines += &format!(", \"result\": {}", json::to_string(&trace.ty, result));
        }
        lines += ", \"state\": ";
        json::write_fields(&mut lines, &fields, &machine.state);
        lines += "}\n";
        if lines.len() > RECORD_BYTES {
            let name = shorten(&scenario.name, 80);
            let problem = format!("the solution of `{name}` passes the limit of {} MiB", RECORD_BYTES >> 20);
            return Err(Diagnostic::new(problem).hint("leave out `--solutions`, or use fewer steps"));
        }
    }
    Ok(format!("<think>\n{}</think>\n", without_tags(&lines)))
}

/// Whether the text holds a tag by which `--read final` finds the answer.
fn has_tag(text: &str) -> bool {
    ["<think>", "</think>", "</answer>"].iter().any(|tag| text.contains(tag))
}

fn without_tags(json: &str) -> String {
    if has_tag(json) { json::escape_where(json, |character| character == '<') } else { json.into() }
}
