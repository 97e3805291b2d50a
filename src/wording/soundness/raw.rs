//! Finds a text that a template prints without its quotes, where it could pass for more than a value.

use crate::value::visible::quoted;

/// Says what `text` shows raw of `value`, if anything. `step_break` is what stands between two steps. `render_with`
/// gives the text again with another value for this one.
pub fn raw_print(
    value: &str,
    text: &str,
    step_break: &str,
    prints_lines: bool,
    render_with: &dyn Fn(&str) -> Option<String>,
) -> Option<&'static str> {
    let printed = quoted(value);
    if printed.len() > value.len() + 2 {
        let is_escaped = |character: char| !printed.contains(character);
        let count = |text: &str| text.chars().filter(|&one| value.contains(one) && is_escaped(one)).count();
        if count(text) > 0 {
            // The template may have line breaks of its own, and `raw_lines` is there to let it add some.
            let is_raw = match render_with(&value.replace(is_escaped, "q")).filter(|_| !prints_lines) {
                Some(tamed) => count(text) > count(&tamed),
                None => text.contains(value),
            };
            if is_raw {
                return Some("its line breaks or invisible characters");
            }
        }
        if !text.contains(&printed) && text.contains(&format!("\"{value}\"")) {
            return Some("its quotes or backslashes");
        }
    }
    let holds_break = !step_break.trim_matches(' ').is_empty() && value.contains(step_break);
    (holds_break && !prints_lines && text.contains(value) && !text.contains(&printed))
        .then_some("what stands between two steps")
}
