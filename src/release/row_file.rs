//! Reads rows from any file that may hold them, checking each column. It need not be one that scenc wrote.

use std::path::{Path, PathBuf};

use super::columns::{CONSTANT_COLUMNS, as_messages, as_turns};
use super::manifest::Formulas;
use super::row::Row;
use crate::diagnostic::{Diagnostic, suggestion};
use crate::input::records::{Record, Records, plain_name};
use crate::limits::JSON_DEPTH;
use crate::value::{Json, parse_json};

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
            if cell.starts_with('\'') && Formulas::Escape.escapes(cell) {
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

    /// Reads a name, and refuses spaces around it. A spreadsheet may add those, and they would cause a puzzling fault
    /// later.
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

    /// Takes a list, or the JSON text of one. Another tool's file may use the column for something else, so that is
    /// no error.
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
