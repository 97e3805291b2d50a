//! The bounds on the settings of a delivery, which hold in `suite.yaml` and in flags alike.

use std::ops::RangeInclusive;

use crate::diagnostic::Diagnostic;
use crate::limits::{CALLS_PER_TURN, SHOTS, STEPS};

pub fn check_steps_per_turn(steps: usize) -> Result<usize, Diagnostic> {
    within(1..=STEPS, steps, "a turn cannot have this number of steps")
}

pub fn check_calls_per_turn(calls: usize) -> Result<usize, Diagnostic> {
    within(1..=CALLS_PER_TURN, calls, "a turn cannot be allowed this number of calls")
}

pub fn check_shots(shots: usize) -> Result<usize, Diagnostic> {
    within(0..=SHOTS, shots, "a prompt cannot have this number of shots")
}

fn within(bounds: RangeInclusive<usize>, number: usize, problem: &str) -> Result<usize, Diagnostic> {
    if bounds.contains(&number) {
        return Ok(number);
    }
    Err(Diagnostic::new(problem).hint(format!("write a number from {} to {}", bounds.start(), bounds.end())))
}
