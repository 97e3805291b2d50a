//! The ways to make a draft smaller. Whether the result is valid is found by running it.

use super::draft::Draft;
use crate::check::{Contract, Operand, Step, StepKind};
use crate::value::{Type, Value, conform};

/// Each way to choose `chosen` of `count` positions, in increasing order.
fn choices(count: usize, chosen: usize) -> impl Iterator<Item = Vec<usize>> {
    let first = (chosen <= count).then(|| (0..chosen).collect::<Vec<_>>());
    std::iter::successors(first, move |before| {
        let moved = (0..chosen).rev().find(|&at| before[at] < count - chosen + at)?;
        Some(before[..moved].iter().copied().chain(before[moved] + 1..).take(chosen).collect())
    })
}

/// Each way to delete `deleted` steps. Some can only go together, such as one that takes and one that gives back.
pub fn without_steps(draft: &Draft, deleted: usize) -> impl Iterator<Item = Draft> {
    choices(draft.steps.len(), deleted).map(|gone| draft.keeping(|at| !gone.contains(&at)))
}

/// Every choice of at most `most` steps, shortest first. Deleting step by step may have ended at one cause of a
/// failure, where the row holds a shorter one too.
pub fn with_few_steps(draft: &Draft, most: usize) -> impl Iterator<Item = Draft> {
    let all = (1..=most).flat_map(|kept| choices(draft.steps.len(), kept));
    all.map(|kept| draft.keeping(|at| kept.contains(&at)))
}

pub fn with_a_simpler_step(contract: &Contract, draft: &Draft) -> impl Iterator<Item = Draft> {
    changeable(draft).flat_map(move |(at, step)| {
        simpler_steps(contract, step).into_iter().map(move |simpler| draft.replacing(contract, at, simpler))
    })
}

pub fn with_a_simpler_start(contract: &Contract, draft: &Draft) -> impl Iterator<Item = Draft> {
    // A field at its default takes no room in the source, so it stays.
    let changed = contract.state.iter().enumerate().filter(|(at, field)| draft.initial[*at] != field.default);
    changed.flat_map(move |(at, field)| {
        let shorter = with_a_member_less(&field.ty, &draft.initial[at]);
        std::iter::once(field.default.clone()).chain(shorter).map(move |value| {
            let mut simpler = draft.clone();
            simpler.initial[at] = value;
            simpler
        })
    })
}

/// Deletes a step, and changes one value of another to make up for it, as a revision number may need.
pub fn with_a_gap_closed(contract: &Contract, draft: &Draft) -> impl Iterator<Item = Draft> {
    let mut in_use = Vec::new();
    for kept in &draft.steps {
        in_use.extend(leaves(contract, &kept.step));
    }
    in_use.sort_unstable();
    in_use.dedup();
    without_steps(draft, 1).flat_map(move |shorter| {
        let changes = changeable(&shorter).flat_map(|(at, step)| {
            with_another_value(contract, step, &in_use).into_iter().map(move |changed| (at, changed))
        });
        changes
            .collect::<Vec<_>>()
            .into_iter()
            .map(move |(at, changed)| shorter.replacing(contract, at, changed))
    })
}

/// The steps that may be changed. One with a `say` may not, since that text was written for the step as it is.
fn changeable(draft: &Draft) -> impl Iterator<Item = (usize, &Step)> {
    draft.steps.iter().map(|kept| &kept.step).enumerate().filter(|(_, step)| {
        let mut has_say = false;
        step.walk(&mut |inner| has_say |= inner.say().is_some());
        !has_say
    })
}

fn simpler_steps(contract: &Contract, step: &Step) -> Vec<Step> {
    let mut simpler = Vec::new();
    let mut add = |kind| simpler.push(Step { kind, source: step.source.clone() });
    match &step.kind {
        StepKind::Edit { verb, path, values } if values.len() > 1 => {
            for fewer in without_one(values) {
                add(StepKind::Edit { verb: *verb, path: *path, values: fewer.into() });
            }
        }
        StepKind::If { path, test, value, then, otherwise } => {
            let with = |then, otherwise| StepKind::If {
                path: *path,
                test: *test,
                value: value.clone(),
                then,
                otherwise,
            };
            for shorter in simpler_blocks(contract, otherwise) {
                add(with(then.clone(), shorter));
            }
            for shorter in simpler_blocks(contract, then).filter(|block| !block.is_empty()) {
                add(with(shorter, otherwise.clone()));
            }
            simpler.splice(0..0, then.iter().chain(otherwise).cloned());
            return simpler;
        }
        _ => {}
    }
    simpler.extend(with_one_operand(contract, step, with_a_member_less));
    simpler
}

