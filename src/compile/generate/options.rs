//! What `generate` is asked for, and how a manifest records that.

use std::path::PathBuf;

use crate::compile::Drawing;
use crate::generate::{DrawSettings, Thinning};
use crate::release::Generated;

/// The steps in a batch. More would not fit the processor's cache, and fewer would make threads wait more often.
const BATCH_STEPS: usize = 192;
const RESERVED_SCENARIOS: u64 = 1 << 16;

#[derive(Clone)]
pub struct GenerateOptions {
    /// The number of scenarios in all shards together.
    pub count: u64,
    pub drawing: Drawing,
    pub is_private: bool,
    pub distinct: bool,
    /// The baselines to thin out, besides those that `suite.yaml` names.
    pub thin: Vec<Thinning>,
    pub kill_mutants: bool,
    pub is_patient: bool,
    pub exclude: Vec<PathBuf>,
    pub shard: Shard,
    pub split: Option<String>,
    pub csv: bool,
    pub jobs: usize,
}

/// Takes the candidates whose number leaves `index` when divided by `of`.
#[derive(Clone, Copy)]
pub struct Shard {
    pub index: u64,
    pub of: u64,
}

impl Shard {
    pub(super) fn candidate(self, position: u64) -> u64 {
        position * self.of + self.index
    }
}

impl GenerateOptions {
    /// With every other option as it is by default.
    pub fn new(count: u64, drawing: Drawing) -> Self {
        GenerateOptions {
            count,
            drawing,
            is_private: false,
            distinct: false,
            thin: Vec::new(),
            kill_mutants: false,
            is_patient: false,
            exclude: Vec::new(),
            shard: Shard { index: 0, of: 1 },
            split: None,
            csv: true,
            jobs: std::thread::available_parallelism().map_or(1, usize::from),
        }
    }

    /// The number of scenarios in a batch. Each of the `shots` adds a scenario's length to a row.
    pub(super) fn batch_size(&self, settings: &DrawSettings, shots: usize) -> u64 {
        ((BATCH_STEPS / (settings.steps.end() * (1 + shots))) as u64).min(self.share()).max(1)
    }

    /// The starting capacity of a table with an entry for each scenario.
    pub(super) fn room_to_reserve(&self) -> usize {
        self.share().min(RESERVED_SCENARIOS) as usize
    }

    /// This shard's part of the count.
    pub fn share(&self) -> u64 {
        self.count / self.shard.of + u64::from(self.shard.index < self.count % self.shard.of)
    }

    /// The options as the manifest records them. The caller adds the hashes of the excluded releases.
    pub(super) fn recorded(&self, settings: &DrawSettings) -> Generated {
        let fewest = settings.steps.start();
        let most = settings.steps.end();
        let Shard { index, of } = self.shard;
        Generated {
            count: self.count,
            steps: if fewest == most { most.to_string() } else { format!("{fewest}..{most}") },
            seed: (!self.is_private).then(|| settings.seed.to_string()),
            relevant: settings.relevant,
            expose: settings.expose.iter().map(|mistake| mistake.name().into()).collect(),
            balance: self.drawing.balance,
            distinct: self.distinct,
            thin: self.thin.iter().map(Thinning::to_string).collect(),
            kill_mutants: self.kill_mutants,
            patient: self.is_patient,
            exclude: Vec::new(),
            shard: (of > 1).then(|| format!("{index}/{of}")),
            csv: self.csv,
        }
    }
}
