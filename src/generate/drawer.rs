//! Draws one scenario, step by step.

use super::draft::ScenarioDraft;
use super::dropped::{Cause, Dropped, Drops};
use super::family::family;
use super::faults::UnexpectedFaults;
use super::memory::DrawMemory;
use super::moves::Moves;
use super::relevance::Relevance;
use super::settings::DrawSettings;
use crate::check::{Contract, RoutineId, Scenario};
use crate::delivery::can_be_idle;
use crate::diagnostic::{Diagnostic, Result};
use crate::eval::{FaultKind, Machine};
use crate::mistake::passes_by_doing_nothing;
use crate::random::{Random, Seed};
use crate::value::{Type, Value};

/// How often a step or an initial state is drawn again before its scenario is given up.
const ATTEMPTS: usize = 300;
/// The work that is charged for each attempt at a step, in each run, on top of what is evaluated.
const STEP_WORK: u64 = 20;
/// The same for each attempt at an initial state.
const START_WORK: u64 = 200;

pub struct Drawer<'a> {
    pub contract: &'a Contract,
    pub settings: DrawSettings<'a>,
    /// The moves for each theme, or just one set if there are no themes. They differ only in their pools.
    themes: Vec<Moves<'a>>,
    pub unexpected_faults: UnexpectedFaults,
    /// Whether `--relevant` counts a step as mattering if the scenario is invalid without it.
    pub invalid_is_relevant: bool,
    has_tools: bool,
}

/// What a scenario is to ask at its end.
#[derive(Clone, Copy)]
pub enum ScenarioEnding {
    /// Whatever is drawn by the moves' weights.
    Any,
    /// This function, or `None` for the whole state.
    Asking(Option<RoutineId>),
}

/// Where a scenario's random numbers come from.
pub enum Randomness<'t> {
    Stream(Box<Random>),
    /// A stream for the start and one for each step, so that one step can be drawn again without the others.
    Tape(&'t Seed, &'t [u64]),
}

/// A scenario that has just been drawn, with the machine that ran it.
pub struct DrawnRun<'a> {
    pub scenario: Scenario,
    pub machine: Machine<'a>,
    pub answer: Value,
    is_relevant: bool,
}

pub struct Drawn {
    pub scenario: Scenario,
    pub answer: Value,
    /// Whether each step that `--relevant` chose reaches the answer.
    pub is_relevant: bool,
}

impl From<DrawnRun<'_>> for Drawn {
    fn from(run: DrawnRun) -> Self {
        Drawn { scenario: run.scenario, answer: run.answer, is_relevant: run.is_relevant }
    }
}

impl DrawnRun<'_> {
    /// Whether doing nothing gives the right answer. A yes-or-no question never counts as idle, since
    /// dropping those scenarios would give its answer away.
    pub fn is_idle(&self) -> bool {
        let contract = self.machine.contract;
        let is_yes_or_no =
            matches!(self.scenario.answer_type(contract).fields(), [only] if matches!(only.ty, Type::Bool));
        !is_yes_or_no && passes_by_doing_nothing(contract, &self.scenario, &self.answer)
    }

    pub fn unless_idle(self) -> Result<Self, Dropped> {
        if self.is_idle() { Err(Cause::Idle.into()) } else { Ok(self) }
    }
}

impl<'a> Drawer<'a> {
    pub fn new(contract: &'a Contract, settings: DrawSettings<'a>) -> Result<Self> {
        let declared = &contract.generate.themes;
        let themes = declared.iter().map(Some).chain(declared.is_empty().then_some(None));
        let themes: Vec<Moves> =
            themes.map(|theme| Moves::new(contract, theme, &settings.questions)).collect::<Result<_>>()?;
        let fewest =
            settings.steps.start() - usize::from(themes[0].asks() && contract.edition.counts_the_question());
        if settings.relevant > fewest {
            let message = format!("{} steps cannot matter in a scenario of {fewest}", settings.relevant);
            return Err(Diagnostic::new(message).hint("lower `--relevant` or raise `--steps`").into());
        }
        let invalid_is_relevant = contract.edition.counts_invalid_as_relevant();
        Ok(Drawer {
            contract,
            settings,
            themes,
            unexpected_faults: UnexpectedFaults::default(),
            invalid_is_relevant,
            has_tools: contract.has_tools(),
        })
    }

