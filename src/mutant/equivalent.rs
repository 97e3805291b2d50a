//! Changes that plainly change nothing, and so make no mutant. Where in doubt, the mutant is made.

use std::collections::BTreeSet;

use super::walk::{RulePart, any_part, is_pure, walk};
use crate::check::{Contract, RoutineId};
use crate::eval::compare;
use crate::syntax::ast::{Arithmetic, Expr, ExprKind, Guarded, Operator, Stmt, StmtKind, Test};
use crate::value::{Bounds, Field, ListKind, Name, Type, Value};

/// What can be told of the names in one routine without following its scopes.
pub struct NameFacts<'a> {
    contract: &'a Contract,
    params: &'a [Field],
    /// The names that it binds anywhere, each of which may hide another meaning.
    bound: BTreeSet<Name>,
}

/// A condition, with the source of what follows when it holds.
#[derive(Clone, Copy)]
pub struct Branch<'a> {
    pub condition: &'a Expr,
    /// The source text of the branch. It is `None` if the same text could mean something else in another
    /// branch.
    outcome: Option<&'a str>,
}

impl<'a> Branch<'a> {
    pub fn of_arm(arm: &'a Guarded) -> Self {
        let text = arm
            .body
            .first()
            .zip(arm.body.last())
            .map(|(first, last)| &first.span.source.text[first.span.to(&last.span).range()]);
        Branch { condition: &arm.condition, outcome: text.filter(|_| arm.binding.is_none()) }
    }

    pub fn of_choice((condition, result): &'a (Expr, Expr)) -> Self {
        Branch { condition, outcome: Some(result.span.text()) }
    }
}

impl<'a> NameFacts<'a> {
    pub fn new(contract: &'a Contract, routine: RoutineId, body: &mut Vec<Stmt>) -> Self {
        let mut bound = BTreeSet::new();
        walk(contract, body, &mut |node| match node {
            RulePart::Statement(Stmt { kind: StmtKind::Let { name, .. }, .. }) => {
                _ = bound.insert(name.text.clone())
            }
            RulePart::Statement(Stmt { kind: StmtKind::If { arms, .. }, .. }) => {
                bound.extend(arms.iter().flat_map(|arm| &arm.binding).map(|name| name.text.clone()));
            }
            RulePart::Statement(Stmt { kind: StmtKind::For { binder, .. }, .. }) => {
                bound.insert(binder.name.text.clone());
            }
            RulePart::Expr(Expr { kind: ExprKind::Each { binder, .. }, .. }, _) => {
                bound.insert(binder.name.text.clone());
            }
            _ => {}
        });
        NameFacts { contract, params: &contract.routines[routine].params.fields, bound }
    }

    /// Whether two tests say the same of all that the operands can be, as `len(xs) == 0` and `<= 0` do.
    pub fn agree(&self, one: Test, other: Test, left: &Expr, right: &Expr) -> bool {
        let (Some(left), Some(right)) = (self.bounds(left), self.bounds(right)) else { return false };
        let can_be_equal = left.min <= right.max && right.min <= left.max;
        let possible = [(-1, left.min < right.max), (0, can_be_equal), (1, left.max > right.min)];
        possible.into_iter().all(|(order, can_be)| !can_be || holds(one, order, 0) == holds(other, order, 0))
    }

    /// Whether two neighbouring branches give the same result in either order.
    pub fn commute(&self, first: &Branch, second: &Branch) -> bool {
        let lead_to_the_same = first.outcome.is_some() && first.outcome == second.outcome;
        (lead_to_the_same && self.is_harmless(first.condition) && self.is_harmless(second.condition))
            || self.exclude_each_other(first.condition, second.condition)
    }

    /// Whether it neither writes nor faults, so that it needs no earlier check to guard it.
    fn is_harmless(&self, expr: &Expr) -> bool {
        !any_part(expr, &|part| match &part.kind {
            ExprKind::Call(call) => call.name.text != "len" || self.contract.routine("len").is_some(),
            ExprKind::Index(..) | ExprKind::Run(_) | ExprKind::Binary(Operator::Arithmetic(_), ..) => true,
            _ => false,
        })
    }

