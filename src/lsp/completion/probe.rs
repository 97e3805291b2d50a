//! Asks the checker what may stand at the cursor.
//!
//! A name that means nothing is put there, and the checker notes what it could have been instead. The line is often
//! unfinished, so several endings are tried until one of them parses.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use crate::check::{Choices, NameLog, check_noting_names};
use crate::diagnostic::{Error, Source};
use crate::lsp::cursor::Cursor;
use crate::syntax::scan::{code_bytes, is_in_word};
use crate::syntax::{self, Landmark, LandmarkKind};

const PROBE: &str = "unknown_name_at_the_cursor";

/// What the name may need after it, inside the brackets that are open on its line.
const AFTER_NAME: [&str; 6] = ["", "()", " = 0", " 0", " == 0", " {}"];
/// What the line may need after those brackets.
const AFTER_LINE: [&str; 5] = ["", " {}", " = 0", ": end", ": true"];

/// The contract or scenario that holds the cursor, cut at the word there.
pub struct Probe<'a> {
    cursor: &'a Cursor<'a>,
    before: &'a str,
    rest_of_line: &'a str,
    later_lines: &'a str,
}

impl<'a> Probe<'a> {
    /// `start` is where the word at the cursor starts. Gives nothing outside the braces of a contract or scenario.
    pub fn new(cursor: &'a Cursor, start: usize) -> Option<Self> {
        let text = &cursor.source.text;
        let Range { start: first, end: last } =
            syntax::item_ranges(cursor.source).into_iter().rfind(|item| item.start < start)?;
        let before = &text[first..start];
        if syntax::scan::open_braces(before) <= 0 {
            return None;
        }
        let after = text.get(cursor.offset()..last).unwrap_or_default().trim_start_matches(is_in_word);
        let (rest_of_line, later_lines) = after.split_at(after.find('\n').unwrap_or(after.len()));
        Some(Probe { cursor, before, rest_of_line, later_lines })
    }

    /// The declarations that hold the cursor, from the outermost.
    pub fn surroundings(&self) -> Vec<LandmarkKind> {
        let closed =
            format!("{}{}", self.before, "\n}".repeat(syntax::scan::open_braces(self.before) as usize));
        let mut kinds = Vec::new();
        let mut level = syntax::outline(&Source::new("", closed));
        let holds_cursor = |landmark: &Landmark| landmark.span.trimmed().range().end > self.before.len();
        while let Some(landmark) = level.into_iter().rfind(holds_cursor) {
            kinds.push(landmark.kind);
            level = landmark.children;
        }
        kinds
    }

    /// The keywords that can go on with the line, as `breaks` can after a mistake's name.
    pub fn keywords(&self) -> Vec<String> {
        syntax::keywords_after(self.before).unwrap_or_default()
    }

    pub fn choices(&self) -> Option<Choices> {
        let line = &self.before[self.before.rfind('\n').map_or(0, |end| end + 1)..];
        let closers = closers(line);
        // The rest of the line may be there already, or just the brackets that an editor closes by itself.
        let kept = AFTER_NAME.map(|needed| format!("{needed}{}", self.rest_of_line));
        let made =
            AFTER_LINE.iter().flat_map(|last| AFTER_NAME.map(|needed| format!("{needed}{closers}{last}")));
        let line_start = self.before.len() - line.len();
        // Parsing costs much less than checking. An error on an earlier line says nothing about this one.
        let may_parse = |text: &String| {
            syntax::first_error_in(text).is_none_or(|at| !(line_start..text.len()).contains(&at))
        };
        let named = format!("{}{PROBE}", self.before);
        if !may_parse(&named) {
            return None;
        }
        let mut tried = BTreeSet::new();
        let endings = kept.into_iter().chain(made).filter(|ending| tried.insert(ending.clone()));
        let mut texts = endings.map(|ending| format!("{named}{ending}\n")).filter(may_parse);
        texts.find_map(|text| self.choices_in(Source::new("", text + self.later_lines)))
    }

    fn choices_in(&self, item: Arc<Source>) -> Option<Choices> {
        let analysis = self.cursor.analysis;
        let mut sources = vec![item];
        if !self.before.trim_start().starts_with("contract") {
            let contract = analysis.landmarks.iter().find(|one| one.kind == LandmarkKind::Contract)?;
            sources.push(Source::new("", contract.span.text()));
        }
        let names = NameLog::keeping();
        check_noting_names(&sources, analysis.texts.edition, &names, &mut Error::default());
        let (_, choices) = names.take().unknown.into_iter().rfind(|(span, _)| span.text().contains(PROBE))?;
        Some(choices)
    }
}

/// What closes the brackets that a line leaves open.
fn closers(line: &str) -> String {
    let mut open = Vec::new();
    for (at, byte) in code_bytes(line) {
        match byte {
            b'(' => open.push(')'),
            b'[' => open.push(']'),
            b'{' => open.push('}'),
            b'<' if ["list", "set", "table", "map"].iter().any(|name| line[..at].ends_with(name)) => {
                open.push('>')
            }
            _ if open.last() == Some(&char::from(byte)) => drop(open.pop()),
            _ => {}
        }
    }
    open.into_iter().rev().collect()
}
