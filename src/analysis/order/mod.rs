//! What can truly be said of the order of each list in an answer.
//!
//! The analysis errs one way only: an order that it cannot follow is `Unknown`, never guessed.

mod conversation;
mod growth;
mod origin;

use std::collections::BTreeMap;

use growth::CallGraph;
pub use growth::Growth;
use origin::{ListOrigin, StateLocation, Tracer};

use super::parts::{Descent, Part, parts_of};
use crate::check::{Contract, FieldId, Role, RoutineId};
use crate::diagnostic::Span;
use crate::value::Type;

/// A list in an answer whose order the scorer checks.
pub struct ScoredList {
    /// As in `teams[*].members`.
    pub name: String,
    /// The field or routine that gives it.
    pub span: Span,
    pub order: Order,
}

pub enum Order {
    /// It holds at most one item, or a list that a step gives.
    Evident,
    /// It is part of the state, where items keep their order and a new one goes last.
    Kept(Growth),
    /// Its items come from such a collection, in the same order or in reverse.
    Follows {
        source: String,
        growth: Growth,
        is_reversed: bool,
        /// It is that collection, and not something made from it.
        is_whole: bool,
    },
    Sorted {
        is_reversed: bool,
        is_text: bool,
    },
    Unknown,
}

/// Works out the orders of a contract's lists, and remembers what it finds for each collection of the state.
pub struct Orders<'a> {
    contract: &'a Contract,
    call_graph: CallGraph,
    growths: BTreeMap<StateLocation, Option<Growth>>,
}

impl<'a> Orders<'a> {
    pub fn new(contract: &'a Contract) -> Self {
        Orders { contract, call_graph: CallGraph::new(contract), growths: BTreeMap::new() }
    }

    /// The scored lists of the answer where this function, or none, is asked.
    /// The trace itself is left out, since it is always in the order of the steps.
    pub fn scored(&mut self, asked: Option<RoutineId>) -> Vec<ScoredList> {
        let contract = self.contract;
        if let Some(function) = asked {
            let answer = &contract.routines[function].answer.fields()[0];
            return self.in_results(&answer.name, &answer.ty, &[function]);
        }
        let mut lists = Vec::new();
        for (at, field) in contract.state_with_ids() {
            if field.role == Role::Answered {
                lists.extend(self.in_field(at));
            }
        }
        if let Some(trace) = &contract.trace {
            lists.extend(self.in_step_results(&format!("{}[*]", trace.name)));
        }
        lists
    }

    /// The scored lists in the state field at this position.
    fn in_field(&mut self, at: FieldId) -> Vec<ScoredList> {
        let field = &self.contract.state[at];
        let mut lists = Vec::new();
        for part in scored_parts(&field.name, &field.ty) {
            let growth = self.growth(StateLocation { field: at, route: part.route }, part.ty);
            let order = growth.map_or(Order::Unknown, Order::Kept);
            lists.push(ScoredList { name: part.name, span: field.span.clone(), order });
        }
        lists
    }

    fn in_results(&mut self, name: &str, ty: &Type, routines: &[RoutineId]) -> Vec<ScoredList> {
        let contract = self.contract;
        let Some(&first) = routines.first() else { return Vec::new() };
        let list = |part: Part| {
            let mut tracer = Tracer::new(contract);
            let origins = routines.iter().map(|&routine| tracer.result(routine, &part.route, true));
            let origin = origins.fold(ListOrigin::Trivial, ListOrigin::or);
            let order = self.order_from(origin, part.ty);
            ScoredList { name: part.name, span: contract.routines[first].span.clone(), order }
        };
        scored_parts(name, ty).map(list).collect()
    }

    fn order_from(&mut self, origin: ListOrigin, list: &Type) -> Order {
        match origin {
            ListOrigin::Trivial | ListOrigin::Operand => Order::Evident,
            ListOrigin::Sorted { is_reversed } => {
                Order::Sorted { is_reversed, is_text: list.key().is_some_and(|item| item.bounds().is_none()) }
            }
            ListOrigin::State { location, is_reversed, is_whole } => {
                let field = &self.contract.state[location.field];
                let source =
                    parts_of(&field.name, &field.ty).into_iter().find(|part| part.route == location.route);
                // A prompt cannot refer to a field that it does not show.
                let Some(source) = source.filter(|_| field.role != Role::Hidden) else {
                    return Order::Unknown;
                };
                match self.growth(location, source.ty) {
                    Some(growth) => Order::Follows { source: source.name, growth, is_reversed, is_whole },
                    None => Order::Unknown,
                }
            }
            ListOrigin::Unknown => Order::Unknown,
        }
    }

    fn growth(&mut self, location: StateLocation, ty: &Type) -> Option<Growth> {
        let entry = self.growths.entry(location);
        *entry.or_insert_with_key(|location| growth::of(self.contract, &self.call_graph, location, ty))
    }
}

fn scored_parts<'a>(name: &str, ty: &'a Type) -> impl Iterator<Item = Part<'a>> + use<'a> {
    parts_of(name, ty).into_iter().filter(|part| matches!(part.ty, Type::List(list) if !list.unordered))
}

fn prepend(descent: Descent, route: &[Descent]) -> Vec<Descent> {
    [&[descent], route].concat()
}
