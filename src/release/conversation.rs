//! What a release holds for a conversation: the user messages of each row, the reference solution of each case, and
//! `tools.json`.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::json;

use super::case::add_member;
use super::{Manifest, Release, Row, inside};
use crate::check::{Contract, Scenario};
use crate::delivery::{Call, Delivery, Protocol, TurnKind, is_idle, solve};
use crate::diagnostic::{Diagnostic, Result, shorten};
use crate::input::read_source;
use crate::limits::SOURCE_BYTES;
use crate::reply::Reply;
use crate::value::Json;
use crate::value::json::{untyped_to_string, write_each, write_string};

pub const TOOLS: &str = "tools.json";

/// For each language, the `tools` of a request.
pub type Tools = BTreeMap<String, Vec<Json>>;

/// What goes to a model for one row.
pub enum Sent {
    /// The row's `prompt`, as it is.
    Prompt,
    Turns(Vec<String>),
    Messages(Json),
}

impl Sent {
    /// The column that it adds to a row, as JSON.
    pub fn to_text(&self) -> Option<String> {
        match self {
            Sent::Prompt => None,
            Sent::Turns(turns) => Some(untyped_to_string(&json!(turns))),
            Sent::Messages(messages) => Some(untyped_to_string(messages)),
        }
    }
}

impl Row {
    pub(crate) fn sent(&self) -> Sent {
        match (&self.turns, &self.messages) {
            (Some(turns), _) => Sent::Turns(turns.clone()),
            (_, Some(messages)) => Sent::Messages(messages.clone()),
            _ => Sent::Prompt,
        }
    }

    /// Its `turns` or `messages`, as JSON.
    pub(crate) fn sent_as_text(&self) -> Option<String> {
        self.sent().to_text()
    }
}

impl Release {
    /// There are none unless it is delivered with tools.
    pub(crate) fn tools_of(&self, row: &Row) -> &[Json] {
        self.tools.get(&row.instruction_language).map_or(&[], Vec::as_slice)
    }
}

/// What a conversation adds to a line of `cases.jsonl`.
#[derive(Default)]
pub struct Solution {
    /// As JSON. A single prompt has none.
    pub turns: Option<String>,
    pub is_idle: bool,
}

/// The same, as a line gives it.
pub struct StoredSolution {
    pub turns: Json,
    pub is_idle: bool,
}

impl Solution {
    pub fn of(
        contract: &Contract,
        scenario: &Scenario,
        protocol: Protocol,
        reply: Reply,
    ) -> Result<Solution> {
        if !protocol.deliver.is_conversation() {
            return Ok(Solution::default());
        }
        let has_tools = protocol.deliver == Delivery::Tools;
        let mut turns = String::new();
        write_each(&mut turns, ['[', ']'], solve(contract, scenario, protocol)?, |out, solved| {
            out.push_str(&format!("{{\"steps\": {}, \"reply\": ", solved.turn.steps.len()));
            // Words differ between languages, so each row has that reply as its `target`.
            match reply.is_json() || solved.turn.kind == TurnKind::Steps {
                true => write_string(out, &solved.reply),
                false => out.push_str("null"),
            }
            if has_tools {
                out.push_str(", \"calls\": ");
                write_each(out, ['[', ']'], &solved.calls, write_call);
            }
            out.push('}');
        });
        Ok(Solution {
            turns: Some(turns),
            is_idle: has_tools && is_idle(contract, scenario, protocol.steps_per_turn),
        })
    }

    pub(super) fn add_to(&self, line: &mut String) {
        if let Some(turns) = &self.turns {
            add_member(line, "turns", turns);
        }
        if self.is_idle {
            add_member(line, "idle", "true");
        }
    }
}

fn write_call(out: &mut String, Call { name, arguments, result }: &Call) {
    out.push_str("{\"name\": ");
    write_string(out, name);
    out.extend([", \"arguments\": ", arguments, ", \"result\": ", result, "}"]);
}

impl StoredSolution {
    pub(super) fn take_from(line: &mut Json) -> StoredSolution {
        let turns = line.get_mut("turns").map(Json::take).unwrap_or_default();
        StoredSolution { turns, is_idle: line["idle"] == true }
    }
}

pub(super) fn read_tools(folder: &Path, manifest: &Manifest) -> Result<Tools, Diagnostic> {
    if manifest.protocol.deliver != Delivery::Tools {
        return Ok(Tools::new());
    }
    let path = inside(folder, TOOLS)?;
    let unusable = |problem: String| {
        Diagnostic::new(format!("these are not the tools of the release: {problem}"))
            .in_file(&path)
            .hint("build the release again")
    };
    let text = &read_source(&path, SOURCE_BYTES)?.text;
    let tools: Tools = serde_json::from_str(text).map_err(|error| unusable(error.to_string()))?;
    match manifest.about.languages.iter().find(|language| !tools.contains_key(*language)) {
        Some(language) => Err(unusable(format!("it has none for `{}`", shorten(language, 60)))),
        None => Ok(tools),
    }
}
