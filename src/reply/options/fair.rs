//! Chooses among sets of options, so that the answer has no usual rank in them.
//!
//! Values that are made by changing the answer surround it: it is the middle number, or the list that the others most
//! resemble. So a few sets are gathered in which, taken together, it has each rank equally often. One of those is drawn.

use crate::baseline::oddness;
use crate::random::Random;
use crate::value::{Type, Value};

/// How many sets are gathered. Twelve can be divided evenly among two, three, four or six ranks.
const GATHERED: usize = 12;
/// The integer that stands for a share of 1. Up to ten tied options can divide it with no remainder.
const WHOLE: i64 = 2520;

/// Draws one of the sets, which all start with the answer and are equally long. Of two that serve alike, the
/// earlier is gathered.
pub fn choose<'s>(ty: &Type, sets: &'s [Vec<Value>], random: &mut Random) -> Option<&'s Vec<Value>> {
    let leanings: Vec<Vec<i64>> = sets.iter().map(|set| leaning(ty, set)).collect();
    let mut total = vec![0; leanings.first()?.len()];
    let mut gathered = Vec::new();
    for _ in 0..GATHERED {
        let unevenness =
            |at: &usize| total.iter().zip(&leanings[*at]).map(|(sum, one)| (sum + one).pow(2)).sum::<i64>();
        let best = (0..sets.len()).min_by_key(unevenness)?;
        total.iter_mut().zip(&leanings[best]).for_each(|(sum, one)| *sum += one);
        gathered.push(best);
    }
    random.pick(&gathered).map(|at| &sets[*at])
}

/// For each rank, how far the answer's hold on it exceeds an even share. The ranks by size come first, and
/// then those by oddness.
fn leaning(ty: &Type, set: &[Value]) -> Vec<i64> {
    let size = |one: &Value| match one.items() {
        [Value::Int(number)] => i128::from(*number),
        _ => one.weight(u64::MAX).into(),
    };
    let by_rank = |measures: Vec<i128>| {
        let below = measures.iter().filter(|other| **other < measures[0]).count();
        let tied = measures.iter().filter(|other| **other == measures[0]).count();
        let held = move |rank| if (below..below + tied).contains(&rank) { WHOLE / tied as i64 } else { 0 };
        (0..set.len()).map(move |rank| held(rank) - WHOLE / set.len() as i64)
    };
    by_rank(set.iter().map(size).collect()).chain(by_rank(oddness(ty, set))).collect()
}
