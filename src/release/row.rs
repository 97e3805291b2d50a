//! A row, and the reader of files of rows.

use std::path::{Path, PathBuf};

use crate::delivery::Protocol;
use crate::diagnostic::{Diagnostic, suggestion};
use crate::input::records::{Record, Records, plain_name};
use crate::limits::JSON_DEPTH;
use crate::value::{Json, parse_json};

/// Each column with its meaning. Every release has the first ten.
pub const COLUMNS: [(&str, &str); 15] = [
    ("id", "Unique: `pair_id`, a hyphen, and `instruction_language`."),
    ("pair_id", "The scenario. Its rows share a family, an initial state and an answer."),
    ("family", "What the scenario probes."),
    ("instruction_language", "The language of the preamble and the instruction."),
    ("contract_language", "The language of keys and enum values."),
    ("preamble", "The rules, and the form of the answer."),
    ("initial_state", "The state before the first step."),
    ("instruction", "The steps, in words."),
    ("prompt", "The whole text to send, unchanged, as one user message."),
    ("expected_state", "The whole answer, derived by running the steps."),
    ("target", "A reply that passes."),
    ("base_id", "The scenario that this one is a variant of, or else its own `pair_id`."),
    ("transform", "How it came from its base; `identity` for a base."),
    ("turns", "The user's messages, to send one at a time."),
    ("messages", "The messages to send, unchanged, in one request."),
];

const CONSTANT_COLUMNS: usize = 10;

/// Those of a release, in order.
pub(super) fn columns(
    has_targets: bool,
    has_variants: bool,
    sent: Option<&'static str>,
) -> impl Iterator<Item = (&'static str, &'static str)> {
    let is_there = move |(name, _): &(&str, &str)| match *name {
        "target" => has_targets,
        "base_id" | "transform" => has_variants,
        "turns" | "messages" => sent == Some(name),
        _ => true,
    };
    let in_this_delivery = move |(name, meaning)| match (name, sent) {
        ("preamble", Some("turns")) => (name, "The system message: the rules, and the form of each reply."),
        ("prompt", Some(_)) => {
            (name, "The whole task as one text, which identifies it. It is not what is sent.")
        }
        _ => (name, meaning),
    };
    COLUMNS.into_iter().filter(is_there).map(in_this_delivery)
}

/// The column that holds what is sent, unless that is `prompt`.
pub fn sent_column(protocol: Protocol) -> Option<&'static str> {
    (!protocol.is_plain()).then_some(if protocol.deliver.is_conversation() { "turns" } else { "messages" })
}

/// `None` unless it is a list of texts.
pub(super) fn as_turns(json: Json) -> Option<Vec<String>> {
    serde_json::from_value(json).ok()
}

/// `None` unless it is a list of messages, each with a role and a text.
pub(super) fn as_messages(json: Json) -> Option<Json> {
    let is_message = |message: &Json| message["role"].is_string() && message["content"].is_string();
    json.as_array()?.iter().all(is_message).then_some(json)
}

/// One scenario in one language, as a release's JSONL file holds it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Row {
    /// Unique: `pair_id`, a hyphen, and `instruction_language`.
    pub id: String,
    /// The scenario, which its languages share.
    pub pair_id: String,
    /// What the scenario probes.
    pub family: String,
    /// The language of the preamble and the instruction.
    pub instruction_language: String,
    /// The language of keys and enum values.
    pub contract_language: String,
    /// The rules, and the form of the answer.
    pub preamble: String,
    /// The state before the first step.
    pub initial_state: Json,
    /// The steps, in words.
    pub instruction: String,
    /// The whole text to send to a model, unless the row has `turns` or `messages`.
    pub prompt: String,
    /// The whole answer.
    pub expected_state: Json,
    /// Where replies are not JSON: one that passes.
    pub target: Option<String>,
    /// In a release with variants: the base scenario, or this row's own `pair_id`.
    pub base_id: Option<String>,
    /// In a release with variants: the transform, or `identity`.
    pub transform: Option<String>,
    /// In a conversation: the user's messages. The system message is `preamble`.
    pub turns: Option<Vec<String>>,
    /// With a system message or worked examples: all the messages to send in place of `prompt`.
    pub messages: Option<Json>,
}

/// Streams the rows of a JSONL, JSON, CSV or TSV file, each with its line.
pub struct Rows {
    pub(crate) path: PathBuf,
    records: Records,
    /// Changes each cell of a table before it is read.
    unescape: fn(&mut String),
}

/// The named values of one record.
pub struct Cells<'a> {
    path: &'a Path,
    record: Record,
}

impl Rows {
    pub fn open(path: &Path) -> Result<Rows, Diagnostic> {
        Ok(Rows { path: path.into(), records: Records::open(path, "id")?, unescape: |_| {} })
    }

    /// For a CSV file whose formulas were escaped.
    pub fn unescaping(self) -> Rows {
        let unescape = |cell: &mut String| {
            if cell.starts_with('\'') && super::Formulas::Escape.escapes(cell) {
                cell.remove(0);
            }
        };
        Rows { unescape, ..self }
    }

    /// For a reader that needs only some columns.
    pub fn next_cells(&mut self) -> Option<Result<Cells<'_>, Diagnostic>> {
        let record = self.records.next()?;
        Some(record.and_then(|mut record| {
            if record.had_lone_surrogate {
                let problem = Diagnostic::new("this row holds half of a surrogate pair");
                return Err(problem.hint("write the file again as UTF-8").on_line(&self.path, record.line));
            }
            for cell in record.fields.values_mut() {
                if let Json::String(text) = cell {
                    (self.unescape)(text);
                }
            }
            Ok(Cells { path: &self.path, record })
        }))
    }
}

