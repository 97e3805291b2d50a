//! Judges files of responses to one release, and gathers the figures of the report.

use std::path::PathBuf;

use super::figures::{Outcomes, Report};
use super::labels;
use super::missing_rows::MissingRows;
use super::scope::ScoreScope;
use super::scored::Scored;
use super::store::Store;
use super::stream::{JudgedPair, RowPlace, Stream};
use crate::baseline::{Solvers, Tally};
use crate::check::Scenario;
use crate::delivery::Delivery;
use crate::diagnostic::{Diagnostic, Error, Result};
use crate::release::Release;

/// Gives the report, the table of verdicts behind it, and any warnings about the files.
pub fn judge_all(
    scope: ScoreScope,
    files: &[PathBuf],
    visit: &mut (dyn FnMut(Scored) -> Result<()> + Send),
) -> Result<(Report, Outcomes, Vec<Diagnostic>)> {
    let release = scope.release;
    let mut errors = Error::default();
    let store = check_data_during(release, || Store::fill(release, files, &mut errors))?;
    let mut outcomes = Outcomes::new(release, scope.languages().len(), store.runs.len());
    let mut missing = vec![MissingRows::default(); store.runs.len()];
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

/// Whether a right last answer is enough to pass, which is all that a baseline gives. It is not enough with tools, or
/// where earlier turns have results that this answer leaves out.
fn is_decided_by_its_answer(release: &Release, scenario: &Scenario) -> bool {
    let has_results = || scenario.steps.iter().any(|step| step.gives_result(&release.contract));
    release.manifest.protocol.deliver != Delivery::Tools && (scenario.asked().is_none() || !has_results())
}

/// Does `work` while another thread hashes the release. If the release was changed, that error comes before any of
/// the work's own.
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
