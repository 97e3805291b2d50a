//! `cases.jsonl`: the steps behind each answer.

mod content;
mod read;
mod write;

pub use content::{Content, content_hash, generated_name};
pub use write::{add_member, steps_json, write_line};

use crate::check::Scenario;
use crate::value::Name;
use crate::vary::Origin;

/// A scenario as a release holds it.
#[derive(Clone)]
pub struct Case {
    pub scenario: Scenario,
    pub origin: Option<Origin>,
}

impl Case {
    /// The name of the scenario that this is a variant of, or its own name if it is no variant.
    pub fn base(&self) -> &Name {
        self.origin.as_ref().map_or(&self.scenario.name, |origin| &origin.base)
    }
}
