//! Goes on after a syntax error.
//!
//! pest stops at the first error. So the declaration, statement or step that holds it is overwritten with spaces,
//! which moves no other text, and the item is parsed again.

use std::ops::Range;
use std::sync::Arc;

use pest::Parser;

use super::errors::Failure;
use super::node::{Parsed, Syntax};
use super::scan::{code_bytes, indentation_before, line_around, next_code, open_braces, token_at};
use super::{Grammar, Rule};
use crate::diagnostic::{Diagnostic, Error, Place, Source, Span};

/// Each retry parses the item again, so the text that one item may be retried over is bounded.
const RETRY_BYTES: usize = 4 << 20;

/// Reports each syntax error in this range of the file, and builds what is left without them.
pub fn parse_item<T>(
    source: &Arc<Source>,
    range: Range<usize>,
    mut build: impl FnMut(&Syntax, &[Span]) -> Parsed<T>,
    errors: &mut Error,
) -> Option<T> {
    let mut item = Item { source, offset: range.start, text: source.text[range].into(), gaps: Vec::new() };
    for _ in 0..=RETRY_BYTES / item.text.len().max(1) {
        let (problem, mend) = match Grammar::parse(Rule::item, &item.text) {
            Ok(mut pairs) => {
                let root = Syntax::new(pairs.next()?, source, item.offset);
                match root.children().take().and_then(|node| build(&node, &item.gaps)) {
                    Ok(built) => return Some(built),
                    Err(problem) => item.with_mend(problem),
                }
            }
            Err(error) => item.diagnose(Failure::new(&item.text, error)),
        };
        errors.push(problem);
        item.apply(mend.filter(|_| !errors.is_full())?);
    }
    None
}

/// A scenario or contract, without the faulty parts that have been found so far.
struct Item<'s> {
    source: &'s Arc<Source>,
    /// Where it starts in its file.
    offset: usize,
    text: String,
    gaps: Vec<Span>,
}

enum Mend {
    LeaveOut(Range<usize>),
    CloseItem,
}

impl Item<'_> {
    fn span(&self, range: Range<usize>) -> Span {
        self.source.span(self.offset + range.start..self.offset + range.end)
    }

    fn apply(&mut self, mend: Mend) {
        match mend {
            Mend::LeaveOut(range) => {
                self.text = blanked(&self.text, range.clone());
                self.gaps.push(self.span(range));
            }
            Mend::CloseItem => {
                self.gaps.push(self.span(self.text.len()..self.text.len()));
                self.text += "\n}";
            }
        }
    }

    /// Finds the part to leave out for a fault that the grammar lets through, such as a wrong escape in a text.
    fn with_mend(&self, problem: Diagnostic) -> (Diagnostic, Option<Mend>) {
        let Place::Span(span) = &problem.place else { return (problem, None) };
        let at = span.range().start - self.offset;
        (problem, faulty_part(&self.text, at, at).map(Mend::LeaveOut))
    }

    fn diagnose(&self, failure: Failure) -> (Diagnostic, Option<Mend>) {
        if let Some(unmatched) = self.unmatched_brace(failure.at) {
            return unmatched;
        }
        if let Some(unfinished) = self.unfinished_line(failure.at) {
            return unfinished;
        }
        let problem = failure.explain(self.source, self.offset, &self.text);
        (problem, faulty_part(&self.text, failure.at, failure.at).map(Mend::LeaveOut))
    }

    /// Looks for a missing or extra brace, which makes the parser fail long after the brace itself.
    fn unmatched_brace(&self, stopped_at: usize) -> Option<(Diagnostic, Option<Mend>)> {
        let text = &self.text;
        let noticed_at = next_code(text, stopped_at).unwrap_or(text.len());
        match open_braces(text) {
            0 => None,
            ..0 => {
                let brace = stray_brace(text, noticed_at)?;
                let problem = Diagnostic::at(&self.span(brace..brace + 1), "this `}` closes nothing");
                Some((
                    problem.hint("remove it, or add the missing `{`"),
                    Some(Mend::LeaveOut(brace..brace + 1)),
                ))
            }
            1.. => {
                let brace = unclosed_brace(text, noticed_at)?;
                let line = line_around(text, brace);
                let start = line.end - text[line].trim_start().len();
                let problem = Diagnostic::at(&self.span(start..brace + 1), "this `{` is never closed");
                let mend = match code_bytes(text).find(|(_, byte)| *byte == b'{') {
                    Some((first, _)) if first == brace => Some(Mend::CloseItem),
                    _ => faulty_part(text, brace, brace).map(Mend::LeaveOut),
                };
                Some((problem.hint("add the missing `}`"), mend))
            }
        }
    }

    /// After a line such as `let x =`, the parser takes the next line for the value, and fails somewhere in it.
    fn unfinished_line(&self, stopped_at: usize) -> Option<(Diagnostic, Option<Mend>)> {
        let part = faulty_part(&self.text, stopped_at, 0).filter(|part| part.end < stopped_at)?;
        let without_it = blanked(&self.text, part.clone());
        if failure_in(&without_it).is_some_and(|next| next.at <= stopped_at) {
            return None;
        }
        let cut_off = &self.text[..part.end];
        Some((failure_in(cut_off)?.explain(self.source, self.offset, cut_off), Some(Mend::LeaveOut(part))))
    }
}

