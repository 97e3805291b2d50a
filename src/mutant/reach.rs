//! Which routines are rules, and which of them a scenario may run.
//!
//! A function that serves only requirements, invariants, mistakes or `generate` decides no answer.

use std::collections::BTreeSet;

use super::walk::{RulePart, walk};
use crate::analysis::called_routines;
use crate::check::{Contract, RoutineId, RoutineKind, Scenario, Step, StepKind};
use crate::syntax::ast::{self, ExprKind};

pub struct RuleReach {
    /// For each declared routine, those that it calls outside its requirements.
    callees: Vec<BTreeSet<RoutineId>>,
    is_rule: Vec<bool>,
}

impl RuleReach {
    pub fn new(contract: &Contract, sources: &[&ast::Routine]) -> RuleReach {
        let callees = sources.iter().map(|source| callees(contract, source)).collect();
        let mut reach = RuleReach { callees, is_rule: Vec::new() };
        let operations = contract.routines_of(RoutineKind::Operation).map(|(at, _)| at);
        let questions = contract.generate.moves.iter().filter_map(|one| routine_of(one.step.as_ref()?));
        // A function that nothing calls is there to be asked.
        let is_called = called_routines(contract);
        let uncalled = (0..sources.len()).filter(|&at| !is_called[at]).map(RoutineId::new);
        reach.is_rule = reach.reached_from(operations.chain(questions).chain(uncalled));
        reach
    }

    pub fn is_rule(&self, routine: RoutineId) -> bool {
        self.is_rule[routine.index()]
    }

    pub fn count_as_rules(&mut self, reached: &[bool]) {
        self.is_rule.iter_mut().zip(reached).for_each(|(is_rule, is_reached)| *is_rule |= is_reached);
    }

    pub fn of_scenario(&self, scenario: &Scenario) -> Vec<bool> {
        self.reached_from(scenario.steps.iter().filter_map(routine_of))
    }

    fn reached_from(&self, starts: impl Iterator<Item = RoutineId>) -> Vec<bool> {
        let mut reached = vec![false; self.callees.len()];
        let mut pending: Vec<RoutineId> = starts.collect();
        while let Some(routine) = pending.pop() {
            if !reached[routine.index()] {
                reached[routine.index()] = true;
                pending.extend(&self.callees[routine.index()]);
            }
        }
        reached
    }
}

fn routine_of<V>(step: &Step<V>) -> Option<RoutineId> {
    match step.kind {
        StepKind::Call { routine, .. } | StepKind::Ask { routine, .. } => Some(routine),
        _ => None,
    }
}

fn callees(contract: &Contract, source: &ast::Routine) -> BTreeSet<RoutineId> {
    let mut callees = BTreeSet::new();
    let mut runs_actions = false;
    walk(contract, &mut source.body.clone(), &mut |node| {
        let RulePart::Expr(expr, _) = node else { return };
        match &expr.kind {
            ExprKind::Call(call) => callees.extend(contract.routine(&call.name.text)),
            ExprKind::Run(_) => runs_actions = true,
            _ => {}
        }
    });
    if runs_actions {
        callees.extend(contract.routines_of(RoutineKind::Action).map(|(at, _)| at));
    }
    callees
}
