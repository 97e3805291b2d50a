//! Hands out the candidates in batches. Their size changes no output.

use std::ops::Range;
use std::sync::Mutex;

use crate::turnstile::locked;

/// A batch of costly candidates is kept to about this much work, so that a hopeless search ends early.
const BATCH_WORK: u64 = 2_000_000;

pub struct Portions {
    largest: u64,
    next: Mutex<Portion>,
}

#[derive(Clone)]
pub struct Portion {
    pub ticket: u64,
    /// Among the shard's candidates.
    pub positions: Range<u64>,
}

impl Portions {
    pub fn new(largest: u64) -> Self {
        Portions { largest, next: Mutex::new(Portion { ticket: 0, positions: 0..1 }) }
    }

    /// `work` is what a candidate took in the caller's last batch, if it has drawn one.
    pub fn take(&self, work: Option<u64>) -> Portion {
        let mut next = locked(&self.next);
        let portion = next.clone();
        let Range { start, end } = portion.positions;
        let size = match work {
            Some(work) => {
                let affordable = BATCH_WORK / work.max(1);
                let doubled = 2 * (end - start);
                affordable.min(doubled).clamp(1, self.largest)
            }
            None => 1,
        };
        *next = Portion { ticket: portion.ticket + 1, positions: end..end + size };
        portion
    }
}
