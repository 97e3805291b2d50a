//! The reference solution of a conversation: for each turn, the calls that its operations made, and its reply.

use std::collections::BTreeSet;

use super::{Call, Delivery, Protocol, Turn, TurnKind, question, turns};
use crate::check::{Contract, Scenario};
use crate::diagnostic::{Diagnostic, Result, count};
use crate::eval::{Machine, Outcome, ToolCall};
use crate::limits::ARGUMENT_BYTES;
use crate::value::{Field, Type, Value, json};

/// One turn with its reference solution.
#[derive(Clone)]
pub struct Solved {
    pub turn: Turn,
    /// The calls that the turn needs. There are none except under `tools`.
    pub calls: Vec<Call>,
    /// The right reply as JSON. Where replies are words or letters, the last turn wants the row's `target`
    /// instead.
    pub reply: String,
    pub reply_type: Type,
    pub reply_value: Value,
    /// Only under `tools`: the whole state when the message has been sent, and when the turn is over.
    pub state_at_start: Vec<Value>,
    pub state: Vec<Value>,
}

/// Solves each turn of a scenario that has run before. Under `prompt` there are no turns.
pub fn solve(contract: &Contract, scenario: &Scenario, protocol: Protocol) -> Result<Vec<Solved>> {
    let has_tools = protocol.deliver == Delivery::Tools;
    let mut machine = match has_tools {
        true => Machine::recording(contract, scenario.initial.clone()),
        false => Machine::mistaken(contract, scenario.initial.clone(), None),
    };
    let kept_state = |machine: &Machine| if has_tools { machine.state.clone() } else { Vec::new() };
    let mut solution = Vec::new();
    for turn in turns(contract, scenario, protocol) {
        let place = format!("in turn {} of `{}`", solution.len() + 1, scenario.name);
        let steps = turn.steps_of(scenario);
        let run = |machine: &mut Machine, steps: &[_]| {
            let outcome: Outcome<()> = steps.iter().try_for_each(|step| machine.step(step));
            outcome.map_err(|fault| fault.explain(&place, scenario.span.as_ref()))
        };
        let results_before = machine.trace.len();
        let last_event = steps.iter().rposition(|step| has_tools && step.is_event(contract));
        let (events, requests) = steps.split_at(last_event.map_or(0, |at| at + 1));
        run(&mut machine, events)?;
        machine.take_calls();
        let state_at_start = kept_state(&machine);
        run(&mut machine, requests)?;
        let mut made = machine.take_calls();
        if let Some(asked) = scenario.asked().filter(|_| has_tools && turn.kind == TurnKind::Question) {
            made.extend(question::lookups(contract, asked, &machine.state)?);
        }
        let calls: Vec<Call> =
            without_repeats(contract, made).iter().map(|call| Call::of(contract, call)).collect();
        check_bounds(&calls, protocol, &place).map_err(|problem| problem.or_at(scenario.span.as_ref()))?;
        let (reply_type, reply_value) = reply_of(&machine, results_before, scenario, turn.kind, protocol);
        let reply = json::to_string(&reply_type, &reply_value);
        let state = kept_state(&machine);
        solution.push(Solved { turn, calls, reply, reply_type, reply_value, state_at_start, state });
    }
    if has_tools && solution.is_empty() {
        let problem = Diagnostic::new(format!("`{}` has no step for a model with tools", scenario.name));
        return Err(problem.hint("add a step or a question").or_at(scenario.span.as_ref()).into());
    }
    Ok(solution)
}

/// The reply to a turn that `machine` has just run, with its type. Its trace had `results_before` results.
pub(super) fn reply_of(
    machine: &Machine,
    results_before: usize,
    scenario: &Scenario,
    kind: TurnKind,
    protocol: Protocol,
) -> (Type, Value) {
    let contract = machine.contract;
    let answer_type = scenario.answer_type(contract);
    let result = match (kind, &contract.trace, &machine.trace[results_before..]) {
        (TurnKind::Question, ..) if protocol.deliver == Delivery::Tools => {
            let ty = answer_type.fields().first().map(|field| field.ty.clone());
            ty.zip(machine.answer().items().first().cloned())
        }
        (TurnKind::Question | TurnKind::Closing, ..) => return (answer_type.clone(), machine.answer()),
        (TurnKind::Steps, None, _) | (TurnKind::Steps, _, []) => None,
        (TurnKind::Steps, Some(trace), [only]) if protocol.steps_per_turn <= 1 => {
            Some((trace.ty.clone(), only.clone()))
        }
        (TurnKind::Steps, Some(trace), several) => {
            Some((Type::list_of(trace.ty.clone()), Value::list(several.to_vec())))
        }
    };
    let (fields, values) =
        result.map(|(ty, value)| (Field { name: "result".into(), ty }, value)).into_iter().unzip();
    (Type::record("the reply", fields), Value::record(values))
}

/// Drops each call that only repeats an earlier read. A rule may look at the same thing many times, but a
/// model need look only once until something is written.
fn without_repeats(contract: &Contract, calls: Vec<ToolCall>) -> Vec<ToolCall> {
    let mut known = BTreeSet::new();
    let mut kept = Vec::new();
    for call in calls {
        if contract.routines[call.tool].writes {
            known.clear();
            kept.push(call);
        } else if known.insert((call.tool, call.arguments.clone())) {
            kept.push(call);
        }
    }
    kept
}

/// Refuses a turn whose own solution passes a limit on calls, since no model could then solve it.
fn check_bounds(calls: &[Call], protocol: Protocol, place: &str) -> Result<(), Diagnostic> {
    if calls.len() > protocol.calls_per_turn {
        let message = format!(
            "the rules make {} {place}, and a model may make only {}",
            count(calls.len(), "call"),
            protocol.calls_per_turn
        );
        let hint = "raise `calls_per_turn` in `suite.yaml`, or declare a tool that does more at once";
        return Err(Diagnostic::new(message).hint(hint));
    }
    match calls.iter().find(|call| call.arguments.len() > ARGUMENT_BYTES) {
        Some(call) => {
            let limit = ARGUMENT_BYTES >> 10;
            let message = format!("the arguments of `{}` pass the limit of {limit} KiB {place}", call.name);
            Err(Diagnostic::new(message).hint("declare a tool that changes only a part of the state"))
        }
        None => Ok(()),
    }
}
