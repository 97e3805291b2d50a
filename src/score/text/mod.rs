//! The report for a terminal, with runs side by side.

mod between;
mod cells;
mod run_table;

use super::delivery_label::delivery_label;
use super::figures::{BestBaseline, Rate, Report, RunSummary};
use super::reading::ReadMode;
use crate::diagnostic::{count, shorten};
use crate::release::Manifest;
use crate::table::{aligned, one_line};
use cells::{LABEL_CHARACTERS, VOID};
use run_table::RunTable;

pub(super) const VOID_NOTE: &str =
    "void: in this suite a failed call voids the aggregate; repeat the failed calls\n";

fn title(manifest: &Manifest, run: &RunSummary) -> String {
    let subset =
        run.subset.as_ref().map(|language| format!(" (subset: `{language}` only)")).unwrap_or_default();
    let delivery = match manifest.protocol.is_plain() {
        true => String::new(),
        false => format!(", delivery: {}", delivery_label(manifest.protocol)),
    };
    one_line(&format!(
        "{} {}{subset}: {}, {}, reading: {}{delivery}",
        manifest.about.name,
        manifest.about.version,
        count(run.total as usize, "row"),
        count(run.independent_bases as usize, "independent base"),
        run.reading.word()
    ))
}

pub(super) fn best_baseline(run: &RunSummary) -> Option<String> {
    let BestBaseline { baseline, .. } = run.best_baseline.as_ref()?;
    let which = if baseline.total < run.groups_total { "the first" } else { "the" };
    Some(one_line(&format!(
        "best baseline: {} passes {:.1}% of {which} {}",
        baseline.description,
        100.0 * baseline.share(),
        count(baseline.total as usize, "scenario")
    )))
}

fn idle_scenarios(run: &RunSummary) -> Option<String> {
    let idle = run.episodes.as_ref()?.idle_scenarios?;
    Some(format!("idle scenarios, which an agent could pass without acting: {idle} of {}", run.groups_total))
}

pub fn text_report(manifest: &Manifest, report: &Report) -> String {
    let runs = &report.runs;
    let Some(first) = runs.first() else { return String::new() };
    let mut table = RunTable { runs, rows: Vec::new() };
    table.row("", |run| shorten(&run.label, LABEL_CHARACTERS));
    table.rate("passed", |run| Rate { passed: run.passed, total: run.total });
    table.row("95% interval, over bases", |run| match &run.interval {
        Some(interval) => format!("{:.1}% to {:.1}%", 100.0 * interval.low, 100.0 * interval.high),
        None => VOID.into(),
    });
    if first.by_language.len() > 1 {
        table.rate("scenarios passing in all languages", |run| Rate {
            passed: run.groups_passed,
            total: run.groups_total,
        });
    }
    table.rows.extend(runs.iter().find_map(best_baseline).map(|line| vec![line]));
    table.rows.extend(idle_scenarios(first).map(|line| vec![line]));
    table.failures(manifest.reply);
    table.mistakes();
    table.calls();
    table.estimates("by language", |run| &run.by_language);
    table.estimates("by family", |run| &run.by_family);
    table.length_curve();
    table.first_wrong("step", "replies", |run| run.first_wrong_step.as_ref());
    table.first_wrong("turn", "episodes", |run| run.episodes.as_ref()?.first_wrong_turn.as_ref());
    table.pairs();

    let mut parts = vec![format!("{}\n", title(manifest, first)), aligned(&table.rows)];
    parts.extend((runs.len() > 1).then(|| between::comparisons(&report.comparisons)));
    parts.extend((!report.deliveries.is_empty()).then(|| between::deliveries(&report.deliveries)));
    parts.extend(report.repeats.iter().map(between::repeats));
    if runs.iter().any(|run| run.void) || report.deliveries.iter().any(|one| one.comparison.p.is_none()) {
        parts.push(VOID_NOTE.into());
    }
    if first.reading == ReadMode::Strict && runs.iter().any(|run| run.right_after_extraction > 0) {
        let part = match manifest.reply.is_json() {
            true => "JSON object",
            false if first.deliver.is_conversation() => "JSON object or line",
            false => "line",
        };
        parts.push(format!("note: `--read final` would judge only the last {part} of each reply\n"));
    }
    if let Some(warning) = runs.iter().find_map(|run| run.interval.as_ref()?.warning.as_ref()) {
        parts.push(format!("warning: {warning}\n"));
    }
    parts.join("\n")
}