    /// Whether they test one subject, and cannot both hold.
    fn exclude_each_other(&self, first: &Expr, second: &Expr) -> bool {
        let Some((one, subject, this)) = comparison(first) else { return false };
        let Some((other, same, that)) = comparison(second) else { return false };
        if subject.span.text() != same.span.text() || !is_pure(self.contract, first) {
            return false;
        }
        let apart = |this: i64, that: i64| {
            let mut near = [this, that].into_iter().flat_map(|bound| bound - 1..=bound + 1);
            near.all(|value| !(holds(one, value, this) && holds(other, value, that)))
        };
        match (number(this), number(that)) {
            (Some(this), Some(that)) => apart(this, that),
            _ if this.span.text() == that.span.text() => apart(0, 0),
            _ => {
                let constants = self.word(this).zip(self.word(that));
                one == Test::Equal
                    && other == Test::Equal
                    && constants.is_some_and(|(this, that)| this != that)
            }
        }
    }

    /// The spelling of a constant that is no number: a text, a truth value, null or the member of an enum.
    fn word<'e>(&self, expr: &'e Expr) -> Option<&'e Name> {
        match &expr.kind {
            ExprKind::Text(text) => Some(text),
            ExprKind::Name(name) if !self.bound.contains(name) && self.declared(name).is_none() => Some(name),
            _ => None,
        }
    }

    fn bounds(&self, expr: &Expr) -> Option<Bounds> {
        match &expr.kind {
            ExprKind::Number(_) => number(expr).map(|number| Bounds { min: number, max: number }),
            ExprKind::Call(call) => {
                let name = &*call.name.text;
                let is_size = matches!(name, "len" | "abs") && self.contract.routine(name).is_none();
                is_size.then_some(Bounds { min: 0, ..Bounds::ANY })
            }
            ExprKind::Binary(Operator::Arithmetic(Arithmetic::Remainder), _, divisor) => number(divisor)
                .filter(|&divisor| divisor > 0)
                .map(|divisor| Bounds { min: 0, max: divisor - 1 }),
            _ => self.declared_type(expr)?.bounds(),
        }
    }

    fn declared_type(&self, expr: &Expr) -> Option<&'a Type> {
        match &expr.kind {
            ExprKind::Name(name) if !self.bound.contains(name) => self.declared(name),
            ExprKind::Member(record, name) => {
                let field = self.declared_type(record)?.fields().iter().find(|field| field.name == name.text);
                field.map(|field| &field.ty)
            }
            ExprKind::Index(of, _) => match self.declared_type(of)? {
                Type::List(list) => Some(&list.item),
                Type::Map(map) => Some(&map.value),
                _ => None,
            },
            _ => None,
        }
    }

    /// The type of a parameter or state field.
    fn declared(&self, name: &Name) -> Option<&'a Type> {
        let param = self.params.iter().find(|param| param.name == *name).map(|param| &param.ty);
        param.or_else(|| self.contract.state.iter().find(|field| field.name == *name).map(|field| &field.ty))
    }
}

fn comparison(expr: &Expr) -> Option<(Test, &Expr, &Expr)> {
    match &expr.kind {
        ExprKind::Binary(Operator::Test(Test::Has | Test::Lacks), ..) => None,
        ExprKind::Binary(Operator::Test(test), left, right) => Some((*test, left, right)),
        _ => None,
    }
}

fn number(expr: &Expr) -> Option<i64> {
    match &expr.kind {
        ExprKind::Number(digits) => digits.parse().ok(),
        _ => None,
    }
}

fn holds(test: Test, left: i64, right: i64) -> bool {
    compare(test, ListKind::List, &Value::Int(left), &Value::Int(right)).unwrap_or(false)
}
