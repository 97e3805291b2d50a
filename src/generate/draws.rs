//! Gives the random parts of a move or an initial state their values.

use std::collections::{BTreeMap, BTreeSet};

use super::memory::DrawMemory;
use super::pools::{DrawMoment, FoundPools, Pools, made_up_names, stem};
use super::sampler::Sampler;
use crate::check::{Drawing, Site, SiteKind, each_once};
use crate::diagnostic::shorten;
use crate::eval::{DrawHandler, Fault, FaultKind, Outcome, View};
use crate::random::Random;
use crate::value::{Name, Value};

/// What one [`Site`] draws from.
pub enum SiteSource<'a> {
    Any(Sampler<'a>),
    /// `number` is that of the first site with the same fixed pool.
    Fresh {
        pool: FoundPools<'a>,
        number: usize,
        stem: Name,
    },
    Pool(FoundPools<'a>),
    StepsLeft,
}

impl<'a> SiteSource<'a> {
    pub fn of_sites(sites: &[Site], pools: &Pools<'a>) -> Vec<Self> {
        let mut sources = Vec::new();
        for site in sites {
            sources.push(SiteSource::new(site, pools, &sources));
        }
        sources
    }

    fn new(site: &Site, pools: &Pools<'a>, earlier: &[Self]) -> Self {
        match site.kind {
            SiteKind::Any => SiteSource::Any(Sampler::new(pools, &site.ty, &site.label)),
            SiteKind::Fresh => {
                let pool = pools.find(&site.ty, &site.label);
                let is_alike = |other: &Self| match other {
                    SiteSource::Fresh { pool: own, .. } => own.fixed == pool.fixed,
                    _ => false,
                };
                let number = earlier.iter().position(is_alike).unwrap_or(earlier.len());
                SiteSource::Fresh { pool, number, stem: stem(&site.ty) }
            }
            SiteKind::Pool => {
                let item = site.ty.key().unwrap_or(&site.ty);
                let mut pool = pools.find(item, &site.label);
                pool.fixed.get_or_insert_with(|| made_up_names(item));
                SiteSource::Pool(pool)
            }
            SiteKind::StepsLeft => SiteSource::StepsLeft,
        }
    }
}

/// Draws the random values that the interpreter asks for while it evaluates a move or an initial state.
pub struct Draws<'d, 'a> {
    pub sources: &'d [SiteSource<'a>],
    pub random: &'d mut Random,
    pub memory: &'d mut DrawMemory,
    pub is_initial: bool,
}

impl DrawHandler for Draws<'_, '_> {
    fn site(&mut self, site: usize, state: &[Value]) -> Outcome<Value> {
        let moment = DrawMoment { state, is_initial: self.is_initial, work: &self.memory.pool_work };
        match &self.sources[site] {
            SiteSource::Any(sampler) => sampler.draw(moment, self.random),
            SiteSource::Fresh { pool, number, stem } => {
                let live =
                    pool.live.as_ref().map(|live| live.maybe_unused(moment, self.random)).transpose()?;
                if let Some(name) = live.and_then(|live| self.memory.draw_unused(&live, self.random)) {
                    return Ok(name);
                }
                Ok(self.memory.draw(*number, pool.fixed.as_deref().unwrap_or_default(), stem, self.random))
            }
            SiteSource::Pool(pool) => Ok(each_once(&pool.values(moment)?)),
            SiteSource::StepsLeft => Ok(Value::Int(self.memory.steps_left as i64)),
        }
    }

    fn fixed_choice(&mut self, site: usize) -> Option<&Value> {
        match &self.sources[site] {
            SiteSource::Any(Sampler::Choice(values)) if !values.is_empty() => self.random.pick(values),
            _ => None,
        }
    }

    fn call(&mut self, function: Drawing, list: View, second: Option<Value>) -> Outcome<Value> {
        match (function, second) {
            (Drawing::Shuffle, None) => {
                let mut items: Vec<Value> = list.iter().collect();
                self.random.shuffle(&mut items);
                Ok(Value::list(items))
            }
            (Drawing::Sample, Some(Value::Int(count))) => self.sample(&list, count),
            (Drawing::Zip, Some(Value::List(values))) => self.zip(&Vec::from_iter(list.iter()), &values),
            _ => Err(Fault::ill_typed()),
        }
    }
}

impl Draws<'_, '_> {
    /// Distinct values in a random order. It shuffles only as far as it needs, so a long list costs no more.
    fn sample(&mut self, items: &View, count: i64) -> Outcome<Value> {
        let mut moved: BTreeMap<usize, usize> = BTreeMap::new();
        let mut seen = BTreeSet::new();
        let mut chosen = Vec::new();
        for next in 0..items.len() {
            if chosen.len() as i64 == count {
                break;
            }
            let picked = next + self.random.index(items.len() - next);
            let displaced = moved.get(&next).copied().unwrap_or(next);
            let item = items.get(moved.insert(picked, displaced).unwrap_or(picked)).unwrap_or_default();
            if seen.insert(item.clone()) {
                chosen.push(item);
            }
        }
        if chosen.len() as i64 != count {
            let message = format!("a sample of {count} cannot be drawn from {}", chosen.len());
            return Err(self.fault(message, "keep the count between 0 and the number of distinct values"));
        }
        Ok(Value::list(chosen))
    }

    fn zip(&self, keys: &[Value], values: &[Value]) -> Outcome<Value> {
        if values.len() < keys.len() {
            let message = format!("`zip` has values for only {} of {} keys", values.len(), keys.len());
            return Err(self.fault(message, "give it a value for each key"));
        }
        let mut seen = BTreeSet::new();
        let keys = keys.iter().filter_map(Value::as_text);
        for key in keys.clone() {
            if !seen.insert(key) {
                let message = format!("`zip` has the key `{}` twice", shorten(key, 60));
                return Err(self.fault(message, "draw distinct keys with `sample`"));
            }
        }
        Ok(Value::map(keys.cloned().zip(values.iter().cloned()).collect()))
    }

    /// The fault of a `sample` or `zip` that cannot be done. A move may just have met too small a state, and
    /// is drawn again. In `initial` the author chose all the sizes, so the fault is fatal.
    fn fault(&self, message: String, hint: &str) -> Box<Fault> {
        Fault::new(if self.is_initial { FaultKind::Fatal } else { FaultKind::Refused }, message, hint)
    }
}
