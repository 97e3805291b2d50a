//! Draws values of a type: from the contract's pools, or from small defaults that collide often.

use std::sync::Arc;

use super::pools::{DrawMoment, LivePool, Pools, made_up_names};
use crate::check::Operand;
use crate::eval::{Fault, FaultKind, Outcome};
use crate::random::Random;
use crate::value::notation::{Date, MINUTES_IN_A_DAY};
use crate::value::quantity::Quantity;
use crate::value::{Bounds, Field, ListKind, Name, Notation, Type, Value};

const TEXTS: [&str; 9] =
    ["", "null", "draft", "Draft", "on hold", "已确认", "say \"yes\"", "a\\b", "one\ntwo"];
const SMALL_RANGE: i64 = 20;
const LONGEST_LIST: usize = 3;

pub enum Sampler<'a> {
    Choice(Vec<Value>),
    /// A pool that reads the state, and what to draw instead while it is empty in an initial state.
    Live(LivePool<'a>, Box<Self>),
    Range(Bounds),
    Optional(Box<Self>),
    List(ListKind, Box<Self>),
    Record(Vec<Self>),
    Map(Box<Self>, Box<Self>),
    Action(Vec<Vec<Self>>),
}

/// Whether two draws from the whole range would seldom be equal.
pub fn is_wide(bounds: Bounds) -> bool {
    bounds.max - bounds.min > 10 * SMALL_RANGE
}

fn has_both_ends(bounds: Bounds) -> bool {
    bounds.min > Bounds::ANY.min && bounds.max < Bounds::ANY.max
}

impl<'a> Sampler<'a> {
    /// `label` is the name of the field or parameter, after which a pool may be named.
    pub fn new(pools: &Pools<'a>, ty: &Type, label: &str) -> Self {
        let found = pools.find(ty, label);
        let fixed = found.fixed.map_or_else(|| Sampler::of_type(pools, ty, label), Sampler::Choice);
        match found.live {
            Some(pool) => Sampler::Live(pool, Box::new(fixed)),
            None => fixed,
        }
    }

    fn of_type(pools: &Pools<'a>, ty: &Type, label: &str) -> Self {
        let inner = |ty: &Type| Box::new(Sampler::new(pools, ty, label));
        let each = |fields: &[Field]| {
            fields.iter().map(|field| Sampler::new(pools, &field.ty, &field.name)).collect()
        };
        let draws_whole_ranges = pools.contract.edition.draws_whole_ranges();
        match ty {
            Type::Unknown | Type::Null => Sampler::Choice(vec![Value::Null]),
            Type::Bool => Sampler::Choice(vec![Value::Bool(true), Value::Bool(false)]),
            Type::Text => Sampler::Choice(TEXTS.map(Value::text).into()),
            Type::Enum(declared) => {
                Sampler::Choice(declared.members.iter().cloned().map(Value::Text).collect())
            }
            Type::Symbol(_) => Sampler::Choice(made_up_names(ty)),
            Type::Int(bounds) if !is_wide(*bounds) || (draws_whole_ranges && has_both_ends(*bounds)) => {
                Sampler::Range(*bounds)
            }
            Type::Int(bounds) => {
                let min = 0.clamp(bounds.min, bounds.max - SMALL_RANGE);
                Sampler::Range(Bounds { min, max: min + SMALL_RANGE })
            }
            Type::Instant(_) | Type::Quantity(_) if ty.notation().is_some() => {
                Sampler::Choice(ty.notation().into_iter().flat_map(usual_values).map(Value::Int).collect())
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
            Type::Map(map) => Sampler::Map(Box::new(Sampler::new(pools, &map.key, "")), inner(&map.value)),
            Type::Record(record) => Sampler::Record(each(&record.fields)),
            Type::Action(actions) => {
                Sampler::Action(actions.members.iter().map(|member| each(&member.fields)).collect())
            }
        }
    }

    /// A pool that reads the state and is empty stops the draw, as a `require` would.
    #[inline]
    pub fn draw(&self, moment: DrawMoment, random: &mut Random) -> Outcome<Value> {
        match self {
            Sampler::Choice(values) => Ok(random.pick(values).cloned().unwrap_or_default()),
            _ => self.draw_within(moment, random, LONGEST_LIST),
        }
    }

    /// Inner lists get shorter, so that a deep type gives a small value.
    fn draw_within(&self, moment: DrawMoment, random: &mut Random, longest: usize) -> Outcome<Value> {
        let shorter = longest.saturating_sub(1).max(1);
        let each = |parts: &[Sampler], random: &mut Random| {
            parts
                .iter()
                .map(|part| part.draw_within(moment, random, longest))
                .collect::<Outcome<_>>()
                .map(Arc::new)
        };
        Ok(match self {
            Sampler::Choice(values) => random.pick(values).cloned().unwrap_or_default(),
            Sampler::Live(pool, otherwise) => match pool.pick(moment, random)? {
                Some(value) => value,
                None if moment.is_initial => otherwise.draw_within(moment, random, longest)?,
                None => {
                    let hint = "add a move that applies while it is empty, or fill it in `initial`";
                    return Err(Fault::new(FaultKind::Required, "this pool is empty", hint).at(pool.span()));
                }
            },
            Sampler::Range(bounds) => Value::Int(random.between(bounds.min, bounds.max)),
            Sampler::Optional(_) if random.one_in(6) => Value::Null,
            Sampler::Optional(inner) => inner.draw_within(moment, random, longest)?,
            Sampler::Record(fields) => Value::Record(each(fields, random)?),
            Sampler::Action(members) => {
                let member = random.index(members.len());
                Value::Action(member, each(&members[member], random)?)
            }
            Sampler::List(kind, item) => {
                let mut items = Vec::with_capacity(longest + 1);
                for _ in 0..random.index(longest + 1) {
                    let item = item.draw_within(moment, random, shorter)?;
                    if *kind == ListKind::List || kind.position(&items, kind.key(&item)).is_none() {
                        items.push(item);
                    }
                }
                Value::list(items)
            }
            Sampler::Map(key, value) => {
                let mut entries: Vec<(Name, Value)> = Vec::new();
                for _ in 0..random.index(longest + 1) {
                    if let Value::Text(key) = key.draw(moment, random)?
                        && entries.iter().all(|(other, _)| *other != key)
                    {
                        entries.push((key, value.draw_within(moment, random, shorter)?));
                    }
                }
                Value::map(entries)
            }
        })
    }
}

/// Round values that lie close together. The days cross the end of a short month.
fn usual_values(notation: Notation) -> Vec<i64> {
    const FIRST_OF_MARCH: i64 = Date { year: 2027, month: 3, day: 1 }.days();
    let office_hours = |stride: usize| (8 * 60..=18 * 60).step_by(stride);
    match notation {
        Notation::Date => (FIRST_OF_MARCH - 14..FIRST_OF_MARCH + 14).collect(),
        Notation::Clock => office_hours(15).collect(),
        Notation::DateTime => (FIRST_OF_MARCH - 1..=FIRST_OF_MARCH + 1)
            .flat_map(|day| office_hours(30).map(move |minute| day * MINUTES_IN_A_DAY + minute))
            .collect(),
        Notation::Money { decimals, .. } => {
            let stride = if decimals < 2 { 50 } else { 10_i64.pow(decimals.into()) / 4 };
            (0..=80).map(|count| count * stride).collect()
        }
    }
}

/// Makes an operand of a drawn value. A quantity is often written in larger units, so that a reader has to
/// convert it.
#[inline]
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
