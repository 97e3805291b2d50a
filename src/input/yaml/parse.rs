//! Gets a tree from a file as people type it, or says what is wrong with it.

use std::sync::Arc;

use super::reader::read;
use super::{Kind, Node};
use crate::diagnostic::{Diagnostic, Source};
use crate::syntax::punctuation_hint;

const TRIAL_BYTES: usize = 16 << 10;
/// Cutting a file short causes no fault further than this from the cut.
const LOOKAHEAD_BYTES: usize = 4 << 10;
const TAB_WIDTHS: [usize; 3] = [2, 4, 8];

pub fn parse(source: &Arc<Source>) -> Result<Node, Diagnostic> {
    // Text in a `|` block at the end of a file would otherwise depend on the final line end.
    let ended =
        Source::new(&source.path, format!("{}\n", source.text.strip_suffix('\n').unwrap_or(&source.text)));
    parse_exactly(&ended).or_else(|error| parse_with_tabs(&ended).unwrap_or(Err(error)))
}

fn parse_exactly(source: &Arc<Source>) -> Result<Node, Diagnostic> {
    refuse_early(source)?;
    read(source).map_err(|error| explain(source, &error))
}

/// The scanner takes quadratic time over nesting, and scans all before any depth is counted.
/// So a long file is tried a part at a time.
fn refuse_early(source: &Arc<Source>) -> Result<(), Diagnostic> {
    for cut in (TRIAL_BYTES..source.text.len()).step_by(TRIAL_BYTES) {
        let part = Source::new("", &source.text[..source.boundary(cut)]);
        if let Err(error) = read(&part)
            && offset_of(&part, &error) + LOOKAHEAD_BYTES < cut
        {
            return Err(explain(source, &error));
        }
    }
    Ok(())
}

/// YAML forbids tabs as indentation. They are taken where their width makes no difference.
fn parse_with_tabs(source: &Arc<Source>) -> Option<Result<Node, Diagnostic>> {
    let indent = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let lines = || source.text.split_inclusive('\n').map(|line| line.split_at(indent(line)));
    let first = lines().position(|(indent, _)| indent.contains('\t'))?;
    let read_at = |width: usize| {
        let lines = lines().map(|(indent, rest)| indent.replace('\t', &" ".repeat(width)) + rest);
        let spaced = Source::new(&source.path, lines.collect::<String>());
        let line_ends = |text: &str| memchr::memchr_iter(b'\n', text.as_bytes()).collect::<Vec<_>>();
        let shift = Shift { source, ends: line_ends(&source.text), spaced_ends: line_ends(&spaced.text) };
        parse_exactly(&spaced).map(|tree| shift.undo(&tree))
    };
    if lines().all(|(indent, rest)| !indent.contains(' ') || rest.trim().is_empty()) {
        return Some(read_at(TAB_WIDTHS[0]));
    }
    let mut readings = TAB_WIDTHS.into_iter().filter_map(|width| read_at(width).ok());
    let reading = readings.next()?;
    if readings.all(|other| is_same(&reading, &other)) {
        return Some(Ok(reading));
    }
    let at = lines().take(first).map(|(indent, rest)| indent.len() + rest.len()).sum();
    let message = "tabs and spaces are mixed as indentation, and the meaning depends on the width of a tab";
    Some(Err(Diagnostic::at(&source.span(at..at + 1), message).hint("indent with spaces alone")))
}

/// How the text of a file moved when its tabs became spaces. Each place kept its distance from the end of its line.
struct Shift<'s> {
    source: &'s Arc<Source>,
    ends: Vec<usize>,
    spaced_ends: Vec<usize>,
}

