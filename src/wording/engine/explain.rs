//! Turns the engine's errors into messages that point into the author's template.

use std::ops::Range;

use minijinja::ErrorKind;

use super::inflect::missing_form;
use crate::diagnostic::Diagnostic;
use crate::limits::{RENDERED_BYTES, TEMPLATE_FUEL};
use crate::wording::template_text::TemplateText;

impl TemplateText {
    pub fn too_long(&self) -> Diagnostic {
        let message = format!("this template's text passes the limit of {} MiB", RENDERED_BYTES >> 20);
        Diagnostic::at(&self.span(), message).hint("make it shorter")
    }

    /// `part` is where in this source the engine stopped, if that is known.
    pub(super) fn explain(&self, error: &minijinja::Error, part: Option<Range<usize>>) -> Diagnostic {
        let span = part.map_or_else(|| self.span(), |part| self.span_of(part));
        if let Some(missing) = missing_form(error) {
            return missing.explain(&span);
        }
        let detail =
            error.detail().map_or(error.kind().to_string(), |detail| format!("{}: {detail}", error.kind()));
        let (message, hint) = match (error.kind(), error.detail()) {
            (ErrorKind::OutOfFuel, Some(limit)) => {
                (format!("this template passes {limit}"), "look for a list or text that is multiplied")
            }
            (ErrorKind::OutOfFuel, None) => {
                (format!("this template passes the limit of {TEMPLATE_FUEL} fuel"), "use fewer loops")
            }
            (ErrorKind::WriteFailure, _) => return self.too_long(),
            (ErrorKind::SyntaxError, _) => {
                (format!("template {detail}"), "a value goes in `{{ … }}` and a statement in `{% … %}`")
            }
            (ErrorKind::TemplateNotFound, _) => (
                format!("this template fails: {detail}"),
                "a template can import only a `NAME.jinja` that lies beside the books",
            ),
            (ErrorKind::UndefinedError, _) => (
                format!("this template fails: {detail}"),
                "check the spelling of each name after a dot; if the value can be null or missing, test for that first",
            ),
            _ => (
                format!("this template fails: {detail}"),
                "it must work for every value; limit it with `when`",
            ),
        };
        Diagnostic::at(&span, message).hint(hint)
    }
}
