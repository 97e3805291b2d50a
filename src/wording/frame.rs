//! Templates that only put finished texts together, as the layout of a prompt and the joiners do.

use minijinja::Value as Jinja;

use super::book::Book;
use super::engine::{Engine, Quoting, Template};
use super::marks::{filled, mark, split};
use super::style::Style;
use crate::check::Contract;
use crate::delivery::Layout;
use crate::diagnostic::{Diagnostic, Error, shorten};
use crate::limits::FRAME_HOLES;

const LAYOUT_NAMES: &[&str] = &["preamble", "initial_state", "instruction"];
/// The positions of the layout's variables in `LAYOUT_NAMES`.
const PREAMBLE: usize = 0;
pub const INITIAL_STATE: usize = 1;
pub const INSTRUCTION: usize = 2;
/// A longer line before the preamble is taken for a sentence, and not for its heading.
const HEADING_CHARACTERS: usize = 24;

/// A template whose variables are all places for finished texts.
#[derive(Default)]
pub struct Frame {
    /// Each stretch of text, with the place that follows it.
    pub parts: Vec<(Box<str>, Option<usize>)>,
    marked: String,
    names: &'static [&'static str],
    /// The template, if it does more with a variable than print it.
    logic: Option<Template>,
}

impl Frame {
    /// Compiles the book's template under `key`. Its variables are `names`, and it must print those in `needed`.
    pub fn new(
        engine: &Engine,
        book: &Book,
        key: &str,
        names: &'static [&'static str],
        needed: &[&str],
    ) -> Result<Frame, Diagnostic> {
        let Some(text) = book.parts.get(key) else { return Ok(Frame::default()) };
        let template = engine.prepare(text, names, Quoting::Always)?;
        let inspected = names.iter().find(|name| template.facts.inspected.contains(**name));
        let marks = names.iter().enumerate().map(|(place, name)| (*name, mark(place).to_string()));
        let marked =
            engine.render(&template, Jinja::from_pairs(marks)).map_err(|problem| match inspected {
                Some(name) => problem.hint(only_printed(name)),
                None => problem,
            })?;
        let parts = split(&marked, names.len()).map(|(text, place)| (text.into(), place)).collect();
        let frame = Frame { parts, marked, names, logic: inspected.map(|_| template) };
        if frame.parts.len() > FRAME_HOLES + 1 {
            let message = format!("`{key}` passes the limit of {FRAME_HOLES} places for its variables");
            return Err(Diagnostic::at(&text.span(), message).hint("use each variable once"));
        }
        match needed.iter().find(|name| !frame.prints(name)) {
            Some(&"initial_state") => {
                Err(Diagnostic::at(&text.span(), "this layout never shows the initial state")
                    .hint("add `{{ initial_state }}`, or word the state under `initial:`"))
            }
            Some(name) => Err(Diagnostic::at(&text.span(), format!("`{key}` leaves out `{name}`"))
                .hint(format!("add `{{{{ {name} }}}}`"))),
            None => Ok(frame),
        }
    }

    /// The layout of a prompt. Whether it must print the preamble is checked later, once the rules have been written.
    pub fn layout(contract: &Contract, engine: &Engine, book: &Book) -> Result<Frame, Diagnostic> {
        let needs_no_json = book.parts.contains_key("initial") || contract.shown.fields().is_empty();
        let needed = if needs_no_json { &LAYOUT_NAMES[2..] } else { &LAYOUT_NAMES[1..] };
        Frame::new(engine, book, "layout", LAYOUT_NAMES, needed)
    }

    /// Takes a variable out, with the white space that parts it from the rest.
    pub fn leave_out(&mut self, name: &str) {
        let is_its_place =
            |(_, place): &(Box<str>, Option<usize>)| place.is_some_and(|at| self.names[at] == name);
        while let Some(at) = self.parts.iter().position(is_its_place) {
            let (before, _) = self.parts.remove(at);
            let (after, next) = &mut self.parts[at];
            let before = if next.is_none() && after.trim().is_empty() { before.trim_end() } else { &before };
            *after = format!("{before}{}", after.trim_start()).into();
        }
    }

    /// The layout for a user message, where the preamble is a system message. A heading such as `Rules:` goes with it.
    pub fn without_preamble(&self) -> Frame {
        let mut frame = Frame { parts: self.parts.clone(), names: self.names, ..Frame::default() };
        for (at, (text, _)) in
            frame.parts.iter_mut().enumerate().filter(|(_, (_, place))| *place == Some(PREAMBLE))
        {
            let line_start =
                text.trim_end().rfind('\n').map(|newline| newline + 1).or((at == 0).then_some(0));
            let is_heading = |start: &usize| {
                let line = text[*start..].trim();
                line.chars().count() <= HEADING_CHARACTERS
                    && (line.ends_with([':', '：']) || line.starts_with('#'))
            };
            if let Some(start) = line_start.filter(is_heading) {
                *text = text[..start].into();
            }
        }
        frame.leave_out("preamble");
        frame
    }

    /// Its text, with a [`mark`] at each place.
    pub fn with_marks(&self) -> String {
        self.parts.iter().flat_map(|(text, place)| text.chars().chain(place.map(mark))).collect()
    }

    pub fn has_logic(&self) -> bool {
        self.logic.is_some()
    }

    pub fn prints(&self, name: &str) -> bool {
        self.parts.iter().any(|(_, place)| place.is_some_and(|place| self.names[place] == name))
    }

    /// For the frame of a whole prompt, once it is final.
    pub fn to_layout(&self) -> Layout {
        Layout::new(self.parts.iter().map(|(text, place)| (&**text, *place)))
    }

    #[inline]
    pub fn write(&self, out: &mut String, style: &Style, mut fill: impl FnMut(&mut String, usize)) {
        for (text, place) in &self.parts {
            style.splice(out, text);
            if let Some(place) = place {
                fill(out, *place);
            }
        }
    }

    /// Refuses logic that would have changed the text, given the values of the variables.
    #[inline]
    pub fn check_logic(
        &self,
        engine: &Engine,
        values: impl FnOnce() -> Vec<Jinja>,
    ) -> Result<(), Diagnostic> {
        let Some(template) = &self.logic else { return Ok(()) };
        let values = values();
        let written = filled(&self.marked, &values.iter().map(Jinja::to_string).collect::<Vec<_>>());
        let meant = engine.render(template, Jinja::from_pairs(self.names.iter().copied().zip(values)))?;
        if written == meant { Ok(()) } else { Err(ignored_logic(template, self.names, &meant, &written)) }
    }
}

