//! The JSON that a model reads and writes in one delivery. The built-in rules describe that, and nothing else.

use crate::analysis::{Order, Orders, ScoredList};
use crate::check::{Contract, RoutineId};
use crate::delivery::Delivery;
use crate::value::{Field, Type};

/// What a system message calls the result of a step, and under `tools` the answer to the question.
pub const RESULT: &str = "RESULT";
pub const ANSWER: &str = "ANSWER";

pub struct JsonExchange<'a> {
    pub contract: &'a Contract,
    pub asked: Option<RoutineId>,
    pub delivery: Delivery,
    /// The fields of the initial state and of the final answer. There are none under `tools`.
    pub state: &'a [Field],
    pub answer: &'a [Field],
    /// What only a conversation has: the results of steps and tools, and the answer under `tools`.
    pub results: Vec<Field>,
    /// The parameters of the tools, each with the name of its tool.
    pub parameters: Vec<(&'a str, &'a Field)>,
}

impl<'a> JsonExchange<'a> {
    pub fn new(contract: &'a Contract, asked: Option<RoutineId>, delivery: Delivery) -> Self {
        let mut exchange = JsonExchange {
            contract,
            asked,
            delivery,
            state: contract.shown.fields(),
            answer: contract.answer_type(asked).fields(),
            results: Vec::new(),
            parameters: Vec::new(),
        };
        let named = |name: &str, ty: &Type| Field { name: name.into(), ty: ty.clone() };
        if exchange.has_results_beside_answer() {
            exchange.results.extend(contract.trace.iter().map(|trace| named(RESULT, &trace.ty)));
        }
        if delivery == Delivery::Tools {
            exchange.state = &[];
            exchange.answer = &[];
            let answer = asked.and_then(|at| contract.routines[at].result.as_ref());
            exchange.results.extend(answer.map(|ty| named(ANSWER, ty)));
            for (_, tool) in contract.tools() {
                exchange.results.extend(tool.result.iter().map(|ty| named(&output_of(tool.name()), ty)));
                exchange.parameters.extend(tool.params.fields.iter().map(|field| (&**tool.name(), field)));
            }
        }
        exchange
    }

    /// Whether the results of steps need describing by themselves. If not, they are not asked for, or the answer's
    /// trace describes them.
    fn has_results_beside_answer(&self) -> bool {
        self.delivery == Delivery::Tools || self.delivery == Delivery::Turns && self.asked.is_some()
    }

    /// The types of the results and the parameters.
    pub fn types_in_conversation(&self) -> impl Iterator<Item = &Type> {
        self.results.iter().chain(self.parameters.iter().map(|(_, field)| *field)).map(|field| &field.ty)
    }

    /// The lists whose order a model can get wrong.
    pub fn scored_lists(&self, orders: &mut Orders) -> Vec<ScoredList> {
        let has_tools = self.delivery == Delivery::Tools;
        let mut lists = if has_tools { orders.behind_tools() } else { orders.scored(self.asked) };
        if self.has_results_beside_answer() {
            lists.extend(orders.in_step_results(RESULT));
        }
        if let Some(asked) = self.asked.filter(|_| has_tools) {
            lists.extend(orders.in_result_of(asked, ANSWER));
        }
        lists
    }

    /// The scored lists, and the lists that tools give from them. A model knows a part of the state only as such an
    /// output.
    pub fn described_lists(&self, orders: &mut Orders) -> Vec<ScoredList> {
        let mut lists = self.scored_lists(orders);
        for (at, tool) in self.contract.tools().filter(|_| self.delivery == Delivery::Tools) {
            let mut outputs = orders.in_result_of(at, &output_of(tool.name()));
            outputs.retain(|output| {
                let is_its_source = |list: &ScoredList| match (&output.order, &list.order) {
                    (Order::Follows { source, .. }, Order::Kept(_)) => *source == list.name,
                    (Order::Follows { source, .. }, Order::Follows { source: same, .. }) => source == same,
                    _ => false,
                };
                lists.iter().any(is_its_source)
            });
            lists.extend(outputs);
        }
        lists
    }
}

fn output_of(tool: &str) -> String {
    format!("{tool}()")
}
