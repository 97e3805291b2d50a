//! Goes through the rows of a release for an export, and refuses one that is damaged.

use std::collections::BTreeSet;

use crate::check::{RoutineId, Scenario};
use crate::diagnostic::{Diagnostic, Result, count, shorten};
use crate::release::{Pair, Release, Row, answer_name};
use crate::value::from_json;
use crate::value::json::untyped_to_string;

/// What the other files need to know of the rows.
#[derive(Default)]
pub struct RowTotals {
    pub rows: usize,
    pub questions: BTreeSet<Option<RoutineId>>,
    /// The length of the longest right reply, in bytes.
    pub longest_answer: usize,
}

/// The answer to a row, as JSON text, with the scenario that gives it and the name of its type.
pub struct RowAnswer<'a> {
    pub text: &'a str,
    pub scenario: &'a Scenario,
    pub type_name: &'a str,
    /// Where replies are not JSON, what they are held against.
    pub key: Option<String>,
}

/// Visits every row, and refuses a release whose rows are not what it says.
pub fn each_row(
    release: &Release,
    mut visit: impl FnMut(&Row, RowAnswer) -> Result<()>,
) -> Result<RowTotals> {
    let contract = &release.contract;
    let mut totals = RowTotals::default();
    release.each_pair(|Pair { case, options, rows }| {
        let asked = case.scenario.asked();
        let type_name = answer_name(contract, asked);
        totals.questions.insert(asked);
        for row in &rows {
            from_json(contract.answer_type(asked), &row.expected_state).map_err(|_| {
                damaged(format!("the answer of `{}` does not fit the contract", shorten(&row.id, 80)))
            })?;
            let text = untyped_to_string(&row.expected_state);
            totals.rows += 1;
            totals.longest_answer = totals.longest_answer.max(row.target.as_ref().unwrap_or(&text).len());
            let wanted = release.wanted(&case.scenario, options.as_ref(), &row.instruction_language);
            let key =
                wanted.map_err(|problem| release.damaged(&row.id, &problem))?.key(contract, &case.scenario);
            visit(row, RowAnswer { text: &text, scenario: &case.scenario, type_name, key })?;
        }
        Ok(())
    })?;
    if totals.rows as u64 != release.manifest.counts.rows || totals.rows == 0 {
        return Err(damaged(format!(
            "it has {}, and the manifest counts {}",
            count(totals.rows, "row"),
            release.manifest.counts.rows
        ))
        .into());
    }
    Ok(totals)
}

fn damaged(problem: String) -> Diagnostic {
    Diagnostic::new(format!("the release is damaged: {problem}")).hint("`scenc verify` lists its faults")
}
