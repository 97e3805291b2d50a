//! Random streams. The sampling is ours, so that no crate's update can change a release.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use sha2::{Digest, Sha256};

/// The seed of a family of independent streams. It is a hash, so seeds that differ by one give unrelated
/// streams.
#[derive(Clone, Copy)]
pub struct Seed([u8; 32]);

/// One stream of random numbers.
pub struct Random(ChaCha8Rng);

/// Choices to draw from, each as likely as its weight says.
pub struct Weighted<T> {
    pub items: Vec<T>,
    /// For each item, the sum of its weight and those of all before it.
    ends: Vec<u64>,
}

impl<T> FromIterator<(u64, T)> for Weighted<T> {
    fn from_iter<I: IntoIterator<Item = (u64, T)>>(choices: I) -> Self {
        let mut weighted = Weighted { items: Vec::new(), ends: Vec::new() };
        for (weight, item) in choices {
            weighted.ends.push(weighted.ends.last().unwrap_or(&0) + weight);
            weighted.items.push(item);
        }
        weighted
    }
}

impl Seed {
    /// Each `purpose` gets streams of its own from the same seed.
    pub fn new(seed: u128, purpose: &str) -> Self {
        Seed(Sha256::new().chain_update(seed.to_le_bytes()).chain_update(purpose).finalize().into())
    }

    /// Another family, unrelated to this one and to that of any other `path`.
    pub fn branch(&self, path: &[u64]) -> Seed {
        let hasher = Sha256::new().chain_update(self.0);
        let hasher = path.iter().fold(hasher, |hasher, part| hasher.chain_update(part.to_le_bytes()));
        Seed(hasher.finalize().into())
    }

    /// The stream with this number. It does not depend on which other streams have been used.
    pub fn stream(&self, index: u64) -> Random {
        let mut generator = ChaCha8Rng::from_seed(self.0);
        generator.set_stream(index);
        Random(generator)
    }
}

/// Turns the highest 53 bits into a number that is at least 0 and less than 1.
pub fn fraction_of(bits: u64) -> f64 {
    (bits >> 11) as f64 / (1u64 << 53) as f64
}

impl Random {
    pub fn any(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// A number that is at least 0 and less than 1.
    pub fn fraction(&mut self) -> f64 {
        fraction_of(self.any())
    }

    /// A new stream, seeded from this one. However much is drawn from it, this one moves on by the same
    /// amount.
    pub fn fork(&mut self) -> Random {
        let mut seed = [0; 32];
        self.0.fill_bytes(&mut seed);
        Random(ChaCha8Rng::from_seed(seed))
    }

    /// A number from 0 to `bound - 1`, or 0 if the bound is 0.
    #[inline]
    pub fn below(&mut self, bound: u64) -> u64 {
        if bound <= 1 << 12 {
            // For a small bound, 32 bits keep the bias under one in a million, and cost half as much to draw.
            return (u64::from(self.0.next_u32()) * bound) >> 32;
        }
        ((u128::from(self.0.next_u64()) * u128::from(bound)) >> 64) as u64
    }

    #[inline]
    pub fn index(&mut self, length: usize) -> usize {
        self.below(length as u64) as usize
    }

    /// A number from `min` to `max`, both included.
    pub fn between(&mut self, min: i64, max: i64) -> i64 {
        min + self.below((max - min) as u64 + 1) as i64
    }

    #[inline]
    pub fn one_in(&mut self, chances: u64) -> bool {
        self.below(chances) == 0
    }

    /// Gives `None` for an empty slice, and uses up a random number even then.
    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.index(items.len()))
    }

    #[inline]
    pub fn weighted<'a, T>(&mut self, choices: &'a Weighted<T>) -> Option<&'a T> {
        let point = self.below(choices.ends.last().copied().unwrap_or(0));
        choices.items.get(choices.ends.partition_point(|end| *end <= point))
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.index(last + 1));
        }
    }
}
