//! One of the two things that are compared: a release, or a bare file of rows.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::json;

use crate::diagnostic::Result;
use crate::input::records::Records;
use crate::limits::JSON_DEPTH;
use crate::release::{CASES, Release, Row, Rows};
use crate::value::{Json, parse_json};

pub struct RowSource {
    release: Option<Release>,
    rows: Rows,
    /// The lines of `cases.jsonl`, which are needed only for a conversation.
    cases: Option<Records>,
    /// The `pair_id` of the last row, and the replies of its turns.
    pair_id: String,
    replies: Option<Box<str>>,
}

impl RowSource {
    pub fn open(path: &Path) -> Result<RowSource> {
        let release = (!path.is_file()).then(|| Release::open(path)).transpose()?;
        let rows = release.as_ref().map_or_else(|| Rows::open(path), Release::numbered_rows)?;
        let conversation =
            release.as_ref().filter(|release| release.manifest.protocol.deliver.is_conversation());
        let cases =
            conversation.map(|release| Records::open(&release.path(CASES)?, "pair_id")).transpose()?;
        Ok(RowSource { release, rows, cases, pair_id: String::new(), replies: None })
    }

    /// The next row, and the replies of its turns as JSON where they are known.
    pub fn next_row(&mut self) -> Result<Option<(Row, Option<Box<str>>)>> {
        let Some((_, row)) = self.rows.next().transpose()? else { return Ok(None) };
        if let Some(cases) = self.cases.as_mut().filter(|_| self.pair_id != row.pair_id) {
            let case = cases.next().transpose()?.map(|record| Json::Object(record.fields));
            self.replies =
                case.filter(|case| case["pair_id"] == *row.pair_id).and_then(|case| replies_of(&case));
            self.pair_id.clone_from(&row.pair_id);
        }
        Ok(Some((row, self.replies.clone())))
    }

    /// A line for each setting and each tool that differs. A bare file has neither.
    pub fn changes_of_delivery(&self, new: &RowSource) -> Vec<String> {
        let (Some(old), Some(new)) = (&self.release, &new.release) else { return Vec::new() };
        let [before, after] = [old, new].map(|release| json!(release.manifest.protocol));
        let settings = before.as_object().into_iter().flatten().filter(|(key, value)| after[key] != **value);
        let mut changes: Vec<String> =
            settings.map(|(key, value)| format!("`{key}` was {value}, and is {}", after[key])).collect();
        for (language, before) in &old.tools {
            let Some(after) = new.tools.get(language) else { continue };
            for name in before.iter().chain(after).map(name_of).collect::<BTreeSet<_>>() {
                let change =
                    match [before, after].map(|tools| tools.iter().find(|tool| name_of(tool) == name)) {
                        [None, _] => "is new",
                        [_, None] => "is gone",
                        [one, other] if one != other => "has another description or schema",
                        _ => continue,
                    };
                changes.push(format!("in `{language}`, the tool `{name}` {change}"));
            }
        }
        changes
    }
}

fn name_of(tool: &Json) -> &str {
    tool["function"]["name"].as_str().unwrap_or_default()
}

fn replies_of(case: &Json) -> Option<Box<str>> {
    let reply = |turn: &Json| parse_json(turn["reply"].as_str()?, JSON_DEPTH).ok();
    Some(case["turns"].as_array()?.iter().map(reply).collect::<Json>().to_string().into())
}
