//! Adds the key of a missing phrasing to a phrasebook.

use std::sync::Arc;

use serde_json::json;

use super::analysis::FileKind;
use super::client::Abilities;
use super::cursor::Cursor;
use super::positions::Locator;
use super::project::BookText;
use super::uri;
use crate::diagnostic::{Source, Span};
use crate::input::yaml::{self, Node};
use crate::value::Json;
use crate::wording::{MissingKey, missing_keys};

pub const KIND: &str = "quickfix";

/// What one book lacks.
struct Lack<'a> {
    book: &'a BookText,
    /// It is empty if the book has not been written yet.
    source: Arc<Source>,
    root: Option<Node>,
    keys: Vec<MissingKey>,
}

/// In a book, a fix for each key that it lacks. In other files, for those that the selected lines name.
pub fn offer(cursor: &Cursor, locator: &mut Locator, diagnostics: &Json, abilities: Abilities) -> Json {
    let books =
        cursor.analysis.texts.books.iter().filter(|book| book.source.is_some() || abilities.creates_files);
    let lacks: Vec<Lack> = books.filter_map(|book| lack_at(cursor, book)).collect();
    let mut fixes = Vec::new();
    let mut add_fix = |title: String, additions: &[(&Lack, &[MissingKey])]| {
        let keys = || additions.iter().flat_map(|(_, keys)| *keys);
        let is_mended = |diagnostic: &&Json| {
            let message = diagnostic["message"].as_str().unwrap_or_default();
            keys().any(|key| message.contains(&format!("`{}`", key.key)))
        };
        let mended: Vec<&Json> = diagnostics.as_array().into_iter().flatten().filter(is_mended).collect();
        if let Some(edit) = workspace_edit(additions, locator) {
            fixes.push(json!({"title": title, "kind": KIND, "diagnostics": mended, "edit": edit}));
        }
    };
    for lack in &lacks {
        let file = format!("{}.yaml", lack.book.language);
        for key in &lack.keys {
            add_fix(
                format!("Add `{}` under `{}` in {file}", key.key, key.section),
                &[(lack, std::slice::from_ref(key))],
            );
        }
        if lack.keys.len() > 1 {
            add_fix(format!("Add all {} missing keys to {file}", lack.keys.len()), &[(lack, &lack.keys)]);
        }
    }
    if lacks.len() > 1 {
        let everywhere: Vec<_> = lacks.iter().map(|lack| (lack, &lack.keys[..])).collect();
        add_fix("Add it to every phrasebook that lacks it".into(), &everywhere);
    }
    Json::Array(fixes)
}

fn lack_at<'a>(cursor: &Cursor, book: &'a BookText) -> Option<Lack<'a>> {
    let analysis = cursor.analysis;
    let is_in_book = cursor.file_kind() == FileKind::Book;
    let source = book.source.clone().unwrap_or_else(|| Source::new(book.path.to_string_lossy(), ""));
    let lines = cursor.source.line_around(cursor.selection.start).start
        ..=cursor.source.line_around(cursor.selection.end).end;
    let selected =
        analysis.index.in_file(cursor.source).filter(|one| lines.contains(&one.span.range().start));
    let names: Vec<&str> = selected.map(|one| &*one.referent.name).collect();
    let is_concerned = if is_in_book { Arc::ptr_eq(&source, cursor.source) } else { !names.is_empty() };
    if !is_concerned {
        return None;
    }
    let root = if source.text.trim().is_empty() { None } else { Some(yaml::parse(&source).ok()?) };
    let checked = analysis.checked.as_ref()?;
    let mut keys = missing_keys(&checked.contract, &checked.scenarios, &book.language, root.as_ref());
    let wants_all =
        is_in_book || cursor.file_kind() == FileKind::Settings && names.contains(&book.language.as_str());
    keys.retain(|key| wants_all || names.contains(&key.key.as_str()));
    (!keys.is_empty()).then_some(Lack { book, source, root, keys })
}

