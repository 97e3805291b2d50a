//! A book's joiners: the texts that stand between and around its steps.

use super::book::Book;
use super::engine::Engine;
use super::frame::{Frame, fixed_text};
use super::slot::Slot;
use super::style::Style;
use crate::check::Contract;
use crate::diagnostic::Error;
use crate::value::{Snippet, json};

/// The place of `step` in `line`. The other is `number`.
pub const STEP: usize = 0;
/// The starts of this many numbered lines are made beforehand.
const READY_LINE_STARTS: i64 = 100;

#[derive(Default)]
pub struct Joiners {
    pub line: Frame,
    pub group: Frame,
    pub nested: Frame,
    pub full_stop: String,
    pub between_steps: String,
    /// In place of `between_steps`, after the initial state in words and before the question.
    pub after_initial: String,
    pub before_question: String,
    /// It ends a question, in place of `full_stop`.
    pub question_end: String,
    pub between_rules: String,
    pub between_grouped: String,
    pub nothing: String,
    /// By a step's number, all that stands between it and the step before. See [`Joiners::line_starts`].
    pub line_starts: Vec<Snippet>,
}

/// Where a line meets the text before it.
#[derive(Clone, Copy, PartialEq)]
pub enum Seam {
    /// No text stands before the line.
    Start,
    Step,
    /// After the initial state in words.
    Initial,
    /// Before the question.
    Question,
}

impl Joiners {
    pub fn new(engine: &Engine, book: &Book, errors: &mut Error) -> Joiners {
        let mut frame = |key: &str, names: &'static [&'static str]| {
            errors.keep(Frame::new(engine, book, key, names, &names[..1])).unwrap_or_default()
        };
        let line = frame("line", &["step", "number"]);
        let group = frame("group", &["steps"]);
        let nested = frame("nested", &["step"]);
        let mut text_or = |key: &str, default: &str| {
            fixed_text(engine, book, if book.parts.contains_key(key) { key } else { default }, errors)
        };
        let joiners = Joiners {
            line,
            group,
            nested,
            after_initial: text_or("after_initial", "between_steps"),
            before_question: text_or("before_question", "between_steps"),
            question_end: text_or("question_end", "full_stop"),
            full_stop: fixed_text(engine, book, "full_stop", errors),
            between_steps: fixed_text(engine, book, "between_steps", errors),
            between_rules: fixed_text(engine, book, "between_rules", errors),
            between_grouped: fixed_text(engine, book, "between_grouped", errors),
            nothing: fixed_text(engine, book, "nothing", errors),
            line_starts: Vec::new(),
        };
        Joiners { line_starts: joiners.line_starts(&engine.words.style), ..joiners }
    }

    #[inline]
    pub fn before(&self, seam: Seam) -> &str {
        match seam {
            Seam::Start => "",
            Seam::Step => &self.between_steps,
            Seam::Initial => &self.after_initial,
            Seam::Question => &self.before_question,
        }
    }

    /// What ends a sentence that brings no end of its own.
    pub fn end_of(&self, contract: &Contract, slot: &Slot) -> &str {
        if slot.is_question(contract) { &self.question_end } else { &self.full_stop }
    }

    /// The starts of the first numbered lines, made beforehand for speed. There are none unless each step ends a line,
    /// since joining could otherwise change what came before.
    fn line_starts(&self, style: &Style) -> Vec<Snippet> {
        let [start @ .., (before_step, Some(STEP)), (end, None)] = &self.line.parts[..] else {
            return Vec::new();
        };
        let repeats_step = start.iter().any(|(_, place)| *place == Some(STEP));
        if !end.is_empty() || repeats_step || !self.between_steps.ends_with('\n') {
            return Vec::new();
        }
        let line_start = |number: i64| {
            let mut line = self.between_steps.clone();
            for (text, _) in start {
                style.splice(&mut line, text);
                json::write_int(&mut line, number);
            }
            style.splice(&mut line, before_step);
            Snippet::new(&line)
        };
        (0..READY_LINE_STARTS).map(line_start).collect()
    }
}
