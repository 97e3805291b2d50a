//! Chooses the wrong options, so that the answer does not stand out among them.
//!
//! Values that are made by changing the answer surround it: it is the middle number, or the list that the others most
//! resemble. So several sets are drawn, and the one is kept in which the answer has a rank that was drawn beforehand.

use super::near::{Neighbours, blend};
use crate::baseline::oddness;
use crate::check::{Contract, Scenario};
use crate::eval::Machine;
use crate::mistake::readings_of;
use crate::random::Random;
use crate::value::{Type, Value, conform, same_answer};

const SETS_TRIED: usize = 24;
/// For each option that a set still lacks.
const DRAWS_FOR_AN_OPTION: usize = 12;
/// The question is also asked after at most this many of the steps.
const EARLIER_MOMENTS: usize = 16;

struct Sources<'a> {
    /// That of the whole answer.
    ty: &'a Type,
    answer: &'a Value,
    mistaken: Vec<Value>,
    plausible: Vec<Value>,
    neighbours: Neighbours<'a>,
}

/// Up to `wanted` whole answers, all wrong and all different.
pub fn wrong_answers(
    contract: &Contract,
    scenario: &Scenario,
    answer: &Value,
    wanted: usize,
    random: &mut Random,
) -> Vec<Value> {
    let mut draw = |neighbours| among(neighbours, (contract, scenario, answer), wanted, random);
    let found = draw(Neighbours::new(contract, scenario, answer));
    // A name that the prompt never mentions can be ruled out at sight, so such names come last of all.
    if found.is_empty() {
        draw(Neighbours::new(contract, scenario, answer).with_strangers(contract, scenario))
    } else {
        found
    }
}

fn among<'a>(
    neighbours: Neighbours<'a>,
    (contract, scenario, answer): (&'a Contract, &Scenario, &'a Value),
    wanted: usize,
    random: &mut Random,
) -> Vec<Value> {
    let ty = scenario.answer_type(contract);
    let mut sources = Sources { ty, answer, mistaken: Vec::new(), plausible: Vec::new(), neighbours };
    let mistaken = readings_of(contract, scenario).filter_map(|one| one.answer(contract, scenario, answer));
    sources.mistaken = sources.usable(mistaken);
    let asked = scenario.option_type(contract).map(Type::required);
    if let Some(single @ (Type::Bool | Type::Enum(_) | Type::Symbol(_) | Type::Text)) = asked {
        return sources.single_words(&ty.fields()[0].ty, single, wanted, random);
    }
    sources.plausible = sources.usable(sources.plausible_answers(contract, scenario));

    // Each mistake changes another part of a record, so that a vote of many on each part would give the answer.
    let has_many_parts =
        asked.is_none_or(|ty| ty.contains(&|part| matches!(part, Type::Record(_) | Type::Map(_))));
    let most_mistaken = if has_many_parts { wanted.div_ceil(2) } else { wanted };
    let ranks = [random.fraction(), random.fraction()];
    let mut best: Option<(usize, Vec<Value>)> = None;
    for _ in 0..SETS_TRIED {
        let set = sources.draw_set(wanted, most_mistaken, random);
        let miss = sources.miss(&set, ranks) + SETS_TRIED * wanted * (wanted + 1 - set.len());
        if best.as_ref().is_none_or(|(least, _)| miss < *least) {
            best = Some((miss, set));
        }
        if miss == 0 {
            break;
        }
    }
    best.map(|(_, set)| set[1..].to_vec()).unwrap_or_default()
}

