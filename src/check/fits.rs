//! Which types may stand where.

use crate::value::Type;

/// Whether a value of type `found` may stand where `wanted` is.
///
/// Ranges and uniqueness are checked when a value is stored. Where `open`, text may become a symbol
/// and an integer an instant that has no notation.
pub fn fits(wanted: &Type, found: &Type, open: bool) -> bool {
    match (wanted, found) {
        (Type::Unknown, _) | (_, Type::Unknown) | (Type::Optional(_) | Type::Null, Type::Null) => true,
        (Type::Optional(inner), _) => fits(inner, found.required(), open),
        (Type::Bool, Type::Bool) | (Type::Text, Type::Text) => true,
        (Type::Int(_), Type::Int(_) | Type::Quantity(_)) | (Type::Quantity(_), Type::Int(_)) => true,
        (Type::Symbol(_), Type::Text) => open,
        (Type::Instant(instant), Type::Int(_)) => open && instant.notation.is_none(),
        (Type::List(wanted), Type::List(found)) => fits(&wanted.item, &found.item, open),
        (Type::Map(wanted), Type::Map(found)) => {
            fits(&wanted.key, &found.key, open) && fits(&wanted.value, &found.value, open)
        }
        _ => wanted.name().is_some() && wanted.name() == found.name(),
    }
}

/// The type that holds both, if one of them does, perhaps with a `?` added.
pub fn join(left: &Type, right: &Type, open: bool) -> Option<Type> {
    let wider = match (left, right) {
        (Type::Null, other) | (other, Type::Null) => return Some(other.clone().optional()),
        (Type::Int(_), Type::Int(_)) => &Type::INT,
        _ if fits(left.required(), right.required(), open) => left,
        _ if fits(right.required(), left.required(), open) => right,
        _ => return None,
    };
    Some(if left.is_optional() || right.is_optional() { wider.clone().optional() } else { wider.clone() })
}

pub fn is_number(ty: &Type) -> bool {
    matches!(ty, Type::Int(_) | Type::Quantity(_) | Type::Unknown)
}

/// What `for`, `any` and `all` draw from a collection: its members, or a map's keys.
pub fn member_type(ty: &Type) -> Option<Type> {
    match ty {
        Type::List(list) => Some(list.item.clone()),
        Type::Map(map) => Some(map.key.clone()),
        Type::Unknown => Some(Type::Unknown),
        _ => None,
    }
}