fn simpler_blocks<'a>(contract: &'a Contract, block: &'a [Step]) -> impl Iterator<Item = Vec<Step>> + 'a {
    without_one(block).chain(with_one(block, |_, step| simpler_steps(contract, step)))
}

/// The value with one member of a list or map left out, at any depth.
fn with_a_member_less(ty: &Type, value: &Value) -> Vec<Value> {
    let items = value.items();
    match (ty.required(), value) {
        (Type::List(list), Value::List(_)) => {
            let deeper = with_one(items, |_, item| with_a_member_less(&list.item, item));
            without_one(items).chain(deeper).map(Value::list).collect()
        }
        (Type::Map(map), Value::Map(entries)) => {
            let deeper = with_one(&entries.0, |_, (key, value)| {
                with_a_member_less(&map.value, value).into_iter().map(|value| (key.clone(), value)).collect()
            });
            without_one(&entries.0).chain(deeper).map(Value::map).collect()
        }
        (Type::Record(record), Value::Record(_)) => {
            with_one(items, |at, item| with_a_member_less(&record.fields[at].ty, item))
                .map(Value::record)
                .collect()
        }
        (Type::Action(actions), Value::Action(member, _)) => {
            let fields = &actions.members[*member].fields;
            let shorter = with_one(items, |at, item| with_a_member_less(&fields[at].ty, item));
            shorter.map(|args| Value::action(*member, args)).collect()
        }
        _ => Vec::new(),
    }
}

/// Each value that holds no other, with the name of its type.
fn leaves(contract: &Contract, step: &Step) -> Vec<(String, Value)> {
    let mut leaves = Vec::new();
    step.each_operand(contract, &mut |ty, operand| {
        operand.value.each_leaf(ty, |ty, leaf| leaves.push((ty.to_string(), leaf.clone())));
    });
    leaves
}

/// One leaf becomes another value that is in use, or a number that the deleted step may have led to.
fn with_another_value(contract: &Contract, step: &Step, in_use: &[(String, Value)]) -> Vec<Step> {
    let others = |ty: &Type, leaf: &Value| {
        let name = ty.to_string();
        let mut others: Vec<Value> =
            in_use.iter().filter(|(ty, _)| *ty == name).map(|(_, one)| one.clone()).collect();
        if let Value::Int(number) = leaf {
            let amounts = others
                .iter()
                .filter_map(|other| if let Value::Int(amount) = other { Some(*amount) } else { None });
            let moved: Vec<i64> = amounts.chain([1]).flat_map(|by| [number - by, number + by]).collect();
            others.extend(moved.into_iter().map(Value::Int));
        }
        others.retain(|other| other != leaf);
        others
    };
    with_one_operand(contract, step, |ty, value| {
        let mut changes = Vec::new();
        let mut count = 0..;
        value.each_leaf(ty, |ty, leaf| {
            let at = count.next();
            changes.extend(others(ty, leaf).into_iter().map(|other| (at, other)));
        });
        let changed = |(at, other): (Option<usize>, Value)| {
            let mut count = 0..;
            value.map_leaves(ty, &mut |_, leaf| if count.next() == at { other.clone() } else { leaf.clone() })
        };
        changes.into_iter().map(changed).collect()
    })
}

/// The step with one operand replaced, in each way that `others` gives and its type allows.
fn with_one_operand(
    contract: &Contract,
    step: &Step,
    others: impl Fn(&Type, &Value) -> Vec<Value>,
) -> Vec<Step> {
    let mut changes = Vec::new();
    let mut count = 0..;
    step.each_operand(contract, &mut |ty, operand| {
        let at = count.next();
        let allowed = others(ty, &operand.value).into_iter().filter(|other| conform(ty, other).is_ok());
        changes.extend(allowed.map(|other| (at, other)));
    });
    let changed = |(at, other): (Option<usize>, Value)| {
        let mut count = 0..;
        step.map_operands(contract, |_, old| {
            if count.next() == at { Operand::from(other.clone()) } else { old.clone() }
        })
    };
    changes.into_iter().map(changed).collect()
}

fn without_one<T: Clone>(items: &[T]) -> impl Iterator<Item = Vec<T>> {
    (0..items.len()).map(|at| [&items[..at], &items[at + 1..]].concat())
}

/// The items with one replaced, in each way that `others` gives.
fn with_one<'a, T: Clone>(
    items: &'a [T],
    others: impl Fn(usize, &T) -> Vec<T> + 'a,
) -> impl Iterator<Item = Vec<T>> + 'a {
    items.iter().enumerate().flat_map(move |(at, item)| {
        others(at, item).into_iter().map(move |other| [&items[..at], &[other], &items[at + 1..]].concat())
    })
}
