//! The figures of one run.

use std::collections::BTreeMap;

use serde::Serialize;

use super::episodes::Episodes;
use super::length::{LengthCurve, by_band};
use super::outcomes::{Outcomes, ScenarioFacts, result_of};
use super::pairs::pairs;
use super::rate::{Estimate, Interval, Rate};
use super::wrong_step::FirstWrongStep;
use crate::baseline::{self, Baseline};
use crate::check::Contract;
use crate::delivery::Delivery;
use crate::mistake::catalogue;
use crate::release::FailedCalls;
use crate::score::extract::FormatFault;
use crate::score::reading::ReadMode;
use crate::score::responses::RunName;
use crate::score::scope::ScoreScope;
use crate::score::verdict::Verdict;

#[derive(Serialize)]
pub struct RunSummary {
    pub label: String,
    pub model: Option<String>,
    pub run: Option<String>,
    /// The one language that was scored, if not all were.
    pub subset: Option<String>,
    pub reading: ReadMode,
    pub deliver: Delivery,
    pub total: u64,
    pub passed: Option<u64>,
    pub void: bool,
    /// A group is a scenario with its rows in all languages. It passes if every row does.
    pub groups_total: u64,
    pub groups_passed: Option<u64>,
    /// The different problems, which are the clusters of every interval.
    pub independent_bases: u64,
    pub interval: Option<Interval>,
    pub best_baseline: Option<BestBaseline>,
    pub verdicts: BTreeMap<Verdict, u64>,
    pub format_failures: BTreeMap<FormatFault, u64>,
    pub right_after_extraction: u64,
    #[serde(serialize_with = "as_object")]
    pub by_language: Vec<(String, Estimate)>,
    #[serde(serialize_with = "as_object")]
    pub by_family: Vec<(String, Estimate)>,
    #[serde(serialize_with = "as_object")]
    pub by_length: Vec<(String, Rate)>,
    pub length_curve: Option<LengthCurve>,
    pub first_wrong_step: Option<FirstWrongStep>,
    /// Only for a conversation.
    #[serde(flatten)]
    pub episodes: Option<Episodes>,
    pub bases: Rate,
    pub variants: Rate,
    pub variants_against_bases: Paired,
    pub language_disagreements: Vec<Disagreement>,
    /// Most frequent first.
    pub by_mistake: Vec<MistakeCount>,
}

