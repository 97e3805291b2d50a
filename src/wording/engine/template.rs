//! A template that has been rewritten with its bounds, and is ready to render.

use std::ops::Range;

use super::facts::Facts;
use crate::diagnostic::Diagnostic;
use crate::wording::template_text::TemplateText;

pub struct Template {
    pub text: TemplateText,
    pub facts: Facts,
    pub(super) name: String,
    /// The source with its bounds, and where each part of that came from.
    pub(super) bounded: String,
    pub(super) origins: Vec<(Range<usize>, Range<usize>)>,
}

impl Template {
    pub(super) fn explain(&self, error: &minijinja::Error) -> Diagnostic {
        let stopped = error.range().filter(|_| error.name() == Some(&self.name));
        // Inner expressions come first.
        let origin = stopped.and_then(|stopped| {
            self.origins.iter().find(|(range, _)| range.start < stopped.end && stopped.end <= range.end)
        });
        self.text.explain(error, origin.map(|(_, origin)| origin.clone()))
    }
}
