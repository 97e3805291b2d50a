//! Where, in traces, the first wrong result lies. The turns of episodes are counted in the same way.

use std::collections::BTreeMap;

use serde::Serialize;

const MOST_BINS: u32 = 10;

/// Counts of well-typed replies, by step.
#[derive(Default)]
pub struct WrongSteps {
    /// How many replies first went wrong at each step.
    first_wrong: BTreeMap<u32, u64>,
    /// How many replies got as far as each step: to their first wrong one, or else to the scenario's last.
    last_reached: BTreeMap<u32, u64>,
}

#[derive(Serialize)]
pub struct FirstWrongStep {
    pub responses: u64,
    pub median: u32,
    pub bins: Vec<StepBin>,
}

#[derive(Serialize)]
pub struct StepBin {
    pub from: u32,
    pub to: u32,
    /// The replies that first go wrong here.
    pub responses: u64,
    /// The replies that were still right on coming to step `from`. Without it, early steps would look hardest.
    pub reached: u64,
}

impl WrongSteps {
    pub fn add(&mut self, steps: u32, first_wrong: Option<u32>) {
        *self.last_reached.entry(first_wrong.unwrap_or(steps)).or_default() += 1;
        if let Some(step) = first_wrong {
            *self.first_wrong.entry(step).or_default() += 1;
        }
    }

    /// The bins go up to `last`, the release's greatest length. `None` where no reply has a wrong result.
    pub fn figures(&self, last: u32) -> Option<FirstWrongStep> {
        let responses: u64 = self.first_wrong.values().sum();
        let mut running_totals = self.first_wrong.iter().scan(0, |so_far, (&step, count)| {
            *so_far += count;
            Some((step, *so_far))
        });
        let (median, _) = running_totals.find(|(_, so_far)| 2 * so_far >= responses)?;
        let width = last.div_ceil(MOST_BINS);
        let bin = |from: u32| {
            let to = (from + width - 1).min(last);
            StepBin {
                from,
                to,
                responses: self.first_wrong.range(from..=to).map(|(_, count)| count).sum(),
                reached: self.last_reached.range(from..).map(|(_, count)| count).sum(),
            }
        };
        Some(FirstWrongStep {
            responses,
            median,
            bins: (1..=last).step_by(width as usize).map(bin).collect(),
        })
    }
}
