//! Strict verdicts on responses, with a diagnosis of each failure.
//!
//! Responses go to a temporary file, and the release is then streamed past them. So memory holds
//! only an index, whatever their order and size.

mod destination;
mod extract;
mod html;
mod interval;
mod json;
mod judge;
mod reading;
mod responses;
mod store;
mod summary;
mod text;

use std::path::{Path, PathBuf};

pub use destination::destination;
pub use html::HtmlReport;
pub use json::JsonReport;
pub use judge::{Judgement, Verdict};
pub use reading::ReadMode;
pub use responses::{Response, RunName};
pub use summary::Summary;
pub use text::text_report;

use crate::diagnostic::{Diagnostic, Error, Result, count, listed, shorten, suggestion};
use crate::release::{Release, Row, sha256};
use judge::Judge;
use store::Store;
use summary::Tally;

/// How many missing ids a message names.
const NAMED: usize = 8;

/// One response to one row, judged.
pub struct Scored<'a> {
    /// The position of its run among the summaries.
    pub run: usize,
    pub row: &'a Row,
    pub response: &'a Response,
    pub judgement: &'a Judgement,
}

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
}

impl Release {
    /// Scores a file of responses, giving one [`Score`] for each run in it.
    pub fn score(&self, responses: impl AsRef<Path>) -> Result<Vec<Score>> {
        self.check_data()?;
        let mut results: Vec<Vec<RowScore>> = Vec::new();
        let summaries = score(
            self,
            &[responses.as_ref().into()],
            None,
            &mut |Scored { run, row, judgement, .. }| {
                results.resize_with(results.len().max(run + 1), Vec::new);
                results[run].push(RowScore {
                    id: row.id.clone(),
                    verdict: judgement.verdict,
                    mistakes: judgement.mistakes.clone(),
                });
                Ok(())
            },
        )?;
        let score = |(Summary { label, total, passed, .. }, results)| Score { label, total, passed, results };
        Ok(summaries.into_iter().zip(results).map(score).collect())
    }
}

pub fn check_language(release: &Release, language: Option<&str>) -> Result<(), Diagnostic> {
    let languages = &release.manifest.about.languages;
    match language.filter(|wanted| languages.iter().all(|known| known != wanted)) {
        Some(unknown) => Err(Diagnostic::new(format!("the release has no language `{unknown}`"))
            .hint(suggestion(unknown, languages.iter().map(String::as_str)))),
        None => Ok(()),
    }
}

/// `hear` gets each verdict, in the release's order. It must show none until this has succeeded.
pub fn score(
    release: &Release,
    files: &[PathBuf],
    language: Option<&str>,
    hear: &mut dyn FnMut(Scored) -> Result<()>,
) -> Result<Vec<Summary>> {
    check_language(release, language)?;
    let mut errors = Error::default();
    let mut store = Store::fill(release, files, &mut errors)?;
    let mut tallies: Vec<Tally> = store.runs.iter().map(|_| Tally::new(release, language)).collect();
    let mut missing = vec![(0, Vec::new()); tallies.len()];
    release.each_pair(|pair| {
        let mut judge = Judge::new(&release.contract, &pair)?;
        for (run, tally) in tallies.iter_mut().enumerate() {
            let mut judgements = Vec::new();
            for row in &pair.rows {
                match store.take(run, &row.id)? {
                    _ if language.is_some_and(|wanted| wanted != row.instruction_language) => {}
                    Some(response) => {
                        if response.prompt_sha256.as_ref().is_some_and(|sent| *sent != sha256(&row.prompt)) {
                            let problem = Diagnostic::new(format!(
                                "the response to `{}` answers another prompt",
                                row.id
                            ));
                            let hint = "the release was reworded since; score against the one that was run";
                            return Err(problem
                                .hint(hint)
                                .on_line(&store.runs[run].file, response.line)
                                .into());
                        }
                        let judgement = judge.judge(&response)?;
                        hear(Scored { run, row, response: &response, judgement: &judgement })?;
                        judgements.push(judgement);
                    }
                    None => {
                        let (count, ids) = &mut missing[run];
                        *count += 1;
                        ids.extend((*count <= NAMED).then(|| row.id.clone()));
                    }
                }
            }
            tally.add(&pair.case, &judgements);
        }
        Ok(())
    })?;
    for (run, (lacking, ids)) in missing.into_iter().enumerate() {
        let (path, which) = (store.runs[run].file.clone(), store.describe(run));
        for unknown in store.left_over(run)? {
            let message = format!("the release has no row `{}`", shorten(&unknown.id, 120));
            let near = crate::diagnostic::closest(&unknown.id, ids.iter().map(String::as_str));
            let hint = near.map_or("these responses may be to another release".into(), |near| {
                format!("did you mean `{near}`?")
            });
            errors.push(Diagnostic::new(message).hint(hint).on_line(&path, unknown.line));
        }
        if lacking > 0 {
            let more = if lacking > NAMED { ", …" } else { "" };
            let message =
                format!("responses{which} are missing for {}: {}{more}", count(lacking, "row"), listed(ids));
            let hint =
                "record a failed call as `{\"id\": …, \"error\": …}`, or score one language with `--lang`";
            errors.push(Diagnostic::new(message).hint(hint).in_file(&path));
        }
    }
    let labels = store.labels();
    let summaries = tallies.into_iter().zip(&store.runs).zip(labels);
    errors.or_ok(summaries.map(|((tally, run), label)| tally.finish(label, &run.name)).collect())
}
