//! Turns pest's failures into messages that say what was expected and how to mend it.

use std::sync::Arc;

use pest::error::{ErrorVariant, InputLocation};

use super::Rule;
use super::habits::habit_hint;
use super::scan::{code_bytes, indentation_before, line_around, token_at};
use crate::diagnostic::{Diagnostic, Source, closest, shorten};

const LEADING_WORDS: &[&str] = &[
    "scenario",
    "contract",
    "family",
    "initial",
    "expect",
    "set",
    "correct",
    "add",
    "remove",
    "clear",
    "keep",
    "dont",
    "if",
    "remark",
    "ask",
    "mistake",
    "enum",
    "symbol",
    "instant",
    "quantity",
    "record",
    "state",
    "trace",
    "fn",
    "op",
    "tool",
    "event",
    "actions",
    "action",
    "invariant",
    "generate",
    "pool",
    "let",
    "for",
    "return",
    "require",
    "hidden",
    "given",
    "else",
    "run",
    "theme",
    "options",
];

/// Where the parser stopped in an item, and what it would have taken there.
pub struct Failure {
    pub at: usize,
    expected: Vec<Rule>,
}

impl Failure {
    pub fn new(item: &str, error: pest::error::Error<Rule>) -> Failure {
        let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
        let expected = match error.variant {
            ErrorVariant::ParsingError { positives, .. } => positives,
            ErrorVariant::CustomError { .. } => Vec::new(),
        };
        let mut failure = Failure { at, expected };
        failure.at = failure.end_of_unfinished_line(item).unwrap_or(at);
        failure
    }

    /// A missing bracket or operand is noticed on the next line, and belongs to the last one.
    fn end_of_unfinished_line(&self, item: &str) -> Option<usize> {
        let line_start = self.at - indentation_before(item, self.at)?;
        if self.expected.contains(&Rule::line_end) || is_lookalike(item, self.at) {
            return None;
        }
        let code = code_bytes(&item[..line_start]).filter(|(_, byte)| !byte.is_ascii_whitespace());
        let (last, _) = code.last().filter(|(_, byte)| !b"{,".contains(byte))?;
        memchr::memchr(b'\n', &item.as_bytes()[last..]).map(|end| last + end)
    }

    /// The keywords and the operators in words that the parser would have taken.
    pub fn keywords(&self) -> Vec<String> {
        let words = |&rule: &Rule| match rule {
            Rule::operator => ["and", "or", "has", "lacks"].map(String::from).into(),
            Rule::test => ["has", "lacks"].map(String::from).into(),
            _ => Vec::from_iter(keyword(rule)),
        };
        self.expected.iter().flat_map(words).collect()
    }

    /// `offset` is where `item` starts in `source`.
    pub fn explain(&self, source: &Arc<Source>, offset: usize, item: &str) -> Diagnostic {
        let line = line_around(item, self.at);
        let column = self.at - line.start;
        misspelt_keyword(source, offset + line.start, &item[line.clone()], column)
            .filter(|_| habit_hint(&item[line], column).is_none())
            .unwrap_or_else(|| unexpected(source, offset, item, self.at, &self.expected))
    }
}

fn unexpected(source: &Arc<Source>, offset: usize, item: &str, at: usize, expected: &[Rule]) -> Diagnostic {
    let token = token_at(&item[at..]);
    let span = source.span(offset + at..offset + at + token.len());
    let line = line_around(item, at);
    let found = match token.chars().next() {
        None => "the end of the line".into(),
        Some('"') if !closes_string(&item[at..line.end]) => {
            return Diagnostic::at(&span, "this text has no closing quote")
                .hint("text stays on one line; write a line break as `\\n` and a quote as `\\\"`");
        }
        Some(blank)
            if blank.is_whitespace() || blank.is_control() || matches!(blank, '\u{200b}' | '\u{feff}') =>
        {
            format!("the character U+{:04X}", blank as u32)
        }
        Some(_) => format!("`{}`", shorten(token, 40)),
    };
    let message = match describe_all(expected) {
        Some(expected) => format!("expected {expected}, found {found}"),
        None => format!("did not expect {found}"),
    };
    let keywords: Vec<String> = expected.iter().filter_map(|&rule| keyword(rule)).collect();
    let habit = habit_hint(&item[line.clone()], at - line.start).filter(|_| !is_lookalike(item, at));
    let is_in_open_type = token == "=" && expected.contains(&Rule::close_angle);
    let habit = habit.or(is_in_open_type.then_some("close the type with `>`"));
    let near_keyword =
        || closest(token, keywords.iter().map(String::as_str)).map(|word| format!("did you mean `{word}`?"));
    let hint = habit.map(str::to_string).or_else(|| punctuation_hint(&item[at..])).or_else(near_keyword);
    Diagnostic { hint, ..Diagnostic::at(&span, message) }
}

