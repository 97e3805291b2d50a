//! Finds where the answer of a new row first differs from that of an old one.

use serde::Serialize;

use crate::diagnostic::shorten;
use crate::release::Row;
use crate::value::json::untyped_to_string;
use crate::value::look_alike::{LookAlikes, collect_json_texts};
use crate::value::{Json, parse_json};

/// What is kept of an old row.
pub struct OldRow {
    pub id: String,
    /// The hash of its prompt, and of its turns or messages.
    pub prompt: u128,
    /// The hash of its family, base and transform.
    pub labels: u128,
    pub answer: Box<str>,
    pub target: Option<Box<str>>,
    /// The replies of its turns, as JSON.
    pub replies: Option<Box<str>>,
    /// Whether a new row has its id.
    pub is_matched: bool,
}

impl OldRow {
    fn id_if_other_than(&self, row: &Row) -> Option<String> {
        (self.id != row.id).then(|| self.id.clone())
    }
}

#[derive(Serialize)]
pub struct NewAnswer {
    id: String,
    /// The old row's id, if the same prompt stood under another one.
    #[serde(skip_serializing_if = "Option::is_none")]
    old_id: Option<String>,
    path: String,
    old: Option<Json>,
    new: Option<Json>,
    #[serde(skip)]
    look_alikes: LookAlikes,
}

/// The first place where the answers differ, or else a change of `target`.
pub fn new_answer(old: &OldRow, row: &Row) -> Option<NewAnswer> {
    let answer = parse_json(&old.answer, usize::MAX).ok()?;
    let mut path = String::new();
    let mut sides = (Some(&answer), Some(&row.expected_state));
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
                let mut texts = Vec::new();
                collect_json_texts(&answer, &mut texts);
                collect_json_texts(&row.expected_state, &mut texts);
                return Some(NewAnswer {
                    id: row.id.clone(),
                    old_id: old.id_if_other_than(row),
                    path,
                    old: before.cloned(),
                    new: after.cloned(),
                    look_alikes: LookAlikes::among(&texts),
                });
            }
        };
    }
}

/// The same answer may have gained another letter or another word, so that old replies now fail.
fn new_target(old: &OldRow, row: &Row) -> Option<NewAnswer> {
    let targets = [old.target.as_deref()?, row.target.as_deref()?];
    (targets[0] != targets[1]).then(|| NewAnswer {
        id: row.id.clone(),
        old_id: old.id_if_other_than(row),
        path: "target".into(),
        old: Some(targets[0].into()),
        new: Some(targets[1].into()),
        look_alikes: LookAlikes::among(&targets.map(Into::into)),
    })
}

/// The same messages may want another reply on the way to the same answer.
pub fn new_reply(old: &OldRow, row: &Row, replies: &str) -> Option<NewAnswer> {
    let read = |replies: &str| serde_json::from_str::<Vec<Json>>(replies).ok();
    let sides = read(old.replies.as_deref()?)?.into_iter().zip(read(replies)?);
    let (turn, (before, after)) = sides.enumerate().find(|(_, (before, after))| before != after)?;
    Some(NewAnswer {
        id: row.id.clone(),
        old_id: old.id_if_other_than(row),
        path: format!("turns[{turn}].reply"),
        old: Some(before),
        new: Some(after),
        look_alikes: LookAlikes::among(&[]),
    })
}

impl NewAnswer {
    pub fn to_text(&self) -> String {
        let show = |side: &Option<Json>| {
            side.as_ref().map_or("nothing".into(), |json| shorten(&untyped_to_string(json), 100))
        };
        let was = self.old_id.as_ref().map(|id| format!(" (was {id})")).unwrap_or_default();
        let change = format!("`{}` was {}, and is {}", self.path, show(&self.old), show(&self.new));
        format!("{}{was}: {}", self.id, self.look_alikes.explain(&change))
    }
}
