//! What `swaps` draws.

use std::collections::BTreeSet;

use serde_json::Value;

use super::sample::{Case, assert_between};
use super::{SWAPS, chance};

fn first_held<'a>(case: &'a Case, who: &Value) -> &'a Value {
    &case.initial["holds"][who.as_str().unwrap()]
}

/// Those with whom the asked person swaps, in order.
fn partners(case: &Case) -> Vec<&Value> {
    let (swaps, question) = case.split_question();
    let pairs = swaps.iter().map(|swap| (&swap["args"]["a"], &swap["args"]["b"]));
    let both_ways = pairs.flat_map(|(a, b)| [(a, b), (b, a)]);
    both_ways.filter(|(one, _)| **one == question["args"]["who"]).map(|(_, other)| other).collect()
}

#[test]
fn no_one_name_gives_the_answer_or_rules_it_out() {
    type Pick = fn(&Case) -> Option<&Value>;
    let picks: [(&str, Pick); 4] = [
        ("the person who is asked about", |case| Some(&case.split_question().1["args"]["who"])),
        ("the first partner", |case| partners(case).first().copied()),
        ("the last partner", |case| partners(case).last().copied()),
        ("the last name in a swap", |case| Some(&case.split_question().0.last()?["args"]["b"])),
    ];
    for (whose, pick) in picks {
        let passes =
            SWAPS.share(|case| pick(case).is_some_and(|who| *first_held(case, who) == case.answer["answer"]));
        assert_between(whose, passes, chance(&SWAPS) - 5.0, chance(&SWAPS) + 5.0);
    }
}

#[test]
fn groups_have_from_three_to_seven_people() {
    let sizes: BTreeSet<usize> =
        SWAPS.cases.iter().map(|case| case.initial["holds"].as_object().unwrap().len()).collect();
    assert_eq!(Vec::from_iter(sizes), [3, 4, 5, 6, 7]);
}
