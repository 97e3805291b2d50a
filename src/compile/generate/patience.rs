//! Tells a search that is slow from one that is hopeless, by counts alone.

use crate::generate::DrawSettings;

/// In a small space, each of the last scenarios takes about as many draws as there are scenarios.
/// The search allows this many times more, for bad luck.
const LUCK: u64 = 10;
/// The wait for an answer that has fallen behind the others is the whole patience divided by this.
const WAITING_PART: u64 = 16;
/// A mark records the effort each time the number of candidates grows by a fifth. It doubles over this many marks.
const MARKS_TO_DOUBLE: usize = 4;
/// No forecast is made while at least one candidate in this many is new.
const STEADY_TRICKLE: u64 = 10;
/// A forecast looks ahead until each scenario would have cost this many times as much as so far.
const HORIZON: f64 = 100.0;

#[derive(Clone, Copy, Default)]
struct Effort {
    candidates: u64,
    work: u64,
    found: u64,
    /// How many different scenarios were drawn, including those that were turned down for balance.
    seen: u64,
}

pub struct Patience {
    /// How many candidates in a row may give nothing.
    candidates: u64,
    /// How much work may be spent without finding anything.
    work: u64,
    so_far: Effort,
    at_last_find: Effort,
    marks: Vec<Effort>,
}

impl Patience {
    pub fn new(settings: &DrawSettings) -> Self {
        let start = Effort::default();
        Patience {
            candidates: settings.patience(),
            work: settings.work_limit(),
            so_far: start,
            at_last_find: start,
            marks: Vec::new(),
        }
    }

    /// Counts one candidate. `seen` is how many different scenarios came before it.
    pub fn spend(&mut self, work: u64, seen: u64) {
        self.so_far.seen = seen;
        self.so_far.candidates += 1;
        self.so_far.work += work;
        if self.marks.last().is_none_or(|mark| self.so_far.candidates > mark.candidates * 6 / 5) {
            self.marks.push(self.so_far);
        }
    }

    /// Starts the wait again, because a candidate was new and was not held back.
    pub fn renew(&mut self) {
        self.so_far.found += 1;
        self.at_last_find = self.so_far;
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

    /// Whether new scenarios come so rarely that the `remaining` ones are unlikely ever to be found.
    pub fn is_running_dry(&self, remaining: u64) -> bool {
        let mut doublings = self.marks.iter().rev().step_by(MARKS_TO_DOUBLE);
        let (Some(latest), Some(middle), Some(earliest)) =
            (doublings.next(), doublings.next(), doublings.next())
        else {
            return false;
        };
        let lately = latest.seen - middle.seen;
        let before = middle.seen - earliest.seen;
        let has_tried = latest.candidates > self.candidates || latest.work > self.work;
        let is_steady = lately * STEADY_TRICKLE >= latest.candidates - middle.candidates;
        if !has_tried || is_steady || before == 0 {
            return false;
        }
        // Assume that each further doubling of the search scales the number of finds as the last one did.
        let ratio = lately as f64 / before as f64;
        let mut growth = HORIZON * (1.0 + remaining as f64 / latest.seen as f64);
        let mut gain = (lately + LUCK) as f64;
        let mut forecast = 0.0;
        while growth > 1.0 {
            growth /= 2.0;
            gain *= ratio;
            forecast += gain;
        }
        remaining as f64 > 2.0 * forecast
    }
}
