//! Draws one operand of a step that comes from the types alone.

use super::history::History;
use super::memory::DrawMemory;
use super::pools::{DrawMoment, Pools};
use super::sampler::{Sampler, is_wide, operand};
use crate::check::Operand;
use crate::eval::Outcome;
use crate::random::Random;
use crate::value::{Type, Value};

/// A scenario so far.
#[derive(Clone, Copy)]
pub struct ScenarioSoFar<'s> {
    pub state: &'s [Value],
    pub memory: &'s DrawMemory,
}

pub struct OperandSlot<'a> {
    pub ty: &'a Type,
    sampler: Sampler<'a>,
    /// Whether it may repeat a value that the scenario has named. It never does if a pool that reads the
    /// state serves it.
    recalls: bool,
    /// The pool that is named after the field or parameter. If there is one, only its values are repeated.
    own_pool: Option<Vec<Value>>,
}

impl<'a> OperandSlot<'a> {
    pub fn new(pools: &Pools<'a>, ty: &'a Type, label: &str) -> Self {
        let is_live = |ty: &Type| pools.find(ty, label).live.is_some();
        OperandSlot {
            ty,
            sampler: Sampler::new(pools, ty, label),
            recalls: pools.contract.edition.draws_pointed_steps() && !is_live(ty) && !is_live(ty.required()),
            own_pool: pools.named(ty.required(), label).fixed,
        }
    }

    /// A number from a wide range would never come up twice by chance, so it is often repeated on purpose.
    #[inline]
    pub fn for_step(&self, so_far: ScenarioSoFar, random: &mut Random) -> Outcome<Operand> {
        let required = match &self.sampler {
            Sampler::Optional(inner) => inner,
            other => other,
        };
        let is_spread = matches!(required, Sampler::Range(bounds) if is_wide(*bounds));
        let recalls = self.recalls && is_spread && random.one_in(3);
        self.draw(recalls, so_far, random)
    }

    /// Draws an argument of a question, which is mostly something that the scenario has named.
    pub fn for_question(&self, so_far: ScenarioSoFar, random: &mut Random) -> Outcome<Operand> {
        let recalls = self.recalls && !random.one_in(10);
        self.draw(recalls, so_far, random)
    }

    #[inline]
    fn draw(&self, recalls: bool, so_far: ScenarioSoFar, random: &mut Random) -> Outcome<Operand> {
        let value = match recalls.then(|| self.recall(&so_far.memory.history, random)).flatten() {
            Some(value) => value,
            None => self.sampler.draw(
                DrawMoment { state: so_far.state, is_initial: false, work: &so_far.memory.pool_work },
                random,
            )?,
        };
        Ok(operand(self.ty, value, random))
    }

    fn recall(&self, history: &History, random: &mut Random) -> Option<Value> {
        let is_allowed = |value: &&Value| self.own_pool.as_ref().is_none_or(|pool| pool.contains(value));
        let named: Vec<&Value> = history.named(self.ty).filter(is_allowed).collect();
        random.pick(&named).map(|&value| value.clone())
    }
}
