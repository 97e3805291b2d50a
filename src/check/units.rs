//! Follows a quantity through arithmetic, so that minutes are never stored as seconds.

use std::sync::Arc;

use super::scope::{Mode, Scope};
use super::{Arithmetic, Expr, Units};
use crate::syntax::ast::{self, ExprKind};
use crate::value::quantity::Quantity;
use crate::value::{List, Map, Type, Value};

pub const MIXING_HINT: &str = "each quantity counts in its own base unit; \
    to convert, divide by one of its units for a plain number, as in `delay / 1 minute * 60`";

impl Scope<'_, '_> {
    pub fn keeps_units(&self) -> bool {
        let is_drawn = matches!(self.mode, Mode::Pool | Mode::Draw);
        self.contract.rigour.units != Units::Dropped
            && (!is_drawn || self.contract.edition.keeps_units_everywhere())
    }

    /// The type of a number that is computed from one of type `ty`, and counts the same thing.
    pub fn measured_as(&self, ty: &Type) -> Type {
        match ty {
            Type::Quantity(_) if self.keeps_units() => ty.clone(),
            _ => Type::INT,
        }
    }

    /// The type of a sum or an extreme of two numbers. There is none for two different quantities.
    pub fn common_measure(&self, left: &Type, right: &Type) -> Option<Type> {
        match (left, right) {
            _ if self.keeps_units() && are_different_quantities(left, right) => None,
            (Type::Quantity(_), _) => Some(self.measured_as(left)),
            _ => Some(self.measured_as(right)),
        }
    }

    /// The type of arithmetic on two numbers.
    pub fn number_type(&self, operator: Arithmetic, left: &Type, right: &Type) -> Option<Type> {
        use Arithmetic::{Add, Divide, Multiply, Remainder, Subtract};
        match (operator, left, right) {
            (Add | Subtract, ..) if are_different_quantities(left, right) => None,
            (Add | Subtract | Remainder, ..) => self.common_measure(left, right),
            // A ratio, a rate or an area is none of the declared quantities.
            (Multiply, Type::Quantity(_), Type::Quantity(_)) | (Divide, _, Type::Quantity(_)) => {
                Some(Type::INT)
            }
            (Multiply | Divide, ..) => self.common_measure(left, right),
        }
    }

    /// Whether multiplying or dividing the quantity by `factor` may be meant to give another one.
    ///
    /// A rate such as a price per minute may be any number. If two quantities share a unit, only the true
    /// factor between them is accepted, such as 60 between minutes and seconds.
    pub fn may_be_rate(&self, operator: Arithmetic, quantity: &Quantity, factor: &Expr) -> bool {
        let converts = |(own, other): (i64, i64)| match (operator, factor) {
            (Arithmetic::Multiply, Expr::Const(Value::Int(by))) => own.checked_mul(*by) == Some(other),
            (Arithmetic::Divide, Expr::Const(Value::Int(by))) => other.checked_mul(*by) == Some(own),
            _ => false,
        };
        let shared_units: Vec<(i64, i64)> = (self.contract.types.iter())
            .filter_map(|ty| match ty {
                Type::Quantity(other) => quantity.factors_of_shared_unit(other),
                _ => None,
            })
            .filter(|(own, other)| own != other)
            .collect();
        self.contract.rigour.units == Units::KeptUnlessScaled
            && (shared_units.is_empty() || shared_units.into_iter().any(converts))
    }

    /// What to expect of an expression that stands beside a value of type `lead`.
    ///
    /// The arms of an `if` are held to what is expected, and two quantities would both pass for an `int`.
    pub fn guide<'t>(&self, lead: &'t Type, expr: &ast::Expr) -> Option<&'t Type> {
        let is_choice = matches!(expr.kind, ExprKind::If { .. });
        let would_hide_units = is_choice && matches!(lead, Type::Int(_)) && self.mode == Mode::Rules;
        if would_hide_units && self.keeps_units() { None } else { Some(lead) }
    }

    /// `ty`, with its plain numbers counted in the quantity that `other` holds, if it holds one.
    pub fn with_units_of(&self, ty: Type, other: &Type) -> Type {
        quantity_in(other).filter(|_| self.keeps_units()).and_then(|unit| counted_in(&ty, unit)).unwrap_or(ty)
    }
}

/// Whether the expression is an amount in a unit of this quantity, or chooses one.
pub fn names_unit_of(expr: &ast::Expr, quantity: &Quantity) -> bool {
    match &expr.kind {
        ExprKind::Amount(parts) => parts.iter().any(|(_, unit)| quantity.unit(unit).is_some()),
        ExprKind::If { arms, otherwise } => {
            arms.iter().any(|(_, result)| names_unit_of(result, quantity))
                || names_unit_of(otherwise, quantity)
        }
        _ => false,
    }
}

pub fn are_different_quantities(one: &Type, other: &Type) -> bool {
    matches!((quantity_in(one), quantity_in(other)), (Some(one), Some(other)) if one.name() != other.name())
}

/// The quantity that the type is, or that it collects.
pub fn quantity_in(ty: &Type) -> Option<&Type> {
    match ty {
        Type::Quantity(_) => Some(ty),
        Type::Optional(inner) => quantity_in(inner),
        Type::List(list) => quantity_in(&list.item),
        Type::Map(map) => quantity_in(&map.value),
        _ => None,
    }
}

/// The type with `unit` in place of the plain number that it is or collects.
pub fn counted_in(ty: &Type, unit: &Type) -> Option<Type> {
    Some(match ty {
        Type::Int(_) => unit.clone(),
        Type::Optional(inner) => counted_in(inner, unit)?.optional(),
        Type::List(list) => Type::List(Arc::new(List { item: counted_in(&list.item, unit)?, ..**list })),
        Type::Map(map) => {
            Type::Map(Arc::new(Map { key: map.key.clone(), value: counted_in(&map.value, unit)? }))
        }
        _ => return None,
    })
}
