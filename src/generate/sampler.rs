//! Draws values of a type: from the contract's pools, or from small defaults that collide often.

use std::sync::Arc;

use crate::check::{Contract, Operand, Pool, fits};
use crate::diagnostic::Result;
use crate::eval::pool_values;
use crate::random::Random;
use crate::value::quantity::Quantity;
use crate::value::{Bounds, Field, ListKind, Name, Type, Value, conform};

const TEXTS: [&str; 9] =
    ["", "null", "draft", "Draft", "on hold", "已确认", "say \"yes\"", "a\\b", "one\ntwo"];
const SYMBOLS: u64 = 5;
const SMALL_RANGE: i64 = 20;
const LONGEST_LIST: usize = 3;

pub enum Sampler {
    Choice(Vec<Value>),
    Range(Bounds),
    Optional(Box<Sampler>),
    List(ListKind, Box<Sampler>),
    Record(Vec<Sampler>),
    Map(Box<Sampler>, Box<Sampler>),
    Action(Vec<Vec<Sampler>>),
}

pub struct Pools<'a>(Vec<(&'a Pool, Vec<Value>)>);

impl<'a> Pools<'a> {
    pub fn new(contract: &'a Contract) -> Result<Self> {
        let pools = contract.generate.pools.iter().map(|pool| Ok((pool, pool_values(contract, pool)?)));
        pools.collect::<Result<_>>().map(Pools)
    }

    /// The pool named after the field or parameter, or else the one named after the type.
    pub fn find(&self, ty: &Type, label: &str) -> Option<Vec<Value>> {
        let named = |name: &str| {
            let suits = |pool: &Pool| {
                fits(ty.required(), pool.item.required(), false)
                    && (pool.item.is_optional() || !ty.is_optional())
            };
            let (_, values) = self.0.iter().find(|(pool, _)| pool.name.text == name && suits(pool))?;
            let usable =
                |value: &&Value| (ty.is_optional() || !value.is_null()) && conform(ty, value).is_ok();
            Some(values.iter().filter(usable).cloned().collect::<Vec<_>>())
                .filter(|values| !values.is_empty())
        };
        named(label).or_else(|| named(ty.name().map_or(ty.kind(), Name::as_str)))
    }

    pub fn sampler(&self, ty: &Type, label: &str) -> Sampler {
        if let Some(values) = self.find(ty, label) {
            return Sampler::Choice(values);
        }
        let inner = |ty: &Type| Box::new(self.sampler(ty, label));
        match ty {
            Type::Unknown | Type::Null => Sampler::Choice(vec![Value::Null]),
            Type::Bool => Sampler::Choice(vec![Value::Bool(true), Value::Bool(false)]),
            Type::Text => Sampler::Choice(TEXTS.map(Value::text).into()),
            Type::Enum(declared) => {
                Sampler::Choice(declared.members.iter().cloned().map(Value::Text).collect())
            }
            Type::Symbol(_) => Sampler::Choice(
                (1..=SYMBOLS).map(|number| Value::text(format!("{}{number}", stem(ty)))).collect(),
            ),
            Type::Int(bounds) if bounds.max - bounds.min <= 10 * SMALL_RANGE => Sampler::Range(*bounds),
            Type::Int(bounds) => {
                let min = 0.clamp(bounds.min, bounds.max - SMALL_RANGE);
                Sampler::Range(Bounds { min, max: min + SMALL_RANGE })
            }
            Type::Instant(_) => Sampler::Range(Bounds { min: 0, max: SMALL_RANGE }),
            Type::Quantity(quantity) => {
                let stride = quantity.units.get(1).map_or(1, |unit| {
                    if unit.factor % 12 == 0 { unit.factor / 12 } else { (unit.factor / 20).max(1) }
                });
                Sampler::Choice(
                    (0..=36)
                        .map(|count| count * stride)
                        .filter(|&amount| Bounds::ANY.holds(amount))
                        .map(Value::Int)
                        .collect(),
                )
            }
            Type::Optional(required) => Sampler::Optional(inner(required)),
            Type::List(list) => Sampler::List(list.kind, inner(&list.item)),
            Type::Map(map) => Sampler::Map(Box::new(self.sampler(&map.key, "")), inner(&map.value)),
            Type::Record(record) => Sampler::Record(self.samplers(&record.fields)),
            Type::Action(actions) => {
                Sampler::Action(actions.members.iter().map(|member| self.samplers(&member.fields)).collect())
            }
        }
    }

    pub fn samplers(&self, fields: &[Field]) -> Vec<Sampler> {
        fields.iter().map(|field| self.sampler(&field.ty, &field.name)).collect()
    }
}

/// What the made-up names of a type start with.
pub fn stem(ty: &Type) -> Name {
    ty.name().map_or("t", Name::as_str).chars().take(1).flat_map(char::to_lowercase).collect()
}

impl Sampler {
    pub fn draw(&self, random: &mut Random) -> Value {
        self.draw_within(random, LONGEST_LIST)
    }

    /// Inner lists get shorter, so that a deep type gives a small value.
    fn draw_within(&self, random: &mut Random, longest: usize) -> Value {
        let shorter = longest.saturating_sub(1).max(1);
        let each = |parts: &[Sampler], random: &mut Random| {
            Arc::new(parts.iter().map(|part| part.draw_within(random, longest)).collect())
        };
        match self {
            Sampler::Choice(values) => random.pick(values).cloned().unwrap_or_default(),
            Sampler::Range(bounds) => Value::Int(random.between(bounds.min, bounds.max)),
            Sampler::Optional(_) if random.one_in(6) => Value::Null,
            Sampler::Optional(inner) => inner.draw_within(random, longest),
            Sampler::Record(fields) => Value::Record(each(fields, random)),
            Sampler::Action(members) => {
                let member = random.index(members.len());
                Value::Action(member, each(&members[member], random))
            }
            Sampler::List(kind, item) => {
                let mut items = Vec::with_capacity(longest + 1);
                for _ in 0..random.index(longest + 1) {
                    let item = item.draw_within(random, shorter);
                    if *kind == ListKind::List || kind.position(&items, kind.key(&item)).is_none() {
                        items.push(item);
                    }
                }
                Value::list(items)
            }
            Sampler::Map(key, value) => {
                let mut entries: Vec<(Name, Value)> = Vec::new();
                for _ in 0..random.index(longest + 1) {
                    if let Value::Text(key) = key.draw(random)
                        && entries.iter().all(|(other, _)| *other != key)
                    {
                        entries.push((key, value.draw_within(random, shorter)));
                    }
                }
                Value::map(entries)
            }
        }
    }
}

/// A quantity is often written in larger units.
pub fn operand(ty: &Type, value: Value, random: &mut Random) -> Operand {
    let in_larger_units = |quantity: &Quantity, amount: i64, random: &mut Random| match random.below(4) {
        0 => quantity.in_quarters(amount),
        1 | 2 => (amount >= quantity.units.get(1)?.factor).then(|| quantity.in_largest_units(amount)),
        _ => None,
    };
    let written = match (ty.required(), &value) {
        (Type::Quantity(quantity), Value::Int(amount)) if *amount > 0 => {
            in_larger_units(quantity, *amount, random)
        }
        _ => None,
    };
    Operand { value, written }
}
