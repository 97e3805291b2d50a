//! Records as JSONL, or as one JSON array.

use std::path::Path;

use super::{Format, Record, Records, text_of};
use crate::diagnostic::Diagnostic;
use crate::limits::JSON_DEPTH;
use crate::value::{Json, Quoting, parse_json};

/// The bytes of one record, which any thread can parse.
#[derive(Clone, Copy)]
pub struct Unparsed<'a> {
    pub path: &'a Path,
    pub line: u64,
    pub bytes: &'a [u8],
    /// The file goes on after it.
    pub is_whole: bool,
}

impl<'a> Unparsed<'a> {
    pub fn text(self) -> Result<&'a str, Diagnostic> {
        Ok(text_of(self.path, self.line, self.bytes)?.trim_start_matches('\u{feff}'))
    }

    /// As a line of JSONL.
    pub fn parse(self) -> Result<Record, Diagnostic> {
        self.parse_as(&Format::Lines, false)
    }

    fn parse_as(self, format: &Format, reads_nan_as_null: bool) -> Result<Record, Diagnostic> {
        let Unparsed { path, line, is_whole, .. } = self;
        let refuse = |message: &str, hint: &str| Diagnostic::new(message).hint(hint).on_line(path, line);
        // A record holds an answer, which may itself be as deep as the scorer allows.
        let parse = |text: &str| parse_json(text, 2 * JSON_DEPTH - 8);
        let text = self.text()?;
        // If the text does not parse, it is tried again with the flaws that Python can leave in JSON mended.
        let mut parsed = parse(text);
        let is_flawed = parsed.is_err();
        let finite = (is_flawed && reads_nan_as_null).then(|| with_null_for_nan(text));
        let text = finite.as_deref().unwrap_or(text);
        let mended = if is_flawed { without_lone_surrogates(text) } else { None };
        if let Some(changed) = mended.as_deref().or(finite.as_deref()) {
            parsed = parse(changed);
        }
        match parsed {
            Ok(Json::Object(fields)) => Ok(Record { line, fields, had_lone_surrogate: mended.is_some() }),
            Ok(_) => Err(refuse("this record is not a JSON object", "write one `{…}` for each record")),
            Err(error) if error.is_eof() && !is_whole => Err(cut_off(path, line)),
            Err(error) if error.is_eof() => Err(refuse(
                "this record is cut off, or goes on in the next line",
                "JSONL has one whole object on each line; `jq -c` writes that",
            )),
            Err(error) => {
                let rest = text.lines().nth(error.line().saturating_sub(1)).unwrap_or_default();
                let rest = rest.get(error.column().saturating_sub(1)..).unwrap_or_default();
                let hint = match format {
                    _ if rest.starts_with("NaN") || rest.starts_with("Infinity") => {
                        "JSON has no NaN or Infinity; write a missing value as `null`"
                    }
                    _ if rest.starts_with([']', '}']) => "look for a comma with nothing after it",
                    Format::Lines => "JSONL has one whole object on each line",
                    _ => "the array holds one object for each record",
                };
                let problem = error.to_string();
                let problem = problem.split(" at line").next().unwrap_or_default();
                Err(refuse(&format!("this is not valid JSON: {problem}"), hint)
                    .on_line(path, line + error.line().saturating_sub(1) as u64))
            }
        }
    }
}

fn cut_off(path: &Path, line: u64) -> Diagnostic {
    Diagnostic::new("the file is cut off: it ends in the middle of a record")
        .hint("write or copy it again")
        .on_line(path, line)
}

impl Records {
    /// The next line that is not blank, for a file that is known to be JSONL.
    pub fn next_unparsed(&mut self) -> Result<Option<Unparsed<'_>>, Diagnostic> {
        loop {
            let line = self.line;
            let is_whole = self.read_line()?;
            if !self.buffer.trim_ascii().is_empty() {
                let bytes = self.buffer.trim_ascii_end();
                return Ok(Some(Unparsed { path: &self.path, line, bytes, is_whole }));
            }
            if !is_whole {
                return Ok(None);
            }
        }
    }

    pub(super) fn next_line(&mut self) -> Result<Option<Record>, Diagnostic> {
        let reads_nan_as_null = self.reads_nan_as_null;
        self.next_unparsed()?.map(|line| line.parse_as(&Format::Lines, reads_nan_as_null)).transpose()
    }

    pub(super) fn next_element(&mut self, is_first: bool) -> Result<Option<Record>, Diagnostic> {
        match self.skip_space()? {
            None => return Err(cut_off(&self.path, self.line)),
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
        if self.skip_space()?.is_none() {
            return Err(cut_off(&self.path, self.line));
        }
        let line = self.line;
        let mut depth = 0_i64;
        let mut quoting = Quoting::default();
        let is_whole = self.read_until(|bytes| {
            bytes.iter().position(|&byte| {
                quoting.pass(byte.into());
                match byte {
                    b'{' | b'[' if !quoting.in_string => depth += 1,
                    b'}' | b']' if !quoting.in_string => depth -= 1,
                    _ => {}
                }
                depth <= 0 && !quoting.in_string
            })
        })?;
        let element = Unparsed { path: &self.path, line, bytes: &self.buffer, is_whole };
        element.parse_as(&self.format, self.reads_nan_as_null).map(Some)
    }
}

/// Outside strings, `NaN` and the infinities become `null`.
fn with_null_for_nan(json: &str) -> String {
    let mut mended = String::with_capacity(json.len());
    let mut quoting = Quoting::default();
    let mut rest = json;
    while let Some(character) = rest.chars().next() {
        let mut constants = ["NaN", "Infinity", "-Infinity"].into_iter().filter(|_| !quoting.in_string);
        if let Some(after) = constants.find_map(|constant| rest.strip_prefix(constant)) {
            mended.push_str("null");
            rest = after;
            continue;
        }
        quoting.pass(character);
        mended.push(character);
        rest = &rest[character.len_utf8()..];
    }
    mended
}

/// A model may emit half of a surrogate pair, which Python stores and no Rust string can hold.
pub fn without_lone_surrogates(json: &str) -> Option<String> {
    let unit = |at: usize| u16::from_str_radix(json.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok();
    let mut mended = None::<String>;
    let mut at = 0;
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
