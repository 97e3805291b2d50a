//! The report for a terminal, with runs side by side.

use std::collections::BTreeSet;

use super::figures::{BestBaseline, Comparison, Estimate, HalfLies, LengthCurve, Rate, Repeats};
use super::{ReadMode, Report, Summary, Verdict};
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

    fn first_wrong_steps(&mut self) {
        let Some(first) = self.runs.iter().find_map(|run| run.first_wrong_step.as_ref()) else { return };
        let absent = |run: &Summary| if run.void { VOID } else { "-" }.to_string();
        self.heading("first wrong step, of the replies that were right until there");
        for (at, bin) in first.bins.iter().enumerate() {
            self.row(&format!("  {}", steps(bin.from, bin.to)), |run| match &run.first_wrong_step {
                Some(figures) if figures.bins[at].reached > 0 => fraction(Rate {
                    passed: Some(figures.bins[at].responses),
                    total: figures.bins[at].reached,
                }),
                _ => absent(run),
            });
        }
        self.row("  median", |run| {
            run.first_wrong_step
                .as_ref()
                .map_or_else(|| absent(run), |figures| format!("step {}", figures.median))
        });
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
            Reply::Json => self.row("  wrong keys or types (schema)", verdicts(Verdict::Schema)),
            Reply::Choice => self.row("  letters of no option (schema)", verdicts(Verdict::Schema)),
            Reply::Text => {}
        }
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

fn comparisons(comparisons: &[Comparison]) -> String {
    let header = ["differences, paired by base", "points", "95% interval", "p", "rows only one passes"];
    let row = |one: &Comparison| {
        let names =
            format!("  {} less {}", shorten(&one.a, LABEL_CHARACTERS), shorten(&one.b, LABEL_CHARACTERS));
        let points = |share: f64| format!("{:+.1}", 100.0 * share);
        let figures = || {
            Some(vec![
                points(one.difference?),
                format!("{} to {}", points(one.low?), points(one.high?)),
                if one.p? < 0.001 { "<0.001".into() } else { format!("{:.3}", one.p?) },
                format!("{} : {}", one.only_a_passes?, one.only_b_passes?),
            ])
        };
        [vec![names], figures().unwrap_or_else(|| vec![VOID.into()])].concat()
    };
    let rows = std::iter::once(header.map(String::from).into()).chain(comparisons.iter().map(row));
    aligned(&rows.collect::<Vec<_>>())
}

fn repeats(repeats: &Repeats) -> String {
    let model = shorten(&repeats.model, LABEL_CHARACTERS);
    let heading =
        format!("{model}, {} runs: the chance that a row passes in all of k tries", repeats.runs.len());
    let rates = repeats.pass_k.iter().map(|one| {
        vec![
            format!("  pass^{}", one.k),
            one.rate.map_or(VOID.into(), |rate| format!("{:.1}%", 100.0 * rate)),
        ]
    });
    aligned(&std::iter::once(vec![heading]).chain(rates).collect::<Vec<_>>())
}

fn title(manifest: &Manifest, run: &Summary) -> String {
    let subset =
        run.subset.as_ref().map(|language| format!(" (subset: `{language}` only)")).unwrap_or_default();
    one_line(&format!(
        "{} {}{subset}: {}, {}, reading: {}",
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
    table.failures(manifest.reply);
    table.mistakes();
    table.estimates("by language", |run| &run.by_language);
    table.estimates("by family", |run| &run.by_family);
    table.length_curve();
    table.first_wrong_steps();
    table.pairs();

    let mut parts = vec![format!("{}\n", title(manifest, first)), aligned(&table.rows)];
    parts.extend((runs.len() > 1).then(|| comparisons(&report.comparisons)));
    parts.extend(report.repeats.iter().map(repeats));
    if runs.iter().any(|run| run.void) {
        parts.push(VOID_NOTE.into());
    }
    if first.reading == ReadMode::Strict && runs.iter().any(|run| run.right_after_extraction > 0) {
        let part = if manifest.reply.is_json() { "JSON object" } else { "line" };
        parts.push(format!("note: `--read final` would judge only the last {part} of each reply\n"));
    }
    if let Some(warning) = runs.iter().find_map(|run| run.interval.as_ref()?.warning.as_ref()) {
        parts.push(format!("warning: {warning}\n"));
    }
    parts.join("\n")
}
