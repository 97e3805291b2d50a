//! Quotes source text in the description of a mutant.

use crate::diagnostic::{Span, shorten};

/// The most characters of source that a description quotes in one piece.
const QUOTED: usize = 60;

/// Says that `old` becomes `new`, and quotes the code around it if there is more.
pub fn becomes(old: &Span, new: &str, around: &Span) -> String {
    let change = format!("{} becomes `{new}`", quote(old));
    if around.range() == old.range() { change } else { format!("{change} in {}", quote(around)) }
}

/// Source text in backticks, on one line, and cut if it is long.
pub fn quote(span: &Span) -> String {
    let start = shorten(span.text(), 4 * QUOTED);
    let text = start.split_whitespace().collect::<Vec<_>>().join(" ");
    format!("`{}`", shorten(&with_brackets_closed(&text), QUOTED))
}

/// Adds the brackets that a span has cut off. That of `(a + b) * c` starts at `a`, and that of `a * (b + c)`
/// ends at `c`.
fn with_brackets_closed(text: &str) -> String {
    let mut open = 0;
    let mut unopened = 0;
    let mut in_string = false;
    let mut characters = text.chars();
    while let Some(character) = characters.next() {
        match character {
            '"' => in_string = !in_string,
            '\\' => _ = characters.next(),
            _ if in_string => {}
            '(' => open += 1,
            ')' if open == 0 => unopened += 1,
            ')' => open -= 1,
            _ => {}
        }
    }
    format!("{}{text}{}", "(".repeat(unopened), ")".repeat(open))
}
