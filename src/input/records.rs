//! Streams records from JSONL, a JSON array, CSV or TSV. The content tells which, not the name.

use std::io::{self, BufRead, Cursor, Read};
use std::path::{Path, PathBuf};

use super::encoding::{not_utf8, open_decoded};
use crate::diagnostic::{Diagnostic, listed, shorten};
use crate::limits::{JSON_DEPTH, RECORD_BYTES};
use crate::value::{Json, parse_json};

/// How far down a header is looked for, below titles and blank lines.
const LINES_ABOVE_HEADER: usize = 20;
const DELIMITERS: [u8; 3] = [b',', b'\t', b';'];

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
    splitter: Splitter,
}

enum Format {
    Lines,
    Array { is_first: bool },
    Table { delimiter: u8, header: Vec<String> },
    Finished,
}

/// A column's name as programs write it: `Pair ID ` is `pair_id`.
pub fn plain_name(name: &str) -> String {
    name.split(|character: char| character.is_whitespace() || character == '-')
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join("_")
        .to_lowercase()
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
            splitter: Splitter::new(b','),
        };
        match records.skip_space()? {
            None | Some(b'{') => {}
            Some(b'[') => {
                records.input.consume(1);
                records.format = Format::Array { is_first: true };
                if !matches!(records.skip_space()?, Some(b'{' | b']') | None) {
                    // It was a title in brackets.
                    records.read_line()?;
                    records.find_header(key)?;
                }
            }
            Some(_) => records.find_header(key)?,
        }
        Ok(records)
    }

    pub fn is_table(&self) -> bool {
        matches!(self.format, Format::Table { .. })
    }

    fn refuse(&self, line: u64, message: impl Into<String>, hint: impl Into<String>) -> Diagnostic {
        Diagnostic::new(message).hint(hint).on_line(&self.path, line)
    }

    fn unreadable(&self, error: &io::Error) -> Diagnostic {
        Diagnostic::io("read", &self.path, error).on_line(&self.path, self.line)
    }

    fn peek(&mut self) -> Result<Option<u8>, Diagnostic> {
        let first = self.input.fill_buf().map(|bytes| bytes.first().copied());
        first.map_err(|error| self.unreadable(&error))
    }

    /// Tabs stay at the start of a file, where they may be empty cells.
    fn skip_space(&mut self) -> Result<Option<u8>, Diagnostic> {
        loop {
            match self.peek()? {
                Some(b'\t') if matches!(self.format, Format::Lines) => return Ok(Some(b'\t')),
                Some(byte @ (b' ' | b'\t' | b'\r' | b'\n')) => self.line += u64::from(byte == b'\n'),
                other => return Ok(other),
            }
            self.input.consume(1);
        }
    }

    /// Moves bytes into the buffer until `end` names the position of the last. False at the end of the file.
    fn read_until(&mut self, mut end: impl FnMut(&[u8]) -> Option<usize>) -> Result<bool, Diagnostic> {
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

    fn read_line(&mut self) -> Result<bool, Diagnostic> {
        self.read_until(|bytes| memchr::memchr(b'\n', bytes))
    }

    fn text(&self, line: u64) -> Result<&str, Diagnostic> {
        std::str::from_utf8(&self.buffer).map_err(|_| not_utf8(&self.buffer).on_line(&self.path, line))
    }

    fn find_header(&mut self, key: &str) -> Result<(), Diagnostic> {
        let first_line = self.line;
        let mut first_text = None;
        for _ in 0..LINES_ABOVE_HEADER {
            let line = self.line;
            self.read_until(|bytes| memchr::memchr2(b'\n', b'\r', bytes))?;
            let text = self.text(line)?.trim_end_matches(['\r', '\n']);
            if text.trim_start().starts_with('{') && parse_json(text, JSON_DEPTH).is_ok() {
                let rest = std::mem::replace(&mut self.input, Box::new(io::empty()));
                self.input = Box::new(Cursor::new(std::mem::take(&mut self.buffer)).chain(rest));
                (self.format, self.line) = (Format::Lines, line);
                return match first_text {
                    None => Ok(()),
                    Some(_) => Err(self.refuse(
                        first_line,
                        "this line is not JSON, and the lines after it are",
                        "remove it",
                    )),
                };
            }
            let headers = DELIMITERS.map(|delimiter| (delimiter, Splitter::new(delimiter).cells(text)));
            let named = headers.into_iter().map(|(delimiter, cells)| {
                (delimiter, cells.iter().map(|cell| plain_name(cell)).collect::<Vec<_>>())
            });
            if let Some((delimiter, header)) = named
                .filter(|(_, header)| header.iter().any(|name| name == key))
                .rev()
                .max_by_key(|(_, header)| header.len())
            {
                if let Some((_, name)) = header
                    .iter()
                    .enumerate()
                    .find(|(at, name)| !name.is_empty() && header[..*at].contains(name))
                {
                    return Err(self.refuse(
                        line,
                        format!("two columns are named `{name}`"),
                        "rename or remove one",
                    ));
                }
                (self.format, self.splitter) =
                    (Format::Table { delimiter, header }, Splitter::new(delimiter));
                return Ok(());
            }
            if !text.trim().is_empty() {
                first_text.get_or_insert(shorten(text, 80));
            }
        }
        let hint = format!(
            "expected JSONL, a JSON array, or a table with a header; the file starts with {}",
            listed(first_text)
        );
        Err(self.refuse(first_line, format!("no column is named `{key}`"), hint))
    }

    fn json_record(&self, line: u64, is_whole: bool) -> Result<Record, Diagnostic> {
        // A record holds an answer, which may itself be as deep as the scorer allows.
        let parse = |text: &str| parse_json(text, 2 * JSON_DEPTH - 8);
        let text = self.text(line)?.trim_start_matches('\u{feff}');
        let parsed = parse(text);
        let mended = parsed.is_err().then(|| without_lone_surrogates(text)).flatten();
        match mended.as_deref().map_or(parsed, parse) {
            Ok(Json::Object(fields)) => Ok(Record { line, fields, had_lone_surrogate: mended.is_some() }),
            Ok(_) => {
                Err(self.refuse(line, "this record is not a JSON object", "write one `{…}` for each record"))
            }
            Err(error) if error.is_eof() && !is_whole => Err(self.cut_off(line)),
            Err(error) => {
                let hint = match self.format {
                    Format::Lines => "JSONL has one whole object on each line",
                    _ => "the array holds one object for each record",
                };
                let problem = error.to_string();
                let problem = problem.split(" at line").next().unwrap_or_default();
                Err(self.refuse(
                    line + error.line().saturating_sub(1) as u64,
                    format!("this is not valid JSON: {problem}"),
                    hint,
                ))
            }
        }
    }

    fn cut_off(&self, line: u64) -> Diagnostic {
        self.refuse(line, "the file is cut off: it ends in the middle of a record", "write or copy it again")
    }

    fn next_line(&mut self) -> Result<Option<Record>, Diagnostic> {
        loop {
            let line = self.line;
            let is_whole = self.read_line()?;
            match self.buffer.trim_ascii().is_empty() {
                true if is_whole => {}
                true => return Ok(None),
                false => {
                    self.buffer.truncate(self.buffer.trim_ascii_end().len());
                    return self.json_record(line, is_whole).map(Some);
                }
            }
        }
    }

    fn next_element(&mut self, is_first: bool) -> Result<Option<Record>, Diagnostic> {
        match self.skip_space()? {
            None => return Err(self.cut_off(self.line)),
            Some(b']') => {
                self.input.consume(1);
                return match self.skip_space()? {
                    None => Ok(None),
                    Some(_) => Err(self.refuse(
                        self.line,
                        "there is more after the array",
                        "keep one array in a file",
                    )),
                };
            }
            Some(b',') if !is_first => self.input.consume(1),
            Some(_) if is_first => {}
            Some(_) => {
                return Err(self.refuse(self.line, "expected `,` or `]`", "put a comma between records"));
            }
        }
        self.format = Format::Array { is_first: false };
        self.skip_space()?;
        let (line, mut depth, mut in_string, mut is_escaped) = (self.line, 0_i64, false, false);
        let is_whole = self.read_until(|bytes| {
            bytes.iter().position(|&byte| {
                match byte {
                    _ if is_escaped => is_escaped = false,
                    b'\\' => is_escaped = in_string,
                    b'"' => in_string = !in_string,
                    b'{' | b'[' if !in_string => depth += 1,
                    b'}' | b']' if !in_string => depth -= 1,
                    _ => {}
                }
                depth <= 0 && !in_string
            })
        })?;
        self.json_record(line, is_whole).map(Some)
    }

    /// The csv crate forgives an open quote, so rows are delimited here and only split there.
    fn next_row(&mut self, delimiter: u8) -> Result<Option<(u64, Vec<String>)>, Diagnostic> {
        #[derive(Clone, Copy, PartialEq)]
        enum At {
            CellStart,
            Plain,
            Quoted,
            AfterQuote,
            Stray,
        }
        loop {
            let (line, mut at) = (self.line, At::CellStart);
            let is_whole = self.read_until(|bytes| {
                bytes.iter().position(|&byte| {
                    at = match (at, byte) {
                        (At::Quoted, b'"') => At::AfterQuote,
                        (At::Quoted, _) | (At::CellStart | At::AfterQuote, b'"') => At::Quoted,
                        (_, b'\n' | b'\r') => return true,
                        _ if byte == delimiter => At::CellStart,
                        (At::AfterQuote, _) => At::Stray,
                        _ => At::Plain,
                    };
                    at == At::Stray
                })
            })?;
            let hint = "a quoted cell ends with `\"`, and a quote inside it is written `\"\"`";
            match at {
                At::Quoted => {
                    return Err(self.refuse(
                        line,
                        "a quote in this row is never closed, or the file is cut off",
                        hint,
                    ));
                }
                At::Stray => {
                    return Err(self.refuse(
                        line,
                        "a quote in this row is never closed, or text follows a closing quote",
                        hint,
                    ));
                }
                _ => {}
            }
            let text = std::str::from_utf8(&self.buffer)
                .map_err(|_| not_utf8(&self.buffer).on_line(&self.path, line))?;
            let row = self.splitter.cells(text);
            if row.iter().any(|cell| !cell.trim().is_empty()) {
                return Ok(Some((line, row)));
            }
            if !is_whole {
                return Ok(None);
            }
        }
    }

    fn next_record(&mut self) -> Result<Option<Record>, Diagnostic> {
        let delimiter = match self.format {
            Format::Finished => return Ok(None),
            Format::Lines => return self.next_line(),
            Format::Array { is_first } => return self.next_element(is_first),
            Format::Table { delimiter, .. } => delimiter,
        };
        let (Some((line, row)), Format::Table { header, .. }) = (self.next_row(delimiter)?, &self.format)
        else {
            return Ok(None);
        };
        if row.len() != header.len() {
            let message = format!("this row has {} cells, and the header has {}", row.len(), header.len());
            return Err(self.refuse(
                line,
                message,
                "quote cells that hold the separator or a line break; or the file is cut off",
            ));
        }
        let fields = header.iter().cloned().zip(row.into_iter().map(Json::String)).collect();
        Ok(Some(Record { line, fields, had_lone_surrogate: false }))
    }
}

