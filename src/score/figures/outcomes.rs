//! Every verdict, in a byte each, with the little that the figures need to know of each scenario.

use std::collections::BTreeMap;

use foldhash::HashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::episodes::EpisodeCounts;
use super::interval::{BaseResult, Sample};
use super::wrong_step::WrongSteps;
use crate::release::{Case, Release, tally};
use crate::score::extract::FormatFault;
use crate::score::verdict::{Judgement, Verdict};
use crate::value::Name;

pub struct Outcomes {
    /// How many languages are scored.
    languages: usize,
    scenarios: Vec<ScenarioFacts>,
    /// Each family's number.
    pub families: BTreeMap<Name, u32>,
    /// Each base's number, by the hash of its name. Only a release with variants needs it.
    bases: Option<HashMap<u64, u32>>,
    /// The number of turns of the longest episode.
    pub most_turns: u32,
    pub runs: Vec<RunOutcomes>,
}

/// What the figures need to know of one scenario.
#[derive(Clone, Copy)]
pub struct ScenarioFacts {
    /// Its place in the release.
    position: u32,
    /// The place of the first of its base and that base's variants.
    base: u32,
    /// Equal for scenarios that are one problem.
    problem: u64,
    pub family: u32,
    pub steps: u32,
    pub is_variant: bool,
}

#[derive(Default)]
pub struct RunOutcomes {
    /// In the order of the rows.
    pub verdicts: Vec<Verdict>,
    pub format_failures: BTreeMap<FormatFault, u64>,
    pub right_after_extraction: u64,
    pub mistakes: BTreeMap<String, u64>,
    pub wrong_steps: WrongSteps,
    pub episodes: EpisodeCounts,
}

impl Outcomes {
    pub fn new(release: &Release, languages: usize, runs: usize) -> Outcomes {
        Outcomes {
            languages,
            scenarios: Vec::new(),
            families: BTreeMap::new(),
            bases: release.manifest.has_variants().then(HashMap::default),
            most_turns: 0,
            runs: (0..runs).map(|_| RunOutcomes::default()).collect(),
        }
    }

    /// Without a fingerprint, the scenario is a problem of its own.
    pub fn add_scenario(&mut self, case: &Case, fingerprint: Option<u64>) {
        let position = self.scenarios.len() as u32;
        let new_family = self.families.len() as u32;
        let base = match &mut self.bases {
            Some(bases) => *bases.entry(xxh3_64(case.base().as_bytes())).or_insert(position),
            None => position,
        };
        // A variant counts as the same problem as its base, whatever its own fingerprint.
        let of_base = self.scenarios.get(base as usize).map(|first| first.problem);
        self.scenarios.push(ScenarioFacts {
            position,
            base,
            problem: of_base.or(fingerprint).unwrap_or(position.into()),
            family: *self.families.entry(case.scenario.family.clone()).or_insert(new_family),
            steps: case.scenario.length() as u32,
            is_variant: case.origin.is_some(),
        });
    }

    /// Records the judgement on a run's next row, which belongs to the scenario that was added last.
    pub fn add_judgement(&mut self, run: usize, case: &Case, judgement: &Judgement) {
        let run = &mut self.runs[run];
        run.verdicts.push(judgement.verdict);
        if let Some(format) = judgement.format {
            *run.format_failures.entry(format).or_default() += 1;
        }
        run.right_after_extraction += u64::from(judgement.right_after_extraction);
        judgement.mistakes.iter().for_each(|name| tally(&mut run.mistakes, name, 1));
        if let Some(play) = &judgement.play {
            return run.episodes.add(play);
        }
        // A question's answer has no trace, and a reply that is not well-typed has none to compare.
        if case.scenario.asked().is_none() && matches!(judgement.verdict, Verdict::Pass | Verdict::Value) {
            let steps = self.scenarios.last().expect("a scenario is added before its rows").steps;
            run.wrong_steps.add(steps, judgement.step.map(|step| step as u32));
        }
    }

    /// Puts the scenarios of a problem together, each base just before its variants.
    /// It comes before any figure is worked out.
    pub(super) fn group_by_problem(&mut self) {
        self.scenarios.sort_unstable_by_key(|scenario| {
            (scenario.problem, scenario.base, scenario.is_variant, scenario.position)
        });
    }

    pub(super) fn scenarios(&self) -> &[ScenarioFacts] {
        &self.scenarios
    }

    /// Each base with its variants.
    pub(super) fn bases(&self) -> impl Iterator<Item = &[ScenarioFacts]> {
        self.scenarios.chunk_by(|one, other| one.base == other.base)
    }

    /// The scenarios of each independent case.
    pub(super) fn problems(&self) -> impl Iterator<Item = &[ScenarioFacts]> {
        self.scenarios.chunk_by(|one, other| one.problem == other.problem)
    }

    /// The verdicts on a scenario's rows, one for each language.
    pub(super) fn verdicts(&self, run: usize, scenario: &ScenarioFacts) -> &[Verdict] {
        &self.runs[run].verdicts[scenario.position as usize * self.languages..][..self.languages]
    }

    /// How the scenario did in all its languages.
    pub(super) fn result(&self, run: usize, scenario: &ScenarioFacts) -> BaseResult {
        result_of(self.verdicts(run, scenario))
    }

    pub(super) fn sample(&self, result: impl Fn(&ScenarioFacts) -> BaseResult) -> Sample {
        self.samples_by(|_| (), result).remove(&()).unwrap_or_default()
    }

    /// Groups the scenarios by `key`, and gives a sample for each group. Within a group, the scenarios of one problem
    /// count as one observation.
    pub(super) fn samples_by<Key: Ord + Copy>(
        &self,
        key: impl Fn(&ScenarioFacts) -> Key,
        result: impl Fn(&ScenarioFacts) -> BaseResult,
    ) -> BTreeMap<Key, Sample> {
        let mut samples = BTreeMap::<Key, Sample>::new();
        let mut results = Vec::new();
        for scenarios in self.problems() {
            results.clear();
            results.extend(scenarios.iter().map(|scenario| (key(scenario), result(scenario))));
            results.sort_unstable();
            for alike in results.chunk_by(|one, other| one.0 == other.0) {
                samples.entry(alike[0].0).or_default().add(BaseResult {
                    score: alike.iter().map(|(_, result)| result.score).sum(),
                    rows: alike.iter().map(|(_, result)| result.rows).sum(),
                });
            }
        }
        samples
    }
}

pub fn result_of(verdicts: &[Verdict]) -> BaseResult {
    let passes = verdicts.iter().filter(|verdict| **verdict == Verdict::Pass).count();
    BaseResult { score: passes as i64, rows: verdicts.len() as i64 }
}