fn failure_in(item: &str) -> Option<Failure> {
    Grammar::parse(Rule::item, item).err().map(|error| Failure::new(item, error))
}

fn blanked(text: &str, range: Range<usize>) -> String {
    let blanks: String =
        text[range.clone()].bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }).collect();
    [&text[..range.start], &blanks, &text[range.end..]].concat()
}

/// The innermost declaration, statement or step that has a fault at `fault`. It goes at least as far as `reach`.
fn faulty_part(item: &str, fault: usize, reach: usize) -> Option<Range<usize>> {
    let sound = Grammar::parse(Rule::sound_start, &item[..fault]).ok()?.next()?.as_span().end();
    let start = next_code(item, sound)?;
    let end = end_of_part(item, start, reach);
    (start < end).then_some(start..end)
}

/// Where the faulty part that begins at `start` ends. Its brackets may be the fault, so indentation counts for more.
fn end_of_part(item: &str, start: usize, reach: usize) -> usize {
    let line = line_around(item, start);
    let indent = line.len() - item[line].trim_start().len();
    let mut spare_braces = -open_braces(item);
    let mut open: Vec<u8> = Vec::new();
    let mut end = start;
    for (at, byte) in code_bytes(&item[start..]).map(|(at, byte)| (start + at, byte)) {
        match byte {
            b'\n' if end == start || item[end..at].bytes().any(|byte| !byte.is_ascii_whitespace()) => {
                end = at;
                let Some(next) = next_code(item, at) else { return at };
                let next_indent = indentation_before(item, next).unwrap_or(0);
                let belongs = match token_at(&item[next..]) {
                    _ if next_indent > indent => true,
                    _ if next_indent < indent => false,
                    "}" => open.contains(&b'{') || spare_braces > 0,
                    ")" | "]" | "{" | "else" => true,
                    // Where nothing is indented, only the brackets can tell.
                    _ => indent == 0 && open.contains(&b'{'),
                };
                if !belongs && at >= reach {
                    return at;
                }
            }
            b';' if open.is_empty() && at >= reach => return at + 1,
            b'{' | b'(' | b'[' => open.push(byte),
            b')' | b']' if open.last().is_some_and(|last| *last != b'{') => drop(open.pop()),
            b'}' => match open.iter().rposition(|bracket| *bracket == b'{') {
                Some(opening) => open.truncate(opening),
                None if spare_braces > 0 => spare_braces -= 1,
                None => return at,
            },
            _ => {}
        }
    }
    item.len()
}

/// Calls `visit` with each byte of code up to `last`, and with the innermost `{` that is open before it.
/// It stops once `visit` gives true, and gives the innermost `{` that is then open.
fn follow_braces(
    item: &str,
    last: usize,
    mut visit: impl FnMut(usize, u8, Option<Opening>) -> bool,
) -> Option<usize> {
    let mut open: Vec<Opening> = Vec::new();
    let mut line_indent = 0;
    let code = code_bytes(item).filter(|(_, byte)| !byte.is_ascii_whitespace());
    for (at, byte) in code.take_while(|&(at, _)| at <= last) {
        if item.is_char_boundary(at) {
            line_indent = indentation_before(item, at).unwrap_or(line_indent);
            if visit(at, byte, open.last().copied()) {
                break;
            }
        }
        match byte {
            b'{' => open.push(Opening { at, line_indent }),
            b'}' => drop(open.pop()),
            _ => {}
        }
    }
    open.last().map(|opening| opening.at)
}

#[derive(Clone, Copy)]
struct Opening {
    at: usize,
    line_indent: usize,
}

/// The `{` that the indentation shows to be left open, if that shows before the parser stopped.
fn unclosed_brace(item: &str, stopped_at: usize) -> Option<usize> {
    let mut is_found = stopped_at == item.len();
    let innermost = follow_braces(item, stopped_at, |at, byte, opening| {
        let Some((indent, opening)) = indentation_before(item, at).zip(opening) else { return false };
        // A closing brace may stand level with its opening, and nothing else may.
        let is_outside = opening.line_indent > 0 && indent + usize::from(byte == b'}') <= opening.line_indent;
        is_found |= is_outside;
        is_outside
    });
    innermost.filter(|_| is_found)
}

/// The first `}` that has no `{`, or after which the indentation goes on as if its block were still open.
fn stray_brace(item: &str, stopped_at: usize) -> Option<usize> {
    let mut stray = None;
    follow_braces(item, stopped_at, |at, byte, opening| {
        let block_goes_on = |opening: Opening| {
            let next_indent = next_code(item, at + 1).and_then(|next| indentation_before(item, next));
            next_indent > Some(opening.line_indent) && item[opening.at..at].contains('\n')
        };
        stray = (byte == b'}' && opening.is_none_or(block_goes_on)).then_some(at);
        stray.is_some()
    });
    stray
}
