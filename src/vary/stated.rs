//! Gathers the values that a scenario states, each with its type.

use std::collections::BTreeSet;

use crate::check::{Contract, Scenario};
use crate::value::{Name, Type, Value};

/// The initial state, then every operand, then the fixed options.
pub fn operands<'a>(contract: &'a Contract, scenario: &Scenario) -> Vec<(&'a Type, Value)> {
    let mut values = vec![(&contract.shown, scenario.shown(contract))];
    for step in &scenario.steps {
        step.each_operand(contract, &mut |ty, operand| values.push((ty, operand.value.clone())));
    }
    if let Some((ty, options)) = scenario.typed_options(contract) {
        values.extend(options.iter().map(|option| (ty, option.clone())));
    }
    values
}

/// The operands of the steps that are worded verbatim, which a variant must not change.
pub fn verbatim_operands<'a>(contract: &'a Contract, scenario: &Scenario) -> Vec<(&'a Type, Value)> {
    let mut values = Vec::new();
    for step in &scenario.steps {
        step.walk(&mut |inner| {
            if inner.say().is_some_and(|say| say.verbatim) {
                inner.each_operand(contract, &mut |ty, operand| values.push((ty, operand.value.clone())));
            }
        });
    }
    values
}

/// The wrong values that the scenario's own mistakes list.
pub fn mistaken_values<'a>(contract: &'a Contract, base: &Scenario) -> Vec<(&'a Type, Value)> {
    let answer = base.answer_type(contract).fields();
    let fields = base.mistakes.iter().flat_map(|mistake| &mistake.fields);
    fields.map(|(at, value)| (&answer[*at].ty, value.clone())).collect()
}

/// The names of one type among these values.
pub fn names_of(type_name: &Name, values: &[(&Type, Value)]) -> BTreeSet<Name> {
    let mut names = BTreeSet::new();
    for (ty, value) in values {
        value.each_leaf(ty, |ty, leaf| {
            names.extend(leaf.as_text().filter(|_| ty.name() == Some(type_name)).cloned())
        });
    }
    names
}
