//! What changed between two sets of rows.

mod side;

use std::collections::BTreeMap;
use std::path::Path;

use foldhash::HashMap;
use serde::Serialize;
use xxhash_rust::xxh3::{xxh3_64, xxh3_128, xxh3_128_with_seed};

use crate::diagnostic::{Result, count, shorten};
use crate::release::Row;
use crate::table::one_line;
use crate::value::json::untyped_to_string;
use crate::value::look_alike::{LookAlikes, collect_json_texts};
use crate::value::{Json, parse_json};
use side::Side;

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

#[derive(Serialize)]
struct NewAnswer {
    id: String,
    /// Where the prompt stood under another id.
    #[serde(skip_serializing_if = "Option::is_none")]
    old_id: Option<String>,
    path: String,
    old: Option<Json>,
    new: Option<Json>,
    #[serde(skip)]
    look_alikes: LookAlikes,
}

/// What is kept of an old row.
struct Old {
    id: String,
    /// With its turns or messages.
    prompt: u128,
    labels: u128,
    answer: Box<str>,
    target: Option<Box<str>>,
    /// The replies of its turns, as JSON.
    replies: Option<Box<str>>,
    is_matched: bool,
}

fn labels(row: &Row) -> u128 {
    let (base, transform) = (
        row.base_id.as_ref().unwrap_or(&row.pair_id),
        row.transform.as_deref().unwrap_or(crate::release::IDENTITY),
    );
    xxh3_128(format!("{}\n{base}\n{transform}", row.family).as_bytes())
}

fn prompt_hash(row: &Row) -> u128 {
    xxh3_128_with_seed(row.prompt.as_bytes(), row.sent_as_text().map_or(0, |sent| xxh3_64(sent.as_bytes())))
}

pub fn diff(old: &Path, new: &Path) -> Result<Diff> {
    let (mut olds, mut by_id, mut by_prompt) = (Vec::new(), BTreeMap::new(), HashMap::default());
    let mut old = Side::open(old)?;
    let mut new = Side::open(new)?;
    while let Some((row, replies)) = old.next_row()? {
        let prompt = prompt_hash(&row);
        by_id.insert(row.id.clone(), olds.len());
        by_prompt.entry(prompt).or_insert(olds.len());
        let (labels, answer) = (labels(&row), row.expected_state.to_string().into());
        let target = row.target.map(Into::into);
        olds.push(Old { id: row.id, prompt, labels, answer, target, replies, is_matched: false });
    }
    let mut diff = Diff { delivery: old.changes_of_delivery(&new), ..Diff::default() };
    while let Some((row, replies)) = new.next_row()? {
        let prompt = prompt_hash(&row);
        let changed = |old: &Old| new_answer(old, &row).or_else(|| new_reply(old, &row, replies.as_deref()?));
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

/// The same answer may have gained another letter or another word, so that old replies now fail.
fn new_target(old: &Old, row: &Row) -> Option<NewAnswer> {
    let targets = [old.target.as_deref()?, row.target.as_deref()?];
    (targets[0] != targets[1]).then(|| NewAnswer {
        id: row.id.clone(),
        old_id: Some(old.id.clone()).filter(|id| *id != row.id),
        path: "target".into(),
        old: Some(targets[0].into()),
        new: Some(targets[1].into()),
        look_alikes: LookAlikes::among(&targets.map(Into::into)),
    })
}

/// The same messages may want another reply on the way to the same answer.
fn new_reply(old: &Old, row: &Row, replies: &str) -> Option<NewAnswer> {
    let read = |replies: &str| serde_json::from_str::<Vec<Json>>(replies).ok();
    let sides = read(old.replies.as_deref()?)?.into_iter().zip(read(replies)?);
    let (turn, (before, after)) = sides.enumerate().find(|(_, (before, after))| before != after)?;
    Some(NewAnswer {
        id: row.id.clone(),
        old_id: Some(old.id.clone()).filter(|id| *id != row.id),
        path: format!("turns[{turn}].reply"),
        old: Some(before),
        new: Some(after),
        look_alikes: LookAlikes::among(&[]),
    })
}

fn new_answer(old: &Old, row: &Row) -> Option<NewAnswer> {
    let answer = parse_json(&old.answer, usize::MAX).ok()?;
    let (mut path, mut sides) = (String::new(), (Some(&answer), Some(&row.expected_state)));
    if sides.0 == sides.1 {
        return new_target(old, row);
    }
    loop {
        sides = match sides {
            (Some(Json::Object(one)), Some(Json::Object(other))) => {
                let key = one.keys().chain(other.keys()).find(|key| one.get(*key) != other.get(*key))?;
                path += &format!("{}{key}", if path.is_empty() { "" } else { "." });
                (one.get(key), other.get(key))
            }
            (Some(Json::Array(one)), Some(Json::Array(other))) => {
                let index = (0..).find(|&index| one.get(index) != other.get(index))?;
                path += &format!("[{index}]");
                (one.get(index), other.get(index))
            }
            (before, after) => {
                let old_id = Some(old.id.clone()).filter(|id| *id != row.id);
                let mut texts = Vec::new();
                collect_json_texts(&answer, &mut texts);
                collect_json_texts(&row.expected_state, &mut texts);
                return Some(NewAnswer {
                    id: row.id.clone(),
                    old_id,
                    path,
                    old: before.cloned(),
                    new: after.cloned(),
                    look_alikes: LookAlikes::among(&texts),
                });
            }
        };
    }
}

impl NewAnswer {
    fn to_text(&self) -> String {
        let show = |side: &Option<Json>| {
            side.as_ref().map_or("nothing".into(), |json| shorten(&untyped_to_string(json), 100))
        };
        let was = self.old_id.as_ref().map(|id| format!(" (was {id})")).unwrap_or_default();
        let change = format!("`{}` was {}, and is {}", self.path, show(&self.old), show(&self.new));
        format!("{}{was}: {}", self.id, self.look_alikes.explain(&change))
    }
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
