//! Finds scenarios that are one problem, within a release and between releases.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use foldhash::HashMap;

use crate::check::{Contract, Scenario};
use crate::diagnostic::{Diagnostic, count, shorten};
use crate::problem::{Outline, fingerprint, fingerprint_without_answer, rules_hash};
use crate::value::Value;

#[derive(Default)]
pub struct Problems {
    /// Whether there is more than one release to compare.
    compares_releases: bool,
    releases: Vec<Compared>,
    /// For each fingerprint, the last release that held the problem.
    holders: HashMap<u64, u32>,
    /// The same by fingerprints that leave the answer out, which find a problem that is shared under other rules.
    holders_under_any_rules: HashMap<u64, u32>,
    /// Keyed by the positions of an earlier release and a later one. For repeats within one release, the two are
    /// equal.
    repeats: BTreeMap<(u32, u32), RepeatedProblems>,
    shots: Vec<ShownProblem>,
}

struct Compared {
    folder: PathBuf,
    rules: u64,
    outline: Outline,
}

/// The problem of a shot, whose answer its release gives away.
struct ShownProblem {
    release: u32,
    name: String,
    fingerprint: u64,
    under_any_rules: u64,
}

struct RepeatedProblems {
    count: u64,
    /// The `pair_id` of the first, in the later release.
    example: String,
}

impl Problems {
    pub fn new(releases: usize) -> Self {
        Problems { compares_releases: releases > 1, ..Problems::default() }
    }

    pub fn begin(&mut self, folder: &Path, contract: &Contract) {
        self.releases.push(Compared {
            folder: folder.into(),
            rules: rules_hash(contract),
            outline: Outline::of(contract),
        });
    }

    fn current(&self) -> u32 {
        self.releases.len().saturating_sub(1) as u32
    }

    /// Records the problem of a scenario that is no variant.
    pub fn note(&mut self, contract: &Contract, scenario: &Scenario, answer: &Value) {
        let current = self.current();
        let mut earlier = self.holders.insert(fingerprint(contract, scenario, answer), current);
        if self.compares_releases {
            let holder =
                self.holders_under_any_rules.insert(fingerprint_without_answer(contract, scenario), current);
            let rules = |release: u32| self.releases[release as usize].rules;
            earlier = earlier.or(holder.filter(|holder| rules(*holder) != rules(current)));
        }
        if let Some(earlier) = earlier {
            let first = || RepeatedProblems { count: 0, example: shorten(&scenario.name, 120) };
            self.repeats.entry((earlier, current)).or_insert_with(first).count += 1;
        }
    }

    pub fn note_shot(&mut self, contract: &Contract, scenario: &Scenario, answer: &Value) {
        self.shots.push(ShownProblem {
            release: self.current(),
            name: shorten(&scenario.name, 120),
            fingerprint: fingerprint(contract, scenario, answer),
            under_any_rules: fingerprint_without_answer(contract, scenario),
        });
    }

    /// How many scenarios of the present release repeat another of it.
    pub fn repeated(&self) -> u64 {
        self.repeats.get(&(self.current(), self.current())).map_or(0, |repeats| repeats.count)
    }

    /// `claimed` is the number of independent cases on the release's card.
    pub fn repeats_warning(&self, bases: u64, claimed: u64) -> Option<Diagnostic> {
        let RepeatedProblems { count: repeated, example } =
            self.repeats.get(&(self.current(), self.current()))?;
        let problems = bases.saturating_sub(*repeated);
        let claim = if claimed > problems { format!(", and its card says {claimed}") } else { String::new() };
        let message = format!(
            "the {bases} scenarios of `{}` hold only {}{claim}: `{example}` is an earlier one under other names or in other words",
            self.releases.last()?.folder.display(),
            count(problems as usize, "different problem"),
        );
        let hint = "`scenc check` names the repeats of a written suite, and `generate --distinct` draws none";
        Some(Diagnostic::new(message).hint(hint))
    }

    /// A warning for each two releases between which a shared problem would go unseen.
    pub fn incomparable(&self) -> Vec<Diagnostic> {
        let mut warnings = Vec::new();
        for (at, later) in self.releases.iter().enumerate() {
            for earlier in &self.releases[..at] {
                if let Some(field) = earlier.outline.field_that_hides_repeats(&later.outline) {
                    let message = format!(
                        "the problems of `{}` and `{}` cannot be compared, since only one of their contracts shows `{field}`",
                        earlier.folder.display(),
                        later.folder.display()
                    );
                    warnings.push(Diagnostic::new(message).hint("build both from one contract"));
                }
            }
        }
        warnings
    }

    /// A message for each two releases that share a problem, and for each shot that is a problem of another release.
    pub fn shared(&self) -> Vec<Diagnostic> {
        let between = self.repeats.iter().filter(|((earlier, later), _)| earlier != later);
        let describe = |(&(earlier, later), repeats): (&(u32, u32), &RepeatedProblems)| {
            let earlier = self.releases[earlier as usize].folder.display();
            let later = self.releases[later as usize].folder.display();
            let problems = count(repeats.count as usize, "problem");
            Diagnostic::new(format!(
                "`{earlier}` and `{later}` share {problems}, up to renames, swaps and shifts, such as `{}` of the second",
                repeats.example
            ))
            .hint(format!("to keep them apart, generate the second with `--exclude {earlier}`, and in edition 1 with `--distinct` too"))
        };
        between.map(describe).chain(self.shots.iter().filter_map(|shot| self.given_away_by(shot))).collect()
    }

    fn given_away_by(&self, shot: &ShownProblem) -> Option<Diagnostic> {
        let release = |at: u32| &self.releases[at as usize];
        let shower = release(shot.release);
        let under_other_rules = self.holders_under_any_rules.get(&shot.under_any_rules);
        let under_other_rules = under_other_rules.filter(|holder| release(**holder).rules != shower.rules);
        let holder =
            self.holders.get(&shot.fingerprint).or(under_other_rules).filter(|at| **at != shot.release)?;
        let message = format!(
            "the shot `{}` of `{}` is a problem of `{}`, up to renames, swaps and shifts",
            shot.name,
            shower.folder.display(),
            release(*holder).folder.display()
        );
        Some(Diagnostic::new(message).hint("to keep them apart, generate one with `--exclude` and the other"))
    }
}
