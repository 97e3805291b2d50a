//! Why a run stopped.

use std::borrow::Cow;

use crate::diagnostic::{Diagnostic, Span, shorten};
use crate::limits::{SCENARIO_FUEL, STEP_FUEL, STORED_WEIGHT};
use crate::value::{Type, Value, json};

pub type Outcome<T> = Result<T, Box<Fault>>;

#[derive(Debug)]
pub struct Fault {
    pub kind: FaultKind,
    /// `None` for a failed `require`, whose message is made from `span` only when asked for. A generator
    /// meets many, and reports few.
    message: Option<String>,
    hint: Cow<'static, str>,
    /// The rule that stopped it.
    span: Option<Span>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FaultKind {
    /// A `require` is false. A generator draws another step.
    Required,
    /// The step cannot be taken for another reason, which the author may not have meant.
    Refused,
    Invariant,
    /// A limit was passed, or the checker let a wrong type through.
    Fatal,
}

impl Fault {
    pub fn new(kind: FaultKind, message: impl Into<String>, hint: impl Into<String>) -> Box<Self> {
        Box::new(Fault { kind, message: Some(message.into()), hint: hint.into().into(), span: None })
    }

    pub fn unmet(requirement: &Span) -> Box<Self> {
        let hint = "the contract does not allow this step here".into();
        Box::new(Fault { kind: FaultKind::Required, message: None, hint, span: Some(requirement.clone()) })
    }

    #[cold]
    pub fn refused(message: impl Into<String>, hint: &str) -> Box<Self> {
        Fault::new(FaultKind::Refused, message, hint)
    }

    #[cold]
    pub fn out_of_fuel() -> Box<Self> {
        let hint = format!("the limit is {STEP_FUEL} operations a step and {SCENARIO_FUEL} a scenario");
        Fault::new(FaultKind::Fatal, "evaluation runs out of fuel", hint)
    }

    #[cold]
    pub fn too_large() -> Box<Self> {
        let message = format!("a value passes the limit of {STORED_WEIGHT} parts");
        Fault::new(FaultKind::Fatal, message, "look for a list or text that keeps doubling")
    }

    #[cold]
    pub fn empty_list() -> Box<Self> {
        Fault::refused("the list is empty", "test its `len` first")
    }

    pub fn missing(key: &Value) -> Box<Self> {
        Fault::refused(
            format!("there is nothing at {}", show_key(key)),
            "test it first with `has`, `if let` or `??`",
        )
    }

    #[cold]
    pub fn ill_typed() -> Box<Self> {
        let hint = "this is a fault in scenc; please report it with the contract";
        Fault::new(FaultKind::Fatal, "internal error: a value has the wrong type", hint)
    }

    /// Says where the fault arose, unless a part further in has said so already.
    pub fn at(mut self: Box<Self>, span: &Span) -> Box<Self> {
        self.span.get_or_insert_with(|| span.clone());
        self
    }

    /// As [`Fault::at`], for a fatal fault only. Any other is left for the caller to place.
    pub fn at_if_fatal(self: Box<Self>, span: &Span) -> Box<Self> {
        if self.kind == FaultKind::Fatal { self.at(span) } else { self }
    }

    /// What went wrong and where, on one line.
    pub fn summary(&self) -> String {
        self.span.as_ref().map_or(self.message(), |span| format!("{}, at {span}", self.message()))
    }

    pub fn message(&self) -> String {
        let unmet = || format!("`{}` fails", shorten(self.span.as_ref().map_or("", Span::text), 120));
        self.message.clone().unwrap_or_else(unmet)
    }

    pub fn span(&self) -> Option<&Span> {
        self.span.as_ref()
    }

    /// Points at the step if it has a place, and then names the rule in the hint.
    pub fn explain(&self, when: &str, step: Option<&Span>) -> Diagnostic {
        let hint = match (&self.span, step) {
            (Some(rule), Some(_)) => format!("{}; see {rule}", self.hint),
            _ => self.hint.to_string(),
        };
        Diagnostic::new(format!("{}, {when}", self.message())).hint(hint).or_at(step.or(self.span.as_ref()))
    }
}

/// A key as a message shows it.
pub fn show_key(key: &Value) -> String {
    match key {
        Value::Bool(_) | Value::Int(_) | Value::Text(_) => {
            format!("`{}`", shorten(&json::to_string(&Type::Unknown, key), 60))
        }
        _ => "this key".into(),
    }
}