    /// Each function that a scenario may ask, or `None` for the whole state, with its weight.
    pub fn endings(&self) -> Vec<(u64, Option<RoutineId>)> {
        self.themes[0].endings()
    }

    pub fn found_none(&self, drops: &Drops) -> Diagnostic {
        let cause = drops.explain(&self.settings);
        Diagnostic { message: format!("found no scenario: {}", cause.message), ..cause }
    }

    /// Draws one scenario, and adds its cost to `work`. The outer error is a fault in the contract, and the
    /// inner one says why this candidate was given up.
    pub fn draw(
        &self,
        ending: ScenarioEnding,
        randomness: Randomness,
        work: &mut u64,
    ) -> Result<Result<DrawnRun<'a>, Dropped>> {
        let (mut random, tape) = match randomness {
            Randomness::Stream(random) => (*random, None),
            Randomness::Tape(seed, tape) => (seed.stream(tape[0]), Some((seed, &tape[1..]))),
        };
        let moves = match self.themes.as_slice() {
            [only] => only,
            several => &several[random.index(several.len())],
        };
        let (asks, question) = match ending {
            ScenarioEnding::Any => (moves.draws_question(&mut random), None),
            ScenarioEnding::Asking(question) => (question.is_some(), question),
        };
        let mut draft = match self.start(moves, random, asks, work)? {
            Ok(draft) => draft,
            Err(dropped) => return Ok(Err(dropped)),
        };
        draft.scenario.theme = moves.theme.map(|theme| theme.text.clone());
        draft.scenario.theme_span = moves.theme.map(|theme| theme.span.clone());
        let range = &self.settings.steps;
        let counted = range.start() + draft.random.index(range.end() - range.start() + 1);
        let body = counted - usize::from(asks && self.contract.edition.counts_the_question());
        let length = body + usize::from(asks);
        draft.scenario.steps.reserve_exact(length);
        if self.contract.trace.is_some() {
            draft.machine.trace.reserve_exact(length);
        }
        let mut extended = Ok(());
        for position in 0..length {
            if let Some((seed, streams)) = tape {
                draft.random = seed.stream(streams[position]);
            }
            draft.memory.steps_left = body.saturating_sub(position + 1);
            let chosen = draft.relevance.chosen();
            let relevant = self.settings.relevant;
            let wanted = if position == body {
                NextStep::Question(question)
            } else if chosen < relevant && position == chosen * body / relevant {
                NextStep::StepThatMatters
            } else {
                NextStep::Step
            };
            extended = self.extend(moves, &mut draft, wanted, work)?;
            if extended.is_err() {
                break;
            }
        }
        *work += draft.work();
        match extended {
            Ok(()) => self.finish(draft, work),
            Err(dropped) => Ok(Err(dropped)),
        }
    }

    fn finish(&self, draft: ScenarioDraft<'a>, work: &mut u64) -> Result<Result<DrawnRun<'a>, Dropped>> {
        let is_relevant = draft.chosen_steps_matter();
        // Edition 1's own rule keeps such a scenario, since its rows are released.
        if self.invalid_is_relevant && !is_relevant {
            return Ok(Err(Cause::Irrelevant.into()));
        }
        let ScenarioDraft { mut scenario, mut machine, .. } = draft;
        // This is checked whatever the delivery, so that all deliveries get the same scenarios.
        if self.has_tools && can_be_idle(self.contract, &scenario) {
            return Ok(Err(Cause::IdleAgent.into()));
        }
        for (at, mistake) in self.settings.expose.iter().enumerate() {
            // A mistaken run draws nothing and checks no invariant, so it is charged half of the true run's
            // work.
            *work += machine.work() / 2;
            if mistake.exposure(&scenario, &machine).is_none() {
                return Ok(Err(Cause::NotExposed(at).into()));
            }
        }
        scenario.family = family(&scenario, &mut machine)?;
        let answer = machine.answer();
        scenario.check_options(self.contract, &answer)?;
        Ok(Ok(DrawnRun { answer, scenario, machine, is_relevant }))
    }

    /// Draws initial states until one keeps the invariants.
    fn start(
        &self,
        moves: &Moves<'a>,
        mut random: Random,
        asks: bool,
        work: &mut u64,
    ) -> Result<Result<ScenarioDraft<'a>, Dropped>> {
        let mut dropped = Dropped::from(Cause::NoInitialState);
        let work_before = *work;
        for attempt in 0..ATTEMPTS {
            if *work - work_before > self.settings.work_limit() {
                break;
            }
            *work += START_WORK;
            let mut memory = DrawMemory::new(self.contract);
            let started = moves.initial(attempt, &mut random, &mut memory, work).and_then(|state| {
                let mut machine = Machine::new(self.contract, state);
                machine.check_all_invariants().inspect_err(|_| *work += machine.work())?;
                Ok(machine)
            });
            match started {
                Ok(machine) => {
                    memory.note_state(self.contract, &machine.state);
                    return Ok(Ok(ScenarioDraft::new(
                        machine,
                        random,
                        memory,
                        Relevance::new(asks, self.invalid_is_relevant),
                    )));
                }
                Err(fault) if fault.kind == FaultKind::Fatal => {
                    return Err(fault.explain("in a drawn initial state", None).into());
                }
                Err(fault) => dropped.fault = Some(fault),
            }
        }
        Ok(Err(dropped))
    }

    /// Adds one step, if one can be found.
    fn extend(
        &self,
        moves: &Moves<'a>,
        draft: &mut ScenarioDraft<'a>,
        wanted: NextStep,
        work: &mut u64,
    ) -> Result<Result<(), Dropped>> {
        let irrelevant_before = draft.irrelevant_steps();
        let work_before = draft.work();
        draft.refusal = None;
        for _ in 0..ATTEMPTS {
            *work += STEP_WORK * (1 + draft.relevance.chosen() as u64);
            draft.memory.forget_pending();
            let ScenarioDraft { scenario, machine, random, memory, .. } = draft;
            let drawn = match wanted {
                NextStep::Question(only) => moves.question(only, machine, random, memory).map(|drawn| {
                    let (step, options) = drawn?;
                    scenario.options_span = options.as_ref().map(|options| options.span.clone());
                    scenario.options = options.map(|options| options.values);
                    Some(step)
                }),
                NextStep::Step | NextStep::StepThatMatters => moves.step(machine, random, memory),
            };
            match drawn {
                Ok(Some(step)) => {
                    if draft.try_step(
                        &step,
                        matches!(wanted, NextStep::StepThatMatters),
                        &self.unexpected_faults,
                    )? {
                        draft.memory.note_step(self.contract, &step);
                        draft.scenario.steps.push(step);
                        return Ok(Ok(()));
                    }
                }
                Ok(None) => {}
                Err(fault) if fault.kind == FaultKind::Fatal => {
                    return Err(fault.explain("while drawing a step", None).into());
                }
                Err(fault) => {
                    self.unexpected_faults.note(&fault);
                    draft.refusal = Some(fault);
                }
            }
            if draft.work() - work_before > self.settings.work_limit() {
                break;
            }
        }
        let cause = match wanted {
            _ if draft.irrelevant_steps() > irrelevant_before => Cause::Irrelevant,
            NextStep::Question(_) => Cause::NoQuestion,
            NextStep::Step | NextStep::StepThatMatters => Cause::NoStep,
        };
        Ok(Err(Dropped { cause, steps: draft.scenario.steps.len(), fault: draft.refusal.take() }))
    }
}

#[derive(Clone, Copy)]
enum NextStep {
    Step,
    StepThatMatters,
    /// Any question, or only one of this function.
    Question(Option<RoutineId>),
}
