//! Tells a generated scenario that repeats an earlier one from one whose prompt has a second answer.

use std::path::Path;

use foldhash::{HashMap, HashSet};

use super::Compiled;
use crate::check::Contract;
use crate::diagnostic::{Diagnostic, Result, WarningKind, Warnings};
use crate::release::{self, Entry, Release};

/// Stands for a row of an excluded release, or for a position too large to keep.
const UNKNOWN: u32 = u32::MAX;

#[derive(Default)]
pub struct Seen {
    contents: HashSet<u64>,
    /// Each prompt's hash, in halves so that an entry takes 12 bytes, with the position of its candidate.
    prompts: HashMap<[u32; 2], u32>,
}

pub enum Novelty {
    New,
    Repeat,
    /// Other steps, which read as the candidate at this position does, in this language.
    SamePrompt {
        position: u64,
        language: usize,
    },
}

/// A warning for each written scenario that is an earlier one again. A declared variant says so itself.
pub fn among_written(contract: &Contract, cases: &[Compiled]) -> Warnings {
    let mut warnings = Warnings::default();
    let mut firsts = HashMap::default();
    for one in cases.iter().filter(|one| one.case.origin.is_none()) {
        let scenario = &one.case.scenario;
        let first = *firsts.entry(one.fingerprint(contract)).or_insert(&scenario.name);
        if *first != scenario.name {
            let message =
                format!("`{}` is the same problem as `{first}`, so the two count as one case", scenario.name);
            let hint = "they differ only in wording, or by a rename, swap or shift; change one, or remove it";
            warnings.push(
                WarningKind::RepeatedProblem,
                Diagnostic::new(message).hint(hint).or_at(scenario.span.as_ref()),
            );
        }
    }
    warnings
}

fn halves(hash: u64) -> [u32; 2] {
    [(hash >> 32) as u32, hash as u32]
}

impl Seen {
    /// Gives the hash by which the manifest names the release.
    pub fn exclude(&mut self, folder: &Path) -> Result<String> {
        let release = Release::open_intact(folder)?;
        release.each_pair(|pair| {
            self.contents.insert(release::content_hash(&release.contract, &pair.case.scenario));
            self.prompts
                .extend(pair.rows.iter().map(|row| (halves(release::prompt_hash(&row.prompt)), UNKNOWN)));
            Ok(())
        })?;
        Ok(release.manifest.files[release::CASES].sha256.clone())
    }

    /// Remembers the candidate at this position, if it is new.
    pub fn admit(&mut self, entry: &Entry, position: u64) -> Novelty {
        if self.contents.contains(&entry.content) {
            return Novelty::Repeat;
        }
        let earlier =
            |(language, prompt): (usize, &u64)| Some((*self.prompts.get(&halves(*prompt))?, language));
        match entry.prompts.iter().enumerate().filter_map(earlier).min() {
            Some((UNKNOWN, _)) => Novelty::Repeat,
            Some((position, language)) => Novelty::SamePrompt { position: position.into(), language },
            None => {
                self.contents.insert(entry.content);
                let position = position.try_into().unwrap_or(UNKNOWN);
                self.prompts.extend(entry.prompts.iter().map(|prompt| (halves(*prompt), position)));
                Novelty::New
            }
        }
    }
}