impl Shift<'_> {
    fn undo(&self, node: &Node) -> Node {
        let kind = match &node.kind {
            Kind::Text(_) => node.kind.clone(),
            Kind::List(items) => Kind::List(items.iter().map(|item| self.undo(item)).collect()),
            Kind::Map(pairs) => {
                Kind::Map(pairs.iter().map(|(key, value)| (self.undo(key), self.undo(value))).collect())
            }
        };
        let extent = node.extent.range();
        Node { kind, extent: self.source.span(self.original(extent.start)..self.original(extent.end)) }
    }

    fn original(&self, at: usize) -> usize {
        let line = self.spaced_ends.partition_point(|&end| end < at);
        let ends = self.ends.get(line).zip(self.spaced_ends.get(line));
        ends.map_or(self.source.text.len(), |(end, spaced_end)| end.saturating_sub(spaced_end - at))
    }
}

fn is_same(one: &Node, other: &Node) -> bool {
    match (&one.kind, &other.kind) {
        (Kind::Text(one), Kind::Text(other)) => one == other,
        (Kind::List(one), Kind::List(other)) => {
            one.len() == other.len() && one.iter().zip(&**other).all(|(one, other)| is_same(one, other))
        }
        (Kind::Map(one), Kind::Map(other)) => {
            one.len() == other.len()
                && one
                    .iter()
                    .zip(&**other)
                    .all(|(one, other)| is_same(&one.0, &other.0) && is_same(&one.1, &other.1))
        }
        _ => false,
    }
}

fn offset_of(source: &Source, error: &serde_yaml::Error) -> usize {
    // A forbidden character has its place in the message alone.
    let in_message = || error.to_string().rsplit_once(" at position ")?.1.parse().ok();
    let offset = error.location().map(|location| location.index()).filter(|&at| at > 0).or_else(in_message);
    source.boundary(offset.unwrap_or(0))
}

fn explain(source: &Arc<Source>, error: &serde_yaml::Error) -> Diagnostic {
    // serde_yaml tells the kind of an error only in its text.
    let text = error.to_string();
    let at = offset_of(source, error);
    // The parser has a limit of its own, and does not say where it was passed.
    if let Some(alias) = source.text.rfind('*').filter(|_| text.starts_with("repetition limit")) {
        let message = "aliases pass the limit of 100 expansions for each node of the file";
        return Diagnostic::at(&source.span(alias..alias + 1), message).hint("use fewer aliases");
    }
    let problem = text.split(" at line ").next().unwrap_or_default();
    let problem = problem.split(" at position ").next().unwrap_or_default();
    let problem = problem.rsplit_once(": ").map_or(problem, |(_, problem)| problem);
    let line = source.line_around(at);
    let previous = &source.text[source.line_around(source.boundary(line.start.saturating_sub(1)))];
    let span = source.span(at..line.end);
    let line = &source.text[line];
    let hint = match problem {
        _ if problem.contains("limit") => "use fewer aliases, or less nesting".into(),
        _ if problem.contains("control characters") => "remove it, or write it as `\\uXXXX` in quotes".into(),
        _ if problem.contains("more than one document") => "remove the line `---`".into(),
        _ if line.trim_start_matches(' ').starts_with('\t') => "indent with spaces, not tabs".into(),
        _ if line.starts_with("```") => "remove the Markdown fence".into(),
        _ => lookalike_hint(line).or_else(|| lookalike_hint(previous)).unwrap_or(
            "check the indentation, and quote text that starts with `{` or holds `: ` or ` #`".into(),
        ),
    };
    Diagnostic::at(&span, format!("this is not usable YAML: {problem}")).hint(hint)
}

/// A hint for the first full-width mark that stands where YAML's own would.
pub fn lookalike_hint(line: &str) -> Option<String> {
    let at =
        line.find(['：', '，', '、', '“', '”', '【', '】', '［', '］', '｛', '｝', '\u{3000}', '\u{a0}'])?;
    // After `key: ` such a mark is ordinary text, unless it stands in a list.
    let is_in_text = line[..at].contains(": ") && !line[..at].contains('[');
    if is_in_text { None } else { punctuation_hint(&line[at..]) }
}
