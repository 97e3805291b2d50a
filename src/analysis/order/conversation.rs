//! The orders that only a conversation scores: those of each step's result, and of the whole state under `tools`.

use super::{Orders, ScoredList};
use crate::check::{RoutineId, RoutineKind, Side};

impl Orders<'_> {
    /// The lists in the result of a step, which is called `name`.
    pub fn in_step_results(&mut self, name: &str) -> Vec<ScoredList> {
        let contract = self.contract;
        let Some(trace) = &contract.trace else { return Vec::new() };
        let traced = contract.routines_of(RoutineKind::Operation).filter(|(_, one)| one.result.is_some());
        self.in_results(name, &trace.ty, &traced.map(|(at, _)| at).collect::<Vec<_>>())
    }

    /// The lists in the result of a function or tool, which is called `name`.
    pub fn in_result_of(&mut self, function: RoutineId, name: &str) -> Vec<ScoredList> {
        let result = self.contract.routines[function].result.as_ref();
        result.map(|ty| self.in_results(name, ty, &[function])).unwrap_or_default()
    }

    /// The lists in each field that a tool can change, whatever its role.
    pub fn behind_tools(&mut self) -> Vec<ScoredList> {
        let contract = self.contract;
        let mut lists = Vec::new();
        let is_tool = |&routine: &RoutineId| contract.routines[routine].side == Side::Tool;
        for (field, _) in contract.state_with_ids() {
            if self.call_graph.changing(field).iter().any(is_tool) {
                lists.extend(self.in_field(field));
            }
        }
        lists
    }
}
