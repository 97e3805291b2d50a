//! A row with its steps, which is all that judging a reply needs beside the contract.

use super::{CASES, Release, Row};
use crate::diagnostic::Result;
use crate::input::records::Records;
use crate::value::json::untyped_to_string;

/// One scenario in one language: the columns of a [`Row`], and its `steps`. Structured values are JSON text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Item {
    /// `pair_id`, a hyphen, and `instruction_language`.
    pub id: String,
    /// The scenario, which its languages share.
    pub pair_id: String,
    /// What the scenario probes.
    pub family: String,
    /// The language of the preamble and the instruction.
    pub instruction_language: String,
    /// The language of keys and enum values.
    pub contract_language: String,
    /// The rules, and the form of the answer.
    pub preamble: String,
    /// The state before the first step, as JSON.
    pub initial_state: String,
    /// The steps, in words.
    pub instruction: String,
    /// The whole text to send to a model.
    pub prompt: String,
    /// The whole answer, as JSON.
    pub expected_state: String,
    /// In a release with variants: the base scenario, or this item's own `pair_id`.
    pub base_id: Option<String>,
    /// In a release with variants: the transform, or `identity`.
    pub transform: Option<String>,
    /// The steps as JSON, as `cases.jsonl` has them.
    pub steps: String,
}

impl Item {
    fn of_row(row: Row, steps: String) -> Item {
        Item {
            id: row.id,
            pair_id: row.pair_id,
            family: row.family,
            instruction_language: row.instruction_language,
            contract_language: row.contract_language,
            preamble: row.preamble,
            initial_state: untyped_to_string(&row.initial_state),
            instruction: row.instruction,
            prompt: row.prompt,
            expected_state: untyped_to_string(&row.expected_state),
            base_id: row.base_id,
            transform: row.transform,
            steps,
        }
    }
}

impl Release {
    /// Streams the rows in order, each with its steps. It fails if the files have changed since they were built.
    pub fn items(&self) -> Result<impl Iterator<Item = Result<Item>> + Send + use<>> {
        self.check_data()?;
        let mut cases = Records::open(&self.path(CASES)?, "pair_id")?;
        let unmatched = self.damaged(CASES, "its lines are not those of the rows");
        let mut pair_id = None;
        let mut steps = String::new();
        Ok(self.rows()?.map(move |row| {
            let row = row?;
            if pair_id.as_ref() != Some(&row.pair_id) {
                let case = cases.next().transpose()?.map(|record| record.fields);
                let case = case.filter(|case| case.get("pair_id").is_some_and(|id| *id == row.pair_id));
                let listed = case.as_ref().and_then(|case| case.get("steps"));
                steps = untyped_to_string(listed.ok_or_else(|| unmatched.clone())?);
                pair_id = Some(row.pair_id.clone());
            }
            Ok(Item::of_row(row, steps.clone()))
        }))
    }
}
