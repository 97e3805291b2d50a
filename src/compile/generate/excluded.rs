//! The scenarios of the releases that `--exclude` names.

use std::path::PathBuf;

use foldhash::HashSet;

use crate::check::{Contract, Scenario};
use crate::compile::shots::Taken;
use crate::diagnostic::{Diagnostic, Result, WarningKind, Warnings};
use crate::edition::Edition;
use crate::eval;
use crate::problem::{Outline, fingerprint, fingerprint_without_answer, rules_hash};
use crate::release::{self, Content, Generated, Pair, Recipe, Release};
use crate::value::{Value, from_json_unchecked};

#[derive(Default)]
pub struct Excluded {
    /// The hashes by which the manifest names the releases.
    pub hashes: Vec<String>,
    contents: HashSet<u64>,
    /// The fingerprints from releases that have the same rules as the new one.
    problems: HashSet<u64>,
    /// The fingerprints from the other releases. They leave out the answer, which other rules may change.
    problems_under_other_rules: HashSet<u64>,
    prompts: HashSet<u64>,
    /// The problems that the new release shows as shots.
    shots: HashSet<u64>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    Free,
    KeptOut,
    /// An excluded problem under other names, which only `--distinct` keeps out.
    Leaks,
}

impl Excluded {
    /// `own` is how the new release is drawn.
    pub fn read(
        folders: &[PathBuf],
        contract: &Contract,
        own: &Generated,
        warnings: &mut Warnings,
    ) -> Result<Excluded> {
        let mut excluded = Excluded::default();
        for folder in folders {
            let release = Release::open_intact(folder)?;
            let has_same_rules = rules_hash(&release.contract) == rules_hash(contract);
            release.each_pair(|pair| excluded.add(&release, &pair, has_same_rules, contract.edition))?;
            for shot in release.shots()? {
                let answer = eval::run(&release.contract, &shot.scenario)?.answer();
                excluded.add_scenario(
                    &release.contract,
                    &shot.scenario,
                    &answer,
                    has_same_rules,
                    contract.edition,
                );
            }
            excluded.hashes.push(release.manifest.files[release::CASES].sha256.clone());
            if let Some(leak) = unseen_leak(&release, contract, own) {
                warnings.push(WarningKind::RepeatedProblem, leak);
            }
        }
        Ok(excluded)
    }

    /// `edition` is that of the new release.
    fn add(
        &mut self,
        release: &Release,
        Pair { case, options, rows }: &Pair,
        has_same_rules: bool,
        edition: Edition,
    ) -> Result<()> {
        let contract = &release.contract;
        let scenario = &case.scenario;
        for row in rows {
            // As with a new scenario, other drawn options do not make it another prompt.
            let drawn = options.as_ref().filter(|options| options.is_drawn);
            let story = release.without_options(row, drawn);
            let prompt = (story.len() < row.instruction.len())
                .then(|| row.prompt.replacen(&row.instruction, story, 1));
            self.prompts.insert(release::prompt_hash(prompt.as_ref().unwrap_or(&row.prompt)));
        }
        let answer = from_json_unchecked(scenario.answer_type(contract), &rows[0].expected_state)
            .map_err(|mismatch| release.damaged(&scenario.name, &mismatch.to_string()))?;
        self.add_scenario(contract, scenario, &answer, has_same_rules, edition);
        Ok(())
    }

    fn add_scenario(
        &mut self,
        contract: &Contract,
        scenario: &Scenario,
        answer: &Value,
        has_same_rules: bool,
        edition: Edition,
    ) {
        self.contents.insert(Content::of(contract, scenario).hash_in(edition));
        if has_same_rules {
            self.problems.insert(fingerprint(contract, scenario, answer));
        } else {
            self.problems_under_other_rules.insert(fingerprint_without_answer(contract, scenario));
        }
    }

    /// Excludes the new release's own shots. They are kept out under any names, in every edition.
    pub fn add_own_shots(&mut self, shots: &Taken) {
        self.shots.extend(&shots.problems);
        self.prompts.extend(&shots.prompts);
    }

    /// If `content` is given, only an exact repeat is kept out, and a renamed one is said to leak.
    pub fn standing(
        &self,
        contract: &Contract,
        scenario: &Scenario,
        problem: u64,
        content: Option<&Content>,
    ) -> Standing {
        let others = &self.problems_under_other_rules;
        let is_known = self.problems.contains(&problem)
            || (!others.is_empty() && others.contains(&fingerprint_without_answer(contract, scenario)));
        match content {
            _ if self.shots.contains(&problem) => Standing::KeptOut,
            Some(content) if self.contents.contains(&content.hash) => Standing::KeptOut,
            Some(_) if is_known => Standing::Leaks,
            None if is_known => Standing::KeptOut,
            _ => Standing::Free,
        }
    }

    pub fn has_prompt(&self, hash: u64) -> bool {
        self.prompts.contains(&hash)
    }
}

/// A warning if the excluded release may overlap the new one in a way that fingerprints cannot show.
fn unseen_leak(release: &Release, contract: &Contract, own: &Generated) -> Option<Diagnostic> {
    let folder = release.folder.display();
    if let Some(field) = Outline::of(contract).field_that_hides_repeats(&Outline::of(&release.contract)) {
        let message = format!(
            "nothing of `{folder}` can be kept out, since only one of the two contracts shows `{field}`"
        );
        return Some(
            Diagnostic::new(message)
                .hint("pass another `--seed`, or build that release again from this contract"),
        );
    }
    let Recipe::Generate(other) = &release.manifest.options else { return None };
    let has_same_stream = !contract.edition.seeds_by_shape()
        && !release.contract.edition.seeds_by_shape()
        && other.seed.is_some()
        && other.seed == own.seed;
    (has_same_stream && (&other.steps, other.relevant) != (&own.steps, own.relevant)).then(|| {
        let message = format!(
            "`{folder}` was drawn with the same seed, so many of these scenarios begin as one of its own does"
        );
        Diagnostic::new(message).hint("pass another `--seed`")
    })
}
