//! Draws fresh scenarios. Candidate `i` depends only on the seed and on `i`.

mod draft;
mod draws;
mod family;
mod fresh;
mod history;
mod moves;
mod pools;
mod relevance;
mod sampler;
mod slot;
mod surprises;
mod typed;

use std::ops::RangeInclusive;

use crate::check::{Contract, Scenario};
use crate::diagnostic::{Diagnostic, Result};
use crate::eval::{FaultKind, Machine};
use crate::mistake::{Reading, passes_by_doing_nothing};
use crate::random::{Random, Seed};
use crate::value::Type;
use draft::Draft;
use fresh::Fresh;
use moves::Moves;
use relevance::Relevance;
use surprises::Surprises;

/// How often a step or an initial state is drawn again before its candidate is given up.
const ATTEMPTS: usize = 300;

pub struct Settings<'a> {
    pub seed: u128,
    pub steps: RangeInclusive<usize>,
    /// How many evenly spaced steps, the first among them, must each change the answer.
    pub relevant: usize,
    pub expose: Vec<Reading<'a>>,
    /// The functions to ask, where one must be asked and no move says which.
    pub questions: Vec<usize>,
}

pub struct Generator<'a> {
    contract: &'a Contract,
    settings: Settings<'a>,
    seed: Seed,
    moves: Moves<'a>,
    pub surprises: Surprises,
}

/// Why a candidate was given up.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Dropped {
    NoInitialState,
    NoStep,
    Idle,
    NotExposed,
}

impl<'a> Generator<'a> {
    pub fn new(contract: &'a Contract, settings: Settings<'a>) -> Result<Self> {
        let moves = Moves::new(contract, &settings.questions)?;
        let fewest = settings.steps.start().saturating_sub(usize::from(moves.asks()));
        if settings.relevant > fewest {
            let message = format!("{} steps cannot matter in a scenario of {fewest}", settings.relevant);
            return Err(Diagnostic::new(message).hint("lower `--relevant` or raise `--steps`").into());
        }
        Ok(Generator {
            contract,
            seed: Seed::new(settings.seed, "generate"),
            settings,
            moves,
            surprises: Surprises::default(),
        })
    }

    /// The function that a scenario may ask, or `None` for the whole state.
    pub fn questions(&self) -> Vec<Option<usize>> {
        self.moves.endings().into_iter().map(|(_, asked)| asked).collect()
    }

    /// The scenario has no name yet.
    pub fn candidate(&self, index: u64) -> Result<Result<Scenario, Dropped>> {
        let mut random = self.seed.stream(index);
        let asks = self.moves.draws_question(&mut random);
        let Some(mut draft) = self.start(random, asks)? else {
            return Ok(Err(Dropped::NoInitialState));
        };
        let range = &self.settings.steps;
        let length = range.start() + draft.random.index(range.end() - range.start() + 1);
        let body = length - usize::from(asks);
        draft.scenario.steps.reserve_exact(length);
        for position in 0..length {
            let kept = draft.relevance.len();
            let must_matter =
                kept < self.settings.relevant && position == kept * body / self.settings.relevant;
            if !self.extend(&mut draft, position == body, must_matter)? {
                return Ok(Err(Dropped::NoStep));
            }
        }
        // Edition 1 keeps such a scenario, since its rows are released.
        if self.contract.edition.counts_invalid_as_relevant() && !draft.chosen_steps_matter() {
            return Ok(Err(Dropped::NoStep));
        }
        draft.scenario.family = family::family(&draft.scenario, &mut draft.machine)?;
        let Draft { scenario, machine, .. } = draft;
        // With only two answers, "never the idle one" would give the answer away.
        let is_yes_or_no =
            matches!(scenario.answer_type(self.contract).fields(), [only] if matches!(only.ty, Type::Bool));
        if !is_yes_or_no && passes_by_doing_nothing(self.contract, &scenario, &machine.answer()) {
            return Ok(Err(Dropped::Idle));
        }
        let exposes =
            self.settings.expose.iter().all(|reading| reading.exposure(&scenario, &machine).is_some());
        Ok(if exposes { Ok(scenario) } else { Err(Dropped::NotExposed) })
    }

    fn start(&self, mut random: Random, asks: bool) -> Result<Option<Draft<'a>>> {
        for attempt in 0..ATTEMPTS {
            let mut fresh = Fresh::new(self.contract);
            let started = self
                .moves
                .initial(attempt, &mut random, &mut fresh)
                .and_then(|state| Machine::start(self.contract, state));
            match started {
                Ok(machine) => {
                    fresh.note_state(self.contract, &machine.state);
                    let relevance = Relevance::new(asks, self.contract.edition.counts_invalid_as_relevant());
                    return Ok(Some(Draft::new(machine, random, fresh, relevance)));
                }
                Err(fault) if fault.kind == FaultKind::Fatal => {
                    return Err(fault.explain("in a drawn initial state", None).into());
                }
                Err(_) => {}
            }
        }
        Ok(None)
    }

    /// Adds one step, if one can be found.
    fn extend(&self, draft: &mut Draft<'a>, is_question: bool, must_matter: bool) -> Result<bool> {
        for _ in 0..ATTEMPTS {
            draft.fresh.forget_unused();
            let drawn = match is_question {
                true => self.moves.question(None, &mut draft.machine, &mut draft.random, &mut draft.fresh),
                false => self.moves.step(&mut draft.machine, &mut draft.random, &mut draft.fresh),
            };
            let step = match drawn {
                Ok(Some(step)) => step,
                Err(fault) if fault.kind == FaultKind::Fatal => {
                    return Err(fault.explain("while drawing a step", None).into());
                }
                Err(fault) => {
                    self.surprises.note(&fault);
                    continue;
                }
                Ok(None) => continue,
            };
            if draft.try_step(&step, must_matter, &self.surprises)? {
                draft.fresh.note_step(self.contract, &step);
                draft.scenario.steps.push(step);
                return Ok(true);
            }
        }
        Ok(false)
    }
}
