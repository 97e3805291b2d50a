//! A checked scenario. Written, varied and generated scenarios are all this one type.

use std::sync::Arc;

use smallvec::SmallVec;

use super::{Contract, Path, PathId, RoutineId, Test, Verb};
use crate::diagnostic::Span;
use crate::syntax::ast::Ident;
pub use crate::syntax::ast::Say;
use crate::value::quantity::Written;
use crate::value::{Name, Type, Value};

#[derive(Clone, Default)]
pub struct Scenario {
    pub name: Name,
    pub family: Name,
    /// Which of the phrasebooks' themes words it.
    pub theme: Option<Name>,
    pub theme_span: Option<Span>,
    /// The options of a `choice` reply, in order, where the author has fixed them. Each is a value of the asked function.
    pub options: Option<Vec<Value>>,
    pub options_span: Option<Span>,
    /// Every state field, hidden ones too.
    pub initial: Vec<Value>,
    pub steps: Vec<Step>,
    pub expect: Vec<Expected>,
    pub mistakes: Vec<OwnMistake>,
    pub span: Option<Span>,
}

#[derive(Clone)]
pub struct Expected {
    /// A position in the answer.
    pub field: usize,
    pub value: Value,
    pub span: Span,
}

/// The right answer with some fields replaced.
#[derive(Clone)]
pub struct OwnMistake {
    pub name: Name,
    pub fields: Vec<(usize, Value)>,
    pub span: Option<Span>,
}

/// Generic, because a move of a `generate` block is a step whose operands are yet to be drawn.
#[derive(Clone)]
pub struct Step<V = Operand> {
    pub kind: StepKind<V>,
    pub source: Option<Arc<StepSource>>,
}

pub struct StepSource {
    pub span: Span,
    pub phrasing: Option<Ident>,
    pub say: Option<Say>,
}

#[derive(Clone)]
pub enum StepKind<V = Operand> {
    Edit { verb: Verb, path: PathId, values: SmallVec<[V; 1]> },
    Dont(Box<Step<V>>),
    If { path: PathId, test: Test, value: V, then: Vec<Step<V>>, otherwise: Vec<Step<V>> },
    Remark(Name),
    Call { routine: RoutineId, args: Vec<V> },
    Ask { routine: RoutineId, args: Vec<V> },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Operand {
    pub value: Value,
    /// The units of a quantity, where any were written.
    pub written: Option<Written>,
}

impl From<Value> for Operand {
    fn from(value: Value) -> Self {
        Operand { value, written: None }
    }
}

impl<V> From<StepKind<V>> for Step<V> {
    fn from(kind: StepKind<V>) -> Self {
        Step { kind, source: None }
    }
}

impl Path {
    /// The type of the verb's operand; `None` where it takes none, or does not apply.
    pub fn operand(&self, verb: Verb) -> Option<&Type> {
        match (verb, &self.ty) {
            (Verb::Set | Verb::Correct, _) | (Verb::Add, Type::Unknown) => Some(&self.ty),
            (Verb::Add, Type::List(list)) => Some(&list.item),
            (Verb::Remove, _) => self.ty.key().filter(|key| !key.holds_unordered()),
            _ => None,
        }
    }

    pub fn takes(&self, verb: Verb) -> bool {
        match verb {
            Verb::Keep => true,
            Verb::Clear => self.ty.cleared().is_some(),
            _ => self.operand(verb).is_some(),
        }
    }

    /// The type that the test compares this field with, where it applies.
    pub fn compared(&self, test: Test) -> Option<&Type> {
        match test {
            Test::Equal | Test::NotEqual => Some(&self.ty).filter(|ty| !ty.holds_unordered()),
            Test::Has | Test::Lacks => self.operand(Verb::Remove),
            _ => Some(self.ty.required()).filter(|ty| ty.bounds().is_some() || matches!(ty, Type::Unknown)),
        }
    }
}

impl<V> Step<V> {
    pub fn span(&self) -> Option<&Span> {
        self.source.as_ref().map(|source| &source.span)
    }

    pub fn say(&self) -> Option<&Say> {
        self.source.as_ref()?.say.as_ref()
    }

    /// Remarks and questions have no number in a prompt.
    pub fn is_numbered(&self) -> bool {
        !matches!(self.kind, StepKind::Remark(_) | StepKind::Ask { .. })
    }

    /// Whether it is a step of the world, which a model with tools only hears of.
    pub fn is_event(&self, contract: &Contract) -> bool {
        matches!(self.kind, StepKind::Call { routine, .. } if contract.routines[routine].side == super::Side::World)
    }

    /// Whether it adds a result to the trace.
    pub fn gives_result(&self, contract: &Contract) -> bool {
        matches!(self.kind, StepKind::Call { routine, .. } if contract.routines[routine].result.is_some())
    }

