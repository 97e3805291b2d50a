//! Baselines that read only the options of a question: always one letter, or the option most like the others.

use std::collections::BTreeMap;

use super::summary::Baseline;
use crate::value::{Type, Value, same_answer};

/// How a guesser who reads only the options did on one scenario.
pub struct OptionGuess {
    pub options: usize,
    /// The position of the right answer among the options.
    place: usize,
    /// Whether the answer is the first of the options that are most like the others.
    is_typical: bool,
    are_all_alike: bool,
}

#[derive(Default)]
pub struct OptionGuesses {
    by_place: BTreeMap<usize, u64>,
    typical: u64,
    has_typical: bool,
}

impl OptionGuess {
    /// `None` if the answer is not among the options.
    pub fn among(ty: &Type, options: &[Value], answer: &Value) -> Option<OptionGuess> {
        let place = options.iter().position(|option| same_answer(ty, option, answer))?;
        let oddness = oddness(ty, options);
        let typical = (0..options.len()).min_by_key(|&at| oddness[at])?;
        let are_all_alike = oddness.iter().all(|one| *one == oddness[0]);
        Some(OptionGuess { options: options.len(), place, is_typical: typical == place, are_all_alike })
    }
}

impl OptionGuesses {
    pub fn add(&mut self, guess: &OptionGuess) {
        *self.by_place.entry(guess.place).or_default() += 1;
        self.typical += u64::from(guess.is_typical);
        self.has_typical |= !guess.are_all_alike;
    }

    /// The scores over the scenarios of several questions. The list is empty if no prompt has options.
    pub fn baselines(all: &[&OptionGuesses], total: u64) -> Vec<Baseline> {
        let baseline = |name: &str, description: &str, passed| Baseline {
            name: name.into(),
            description: description.into(),
            passed,
            total,
        };
        let mut by_place = BTreeMap::<usize, u64>::new();
        for (place, count) in all.iter().flat_map(|guesses| &guesses.by_place) {
            *by_place.entry(*place).or_default() += count;
        }
        let letter = by_place.into_values().max();
        let letter = letter.map(|passed| baseline("commonest-letter", "giving the commonest letter", passed));
        let typical = all.iter().any(|guesses| guesses.has_typical).then(|| {
            let passed = all.iter().map(|guesses| guesses.typical).sum();
            baseline("typical-option", "taking the option most like the others", passed)
        });
        letter.into_iter().chain(typical).collect()
    }
}

/// For each answer, how far it is from all the others together.
pub fn oddness(ty: &Type, answers: &[Value]) -> Vec<i128> {
    let between = |one: &Value, other: &Value| match (one.items(), other.items()) {
        ([Value::Int(one)], [Value::Int(other)]) => i128::from(one.abs_diff(*other)),
        _ => differing_parts(ty, one, other) as i128,
    };
    answers.iter().map(|one| answers.iter().map(|other| between(one, other)).sum()).collect()
}

fn differing_parts(ty: &Type, one: &Value, other: &Value) -> usize {
    let pairs = || one.items().iter().zip(other.items());
    match (ty.required(), one, other) {
        _ if one == other => 0,
        (Type::Record(record), Value::Record(_), Value::Record(_)) => record
            .fields
            .iter()
            .zip(pairs())
            .map(|(field, (one, other))| differing_parts(&field.ty, one, other))
            .sum(),
        (Type::List(list), Value::List(left), Value::List(right))
            if !list.unordered && left.len() == right.len() =>
        {
            pairs().map(|(one, other)| differing_parts(&list.item, one, other)).sum()
        }
        (_, Value::List(left), Value::List(right)) => unshared(left, right),
        (_, Value::Map(left), Value::Map(right)) => unshared(&left.0, &right.0),
        _ => 1,
    }
}

/// How many members only one of the two has.
fn unshared<T: Ord>(left: &[T], right: &[T]) -> usize {
    let mut surplus = BTreeMap::<&T, isize>::new();
    left.iter().for_each(|one| *surplus.entry(one).or_default() += 1);
    right.iter().for_each(|one| *surplus.entry(one).or_default() -= 1);
    surplus.into_values().map(isize::unsigned_abs).sum()
}
