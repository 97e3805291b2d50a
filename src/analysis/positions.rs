//! Collections whose order does not count, and from which a rule still picks by position.

use super::walk::{each_expr, unwrapped};
use crate::check::{Builtin, Contract, Expr, RoutineId};
use crate::value::Type;

pub struct Picked<'c> {
    /// The routine whose parameter it is, or `None` for a state field.
    pub routine: Option<RoutineId>,
    pub name: &'c str,
}

pub fn picked_by_position(contract: &Contract) -> Vec<Picked<'_>> {
    let mut picked = Vec::new();
    for (at, routine) in contract.declared() {
        each_expr(&routine.body, &mut |expr| {
            let found = match collection_picked_from(expr) {
                Some(Expr::State(field)) => {
                    Some((None, &contract.state[*field].name, &contract.state[*field].ty))
                }
                Some(Expr::Local(slot)) => {
                    routine.params.fields.get(*slot).map(|param| (Some(at), &param.name, &param.ty))
                }
                _ => None,
            };
            let unordered = found.filter(|(.., ty)| has_no_order(ty));
            picked.extend(unordered.map(|(routine, name, _)| Picked { routine, name }));
        });
    }
    picked
}

fn collection_picked_from(expr: &Expr) -> Option<&Expr> {
    use Builtin::*;
    let Expr::Builtin(First | Last | Take | Drop | TakeLast | DropLast, args, _) = expr else { return None };
    match unwrapped(args.first()?) {
        Expr::Builtin(Keys(_) | Values, args, _) => args.first().map(unwrapped),
        collection => Some(collection),
    }
}

fn has_no_order(ty: &Type) -> bool {
    match ty.required() {
        Type::Map(_) => true,
        Type::List(list) => list.unordered,
        _ => false,
    }
}
