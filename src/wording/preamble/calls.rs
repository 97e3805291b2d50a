//! Stands for a function of the contract while a rule is rendered, and notes each call for the rule to run afterwards.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard};

use minijinja::value::{Object, ObjectRepr, ValueKind};
use minijinja::{State, Value as Jinja};

use crate::check::RoutineId;
use crate::diagnostic::Diagnostic;
use crate::turnstile::locked;
use crate::value::Json;

/// How many numbers, texts, lists and records the arguments of one call may hold.
const ARGUMENT_PARTS: usize = 200;

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct RuleCall {
    pub routine: RoutineId,
    /// As JSON.
    args: String,
}

#[derive(Debug)]
pub enum CallProblem {
    Failed(Diagnostic),
    NotCalled(RoutineId),
}

#[derive(Debug, Default)]
pub struct CallLog {
    pub results: BTreeMap<RuleCall, Result<Jinja, Diagnostic>>,
    /// The calls that the last rendering made and that have no result yet, with their arguments if readable.
    pub wanted: BTreeMap<RuleCall, Option<Vec<Json>>>,
    pub problem: Option<CallProblem>,
}

#[derive(Debug, Default)]
pub struct SharedCallLog(Mutex<CallLog>);

impl SharedCallLog {
    pub fn lock(&self) -> MutexGuard<'_, CallLog> {
        locked(&self.0)
    }
}

#[derive(Debug)]
pub struct RuleFunction {
    pub routine: RoutineId,
    pub calls: Arc<SharedCallLog>,
}

impl RuleFunction {
    fn note_not_called(&self) {
        self.calls.lock().problem.get_or_insert(CallProblem::NotCalled(self.routine));
    }
}

impl Object for RuleFunction {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Plain
    }

    fn call(self: &Arc<Self>, _: &mut State<'_, '_>, args: &[Jinja]) -> Result<Jinja, minijinja::Error> {
        let mut parts_left = ARGUMENT_PARTS;
        let args = args.iter().map(|arg| if arg.is_kwargs() { None } else { to_json(arg, &mut parts_left) });
        let args: Option<Vec<Json>> = args.collect();
        let call = RuleCall { routine: self.routine, args: Json::from(args.clone()).to_string() };
        let mut notes = self.calls.lock();
        match notes.results.get(&call).cloned() {
            Some(Ok(result)) => return Ok(result),
            Some(Err(problem)) => drop(notes.problem.get_or_insert(CallProblem::Failed(problem))),
            None => drop(notes.wanted.insert(call, args)),
        }
        // The text of this rendering is not used. A stand-in lets it go on and note more calls.
        Ok(Jinja::from(1))
    }

    fn is_true(self: &Arc<Self>) -> bool {
        self.note_not_called();
        true
    }

    fn render(self: &Arc<Self>, _: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.note_not_called();
        Ok(())
    }
}

/// An argument as JSON, of at most `parts_left` parts.
fn to_json(value: &Jinja, parts_left: &mut usize) -> Option<Json> {
    *parts_left = parts_left.checked_sub(1)?;
    Some(match value.kind() {
        ValueKind::None => Json::Null,
        ValueKind::Bool => value.is_true().into(),
        ValueKind::Number => value.as_i64()?.into(),
        ValueKind::String => value.as_str().into(),
        ValueKind::Seq | ValueKind::Iterable => {
            value.try_iter().ok()?.map(|item| to_json(&item, parts_left)).collect::<Option<_>>()?
        }
        ValueKind::Map => {
            let entry =
                |key: Jinja| Some((key.as_str()?.into(), to_json(&value.get_item(&key).ok()?, parts_left)?));
            Json::Object(value.try_iter().ok()?.map(entry).collect::<Option<_>>()?)
        }
        // A quantity that another constant gave.
        _ => value.get_attr("number").ok()?.as_i64()?.into(),
    })
}
