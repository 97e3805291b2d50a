//! What the writer and the encoders need to know of a release before they get its first row.

use std::collections::BTreeMap;

use super::columns::{columns, sent_column};
use super::loading::Loading;
use super::manifest::{About, Recipe};
use super::reader::Tools;
use crate::check::RoutineId;
use crate::delivery::{Layout, Protocol};
use crate::reply::{Lexicons, Reply};

/// All that is known of a release before its first row.
pub struct Header {
    pub about: About,
    pub format: u64,
    pub options: Recipe,
    pub reply: Reply,
    pub protocol: Protocol,
    /// What `suite.yaml` says, which flags may have changed.
    pub reply_of_suite: Reply,
    pub protocol_of_suite: Protocol,
    pub lexicons: Lexicons,
    pub tools: Tools,
    /// The text of `shots.json`.
    pub shots: Option<String>,
    /// For each language, the layout of a user message, where the preamble goes in a system message.
    pub message_formats: BTreeMap<String, String>,
    pub around_steps: BTreeMap<String, Vec<String>>,
    pub sources: BTreeMap<String, String>,
    /// `NAME@VERSION`, where scenc itself holds the sources.
    pub frozen_name: Option<String>,
    /// The layout of a prompt in each language.
    pub layouts: Vec<Layout>,
    /// The suite's own `LICENSE` file.
    pub license_text: Option<String>,
    /// The functions that scenarios ask; `None` is the whole state.
    pub questions: Vec<Option<RoutineId>>,
    pub has_variants: bool,
    /// Whether the suite has more languages than the release.
    pub omits_languages: bool,
    pub has_csv: bool,
    pub loading: Loading,
}

impl Header {
    pub fn columns(&self) -> impl Iterator<Item = (&'static str, &'static str)> {
        columns(!self.reply.is_json(), self.has_variants, sent_column(self.protocol))
    }
}
