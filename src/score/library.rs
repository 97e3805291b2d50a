//! Scoring as the library offers it: `Release::score`, and the results that it gives.

use std::path::Path;

use super::against::score;
use super::figures::RunSummary;
use super::reading::ReadMode;
use super::scope::ScoreScope;
use super::scored::Scored;
use super::verdict::Verdict;
use crate::diagnostic::Result;
use crate::release::Release;

/// The result of one run: one model's responses to every row.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Score {
    /// The run's model and name, or else the name of its file.
    pub label: String,
    /// The number of rows.
    pub total: u64,
    /// The rows that pass, or `None` where a failed call voids the aggregate.
    pub passed: Option<u64>,
    /// One for each row, in the release's order.
    pub results: Vec<RowScore>,
}

/// The verdict on one response.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RowScore {
    /// The row's id.
    pub id: String,
    /// Whether it passes, or how it fails.
    pub verdict: Verdict,
    /// The mistakes that give exactly this wrong answer.
    pub mistakes: Vec<String>,
    /// The first wrong turn of an episode, counting from 1.
    pub turn: Option<usize>,
}

impl Release {
    /// Scores a file of responses or of stored episodes, giving one [`Score`] for each run in it.
    pub fn score(&self, responses: impl AsRef<Path>) -> Result<Vec<Score>> {
        let scope = ScoreScope { release: self, language: None, reading: ReadMode::Strict };
        let mut results: Vec<Vec<RowScore>> = Vec::new();
        let (report, _) =
            score(scope, &[responses.as_ref().into()], &mut |Scored { run, id, judgement, .. }| {
                results.resize_with(results.len().max(run + 1), Vec::new);
                results[run].push(RowScore {
                    id: id.into(),
                    verdict: judgement.verdict,
                    mistakes: judgement.mistakes.clone(),
                    turn: judgement.play.as_ref().and_then(|play| play.turn),
                });
                Ok(())
            })?;
        let to_score =
            |(RunSummary { label, total, passed, .. }, results)| Score { label, total, passed, results };
        Ok(report.runs.into_iter().zip(results).map(to_score).collect())
    }
}
