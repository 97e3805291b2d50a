//! Traces a list in an expression's value back to where its order was decided.

use super::prepend;
use crate::analysis::parts::Descent;
use crate::analysis::walk::{callees, each_statement, unwrapped};
use crate::check::{Builtin, Contract, EachMode, Expr, FieldId, RoutineId, Shape, Stmt};
use crate::value::Value;

/// How many expressions one trace may visit. Calls can make a short contract very wide.
const VISITS: usize = 5_000;

/// A collection in the state.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct StateLocation {
    pub field: FieldId,
    pub route: Vec<Descent>,
}

/// What decided the order of a list.
#[derive(PartialEq)]
pub enum ListOrigin {
    /// The list has at most one item, so it has no order to speak of.
    Trivial,
    /// A step's operand, which the prompt shows.
    Operand,
    State {
        location: StateLocation,
        is_reversed: bool,
        is_whole: bool,
    },
    Sorted {
        is_reversed: bool,
    },
    Unknown,
}

impl ListOrigin {
    /// The origin of a list that may come from either of the two.
    pub fn or(self, other: ListOrigin) -> ListOrigin {
        match (self, other) {
            (ListOrigin::Trivial, origin) | (origin, ListOrigin::Trivial) => origin,
            (one, other) if one == other => one,
            _ => ListOrigin::Unknown,
        }
    }

    fn reversed(self) -> ListOrigin {
        match self {
            ListOrigin::State { location, is_reversed, .. } => {
                ListOrigin::State { location, is_reversed: !is_reversed, is_whole: false }
            }
            ListOrigin::Sorted { is_reversed } => ListOrigin::Sorted { is_reversed: !is_reversed },
            ListOrigin::Trivial => ListOrigin::Trivial,
            ListOrigin::Operand | ListOrigin::Unknown => ListOrigin::Unknown,
        }
    }

    /// The origin of a list that keeps this one's order, but has only some of its items or something made
    /// from each.
    fn derived(self) -> ListOrigin {
        match self {
            ListOrigin::State { location, is_reversed, .. } => {
                ListOrigin::State { location, is_reversed, is_whole: false }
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
    pub fn result(&mut self, routine: RoutineId, route: &[Descent], is_step: bool) -> ListOrigin {
        let routine = &self.contract.routines[routine];
        let operands = if is_step { routine.params.fields.len() } else { 0 };
        let mut origin = ListOrigin::Trivial;
        each_statement(&routine.body, &mut |statement| {
            if let Stmt::Return(value) = statement {
                origin = std::mem::replace(&mut origin, ListOrigin::Unknown)
                    .or(self.trace(value, route, operands));
            }
        });
        origin
    }

    /// The origin of the list at `route` in a value. The first `operands` locals are a step's operands.
    pub fn trace(&mut self, expr: &Expr, route: &[Descent], operands: usize) -> ListOrigin {
        let Some(left) = self.visits_left.checked_sub(1) else { return ListOrigin::Unknown };
        self.visits_left = left;
        let expr = unwrapped(expr);
        match (expr, route) {
            (Expr::Const(value), _) if has_no_order(value) => ListOrigin::Trivial,
            (Expr::Local(slot), _) if *slot < operands => ListOrigin::Operand,
            (Expr::State(field), _) => {
                let location = StateLocation { field: *field, route: route.to_vec() };
                ListOrigin::State { location, is_reversed: false, is_whole: true }
            }
            (Expr::Member(record, member), _) => {
                self.trace(record, &prepend(Descent::Member(*member), route), operands)
            }
            (Expr::Index { of, .. }, _) => self.trace(of, &prepend(Descent::Item, route), operands),
            (Expr::Build(Shape::List | Shape::Map(_), items), []) if items.len() < 2 => ListOrigin::Trivial,
            (Expr::Build(Shape::List | Shape::Map(_), items), [Descent::Item, rest @ ..]) => {
                self.any_of(items, rest, operands)
            }
            (Expr::Build(Shape::Record, members), [Descent::Member(at), rest @ ..]) => {
                members.get(*at).map_or(ListOrigin::Unknown, |member| self.trace(member, rest, operands))
            }
            (Expr::OrElse(first, second), _) => self.any_of([&**first, &**second], route, operands),
            (Expr::If(arms, otherwise), _) => {
                self.any_of(arms.iter().map(|(_, result)| result).chain([&**otherwise]), route, operands)
            }
            (Expr::Call { .. } | Expr::Run { .. }, _) => callees(self.contract, expr)
                .map(|callee| self.result(callee, route, false))
                .fold(ListOrigin::Trivial, ListOrigin::or),
            (Expr::Builtin(builtin, args, _), _) if !args.is_empty() => {
                self.builtin(*builtin, &args[0], route, operands)
            }
            (Expr::Each(EachMode::Collect, binder, body), _) => {
                let only_filters = matches!(unwrapped(body), Expr::Local(slot) if *slot == binder.slot);
                match self.trace(&binder.over, route, operands).derived() {
                    origin if only_filters => origin,
                    ListOrigin::Sorted { .. } => ListOrigin::Unknown,
                    origin if route.is_empty() => origin,
                    _ => ListOrigin::Unknown,
                }
            }
            _ => ListOrigin::Unknown,
        }
    }

    fn builtin(&mut self, builtin: Builtin, list: &Expr, route: &[Descent], operands: usize) -> ListOrigin {
        match builtin {
            Builtin::First | Builtin::Last => self.trace(list, &prepend(Descent::Item, route), operands),
            Builtin::Sorted if route.is_empty() => ListOrigin::Sorted { is_reversed: false },
            Builtin::Range => ListOrigin::Sorted { is_reversed: false },
            Builtin::Reverse if route.is_empty() => self.trace(list, route, operands).reversed(),
            Builtin::Keys(_) if !route.is_empty() => ListOrigin::Unknown,
            Builtin::Take
            | Builtin::Drop
            | Builtin::TakeLast
            | Builtin::DropLast
            | Builtin::Reverse
            | Builtin::Keys(_)
            | Builtin::Values => self.trace(list, route, operands).derived(),
            _ => ListOrigin::Unknown,
        }
    }

    fn any_of<'e>(
        &mut self,
        exprs: impl IntoIterator<Item = &'e Expr>,
        route: &[Descent],
        operands: usize,
    ) -> ListOrigin {
        exprs
            .into_iter()
            .map(|expr| self.trace(expr, route, operands))
            .fold(ListOrigin::Trivial, ListOrigin::or)
    }
}

/// Whether no collection in the value has two or more items.
fn has_no_order(value: &Value) -> bool {
    match value {
        Value::List(items) if items.len() > 1 => false,
        Value::Map(entries) => entries.0.len() < 2 && entries.0.iter().all(|(_, value)| has_no_order(value)),
        _ => value.items().iter().all(has_no_order),
    }
}
