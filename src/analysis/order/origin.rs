//! Traces a list in an expression's value back to where its order was decided.

use super::prepend;
use crate::analysis::parts::Turn;
use crate::analysis::walk::{callees, each_statement, unwrapped};
use crate::check::{Builtin, Contract, EachMode, Expr, Shape, Stmt};
use crate::value::Value;

/// How many expressions one trace may visit. Calls can make a short contract very wide.
const VISITS: usize = 5_000;

/// A collection in the state.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Location {
    pub field: usize,
    pub route: Vec<Turn>,
}

#[derive(PartialEq)]
pub enum Origin {
    /// At most one item.
    Trivial,
    /// A step's operand, which the prompt shows.
    Operand,
    State {
        location: Location,
        is_reversed: bool,
        is_whole: bool,
    },
    Sorted {
        is_reversed: bool,
    },
    Unknown,
}

impl Origin {
    /// What holds of a list that may come from either.
    pub fn or(self, other: Origin) -> Origin {
        match (self, other) {
            (Origin::Trivial, origin) | (origin, Origin::Trivial) => origin,
            (one, other) if one == other => one,
            _ => Origin::Unknown,
        }
    }

    fn reversed(self) -> Origin {
        match self {
            Origin::State { location, is_reversed, .. } => {
                Origin::State { location, is_reversed: !is_reversed, is_whole: false }
            }
            Origin::Sorted { is_reversed } => Origin::Sorted { is_reversed: !is_reversed },
            Origin::Trivial => Origin::Trivial,
            Origin::Operand | Origin::Unknown => Origin::Unknown,
        }
    }

    /// Some of the items, or something for each, in the same order.
    fn derived(self) -> Origin {
        match self {
            Origin::State { location, is_reversed, .. } => {
                Origin::State { location, is_reversed, is_whole: false }
            }
            other => other,
        }
    }
}

pub struct Tracer<'a> {
    contract: &'a Contract,
    visits_left: usize,
}

impl<'a> Tracer<'a> {
    pub fn new(contract: &'a Contract) -> Self {
        Tracer { contract, visits_left: VISITS }
    }

    /// The origin of the list at `route` in a routine's result. With `is_step`, a step gives its arguments.
    pub fn result(&mut self, routine: usize, route: &[Turn], is_step: bool) -> Origin {
        let routine = &self.contract.routines[routine];
        let operands = if is_step { routine.params.fields.len() } else { 0 };
        let mut origin = Origin::Trivial;
        each_statement(&routine.body, &mut |statement| {
            if let Stmt::Return(value) = statement {
                origin =
                    std::mem::replace(&mut origin, Origin::Unknown).or(self.trace(value, route, operands));
            }
        });
        origin
    }

    /// The origin of the list at `route` in a value. The first `operands` locals are a step's operands.
    pub fn trace(&mut self, expr: &Expr, route: &[Turn], operands: usize) -> Origin {
        let Some(left) = self.visits_left.checked_sub(1) else { return Origin::Unknown };
        self.visits_left = left;
        let expr = unwrapped(expr);
        match (expr, route) {
            (Expr::Const(value), _) if has_no_order(value) => Origin::Trivial,
            (Expr::Local(slot), _) if *slot < operands => Origin::Operand,
            (Expr::State(field), _) => {
                let location = Location { field: *field, route: route.to_vec() };
                Origin::State { location, is_reversed: false, is_whole: true }
            }
            (Expr::Member(record, member), _) => {
                self.trace(record, &prepend(Turn::Member(*member), route), operands)
            }
            (Expr::Index { of, .. }, _) => self.trace(of, &prepend(Turn::Item, route), operands),
            (Expr::Build(Shape::List | Shape::Map(_), items), []) if items.len() < 2 => Origin::Trivial,
            (Expr::Build(Shape::List | Shape::Map(_), items), [Turn::Item, rest @ ..]) => {
                self.any_of(items, rest, operands)
            }
            (Expr::Build(Shape::Record, members), [Turn::Member(at), rest @ ..]) => {
                members.get(*at).map_or(Origin::Unknown, |member| self.trace(member, rest, operands))
            }
            (Expr::OrElse(first, second), _) => self.any_of([&**first, &**second], route, operands),
            (Expr::If(arms, otherwise), _) => {
                self.any_of(arms.iter().map(|(_, result)| result).chain([&**otherwise]), route, operands)
            }
            (Expr::Call { .. } | Expr::Run { .. }, _) => callees(self.contract, expr)
                .map(|callee| self.result(callee, route, false))
                .fold(Origin::Trivial, Origin::or),
            (Expr::Builtin(builtin, args, _), _) if !args.is_empty() => {
                self.builtin(*builtin, &args[0], route, operands)
            }
            (Expr::Each(EachMode::Collect, binder, body), _) => {
                let only_filters = matches!(unwrapped(body), Expr::Local(slot) if *slot == binder.slot);
                match self.trace(&binder.over, route, operands).derived() {
                    origin if only_filters => origin,
                    Origin::Sorted { .. } => Origin::Unknown,
                    origin if route.is_empty() => origin,
                    _ => Origin::Unknown,
                }
            }
            _ => Origin::Unknown,
        }
    }

    fn builtin(&mut self, builtin: Builtin, list: &Expr, route: &[Turn], operands: usize) -> Origin {
        match builtin {
            Builtin::First | Builtin::Last => self.trace(list, &prepend(Turn::Item, route), operands),
            Builtin::Sorted if route.is_empty() => Origin::Sorted { is_reversed: false },
            Builtin::Range => Origin::Sorted { is_reversed: false },
            Builtin::Reverse if route.is_empty() => self.trace(list, route, operands).reversed(),
            Builtin::Keys(_) if !route.is_empty() => Origin::Unknown,
            Builtin::Take
            | Builtin::Drop
            | Builtin::TakeLast
            | Builtin::DropLast
            | Builtin::Reverse
            | Builtin::Keys(_)
            | Builtin::Values => self.trace(list, route, operands).derived(),
            _ => Origin::Unknown,
        }
    }

    fn any_of<'e>(
        &mut self,
        exprs: impl IntoIterator<Item = &'e Expr>,
        route: &[Turn],
        operands: usize,
    ) -> Origin {
        exprs.into_iter().map(|expr| self.trace(expr, route, operands)).fold(Origin::Trivial, Origin::or)
    }
}

/// No collection in it has two items.
fn has_no_order(value: &Value) -> bool {
    match value {
        Value::List(items) if items.len() > 1 => false,
        Value::Map(entries) => entries.0.len() < 2 && entries.0.iter().all(|(_, value)| has_no_order(value)),
        _ => value.items().iter().all(has_no_order),
    }
}