impl Iterator for Rows {
    type Item = Result<(u64, Row), Diagnostic>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(self.next_cells()?.and_then(|mut cells| Ok((cells.line(), cells.row()?))))
    }
}

impl Cells<'_> {
    pub fn line(&self) -> u64 {
        self.record.line
    }

    fn refuse(&self, problem: String, hint: impl Into<String>) -> Diagnostic {
        Diagnostic::new(problem).hint(hint).on_line(self.path, self.record.line)
    }

    fn take(&mut self, name: &str) -> Option<Json> {
        let fields = &mut self.record.fields;
        match fields.get_mut(name) {
            Some(value) => Some(value.take()),
            None => fields.iter_mut().find(|(key, _)| plain_name(key) == name).map(|(_, value)| value.take()),
        }
    }

    fn missing(&self, name: &str) -> Diagnostic {
        let hint = match suggestion(name, self.record.fields.keys().map(String::as_str))
            .strip_prefix("did you mean ")
        {
            Some(near) => format!("is it {near}"),
            None => "a row has the columns that `scenc build` writes".into(),
        };
        self.refuse(format!("this row has no `{name}`"), hint)
    }

    pub fn optional_text(&mut self, name: &str) -> Result<Option<String>, Diagnostic> {
        match self.take(name) {
            None => Ok(None),
            Some(Json::String(text)) => Ok(Some(text)),
            Some(_) => Err(self.refuse(
                format!("`{name}` is not text in this row"),
                "a tool may have read the text `null` as a missing value",
            )),
        }
    }

    pub fn text(&mut self, name: &str) -> Result<String, Diagnostic> {
        self.optional_text(name)?.ok_or_else(|| self.missing(name))
    }

    /// A spreadsheet may pad a cell, which would show as a puzzling fault further on.
    fn name(&mut self, column: &str) -> Result<String, Diagnostic> {
        match self.text(column)? {
            name if name.trim().len() == name.len() => Ok(name),
            _ => {
                Err(self.refuse(format!("`{column}` has a space around it in this row"), "remove the space"))
            }
        }
    }

    /// A state is an object, or the JSON text of one.
    pub fn optional_state(&mut self, name: &str) -> Result<Option<Json>, Diagnostic> {
        let state = match self.take(name) {
            None => return Ok(None),
            Some(Json::String(text)) => parse_json(&text, JSON_DEPTH).ok(),
            other => other,
        };
        let hint = "a state is a JSON object; in a table, its JSON text";
        let state = state.filter(Json::is_object).map(Some);
        state.ok_or_else(|| self.refuse(format!("`{name}` is not a JSON object in this row"), hint))
    }

    fn state(&mut self, name: &str) -> Result<Json, Diagnostic> {
        self.optional_state(name)?.ok_or_else(|| self.missing(name))
    }

    /// A list, or the JSON text of one. A stranger's file may use the name for something else, which is passed over.
    fn list(&mut self, name: &str) -> Option<Json> {
        match self.take(name)? {
            Json::String(text) => parse_json(&text, JSON_DEPTH).ok(),
            other => Some(other),
        }
    }

    pub fn turns(&mut self) -> Option<Vec<String>> {
        self.list("turns").and_then(as_turns)
    }

    fn row(&mut self) -> Result<Row, Diagnostic> {
        // Most rows have just the first ten columns, and need no search for the others.
        let has_more = self.record.fields.len() > CONSTANT_COLUMNS;
        Ok(Row {
            id: self.name("id")?,
            pair_id: self.name("pair_id")?,
            family: self.name("family")?,
            instruction_language: self.name("instruction_language")?,
            contract_language: self.name("contract_language")?,
            preamble: self.text("preamble")?,
            initial_state: self.state("initial_state")?,
            instruction: self.text("instruction")?,
            prompt: self.text("prompt")?,
            expected_state: self.state("expected_state")?,
            target: if has_more { self.optional_text("target")? } else { None },
            base_id: if has_more { self.optional_text("base_id")? } else { None },
            transform: if has_more { self.optional_text("transform")? } else { None },
            turns: if has_more { self.turns() } else { None },
            messages: if has_more { self.list("messages").and_then(as_messages) } else { None },
        })
    }
}

impl Row {
    /// The names of those that it has, in order.
    pub(crate) fn columns(&self) -> impl Iterator<Item = &'static str> + use<> {
        let sent = self.turns.as_ref().map(|_| "turns").or(self.messages.as_ref().map(|_| "messages"));
        columns(self.target.is_some(), self.base_id.is_some(), sent).map(|(name, _)| name)
    }

    /// The first column in which the rows differ.
    pub(crate) fn differing_column(&self, other: &Row) -> Option<&'static str> {
        let same = [
            self.id == other.id,
            self.pair_id == other.pair_id,
            self.family == other.family,
            self.instruction_language == other.instruction_language,
            self.contract_language == other.contract_language,
            self.preamble == other.preamble,
            self.initial_state == other.initial_state,
            self.instruction == other.instruction,
            self.prompt == other.prompt,
            self.expected_state == other.expected_state,
            self.target == other.target,
            self.base_id == other.base_id,
            self.transform == other.transform,
            self.turns == other.turns,
            self.messages == other.messages,
        ];
        same.iter().position(|same| !same).map(|column| COLUMNS[column].0)
    }
}
