//! Shares the text of a prompt's layout out among the user messages of a conversation.

use crate::wording::frame::{Frame, INITIAL_STATE, INSTRUCTION};
use crate::wording::marks::{filled, mark};

/// The layout's own text, shared out among the messages of `turns`. The first two have a mark for the state.
#[derive(Default)]
pub struct Surround {
    before_first: String,
    after_first: String,
    pub after_last: String,
}

impl Surround {
    /// `layout` has no preamble. If it has the state after the instruction, that paragraph goes into the first message.
    pub fn new(layout: &Frame) -> Surround {
        let marked = layout.with_marks();
        let (before, after) = marked.split_once(mark(INSTRUCTION)).unwrap_or((&marked, ""));
        let after = after.replace(mark(INSTRUCTION), "");
        let paragraph_end = |at: usize| after[at..].find("\n\n").map_or(after.len(), |length| at + length);
        let (after_first, after_last) =
            after.split_at(after.rfind(mark(INITIAL_STATE)).map_or(0, paragraph_end));
        Surround {
            before_first: before.trim_start().into(),
            after_first: after_first.trim_end().into(),
            after_last: after_last.trim_end().into(),
        }
    }

    pub fn add_to(&self, messages: &mut [String], state: &str) {
        let mut texts = vec![String::new(); INITIAL_STATE + 1];
        texts[INITIAL_STATE] = state.into();
        if let Some(first) = messages.first_mut() {
            first.insert_str(0, &filled(&self.before_first, &texts));
            first.push_str(&filled(&self.after_first, &texts));
        }
        if let Some(last) = messages.last_mut() {
            last.push_str(&self.after_last);
        }
    }
}
