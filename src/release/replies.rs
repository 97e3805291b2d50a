//! What a release holds for replies in words or letters: the words of each language, and the options of each case.

use super::case::{Case, add_member};
use super::names::REPLIES;
use super::reader::Release;
use super::row::Row;
use crate::check::{Contract, Scenario};
use crate::reply::{OptionFrame, Options, Reply, Wanted};
use crate::value::Json;

/// The key under which a case lists its options, if they were drawn and not fixed by its author.
const DRAWN_OPTIONS: &str = "drawn_options";

/// Adds drawn options to a whole line of `cases.jsonl`.
pub(super) fn add_options(line: &mut String, contract: &Contract, scenario: &Scenario, options: &Options) {
    if options.is_drawn {
        add_member(line, DRAWN_OPTIONS, &options.to_json(contract, scenario));
    }
}

impl Release {
    /// The options that the rows of a case show. `line` is the case's line.
    pub(super) fn options_of(&self, case: &Case, line: &Json) -> Result<Option<Options>, String> {
        if self.manifest.reply != Reply::Choice {
            return Ok(None);
        }
        let drawn = || match line[DRAWN_OPTIONS].as_array() {
            Some(listed) => Options::from_json(&self.contract, &case.scenario, listed),
            None => Err(format!("it has neither `options` nor `{DRAWN_OPTIONS}`")),
        };
        Options::fixed(&case.scenario).map_or_else(drawn, Ok).map(Some)
    }

    /// What a reply to a scenario's row in this language is held against.
    pub(crate) fn wanted<'a>(
        &'a self,
        scenario: &Scenario,
        options: Option<&'a Options>,
        language: &str,
    ) -> Result<Wanted<'a>, String> {
        let form = || self.lexicons.get(language)?.text_form(&self.contract, scenario);
        match self.manifest.reply {
            Reply::Json => Ok(Wanted::Json),
            Reply::Text => form().map(Wanted::Text).ok_or(format!("`{REPLIES}` has no words for its answer")),
            Reply::Choice => options.map(Wanted::Choice).ok_or("it has no options".into()),
        }
    }

    /// The row's instruction up to where it shows these options.
    pub(crate) fn without_options<'r>(&self, row: &'r Row, options: Option<&Options>) -> &'r str {
        let frame = self.option_frame(&row.instruction_language).zip(options);
        let split = frame.and_then(|(frame, options)| frame.split(&row.instruction, options.answers.len()));
        split.map_or(&row.instruction, |(story, _)| story)
    }

    pub(crate) fn option_frame(&self, language: &str) -> Option<&OptionFrame> {
        self.lexicons.get(language)?.options.as_ref()
    }
}
