//! Sweeps the small numbers of a template that computes, once, for those that it prints alike.
//!
//! They can lie far apart: `{{ n // 12 }}{{ n % 12 }}` prints 23 as it prints 133.

use foldhash::HashMap;

use super::values::sample_operands;
use crate::value::{Type, Value};
use crate::wording::clause::Clause;
use crate::wording::phrasing::{Form, NumberTwins};
use crate::wording::speaker::{Speaker, Voice};

const SWEPT_NUMBERS: usize = 2048;
const SWEPT_OPERANDS: usize = 4;
const LOWEST_NUMBER: i64 = -16;
const SWEPT_BYTES: usize = 256 << 10;

/// For each number among the clause's operands, one that may read the same.
pub fn twins_of(speaker: Speaker, clause: &Clause, form: &Form) -> Vec<i64> {
    let template = &form.phrasing.template;
    if form.plan.is_some()
        || !form.phrasing.is_own
        || form.phrasing.prints_state
        || template.facts.numbers.is_empty()
    {
        return Vec::new();
    }
    let twins = form.twins.get_or_init(|| sweep(speaker, clause, form));
    let twin = |(at, value): (usize, &Value)| match value {
        Value::Int(number) => twins.get(&(at, *number)).copied(),
        _ => None,
    };
    clause.operands.iter().map(|operand| &operand.value).enumerate().filter_map(twin).collect()
}

/// Finds the numbers that print alike. The other operands are samples, so that the result does not depend on which row
/// comes first.
fn sweep(speaker: Speaker, clause: &Clause, form: &Form) -> NumberTwins {
    let types = clause.slot.operand_types(speaker.contract, clause.path);
    let plain = Clause { operands: sample_operands(types.iter().copied()), ..clause.clone() };
    let numbers = types.iter().enumerate().filter(|(_, ty)| !matches!(ty.required(), Type::Quantity(_)));
    let ranges = numbers.filter_map(|(at, ty)| Some((at, ty.required().bounds()?)));
    let mut twins = NumberTwins::default();
    let mut bytes = 0;
    for (at, bounds) in ranges.take(SWEPT_OPERANDS) {
        let mut clause = plain.clone();
        let mut first_with: HashMap<String, i64> = HashMap::default();
        for number in (bounds.min.max(LOWEST_NUMBER)..=bounds.max).take(SWEPT_NUMBERS) {
            clause.operands[at] = Value::Int(number).into();
            let Some(text) = speaker.try_render(&clause, &Voice::Form(form)) else {
                // Few templates fail on a small number, and one that runs out of fuel is slow to.
                if number > 1 { break } else { continue }
            };
            bytes += text.len();
            if bytes > SWEPT_BYTES {
                return twins;
            }
            let first = *first_with.entry(text).or_insert(number);
            if first != number {
                twins.insert((at, number), first);
                twins.entry((at, first)).or_insert(number);
            }
        }
    }
    twins
}
