//! The report's figures as the page holds them.

use crate::release::Manifest;
use crate::score::figures::{Report, RunSummary};
use crate::score::text::{VOID_NOTE, best_baseline, text_report};
use crate::table::one_line;
use crate::value::Json;

/// The keys that say which run it is, and nothing of how it did.
const KEPT_WHEN_VOID: [&str; 10] = [
    "label",
    "model",
    "run",
    "subset",
    "reading",
    "idle_scenarios",
    "void",
    "total",
    "groups_total",
    "passed",
];

/// The report as `--json` gives it, but that a void run has only its name and its failed calls.
/// Its other counts would add up to the score that is withheld.
pub fn figures(report: &Report) -> serde_json::Result<Json> {
    let mut figures = serde_json::to_value(report)?;
    let runs = figures["runs"].as_array_mut().into_iter().flatten();
    for run in runs.filter(|run| run["void"] == true).filter_map(Json::as_object_mut) {
        let failed_calls = run["verdicts"]["error"].take();
        run.retain(|key, _| KEPT_WHEN_VOID.contains(&key.as_str()));
        run.insert("failed_calls".into(), failed_calls);
    }
    Ok(figures)
}

/// For a reader with no JavaScript. The terminal's report counts a void run's failures, so it cannot always serve.
pub fn plain_figures(manifest: &Manifest, report: &Report) -> String {
    if report.runs.iter().all(|run| !run.void) {
        return text_report(manifest, report);
    }
    let line = |run: &RunSummary| {
        let score = run.passed.map_or("void".into(), |passed| format!("{passed}/{}", run.total));
        let subset = run.subset.as_ref().map(|only| format!(" (subset: `{only}` only)")).unwrap_or_default();
        format!("{}: {score}{subset}, reading: {}\n", one_line(&run.label), run.reading.word())
    };
    let scores: String = report.runs.iter().map(line).collect();
    let baseline = report.runs.iter().find_map(best_baseline).map(|line| line + "\n").unwrap_or_default();
    format!("{scores}{baseline}\n{VOID_NOTE}")
}
