//! Checks binary operators.

use super::declared::only_sought;
use super::fits::is_number;
use super::notation::is_money;
use super::scope::{Scope, Typed};
use super::units::{MIXING_HINT, names_unit_of};
use super::{Arithmetic, Expr, Test};
use crate::diagnostic::Span;
use crate::syntax::ast::{self, ExprKind, Operator};
use crate::value::{ListKind, Type};

impl Scope<'_, '_> {
    pub fn binary(
        &mut self,
        operator: Operator,
        left: &ast::Expr,
        right: &ast::Expr,
        wanted: Option<&Type>,
        span: &Span,
    ) -> Typed {
        match operator {
            Operator::And | Operator::Or => {
                let left = self.check(left, &Type::Bool).into();
                let right = self.check(right, &Type::Bool).into();
                (
                    if operator == Operator::And { Expr::And(left, right) } else { Expr::Or(left, right) },
                    Type::Bool,
                )
            }
            Operator::OrElse => {
                let (first, ty) = self.infer_optional(left, None);
                if !matches!(ty, Type::Optional(_) | Type::Unknown) {
                    return self.refuse(
                        &left.span,
                        format!("`{ty}` is never null"),
                        "remove the `??` and its default",
                    );
                }
                let (second, default) = self.infer(right, self.guide(ty.required(), right));
                match self.join(ty.required(), &default) {
                    Some(ty) => (Expr::OrElse(first.into(), second.into()), ty),
                    None => self.mismatch(&right.span, ty.required(), &default),
                }
            }
            Operator::Test(test @ (Test::Has | Test::Lacks)) => {
                let (collection, ty) = self.infer(left, None);
                let Some(key) = ty.key() else {
                    let hint = "`has` and `lacks` look in a list, set, table or map";
                    return self.refuse(&left.span, format!("`{ty}` is not a collection"), hint);
                };
                let sought = only_sought(self.check(right, key));
                (Expr::Test(test, ty.list_kind(), only_sought(collection).into(), sought.into()), Type::Bool)
            }
            Operator::Test(test) => self.comparison(test, left, right, span),
            Operator::Arithmetic(operator @ (Arithmetic::Multiply | Arithmetic::Divide)) => {
                self.product(operator, left, right, span)
            }
            Operator::Arithmetic(operator) => {
                let wanted = wanted.filter(|ty| matches!(ty.required(), Type::List(_)));
                let ((first, first_type), (second, second_type)) = self.pair(left, right, wanted, false);
                let ty = self.arithmetic_type(operator, &first_type, &second_type, span);
                self.note_plain_span([(Some(&first), &first_type), (Some(&second), &second_type)]);
                (Expr::Arithmetic(operator, first.into(), second.into(), span.clone()), ty)
            }
        }
    }

    fn product(&mut self, operator: Arithmetic, left: &ast::Expr, right: &ast::Expr, span: &Span) -> Typed {
        let ((first, first_type), (second, second_type)) =
            self.in_turn(left, right, |scope, lead, follower| {
                let lead = scope.infer(lead, None);
                let guide = match &lead.1 {
                    // A factor is a plain number, unless it says otherwise.
                    ty if is_money(ty)
                        && !matches!(&follower.kind, ExprKind::Number(digits) if digits.contains('.')) =>
                    {
                        &Type::INT
                    }
                    Type::Quantity(quantity) if scope.keeps_units() && !names_unit_of(follower, quantity) => {
                        &Type::INT
                    }
                    ty => ty,
                };
                let follower = scope.infer(follower, scope.guide(guide, follower));
                (lead, follower)
            });
        let ty = match (self.arithmetic_type(operator, &first_type, &second_type, span), &first_type) {
            (Type::Quantity(quantity), Type::Int(_)) if self.may_be_rate(operator, &quantity, &first) => {
                Type::INT
            }
            (Type::Quantity(quantity), Type::Quantity(_))
                if self.may_be_rate(operator, &quantity, &second) =>
            {
                Type::INT
            }
            (ty, _) => ty,
        };
        (Expr::Arithmetic(operator, first.into(), second.into(), span.clone()), ty)
    }

    /// Checks two operands that have one type, or nearly. With `optional`, a missing key gives null.
    fn pair(
        &mut self,
        left: &ast::Expr,
        right: &ast::Expr,
        wanted: Option<&Type>,
        optional: bool,
    ) -> (Typed, Typed) {
        self.in_turn(left, right, |scope, lead, follower| {
            let lead = if optional { scope.infer_optional(lead, wanted) } else { scope.infer(lead, wanted) };
            let follower = scope.infer(follower, scope.guide(&lead.1, follower));
            (lead, follower)
        })
    }

