//! The seeds that choose the phrasings of each step of a scenario.

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::Wording;
use super::sketch::Sketch;
use crate::check::{Contract, Scenario, Step};

pub enum Seeds {
    /// Those that [`Seeds::list`] would give for the scenario itself, worked out as its steps come.
    Own,
    /// One for each step.
    Given(Vec<u64>),
}

/// Hands out the seeds of one scenario's steps.
#[derive(Default)]
pub struct Seeder {
    given: Option<Vec<u64>>,
    of_scenario: u64,
    steps_so_far: usize,
    bytes: Vec<u8>,
}

impl Seeds {
    /// The seed of each step of `base`. A variant takes these, so that it is worded as its base is.
    pub fn list(contract: &Contract, wording: &Wording, base: &Scenario) -> Vec<u64> {
        let mut seeder = Seeder::default();
        seeder.begin(wording, base, Seeds::Own);
        let mut sketch = Sketch::new(contract);
        base.steps.iter().map(|step| seeder.sketch_next(contract, &mut sketch, step)).collect()
    }
}

impl Seeder {
    pub fn begin(&mut self, wording: &Wording, scenario: &Scenario, seeds: Seeds) {
        self.given = if let Seeds::Given(seeds) = seeds { Some(seeds) } else { None };
        self.of_scenario = xxh3_64_with_seed(scenario.name.as_bytes(), wording.seed);
        self.steps_so_far = 0;
    }

    /// Sketches the next step, and gives its seed.
    #[inline]
    pub fn sketch_next<'s>(&mut self, contract: &Contract, sketch: &mut Sketch<'s>, step: &'s Step) -> u64 {
        self.steps_so_far += 1;
        if self.given.is_none() && contract.edition.chooses_phrasings_by_content() {
            sketch.draw(step, 0);
            self.bytes.clear();
            sketch.write_content(&mut self.bytes, sketch.top());
            let seed = xxh3_64_with_seed(&self.bytes, self.of_scenario);
            sketch.roll_again(step, seed);
            return seed;
        }
        let seed = match &self.given {
            Some(seeds) => seeds.get(self.steps_so_far - 1).copied().unwrap_or_default(),
            None => xxh3_64_with_seed(&(self.steps_so_far as u64).to_le_bytes(), self.of_scenario),
        };
        sketch.draw(step, seed);
        seed
    }
}
