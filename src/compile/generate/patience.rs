//! Tells a search that is slow from one that is hopeless, by counts alone.

use crate::generate::Settings;

/// The last few of a small space take about as many draws as the space is large, and a good deal more by bad luck.
const LUCK: u64 = 10;
/// An answer that has fallen behind is waited for with this part of the patience.
const WAITING_PART: u64 = 16;
/// A mark is made each time that the candidates have grown by a fifth, so this many marks apart they have doubled.
const MARKS_TO_DOUBLE: usize = 4;

#[derive(Clone, Copy, Default)]
struct Effort {
    candidates: u64,
    work: u64,
    found: u64,
    /// New, and turned down for the sake of balance.
    held_back: u64,
}

pub struct Patience {
    /// How many candidates in a row may give nothing.
    candidates: u64,
    /// And how much work.
    work: u64,
    so_far: Effort,
    at_last_find: Effort,
    marks: Vec<Effort>,
}

impl Patience {
    pub fn new(settings: &Settings) -> Self {
        let start = Effort::default();
        Patience {
            candidates: settings.patience(),
            work: settings.work_limit(),
            so_far: start,
            at_last_find: start,
            marks: Vec::new(),
        }
    }

    /// For each candidate.
    pub fn spend(&mut self, work: u64) {
        self.so_far.candidates += 1;
        self.so_far.work += work;
        if self.marks.last().is_none_or(|mark| self.so_far.candidates > mark.candidates * 6 / 5) {
            self.marks.push(self.so_far);
        }
    }

    /// For each candidate that is new.
    pub fn renew(&mut self) {
        self.so_far.found += 1;
        self.at_last_find = self.so_far;
    }

    pub fn hold_back(&mut self) {
        self.so_far.held_back += 1;
    }

    pub fn has_run_out(&self) -> bool {
        self.has_waited(1)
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
            || work > self.work / part + LUCK * usual_work
    }

    /// New scenarios still come, but each doubling of the search gives fewer, and at that rate never enough.
    pub fn is_running_dry(&self, remaining: u64) -> bool {
        let mut doublings = self.marks.iter().rev().step_by(MARKS_TO_DOUBLE);
        let (Some(latest), Some(middle), Some(earliest)) =
            (doublings.next(), doublings.next(), doublings.next())
        else {
            return false;
        };
        let lately = latest.found - middle.found;
        let before = middle.found - earliest.found;
        let has_tried = latest.candidates > self.candidates || latest.work > self.work;
        // While an answer is held back, the yield says nothing of how many it still has.
        let held_back = latest.held_back - middle.held_back;
        if !has_tried || lately >= before || held_back > lately {
            return false;
        }
        // The sum of yields that go on falling by this ratio, with a few more for luck.
        let forecast = (lately + LUCK).saturating_mul(before) / (before - lately);
        remaining / 2 > forecast
    }
}
