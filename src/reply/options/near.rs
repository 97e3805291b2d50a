//! Values that are near an answer, made of what the scenario itself names.

use std::collections::{BTreeMap, BTreeSet};

use crate::check::{Contract, Scenario};
use crate::eval::pool_values;
use crate::random::Random;
use crate::value::notation::Notation;
use crate::value::{Name, Type, Value};

/// A changed number moves in one of these steps, if it and about half of the other numbers are multiples of
/// that. A number that is less round would stand out.
const ROUND_STEPS: [i64; 9] = [1000, 100, 60, 50, 30, 25, 15, 10, 5];
/// A number may move at least this many steps.
const LEAST_REACH: i64 = 3;
/// An instant moves at most this many steps.
const INSTANT_REACH: i64 = 14;
/// How many names are taken from a pool, and how many are made up.
const NAMES_FROM_A_POOL: usize = 32;
const MADE_UP_NAMES: usize = 3;

/// What tells the types of plain values apart.
type TypeKey = (&'static str, Option<Name>);

pub struct Neighbours<'a> {
    /// The plain values of the prompt, and those of the answer.
    stated: BTreeMap<TypeKey, BTreeSet<Value>>,
    answered: BTreeMap<TypeKey, BTreeSet<Value>>,
    /// The name of the trace, whose length is never changed. It has a result for each step, so another length
    /// would be wrong at sight.
    trace: Option<&'a Name>,
}

fn key_of(ty: &Type) -> TypeKey {
    (ty.kind(), ty.required().name().cloned())
}

fn note(values: &mut BTreeMap<TypeKey, BTreeSet<Value>>, ty: &Type, leaf: &Value) {
    values.entry(key_of(ty)).or_default().insert(leaf.clone());
}

impl<'a> Neighbours<'a> {
    pub fn new(contract: &'a Contract, scenario: &Scenario, answer: &Value) -> Self {
        let mut stated = BTreeMap::new();
        scenario.each_leaf(contract, &mut |ty, leaf| note(&mut stated, ty, leaf));
        let mut answered = BTreeMap::new();
        answer.each_leaf(scenario.answer_type(contract), |ty, leaf| note(&mut answered, ty, leaf));
        let trace = contract.trace.as_ref().filter(|_| scenario.asked().is_none()).map(|trace| &trace.name);
        Neighbours { stated, answered, trace }
    }

    /// Adds names that the scenario does not hold: those of its pools, or else made-up ones.
    pub fn with_unmentioned_names(mut self, contract: &Contract, scenario: &Scenario) -> Self {
        for pool in contract.generate.pools_of(scenario.theme.as_ref()) {
            for value in pool_values(contract, pool).unwrap_or_default().iter().take(NAMES_FROM_A_POOL) {
                value.each_leaf(&pool.item, |ty, leaf| note(&mut self.answered, ty, leaf));
            }
        }
        for ty in contract.types.iter().filter(|ty| matches!(ty, Type::Symbol(_))).chain([&Type::Text]) {
            if self.named(ty).len() < 2 {
                let made_up = |number| Value::text(format!("{} {number}", ty.to_string().to_lowercase()));
                (1..=MADE_UP_NAMES).for_each(|number| note(&mut self.answered, ty, &made_up(number)));
            }
        }
        self
    }

    pub fn stated(&self, ty: &Type) -> Vec<Value> {
        self.stated.get(&key_of(ty)).into_iter().flatten().cloned().collect()
    }

    /// All the values of a boolean or an enum. Of another type, those that the scenario or its answer holds.
    pub fn named(&self, ty: &Type) -> Vec<Value> {
        match ty.required() {
            Type::Bool => vec![Value::Bool(false), Value::Bool(true)],
            Type::Enum(declared) => declared.members.iter().cloned().map(Value::Text).collect(),
            other => {
                let key = key_of(other);
                let none = BTreeSet::new();
                let [stated, answered] =
                    [&self.stated, &self.answered].map(|all| all.get(&key).unwrap_or(&none));
                stated.union(answered).cloned().collect()
            }
        }
    }

