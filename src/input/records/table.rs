//! Records as CSV or TSV, below a header that may itself stand below a title.

use std::collections::BTreeSet;
use std::io::{self, Cursor};

use super::{Format, Record, Records, plain_name};
use crate::diagnostic::{Diagnostic, count, listed, shorten};
use crate::limits::{JSON_DEPTH, LINES_ABOVE_HEADER, TABLE_COLUMNS};
use crate::value::{Json, parse_json};

/// If two of these give the same number of columns, the later one is chosen.
const DELIMITERS: [u8; 3] = [b';', b'\t', b','];
const QUOTING: &str = "a quoted cell ends with `\"`, and a quote inside it is written `\"\"`";

pub struct Table {
    delimiter: u8,
    header: Vec<String>,
    /// It is kept, since building a reader costs more than reading a row.
    splitter: csv::Reader<Cursor<Vec<u8>>>,
    /// Whether any row so far has left its last cell empty.
    may_end_empty: bool,
}

impl Table {
    pub fn new(delimiter: u8, header: Vec<String>) -> Table {
        let mut builder = csv::ReaderBuilder::new();
        let splitter =
            builder.has_headers(false).flexible(true).delimiter(delimiter).from_reader(Cursor::default());
        Table { delimiter, header, splitter, may_end_empty: false }
    }

    fn with_header(delimiter: u8, line: &str) -> Option<Table> {
        if memchr::memchr_iter(delimiter, line.as_bytes()).count() >= TABLE_COLUMNS {
            return None;
        }
        let mut table = Table::new(delimiter, Vec::new());
        let name = |cell: &String| plain_name(cell.trim().trim_matches(['"', '\u{feff}']));
        table.header = table.cells(line).iter().map(name).collect();
        Some(table)
    }

    fn cells(&mut self, row: &str) -> Vec<String> {
        // An empty cell goes first, or the reader would drop a byte-order mark that starts a response.
        let bytes = self.splitter.get_mut().get_mut();
        bytes.clear();
        bytes.push(self.delimiter);
        bytes.extend_from_slice(row.as_bytes());
        let mut cells = csv::StringRecord::new();
        let rewound = self.splitter.seek_raw(io::SeekFrom::Start(0), csv::Position::new());
        match rewound.and_then(|()| self.splitter.read_record(&mut cells)) {
            Ok(true) => cells.iter().skip(1).map(str::to_string).collect(),
            _ => Vec::new(),
        }
    }

    /// Some programs write no final line end, so only the last cell can show that a file was cut.
    fn looks_cut(&self, last: &str) -> bool {
        match parse_json(last, JSON_DEPTH) {
            Ok(_) => false,
            Err(_) if last.trim().is_empty() => !self.may_end_empty,
            Err(error) if error.is_eof() && last.trim_start().starts_with(['{', '[']) => true,
            Err(_) => last.matches('{').count() > last.matches('}').count(),
        }
    }
}

/// Where the reader stands in a row.
#[derive(Clone, Copy, PartialEq)]
enum At {
    CellStart,
    Padding,
    Plain,
    Quoted,
    AfterQuote,
    TextAfterQuote,
    QuoteAfterPadding,
}

