//! The figures of one run.

use std::collections::BTreeMap;

use serde::Serialize;

use super::extract::FormatFault;
use super::interval::{Interval, interval};
use super::{Judgement, RunName, Verdict};
use crate::mistake::catalogue;
use crate::release::{Case, FailedCalls, Release, tally};
use crate::value::Name;

/// The longest scenario of each band, in steps.
const LENGTHS: [usize; 8] = [2, 5, 10, 20, 50, 100, 1_000, usize::MAX];

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Rate {
    pub passed: u64,
    pub total: u64,
}

#[derive(Default, Serialize)]
pub struct Summary {
    pub label: String,
    pub model: Option<String>,
    pub run: Option<String>,
    /// The one language that was scored, if not all were.
    pub subset: Option<String>,
    pub total: u64,
    pub passed: Option<u64>,
    pub void: bool,
    pub groups_total: u64,
    pub groups_passed: Option<u64>,
    pub interval: Option<Interval>,
    pub verdicts: BTreeMap<Verdict, u64>,
    pub format_failures: BTreeMap<FormatFault, u64>,
    pub right_after_extraction: u64,
    #[serde(serialize_with = "as_object")]
    pub by_language: Vec<(String, Rate)>,
    pub by_family: BTreeMap<String, Rate>,
    #[serde(serialize_with = "as_object")]
    pub by_length: Vec<(String, Rate)>,
    pub bases: Rate,
    pub variants: Rate,
    pub variants_against_bases: Paired,
    pub language_disagreements: Vec<Disagreement>,
    /// Most frequent first.
    pub by_mistake: Vec<MistakeCount>,
}

/// Each variant's row beside its base's row in the same language.
#[derive(Default, Serialize)]
pub struct Paired {
    pub compared: u64,
    pub other_verdict: u64,
    pub only_base_passes: u64,
    pub only_variant_passes: u64,
}

/// The scenarios that pass in one of two languages and not in the other.
#[derive(Serialize)]
pub struct Disagreement {
    pub languages: [String; 2],
    pub only_first_passes: u64,
    pub only_second_passes: u64,
}

#[derive(Serialize)]
pub struct MistakeCount {
    pub name: String,
    pub rule: Option<String>,
    pub responses: u64,
}

fn as_object<S: serde::Serializer>(entries: &[(String, Rate)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(entries.iter().map(|(key, rate)| (key, rate)))
}

impl Rate {
    fn add(&mut self, other: Rate) {
        self.passed += other.passed;
        self.total += other.total;
    }
}

pub struct Tally<'a> {
    release: &'a Release,
    summary: Summary,
    groups_passed: u64,
    by_length: [Rate; LENGTHS.len()],
    mistakes: BTreeMap<String, u64>,
    /// How many bases had each result.
    base_results: BTreeMap<Rate, u64>,
    /// Where there are variants: each base's verdicts, and its result with theirs.
    bases: BTreeMap<Name, (Vec<Verdict>, Rate)>,
}

/// Each pair of positions, once.
fn pairs(count: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..count).flat_map(move |first| (first + 1..count).map(move |second| (first, second)))
}

impl<'a> Tally<'a> {
    pub fn new(release: &'a Release, subset: Option<&str>) -> Self {
        let all = release.manifest.about.languages.iter();
        let languages: Vec<&String> =
            all.filter(|language| subset.is_none_or(|only| only == *language)).collect();
        let disagreement = |(first, second): (usize, usize)| Disagreement {
            languages: [languages[first].clone(), languages[second].clone()],
            only_first_passes: 0,
            only_second_passes: 0,
        };
        let summary = Summary {
            subset: subset.map(str::to_string),
            verdicts: Verdict::ALL.map(|verdict| (verdict, 0)).into(),
            by_language: languages.iter().map(|language| (language.to_string(), Rate::default())).collect(),
            language_disagreements: pairs(languages.len()).map(disagreement).collect(),
            ..Summary::default()
        };
        let (by_length, mistakes, base_results, bases) = Default::default();
        Tally { release, summary, groups_passed: 0, by_length, mistakes, base_results, bases }
    }