    /// The value with one part changed. It may come out the same, or not fit its type.
    pub fn changed(&self, ty: &Type, value: &Value, random: &mut Random) -> Value {
        if ty.is_optional() && !value.is_null() && random.one_in(5) {
            return Value::Null;
        }
        let mut items = value.items().to_vec();
        let at = random.index(value.member_count());
        match (ty.required(), value) {
            (Type::Record(record), Value::Record(_)) if !items.is_empty() => {
                let field = &record.fields[at];
                items[at] = match (&field.ty, self.trace == Some(&field.name)) {
                    (Type::List(list), true) => self.with_item_changed(&list.item, &items[at], random),
                    _ => self.changed(&field.ty, &items[at], random),
                };
                Value::record(items)
            }
            (Type::Action(actions), Value::Action(member, _)) if !items.is_empty() => {
                items[at] = self.changed(&actions.members[*member].fields[at].ty, &items[at], random);
                Value::action(*member, items)
            }
            (Type::Action(actions), _) => {
                let member = random.index(actions.members.len());
                self.made_of(actions.members[member].fields.iter().map(|field| &field.ty), random)
                    .map_or_else(|| value.clone(), |args| Value::action(member, args))
            }
            (Type::List(list), _) => {
                match random.below(4) {
                    0 if !items.is_empty() => drop(items.remove(at)),
                    1 if !items.is_empty() => return self.with_item_changed(&list.item, value, random),
                    2 if items.len() > 1 => items.swap(at, random.index(value.member_count())),
                    _ => items.extend(self.any(&list.item, random)),
                }
                Value::list(items)
            }
            (Type::Map(map), _) => {
                let mut entries =
                    if let Value::Map(entries) = value { entries.0.to_vec() } else { Vec::new() };
                match (random.below(4), self.any(&map.key, random), self.any(&map.value, random)) {
                    (0, ..) if !entries.is_empty() => drop(entries.remove(at)),
                    (0 | 1, Some(Value::Text(key)), Some(new))
                        if entries.iter().all(|(known, _)| *known != key) =>
                    {
                        entries.push((key, new));
                    }
                    _ if !entries.is_empty() => {
                        entries[at].1 = self.changed(&map.value, &entries[at].1, random)
                    }
                    _ => {}
                }
                Value::map(entries)
            }
            (number, Value::Int(anchor)) => Value::Int(self.near_number(number, *anchor, random)),
            (other, _) => self.any(other, random).unwrap_or_else(|| value.clone()),
        }
    }

    fn with_item_changed(&self, item: &Type, list: &Value, random: &mut Random) -> Value {
        let mut items = list.items().to_vec();
        let at = random.index(items.len());
        if let Some(one) = items.get_mut(at) {
            *one = self.changed(item, one, random);
        }
        Value::list(items)
    }

    /// Some value of the type, if the scenario names enough values to build one.
    fn any(&self, ty: &Type, random: &mut Random) -> Option<Value> {
        match ty.required() {
            Type::Record(record) => {
                self.made_of(record.fields.iter().map(|field| &field.ty), random).map(Value::record)
            }
            collection @ (Type::List(_) | Type::Map(_)) => collection.cleared(),
            plain => {
                let least = || plain.bounds().map(|bounds| Value::Int(0.clamp(bounds.min, bounds.max)));
                random.pick(&self.named(plain)).cloned().or_else(least).or_else(|| ty.cleared())
            }
        }
    }

    fn made_of<'t>(&self, types: impl Iterator<Item = &'t Type>, random: &mut Random) -> Option<Vec<Value>> {
        types.map(|ty| self.any(ty, random)).collect()
    }

    fn near_number(&self, ty: &Type, anchor: i64, random: &mut Random) -> i64 {
        let number = |value: Value| if let Value::Int(number) = value { Some(number) } else { None };
        let numbers: Vec<i64> = self.named(ty).into_iter().filter_map(number).chain([anchor]).collect();
        let least = numbers.iter().copied().min().unwrap_or(anchor);
        let most = numbers.iter().copied().max().unwrap_or(anchor);
        let is_round = |step: &i64| {
            let round = numbers.iter().filter(|number| **number != anchor && *number % step == 0).count();
            anchor % step == 0 && round > 0 && 2 * (round + 2) > numbers.len()
        };
        let is_date = ty.notation() == Some(Notation::Date);
        let step = ROUND_STEPS.into_iter().find(is_round).filter(|_| !is_date).unwrap_or(1);
        let spread = (most - least).min(anchor.abs()) / step / 2;
        // How large an instant is says nothing about how far a plausible one may lie from it, so its reach is
        // fixed.
        let most_reach = if ty.kind() == "instant" { INSTANT_REACH } else { i64::MAX };
        let reach = spread.clamp(LEAST_REACH, most_reach);
        let near = anchor + step * random.between(-reach, reach);
        // Where nothing is negative, a negative number would be wrong at sight.
        if least >= 0 { near.abs() } else { near }
    }
}

/// `base` with the changes that `one` and `other` each make to it. Where they clash, chance decides.
pub fn blend(ty: &Type, base: &Value, one: &Value, other: &Value, random: &mut Random) -> Value {
    let mut each =
        |part: &Type, at: usize| blend(part, &base.items()[at], &one.items()[at], &other.items()[at], random);
    let length = base.member_count();
    match (ty.required(), [base, one, other]) {
        _ if one == base => other.clone(),
        _ if other == base => one.clone(),
        (Type::Record(record), [Value::Record(_), Value::Record(_), Value::Record(_)]) => {
            Value::record(record.fields.iter().enumerate().map(|(at, field)| each(&field.ty, at)).collect())
        }
        (Type::List(list), [Value::List(_), Value::List(one), Value::List(other)]) => {
            if !list.unordered && one.len() == length && other.len() == length {
                return Value::list((0..length).map(|at| each(&list.item, at)).collect());
            }
            let [in_base, in_other] = [base.items(), other].map(BTreeSet::from_iter);
            let in_one = BTreeSet::from_iter(one.iter());
            let kept = one.iter().filter(|item| in_other.contains(item) || !in_base.contains(item));
            let added = other.iter().filter(|item| !in_base.contains(item) && !in_one.contains(item));
            Value::list(kept.chain(added).cloned().collect())
        }
        (_, all) => all[random.index(all.len())].clone(),
    }
}
