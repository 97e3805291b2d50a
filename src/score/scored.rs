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
    /// In a conversation, before it has heard anything.
    pub referee: Option<&'a Referee>,
    /// Decoding a whole row costs more than judging it, so that is left to whoever needs one.
    pub row: &'a dyn Fn() -> Option<Row>,
}
