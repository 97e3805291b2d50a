//! Streams records from JSONL, a JSON array, CSV or TSV. The content tells which, not the name.

mod json;
mod table;

use std::io::{self, BufRead, Read};
use std::path::{Path, PathBuf};

use super::encoding::{not_utf8, open_decoded, unreadable};
use crate::diagnostic::Diagnostic;
use crate::limits::RECORD_BYTES;
use crate::value::Json;
pub use json::{Unparsed, without_lone_surrogates};
use table::Table;

pub struct Record {
    pub line: u64,
    /// From a table, every value is a string.
    pub fields: serde_json::Map<String, Json>,
    /// Half of a surrogate pair stood in a string, and is now U+FFFD.
    pub had_lone_surrogate: bool,
}

pub struct Records {
    path: PathBuf,
    input: Box<dyn BufRead + Send>,
    format: Format,
    /// The line on which the next byte stands.
    line: u64,
    buffer: Vec<u8>,
    table: Table,
    is_finished: bool,
    reads_nan_as_null: bool,
}

enum Format {
    Lines,
    Array { is_first: bool },
    Table,
}

/// A column's name as programs write it: `Pair ID ` is `pair_id`.
pub fn plain_name(name: &str) -> String {
    name.split(|character: char| character.is_whitespace() || character == '-')
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join("_")
        .to_lowercase()
}

fn text_of<'a>(path: &Path, line: u64, bytes: &'a [u8]) -> Result<&'a str, Diagnostic> {
    simdutf8::basic::from_utf8(bytes).map_err(|_| not_utf8(bytes).on_line(path, line))
}

impl Records {
    /// A table's header is the first line with a column named `key`.
    pub fn open(path: &Path, key: &str) -> Result<Records, Diagnostic> {
        let mut records = Records {
            path: path.into(),
            input: open_decoded(path)?,
            format: Format::Lines,
            line: 1,
            buffer: Vec::new(),
            table: Table::new(b',', Vec::new()),
            is_finished: false,
            reads_nan_as_null: false,
        };
        records.find_start(key)?;
        Ok(records)
    }

    /// Python's `json` writes a missing value of pandas as `NaN`, which is no JSON.
    pub fn reading_nan_as_null(self) -> Records {
        Records { reads_nan_as_null: true, ..self }
    }

    fn find_start(&mut self, key: &str) -> Result<(), Diagnostic> {
        // A tool that reads a byte-order mark as text writes a second one before it.
        if self.peek()?.is_some() && self.input.fill_buf().unwrap_or_default().starts_with(b"\xef\xbb\xbf") {
            self.input.consume(3);
        }
        // Tabs before a header are empty cells, so what is skipped may have to be put back.
        let mut tabs = 0;
        while let Some(byte @ (b' ' | b'\t' | b'\r' | b'\n')) = self.peek()? {
            match byte {
                b'\t' => tabs += 1,
                b' ' => {}
                _ => tabs = 0,
            }
            self.line += u64::from(byte == b'\n');
            self.input.consume(1);
        }
        match self.peek()? {
            None | Some(b'{') => return Ok(()),
            Some(b'[') => {
                self.input.consume(1);
                if matches!(self.skip_space()?, Some(b'{' | b']') | None) {
                    self.format = Format::Array { is_first: true };
                    return Ok(());
                }
                // It was a title in brackets.
                self.put_back(&b"["[..]);
            }
            Some(_) => {}
        }
        self.put_back(io::BufReader::new(io::repeat(b'\t').take(tabs)));
        self.find_header(key)
    }

    fn put_back(&mut self, bytes: impl BufRead + Send + 'static) {
        let rest = std::mem::replace(&mut self.input, Box::new(io::empty()));
        self.input = Box::new(bytes.chain(rest));
    }

    pub fn is_table(&self) -> bool {
        matches!(self.format, Format::Table)
    }

    fn refuse(&self, line: u64, message: impl Into<String>, hint: impl Into<String>) -> Diagnostic {
        Diagnostic::new(message).hint(hint).on_line(&self.path, line)
    }

    fn unreadable(&self, error: &io::Error) -> Diagnostic {
        unreadable(&self.path, error).on_line(&self.path, self.line)
    }

    fn peek(&mut self) -> Result<Option<u8>, Diagnostic> {
        let first = self.input.fill_buf().map(|bytes| bytes.first().copied());
        first.map_err(|error| self.unreadable(&error))
    }

    fn skip_space(&mut self) -> Result<Option<u8>, Diagnostic> {
        loop {
            match self.peek()? {
                Some(byte @ (b' ' | b'\t' | b'\r' | b'\n')) => self.line += u64::from(byte == b'\n'),
                other => return Ok(other),
            }
            self.input.consume(1);
        }
    }

    /// Moves bytes into the buffer until `end` names the position of the last. False at the end of the file.
    fn read_until(&mut self, mut end: impl FnMut(&[u8]) -> Option<usize>) -> Result<bool, Diagnostic> {
        crate::interrupt::checkpoint();
        self.buffer.clear();
        let start = self.line;
        while self.peek()?.is_some() {
            let bytes = self.input.fill_buf().unwrap_or_default();
            let found = end(bytes);
            let taken = &bytes[..found.map_or(bytes.len(), |last| last + 1)];
            self.line += memchr::memchr_iter(b'\n', taken).count() as u64;
            self.buffer.extend_from_slice(taken);
            let length = taken.len();
            self.input.consume(length);
            if self.buffer.len() > RECORD_BYTES {
                let message = format!("this record passes the limit of {} MiB", RECORD_BYTES >> 20);
                return Err(self.refuse(start, message, "look for a quote or bracket that is never closed"));
            }
            if found.is_some() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// After a record that ended at CR, which alone is a line end of old Macs.
    fn finish_line(&mut self) -> Result<(), Diagnostic> {
        if self.buffer.ends_with(b"\r") {
            self.line += 1;
            if self.peek()? == Some(b'\n') {
                self.input.consume(1);
            }
        }
        Ok(())
    }

    /// False at the end of the file.
    fn read_line(&mut self) -> Result<bool, Diagnostic> {
        let is_whole = self.read_until(|bytes| memchr::memchr2(b'\n', b'\r', bytes))?;
        self.finish_line().map(|()| is_whole)
    }

    fn text(&self, line: u64) -> Result<&str, Diagnostic> {
        text_of(&self.path, line, &self.buffer)
    }

    fn next_record(&mut self) -> Result<Option<Record>, Diagnostic> {
        match self.format {
            Format::Lines => self.next_line(),
            Format::Array { is_first } => self.next_element(is_first),
            Format::Table => self.next_row(),
        }
    }
}

/// After a fault there are no more records, since the position may be in doubt.
impl Iterator for Records {
    type Item = Result<Record, Diagnostic>;

    fn next(&mut self) -> Option<Self::Item> {
        let record = if self.is_finished { None } else { self.next_record().transpose() };
        self.is_finished = !matches!(record, Some(Ok(_)));
        record
    }
}
