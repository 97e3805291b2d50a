//! A first look at the answers that a question gets when nothing steers them.
//!
//! Its seed is fixed, so that sets which are drawn with different seeds are balanced alike.

use std::collections::BTreeMap;

use super::balance::FEW;
use super::drawer::{Drawer, Ending, Randomness};
use super::dropped::{Cause, Drops};
use crate::baseline::Chance;
use crate::diagnostic::Result;
use crate::random::Seed;
use crate::value::{Value, canonical};

const DRAWS: u64 = 1000;

#[derive(Default)]
pub struct Pilot {
    pub total: u64,
    pub answers: BTreeMap<Value, u64>,
    chance: Chance,
    /// How many of them doing nothing would fail.
    busy: u64,
    pub drops: Drops,
}

impl Pilot {
    /// Once it has a scenario, it spends a quarter of `patience` at most.
    pub fn run(drawer: &Drawer, question: Option<usize>, patience: u64) -> Result<Pilot> {
        let contract = drawer.contract;
        let seed = Seed::new(0, "pilot");
        let mut pilot = Pilot::default();
        let mut work = 0;
        for index in 0.. {
            let is_over = match pilot.busy {
                0 => work >= patience || index > drawer.settings.patience(),
                _ => work >= patience / 4 || pilot.total >= DRAWS || pilot.has_seen_enough(drawer),
            };
            if is_over {
                break;
            }
            match drawer.draw(
                Ending::Asking(question),
                Randomness::Stream(Box::new(seed.stream(index))),
                &mut work,
            )? {
                Ok(run) => {
                    pilot.total += 1;
                    *pilot
                        .answers
                        .entry(canonical(contract.answer_type(question), &run.answer))
                        .or_default() += 1;
                    pilot.chance.add(Chance::names_in(contract, &run.scenario));
                    match run.is_idle() {
                        true => pilot.drops.add(Cause::Idle.into()),
                        false => pilot.busy += 1,
                    }
                }
                Err(dropped) => pilot.drops.add(dropped),
            }
        }
        Ok(pilot)
    }

    /// Answers that are many need no balance, and only thinning needs to know more of them.
    fn has_seen_enough(&self, drawer: &Drawer) -> bool {
        self.answers.len() > FEW && drawer.settings.thin.is_empty() && !self.chance.is_by_names()
    }

    pub fn is_fruitless(&self) -> bool {
        self.busy == 0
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