    /// `judgements` has one for each scored language, or else the run is refused anyway.
    pub fn add(&mut self, case: &Case, judgements: &[Judgement]) {
        let summary = &mut self.summary;
        let passes: Vec<bool> = judgements.iter().map(|one| one.verdict == Verdict::Pass).collect();
        let rate = Rate {
            passed: passes.iter().filter(|passes| **passes).count() as u64,
            total: passes.len() as u64,
        };
        for (judgement, (_, in_language)) in judgements.iter().zip(&mut summary.by_language) {
            in_language.add(Rate { passed: u64::from(judgement.verdict == Verdict::Pass), total: 1 });
            *summary.verdicts.entry(judgement.verdict).or_default() += 1;
            if let Some(format) = judgement.format {
                *summary.format_failures.entry(format).or_default() += 1;
            }
            summary.right_after_extraction += u64::from(judgement.right_after_extraction);
            judgement.mistakes.iter().for_each(|name| tally(&mut self.mistakes, name, 1));
        }
        for ((first, second), disagreement) in pairs(passes.len()).zip(&mut summary.language_disagreements) {
            disagreement.only_first_passes += u64::from(passes[first] && !passes[second]);
            disagreement.only_second_passes += u64::from(passes[second] && !passes[first]);
        }
        summary.total += rate.total;
        summary.groups_total += 1;
        self.groups_passed += u64::from(rate.passed == rate.total);
        summary.by_family.entry(case.scenario.family.to_string()).or_default().add(rate);
        let steps = case.scenario.steps.iter().filter(|step| step.is_numbered()).count();
        self.by_length[LENGTHS.partition_point(|&longest| longest < steps)].add(rate);
        if case.origin.is_some() { &mut summary.variants } else { &mut summary.bases }.add(rate);
        if self.release.manifest.has_variants() {
            self.add_to_base(case, judgements, rate);
        } else {
            *self.base_results.entry(rate).or_default() += 1;
        }
    }

    fn add_to_base(&mut self, case: &Case, judgements: &[Judgement], rate: Rate) {
        let (base_verdicts, total) = self.bases.entry(case.base().clone()).or_default();
        total.add(rate);
        let verdicts = judgements.iter().map(|one| one.verdict);
        if case.origin.is_none() {
            return base_verdicts.extend(verdicts);
        }
        let paired = &mut self.summary.variants_against_bases;
        for (variant, &base) in verdicts.zip(&*base_verdicts) {
            paired.compared += 1;
            paired.other_verdict += u64::from(variant != base);
            paired.only_base_passes += u64::from(variant != base && base == Verdict::Pass);
            paired.only_variant_passes += u64::from(variant != base && variant == Verdict::Pass);
        }
    }

    pub fn finish(mut self, label: String, name: &RunName) -> Summary {
        self.bases.values().for_each(|(_, rate)| *self.base_results.entry(*rate).or_default() += 1);
        let voids = self.release.manifest.about.scoring.failed_calls == FailedCalls::Void;
        let void = voids && self.summary.verdicts[&Verdict::Error] > 0;
        let band = |(at, rate): (usize, Rate)| {
            let shortest = at.checked_sub(1).map_or(1, |before| LENGTHS[before] + 1);
            (
                if at + 1 == LENGTHS.len() {
                    format!("{shortest}+")
                } else {
                    format!("{shortest}-{}", LENGTHS[at])
                },
                rate,
            )
        };
        let mistake = |(name, responses): (String, u64)| {
            let reading = catalogue(&self.release.contract).find(|reading| reading.name() == name);
            MistakeCount {
                rule: reading.and_then(|reading| reading.rule()).map(str::to_string),
                name,
                responses,
            }
        };
        let mut by_mistake: Vec<MistakeCount> = self.mistakes.into_iter().map(mistake).collect();
        by_mistake.sort_by_key(|mistake| std::cmp::Reverse(mistake.responses));
        Summary {
            label,
            model: name.model.clone(),
            run: name.run.clone(),
            void,
            passed: (!void).then_some(self.summary.verdicts[&Verdict::Pass]),
            groups_passed: (!void).then_some(self.groups_passed),
            interval: interval(&self.base_results).filter(|_| !void),
            by_length: self
                .by_length
                .into_iter()
                .enumerate()
                .filter(|(_, rate)| rate.total > 0)
                .map(band)
                .collect(),
            by_mistake,
            ..self.summary
        }
    }
}
