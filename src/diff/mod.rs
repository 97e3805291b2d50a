//! What changed between two sets of rows.

mod answers;
mod source;

use std::collections::BTreeMap;
use std::path::Path;

use foldhash::HashMap;
use serde::Serialize;
use source::RowSource;
use xxhash_rust::xxh3::{xxh3_64, xxh3_128, xxh3_128_with_seed};

use crate::diagnostic::{Result, count};
use crate::release::{IDENTITY, Row};
use crate::table::one_line;
use answers::{NewAnswer, OldRow, new_answer, new_reply};

/// A terminal gets this many rows of each kind; `--json` has them all.
const SHOWN: usize = 50;

#[derive(Default, Serialize)]
pub struct Diff {
    /// What differs in how two releases are delivered: their settings and their tools.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    delivery: Vec<String>,
    /// The gravest kind: responses that were right are now wrong, and nothing in the prompt says why.
    same_prompt_new_answer: Vec<NewAnswer>,
    new_prompt_new_answer: Vec<NewAnswer>,
    reworded: Vec<String>,
    /// Only the family, the base or the transform differs.
    relabelled: Vec<String>,
    added: Vec<String>,
    removed: Vec<String>,
    unchanged: u64,
}

fn labels(row: &Row) -> u128 {
    let base = row.base_id.as_ref().unwrap_or(&row.pair_id);
    let transform = row.transform.as_deref().unwrap_or(IDENTITY);
    xxh3_128(format!("{}\n{base}\n{transform}", row.family).as_bytes())
}

fn prompt_hash(row: &Row) -> u128 {
    xxh3_128_with_seed(row.prompt.as_bytes(), row.sent_as_text().map_or(0, |sent| xxh3_64(sent.as_bytes())))
}

pub fn diff(old: &Path, new: &Path) -> Result<Diff> {
    let mut olds = Vec::new();
    let mut by_id = BTreeMap::new();
    let mut by_prompt = HashMap::default();
    let mut old = RowSource::open(old)?;
    let mut new = RowSource::open(new)?;
    while let Some((row, replies)) = old.next_row()? {
        let prompt = prompt_hash(&row);
        by_id.insert(row.id.clone(), olds.len());
        by_prompt.entry(prompt).or_insert(olds.len());
        let labels = labels(&row);
        let answer = row.expected_state.to_string().into();
        let target = row.target.map(Into::into);
        olds.push(OldRow { id: row.id, prompt, labels, answer, target, replies, is_matched: false });
    }
    let mut diff = Diff { delivery: old.changes_of_delivery(&new), ..Diff::default() };
    while let Some((row, replies)) = new.next_row()? {
        let prompt = prompt_hash(&row);
        let changed =
            |old: &OldRow| new_answer(old, &row).or_else(|| new_reply(old, &row, replies.as_deref()?));
        let same_id = by_id.get(&row.id).copied();
        let same_prompt =
            same_id.filter(|&at| olds[at].prompt == prompt).or_else(|| by_prompt.get(&prompt).copied());
        same_id.into_iter().for_each(|at| olds[at].is_matched = true);
        if let Some(change) = same_prompt.and_then(|at| changed(&olds[at])) {
            diff.same_prompt_new_answer.push(change);
            continue;
        }
        let Some(old) = same_id.map(|at| &olds[at]) else {
            diff.added.push(row.id);
            continue;
        };
        match new_answer(old, &row) {
            Some(change) => diff.new_prompt_new_answer.push(change),
            None if old.prompt != prompt => diff.reworded.push(row.id),
            None if old.labels != labels(&row) => diff.relabelled.push(row.id),
            None => diff.unchanged += 1,
        }
    }
    diff.removed = olds.into_iter().filter(|old| !old.is_matched).map(|old| old.id).collect();
    Ok(diff)
}

impl Diff {
    pub fn is_empty(&self) -> bool {
        self.delivery.is_empty() && self.kinds().iter().all(|(_, count, _)| *count == 0)
    }

    fn kinds(&self) -> [(&'static str, usize, Vec<String>); 6] {
        let answers = |title, all: &[NewAnswer]| {
            (title, all.len(), all.iter().take(SHOWN).map(NewAnswer::to_text).collect())
        };
        let ids = |title, all: &[String]| (title, all.len(), all.iter().take(SHOWN).cloned().collect());
        [
            answers("SAME PROMPT, NEW ANSWER", &self.same_prompt_new_answer),
            answers("new prompt and new answer", &self.new_prompt_new_answer),
            ids("reworded, with the same answer", &self.reworded),
            ids("relabelled", &self.relabelled),
            ids("added", &self.added),
            ids("removed", &self.removed),
        ]
    }

    pub fn to_text(&self) -> String {
        let mut text: String = self.delivery.iter().map(|change| format!("{}\n", one_line(change))).collect();
        for (title, rows, lines) in self.kinds().into_iter().filter(|(_, rows, _)| *rows > 0) {
            text += &format!("{title}: {}\n", count(rows, "row"));
            text.extend(lines.iter().map(|line| format!("  {}\n", one_line(line))));
            if rows > SHOWN {
                text += &format!("  and {} more, which `--json` lists\n", rows - SHOWN);
            }
        }
        text + &format!("unchanged: {}\n", count(self.unchanged as usize, "row"))
    }
}
