//! Tells a search that is slow from one that is hopeless, by counts alone.

use crate::generate::PATIENCE;

/// The last few of a small space take about as many draws as the space is large, and a good deal more by bad luck.
const LUCK: u64 = 10;
/// An answer that has fallen behind is waited for with this part of the patience.
const WAITING_PART: u64 = 16;
/// A space is running dry when fewer than one candidate in this many is new.
const DRY: u64 = 50;

#[derive(Clone, Copy, Default)]
struct Effort {
    candidates: u64,
    work: u64,
    found: u64,
}

pub struct Patience {
    /// How many candidates in a row may give nothing.
    candidates: u64,
    so_far: Effort,
    at_last_find: Effort,
    /// The last three times that the number of candidates doubled, the latest first.
    doublings: [Effort; 3],
}

impl Patience {
    pub fn new(candidates: u64) -> Self {
        Patience {
            candidates,
            so_far: Effort::default(),
            at_last_find: Effort::default(),
            doublings: Default::default(),
        }
    }

    /// For each candidate.
    pub fn spend(&mut self, work: u64) {
        self.so_far.candidates += 1;
        self.so_far.work += work;
        if self.so_far.candidates.is_power_of_two() {
            self.doublings.rotate_right(1);
            self.doublings[0] = self.so_far;
        }
    }

    /// For each candidate that is new.
    pub fn renew(&mut self) {
        self.so_far.found += 1;
        self.at_last_find = self.so_far;
    }

    pub fn has_run_out(&self, remaining: u64) -> bool {
        self.has_waited(1) || self.is_running_dry(remaining)
    }

    pub fn is_wearing_thin(&self) -> bool {
        self.has_waited(WAITING_PART)
    }

    fn has_waited(&self, part: u64) -> bool {
        let last = self.at_last_find;
        let candidates = self.so_far.candidates - last.candidates;
        let work = self.so_far.work - last.work;
        let usual_work = last.work / last.found.max(1);
        candidates > (self.candidates + LUCK * last.found) / part
            || work > PATIENCE / part + LUCK * usual_work
    }

    /// New scenarios still come, but ever fewer, and far too few to make up what remains.
    fn is_running_dry(&self, remaining: u64) -> bool {
        let [latest, middle, earliest] = self.doublings;
        let lately = latest.found - middle.found;
        let before = middle.found - earliest.found;
        (latest.candidates > self.candidates || latest.work > PATIENCE)
            && lately * DRY < latest.candidates - middle.candidates
            && lately * 2 < before
            && lately * LUCK < remaining
    }
}
