//! The report for a terminal, with runs side by side.

mod between;

use std::collections::BTreeSet;

use super::figures::{BestBaseline, Calls, Estimate, FirstWrongStep, HalfLies, LengthCurve, Rate};
use super::{ReadMode, Report, Summary, Verdict, labels};
use crate::delivery::Delivery;
use crate::diagnostic::{count, shorten};
use crate::release::Manifest;
use crate::reply::Reply;
use crate::table::{aligned, one_line};

const VOID: &str = "void";
pub(super) const VOID_NOTE: &str =
    "void: in this suite a failed call voids the aggregate; repeat the failed calls\n";
const LABEL_CHARACTERS: usize = 40;

/// A column for each run.
struct Table<'a> {
    runs: &'a [Summary],
    rows: Vec<Vec<String>>,
}

fn fraction(Rate { passed, total }: Rate) -> String {
    passed.map_or(VOID.into(), |passed| {
        format!("{passed}/{total} {:>5.1}%", 100.0 * passed as f64 / total.max(1) as f64)
    })
}

fn with_interval(estimate: &Estimate) -> String {
    match estimate.low.zip(estimate.high) {
        Some((low, high)) => {
            format!(
                "{} {:>12}",
                fraction(estimate.rate),
                format!("[{:.0}, {:.0}]", 100.0 * low, 100.0 * high)
            )
        }
        None => VOID.into(),
    }
}

fn steps(from: u32, to: u32) -> String {
    if from == to { from.to_string() } else { format!("{from}-{to}") }
}

fn half_length(curve: &LengthCurve) -> String {
    let shortest = curve.bins.first().map_or(0, |bin| bin.from);
    let longest = curve.bins.last().map_or(0, |bin| bin.to);
    match curve.half_lies {
        HalfLies::Within => format!("{:.1} steps", curve.half_length.unwrap_or_default()),
        HalfLies::Below => format!("{} or less", count(shortest as usize, "step")),
        HalfLies::Unclear => "no clear fall".into(),
        HalfLies::Beyond => format!("over {}", count(longest as usize, "step")),
    }
}

impl Table<'_> {
    fn row(&mut self, name: &str, cell: impl Fn(&Summary) -> String) {
        self.rows.push(std::iter::once(name.to_string()).chain(self.runs.iter().map(cell)).collect());
    }

    fn rate(&mut self, name: &str, rate: impl Fn(&Summary) -> Rate) {
        self.row(name, |run| fraction(rate(run)));
    }

    fn heading(&mut self, heading: &str) {
        self.rows.extend([Vec::new(), vec![heading.into()]]);
    }

    fn estimates(&mut self, heading: &str, estimates: fn(&Summary) -> &[(String, Estimate)]) {
        let names = estimates(&self.runs[0]);
        if names.len() > 1 {
            self.heading(&format!("{heading}, with 95% intervals"));
            for (at, (name, _)) in names.iter().enumerate() {
                self.row(&format!("  {name}"), |run| with_interval(&estimates(run)[at].1));
            }
        }
    }

    /// The bins depend on the release alone, so all runs share them.
    fn length_curve(&mut self) {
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
    fn first_wrong(
        &mut self,
        unit: &str,
        counted: &str,
        figures_of: fn(&Summary) -> Option<&FirstWrongStep>,
    ) {
        let Some(first) = self.runs.iter().find_map(figures_of) else { return };
        let absent = |run: &Summary| if run.void { VOID } else { "-" }.to_string();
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

    fn calls(&mut self) {
        let of = |run: &Summary| run.episodes.as_ref()?.calls;
        let cell = |text: fn(Calls) -> String| move |run: &Summary| of(run).map_or(VOID.into(), text);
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

    fn failures(&mut self, reply: Reply) {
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

fn title(manifest: &Manifest, run: &Summary) -> String {
    let subset =
        run.subset.as_ref().map(|language| format!(" (subset: `{language}` only)")).unwrap_or_default();
    let delivery = match manifest.protocol.is_plain() {
        true => String::new(),
        false => format!(", delivery: {}", labels::delivery(manifest.protocol)),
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

pub(super) fn best_baseline(run: &Summary) -> Option<String> {
    let BestBaseline { baseline, .. } = run.best_baseline.as_ref()?;
    let which = if baseline.total < run.groups_total { "the first" } else { "the" };
    Some(one_line(&format!(
        "best baseline: {} passes {:.1}% of {which} {}",
        baseline.description,
        100.0 * baseline.share(),
        count(baseline.total as usize, "scenario")
    )))
}

fn idle_scenarios(run: &Summary) -> Option<String> {
    let idle = run.episodes.as_ref()?.idle_scenarios?;
    Some(format!("idle scenarios, which an agent could pass without acting: {idle} of {}", run.groups_total))
}

pub fn text_report(manifest: &Manifest, report: &Report) -> String {
    let runs = &report.runs;
    let Some(first) = runs.first() else { return String::new() };
    let mut table = Table { runs, rows: Vec::new() };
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
