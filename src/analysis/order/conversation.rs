//! The orders that only a conversation scores: those of each step's result, and of the whole state under `tools`.

use super::{Order, Orders, ScoredList, StateLocation, scored_parts};
use crate::check::{RoutineKind, Side};

impl Orders<'_> {
    /// The lists in the result of a step, which is called `name`.
    pub fn in_step_results(&mut self, name: &str) -> Vec<ScoredList> {
        let contract = self.contract;
        let Some(trace) = &contract.trace else { return Vec::new() };
        let traced = contract.routines_of(RoutineKind::Operation).filter(|(_, one)| one.result.is_some());
        self.in_results(name, &trace.ty, &traced.map(|(at, _)| at).collect::<Vec<_>>())
    }

    /// The lists in the result of a function or tool, which is called `name`.
    pub fn in_result_of(&mut self, function: usize, name: &str) -> Vec<ScoredList> {
        let result = self.contract.routines[function].result.as_ref();
        result.map(|ty| self.in_results(name, ty, &[function])).unwrap_or_default()
    }

    /// The lists in each field that a tool can change, whatever its role.
    pub fn behind_tools(&mut self) -> Vec<ScoredList> {
        let contract = self.contract;
        let mut lists = Vec::new();
        for (at, field) in contract.state.iter().enumerate() {
            if !self
                .call_graph
                .changing(at)
                .iter()
                .any(|&writer| contract.routines[writer].side == Side::Tool)
            {
                continue;
            }
            for part in scored_parts(&field.name, &field.ty) {
                let growth = self.growth(StateLocation { field: at, route: part.route }, part.ty);
                let order = growth.map_or(Order::Unknown, Order::Kept);
                lists.push(ScoredList { name: part.name, span: field.span.clone(), order });
            }
        }
        lists
    }
}
