//! What is wrong with a text that is no JSON, and what a lenient reader would find in it.
//!
//! This only describes a failure. No verdict depends on it.

use serde::Serialize;

use super::reading::top_level_objects;
use crate::limits::JSON_DEPTH;
use crate::value::{Json, parse_json};

const REASONING_TAGS: [&str; 3] = ["think>", "thinking>", "reasoning>"];
const CODE: [&str; 7] = ["def ", "import ", "from ", "print(", "function ", "const ", "console.log("];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum FormatFault {
    Fence,
    Prose,
    Code,
    Reasoning,
    CutOff,
    Empty,
    Malformed,
    /// The reply is JSON, where words or a letter are asked for.
    Json,
    /// In an episode, more calls than a turn allows.
    EndlessCalls,
    /// A transcript that stops before its episode is over.
    Unfinished,
}

impl FormatFault {
    pub fn describe(self) -> &'static str {
        match self {
            FormatFault::Fence => "a Markdown fence",
            FormatFault::Prose => "prose",
            FormatFault::Code => "code",
            FormatFault::Reasoning => "a reasoning block",
            FormatFault::CutOff => "cut off",
            FormatFault::Empty => "empty",
            FormatFault::Malformed => "malformed JSON",
            FormatFault::Json => "JSON, which is not asked for",
            FormatFault::EndlessCalls => "endless calls",
            FormatFault::Unfinished => "an unfinished episode",
        }
    }
}

pub fn is_cut_off(finish_reason: Option<&str>) -> bool {
    matches!(finish_reason, Some("length" | "max_tokens"))
}

pub fn has_reasoning_tag(text: &str) -> bool {
    REASONING_TAGS.iter().any(|tag| text.contains(&format!("<{tag}")) || text.contains(&format!("</{tag}")))
}

pub fn classify(text: &str, error: &serde_json::Error, finish_reason: Option<&str>) -> FormatFault {
    let text = text.trim();
    let is_json_like = text.trim_start_matches('\u{feff}').starts_with(['{', '[']);
    let is_code = |line: &str| {
        CODE.iter().any(|start| line.trim_start().starts_with(start)) && line.contains(['(', '='])
            || line.starts_with("import ")
    };
    let opens_fence = |line: &str| line.trim_start().starts_with("```") || line.starts_with("~~~");
    let fences_code = |line: &str| {
        opens_fence(line) && ["python", "py", "js", "javascript"].contains(&line.trim().trim_matches('`'))
    };
    if is_cut_off(finish_reason) || (is_json_like && error.is_eof()) {
        FormatFault::CutOff
    } else if text.is_empty() {
        FormatFault::Empty
    } else if !is_json_like && has_reasoning_tag(text) {
        FormatFault::Reasoning
    } else if !is_json_like && text.lines().any(|line| is_code(line) || fences_code(line)) {
        FormatFault::Code
    } else if text.lines().any(opens_fence) {
        FormatFault::Fence
    } else if is_json_like
        && (text.ends_with(['}', ']']) || !error.to_string().starts_with("trailing characters"))
    {
        FormatFault::Malformed
    } else {
        FormatFault::Prose
    }
}

/// The outermost JSON objects that follow any reasoning block.
pub fn candidates(text: &str) -> impl Iterator<Item = Json> {
    let after_reasoning = REASONING_TAGS.iter().filter_map(|tag| text.rfind(&format!("</{tag}"))).max();
    let rest = &text[after_reasoning.unwrap_or(0)..];
    top_level_objects(rest).filter_map(|object| parse_json(&rest[object], JSON_DEPTH).ok())
}