/// The text of a joiner that has no variables.
pub fn fixed_text(engine: &Engine, book: &Book, key: &str, errors: &mut Error) -> String {
    errors.keep(Frame::new(engine, book, key, &[], &[])).unwrap_or_default().marked
}

fn only_printed(name: &str) -> String {
    format!("print `{{{{ {name} }}}}` as it is, with no test or filter")
}

/// The error for a template that tests or filters one of `names`, which stand for finished texts. It would give
/// `meant`, where filling in its places gives `written`.
pub fn ignored_logic(template: &Template, names: &[&str], meant: &str, written: &str) -> Diagnostic {
    let name =
        names.iter().find(|name| template.facts.inspected.contains(**name)).copied().unwrap_or_default();
    // Long texts are shown from a little before where they part.
    let same = meant.chars().zip(written.chars()).take_while(|(one, other)| one == other).count();
    let excerpt = |text: &str| shorten(&text.chars().skip(same.saturating_sub(20)).collect::<String>(), 60);
    let hint = format!(
        "it asks for `{}`, and would give `{}`; {}",
        excerpt(meant),
        excerpt(written),
        only_printed(name)
    );
    Diagnostic::at(
        &template.text.span(),
        format!("this template works on `{name}`, which can only be printed"),
    )
    .hint(hint)
}