impl Sources<'_> {
    /// One that does not fit the contract could be ruled out at sight.
    fn is_new(&self, one: &Value, others: &[Value]) -> bool {
        let is_same = |other| same_answer(self.ty, one, other);
        !is_same(self.answer) && !others.iter().any(is_same) && conform(self.ty, one).is_ok()
    }

    fn usable(&self, answers: impl IntoIterator<Item = Value>) -> Vec<Value> {
        let mut usable = Vec::new();
        for one in answers {
            if self.is_new(&one, &usable) {
                usable.push(one);
            }
        }
        usable
    }

    /// Names are not nearer to one another or further, so any choice of them will do.
    fn single_words(mut self, declared: &Type, ty: &Type, wanted: usize, random: &mut Random) -> Vec<Value> {
        let mut others = self.neighbours.named(ty);
        others.extend(declared.is_optional().then_some(Value::Null));
        random.shuffle(&mut self.mistaken);
        random.shuffle(&mut others);
        let others = others.into_iter().take(2 * wanted + 1).map(|one| Value::record(vec![one]));
        let mut all = self.usable(self.mistaken.iter().cloned().chain(others));
        all.truncate(wanted);
        all
    }

    /// What the question gives earlier in the scenario, and numbers that are stated as the answer is, or is not.
    fn plausible_answers(&self, contract: &Contract, scenario: &Scenario) -> Vec<Value> {
        let (steps, Some(question)) = scenario.split_question() else { return Vec::new() };
        let mut answers = Vec::new();
        let mut machine = Machine::careless(contract, scenario.initial.clone());
        for (at, step) in steps.iter().enumerate() {
            if at % steps.len().div_ceil(EARLIER_MOMENTS) == 0 {
                let mut asking = Machine::careless(contract, machine.state.clone());
                answers.extend(asking.step(question).ok().map(|()| asking.answer()));
            }
            drop(machine.step(step));
        }
        if let ([field], [number @ Value::Int(_)]) = (self.ty.fields(), self.answer.items()) {
            let stated = self.neighbours.stated(field.ty.required());
            if stated.contains(number) {
                answers.extend(stated.into_iter().take(EARLIER_MOMENTS).map(|one| Value::record(vec![one])));
            } else {
                answers.retain(|one| one.items().iter().all(|value| !stated.contains(value)));
            }
        }
        answers
    }

    /// The answer, and then wrong ones.
    fn draw_set(&mut self, wanted: usize, most_mistaken: usize, random: &mut Random) -> Vec<Value> {
        random.shuffle(&mut self.mistaken);
        let mut set = vec![self.answer.clone()];
        set.extend(self.mistaken.iter().take(most_mistaken).cloned());
        for _ in 0..DRAWS_FOR_AN_OPTION * wanted {
            if set.len() > wanted {
                break;
            }
            let any = |random: &mut Random| &set[random.index(set.len())];
            let drawn = match random.below(3) {
                0 => random.pick(&self.plausible).cloned(),
                1 => {
                    let other =
                        random.pick(&self.mistaken).filter(|_| random.one_in(2)).unwrap_or(any(random));
                    Some(blend(self.ty, self.answer, any(random), other, random))
                }
                _ => Some(self.neighbours.changed(self.ty, any(random), random)),
            };
            if let Some(drawn) = drawn.filter(|one| self.is_new(one, &set)) {
                set.push(drawn);
            }
        }
        set
    }

    /// How far the answer is from the ranks that it should have, in half places: by its size, and by its oddness.
    fn miss(&self, set: &[Value], [size_rank, oddness_rank]: [f64; 2]) -> usize {
        let off = |measures: Vec<i128>, rank: f64| {
            let wanted = (rank * set.len() as f64) as usize;
            let below = measures.iter().filter(|other| **other < measures[0]).count();
            let level = measures[1..].iter().filter(|other| **other == measures[0]).count();
            (2 * below + level).abs_diff(2 * wanted)
        };
        let number = |one: &Value| {
            if let [Value::Int(number)] = one.items() { Some(i128::from(*number)) } else { None }
        };
        match set.iter().map(number).collect() {
            Some(numbers) => off(numbers, size_rank),
            None => {
                let sizes = set.iter().map(|one| one.weight(u64::MAX).into()).collect();
                off(sizes, size_rank) + 2 * off(oddness(self.ty, set), oddness_rank)
            }
        }
    }
}
