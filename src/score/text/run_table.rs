//! The main table of the terminal's report, which has a column for each run.

use std::collections::BTreeSet;

use super::cells::{VOID, fraction, half_length, steps, with_interval};
use crate::delivery::Delivery;
use crate::reply::Reply;
use crate::score::figures::{CallCounts, Estimate, FirstWrongStep, Rate, RunSummary};
use crate::score::verdict::Verdict;

/// A column for each run.
pub struct RunTable<'a> {
    pub runs: &'a [RunSummary],
    pub rows: Vec<Vec<String>>,
}

impl RunTable<'_> {
    pub fn row(&mut self, name: &str, cell: impl Fn(&RunSummary) -> String) {
        self.rows.push(std::iter::once(name.to_string()).chain(self.runs.iter().map(cell)).collect());
    }

    pub fn rate(&mut self, name: &str, rate: impl Fn(&RunSummary) -> Rate) {
        self.row(name, |run| fraction(rate(run)));
    }

    fn heading(&mut self, heading: &str) {
        self.rows.extend([Vec::new(), vec![heading.into()]]);
    }

    pub fn estimates(&mut self, heading: &str, estimates: fn(&RunSummary) -> &[(String, Estimate)]) {
        let names = estimates(&self.runs[0]);
        if names.len() > 1 {
            self.heading(&format!("{heading}, with 95% intervals"));
            for (at, (name, _)) in names.iter().enumerate() {
                self.row(&format!("  {name}"), |run| with_interval(&estimates(run)[at].1));
            }
        }
    }

    /// The bins depend on the release alone, so all runs share them.
    pub fn length_curve(&mut self) {
        let first = self.runs.iter().find_map(|run| run.length_curve.as_ref());
        let Some(first) = first.filter(|curve| curve.bins.len() > 1) else { return };
        self.heading("by number of steps, with 95% intervals");
        for (at, bin) in first.bins.iter().enumerate() {
            self.row(&format!("  {}", steps(bin.from, bin.to)), |run| {
                run.length_curve.as_ref().map_or(VOID.into(), |curve| with_interval(&curve.bins[at].estimate))
            });
        }
        self.row("  accuracy falls to half at", |run| {
            run.length_curve.as_ref().map_or(VOID.into(), half_length)
        });
    }

    /// `unit` is "step" or "turn", and `counted` is what has those.
    pub fn first_wrong(
        &mut self,
        unit: &str,
        counted: &str,
        figures_of: fn(&RunSummary) -> Option<&FirstWrongStep>,
    ) {
        let Some(first) = self.runs.iter().find_map(figures_of) else { return };
        let absent = |run: &RunSummary| if run.void { VOID } else { "-" }.to_string();
        self.heading(&format!("first wrong {unit}, of the {counted} that were right until there"));
        for (at, bin) in first.bins.iter().enumerate() {
            self.row(&format!("  {}", steps(bin.from, bin.to)), |run| match figures_of(run) {
                Some(figures) if figures.bins[at].reached > 0 => fraction(Rate {
                    passed: Some(figures.bins[at].responses),
                    total: figures.bins[at].reached,
                }),
                _ => absent(run),
            });
        }
        self.row("  median", |run| {
            figures_of(run).map_or_else(|| absent(run), |figures| format!("{unit} {}", figures.median))
        });
    }

    pub fn calls(&mut self) {
        let of = |run: &RunSummary| run.episodes.as_ref()?.calls;
        let cell = |text: fn(CallCounts) -> String| move |run: &RunSummary| of(run).map_or(VOID.into(), text);
        if self.runs.iter().any(|run| of(run).is_some()) {
            self.heading("calls of tools, in the turns that were played");
            self.row("  made : reference", cell(|calls| format!("{} : {}", calls.made, calls.reference)));
            self.row(
                "  in the episodes that pass",
                cell(|calls| format!("{} : {}", calls.made_in_passes, calls.reference_in_passes)),
            );
            self.row("  gave an error", cell(|calls| calls.errors.to_string()));
        }
    }

    pub fn failures(&mut self, reply: Reply) {
        let verdicts = |verdict: Verdict| move |run: &RunSummary| run.verdicts[&verdict].to_string();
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
        match reply {
            Reply::Text | Reply::Choice if self.runs[0].deliver.is_conversation() => {
                self.row("  wrong keys, types or letters (schema)", verdicts(Verdict::Schema));
            }
            Reply::Json => self.row("  wrong keys or types (schema)", verdicts(Verdict::Schema)),
            Reply::Choice => self.row("  letters of no option (schema)", verdicts(Verdict::Schema)),
            Reply::Text => {}
        }
        let (value, error) = match self.runs[0].deliver {
            Delivery::Tools => ("  wrong states or results (value)", "  failed calls to the server (error)"),
            _ => ("  wrong values (value)", "  failed calls (error)"),
        };
        self.row(value, verdicts(Verdict::Value));
        self.row(error, verdicts(Verdict::Error));
        if self.runs[0].deliver == Delivery::Turns {
            self.row("  with a wrong turn and the last answer right", |run| {
                let episodes = run.episodes.as_ref().and_then(|episodes| episodes.right_at_the_end);
                episodes.map_or(VOID.into(), |episodes| episodes.to_string())
            });
        }
    }

    pub fn mistakes(&mut self) {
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

    pub fn pairs(&mut self) {
        let first = &self.runs[0];
        if first.variants.total > 0 {
            self.heading("bases and variants");
            self.rate("  bases", |run| run.bases);
            self.rate("  variants", |run| run.variants);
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
