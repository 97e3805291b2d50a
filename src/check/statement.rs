//! Checks the statements of a routine.

use super::scope::{LocalKind, Scope, placeholder};
use super::units::counted_in;
use super::{Arm, Binder, Change, Expr, Stmt};
use crate::diagnostic::Span;
use crate::syntax::ast::{self, ExprKind, Ident, StmtKind};
use crate::value::{Type, Value};

/// Whether every way through ends in `return`.
pub fn always_returns(body: &[Stmt]) -> bool {
    body.iter().any(|statement| match statement {
        Stmt::Return(_) => true,
        Stmt::If { arms, otherwise } => {
            arms.iter().all(|arm| always_returns(&arm.body)) && always_returns(otherwise)
        }
        _ => false,
    })
}

impl Scope<'_, '_> {
    pub fn block(&mut self, body: &[ast::Stmt]) -> Vec<Stmt> {
        self.nested(|scope| body.iter().map(|statement| scope.statement(statement)).collect())
    }

    fn statement(&mut self, statement: &ast::Stmt) -> Stmt {
        let span = &statement.span;
        match &statement.kind {
            StmtKind::Let { name, ty, value } => {
                match ty.as_ref().zip(self.types.as_mut()).map(|(ty, types)| types.resolve(ty, self.errors)) {
                    Some(ty) => self.declared_let(name, ty, value),
                    None => self.inferred_let(name, value, span),
                }
            }
            StmtKind::If { arms, otherwise } => {
                let arms = arms.iter().map(|arm| self.nested(|scope| scope.arm(arm))).collect();
                Stmt::If { arms, otherwise: self.block(otherwise) }
            }
            StmtKind::For { binder, body } => self.nested(|scope| {
                let binder = Binder { filters_first: true, ..scope.binder(binder) };
                Stmt::For { binder, body: scope.block(body) }
            }),
            StmtKind::Return(value) => {
                Stmt::Return(match (value, self.routine.and_then(|routine| routine.result.clone())) {
                    (Some(value), Some(ty)) => self.check_held(value, &ty),
                    (None, None) => Expr::Const(Value::Null),
                    (Some(_), None) => {
                        self.refuse(span, "no result is declared", "add `-> Type` after the parameters").0
                    }
                    (None, Some(ty)) => {
                        self.refuse(span, "this `return` needs a value", format!("the result is `{ty}`")).0
                    }
                })
            }
            StmtKind::Require(condition) => {
                Stmt::Require(self.check(condition, &Type::Bool), span.clone(), Default::default())
            }
            StmtKind::Set { place, update: None, value } => self.write(place, Change::Set, Some(value), span),
            StmtKind::Set { place, update: Some(by), value } => {
                self.write(place, Change::Update(*by), Some(value), span)
            }
            StmtKind::Add { place, value } => self.write(place, Change::Add, Some(value), span),
            StmtKind::Remove { place, key } => self.write(place, Change::Remove, Some(key), span),
            StmtKind::Clear(place) => self.write(place, Change::Set, None, span),
            StmtKind::Do(expr) => Stmt::Do(self.effect(expr)),
        }
    }

    fn check_held(&mut self, value: &ast::Expr, ty: &Type) -> Expr {
        let checked = self.check(value, ty);
        self.held_to(checked, ty, &value.span)
    }

    fn declared_let(&mut self, name: &Ident, ty: Type, value: &ast::Expr) -> Stmt {
        let value = self.check_held(value, &ty);
        let slot = self.bind(name, ty, true);
        self.locals[slot].kind = LocalKind::Declared;
        Stmt::Let(slot, value)
    }

    fn inferred_let(&mut self, name: &Ident, value: &ast::Expr, span: &Span) -> Stmt {
        let (value, ty) = match self.infer(value, None) {
            // A local does not inherit the range of the value that it starts with.
            (value, ty @ (Type::Int(_) | Type::Quantity(_))) => (value, self.measured_as(&ty)),
            (_, Type::Null) => {
                self.refuse(span, "the type of this null is not known", "write `let name: Type? = null`")
            }
            typed => typed,
        };
        let adopted = self.adopted_units.get(&name.span.range().start);
        let ty = adopted.and_then(|unit| counted_in(&ty, unit)).unwrap_or(ty);
        let is_upheld = !self.written_names.contains(&name.text) && self.surely_fits(&value, &ty);
        let slot = self.bind(name, ty, is_upheld);
        self.locals[slot].kind = LocalKind::Inferred;
        Stmt::Let(slot, value)
    }

    fn effect(&mut self, expr: &ast::Expr) -> Expr {
        let (checked, result) = match &expr.kind {
            ExprKind::Call(call) => self.call(call, None),
            ExprKind::Run(action) => self.run(action, &expr.span),
            _ => (placeholder().0, Some(Type::Unknown)),
        };
        let hint = match (checked.unordered(), result) {
            (Expr::Call { .. } | Expr::Run { .. }, _) | (_, Some(Type::Unknown)) => return checked,
            (_, Some(Type::Action(_))) => "this only makes an action; put `run` before it",
            _ => "a built-in function changes nothing; store its result with `set` or `let`",
        };
        self.refuse(&expr.span, "this line has no effect", hint).0
    }

    fn arm(&mut self, arm: &ast::Guarded) -> Arm {
        let Some(name) = &arm.binding else {
            return Arm {
                binding: None,
                condition: self.check(&arm.condition, &Type::Bool),
                lowered: Default::default(),
                body: self.block(&arm.body),
            };
        };
        let (condition, ty) = self.infer_optional(&arm.condition, None);
        if !matches!(ty, Type::Optional(_) | Type::Unknown) {
            self.refuse(&arm.condition.span, format!("`{ty}` is never null"), "use a plain `let`");
        }
        let is_upheld = self.surely_fits(&condition, &ty);
        let binding = Some(self.bind(name, ty.required().clone(), is_upheld));
        Arm { binding, condition, lowered: Default::default(), body: self.block(&arm.body) }
    }
}
