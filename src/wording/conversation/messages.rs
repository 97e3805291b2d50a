//! Cuts an instruction into user messages. Each step keeps its words, so all that was proved of them still holds.

use std::collections::BTreeSet;

use crate::check::{Contract, Scenario, Step, StepKind};
use crate::delivery::{Delivery, TurnKind, turns};
use crate::wording::joiners::Seam;
use crate::wording::language::{Conversation, Language};
use crate::wording::spacing::is_wide;

/// At the start of a joiner, these marks belong to the text before it. Where a line breaks, the end of a sentence is
/// kept and a pause is dropped.
const SENTENCE_ENDS: [char; 6] = ['.', '!', '?', '。', '！', '？'];
const PAUSES: [char; 5] = [',', ';', '，', '；', '、'];

/// Where the initial state or a step ends in an instruction, and how it met the text before it.
#[derive(Clone, Copy)]
pub struct Cut {
    end: usize,
    seam: Seam,
}

impl Cut {
    /// The cut at the present end of the instruction. Trailing space is not counted, since joining the next step may
    /// take it.
    pub fn after(instruction: &str, previous: Option<&Cut>, seam: Seam) -> Cut {
        let seam = if previous.is_some_and(|cut| cut.end > 0) { seam } else { Seam::Start };
        Cut { end: instruction.trim_end().len(), seam }
    }
}

/// One step's stretch of the instruction.
struct StepText<'a> {
    /// What stands between the step before and this one.
    joiner: &'a str,
    words: &'a str,
}

impl<'a> StepText<'a> {
    /// `text` starts where the step before ends. Joining may have taken spaces from the joiner's ends.
    fn new(text: &'a str, joiner: &str) -> StepText<'a> {
        let words = text.trim_start().strip_prefix(joiner.trim()).unwrap_or(text).trim_start();
        StepText { joiner: &text[..text.len() - words.len()], words }
    }

    /// Where a line breaks here: the part of the joiner that ends the old line, and the part that starts the new one.
    fn broken_joiner(&self) -> (&'a str, &'a str) {
        let start = self.joiner.trim_start_matches(SENTENCE_ENDS);
        (&self.joiner[..self.joiner.len() - start.len()], start.trim_start_matches(PAUSES).trim_start())
    }
}

impl Language {
    /// The user messages, one for each turn. `cuts` has a cut for the initial state and then one for each step.
    /// `state` is the initial state's JSON.
    pub(in crate::wording) fn messages(
        &self,
        contract: &Contract,
        scenario: &Scenario,
        instruction: &str,
        cuts: &[Cut],
        state: &str,
    ) -> Vec<String> {
        let has_tools = self.protocol.deliver == Delivery::Tools;
        let mut messages: Vec<String> = Vec::new();
        let mut message = match cuts.first().filter(|_| !has_tools) {
            Some(initial) => instruction.get(..initial.end).unwrap_or_default().to_string(),
            None => String::new(),
        };
        let mut follows_mark = false;
        for turn in turns(contract, scenario, self.protocol) {
            for at in turn.steps {
                let Some(&[before, cut]) = cuts.get(at..at + 2) else { continue };
                let text = instruction.get(before.end..cut.end).unwrap_or_default();
                let mut piece = StepText::new(text, self.joiners.before(cut.seam));
                if has_tools && at == 0 {
                    piece.joiner = "";
                }
                let mark = self.mark_of(contract, &scenario.steps[at]);
                // A marked step has a line to itself, so that it is plain how far the mark reaches.
                let needs_break = follows_mark || mark.is_some();
                follows_mark = mark.is_some();
                let (end, start) = piece.broken_joiner();
                if message.is_empty() {
                    if let Some(previous) = messages.last_mut() {
                        previous.push_str(end);
                    }
                } else if needs_break {
                    message.extend([end, "\n"]);
                } else {
                    message.extend([piece.joiner, piece.words]);
                    continue;
                }
                if let Some(mark) = mark {
                    message.extend([mark, if mark.ends_with(is_wide) { "" } else { " " }]);
                }
                message.extend([start, piece.words]);
            }
            if turn.kind == TurnKind::Closing {
                message.extend([if message.is_empty() { "" } else { "\n" }, &self.conversation.closing]);
            }
            messages.push(std::mem::take(&mut message));
        }
        if !has_tools {
            self.conversation.surround.add_to(&mut messages, state);
        }
        messages
    }

    /// The mark that stands before a step, if any. In `turns` an event has none of its own, since the model keeps the
    /// state itself.
    fn mark_of(&self, contract: &Contract, step: &Step) -> Option<&str> {
        let marks = &self.conversation;
        match step.kind {
            StepKind::Ask { .. } => Some(&marks.question_mark),
            _ if self.protocol.deliver == Delivery::Tools && step.is_event(contract) => {
                Some(&marks.event_mark)
            }
            // A model never sees the names of operations, so nothing else could tell it which have no result.
            StepKind::Call { .. } if contract.trace.is_some() && !step.gives_result(contract) => {
                Some(&marks.no_result_mark)
            }
            _ => None,
        }
    }

    /// The fixed texts, in any theme, that a user message may have and the instruction lack, or the reverse.
    pub fn texts_around_steps(&self) -> Vec<String> {
        let mut texts = BTreeSet::new();
        for language in self.in_each_theme() {
            let Conversation { closing, question_mark, event_mark, no_result_mark, .. } =
                &language.conversation;
            let joiners =
                [Seam::Step, Seam::Initial, Seam::Question].map(|seam| language.joiners.before(seam));
            texts.extend([closing, question_mark, event_mark, no_result_mark].map(String::as_str));
            texts.extend(joiners);
        }
        texts.into_iter().map(str::trim).filter(|text| !text.is_empty()).map(String::from).collect()
    }

    /// Puts the options of `reply: choice` into the last message, before any text that the layout ends with.
    pub fn add_options(&self, last_message: &mut String, options: &str) {
        let before_layout = last_message.strip_suffix(&self.conversation.surround.after_last);
        last_message.insert_str(before_layout.unwrap_or(last_message).len(), options);
    }
}