/// The cheap wrong solver that passes most of the first [`baseline::SAMPLE`] scenarios.
#[derive(Serialize)]
pub struct BestBaseline {
    #[serde(flatten)]
    pub baseline: Baseline,
    pub chance: f64,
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

fn as_object<S: serde::Serializer>(entries: &[(String, impl Serialize)], out: S) -> Result<S::Ok, S::Error> {
    out.collect_map(entries.iter().map(|(key, value)| (key, value)))
}

impl RunSummary {
    pub(super) fn new(
        scope: &ScoreScope,
        outcomes: &Outcomes,
        baselines: Option<&baseline::Summary>,
        run: usize,
        label: String,
        name: RunName,
    ) -> RunSummary {
        let counts = &outcomes.runs[run];
        let count = |verdict: Verdict| counts.verdicts.iter().filter(|one| **one == verdict).count() as u64;
        let verdicts = BTreeMap::from(Verdict::ALL.map(|verdict| (verdict, count(verdict))));
        let voids = scope.release.manifest.about.scoring.failed_calls == FailedCalls::Void;
        let void = voids && verdicts[&Verdict::Error] > 0;

        let result = |scenario: &ScenarioFacts| outcomes.result(run, scenario);
        let passes_everywhere = |scenario: &&ScenarioFacts| result(scenario).score == result(scenario).rows;
        let in_language = |(at, language): (usize, &String)| {
            let sample = outcomes.sample(|scenario| result_of(&outcomes.verdicts(run, scenario)[at..=at]));
            (language.clone(), Estimate::of(&sample, void))
        };
        let by_family = outcomes.samples_by(|scenario| scenario.family, result);
        let families = outcomes.families.iter();
        let mut by_kind = outcomes.samples_by(|scenario| scenario.is_variant, result);
        let longest = outcomes.scenarios().iter().map(|scenario| scenario.steps).max().unwrap_or(0);
        let deliver = scope.release.manifest.protocol.deliver;
        RunSummary {
            label,
            model: name.model,
            run: name.run,
            subset: scope.language.map(str::to_string),
            reading: scope.reading,
            deliver,
            total: counts.verdicts.len() as u64,
            passed: (!void).then_some(verdicts[&Verdict::Pass]),
            void,
            groups_total: outcomes.scenarios().len() as u64,
            groups_passed: (!void)
                .then(|| outcomes.scenarios().iter().filter(passes_everywhere).count() as u64),
            independent_bases: outcomes.problems().count() as u64,
            best_baseline: baselines.filter(|_| !void).map(|baselines| BestBaseline {
                baseline: baselines.best().clone(),
                chance: baselines.chance,
            }),
            interval: (!void).then(|| Interval::of(&outcomes.sample(result))),
            verdicts,
            format_failures: counts.format_failures.clone(),
            right_after_extraction: counts.right_after_extraction,
            by_language: scope.languages().into_iter().enumerate().map(in_language).collect(),
            by_family: families
                .map(|(name, at)| (name.to_string(), Estimate::of(&by_family[at], void)))
                .collect(),
            by_length: by_band(outcomes, run, void),
            length_curve: (!void).then(|| LengthCurve::of(outcomes, run)),
            first_wrong_step: counts.wrong_steps.figures(longest).filter(|_| !void),
            episodes: deliver
                .is_conversation()
                .then(|| counts.episodes.figures(&scope.release.manifest, outcomes.most_turns, void)),
            bases: Rate::of(by_kind.entry(false).or_default(), void),
            variants: Rate::of(by_kind.entry(true).or_default(), void),
            variants_against_bases: variants_against_bases(outcomes, run),
            language_disagreements: disagreements(&scope.languages(), outcomes, run),
            by_mistake: by_mistake(&scope.release.contract, &counts.mistakes),
        }
    }
}

fn variants_against_bases(outcomes: &Outcomes, run: usize) -> Paired {
    let mut paired = Paired::default();
    for scenarios in outcomes.bases().filter(|scenarios| !scenarios[0].is_variant) {
        let of_base = outcomes.verdicts(run, &scenarios[0]);
        let rows =
            scenarios[1..].iter().flat_map(|variant| outcomes.verdicts(run, variant).iter().zip(of_base));
        for (&variant, &base) in rows {
            paired.compared += 1;
            paired.other_verdict += u64::from(variant != base);
            paired.only_base_passes += u64::from(variant != base && base == Verdict::Pass);
            paired.only_variant_passes += u64::from(variant != base && variant == Verdict::Pass);
        }
    }
    paired
}

fn disagreements(languages: &[&String], outcomes: &Outcomes, run: usize) -> Vec<Disagreement> {
    let only_passes = |one: usize, other: usize| {
        let all = outcomes.scenarios().iter().map(|scenario| outcomes.verdicts(run, scenario));
        all.filter(|verdicts| verdicts[one] == Verdict::Pass && verdicts[other] != Verdict::Pass).count()
            as u64
    };
    let disagreement = |(first, second): (usize, usize)| Disagreement {
        languages: [languages[first].clone(), languages[second].clone()],
        only_first_passes: only_passes(first, second),
        only_second_passes: only_passes(second, first),
    };
    pairs(languages.len()).map(disagreement).collect()
}

fn by_mistake(contract: &Contract, counts: &BTreeMap<String, u64>) -> Vec<MistakeCount> {
    let mistake = |(name, &responses): (&String, &u64)| {
        let rule =
            catalogue(contract).find(|reading| reading.name() == name).and_then(|reading| reading.rule());
        MistakeCount { name: name.clone(), rule: rule.map(str::to_string), responses }
    };
    let mut mistakes: Vec<MistakeCount> = counts.iter().map(mistake).collect();
    mistakes.sort_by_key(|mistake| std::cmp::Reverse(mistake.responses));
    mistakes
}