impl Records {
    pub(super) fn find_header(&mut self, key: &str) -> Result<(), Diagnostic> {
        let first_line = self.line;
        let mut above = Vec::new();
        while above.len() <= LINES_ABOVE_HEADER && self.peek()?.is_some() {
            let line = self.line;
            self.read_line()?;
            let text = self.text(line)?.trim_end_matches(['\r', '\n']);
            let start = text.trim();
            if start == "[" || start.starts_with(['{', '[']) && parse_json(start, JSON_DEPTH).is_ok() {
                return Err(match above.is_empty() {
                    true => self.refuse(line, "this record is not a JSON object", "write one `{…}` for each"),
                    false => {
                        self.refuse(first_line, "this line is not JSON, and later ones are", "remove it")
                    }
                });
            }
            let tables = DELIMITERS.into_iter().filter_map(|delimiter| Table::with_header(delimiter, text));
            let tables = tables.filter(|table| table.header.iter().any(|name| name == key));
            if let Some(table) = tables.max_by_key(|table| table.header.len()) {
                let mut seen = BTreeSet::new();
                if let Some(name) = table.header.iter().find(|name| !name.is_empty() && !seen.insert(*name)) {
                    let message = format!("two columns are named `{}`", shorten(name, 60));
                    return Err(self.refuse(line, message, "rename or remove one"));
                }
                self.format = Format::Table;
                self.table = table;
                return Ok(());
            }
            if text.bytes().any(|byte| !DELIMITERS.contains(&byte) && byte != b' ') {
                above.push(shorten(text, 80));
            }
        }
        let hint = format!(
            "expected JSONL, a JSON array, or a table whose header has at most {TABLE_COLUMNS} columns and \
             {LINES_ABOVE_HEADER} lines above it; the file starts with {}",
            listed([above.first().map_or("", String::as_str)])
        );
        Err(self.refuse(first_line, format!("no column is named `{key}`"), hint))
    }

    /// Reads one row into the buffer, and says whether a line end closed it. The csv crate accepts an unclosed
    /// quote, so it is trusted only to split the row into cells.
    fn read_row(&mut self) -> Result<bool, Diagnostic> {
        let line = self.line;
        let delimiter = self.table.delimiter;
        let mut at = At::CellStart;
        let mut cells = 1;
        let is_whole = self.read_until(|bytes| {
            bytes.iter().position(|&byte| {
                at = match (at, byte) {
                    (At::Quoted, b'"') => At::AfterQuote,
                    (At::Quoted, _) | (At::CellStart | At::AfterQuote, b'"') => At::Quoted,
                    (_, b'\n' | b'\r') => return true,
                    _ if byte == delimiter => {
                        cells += 1;
                        At::CellStart
                    }
                    (At::AfterQuote, _) => At::TextAfterQuote,
                    (At::CellStart | At::Padding, b' ') => At::Padding,
                    (At::Padding, b'"') => At::QuoteAfterPadding,
                    _ => At::Plain,
                };
                matches!(at, At::TextAfterQuote | At::QuoteAfterPadding)
            })
        })?;
        let (message, hint) = match at {
            At::Quoted => ("a quote in this row is never closed, or the file is cut off".into(), QUOTING),
            At::TextAfterQuote => {
                ("a quote in this row is never closed, or text follows a closing quote".into(), QUOTING)
            }
            At::QuoteAfterPadding => (
                "a space stands before a quote in this row, so the quote may be part of the text".into(),
                "put no space after a separator, and quote the whole of a cell that holds one",
            ),
            _ if cells > TABLE_COLUMNS => {
                (format!("this row passes the limit of {TABLE_COLUMNS} columns"), "look for lost line ends")
            }
            _ => return self.finish_line().map(|()| is_whole),
        };
        Err(self.refuse(line, message, hint))
    }

    pub(super) fn next_row(&mut self) -> Result<Option<Record>, Diagnostic> {
        while self.peek()?.is_some() {
            let line = self.line;
            let is_whole = self.read_row()?;
            let text = super::text_of(&self.path, line, &self.buffer)?;
            let row = self.table.cells(text);
            if row.iter().all(|cell| cell.trim().is_empty()) {
                continue;
            }
            let columns = self.table.header.len();
            let last = &row[row.len() - 1];
            if row.len() != columns {
                let message =
                    format!("this row has {}, and the header has {columns}", count(row.len(), "cell"));
                let hint = "quote cells that hold the separator or a line break; or the file is cut off";
                return Err(self.refuse(line, message, hint));
            }
            if !is_whole && self.table.looks_cut(last) {
                let message =
                    "the file may be cut off: its last cell is unfinished, with no line end after it";
                return Err(self.refuse(line, message, "if it is whole, add a line end"));
            }
            self.table.may_end_empty |= last.trim().is_empty();
            let fields = self.table.header.iter().cloned().zip(row.into_iter().map(Json::String)).collect();
            return Ok(Some(Record { line, fields, had_lone_surrogate: false }));
        }
        Ok(None)
    }
}
