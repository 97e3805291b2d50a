//! Renders the documents that scenc writes around a user's text, which must stay text.

use minijinja::syntax::SyntaxConfig;
use minijinja::{AutoEscape, Environment, UndefinedBehavior};

use crate::diagnostic::Diagnostic;
use crate::value::json;

/// Renders a Jinja template, which can use the filters `quoted`, `prose` and `inline`.
pub fn render(template: &str, context: &impl serde::Serialize) -> Result<String, Diagnostic> {
    let render = || {
        let mut environment = Environment::new();
        let syntax = SyntaxConfig::builder().keep_trailing_newline(true).trim_blocks(true).build()?;
        environment.set_syntax(syntax);
        environment.set_undefined_behavior(UndefinedBehavior::Strict);
        environment.set_auto_escape_callback(|_| AutoEscape::None);
        environment.add_filter("quoted", quoted);
        environment.add_filter("prose", prose);
        environment
            .add_filter("inline", |text: &str| prose(&text.split_whitespace().collect::<Vec<_>>().join(" ")));
        // Git may have given the embedded template Windows line ends, which must not reach the output.
        environment.render_str(&template.replace("\r\n", "\n"), minijinja::value::Serde(context))
    };
    render().map_err(|error| Diagnostic::new(format!("internal error: {error:#}")))
}

/// A string literal that YAML, Python and JSON all read as this text.
pub fn quoted(text: &str) -> String {
    let mut literal = String::new();
    json::write_string(&mut literal, text);
    json::escape_where(&literal, |one| {
        one.is_control() || matches!(one, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
    })
}

/// Markdown in which no HTML runs, and no line opens a fence or looks like front matter.
fn prose(text: &str) -> String {
    let line = |line: &str| {
        let is_block = ["---", "```", "~~~"].iter().any(|mark| line.trim_start().starts_with(mark));
        let line = line.replace('<', "&lt;").replace(|one: char| one.is_control(), " ");
        if is_block { format!("\\{}", line.trim_start()) } else { line }
    };
    text.trim().lines().map(line).collect::<Vec<_>>().join("\n")
}
