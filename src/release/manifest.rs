//! `manifest.json`. It holds nothing that depends on the machine, the clock or the compiler.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::names::{MANIFEST, REPLIES, SHOTS, TOOLS};
use crate::delivery::{Delivery, Protocol};
use crate::diagnostic::Diagnostic;
use crate::edition::Edition;
use crate::input::read_source;
use crate::limits::{JSON_DEPTH, SOURCE_BYTES};
use crate::reply::Reply;
use crate::value::{Json, parse_json};

/// The newest layout of a release's files. A release declares the oldest format whose readers handle it rightly.
const NEWEST_FORMAT: u64 = 2;

pub type Object = serde_json::Map<String, Json>;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Manifest {
    pub format_version: u64,
    pub edition: u64,
    #[serde(flatten)]
    pub about: About,
    #[serde(default, skip_serializing_if = "Reply::is_json")]
    pub reply: Reply,
    /// Left out where all that is sent is the row's `prompt`.
    #[serde(flatten, skip_serializing_if = "Protocol::is_plain")]
    pub protocol: Protocol,
    pub options: Recipe,
    pub sources: BTreeMap<String, String>,
    pub counts: Counts,
    pub fields: Object,
    pub prompt_layout: BTreeMap<String, String>,
    /// For each language, the layout of a user message, where the preamble goes in a system message.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub message_layout: BTreeMap<String, String>,
    /// In a conversation, the fixed texts by which a row's `turns` may differ from its `instruction`.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub around_steps: BTreeMap<String, Vec<String>>,
    /// The type of each answer, under the name of the function that is asked, or else under [`WHOLE_STATE`].
    pub answer_types: Object,
    /// In a conversation, the type of one step's result, if any step has one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub result_type: Option<Json>,
    pub files: BTreeMap<String, FileDigest>,
}

/// The key for the answer of a scenario that asks no question. No function can have this name.
pub const WHOLE_STATE: &str = "final-state";

/// What a suite says of itself.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct About {
    pub name: String,
    pub version: String,
    pub title: String,
    pub description: String,
    pub license: String,
    pub credit: String,
    pub split: String,
    pub languages: Vec<String>,
    pub wording: WordingOrigin,
    pub scoring: Scoring,
    pub csv_formulas: Formulas,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct WordingOrigin {
    /// Who or what wrote it, where the suite says.
    pub by: Option<String>,
    pub taken_as_given: bool,
    /// The hash of the file that the wording was taken from, if it was taken as given.
    pub sha256: Option<String>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Scoring {
    pub rule: String,
    pub failed_calls: FailedCalls,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FailedCalls {
    #[default]
    Fail,
    Void,
}

/// What becomes of a CSV cell that a spreadsheet would run.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Formulas {
    #[default]
    Refuse,
    Keep,
    Escape,
}

/// The command that made the release, with the options that shape its content.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(tag = "command", rename_all = "lowercase")]
pub enum Recipe {
    #[default]
    Build,
    Vary {
        transforms: Vec<String>,
        count: u64,
        seed: u64,
    },
    Generate(Generated),
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Generated {
    pub count: u64,
    pub steps: String,
    /// Decimal text, since it may be too large for a JSON reader. None where it is private.
    pub seed: Option<String>,
    pub relevant: usize,
    pub expose: Vec<String>,
    /// `None` if no flag was given, so that the edition decides.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub balance: Option<bool>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub distinct: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub thin: Vec<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub kill_mutants: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub patient: bool,
    /// The SHA-256 of each excluded release's cases.
    pub exclude: Vec<String>,
    pub shard: Option<String>,
    pub csv: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counts {
    pub rows: u64,
    pub pairs: u64,
    /// The number of different problems. In a manifest without `bases`, it counts every scenario that is no variant.
    pub independent_bases: u64,
    /// The scenarios that are no variants. The first release of scenc did not write it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bases: Option<u64>,
    /// Only with tools: the scenarios that an agent can pass by doing nothing.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub idle: Option<u64>,
    /// This and `by_family` count rows, not scenarios.
    pub by_language: BTreeMap<String, u64>,
    pub by_family: BTreeMap<String, u64>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FileDigest {
    pub sha256: String,
    pub bytes: u64,
}

/// Adds to the count under `key`. It allocates a key only the first time.
pub fn tally(counts: &mut BTreeMap<String, u64>, key: &str, amount: u64) {
    match counts.get_mut(key) {
        Some(count) => *count += amount,
        None => drop(counts.insert(key.into(), amount)),
    }
}

impl About {
    fn stem(&self) -> String {
        self.name.replace('-', "_")
    }

    pub fn jsonl_name(&self) -> String {
        format!("{}.jsonl", self.stem())
    }

    pub fn csv_name(&self) -> String {
        format!("{}.csv", self.stem())
    }

    /// The rows with states as JSON text, where a loader needs that and the CSV cannot serve.
    pub fn flat_name(&self) -> String {
        format!("{}.flat.jsonl", self.stem())
    }
}

impl Formulas {
    pub fn is_formula(cell: &str) -> bool {
        cell.starts_with(['=', '+', '-', '@', '\t', '\r'])
    }

    /// Whether the cell gets an apostrophe in front. A formula that already starts with apostrophes gets one more, so
    /// that the escape can be undone.
    pub fn escapes(self, cell: &str) -> bool {
        self == Formulas::Escape && Formulas::is_formula(cell.trim_start_matches('\''))
    }
}

impl Manifest {
    pub fn read(path: &Path) -> Result<Manifest, Diagnostic> {
        let source = read_source(path, SOURCE_BYTES)?;
        let unusable = |problem: String| {
            Diagnostic::new(format!("this is not the manifest of a scenc release: {problem}"))
                .in_file(path)
                .hint(format!("build the release again, or restore its `{MANIFEST}`"))
        };
        let json =
            parse_json(&source.text, 2 * JSON_DEPTH - 8).map_err(|error| unusable(error.to_string()))?;
        for (key, what, known) in
            [("format_version", "format", NEWEST_FORMAT), ("edition", "edition", Edition::NEWEST.number())]
        {
            match json[key].as_u64() {
                Some(found) if found > known => {
                    return Err(newer("release", what, found, known).in_file(path));
                }
                Some(1..) => {}
                _ => return Err(unusable(format!("it has no usable `{key}`"))),
            }
        }
        serde_json::from_value(json).map_err(|error| unusable(error.to_string()))
    }

    /// The files that only some replies and deliveries need.
    pub fn files_of_presentation(&self) -> impl Iterator<Item = &'static str> + use<> {
        let files = [
            (!self.reply.is_json()).then_some(REPLIES),
            (self.protocol.deliver == Delivery::Tools).then_some(TOOLS),
            (self.protocol.shots > 0).then_some(SHOTS),
        ];
        files.into_iter().flatten()
    }

    pub fn has_variants(&self) -> bool {
        self.counts.pairs > self.counts.bases.unwrap_or(self.counts.independent_bases)
    }

    /// Whether each scenario is known to be a problem of its own. The first release of scenc did not look.
    pub fn has_only_distinct_problems(&self) -> bool {
        self.counts.bases.is_some() && self.counts.independent_bases == self.counts.pairs
    }

    pub fn to_text(&self) -> String {
        serde_json::to_string_pretty(self).expect("every key of a manifest is text") + "\n"
    }
}

/// The error for something that a later version of scenc made.
pub fn newer(thing: &str, what: &str, found: u64, known: u64) -> Diagnostic {
    Diagnostic::new(format!(
        "this {thing} is of the newer {what} {found}, and this scenc knows {what} {known}"
    ))
    .hint("upgrade scenc")
}
