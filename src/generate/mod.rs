//! Draws fresh scenarios. Candidate `i` depends only on the settings and on `i`.

mod balance;
mod draft;
mod drawer;
mod draws;
mod dropped;
mod family;
mod faults;
mod few;
mod history;
mod memory;
mod moves;
mod options;
mod pilot;
mod plan;
mod pools;
mod question;
mod relevance;
mod sampler;
mod settings;
mod slot;
mod split;
mod steer;
mod thin;
mod thinning;
mod typed;

pub use drawer::Drawn;
pub use dropped::{Dropped, Drops};
pub use plan::Target;
pub use settings::{DrawSettings, PATIENCE};
pub use split::Split;
pub use thinning::Thinning;

use crate::check::{Contract, RoutineId};
use crate::diagnostic::{Diagnostic, Result, WarningKind, Warnings};
use crate::random::{Random, Seed};
use drawer::{Drawer, Randomness, ScenarioEnding};
use plan::Plan;

pub struct Generator<'a> {
    drawer: Drawer<'a>,
    seed: Seed,
    /// Set if answers are balanced or baselines are thinned. Without a plan, a candidate is a single draw.
    plan: Option<Plan>,
}

/// The outcome of one attempt at a scenario.
pub struct Candidate {
    /// The scenario has no name yet.
    pub drawn: Result<Drawn, Dropped>,
    /// The answer that it was drawn for, if its question's answers are balanced.
    pub target: Option<Target>,
    pub work: u64,
}

impl<'a> Generator<'a> {
    /// Fails, with the cause, if not even one scenario can be drawn.
    pub fn new(contract: &'a Contract, settings: DrawSettings<'a>) -> Result<Self> {
        let purpose = match contract.edition.seeds_by_shape() {
            true => {
                format!("generate {} {} {}", settings.steps.start(), settings.steps.end(), settings.relevant)
            }
            false => "generate".into(),
        };
        let seed = Seed::new(settings.seed, &purpose);
        let is_planned = settings.balance || !settings.thin.is_empty();
        let mut generator = Generator { drawer: Drawer::new(contract, settings)?, seed, plan: None };
        // Edition 1's own rule for `--relevant` fixes its rows, so the wider one is only for where that finds nothing.
        let may_widen = generator.settings().relevant > 0 && !generator.drawer.invalid_is_relevant;
        let searches = if may_widen { 2 } else { 1 };
        let work_limit = generator.settings().work_limit() / searches;
        if may_widen && generator.probe(work_limit)?.is_err() {
            generator.drawer.invalid_is_relevant = true;
        }
        if is_planned {
            generator.plan = Some(Plan::new(&generator.drawer, &seed, PATIENCE / searches)?);
        } else if let Err(drops) = generator.probe(work_limit)? {
            return Err(generator.drawer.found_none(&drops).into());
        }
        Ok(generator)
    }

    /// Draws candidates until one gives a scenario. If none does, gives the reasons why they were dropped.
    fn probe(&self, work_limit: u64) -> Result<Result<(), Drops>> {
        let mut drops = Drops::default();
        let mut work = 0;
        while work < work_limit && drops.total() <= self.settings().patience() {
            let candidate = self.candidate(drops.total())?;
            work += candidate.work;
            match candidate.drawn {
                Ok(_) => return Ok(Ok(())),
                Err(dropped) => drops.add(dropped),
            }
        }
        Ok(Err(drops))
    }

    pub fn settings(&self) -> &DrawSettings<'a> {
        &self.drawer.settings
    }

    /// The function that a scenario may ask, or `None` for the whole state.
    pub fn questions(&self) -> Vec<Option<RoutineId>> {
        self.drawer.endings().into_iter().map(|(_, asked)| asked).collect()
    }

    pub fn candidate(&self, index: u64) -> Result<Candidate> {
        self.candidate_from(index, self.seed.stream(index))
    }

    /// `turn` decides its question and answer, where there is a plan.
    fn candidate_from(&self, turn: u64, random: Random) -> Result<Candidate> {
        if let Some(plan) = &self.plan {
            return plan.candidate(&self.drawer, turn, random);
        }
        let mut work = 0;
        let drawn = self.drawer.draw(ScenarioEnding::Any, Randomness::Stream(Box::new(random)), &mut work)?;
        Ok(Candidate { drawn: drawn.and_then(|run| run.unless_idle()).map(Drawn::from), target: None, work })
    }

    /// The targets that share a question with this one, itself included.
    pub fn fellows(&self, target: Target) -> impl Iterator<Item = Target> {
        self.plan.iter().flat_map(move |plan| plan.fellows(target))
    }

    /// Words a target for a message, as in "the answer `true` for `home`".
    pub fn describe(&self, target: Target) -> String {
        self.plan.as_ref().expect("only a plan makes targets").describe(self.drawer.contract, target)
    }

    /// Why candidates were dropped, and what to do about it.
    pub fn explain(&self, drops: &Drops) -> Diagnostic {
        drops.explain(self.settings())
    }

    pub fn warnings(&self) -> Warnings {
        let mut warnings = self.drawer.unexpected_faults.warnings();
        warnings.extend(self.plan.as_ref().map(|plan| plan.warnings.clone()).unwrap_or_default());
        if self.drawer.invalid_is_relevant && !self.drawer.contract.edition.counts_invalid_as_relevant() {
            let message = "edition 1's rule for `--relevant` found no scenario, so a step also matters here if a later one needs it";
            let hint = "to rebuild a release that the first scenc made with this command, pass `--patient`";
            warnings.push(WarningKind::Relevance, Diagnostic::new(message).hint(hint));
        }
        warnings
    }
}
