//! Proves, for all values at once, that a plain phrasing's text determines its operands.
//!
//! It does if every part of every operand has a hole or is settled by a condition, and no text can be cut into the
//! phrasing's holes and branches in two ways. Each printer is one to one, or else that second test fails.

mod automaton;
mod pattern;

pub use automaton::{CharClass, Fragment};
pub use pattern::Patterns;

use super::marks::mark;
use super::plan::{Condition, PlanPart, Printers, Round, ValuePlace};
use crate::check::Test;
use crate::value::{Type, Value};

/// Whether the plan's text determines its operands, which have these `types`. `inner` is the number of inner clauses.
pub fn is_one_to_one(parts: &[PlanPart], types: &[&Type], inner: usize, printers: Printers) -> bool {
    if !shows_all(parts, types) || !(0..inner).all(|at| shows_inner(parts, at)) {
        return false;
    }
    let mut patterns = Patterns::new(printers);
    let whole =
        patterns.clause(parts, true, &|patterns, at| patterns.automaton.one(CharClass::Exactly(mark(at))));
    patterns.automaton.allow_capital(&whole, &printers.words.style);
    patterns.automaton.proves_unambiguous(&whole)
}

/// The same for a text that gets no capital and no full stop, and whose loops may leave white space at its ends.
///
/// Two texts that differ only in such white space are one text once they are padded, so padding stands for trimming.
pub fn is_one_to_one_when_trimmed(parts: &[PlanPart], types: &[&Type], printers: Printers) -> bool {
    if !shows_all(parts, types) {
        return false;
    }
    let mut patterns = Patterns::new(printers);
    let text = patterns.parts(parts, Round::default(), &|_, _| Fragment::default());
    let automaton = &mut patterns.automaton;
    automaton.merge_white_space();
    let mut padding = |characters: &[char]| {
        let choices: Vec<Fragment> =
            characters.iter().map(|&one| automaton.one(CharClass::Exactly(one))).collect();
        let one = automaton.either(choices);
        automaton.any_number_of(one)
    };
    // A reader would also overlook a last full stop.
    let after = [&[' '], &printers.words.style.full_stops[..]].concat();
    // An empty text is padded once, or its padding could be cut in two ways.
    let blank = text.may_be_empty.then(|| padding(&after));
    let padded = [padding(&[' ']), Fragment { may_be_empty: false, ..text }, padding(&after)];
    let padded = automaton.sequence(padded);
    let whole = automaton.either([padded].into_iter().chain(blank));
    patterns.automaton.proves_unambiguous(&whole)
}

fn shows_all(parts: &[PlanPart], types: &[&Type]) -> bool {
    types.iter().enumerate().all(|(at, ty)| shows(parts, &ValuePlace::of(at), ty, &[]))
}

fn shows_inner(parts: &[PlanPart], wanted: usize) -> bool {
    parts.iter().any(|part| match part {
        PlanPart::Inner(at) => *at == wanted,
        PlanPart::If { then, otherwise, .. } => shows_inner(then, wanted) && shows_inner(otherwise, wanted),
        _ => false,
    })
}

/// Whether the way through `parts` tells the value at `place`, given that it is none of `ruled_out`.
fn shows(parts: &[PlanPart], place: &ValuePlace, ty: &Type, ruled_out: &[Value]) -> bool {
    let in_part = |part: &PlanPart| match part {
        PlanPart::Hole(hole) => {
            hole.place.variable == place.variable && place.members.starts_with(&hole.place.members)
        }
        PlanPart::Each(each) if each.over == *place => {
            let bound = ty.required().parts().into_iter().enumerate();
            bound.into_iter().all(|(at, ty)| shows(&each.body, &ValuePlace::of(each.variable + at), ty, &[]))
        }
        PlanPart::If { condition, then, otherwise } => {
            // One branch is taken for a few listed values, and the other for all the rest.
            let (listed, for_listed, for_rest) = match condition {
                Condition::Truthy(tested, falsy) if tested == place => (falsy.as_slice(), otherwise, then),
                Condition::Compares(tested, Test::Equal, value) if tested == place => {
                    (std::slice::from_ref(value), then, otherwise)
                }
                _ => return shows(then, place, ty, ruled_out) && shows(otherwise, place, ty, ruled_out),
            };
            (listed.iter().filter(|value| !ruled_out.contains(value)).count() <= 1
                || shows(for_listed, place, ty, ruled_out))
                && shows(for_rest, place, ty, &[ruled_out, listed].concat())
        }
        _ => false,
    };
    let by_members = || match ty.required() {
        Type::Record(record) if !ty.is_optional() || ruled_out.contains(&Value::Null) => record
            .fields
            .iter()
            .enumerate()
            .all(|(at, field)| shows(parts, &place.member(at), &field.ty, &[])),
        _ => false,
    };
    has_one_value_left(ty, ruled_out) || parts.iter().any(in_part) || by_members()
}

fn has_one_value_left(ty: &Type, ruled_out: &[Value]) -> bool {
    // Two more than are ruled out are enough to tell.
    let enough = ruled_out.len() + 2;
    let values: Vec<Value> = match (ty.required(), ty.required().bounds()) {
        (Type::Bool, _) => vec![Value::Bool(true), Value::Bool(false)],
        (Type::Enum(declared), _) => declared.members.iter().take(enough).cloned().map(Value::Text).collect(),
        (_, Some(bounds)) => (bounds.min..=bounds.max).take(enough).map(Value::Int).collect(),
        _ => return false,
    };
    let values = values.into_iter().chain(ty.is_optional().then_some(Value::Null));
    values.filter(|value| !ruled_out.contains(value)).count() <= 1
}