    /// Checks two operands, the one that can guide the other first.
    fn in_turn(
        &mut self,
        left: &ast::Expr,
        right: &ast::Expr,
        check: impl FnOnce(&mut Self, &ast::Expr, &ast::Expr) -> (Typed, Typed),
    ) -> (Typed, Typed) {
        if self.needs_context(left) && !self.needs_context(right) {
            let (second, first) = check(self, right, left);
            return (first, second);
        }
        check(self, left, right)
    }

    fn comparison(&mut self, test: Test, left: &ast::Expr, right: &ast::Expr, span: &Span) -> Typed {
        let is_null = |expr: &ast::Expr| matches!(&expr.kind, ExprKind::Name(name) if name == "null");
        let with_null = is_null(left) || is_null(right);
        let ((first, first_type), (second, second_type)) = self.pair(left, right, None, with_null);
        let Some(shared) = self.join(&first_type, &second_type) else {
            return self.mismatch(&right.span, &first_type, &second_type);
        };
        let is_ordering = !matches!(test, Test::Equal | Test::NotEqual);
        if is_ordering && shared.required().bounds().is_none() && !matches!(shared, Type::Unknown) {
            let hint = match shared.required() {
                Type::Symbol(_) => "a symbol is only compared for equality, so that a rename is safe",
                _ => "only integers, quantities and instants have an order",
            };
            return self.refuse(span, format!("`{}` has no order", shared.required()), hint);
        }
        let never_null = [&first_type, &second_type]
            .into_iter()
            .find(|ty| !matches!(ty, Type::Optional(_) | Type::Null | Type::Unknown));
        if let Some(ty) = never_null.filter(|_| with_null) {
            return self.refuse(span, format!("`{ty}` is never null"), "only a type with `?` can be null");
        }
        (Expr::Test(test, ListKind::List, only_sought(first).into(), only_sought(second).into()), Type::Bool)
    }

    pub fn arithmetic_type(&mut self, operator: Arithmetic, left: &Type, right: &Type, span: &Span) -> Type {
        use Arithmetic::{Add, Subtract};
        let ty = match (operator, left, right) {
            (_, Type::Unknown, _) | (_, _, Type::Unknown) => Some(Type::Unknown),
            (Arithmetic::Multiply, ..) if is_money(left) && is_money(right) => None,
            _ if is_number(left) && is_number(right) => self.number_type(operator, left, right),
            (Add | Subtract, Type::Instant(_), _) if is_number(right) => {
                self.check_duration(left, right, span);
                Some(left.clone())
            }
            (Add, _, Type::Instant(_)) if is_number(left) => {
                self.check_duration(right, left, span);
                Some(right.clone())
            }
            (Subtract, Type::Instant(one), Type::Instant(other)) if one == other => Some(Type::INT),
            (Add, Type::Text, Type::Text) => Some(Type::Text),
            (Add, Type::List(one), Type::List(other)) => self.join(&one.item, &other.item).map(Type::list_of),
            _ => None,
        };
        ty.unwrap_or_else(|| {
            let hint = arithmetic_hint(operator, left, right);
            let sign = ["+", "-", "*", "/", "%"][operator as usize];
            self.refuse(span, format!("`{left} {sign} {right}` has no meaning"), hint).1
        })
    }
}

/// Why the operator cannot take these two types.
fn arithmetic_hint(operator: Arithmetic, left: &Type, right: &Type) -> &'static str {
    match (left, right) {
        (Type::Optional(_), _) | (_, Type::Optional(_)) => "it may be null; give a default with `??`",
        _ if operator == Arithmetic::Multiply && is_money(left) && is_money(right) => {
            "a number with decimals is money; for a rate, write as in `price * 108 / 100`"
        }
        (Type::Quantity(_), Type::Quantity(_)) => MIXING_HINT,
        (Type::Instant(_), _) | (_, Type::Instant(_)) => {
            "an instant is only moved by a duration or subtracted from another, so that a shift is safe"
        }
        (Type::Symbol(_), _) | (_, Type::Symbol(_)) => "a symbol is opaque, so that a rename is safe",
        _ => "arithmetic takes integers; `+` also joins two texts or two lists",
    }
}
