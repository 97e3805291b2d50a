//! Replies in words and in letters: the part that is judged, and what is wrong with one that says no answer.

use std::ops::Range;

use super::extract::{FormatFault, has_reasoning_tag, is_cut_off};
use super::reading::after_thinking;

/// What models put around an answer.
const DECORATIONS: [char; 14] = ['*', '_', '`', '"', '\'', '“', '”', '«', '»', '「', '」', '.', '。', '!'];
/// What ends the opening of a sentence such as "The answer is …".
const LEADS: [&str; 4] = [":", "：", " is ", "答案是"];

/// The last line of the model's final word that is not blank, or `None` if it never stopped thinking.
pub fn final_line(text: &str) -> Option<Range<usize>> {
    let part = after_thinking(text)?;
    let kept = text[part.clone()].trim_end();
    Some(part.start + kept.rfind('\n').map_or(0, |at| at + 1)..part.start + kept.len())
}

pub fn classify(text: &str, finish_reason: Option<&str>) -> FormatFault {
    let text = text.trim();
    if is_cut_off(finish_reason) {
        FormatFault::CutOff
    } else if text.is_empty() {
        FormatFault::Empty
    } else if has_reasoning_tag(text) {
        FormatFault::Reasoning
    } else if text.starts_with("```") || text.ends_with("```") {
        FormatFault::Fence
    } else if text.starts_with(['{', '[']) {
        FormatFault::Json
    } else {
        FormatFault::Prose
    }
}

/// What a lenient reader might take for the answer. No verdict depends on it.
pub fn candidates(text: &str) -> impl Iterator<Item = &str> {
    let text = text.trim_end().trim_end_matches("```");
    let line = final_line(text).map_or("", |line| &text[line]);
    let after_leads = LEADS.iter().filter_map(move |lead| Some(line.rsplit_once(lead)?.1));
    let plain = |part| str::trim_matches(part, |one: char| one.is_whitespace() || DECORATIONS.contains(&one));
    // "(B) the kitchen"
    let letter = |part| str::split_inclusive(part, ')').next();
    std::iter::once(line)
        .chain(after_leads)
        .map(plain)
        .flat_map(move |part| [Some(part), letter(part)])
        .flatten()
}
