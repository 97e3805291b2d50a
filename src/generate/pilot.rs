//! A first look at the answers that a question gets when nothing steers them.
//!
//! Its seed is fixed, so that sets which are drawn with different seeds are balanced alike.

use std::collections::BTreeMap;

use super::drawer::{Drawer, DrawnRun, Randomness, ScenarioEnding};
use super::dropped::{Cause, Drops};
use super::few::{are_few, every_value};
use crate::baseline::Chance;
use crate::check::RoutineId;
use crate::diagnostic::Result;
use crate::random::Seed;
use crate::value::{Value, canonical};

const DRAWS: u64 = 1000;

/// The tally of a trial run for one question.
#[derive(Default)]
pub struct Pilot {
    pub total: u64,
    pub answers: BTreeMap<Value, u64>,
    chance: Chance,
    /// Whether doing nothing fails any of the scenarios.
    pub has_non_idle: bool,
    /// Whether any scenario could be kept, or could at least be steered from.
    has_usable: bool,
    pub drops: Drops,
}

impl Pilot {
    /// Draws until it knows enough of the answers. Once it has a usable scenario, it spends a quarter of
    /// `patience` at most.
    pub fn run(drawer: &Drawer, question: Option<RoutineId>, patience: u64) -> Result<Pilot> {
        let seed = Seed::new(0, "pilot");
        let is_listed =
            drawer.settings.balance && every_value(drawer.contract.answer_type(question)).is_some();
        let budget = patience / 4;
        let mut pilot = Pilot::default();
        let mut work = 0;
        for index in 0.. {
            let is_over = if pilot.is_fruitless() {
                (work >= patience && !drawer.settings.is_patient) || index > drawer.settings.patience()
            } else {
                let affordable = (pilot.total * budget / work.max(1)).min(DRAWS);
                pilot.total >= affordable || !(is_listed || pilot.has_more_to_learn(drawer, affordable))
            };
            if is_over {
                break;
            }
            let randomness = Randomness::Stream(Box::new(seed.stream(index)));
            match drawer.draw(ScenarioEnding::Asking(question), randomness, &mut work)? {
                Ok(run) => pilot.add(&run, is_listed),
                Err(dropped) => pilot.drops.add(dropped),
            }
        }
        Ok(pilot)
    }

    /// Counts a scenario. If the type lists the answers, even an idle one is usable, as a start from which to
    /// steer.
    fn add(&mut self, run: &DrawnRun, is_listed: bool) {
        let contract = run.machine.contract;
        self.total += 1;
        *self.answers.entry(canonical(run.scenario.answer_type(contract), &run.answer)).or_default() += 1;
        self.chance.add(Chance::names_in(contract, &run.scenario));
        if !self.has_non_idle && run.is_idle() {
            self.drops.add(Cause::Idle.into());
        } else {
            self.has_non_idle = true;
        }
        self.has_usable |= self.has_non_idle || is_listed;
    }

    /// Answers that are many need no balance, and only thinning needs to know more of them.
    fn has_more_to_learn(&self, drawer: &Drawer, affordable: u64) -> bool {
        are_few(self.answers.len(), affordable) || !drawer.settings.thin.is_empty() || self.asks_for_a_name()
    }

    pub fn is_fruitless(&self) -> bool {
        !self.has_usable
    }

    /// Whether the answer is one of the symbols that a prompt names.
    pub fn asks_for_a_name(&self) -> bool {
        self.chance.is_by_names()
    }

    /// The share that a blind guess would pass, among this many answers.
    pub fn chance(&self, answers: usize) -> f64 {
        self.chance.share(answers)
    }

    pub fn share(&self, answer: &Value) -> f64 {
        self.answers.get(answer).map_or(0.0, |count| *count as f64 / self.total as f64)
    }
}
