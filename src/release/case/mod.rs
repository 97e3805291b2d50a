//! `cases.jsonl`: the steps behind each answer.

mod read;
mod write;

use sha2::{Digest, Sha256};

use crate::check::{Contract, Scenario};
use crate::value::{Name, json};
use crate::vary::Origin;
pub use write::{write_line, write_steps};

/// A scenario as a release holds it.
#[derive(Clone)]
pub struct Case {
    pub scenario: Scenario,
    pub origin: Option<Origin>,
}

impl Case {
    /// The scenario that this one depends on: its base, or itself.
    pub fn base(&self) -> &Name {
        self.origin.as_ref().map_or(&self.scenario.name, |origin| &origin.base)
    }
}

pub fn steps_json(contract: &Contract, scenario: &Scenario) -> String {
    let mut steps = String::new();
    write_steps(&mut steps, contract, &scenario.steps);
    steps
}

/// What makes two scenarios the same, whatever their names and wording.
pub fn content_hash(contract: &Contract, scenario: &Scenario) -> u64 {
    let initial = json::to_string(&contract.shown, &scenario.shown(contract));
    hash_of_texts(&initial, &steps_json(contract, scenario))
}

pub fn hash_of_texts(initial: &str, steps: &str) -> u64 {
    let digest = Sha256::new().chain_update(initial).chain_update(steps).finalize();
    digest[..8].iter().fold(0, |hash, &byte| hash << 8 | u64::from(byte))
}

pub fn generated_name(content: u64) -> Name {
    smol_str::format_smolstr!("g-{content:016x}")
}
