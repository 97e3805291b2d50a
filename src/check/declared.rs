//! Holds values to their declared types: ranges, and unique members and keys.
//!
//! These are known only when a rule runs. A check is left out where the value is seen to fit.

use super::scope::{Mode, Scope};
use super::{Builtin, Checked, Expr, Shape};
use crate::diagnostic::Span;
use crate::value::{Bounds, Field, ListKind, Type, conform};

impl Scope<'_, '_> {
    /// The same expression, which stops the step if its value does not fit `ty`.
    pub fn held_to(&self, value: Expr, ty: &Type, span: &Span) -> Expr {
        if !self.contract.rigour.holds_declared_types || self.surely_fits(&value, ty) {
            return value;
        }
        Expr::Checked(Box::new(Checked { value, ty: ty.clone(), span: span.clone() }))
    }

    /// As [`Scope::held_to`], for a field of a record literal or an argument of an action.
    ///
    /// Outside the rules, a literal is checked whole once it is an operand or an initial value.
    pub fn literal_part(&self, value: Expr, ty: &Type, span: &Span) -> Expr {
        if self.mode == Mode::Rules { self.held_to(value, ty, span) } else { value }
    }

    /// Whether every value of the expression is within the limits of `ty`, whose shape it has.
    pub fn surely_fits(&self, expr: &Expr, ty: &Type) -> bool {
        let fields_fit = |parts: &[Expr], fields: &[Field]| {
            parts.iter().zip(fields).all(|(part, field)| self.surely_fits(part, &field.ty))
        };
        match (expr.unordered(), ty.required()) {
            _ if !has_limits(ty) => true,
            (Expr::Const(value), _) => conform(ty, value).is_ok(),
            (Expr::If(arms, otherwise), _) => {
                arms.iter().all(|(_, result)| self.surely_fits(result, ty)) && self.surely_fits(otherwise, ty)
            }
            (Expr::OrElse(first, second), _) => self.surely_fits(first, ty) && self.surely_fits(second, ty),
            (Expr::Build(Shape::Record, parts), Type::Record(record)) => fields_fit(parts, &record.fields),
            (Expr::Build(Shape::Action(member), parts), Type::Action(actions)) => {
                actions.members.get(*member).is_some_and(|action| fields_fit(parts, &action.fields))
            }
            (Expr::Build(Shape::List, items), Type::List(list)) if list.kind == ListKind::List => {
                items.iter().all(|item| self.surely_fits(item, &list.item))
            }
            (other, _) => self.upheld_type(other).is_some_and(|known| is_within(&known, ty)),
        }
    }

    /// A type whose limits the value was held to when it was stored, passed or returned.
    fn upheld_type(&self, expr: &Expr) -> Option<Type> {
        match expr.unordered() {
            Expr::State(field) => Some(self.contract.state[*field].ty.clone()),
            Expr::Local(slot) => {
                self.locals.get(*slot).filter(|local| local.is_upheld).map(|local| local.ty.clone())
            }
            Expr::Draw(site) => Some(self.sites[*site].ty.clone()),
            Expr::Checked(checked) => Some(checked.ty.clone()),
            Expr::Call { routine, .. } | Expr::Run { first_routine: routine, .. } => {
                self.contract.routines[*routine].result.clone()
            }
            Expr::Member(record, at) => Some(self.upheld_type(record)?.fields().get(*at)?.ty.clone()),
            Expr::Index { of, .. } => content(&self.upheld_type(of)?),
            Expr::Builtin(Builtin::Len, ..) => Some(Type::Int(Bounds { min: 0, ..Bounds::ANY })),
            Expr::Builtin(builtin, args, _) => {
                let first = self.upheld_type(args.first()?)?;
                match builtin {
                    Builtin::First | Builtin::Last => content(&first),
                    Builtin::Values => content(&first).map(Type::list_of),
                    Builtin::Keys(_) => first.key().cloned().map(Type::list_of),
                    Builtin::Take | Builtin::TakeLast | Builtin::Drop | Builtin::DropLast => Some(first),
                    Builtin::Reverse | Builtin::Sorted => Some(first),
                    _ => None,
                }
            }
            _ => None,
        }
    }
}

/// Removes the checks from a literal that is only compared or searched for. A key outside its range is then
/// simply not found.
pub fn only_sought(expr: Expr) -> Expr {
    match expr {
        Expr::Checked(checked) => only_sought(checked.value),
        Expr::AsWritten(order, inner) => Expr::AsWritten(order, Box::new(only_sought(*inner))),
        Expr::Build(shape, parts) => Expr::Build(shape, parts.into_iter().map(only_sought).collect()),
        other => other,
    }
}

/// The members of a list, or the values of a map.
fn content(ty: &Type) -> Option<Type> {
    match ty {
        Type::List(list) => Some(list.item.clone()),
        Type::Map(map) => Some(map.value.clone()),
        _ => None,
    }
}

fn has_limits(ty: &Type) -> bool {
    ty.contains(&|part| {
        part.list_kind() != ListKind::List || part.bounds().is_some_and(|bounds| bounds != Bounds::ANY)
    })
}

/// Whether the limits of `inner` imply those of `outer`. The two have one shape.
fn is_within(inner: &Type, outer: &Type) -> bool {
    match (inner.required(), outer.required()) {
        (Type::List(inner), Type::List(outer)) => {
            (outer.kind == ListKind::List || outer.kind == inner.kind) && is_within(&inner.item, &outer.item)
        }
        (Type::Map(inner), Type::Map(outer)) => is_within(&inner.value, &outer.value),
        (inner, outer) => match (inner.bounds(), outer.bounds()) {
            (Some(inner), Some(outer)) => outer.holds(inner.min) && outer.holds(inner.max),
            _ => true,
        },
    }
}
