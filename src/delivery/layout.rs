//! How a prompt is put together from its preamble, initial state and instruction. The manifest holds this as a Python
//! format string, so that it can be checked with no phrasebook.

use std::borrow::Cow;
use std::fmt;

use crate::diagnostic::{Diagnostic, shorten};
use crate::edition::Edition;
use crate::value::visible::Escapes;

/// The layout of edition 1.
const DEFAULT: &str =
    "{preamble}\n\nInitial state / 初始状态:\n{initial_state}\n\nInstructions / 指令:\n{instruction}";
/// The labels of the initial state and the instruction in edition 2's built-in phrasebooks.
const LATER_LABELS: [[&str; 2]; 7] = [
    ["Initial state:", "Steps:"],
    ["初始状态：", "步骤："],
    ["Initial state 如下：", "要执行的步骤："],
    ["Anfangszustand:", "Schritte:"],
    ["Estado inicial:", "Pasos:"],
    ["初期状態：", "手順："],
    ["Начальное состояние:", "Шаги:"],
];
const SLOTS: [&str; 3] = ["{preamble}", "{initial_state}", "{instruction}"];

/// The initial state's JSON as a prompt shows it: the same value, with no character that a reader would miss.
pub fn state_in_prompt(edition: Edition, json: &str) -> Cow<'_, str> {
    if edition.escapes_blanks_in_state() { Escapes::Invisible } else { Escapes::Ignorable }.apply(json)
}

/// `Display` gives its format string.
#[derive(Clone, Default, PartialEq)]
pub struct Layout {
    /// Each fixed text, with the position in [`SLOTS`] of the value that follows it.
    parts: Vec<(String, usize)>,
    tail: String,
}

impl Layout {
    /// Each stretch of fixed text comes with the position in [`SLOTS`] of any value that follows it.
    pub fn new<'t>(stretches: impl IntoIterator<Item = (&'t str, Option<usize>)>) -> Layout {
        let mut layout = Layout::default();
        for (text, slot) in stretches {
            layout.tail.push_str(text);
            layout.parts.extend(slot.map(|slot| (std::mem::take(&mut layout.tail), slot)));
        }
        layout
    }

    pub fn parse(format: &str) -> Result<Layout, Diagnostic> {
        let mut layout = Layout::default();
        let mut rest = format;
        while let Some(at) = rest.find(['{', '}']) {
            layout.tail.push_str(&rest[..at]);
            rest = &rest[at..];
            if rest.starts_with("{{") || rest.starts_with("}}") {
                layout.tail.push_str(&rest[..1]);
                rest = &rest[2..];
            } else if let Some(slot) = SLOTS.iter().position(|slot| rest.starts_with(slot)) {
                layout.parts.push((std::mem::take(&mut layout.tail), slot));
                rest = &rest[SLOTS[slot].len()..];
            } else {
                let message = format!("the prompt layout has an unknown part at `{}`", shorten(rest, 20));
                return Err(Diagnostic::new(message).hint(format!("it may hold {}", SLOTS.join(", "))));
            }
        }
        layout.tail.push_str(rest);
        Ok(layout)
    }

    pub fn standard() -> Result<Layout, Diagnostic> {
        Layout::parse(DEFAULT)
    }

    /// The built-in layout that a prompt seems to have, for rows that come without a manifest.
    pub fn built_in_for(prompt: &str) -> Result<Layout, Diagnostic> {
        let has_label = |label: &&str| prompt.contains(&format!("\n\n{label}\n"));
        match LATER_LABELS.iter().find(|labels| labels.iter().all(has_label)) {
            Some([state, steps]) => Layout::parse(&format!(
                "{{preamble}}\n\n{state}\n{{initial_state}}\n\n{steps}\n{{instruction}}"
            )),
            None => Layout::standard(),
        }
    }

    pub fn shows_initial_state(&self) -> bool {
        self.parts.iter().any(|(_, slot)| SLOTS[*slot] == "{initial_state}")
    }

    /// The same layout, with `convert` applied to each of its fixed texts.
    pub fn map(&self, convert: impl Fn(&str) -> String) -> Layout {
        let parts = self.parts.iter().map(|(text, slot)| (convert(text), *slot));
        Layout { parts: parts.collect(), tail: convert(&self.tail) }
    }

    /// `values` are the preamble, the initial state and the instruction.
    pub fn write(&self, out: &mut Vec<u8>, values: [&[u8]; 3]) {
        for (text, slot) in &self.parts {
            out.extend_from_slice(text.as_bytes());
            out.extend_from_slice(values[*slot]);
        }
        out.extend_from_slice(self.tail.as_bytes());
    }

    pub fn prompt(&self, values: [&str; 3]) -> String {
        let mut prompt = String::with_capacity(values.iter().map(|value| value.len()).sum::<usize>() + 128);
        prompt.extend(self.parts.iter().flat_map(|(text, slot)| [text, values[*slot]]));
        prompt + &self.tail
    }
}

impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let escaped = self.map(|text| text.replace('{', "{{").replace('}', "}}"));
        f.write_str(&escaped.prompt(SLOTS))
    }
}
