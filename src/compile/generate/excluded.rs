//! The scenarios of the releases that `--exclude` names.

use std::path::PathBuf;

use foldhash::HashSet;

use super::select::Identity;
use crate::diagnostic::{Diagnostic, Result, WarningKind, Warnings};
use crate::problem::fingerprint;
use crate::release::{self, Generated, Options, Pair, Release};
use crate::value::from_json_unchecked;

#[derive(Default)]
pub struct Excluded {
    /// The hashes by which the manifest names the releases.
    pub hashes: Vec<String>,
    /// How the generated ones were drawn, in an edition where one seed gives scenarios that begin alike.
    drawn: Vec<(PathBuf, Generated)>,
    contents: HashSet<u64>,
    problems: HashSet<u64>,
    prompts: HashSet<u64>,
    /// Whether a rename, swap or shift of an excluded scenario is kept out too.
    is_distinct: bool,
}

impl Excluded {
    pub fn read(folders: &[PathBuf], is_distinct: bool) -> Result<Excluded> {
        let mut excluded = Excluded { is_distinct, ..Excluded::default() };
        for folder in folders {
            let release = Release::open_intact(folder)?;
            release.each_pair(|pair| excluded.add(&release, &pair))?;
            excluded.hashes.push(release.manifest.files[release::CASES].sha256.clone());
            if let Options::Generate(options) = release.manifest.options
                && !release.contract.edition.seeds_by_shape()
            {
                excluded.drawn.push((folder.clone(), options));
            }
        }
        Ok(excluded)
    }

    /// With the seed of an excluded release and another length, scenarios begin as its own do.
    pub fn warn_of_shared_beginnings(&self, own: &Generated, warnings: &mut Warnings) {
        for (folder, other) in
            self.drawn.iter().filter(|(_, other)| other.seed.is_some() && other.seed == own.seed)
        {
            if (&other.steps, other.relevant) != (&own.steps, own.relevant) {
                let message = format!(
                    "`{}` was drawn with the same seed, so many of these scenarios begin as one of its own does",
                    folder.display()
                );
                warnings.push(
                    WarningKind::RepeatedProblem,
                    Diagnostic::new(message).hint("pass another `--seed`"),
                );
            }
        }
    }

    fn add(&mut self, release: &Release, Pair { case, rows }: &Pair) -> Result<()> {
        let contract = &release.contract;
        let scenario = &case.scenario;
        let answer = from_json_unchecked(scenario.answer_type(contract), &rows[0].expected_state)
            .map_err(|mismatch| release.damaged(&scenario.name, &mismatch.to_string()))?;
        self.contents.insert(release::content_hash(contract, scenario));
        self.problems.insert(fingerprint(contract, scenario, &answer));
        self.prompts.extend(rows.iter().map(|row| release::prompt_hash(&row.prompt)));
        Ok(())
    }

    /// The same steps are kept out even if the rules have changed, and with them the answer.
    pub fn keeps_out(&self, identity: &Identity) -> bool {
        (self.is_distinct && self.has_problem(identity.problem))
            || identity.content.as_ref().is_some_and(|content| self.contents.contains(&content.hash))
    }

    pub fn has_problem(&self, problem: u64) -> bool {
        self.problems.contains(&problem)
    }

    pub fn has_prompt(&self, hash: u64) -> bool {
        self.prompts.contains(&hash)
    }
}
