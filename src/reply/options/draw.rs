//! Finds the wrong options: first the answers of mistakes, and then other plausible values.

use super::fair;
use super::near::{Neighbours, blend};
use crate::check::{Contract, Scenario};
use crate::eval::Machine;
use crate::limits::JSON_DEPTH;
use crate::mistake::readings_of;
use crate::random::Random;
use crate::value::{Type, Value, conform, from_json, json, parse_json, same_answer};

const SETS_TRIED: usize = 24;
/// How many draws a set gets for each wrong option that is wanted.
const DRAWS_FOR_AN_OPTION: usize = 12;
/// The question is also asked after at most this many of the steps.
const EARLIER_MOMENTS: usize = 16;

/// What the wrong options of one scenario are drawn from.
struct WrongAnswerPool<'a> {
    /// The type of the whole answer.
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
    let mut draw = |neighbours| among(neighbours, contract, scenario, answer, wanted, random);
    let found = draw(Neighbours::new(contract, scenario, answer));
    // A name that the prompt never mentions can be ruled out at sight, so such names come last of all.
    if found.is_empty() {
        draw(Neighbours::new(contract, scenario, answer).with_unmentioned_names(contract, scenario))
    } else {
        found
    }
}

fn among<'a>(
    neighbours: Neighbours<'a>,
    contract: &'a Contract,
    scenario: &Scenario,
    answer: &'a Value,
    wanted: usize,
    random: &mut Random,
) -> Vec<Value> {
    let ty = scenario.answer_type(contract);
    let mut pool = WrongAnswerPool { ty, answer, mistaken: Vec::new(), plausible: Vec::new(), neighbours };
    let mistaken = readings_of(contract, scenario).filter_map(|one| one.answer(contract, scenario, answer));
    pool.mistaken = pool.usable(mistaken);
    let asked = scenario.option_type(contract).map(Type::required);
    if let Some(single @ (Type::Bool | Type::Enum(_) | Type::Symbol(_) | Type::Text)) = asked {
        return pool.single_words(&ty.fields()[0].ty, single, wanted, random);
    }
    pool.plausible = pool.usable(pool.plausible_answers(contract, scenario));

    // Each mistake changes another part of a list or a record. With many such options, a majority vote on
    // each part would give the answer away, so fewer may be used.
    let is_number = asked.is_some_and(|ty| ty.bounds().is_some());
    let fewest_mistaken = if is_number { wanted } else { wanted.div_ceil(2).min(2) };
    let most_mistaken = pool.mistaken.len().clamp(fewest_mistaken, wanted);
    let mut sets = Vec::new();
    for tried in 0..SETS_TRIED {
        let mistaken =
            most_mistaken - (most_mistaken - fewest_mistaken) * tried.min(SETS_TRIED / 4) / (SETS_TRIED / 4);
        sets.push(pool.draw_set(wanted, mistaken, random));
    }
    let longest = sets.iter().map(Vec::len).max().unwrap_or(0);
    sets.retain(|set| set.len() == longest);
    let chosen = fair::choose(ty, &sets, random).expect("the longest set is always kept");
    chosen[1..].to_vec()
}

impl WrongAnswerPool<'_> {
    /// Whether it is wrong, differs from the others, and fits its type. One that does not fit could be ruled
    /// out at sight.
    fn is_new(&self, one: &Value, others: &[Value]) -> bool {
        let is_same = |other| same_answer(self.ty, one, other);
        !is_same(self.answer) && !others.iter().any(is_same) && conform(self.ty, one).is_ok()
    }

    fn usable(&self, answers: impl IntoIterator<Item = Value>) -> Vec<Value> {
        let mut usable = Vec::new();
        for one in answers {
            // A mistaken run can leave a null where the type has none, which only reading its JSON notices.
            let is_well_typed = || {
                let written = parse_json(&json::to_string(self.ty, &one), JSON_DEPTH);
                written.is_ok_and(|written| from_json(self.ty, &written).is_ok())
            };
            if self.is_new(&one, &usable) && is_well_typed() {
                usable.push(one);
            }
        }
        usable
    }

    /// Wrong answers for a question whose answer is one word. No word is nearer to the answer than another,
    /// so any choice will do.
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

    /// The answers that the question has earlier in the scenario. If the right answer is a number that the
    /// prompt states, other stated numbers are added. If it is one that the prompt does not state, stated
    /// ones are left out.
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

    /// Draws one set of options, which starts with the right answer.
    fn draw_set(&mut self, wanted: usize, most_mistaken: usize, random: &mut Random) -> Vec<Value> {
        random.shuffle(&mut self.mistaken);
        let mut set = vec![self.answer.clone()];
        set.extend(self.mistaken.iter().take(most_mistaken).cloned());
        for _ in 0..DRAWS_FOR_AN_OPTION * wanted {
            if set.len() > wanted {
                break;
            }
            let any = |random: &mut Random| &set[random.index(set.len())];
            let drawn = match random.below(6) {
                0 => random.pick(&self.plausible).cloned(),
                1..=3 => (random.pick(&set[1..]).zip(random.pick(&set[1..])))
                    .map(|(one, other)| blend(self.ty, self.answer, one, other, random)),
                _ => Some(self.neighbours.changed(self.ty, any(random), random)),
            };
            if let Some(drawn) = drawn.filter(|one| self.is_new(one, &set)) {
                set.push(drawn);
            }
        }
        set
    }
}
