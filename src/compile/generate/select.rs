//! Decides, in order, which candidates are wanted: those that are new, and that keep the answers even.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashSet;

use super::GenerateOptions;
use super::collect::Stop;
use super::excluded::{Excluded, Standing};
use super::patience::Patience;
use crate::check::Contract;
use crate::diagnostic::{Diagnostic, count};
use crate::generate::{Candidate, Drawn, Dropped, Drops, Generator, Target};
use crate::problem::fingerprint_with_work;
use crate::release::Content;

/// What tells one scenario from another.
pub struct Identity {
    pub problem: u64,
    /// Present only where repeats are recognised by their exact content, and not by `problem`.
    pub content: Option<Content>,
    pub standing: Standing,
}

impl Identity {
    pub fn of(
        contract: &Contract,
        drawn: &Drawn,
        excluded: &Excluded,
        is_distinct: bool,
        work: &mut u64,
    ) -> Identity {
        let scenario = &drawn.scenario;
        let problem = fingerprint_with_work(contract, scenario, Some(&drawn.answer), work);
        let content = (!is_distinct).then(|| Content::of(contract, scenario));
        let standing = excluded.standing(contract, scenario, problem, content.as_ref());
        Identity { problem, content, standing }
    }
}

pub struct Offer {
    /// Among this shard's candidates.
    pub position: u64,
    pub drawn: Result<(Identity, Drawn), Dropped>,
    pub target: Option<Target>,
    pub work: u64,
}

impl Offer {
    pub fn of(
        position: u64,
        Candidate { drawn, target, mut work }: Candidate,
        contract: &Contract,
        excluded: &Excluded,
        is_distinct: bool,
    ) -> Offer {
        let drawn =
            drawn.map(|drawn| (Identity::of(contract, &drawn, excluded, is_distinct, &mut work), drawn));
        Offer { position, drawn, target, work }
    }
}

pub struct Selected {
    pub position: u64,
    pub identity: Identity,
    pub drawn: Drawn,
    pub target: Option<Target>,
}

pub struct Selector<'a> {
    generator: &'a Generator<'a>,
    is_distinct: bool,
    /// Each scenario that was selected or excluded: the hash of its content if it has one, or else its problem.
    met: HashSet<u64>,
    met_excluded: u64,
    /// For a message: what excludes scenarios, as in "the shots keep".
    keeper: &'static str,
    /// Turned down for the sake of balance, and not selected since.
    held_back: HashSet<u64>,
    /// How many more are wanted, unless the collector turns some down.
    remaining: u64,
    /// How many candidates were lost for each wanted answer. To stay even, the other answers to that question
    /// must lose as many.
    lost: BTreeMap<Target, u64>,
    /// The answers that seem to have no more scenarios. The others no longer wait for them.
    spent: BTreeSet<Target>,
    patience: Patience,
    /// `drops` and `repeats` count from the last new scenario.
    drops: Drops,
    repeats: u64,
}

impl<'a> Selector<'a> {
    pub fn new(generator: &'a Generator, is_distinct: bool, options: &GenerateOptions) -> Self {
        Selector {
            generator,
            is_distinct,
            met: HashSet::with_capacity_and_hasher(options.room_to_reserve(), Default::default()),
            met_excluded: 0,
            keeper: if options.exclude.is_empty() { "the shots keep" } else { "`--exclude` keeps" },
            held_back: HashSet::default(),
            remaining: options.share(),
            lost: BTreeMap::new(),
            spent: BTreeSet::new(),
            patience: Patience::new(generator.settings()),
            drops: Drops::default(),
            repeats: 0,
        }
    }

    pub fn select(&mut self, offers: Vec<Offer>) -> (Vec<Selected>, Option<Stop>) {
        let mut selected = Vec::with_capacity(offers.len());
        for Offer { position, drawn, target, work } in offers {
            self.patience.spend(work, (self.met.len() + self.held_back.len()) as u64);
            match drawn {
                Ok((identity, drawn)) if self.admits(&identity, target) => {
                    selected.push(Selected { position, identity, drawn, target });
                    continue;
                }
                Ok(_) => {}
                Err(dropped) => self.drops.add(dropped),
            }
            if let Some(target) = target {
                *self.lost.entry(target).or_default() += 1;
            }
            let has_run_out = self.patience.has_run_out();
            // Edition 1 gave its rows however thinly they came, so no forecast ends a search for exact repeats.
            let may_forecast = self.is_distinct && self.repeats > 0 && !self.generator.settings().is_patient;
            let unseen = self.remaining.saturating_sub(self.held_back.len() as u64);
            if has_run_out || (may_forecast && self.patience.is_running_dry(unseen)) {
                return (selected, Some(Stop::Exhausted(self.cause(has_run_out))));
            }
        }
        (selected, None)
    }

    fn admits(&mut self, identity: &Identity, target: Option<Target>) -> bool {
        let key = identity.content.as_ref().map_or(identity.problem, |content| content.hash);
        if self.met.contains(&key) {
            self.repeats += 1;
            return false;
        }
        let is_excluded = identity.standing == Standing::KeptOut;
        if !is_excluded && target.is_some_and(|target| self.must_wait(target)) {
            self.held_back.insert(key);
            return false;
        }
        // An excluded scenario counts as progress too. With the seed of the excluded release, they all come first.
        self.met.insert(key);
        self.held_back.remove(&key);
        if is_excluded {
            self.met_excluded += 1;
        } else {
            self.remaining = self.remaining.saturating_sub(1);
        }
        self.patience.renew();
        self.drops = Drops::default();
        self.repeats = 0;
        !is_excluded
    }

    /// Whether another answer to the same question has fallen behind this one, and may yet catch up.
    fn must_wait(&mut self, target: Target) -> bool {
        let lost = |target: &Target| self.lost.get(target).copied().unwrap_or(0);
        let behind = self
            .generator
            .fellows(target)
            .filter(|other| lost(other) > lost(&target) && !self.spent.contains(other));
        let behind: Vec<Target> = behind.collect();
        if self.spent.contains(&target) || behind.is_empty() {
            return false;
        }
        if self.patience.is_wearing_thin() {
            self.spent.extend(behind);
            return false;
        }
        true
    }

    fn cause(&self, has_run_out: bool) -> Diagnostic {
        if self.repeats == 0 {
            return self.generator.explain(&self.drops);
        }
        let met = self.met.len();
        let size = match self.is_distinct {
            true => format!("{} up to renames, swaps and shifts", count(met, "different problem")),
            false => count(met, "different scenario"),
        };
        let excluded = match self.met_excluded {
            0 => String::new(),
            excluded => format!(", of which {} out {excluded}", self.keeper),
        };
        let hint = match self.is_distinct {
            true => {
                "lower `--count`, raise `--steps`, or add moves to the contract's `generate` block; more names do not help"
            }
            false => {
                "lower `--count`, raise `--steps`, or widen the pools of the contract's `generate` block"
            }
        };
        let (finding, patient) = match has_run_out {
            true => ("new candidates only repeat", ""),
            false => ("nearly all new candidates repeat", "; `--patient` searches longer"),
        };
        Diagnostic::new(format!("the space is too small; {finding} those found so far, {size}{excluded}"))
            .hint(format!("{hint}{patient}"))
    }
}
