//! The report for a terminal, with runs side by side.

use std::collections::BTreeSet;

use super::summary::Rate;
use super::{Summary, Verdict};
use crate::diagnostic::{count, shorten};
use crate::release::Manifest;
use crate::table::{aligned, one_line};

struct Report<'a> {
    runs: &'a [Summary],
    rows: Vec<Vec<String>>,
}

fn fraction(passed: u64, total: u64) -> String {
    format!("{passed}/{total} {:>5.1}%", 100.0 * passed as f64 / total.max(1) as f64)
}

impl Report<'_> {
    fn row(&mut self, name: &str, cell: impl Fn(&Summary) -> String) {
        self.rows.push(std::iter::once(name.to_string()).chain(self.runs.iter().map(cell)).collect());
    }

    fn rate(&mut self, name: &str, rate: impl Fn(&Summary) -> Option<Rate>) {
        self.row(name, |run| match rate(run).filter(|_| !run.void) {
            Some(Rate { passed, total }) => fraction(passed, total),
            None => "void".into(),
        });
    }

    fn heading(&mut self, heading: &str) {
        self.rows.extend([Vec::new(), vec![heading.into()]]);
    }

    fn rates(&mut self, heading: &str, rates: impl Fn(&Summary) -> Vec<(String, Rate)>) {
        let names = rates(&self.runs[0]);
        if names.len() > 1 {
            self.heading(heading);
            for (at, (name, _)) in names.iter().enumerate() {
                self.rate(&format!("  {name}"), |run| rates(run).get(at).map(|(_, rate)| *rate));
            }
        }
    }

    fn failures(&mut self) {
        let verdicts = |verdict: Verdict| move |run: &Summary| run.verdicts[&verdict].to_string();
        self.heading("failures");
        self.row("  format (parse)", verdicts(Verdict::Parse));
        let kinds: BTreeSet<_> =
            self.runs.iter().flat_map(|run| run.format_failures.keys().copied()).collect();
        for kind in &kinds {
            self.row(&format!("    {}", kind.describe()), |run| {
                run.format_failures.get(kind).unwrap_or(&0).to_string()
            });
        }
        if !kinds.is_empty() {
            self.row("    right after extraction (still failures)", |run| {
                run.right_after_extraction.to_string()
            });
        }
        self.row("  wrong keys or types (schema)", verdicts(Verdict::Schema));
        self.row("  wrong values (value)", verdicts(Verdict::Value));
        self.row("  failed calls (error)", verdicts(Verdict::Error));
    }

    fn mistakes(&mut self) {
        let mut named = BTreeSet::new();
        for mistake in self.runs.iter().flat_map(|run| &run.by_mistake) {
            if named.is_empty() {
                self.heading("wrong answers that a known mistake gives");
            }
            if named.insert(&mistake.name) {
                let rule = mistake.rule.as_ref().map(|rule| format!(" (rule {rule})")).unwrap_or_default();
                self.row(&format!("  {}{rule}", mistake.name), |run| {
                    run.by_mistake
                        .iter()
                        .find(|one| one.name == mistake.name)
                        .map_or(0, |one| one.responses)
                        .to_string()
                });
            }
        }
    }

    fn pairs(&mut self) {
        let first = &self.runs[0];
        if first.variants.total > 0 {
            self.heading("bases and variants");
            self.rate("  bases", |run| Some(run.bases));
            self.rate("  variants", |run| Some(run.variants));
            self.row("  variant's verdict differs from its base's", |run| {
                format!(
                    "{}/{}",
                    run.variants_against_bases.other_verdict, run.variants_against_bases.compared
                )
            });
        }
        for (at, disagreement) in first.language_disagreements.iter().enumerate() {
            if at == 0 {
                self.heading("scenarios that pass in only one of two languages");
            }
            let [one, other] = &disagreement.languages;
            self.row(&format!("  only {one} : only {other}"), |run| {
                let found = &run.language_disagreements[at];
                format!("{} : {}", found.only_first_passes, found.only_second_passes)
            });
        }
    }
}

pub fn text_report(manifest: &Manifest, runs: &[Summary]) -> String {
    let Some(first) = runs.first() else { return String::new() };
    let mut report = Report { runs, rows: Vec::new() };
    report.row("", |run| shorten(&run.label, 40));
    report.rate("passed", |run| Some(Rate { passed: run.passed?, total: run.total }));
    report.row("95% interval, over bases", |run| match &run.interval {
        Some(interval) => format!("{:.1}% to {:.1}%", 100.0 * interval.low, 100.0 * interval.high),
        None => "void".into(),
    });
    if first.by_language.len() > 1 {
        report.rate("scenarios passing in all languages", |run| {
            Some(Rate { passed: run.groups_passed?, total: run.groups_total })
        });
    }
    report.failures();
    report.mistakes();
    report.rates("by language", |run| run.by_language.clone());
    report.rates("by family", |run| run.by_family.clone().into_iter().collect());
    report.rates("by number of steps", |run| run.by_length.clone());
    report.pairs();
    let (about, bases) =
        (&manifest.about, count(manifest.counts.independent_bases as usize, "independent base"));
    let subset =
        first.subset.as_ref().map(|language| format!(" (subset: `{language}` only)")).unwrap_or_default();
    let title =
        format!("{} {}{subset}: {}, {bases}", about.name, about.version, count(first.total as usize, "row"));
    let mut text = format!("{}\n\n{}", one_line(&title), aligned(&report.rows));
    if runs.iter().any(|run| run.void) {
        text += "\nvoid: in this suite a failed call voids the aggregate; repeat the failed calls\n";
    }
    if let Some(warning) = runs.iter().find_map(|run| run.interval.as_ref()?.warning.as_ref()) {
        text += &format!("\nwarning: {warning}\n");
    }
    text
}
