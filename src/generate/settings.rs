//! What a caller asks of the generator, and how long it searches before it gives up.

use std::ops::RangeInclusive;

use super::thinning::Thinning;
use crate::check::RoutineId;
use crate::mistake::Reading;

/// How much work may give nothing before a request is taken to be hopeless. It takes a second or two.
///
/// It is counted in the evaluator's fuel and not on a clock, so that every machine decides alike.
pub const PATIENCE: u64 = 120_000_000;
/// How many drawn steps may give nothing. This ends a search whose steps take little evaluation.
const PATIENCE_STEPS: u64 = 400_000;

pub struct DrawSettings<'a> {
    pub seed: u128,
    pub steps: RangeInclusive<usize>,
    /// How many evenly spaced steps, the first among them, must each change the answer.
    pub relevant: usize,
    /// The mistakes that every scenario must expose.
    pub expose: Vec<Reading<'a>>,
    /// The functions to ask, where one must be asked and no move says which.
    pub questions: Vec<RoutineId>,
    pub balance: bool,
    pub thin: Vec<Thinning>,
    /// Whether a search ignores the limit on work, so that only the number of draws ends it.
    pub is_patient: bool,
}

impl DrawSettings<'_> {
    /// How many candidates in a row may give nothing.
    pub fn patience(&self) -> u64 {
        (PATIENCE_STEPS / *self.steps.end() as u64).max(200)
    }

    /// How much work in a row may give nothing.
    pub fn work_limit(&self) -> u64 {
        if self.is_patient { u64::MAX / 2 } else { PATIENCE }
    }
}