    /// Visits this step and each one inside it.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Step<V>)) {
        visit(self);
        match &self.kind {
            StepKind::Dont(inner) => inner.walk(visit),
            StepKind::If { then, otherwise, .. } => {
                then.iter().chain(otherwise).for_each(|step| step.walk(visit))
            }
            _ => {}
        }
    }

    /// Visits every operand with its type, those of inner steps too.
    pub fn each_operand<'a>(&self, contract: &'a Contract, visit: &mut impl FnMut(&'a Type, &V)) {
        self.walk(&mut |step| match &step.kind {
            StepKind::Edit { verb, path, values } => {
                let ty = contract.paths[*path].operand(*verb).unwrap_or(&Type::Unknown);
                values.iter().for_each(|value| visit(ty, value));
            }
            StepKind::If { path, test, value, .. } => {
                visit(contract.paths[*path].compared(*test).unwrap_or(&Type::Unknown), value)
            }
            StepKind::Call { routine, args } | StepKind::Ask { routine, args } => {
                let params = &contract.routines[*routine].params.fields;
                params.iter().zip(args).for_each(|(param, arg)| visit(&param.ty, arg));
            }
            StepKind::Dont(_) | StepKind::Remark(_) => {}
        });
    }

    /// The same step with each operand converted, in source order.
    pub fn try_map<'a, W, E>(
        &self,
        contract: &'a Contract,
        convert: &mut impl FnMut(&'a Type, &V) -> Result<W, E>,
    ) -> Result<Step<W>, E> {
        let kind = match &self.kind {
            StepKind::Edit { verb, path, values } => {
                let ty = contract.paths[*path].operand(*verb).unwrap_or(&Type::Unknown);
                let values = values.iter().map(|value| convert(ty, value)).collect::<Result<_, E>>()?;
                StepKind::Edit { verb: *verb, path: *path, values }
            }
            StepKind::Dont(inner) => StepKind::Dont(Box::new(inner.try_map(contract, convert)?)),
            StepKind::If { path, test, value, then, otherwise } => {
                let value = convert(contract.paths[*path].compared(*test).unwrap_or(&Type::Unknown), value)?;
                let mut each = |steps: &[Step<V>]| -> Result<Vec<_>, E> {
                    steps.iter().map(|step| step.try_map(contract, convert)).collect()
                };
                StepKind::If {
                    path: *path,
                    test: *test,
                    value,
                    then: each(then)?,
                    otherwise: each(otherwise)?,
                }
            }
            StepKind::Remark(name) => StepKind::Remark(name.clone()),
            StepKind::Call { routine, args } | StepKind::Ask { routine, args } => {
                let params = contract.routines[*routine].params.fields.iter();
                let args =
                    params.zip(args).map(|(param, arg)| convert(&param.ty, arg)).collect::<Result<_, E>>()?;
                match self.kind {
                    StepKind::Call { .. } => StepKind::Call { routine: *routine, args },
                    _ => StepKind::Ask { routine: *routine, args },
                }
            }
        };
        Ok(Step { kind, source: self.source.clone() })
    }
}

impl Step {
    pub fn map_operands(
        &self,
        contract: &Contract,
        mut convert: impl FnMut(&Type, &Operand) -> Operand,
    ) -> Step {
        let Ok(step) =
            self.try_map::<_, std::convert::Infallible>(contract, &mut |ty, one| Ok(convert(ty, one)));
        step
    }
}

impl Scenario {
    /// The function that the last step asks, if it asks one.
    pub fn asked(&self) -> Option<RoutineId> {
        match self.steps.last()?.kind {
            StepKind::Ask { routine, .. } => Some(routine),
            _ => None,
        }
    }

    /// Its numbered steps, which is its length in a report.
    pub fn length(&self) -> usize {
        self.steps.iter().filter(|step| step.is_numbered()).count()
    }

    /// The initial state as a prompt shows it.
    pub fn shown(&self, contract: &Contract) -> Value {
        contract.shown_record(&self.initial)
    }

    /// The steps without the question, and the question.
    pub fn split_question(&self) -> (&[Step], Option<&Step>) {
        match self.steps.split_last() {
            Some((question, steps)) if self.asked().is_some() => (steps, Some(question)),
            _ => (&self.steps, None),
        }
    }

    /// Visits each plain value that a prompt states: those of the initial state, and then those of the steps.
    pub fn each_leaf(&self, contract: &Contract, visit: &mut impl FnMut(&Type, &Value)) {
        for (field, value) in contract.shown.fields().iter().zip(contract.shown_values(&self.initial)) {
            value.each_leaf(&field.ty, &mut *visit);
        }
        for step in &self.steps {
            step.each_operand(contract, &mut |ty, operand| operand.value.each_leaf(ty, &mut *visit));
        }
    }

    pub fn answer_type<'a>(&self, contract: &'a Contract) -> &'a Type {
        contract.answer_type(self.asked())
    }
}
