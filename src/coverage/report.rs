//! The findings, in the shape of `coverage --json`.

use std::path::Path;

use serde::Serialize;

use super::exercised::Exercised;
use crate::baseline::Summary;
use crate::check::Contract;
use crate::delivery::Delivery;
use crate::mutant::{Mutant, Mutants};
use crate::value::Name;

/// The text has a matrix for up to this many scenarios.
pub const MATRIX_ROWS: usize = 100;

#[derive(Serialize)]
pub struct Report<'a> {
    #[serde(skip)]
    pub(super) deliver: Delivery,
    /// The number of scenarios, and of different problems among them.
    pub(super) total: u64,
    pub(super) distinct: u64,
    #[serde(flatten)]
    pub(super) summary: Summary,
    pub(super) steps_that_matter: StepsThatMatter,
    pub(super) mutants: MutantReport,
    pub(super) scenarios: Vec<Covered>,
    #[serde(flatten)]
    pub(super) exercised: Exercised<'a>,
}

#[derive(Serialize)]
pub struct Covered {
    pub pair_id: Name,
    pub family: Name,
    pub exposes: Vec<Name>,
}

#[derive(Default, Serialize)]
pub struct StepsThatMatter {
    pub matter: u64,
    pub tried: u64,
    /// `None` until a step has been tried.
    pub share: Option<f64>,
    /// How many scenarios the steps came from.
    pub scenarios: u64,
}

#[derive(Serialize)]
pub struct MutantReport {
    /// The contract's file, as messages show it.
    #[serde(skip)]
    pub path: String,
    pub total: usize,
    pub killed: usize,
    pub survivors: Vec<Survivor>,
    pub left_out: usize,
}

#[derive(Serialize)]
pub struct Survivor {
    /// Without its folder, so that the figures do not depend on where the files are kept.
    file: String,
    pub line: usize,
    pub change: String,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub cut_short: bool,
}

impl StepsThatMatter {
    pub fn add(&mut self, matter: u64, tried: u64) {
        self.matter += matter;
        self.tried += tried;
        self.share = (self.tried > 0).then(|| self.matter as f64 / self.tried as f64);
        self.scenarios += 1;
    }
}

impl MutantReport {
    pub fn new(contract: &Contract, mutants: &Mutants) -> Self {
        let path = contract.span.source.path.clone();
        let file = Path::new(&path).file_name().unwrap_or_default().to_string_lossy();
        let survivor = |mutant: &Mutant| Survivor {
            file: file.to_string(),
            line: mutant.line,
            change: mutant.change.clone(),
            cut_short: mutant.is_cut_short,
        };
        let survivors: Vec<Survivor> = mutants.survivors().map(survivor).collect();
        let total = mutants.total();
        MutantReport { path, total, killed: total - survivors.len(), survivors, left_out: mutants.left_out() }
    }
}
