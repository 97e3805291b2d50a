//! Finds the pool that serves a field, a parameter or a type.

use std::cell::Cell;

use crate::check::{Builtin, Contract, Expr, Pool, fits};
use crate::diagnostic::{Result, Span};
use crate::eval::{Interpreter, Machine, Outcome, View, pool_values};
use crate::random::Random;
use crate::value::{Name, Type, Value, conform};

const MADE_UP_NAMES: u64 = 5;
const LONG_POOL: usize = 64;
const TRIED_OF_LONG_POOL: usize = 4;

pub struct Pools<'a> {
    pub contract: &'a Contract,
    /// Each pool with its values. One that reads the state has none here.
    pools: Vec<(&'a Pool, Vec<Value>)>,
}

/// The state in which something is drawn.
#[derive(Clone, Copy)]
pub struct DrawMoment<'s> {
    pub state: &'s [Value],
    /// The state is still being drawn, so a pool that reads it and is empty is passed over.
    pub is_initial: bool,
    /// Counts what evaluating pools costs.
    pub work: &'s Cell<u64>,
}

/// The pools that serve one field or parameter. `live` is tried before `fixed`.
#[derive(Default)]
pub struct FoundPools<'a> {
    pub live: Option<LivePool<'a>>,
    pub fixed: Option<Vec<Value>>,
}

/// A pool that reads the state, and so is evaluated at each draw.
pub struct LivePool<'a> {
    contract: &'a Contract,
    pool: &'a Pool,
    /// The type of the field or parameter to fill, which may take only some of the pool's values.
    ty: Type,
}

impl<'a> Pools<'a> {
    pub fn new(contract: &'a Contract, theme: Option<&Name>) -> Result<Self> {
        let pools = contract.generate.pools_of(theme).map(|pool| Ok((pool, pool_values(contract, pool)?)));
        Ok(Pools { contract, pools: pools.collect::<Result<_>>()? })
    }

    /// The pool named after the field or parameter, or else the one named after the type.
    pub fn find(&self, ty: &Type, label: &str) -> FoundPools<'a> {
        let named = self.named(ty, label);
        if named.fixed.is_some() {
            return named;
        }
        let of_type = self.named(ty, ty.name().map_or(ty.kind(), Name::as_str));
        FoundPools { live: named.live.or(of_type.live), fixed: of_type.fixed }
    }

    pub fn named(&self, ty: &Type, name: &str) -> FoundPools<'a> {
        let suits = |pool: &Pool| {
            fits(ty.required(), pool.item.required(), false) && (pool.item.is_optional() || !ty.is_optional())
        };
        match self.pools.iter().find(|(pool, _)| pool.name.text == name && suits(pool)) {
            Some((pool, _)) if pool.reads_state => FoundPools {
                live: Some(LivePool { contract: self.contract, pool, ty: ty.clone() }),
                fixed: None,
            },
            Some((_, values)) => {
                let usable: Vec<Value> =
                    values.iter().filter(|value| is_usable(ty, value)).cloned().collect();
                FoundPools { live: None, fixed: (!usable.is_empty()).then_some(usable) }
            }
            None => FoundPools::default(),
        }
    }
}

impl FoundPools<'_> {
    pub fn values(&self, moment: DrawMoment) -> Outcome<Vec<Value>> {
        match self.live.as_ref().map(|live| live.values(moment)).transpose()? {
            Some(values) if !(values.is_empty() && moment.is_initial) => Ok(values),
            _ => Ok(self.fixed.clone().unwrap_or_default()),
        }
    }
}

impl LivePool<'_> {
    pub fn span(&self) -> &Span {
        &self.pool.name.span
    }

    pub fn values(&self, moment: DrawMoment) -> Outcome<Vec<Value>> {
        Ok(self.usable(&self.evaluate(moment)?, moment))
    }

    /// The values among which `fresh` looks for an unused name. If the pool is just a long collection of the
    /// state, its names have nearly all been used, so only a few are tried.
    pub fn maybe_unused(&self, moment: DrawMoment, random: &mut Random) -> Outcome<Vec<Value>> {
        let values = self.evaluate(moment)?;
        if values.len() <= LONG_POOL || !self.only_names_the_state() {
            return Ok(self.usable(&values, moment));
        }
        let few = (0..TRIED_OF_LONG_POOL).filter_map(|_| values.get(random.index(values.len())));
        Ok(few.filter(|value| is_usable(&self.ty, value)).collect())
    }

    pub fn pick(&self, moment: DrawMoment, random: &mut Random) -> Outcome<Option<Value>> {
        let values = self.evaluate(moment)?;
        // Trying one first is as fair as filtering them all, and does not take the length of a long list.
        Ok(match values.get(random.index(values.len())) {
            Some(value) if is_usable(&self.ty, &value) => Some(value),
            _ => random.pick(&self.usable(&values, moment)).cloned(),
        })
    }

    fn only_names_the_state(&self) -> bool {
        let mut part = &self.pool.values;
        loop {
            part = match part {
                Expr::State(_) => return true,
                Expr::Member(whole, _) | Expr::Index { of: whole, .. } => whole,
                Expr::Builtin(Builtin::Keys(_) | Builtin::Values, args, _) if args.len() == 1 => &args[0],
                _ => return false,
            }
        }
    }

    fn usable(&self, values: &View, moment: DrawMoment) -> Vec<Value> {
        moment.work.set(moment.work.get() + values.len() as u64);
        values.iter().filter(|value| is_usable(&self.ty, value)).collect()
    }

    /// Evaluates the pool on a machine of its own, since the main one is in the middle of an expression.
    fn evaluate(&self, moment: DrawMoment) -> Outcome<View> {
        let mut machine = Machine::new(self.contract, moment.state.to_vec());
        let values = Interpreter::drawing(&mut machine, None).view(&self.pool.values);
        moment.work.set(moment.work.get() + machine.work());
        values.map_err(|fault| fault.at(self.span()))
    }
}

fn is_usable(ty: &Type, value: &Value) -> bool {
    (ty.is_optional() || !value.is_null()) && conform(ty, value).is_ok()
}

/// What the made-up names of a type start with.
pub fn stem(ty: &Type) -> Name {
    ty.name().map_or("t", Name::as_str).chars().take(1).flat_map(char::to_lowercase).collect()
}

/// What stands in for the pool of a symbol that has none.
pub fn made_up_names(ty: &Type) -> Vec<Value> {
    let count = if matches!(ty, Type::Symbol(_)) { MADE_UP_NAMES } else { 0 };
    (1..=count).map(|number| Value::text(format!("{}{number}", stem(ty)))).collect()
}
