//! A row as scenc wrote it in a release. Its large columns are decoded only when they are asked for.

use super::columns::{COLUMNS, as_messages, as_turns};
use super::row::Row;
use crate::limits::JSON_DEPTH;
use crate::value::{Json, parse_json};

/// An error says what is wrong, and its caller says where.
type Decoded<T> = Result<T, String>;

pub struct WrittenRow<'a> {
    pub id: String,
    pub pair_id: String,
    pub instruction_language: String,
    columns: Columns<'a>,
}

/// The JSON text of each of [`COLUMNS`], or nothing where the row lacks one.
struct Columns<'a>([&'a str; COLUMNS.len()]);

impl<'a> WrittenRow<'a> {
    pub fn parse(line: &'a str) -> Decoded<Self> {
        let columns = Columns::split(line).ok_or("a row is not a JSON object")?;
        Ok(WrittenRow {
            id: columns.text("id")?,
            pair_id: columns.text("pair_id")?,
            instruction_language: columns.text("instruction_language")?,
            columns,
        })
    }

    pub fn family(&self) -> Decoded<String> {
        self.columns.text("family")
    }

    pub fn initial_state(&self) -> Decoded<Json> {
        self.columns.state("initial_state")
    }

    pub fn expected_state(&self) -> Decoded<Json> {
        self.columns.state("expected_state")
    }

    pub fn expected_text(&self) -> &'a str {
        self.columns.written("expected_state")
    }

    pub fn prompt(&self) -> Decoded<String> {
        self.columns.text("prompt")
    }

    pub fn into_row(self) -> Decoded<Row> {
        let columns = &self.columns;
        let optional = |name| (!columns.written(name).is_empty()).then(|| columns.text(name)).transpose();
        Ok(Row {
            family: self.family()?,
            contract_language: columns.text("contract_language")?,
            preamble: columns.text("preamble")?,
            initial_state: self.initial_state()?,
            instruction: columns.text("instruction")?,
            prompt: self.prompt()?,
            expected_state: self.expected_state()?,
            target: optional("target")?,
            base_id: optional("base_id")?,
            transform: optional("transform")?,
            turns: columns.optional_list("turns", as_turns)?,
            messages: columns.optional_list("messages", as_messages)?,
            id: self.id,
            pair_id: self.pair_id,
            instruction_language: self.instruction_language,
        })
    }
}

impl<'a> Columns<'a> {
    /// Finds only where each value ends, which is several times quicker than a parser's skipping.
    fn split(line: &'a str) -> Option<Columns<'a>> {
        let mut columns = Columns([""; COLUMNS.len()]);
        let mut rest = line.trim_ascii_start().strip_prefix('{')?;
        loop {
            let (key, after_key) = rest.split_at(length_up_to(b":", rest.as_bytes())?);
            let (value, after_value) = after_key.split_at(length_up_to(b",}", after_key.as_bytes())?);
            if let Some(at) = position(key.trim_ascii().trim_matches('"')) {
                columns.0[at] = value[1..].trim_ascii();
            }
            match after_value.strip_prefix(',') {
                Some(more) => rest = more,
                None => return (after_value == "}").then_some(columns),
            }
        }
    }

    fn written(&self, name: &str) -> &'a str {
        position(name).map_or("", |at| self.0[at])
    }

    fn text(&self, name: &str) -> Decoded<String> {
        serde_json::from_str(self.written(name)).map_err(|_| format!("`{name}` is missing, or is not text"))
    }

    fn optional_list<T>(&self, name: &str, read: fn(Json) -> Option<T>) -> Decoded<Option<T>> {
        match self.written(name) {
            "" => Ok(None),
            text => (parse_json(text, JSON_DEPTH).ok().and_then(read).map(Some))
                .ok_or_else(|| format!("`{name}` is not a list of messages")),
        }
    }

    fn state(&self, name: &str) -> Decoded<Json> {
        let state = parse_json(self.written(name), JSON_DEPTH).ok().filter(Json::is_object);
        state.ok_or_else(|| format!("`{name}` is missing, or is not a JSON object"))
    }
}

fn position(name: &str) -> Option<usize> {
    COLUMNS.iter().position(|(column, _)| *column == name)
}

/// The number of bytes before the first of `ends` that stands outside all strings and brackets.
fn length_up_to(ends: &[u8], json: &[u8]) -> Option<usize> {
    let mut depth = 0_usize;
    let mut at = 0;
    loop {
        match json.get(at)? {
            byte if depth == 0 && ends.contains(byte) => return Some(at),
            b'"' => at += 1 + closing_quote(&json[at + 1..])?,
            b'{' | b'[' => depth += 1,
            b'}' | b']' => depth = depth.checked_sub(1)?,
            _ => {}
        }
        at += 1;
    }
}

/// The first quote with an even number of backslashes before it.
fn closing_quote(string: &[u8]) -> Option<usize> {
    let backslashes_before = |at: usize| string[..at].iter().rev().take_while(|byte| **byte == b'\\').count();
    memchr::memchr_iter(b'"', string).find(|&at| backslashes_before(at) % 2 == 0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_ends_only_outside_its_strings_and_brackets() {
        let line = r#"{ "x": [{"id": "no"}], "prompt" : "a\\\", \"id\": }\\", "id":"yes", "expected_state": {"a": "}"} }"#;
        let columns = Columns::split(line).unwrap();
        assert_eq!(columns.text("id").unwrap(), "yes");
        assert_eq!(columns.text("prompt").unwrap(), r#"a\", "id": }\"#);
        assert_eq!(columns.written("expected_state"), r#"{"a": "}"}"#);
        assert!((0..line.len()).all(|cut| Columns::split(&line[..cut]).is_none()));
    }
}