fn misspelt_keyword(source: &Arc<Source>, line_start: usize, line: &str, at: usize) -> Option<Diagnostic> {
    let indent = line.len() - line.trim_start().len();
    let word = if line[indent..].starts_with("don't") { "don't" } else { token_at(&line[indent..]) };
    let rest = line[indent + word.len()..].trim_start();
    let fails_here = at <= line.len() - rest.len() && at >= indent;
    if !fails_here
        || word.len() < 2
        || LEADING_WORDS.contains(&word)
        || !rest.starts_with(|c: char| c.is_alphanumeric() || c == '{')
    {
        return None;
    }
    let meant = closest(word, LEADING_WORDS.iter().copied())?;
    let span = source.span(line_start + indent..line_start + indent + word.len());
    Some(Diagnostic::at(&span, format!("unknown keyword `{word}`")).hint(format!("did you mean `{meant}`?")))
}

pub fn punctuation_hint(rest: &str) -> Option<String> {
    let first = rest.chars().next()?;
    if let Some(plain) = plain_form(first) {
        let kind = if plain == '"' {
            "a curly or full-width quote"
        } else {
            "full-width or typographic punctuation"
        };
        return Some(match plain {
            ' ' => "this is a full-width or invisible space; type an ordinary one".into(),
            _ => format!("`{first}` is {kind}; type the ASCII `{plain}`"),
        });
    }
    let hint = match first {
        '\'' => "text goes in double quotes",
        '#' => "a comment starts with `//`",
        '&' => "write `and`",
        '|' => "write `or`",
        '!' => "write `not`",
        '=' if !rest.starts_with("==") => "`==` compares; a field of a record takes `:`",
        '-' => "only the names of scenarios, families, rules and mistakes may hold hyphens",
        _ => return None,
    };
    Some(hint.into())
}

fn plain_form(character: char) -> Option<char> {
    match character {
        '“' | '”' | '‘' | '’' | '「' | '」' | '『' | '』' | '„' | '«' | '»' => Some('"'),
        '\u{3000}' | '\u{a0}' | '\u{200b}' | '\u{feff}' => Some(' '),
        '。' => Some('.'),
        '、' => Some(','),
        '【' => Some('['),
        '】' => Some(']'),
        '《' => Some('<'),
        '》' => Some('>'),
        '—' | '–' | '−' => Some('-'),
        '\u{ff01}'..='\u{ff5e}' => char::from_u32(character as u32 - 0xfee0),
        _ => None,
    }
}

fn is_lookalike(item: &str, at: usize) -> bool {
    item[at..].chars().next().and_then(plain_form).is_some()
}

fn describe_all(expected: &[Rule]) -> Option<String> {
    let mut words: Vec<String> = Vec::new();
    let is_value = |rule: Rule| describe(rule).as_deref() == Some("a value");
    let wants_value = expected.iter().any(|&rule| is_value(rule));
    let wants_step = expected.contains(&Rule::step) || expected.contains(&Rule::statement);
    for &rule in expected {
        // What merely could continue a finished value is noise beside what must follow it.
        let continues_value = matches!(
            rule,
            Rule::operator
                | Rule::member
                | Rule::index
                | Rule::dot
                | Rule::each
                | Rule::numeral
                | Rule::phrasing
                | Rule::say
        );
        let starts_value = matches!(rule, Rule::kw_not | Rule::kw_run | Rule::minus | Rule::kw_if);
        let is_noise =
            continues_value || (wants_value && starts_value) || (wants_step && rule == Rule::line_end);
        words.extend(describe(rule).filter(|said| !is_noise && !words.contains(said)));
    }
    let last = words.pop()?;
    Some(if words.is_empty() { last } else { format!("{} or {last}", words.join(", ")) })
}

fn describe(rule: Rule) -> Option<String> {
    use Rule::*;
    let words = match rule {
        item | scenario | contract => "`scenario` or `contract`",
        step | steps | prohibition | edit | branch | remark | ask => "a step",
        statement => "a statement",
        name | slug | call | routine | place | binder | unit | entry | said => "a name",
        path | field | state_field => "a field",
        expr | chain | operand | argument | quantifier | conditional => "a value",
        ty => "a type",
        number | weighted => "a number",
        string => "text in double quotes",
        test => "a test (`==`, `!=`, `<`, `<=`, `>`, `>=`, `has` or `lacks`)",
        line_end | EOI => "the end of the line",
        open_brace | block | braces => "`{`",
        close_brace => "`}`",
        open_paren | params => "`(`",
        close_paren => "`)`",
        close_bracket => "`]`",
        close_angle => "`>`",
        comma => "`,`",
        colon => "`:`",
        equals => "`=`",
        arrow | result => "`->`",
        dots => "`..`",
        enumeration | symbol | instant | quantity | record | state | trace | actions | invariant
        | mistake | generate => "a declaration",
        function => "`fn`",
        operation => "`op`",
        // Few contracts have these, and a longer list helps nobody.
        tool | event => return None,
        drawn_initial => "`initial`",
        drawn_family => "`family`",
        drawn_theme => "`theme`",
        notation => "`as`",
        let_ => "`let`",
        action | pool | family | theme | initial | options | expect => return Some(format!("`{rule:?}`")),
        other => return keyword(other).map(|text| format!("`{text}`")),
    };
    Some(words.into())
}

fn keyword(rule: Rule) -> Option<String> {
    format!("{rule:?}").strip_prefix("kw_").map(str::to_string)
}

fn closes_string(rest: &str) -> bool {
    <super::Grammar as pest::Parser<Rule>>::parse(Rule::string, rest).is_ok()
}
