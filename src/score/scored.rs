//! One judged response, as scoring hands it to the reports.

use super::episode::Referee;
use super::responses::Response;
use super::verdict::Judgement;
use crate::release::{Case, Row};

/// One response to one row, judged.
pub struct Scored<'a> {
    /// The position of its run among the summaries.
    pub run: usize,
    pub case: &'a Case,
    /// The row's id.
    pub id: &'a str,
    /// A position among the languages that are scored.
    pub language: usize,
    pub response: &'a Response,
    pub judgement: &'a Judgement,
    /// In a conversation, its referee at the start of the episode.
    pub referee: Option<&'a Referee>,
    /// Decodes the row. That costs more than judging it, so it is done only for a caller that needs it.
    pub row: &'a dyn Fn() -> Option<Row>,
}