fn workspace_edit(additions: &[(&Lack, &[MissingKey])], locator: &mut Locator) -> Option<Json> {
    let edits = |(lack, keys): &(&Lack, &[MissingKey])| insertions(lack, keys);
    let by_book: Vec<Vec<(Span, String)>> = additions.iter().map(edits).collect::<Option<_>>()?;
    if additions.iter().all(|(lack, _)| lack.book.source.is_some()) {
        return Some(locator.workspace_edit(&by_book.concat()));
    }
    // Only this second form of an edit can make a file.
    let mut changes = Vec::new();
    for ((lack, _), edits) in additions.iter().zip(by_book) {
        if lack.book.source.is_none() {
            let address = uri::from_path(&lack.book.path);
            changes.push(json!({"kind": "create", "uri": address, "options": {"ignoreIfExists": true}}));
        }
        let edits: Vec<Json> = edits.iter().map(|(span, text)| locator.edit(span, text)).collect();
        changes.push(
            json!({"textDocument": {"uri": locator.uri(&lack.source), "version": null}, "edits": edits}),
        );
    }
    Some(json!({"documentChanges": changes}))
}

/// Gives nothing if the book has a shape that no lines can be added to.
fn insertions(lack: &Lack, keys: &[MissingKey]) -> Option<Vec<(Span, String)>> {
    let Lack { source, root, .. } = lack;
    let text = &source.text;
    let sections = root.as_ref().map(Node::pairs).unwrap_or_default();
    let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
    if lines.next().is_some_and(|first| first.starts_with(['{', '['])) {
        return None;
    }
    let margin = sections.first().map_or("", |(name, _)| indentation_of(name));
    let mut insertions = Vec::new();
    // All that goes at the end of the file is one insertion, with the new sections last.
    let mut ending = String::new();
    let mut new_sections = String::new();
    for name in ["steps", "tests", "operations", "questions", "remarks", "tools"] {
        let entries: Vec<String> = keys.iter().filter(|key| key.section == name).map(entry).collect();
        let lines = |indentation: &str| {
            entries.iter().map(|entry| format!("{indentation}{entry}\n")).collect::<String>()
        };
        let position = sections.iter().position(|(key, _)| key.as_text() == Some(name));
        let opening = position.and_then(|at| inside_braces(&sections[at].0));
        match (position.map(|at| (&sections[at].1, sections.get(at + 1))), opening) {
            _ if entries.is_empty() => {}
            (None, _) => new_sections += &format!("{margin}{name}:\n{}", lines(&format!("{margin}  "))),
            (Some((section, _)), Some(inside)) => {
                let separator = if section.pairs().is_empty() { "" } else { ", " };
                insertions.push((source.span(inside..inside), entries.join(", ") + separator));
            }
            (Some((section, next)), None) => {
                let own = section.pairs().first().map(|(key, _)| indentation_of(key).into());
                let lines = lines(&own.unwrap_or(format!("{margin}  ")));
                match next {
                    Some((next, _)) => {
                        let end = end_of_section(text, source.line_around(next.extent.range().start).start);
                        insertions.push((source.span(end..end), lines));
                    }
                    None => ending = lines,
                }
            }
        }
    }
    ending += &new_sections;
    if !ending.is_empty() {
        let line_end = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
        insertions.push((source.span(text.len()..text.len()), format!("{line_end}{ending}")));
    }
    Some(insertions)
}

/// The place just after the `{`, if this key's value is written in braces.
fn inside_braces(key: &Node) -> Option<usize> {
    let text = &key.extent.source.text;
    let value = text[key.extent.range().end..].trim_start().strip_prefix(':')?.trim_start();
    Some(text.len() - value.strip_prefix('{')?.len())
}

/// It prints every operand, as a phrasing must, and leaves the words to the author.
fn entry(MissingKey { key, variables, .. }: &MissingKey) -> String {
    let printed: String = variables.iter().map(|variable| format!(" {{{{ {variable} }}}}")).collect();
    let written = if crate::syntax::is_slug(key) { key.clone() } else { format!("\"{key}\"") };
    format!("{written}: \"TODO {key}{printed}\"")
}

fn indentation_of(key: &Node) -> &str {
    let source = &key.extent.source;
    let line = &source.text[source.line_around(key.extent.range().start)];
    &line[..line.len() - line.trim_start().len()]
}

/// The blank lines and comments just before a section belong to that, and not to the one before it.
fn end_of_section(text: &str, next_section: usize) -> usize {
    let lines = text[..next_section].split_inclusive('\n').rev();
    let between = lines.take_while(|line| line.trim().is_empty() || line.starts_with('#'));
    next_section - between.map(str::len).sum::<usize>()
}
