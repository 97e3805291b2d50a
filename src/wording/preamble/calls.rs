//! Stands for a function of the contract while a rule is rendered, and notes each call for the rule to run afterwards.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard};

use minijinja::value::{Object, ObjectRepr, ValueKind};
use minijinja::{State, Value as Jinja};

use crate::diagnostic::Diagnostic;
use crate::turnstile::locked;
use crate::value::Json;

/// How many numbers, texts, lists and records the arguments of one call may hold.
const ARGUMENT_PARTS: usize = 200;

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Call {
    pub routine: usize,
    /// As JSON.
    args: String,
}

#[derive(Debug)]
pub enum Problem {
    Failed(Diagnostic),
    NotCalled(usize),
}

#[derive(Debug, Default)]
pub struct Notes {
    pub results: BTreeMap<Call, Result<Jinja, Diagnostic>>,
    /// The calls that the last rendering made and that have no result yet, with their arguments if readable.
    pub wanted: BTreeMap<Call, Option<Vec<Json>>>,
    pub problem: Option<Problem>,
}

#[derive(Debug, Default)]
pub struct Calls(Mutex<Notes>);

impl Calls {
    pub fn lock(&self) -> MutexGuard<'_, Notes> {
        locked(&self.0)
    }
}

#[derive(Debug)]
pub struct Function {
    pub routine: usize,
    pub calls: Arc<Calls>,
}

impl Function {
    fn note_not_called(&self) {
        self.calls.lock().problem.get_or_insert(Problem::NotCalled(self.routine));
    }
}

impl Object for Function {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Plain
    }

    fn call(self: &Arc<Self>, _: &mut State<'_, '_>, args: &[Jinja]) -> Result<Jinja, minijinja::Error> {
        let mut parts_left = ARGUMENT_PARTS;
        let args = args.iter().map(|arg| if arg.is_kwargs() { None } else { to_json(arg, &mut parts_left) });
        let args: Option<Vec<Json>> = args.collect();
        let call = Call { routine: self.routine, args: Json::from(args.clone()).to_string() };
        let mut notes = self.calls.lock();
        match notes.results.get(&call).cloned() {
            Some(Ok(result)) => return Ok(result),
            Some(Err(problem)) => drop(notes.problem.get_or_insert(Problem::Failed(problem))),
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
