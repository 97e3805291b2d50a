//! The counts that a run reports when it ends.

use super::context::ContextWatch;
use super::failure::CallFailure;
use super::play::Usage;
use crate::diagnostic::Error;
use crate::release::Row;

/// What the file holds for the rows that were asked for.
#[derive(Default)]
pub struct RunTally {
    pub total: u64,
    pub answered: u64,
    pub failed: u64,
    /// Of the replies that this run got, those that ended at the token limit.
    pub cut_short: u64,
    /// The calls of this run that the server completed, and the tokens that it counted in them.
    pub requests: u64,
    pub prompt_tokens: u64,
    pub completion_tokens: u64,
    /// How many episodes of this run ended early once the model had failed them, and why the last did.
    pub ended_early: Option<(u64, String)>,
    pub last_failure: Option<CallFailure>,
    pub context: ContextWatch,
    pub stopped_by: Option<Error>,
}

impl RunTally {
    pub(super) fn add(&mut self, row: &Row, usage: &Usage) {
        self.requests += usage.requests.len() as u64;
        self.prompt_tokens = self.prompt_tokens.saturating_add(usage.prompt_tokens.unwrap_or(0));
        self.completion_tokens = self.completion_tokens.saturating_add(usage.completion_tokens.unwrap_or(0));
        self.cut_short += usage.cut_short;
        self.context.observe(row, &usage.requests);
    }
}
