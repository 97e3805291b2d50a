//! Finds prompts that two scenarios share, across files.
//!
//! The first pass keeps eight bytes a prompt. Only a hash that comes twice costs a second pass.

use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};
use xxhash_rust::xxh3::{xxh3_64, xxh3_128};

use super::faults::Faults;
use super::rows::state_hash;
use crate::diagnostic::{Error, shorten};
use crate::release::{Row, Rows};

#[derive(Default)]
pub struct Prompts {
    files: Vec<PathBuf>,
    seen: HashSet<u64>,
    repeated: HashSet<u64>,
}

/// The first row that had a prompt which comes again.
struct FirstUse {
    file: usize,
    id: String,
    pair_length: usize,
    answer: u128,
}

impl Prompts {
    pub fn begin(&mut self, path: &Path) {
        self.files.push(path.into());
    }

    pub fn note(&mut self, row: &Row) {
        let hash = xxh3_64(row.prompt.as_bytes());
        if !self.seen.insert(hash) {
            self.repeated.insert(hash);
        }
    }

    /// Gives the number of rows that stand in two files alike, which is no fault.
    pub fn finish(self, errors: &mut Error) -> u64 {
        let Prompts { files, repeated, .. } = self;
        let mut owners = HashMap::<u128, FirstUse>::default();
        let mut shared = 0;
        for (file, path) in files.iter().enumerate().filter(|_| !repeated.is_empty()) {
            // The first pass has reported whatever cannot be read.
            for (line, row) in Rows::open(path).into_iter().flatten().map_while(Result::ok) {
                if !repeated.contains(&xxh3_64(row.prompt.as_bytes())) {
                    continue;
                }
                let answer = state_hash(&row.expected_state);
                let id = format!("{}-{}", row.pair_id, row.instruction_language);
                let new = || FirstUse { file, id, pair_length: row.pair_id.len(), answer };
                let owner = owners.entry(xxh3_128(row.prompt.as_bytes())).or_insert_with(new);
                let is_same_pair = owner.id[..owner.pair_length] == row.pair_id;
                if is_same_pair && owner.answer == answer {
                    shared += u64::from(owner.file != file);
                    continue;
                }
                let place = if owner.file == file {
                    String::new()
                } else {
                    format!(" in `{}`", files[owner.file].display())
                };
                let answers = if owner.answer == answer { "" } else { ", and another answer" };
                let problem =
                    format!("it has the same prompt as `{}`{place}{answers}", shorten(&owner.id, 120));
                Faults { path, errors }.row(line, &row, problem);
            }
        }
        shared
    }
}
