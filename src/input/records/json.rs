//! Records as JSONL, or as one JSON array.

use super::{Format, Record, Records};
use crate::diagnostic::Diagnostic;
use crate::limits::JSON_DEPTH;
use crate::value::{Json, parse_json};

impl Records {
    fn json_record(&self, line: u64, is_whole: bool) -> Result<Record, Diagnostic> {
        // A record holds an answer, which may itself be as deep as the scorer allows.
        let parse = |text: &str| parse_json(text, 2 * JSON_DEPTH - 8);
        let text = self.text(line)?.trim_start_matches('\u{feff}');
        let parsed = parse(text);
        let finite = (parsed.is_err() && self.reads_nan_as_null).then(|| with_null_for_nan(text));
        let text = finite.as_deref().unwrap_or(text);
        let mended = parsed.is_err().then(|| without_lone_surrogates(text)).flatten();
        match mended.as_deref().or(finite.as_deref()).map_or(parsed, parse) {
            Ok(Json::Object(fields)) => Ok(Record { line, fields, had_lone_surrogate: mended.is_some() }),
            Ok(_) => {
                Err(self.refuse(line, "this record is not a JSON object", "write one `{…}` for each record"))
            }
            Err(error) if error.is_eof() && !is_whole => Err(self.cut_off(line)),
            Err(error) if error.is_eof() => Err(self.refuse(
                line,
                "this record is cut off, or goes on in the next line",
                "JSONL has one whole object on each line; `jq -c` writes that",
            )),
            Err(error) => {
                let rest = text.lines().nth(error.line().saturating_sub(1)).unwrap_or_default();
                let rest = rest.get(error.column().saturating_sub(1)..).unwrap_or_default();
                let hint = match self.format {
                    _ if rest.starts_with("NaN") || rest.starts_with("Infinity") => {
                        "JSON has no NaN or Infinity; write a missing value as `null`"
                    }
                    _ if rest.starts_with([']', '}']) => "look for a comma with nothing after it",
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

    pub(super) fn next_line(&mut self) -> Result<Option<Record>, Diagnostic> {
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

    pub(super) fn next_element(&mut self, is_first: bool) -> Result<Option<Record>, Diagnostic> {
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
        if self.skip_space()?.is_none() {
            return Err(self.cut_off(self.line));
        }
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
}

/// Outside strings, `NaN` and the infinities become `null`.
fn with_null_for_nan(json: &str) -> String {
    let mut mended = String::with_capacity(json.len());
    let (mut in_string, mut is_escaped) = (false, false);
    let mut rest = json;
    while let Some(character) = rest.chars().next() {
        let mut constants = ["NaN", "Infinity", "-Infinity"].into_iter().filter(|_| !in_string);
        if let Some(after) = constants.find_map(|constant| rest.strip_prefix(constant)) {
            mended.push_str("null");
            rest = after;
            continue;
        }
        in_string ^= character == '"' && !is_escaped;
        is_escaped = in_string && character == '\\' && !is_escaped;
        mended.push(character);
        rest = &rest[character.len_utf8()..];
    }
    mended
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
