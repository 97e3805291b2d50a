//! `scenc fmt`, as an edit.

use super::analysis::FileKind;
use super::cursor::Cursor;
use super::positions::Locator;
use crate::syntax;
use crate::value::Json;

/// YAML stays as its author wrote it, and so does a file with a syntax error.
pub fn edits(cursor: &Cursor, locator: &mut Locator) -> Json {
    if cursor.file_kind() != FileKind::Scn {
        return Json::Null;
    }
    let Ok(new) = syntax::format(cursor.source) else { return Json::Null };
    let old = &cursor.source.text;
    // The lines before the first change and after the last stay, and with them the editor's marks.
    let lines = |text| str::split_inclusive(text, '\n');
    let head = shared_length(lines(old).zip(lines(&new)));
    let tail = shared_length(lines(&old[head..]).rev().zip(lines(&new[head..]).rev()));
    let edit = locator.edit(&cursor.source.span(head..old.len() - tail), &new[head..new.len() - tail]);
    Json::Array(if new == *old { Vec::new() } else { vec![edit] })
}

fn shared_length<'t>(pairs: impl Iterator<Item = (&'t str, &'t str)>) -> usize {
    pairs.take_while(|(old, new)| old == new).map(|(line, _)| line.len()).sum()
}
