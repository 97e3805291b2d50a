//! Checks the statements of a routine.

use super::scope::{Scope, placeholder};
use super::{Access, Arm, Change, Expr, Place, Root, Stmt};
use crate::diagnostic::{Span, suggestion};
use crate::syntax::ast::{self, ExprKind, StmtKind};
use crate::value::{ListKind, Type, Value};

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
                let declared =
                    ty.as_ref().zip(self.types.as_mut()).map(|(ty, types)| types.resolve(ty, self.errors));
                let (value, ty) = match declared {
                    Some(ty) => (self.check(value, &ty), ty),
                    None => match self.infer(value, None) {
                        // The range belongs to the field that was read, not to its copy.
                        (value, Type::Int(_) | Type::Quantity(_)) => (value, Type::INT),
                        (_, Type::Null) => self.refuse(
                            span,
                            "the type of this null is not known",
                            "write `let name: Type? = null`",
                        ),
                        typed => typed,
                    },
                };
                let slot = self.bind(name, ty);
                self.writable.push(slot);
                Stmt::Let(slot, value)
            }
            StmtKind::If { arms, otherwise } => {
                let arms = arms.iter().map(|arm| self.nested(|scope| scope.arm(arm))).collect();
                Stmt::If { arms, otherwise: self.block(otherwise) }
            }
            StmtKind::For { binder, body } => {
                self.nested(|scope| Stmt::For { binder: scope.binder(binder), body: scope.block(body) })
            }
            StmtKind::Return(value) => Stmt::Return(match (value, self.result.clone()) {
                (Some(value), Some(ty)) => self.check(value, &ty),
                (None, None) => Expr::Const(Value::Null),
                (Some(_), None) => {
                    self.refuse(span, "no result is declared", "add `-> Type` after the parameters").0
                }
                (None, Some(ty)) => {
                    self.refuse(span, "this `return` needs a value", format!("the result is `{ty}`")).0
                }
            }),
            StmtKind::Require(condition) => Stmt::Require(self.check(condition, &Type::Bool), span.clone()),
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

    fn effect(&mut self, expr: &ast::Expr) -> Expr {
        let (checked, result) = match &expr.kind {
            ExprKind::Call(call) => self.call(call, None),
            ExprKind::Run(action) => self.run(action, &expr.span),
            _ => (placeholder().0, Some(Type::Unknown)),
        };
        let hint = match (&checked, result) {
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
                body: self.block(&arm.body),
            };
        };
        let (condition, ty) = self.infer_optional(&arm.condition, None);
        if !matches!(ty, Type::Optional(_) | Type::Unknown) {
            self.refuse(&arm.condition.span, format!("`{ty}` is never null"), "use a plain `let`");
        }
        Arm { binding: Some(self.bind(name, ty.required().clone())), condition, body: self.block(&arm.body) }
    }

    /// With no operand, this is `clear`.
    fn write(
        &mut self,
        target: &ast::Expr,
        change: Change,
        operand: Option<&ast::Expr>,
        span: &Span,
    ) -> Stmt {
        let Some(place) = self.place(target) else {
            operand.map(|operand| self.infer(operand, Some(&Type::Unknown)));
            return Stmt::Do(placeholder().0);
        };
        let ty = &place.ty;
        let value = match (change, operand, ty) {
            (_, None, _) => ty.cleared().map(Expr::Const).ok_or("`clear` takes an optional or a collection"),
            (Change::Set, Some(value), _) | (_, Some(value), Type::Unknown) => Ok(self.check(value, ty)),
            (Change::Update(operator), Some(value), _) => {
                let (value, found) = self.infer(value, Some(ty));
                let result = self.arithmetic_type(operator, ty, &found, span);
                Ok(if self.fits(ty, &result) { value } else { self.mismatch(span, ty, &result).0 })
            }
            (Change::Add, Some(value), Type::List(list)) => Ok(self.check(value, &list.item)),
            (Change::Add, ..) => {
                Err("`add` takes a list, set or table; for a map write `set m[key] = value`")
            }
            (Change::Remove, Some(key), _) => ty
                .key()
                .map(|wanted| self.check(key, wanted))
                .ok_or("`remove` takes a list, set, table or map"),
        };
        let value = value.unwrap_or_else(|hint| {
            self.refuse(&target.span, format!("this cannot be done to `{ty}`"), hint).0
        });
        self.uses.writes |= matches!(place.root, Root::State(_));
        Stmt::Write { place, change, value, span: span.clone() }
    }

    fn place(&mut self, target: &ast::Expr) -> Option<Place> {
        let (mut place, access, ty) = match &target.kind {
            ExprKind::Member(record, name) => {
                let place = self.place(record)?;
                let (position, ty) = self.member(&place.ty, name)?;
                if matches!(place.accesses.last(), Some(Access::Index(ListKind::Table(key), _)) if *key == position)
                {
                    self.refuse(
                        &name.span,
                        "the key of a row cannot be changed",
                        "remove the row and add another",
                    );
                }
                (place, Access::Member(position), ty)
            }
            ExprKind::Index(of, key) => {
                let place = self.place(of)?;
                let (kind, key, ty) = self.key_into(&place.ty, key, &of.span);
                if kind == ListKind::Set {
                    self.refuse(
                        &target.span,
                        "a member of a set cannot be changed in place",
                        "remove it and add another",
                    );
                }
                (place, Access::Index(kind, key), ty)
            }
            ExprKind::Name(name) => return self.root(name, &target.span),
            _ => return None,
        };
        place.accesses.push(access);
        Some(Place { ty, ..place })
    }

    fn root(&mut self, name: &str, span: &Span) -> Option<Place> {
        let (root, ty) = match (self.local(name), self.state_field(name)) {
            (Some(_), Some(_)) => {
                let message = format!("`{name}` is both a state field and a local name");
                self.refuse(
                    span,
                    message,
                    "rename the parameter or `let`, so that it is clear which one changes",
                );
                return None;
            }
            (Some(slot), _) if !self.writable.contains(&slot) => {
                let hint = "it is a copy; write through the state, as in `set rows[key].field = …`, or copy it with `let`";
                self.refuse(span, format!("`{name}` cannot be changed"), hint);
                return None;
            }
            (Some(slot), _) => (Root::Local(slot), self.locals[slot].1.clone()),
            (_, Some(field)) => (Root::State(field), self.contract.state[field].ty.clone()),
            _ => {
                let hint = suggestion(name, self.contract.state.iter().map(|field| &*field.name));
                self.refuse(span, format!("unknown field `{name}`"), hint);
                return None;
            }
        };
        Some(Place { root, accesses: Vec::new(), ty })
    }
}