/// A model may emit half of a surrogate pair, which Python stores and no Rust string can hold.
pub fn without_lone_surrogates(json: &str) -> Option<String> {
    let unit = |at: usize| u16::from_str_radix(json.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok();
    let (mut mended, mut at) = (None::<String>, 0);
    while let Some(found) = json.as_bytes().get(at..).and_then(|rest| memchr::memchr(b'\\', rest)) {
        at += found;
        match (unit(at), unit(at + 6)) {
            (Some(0xd800..=0xdbff), Some(0xdc00..=0xdfff)) => at += 6,
            (Some(0xd800..=0xdfff), _) => {
                mended.get_or_insert_with(|| json.into()).replace_range(at..at + 6, "\\ufffd")
            }
            _ => {}
        }
        at += 2;
    }
    mended
}

/// After a fault that leaves the position in doubt, there are no more records.
impl Iterator for Records {
    type Item = Result<Record, Diagnostic>;

    fn next(&mut self) -> Option<Self::Item> {
        let record = self.next_record().transpose();
        if !matches!(record, Some(Ok(_))) {
            self.format = Format::Finished;
        }
        record
    }
}

/// Splits one row at a time. It is kept, since building a reader costs more than reading a row.
struct Splitter(csv::Reader<Cursor<Vec<u8>>>);

impl Splitter {
    fn new(delimiter: u8) -> Self {
        Splitter(
            csv::ReaderBuilder::new()
                .has_headers(false)
                .flexible(true)
                .delimiter(delimiter)
                .from_reader(Cursor::default()),
        )
    }

    fn cells(&mut self, row: &str) -> Vec<String> {
        row.as_bytes().clone_into(self.0.get_mut().get_mut());
        let mut cells = csv::StringRecord::new();
        let rewound = self.0.seek_raw(io::SeekFrom::Start(0), csv::Position::new());
        match rewound.and_then(|()| self.0.read_record(&mut cells)) {
            Ok(true) => cells.iter().map(str::to_string).collect(),
            _ => Vec::new(),
        }
    }
}
