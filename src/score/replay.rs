//! Judges a stored episode by playing the model's messages again. Nothing else in a transcript bears on the verdict.

use super::episode::{ModelMessage, Referee};
use super::responses::{Transcript, no_single_reply};
use super::verdict::Judgement;
use crate::delivery::Delivery;
use crate::diagnostic::{Diagnostic, count, shorten};
use crate::release::Row;
use crate::reply::Wanted;

const OTHER_DELIVERY: &str =
    "score it against the release that was run, with the same delivery and steps in a turn";
const OTHER_WORDS: &str = "score it against the release that was run, with the same delivery and wording; \
    if your harness rewords the messages on purpose, store only the assistant's";

pub fn replay(mut referee: Referee, transcript: &Transcript, wanted: Wanted) -> Judgement {
    for message in &transcript.said {
        if referee.is_over() {
            break;
        }
        referee.take_message(&ModelMessage::read(message), wanted);
    }
    referee.judgement()
}

/// Refuses a transcript that was played on another release. Releases of the same scenarios share their ids, so it
/// would otherwise just fail, and the model would be blamed.
pub fn check_fit(deliver: Delivery, row: &Row, transcript: &Transcript) -> Result<(), Diagnostic> {
    if deliver == Delivery::Prompt {
        // Worked examples or second thoughts may be stored beside a reply. An episode never gives all the steps at once.
        let is_whole = |text: &String| text.contains(&row.instruction);
        let is_one_prompt = transcript.asked.iter().chain(&transcript.system).any(is_whole);
        return if is_one_prompt { Ok(()) } else { Err(no_single_reply(&row.id)) };
    }
    let refuse = |problem: String, hint: &str| {
        Err(Diagnostic::new(format!("the episode of `{}` {problem}", shorten(&row.id, 120))).hint(hint))
    };
    let turns = row.turns.as_deref().unwrap_or_default();
    let has_calls = |message| !ModelMessage::read(message).calls.is_empty();
    // A model may make a call though it has no tools. Then the user's messages show that it had none.
    let is_unexplained = transcript.asked.is_empty() && transcript.said.iter().any(has_calls);
    if deliver == Delivery::Turns && (transcript.has_tool_results || is_unexplained) {
        return refuse("uses tools, and this release is delivered as `turns`".into(), OTHER_DELIVERY);
    }
    if !transcript.system.is_empty() && !transcript.system.concat().contains(row.preamble.trim()) {
        return refuse("has a system message without this release's preamble".into(), OTHER_WORDS);
    }
    for (at, asked) in transcript.asked.iter().enumerate() {
        // For a model that takes no system message, a harness puts it before the first turn.
        let asked = asked.trim();
        let alone = asked.strip_prefix(row.preamble.trim()).filter(|_| at == 0).unwrap_or(asked);
        if turns.get(at).is_none_or(|turn| turn.trim() != alone.trim()) {
            return refuse(
                format!("has another user message than this release's in turn {}", at + 1),
                OTHER_WORDS,
            );
        }
    }
    let replies =
        transcript.said.iter().filter(|message| deliver == Delivery::Turns || !has_calls(message)).count();
    if replies > turns.len() {
        let problem =
            format!("has {replies} replies that end a turn, and the row has {}", count(turns.len(), "turn"));
        return refuse(problem, OTHER_DELIVERY);
    }
    if deliver == Delivery::Tools && replies == turns.len() && transcript.said.last().is_some_and(has_calls) {
        return refuse("makes a call after its last turn".into(), OTHER_DELIVERY);
    }
    Ok(())
}
