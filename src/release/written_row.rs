//! A row as scenc wrote it in a release. Its large columns are decoded only when they are asked for.

use std::borrow::Cow;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::Row;
use crate::limits::JSON_DEPTH;
use crate::value::{Json, parse_json};

/// An error says what is wrong, and its caller says where.
type Decoded<T> = Result<T, String>;

#[derive(Deserialize)]
pub struct WrittenRow<'a> {
    pub id: String,
    #[serde(borrow)]
    pub pair_id: Cow<'a, str>,
    #[serde(borrow)]
    pub family: Cow<'a, str>,
    #[serde(borrow)]
    pub instruction_language: Cow<'a, str>,
    #[serde(borrow)]
    contract_language: Cow<'a, str>,
    preamble: &'a RawValue,
    initial_state: &'a RawValue,
    instruction: &'a RawValue,
    prompt: &'a RawValue,
    expected_state: &'a RawValue,
    base_id: Option<String>,
    transform: Option<String>,
}

impl<'a> WrittenRow<'a> {
    pub fn parse(line: &'a str) -> Decoded<Self> {
        serde_json::from_str(line).map_err(|error| format!("a line is no row: {error}"))
    }

    pub fn initial_state(&self) -> Decoded<Json> {
        state("initial_state", self.initial_state)
    }

    pub fn expected_state(&self) -> Decoded<Json> {
        state("expected_state", self.expected_state)
    }

    pub fn expected_text(&self) -> &'a str {
        self.expected_state.get()
    }

    pub fn prompt(&self) -> Decoded<String> {
        text("prompt", self.prompt)
    }

    pub fn into_row(self) -> Decoded<Row> {
        Ok(Row {
            preamble: text("preamble", self.preamble)?,
            initial_state: self.initial_state()?,
            instruction: text("instruction", self.instruction)?,
            prompt: self.prompt()?,
            expected_state: self.expected_state()?,
            id: self.id,
            pair_id: self.pair_id.into(),
            family: self.family.into(),
            instruction_language: self.instruction_language.into(),
            contract_language: self.contract_language.into(),
            base_id: self.base_id,
            transform: self.transform,
        })
    }
}

fn state(column: &str, written: &RawValue) -> Decoded<Json> {
    let state = parse_json(written.get(), JSON_DEPTH).ok().filter(Json::is_object);
    state.ok_or_else(|| format!("`{column}` is not a JSON object"))
}

fn text(column: &str, written: &RawValue) -> Decoded<String> {
    serde_json::from_str(written.get()).map_err(|_| format!("`{column}` is not text"))
}
