//! Strict verdicts on responses, with a diagnosis of each failure.
//!
//! Responses go to a temporary file, and the release is then streamed past them. So memory holds
//! only an index, whatever their order and size.

mod against;
mod destination;
mod episode;
mod extract;
mod figures;
mod html;
mod json;
mod judge;
mod labels;
mod partial;
mod reading;
mod replay;
mod responses;
mod rules;
mod spool;
mod store;
mod stream;
mod text;
mod words;

use std::path::{Path, PathBuf};

pub use against::{Against, score_against};
pub use destination::destination;
pub use episode::{Episode, Heard, Play, Referee, Said, ToolResult};
pub use figures::{Report, Scope, Summary};
pub use html::HtmlReport;
pub use json::JsonReport;
pub use judge::{Judge, Judgement, Verdict};
pub use reading::ReadMode;
pub use replay::chat_sha256;
pub use responses::{Reply, Response, RunName};
pub use rules::{Diagnosis, Rules};
pub use text::text_report;

use crate::baseline::{Solvers, Tally};
use crate::check::Scenario;
use crate::delivery::Delivery;
use crate::diagnostic::{Diagnostic, Error, Result, closest, count, listed, shorten, suggestion};
use crate::release::{Case, Release, Row};
use figures::Outcomes;
use store::Store;
use stream::{JudgedPair, RowPlace, Stream};

/// How many missing ids a message names.
const NAMED: usize = 8;

/// One response to one row, judged.
pub struct Scored<'a> {
    /// The position of its run among the summaries.
    pub run: usize,
    pub case: &'a Case,
    /// The row's id.
    pub id: &'a str,
    /// A position among the languages that are scored.
    pub language: usize,
    pub response: &'a Response,
    pub judgement: &'a Judgement,
    /// In a conversation, before it has heard anything.
    pub referee: Option<&'a Referee>,
    /// Decoding a whole row costs more than judging it, so that is left to whoever needs one.
    pub row: &'a dyn Fn() -> Option<Row>,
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
    /// The first wrong turn of an episode, counting from 1.
    pub turn: Option<usize>,
}

impl Release {
    /// Scores a file of responses or of stored episodes, giving one [`Score`] for each run in it.
    pub fn score(&self, responses: impl AsRef<Path>) -> Result<Vec<Score>> {
        let scope = Scope { release: self, language: None, reading: ReadMode::Strict };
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
        let score = |(Summary { label, total, passed, .. }, results)| Score { label, total, passed, results };
        Ok(report.runs.into_iter().zip(results).map(score).collect())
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

/// Gives the figures, and any warnings about the files.
///
/// `visit` gets each verdict, in the release's order. It must show none until this has succeeded.
pub fn score(
    scope: Scope,
    files: &[PathBuf],
    visit: &mut (dyn FnMut(Scored) -> Result<()> + Send),
) -> Result<(Report, Vec<Diagnostic>)> {
    score_against(scope, files, &[], visit)
}

fn judge_all(
    scope: Scope,
    files: &[PathBuf],
    visit: &mut (dyn FnMut(Scored) -> Result<()> + Send),
) -> Result<(Report, Outcomes, Vec<Diagnostic>)> {
    let release = scope.release;
    let mut errors = Error::default();
    let store = check_data_during(release, || Store::fill(release, files, &mut errors))?;
    let mut outcomes = Outcomes::new(release, scope.languages().len(), store.runs.len());
    let mut missing = vec![Missing::default(); store.runs.len()];
    let solvers = Solvers::new(&release.contract);
    let mut tally = Tally::default();
    let mut has_baselines = true;
    Stream { scope, store: &store, solvers: &solvers }.each(|lines, pair| {
        let JudgedPair { case, rows, cells, fingerprint, attempt, referee } = pair;
        let referee = referee.as_ref();
        outcomes.add_scenario(case, *fingerprint);
        if let Some(referee) = referee {
            outcomes.most_turns = outcomes.most_turns.max(referee.solution().len() as u32);
            has_baselines &= is_decided_by_its_answer(release, &case.scenario);
        }
        if let Some(attempt) = attempt.take() {
            tally.add(&release.contract, attempt);
        }
        for (run, cells) in cells.chunks(rows.len()).enumerate() {
            for (language, (RowPlace { id, at }, cell)) in rows.iter().zip(cells).enumerate() {
                let Some((response, judgement)) = cell else {
                    missing[run].add(id);
                    continue;
                };
                outcomes.add_judgement(run, case, judgement);
                visit(Scored {
                    run,
                    case,
                    id,
                    language,
                    response,
                    judgement,
                    referee,
                    row: &|| lines.row(*at),
                })?;
            }
        }
        Ok(())
    })?;
    for (run, missing) in missing.iter().enumerate() {
        missing.report(&store, run, &mut errors)?;
    }
    errors.or_ok(())?;
    let runs =
        labels::labels(&store.runs).into_iter().zip(store.runs.into_iter().map(|run| run.name)).collect();
    let baselines = has_baselines.then(|| tally.summary(&solvers));
    let report = Report::new(&scope, &mut outcomes, baselines.as_ref(), runs);
    Ok((report, outcomes, store.warnings))
}

/// Baselines give only the last answer. With tools, or with results that this answer leaves out, more must be right.
fn is_decided_by_its_answer(release: &Release, scenario: &Scenario) -> bool {
    let has_results = || scenario.steps.iter().any(|step| step.gives_result(&release.contract));
    release.manifest.protocol.deliver != Delivery::Tools && (scenario.asked().is_none() || !has_results())
}

/// Hashes the release on another core meanwhile. If it was changed, that is the fault to report.
fn check_data_during<T>(release: &Release, work: impl FnOnce() -> Result<T>) -> Result<T> {
    std::thread::scope(|scope| {
        let checker = std::thread::Builder::new().spawn_scoped(scope, || release.check_data());
        let outcome = work();
        match checker {
            Ok(checker) => checker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?,
            Err(_) => release.check_data()?,
        }
        outcome
    })
}

/// The rows to which a run has no response.
#[derive(Clone, Default)]
struct Missing {
    rows: usize,
    first_ids: Vec<String>,
}

impl Missing {
    fn add(&mut self, id: &str) {
        self.rows += 1;
        if self.rows <= NAMED {
            self.first_ids.push(id.into());
        }
    }

    /// With the responses that no row took, since a misspelt id makes one of each.
    fn report(&self, store: &Store, run: usize, errors: &mut Error) -> Result<()> {
        let path = &store.runs[run].file;
        for unknown in store.left_over(run)? {
            let message = format!("the release has no row `{}`", shorten(&unknown.id, 120));
            let hint = match closest(&unknown.id, self.first_ids.iter().map(String::as_str)) {
                Some(near) => format!("did you mean `{near}`?"),
                None => "these responses may be to another release".into(),
            };
            errors.push(Diagnostic::new(message).hint(hint).on_line(path, unknown.line));
        }
        if self.rows > 0 {
            let message = format!(
                "responses{} are missing for {}: {}{}",
                labels::within_its_file(&store.runs, run),
                count(self.rows, "row"),
                listed(&self.first_ids),
                if self.rows > NAMED { ", …" } else { "" }
            );
            let hint = "record a failed call as `{\"id\": …, \"error\": …}`, or score one language with `--lang`; \
                join a batch's output and error files into one";
            errors.push(Diagnostic::new(message).hint(hint).in_file(path));
        }
        Ok(())
    }
}
