//! The kinds of step that a reader could ignore.

use std::borrow::Cow;

use crate::check::{Contract, RoutineId, RoutineKind, Step, StepKind, Verb};
use crate::value::{Name, Type, Value};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum IgnoredKind {
    Verb(Verb),
    Condition,
    /// An operation, or an action that a step holds.
    Routine(RoutineId),
}

impl IgnoredKind {
    /// The kinds of step that can change an answer. Ignoring any other, such as `keep`, is no mistake.
    pub fn with_an_effect(contract: &Contract) -> Vec<IgnoredKind> {
        if !contract.has_operations() {
            let verbs = Verb::ALL.into_iter().filter(|verb| *verb != Verb::Keep);
            let usable = verbs.filter(|verb| contract.paths.iter().any(|path| path.takes(*verb)));
            return usable.map(IgnoredKind::Verb).chain([IgnoredKind::Condition]).collect();
        }
        let declared = contract.declared();
        declared
            .filter(|(_, routine)| routine.kind != RoutineKind::Function)
            .filter(|(_, routine)| routine.writes || routine.result.is_some())
            .map(|(at, _)| IgnoredKind::Routine(at))
            .collect()
    }

    pub fn name(self, contract: &Contract) -> &str {
        match self {
            IgnoredKind::Verb(verb) => verb.word(),
            IgnoredKind::Condition => "if",
            IgnoredKind::Routine(routine) => contract.routines[routine].name(),
        }
    }

    fn is_kind_of(self, contract: &Contract, step: &Step) -> bool {
        match (self, &step.kind) {
            (IgnoredKind::Verb(ignored), StepKind::Edit { verb, .. }) => ignored == *verb,
            (IgnoredKind::Condition, StepKind::If { .. }) => true,
            (IgnoredKind::Routine(ignored), StepKind::Call { routine, args }) => {
                let params = contract.routines[*routine].params.fields.iter();
                ignored == *routine
                    || params.zip(args).any(|(param, arg)| {
                        holds_action(&param.ty, &arg.value, contract.routines[ignored].name())
                    })
            }
            _ => false,
        }
    }

    pub fn occurs_in(self, contract: &Contract, step: &Step) -> bool {
        self.is_kind_of(contract, step)
            || matches!(&step.kind, StepKind::If { then, otherwise, .. }
                if then.iter().chain(otherwise).any(|inner| self.occurs_in(contract, inner)))
    }

    /// What is left of the step for a reader who ignores this kind.
    pub fn leave_out<'s>(self, contract: &Contract, step: &'s Step) -> Option<Cow<'s, Step>> {
        if self.is_kind_of(contract, step) {
            return None;
        }
        if !self.occurs_in(contract, step) {
            return Some(Cow::Borrowed(step));
        }
        let mut rest = step.clone();
        if let StepKind::If { then, otherwise, .. } = &mut rest.kind {
            for block in [then, otherwise] {
                *block = block
                    .iter()
                    .filter_map(|inner| Some(self.leave_out(contract, inner)?.into_owned()))
                    .collect();
            }
        }
        Some(Cow::Owned(rest))
    }
}

fn holds_action(ty: &Type, value: &Value, name: &Name) -> bool {
    if value.items().is_empty() && !matches!(value, Value::Action(..)) {
        return false;
    }
    let fields = match (ty.required(), value) {
        (Type::Action(actions), Value::Action(member, _)) if actions.members[*member].name == *name => {
            return true;
        }
        (Type::Action(actions), Value::Action(member, _)) => &actions.members[*member].fields,
        (Type::List(list), _) => {
            return value.items().iter().any(|item| holds_action(&list.item, item, name));
        }
        (other, _) => other.fields(),
    };
    fields.iter().zip(value.items()).any(|(field, value)| holds_action(&field.ty, value, name))
}
