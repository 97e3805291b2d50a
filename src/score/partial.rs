//! A reward for the right start of a trace, which pays nothing for what needs no following of the state.

use std::collections::BTreeMap;

use super::verdict::{Judgement, Verdict};
use crate::check::{Contract, Scenario, Step, StepKind};
use crate::eval::Machine;
use crate::value::{Type, Value, same_answer};

/// The share of the results that are right before the first wrong one, among those that cannot be guessed.
///
/// The whole answer counts as one more result, so that only a pass gets 1.
pub fn partial_reward(
    contract: &Contract,
    scenario: &Scenario,
    answer: &Value,
    judgement: &Judgement,
) -> f64 {
    let (Some(trace), Some(results), 1..) = (&contract.trace, answer.items().last(), judgement.right_results)
    else {
        return f64::from(judgement.verdict == Verdict::Pass);
    };
    let calls = scenario.steps.iter().filter(|step| step.gives_result(contract));
    let calls: Vec<(&Step, &Value)> = calls.zip(results.items()).collect();
    let unsurprising = given_by_habit(contract, &trace.ty, &calls)
        .max(given_by_start(contract, scenario, &trace.ty, &calls));
    // The first result that neither shortcut gives is often guessed by luck, so it earns nothing either.
    let guessable = unsurprising + 1;
    let earned = judgement.right_results.saturating_sub(guessable);
    earned as f64 / (calls.len().saturating_sub(guessable) + 1) as f64
}

/// How many results, from the first on, a model gets by running each step on the initial state alone.
fn given_by_start(contract: &Contract, scenario: &Scenario, ty: &Type, calls: &[(&Step, &Value)]) -> usize {
    let mut machine = Machine::careless(contract, scenario.initial.clone());
    machine.allow_undoing();
    let is_given = |(step, result): &&(&Step, &Value)| {
        let has_run = machine.step(step).is_ok();
        let is_same = has_run && machine.trace.first().is_some_and(|alone| same_answer(ty, alone, result));
        machine.undo_step();
        is_same
    };
    calls.iter().take_while(is_given).count()
}

/// How many results, from the first on, a model gets by filling in one form for each kind of step. Each blank of a
/// form holds either a constant or a value copied from the step.
fn given_by_habit(contract: &Contract, ty: &Type, calls: &[(&Step, &Value)]) -> usize {
    let mut forms: BTreeMap<Vec<usize>, Vec<BlankGuess>> = BTreeMap::new();
    let is_given = |(step, result): &&(&Step, &Value)| {
        let mut operands = Vec::new();
        step.each_operand(contract, &mut |ty, operand| operands.extend(leaves(ty, &operand.value)));
        let leaves = leaves(ty, result);
        let first_guess = |leaf: &Value| BlankGuess { constant: Some(leaf.clone()), is_copied: true };
        let form = forms.entry(kind_of(step)).or_insert_with(|| leaves.iter().map(first_guess).collect());
        form.len() == leaves.len()
            && form.iter_mut().zip(&leaves).all(|(guess, leaf)| guess.survives(leaf, &operands))
    };
    calls.iter().take_while(is_given).count()
}

/// The ways of filling one blank that have been right so far.
struct BlankGuess {
    constant: Option<Value>,
    is_copied: bool,
}

impl BlankGuess {
    fn survives(&mut self, leaf: &Value, operands: &[Value]) -> bool {
        self.constant.take_if(|constant| constant != leaf);
        self.is_copied &= operands.contains(leaf);
        self.constant.is_some() || self.is_copied
    }
}

/// What makes two steps the same kind: their operation, and each action that it is given.
fn kind_of(step: &Step) -> Vec<usize> {
    let StepKind::Call { routine, args } = &step.kind else { return Vec::new() };
    let actions = args.iter().filter_map(|arg| match arg.value {
        Value::Action(member, _) => Some(member),
        _ => None,
    });
    [routine.index()].into_iter().chain(actions).collect()
}

fn leaves(ty: &Type, value: &Value) -> Vec<Value> {
    let mut leaves = Vec::new();
    value.each_leaf(ty, |_, leaf| leaves.push(leaf.clone()));
    leaves
}
