//! A `\n` or `\t` that reaches the prompt as two characters.

use crate::check::Say;
use crate::diagnostic::{Diagnostic, Span};
use crate::wording::language::Language;
use crate::wording::prose::{TemplatePieces, folded, mentions_any};

/// A text with one of these explains the escape, and means to show it.
const EXPLAINING: &str = "newline|newlines|new line|line break|line breaks|line feed|tab|tabs|escape|escapes|escaped|\
    backslash|换行|制表|转义|反斜";

/// TeX commands that start as an escape does.
const COMMANDS: [&str; 12] =
    ["times", "text", "textbf", "texttt", "tfrac", "theta", "to", "top", "ne", "neq", "neg", "notin"];

pub fn check<'a>(languages: &'a [&Language], says: &'a [&Say]) -> impl Iterator<Item = Diagnostic> {
    let in_books = languages.iter().copied().flat_map(|language| &language.own.texts).filter_map(|text| {
        let escape = stray_escape(&text.source)?;
        let advice = format!("YAML reads `{escape}` only inside double quotes, and with one backslash");
        Some(warning(escape, &text.node.span(), &advice))
    });
    let in_says = says.iter().flat_map(|say| &say.texts).filter_map(|(_, text)| {
        let escape = stray_escape(&text.text)?;
        Some(warning(escape, &text.span, &format!("write `{escape}`, with one backslash")))
    });
    in_books.chain(in_says)
}

fn warning(escape: &str, span: &Span, advice: &str) -> Diagnostic {
    let meant = if escape == "\\n" { "a line break" } else { "a tab" };
    Diagnostic::at(span, format!("this prints `{escape}` as two characters, and not as {meant}"))
        .hint(format!("{advice}; if the backslash is meant, write `{{{{ '\\{escape}' }}}}`"))
}

fn stray_escape(template: &str) -> Option<&'static str> {
    if !template.contains('\\') {
        return None;
    }
    let pieces = TemplatePieces::of(template);
    if mentions_any(&folded(&pieces.prose()), EXPLAINING) {
        return None;
    }
    pieces.literals.iter().find_map(|literal| {
        literal.match_indices('\\').find_map(|(at, _)| {
            let (before, rest) = literal.split_at(at);
            let escape = ["\\n", "\\t"].into_iter().find(|escape| rest.starts_with(escape))?;
            (!is_meant(before, rest)).then_some(escape)
        })
    })
}

/// Whether the backslash that starts `rest` is quoted, or belongs to TeX or to a path such as `C:\new`.
fn is_meant(before: &str, rest: &str) -> bool {
    let is_quoted = before.ends_with(['"', '`', '\'', '“']) && rest[2..].starts_with(['"', '`', '\'', '”']);
    let command =
        rest[1..].split(|character: char| !character.is_ascii_alphabetic()).next().unwrap_or_default();
    let token = before.rsplit([' ', '"', '`', '(']).next().unwrap_or_default();
    let is_on_a_drive = matches!(token.as_bytes(), [b'C'..=b'H', b':', ..]);
    let is_path = is_on_a_drive && command.len() > 1;
    is_quoted || is_path || COMMANDS.contains(&command)
}
