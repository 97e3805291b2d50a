//! Renames a thing in all of a suite's files. It tries the result first, and refuses one that would break the suite.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::json;

use super::analysis::Analysis;
use super::client;
use super::cursor::Cursor;
use super::index::{Index, Occurrence, Role};
use super::positions::Locator;
use crate::check::{Referent, ReferentKind, Side};
use crate::diagnostic::{Error, Place, Span};
use crate::input::yaml;
use crate::suite::{Unsaved, real_path};
use crate::syntax::scan::is_in_word;
use crate::syntax::{self, is_name, is_slug};
use crate::value::Json;

const PLACES_LISTED: usize = 3;

pub fn prepare(cursor: &Cursor, locator: &mut Locator) -> Result<Json, String> {
    let Some(name) = cursor.name() else { return Ok(Json::Null) };
    check_renamable(cursor.analysis, &name.referent)?;
    Ok(json!({"range": locator.range(&name.span), "placeholder": name.span.text()}))
}

pub fn rename(
    cursor: &Cursor,
    locator: &mut Locator,
    new_name: &str,
    unsaved: &Unsaved,
) -> Result<Json, String> {
    let analysis = cursor.analysis;
    let referent = &cursor.name().ok_or("there is no name here to rename")?.referent;
    check_renamable(analysis, referent)?;
    check_spelling(&referent.kind, new_name)?;
    check_all_read(analysis)?;
    let edits = edits(&analysis.index, referent, new_name);

    let edited = with_edits(unsaved, &edits);
    let after = Analysis::new(analysis.project.clone(), analysis.project.read(&edited));
    let (errors_before, _) = analysis.project.check(unsaved);
    let (errors_after, _) = analysis.project.check(&edited);
    let is_new = |message: &&str| errors_before.messages().all(|old| old != *message);
    if let Some(message) =
        errors_after.messages().find(is_new).filter(|_| errors_after.len() > errors_before.len())
    {
        return Err(format!("this rename would cause an error: {message}"));
    }
    if bindings(&analysis.index) != bindings(&after.index) {
        return Err(format!("`{new_name}` already means something else where `{}` is used", referent.name));
    }
    for caution in [prose_left(&after, referent, analysis), pool_changed(analysis, referent, new_name)] {
        caution.inspect(|caution| client::show_warning(caution));
    }
    Ok(locator.workspace_edit(&edits))
}

fn check_renamable(analysis: &Analysis, referent: &Referent) -> Result<(), String> {
    let name = &referent.name;
    match referent.kind {
        ReferentKind::Family => Ok(()),
        ReferentKind::Pool => {
            Err(format!("the pool `{name}` is named for what it serves; rename that instead"))
        }
        _ if analysis.index.built_in.contains(referent) => Err(format!("`{name}` is a built-in name")),
        _ if analysis.index.declaration_of(referent).is_none() => {
            Err(format!("this suite does not declare `{name}`"))
        }
        _ => Ok(()),
    }
}

fn check_spelling(kind: &ReferentKind, name: &str) -> Result<(), String> {
    use ReferentKind::{Family, Invariant, Mistake, Phrasing, Remark, Rule, Scenario, Theme};
    match kind {
        Invariant | Mistake | Scenario | Family | Theme | Rule | Remark | Phrasing => is_slug(name)
            .then_some(())
            .ok_or(format!("`{name}` cannot be a name; use letters, digits and hyphens")),
        _ if is_name(name) => Ok(()),
        _ => Err(format!("`{name}` cannot be a name; use letters, digits and `_`, and start with no digit")),
    }
}

/// A use in a part that cannot be read would be left with the old name.
fn check_all_read(analysis: &Analysis) -> Result<(), String> {
    let texts = &analysis.texts;
    let mut errors = Error::default();
    texts.scenarios.iter().for_each(|source| drop(syntax::parse(source, &mut errors)));
    for source in texts.books.iter().flat_map(|book| &book.source).chain(&texts.settings) {
        errors.keep(yaml::parse(source));
    }
    match errors.iter().next().map(|error| &error.place) {
        Some(Place::Span(span)) => Err(format!("mend the syntax error at {span} first")),
        Some(_) => Err("mend the suite's syntax errors first".into()),
        None => Ok(()),
    }
}

/// They are in the order of the index.
fn edits(index: &Index, referent: &Referent, new_name: &str) -> Vec<(Span, String)> {
    let has_same_place = |one: &Occurrence, other: &Occurrence| {
        one.span.source.path == other.span.source.path && one.span.range() == other.span.range()
    };
    let mut edits = Vec::new();
    for at_one_place in index.occurrences.chunk_by(has_same_place) {
        let old_name = &referent.name;
        let text = match at_one_place {
            // `{ id }` stands for `{ id: id }`, and only one of the two changes.
            [field, _] if field.referent == *referent => format!("{new_name}: {old_name}"),
            [_, value] if value.referent == *referent => format!("{old_name}: {new_name}"),
            all if all.iter().any(|one| one.referent == *referent) => new_name.into(),
            _ => continue,
        };
        edits.push((at_one_place[0].span.clone(), text));
    }
    edits
}

fn with_edits(unsaved: &Unsaved, edits: &[(Span, String)]) -> Unsaved {
    let mut edited = unsaved.clone();
    for in_one_file in edits.chunk_by(|(one, _), (other, _)| one.source.path == other.source.path) {
        let source = &in_one_file[0].0.source;
        let mut text = source.text.clone();
        in_one_file.iter().rev().for_each(|(span, new_text)| text.replace_range(span.range(), new_text));
        edited.insert(real_path(Path::new(&source.path)), text.into());
    }
    edited
}

/// For each name in order, the first that means the same. A rename must not change this.
fn bindings(index: &Index) -> Vec<usize> {
    let mut first_with: BTreeMap<&Referent, usize> = BTreeMap::new();
    let names = index.occurrences.iter().filter(|one| !matches!(one.role, Role::Pool));
    names.enumerate().map(|(at, one)| *first_with.entry(&one.referent).or_insert(at)).collect()
}

/// A model sees some names in JSON, so the books' prose may use them too. Only the author can tell where.
fn prose_left(after: &Analysis, referent: &Referent, before: &Analysis) -> Option<String> {
    let contract = before.contract()?;
    let is_tool =
        |name: &str| contract.routine(name).is_some_and(|at| contract.routines[at].side == Side::Tool);
    let name = &*referent.name;
    let is_seen_by_model = match &referent.kind {
        ReferentKind::StateField | ReferentKind::Field(_) | ReferentKind::Member(_) => true,
        ReferentKind::Routine => is_tool(name),
        ReferentKind::Parameter(routine) => is_tool(routine),
        _ => false,
    };
    let mut places = Vec::new();
    for source in after.texts.books.iter().flat_map(|book| &book.source).filter(|_| is_seen_by_model) {
        // Chinese has no spaces, so a Latin name may touch its characters.
        let goes_on = |character: char| is_in_word(character) && character.is_ascii() == name.is_ascii();
        let file = Path::new(&source.path).file_name()?.to_string_lossy();
        for (at, _) in source.text.match_indices(name) {
            let is_whole =
                !source.text[..at].ends_with(goes_on) && !source.text[at + name.len()..].starts_with(goes_on);
            if is_whole && after.index.at(source, at).is_none() {
                places.push(format!("{file}:{}", source.line_and_column(at).0));
            }
        }
    }
    places.dedup();
    let more = if places.len() > PLACES_LISTED { " and elsewhere" } else { "" };
    places.truncate(PLACES_LISTED);
    let places = Some(places.join(", ")).filter(|places| !places.is_empty())?;
    Some(format!(
        "`{name}` still stands in the wording, at {places}{more}. Change it there if it means the same."
    ))
}

/// A pool serves every field and parameter of its name, so a rename can take one from it or give one to it.
fn pool_changed(before: &Analysis, referent: &Referent, new_name: &str) -> Option<String> {
    if !matches!(
        referent.kind,
        ReferentKind::StateField | ReferentKind::Field(_) | ReferentKind::Parameter(_)
    ) {
        return None;
    }
    let is_affected = |pool: &&Occurrence| {
        pool.referent.name == new_name
            || pool.referent.name == referent.name && pool.referent.kind == ReferentKind::Pool
    };
    let pool =
        before.index.occurrences.iter().filter(|one| matches!(one.role, Role::Pool)).find(is_affected)?;
    let name = &pool.referent.name;
    Some(format!(
        "`pool {name}` serves everything named `{name}`, so this rename may change what `generate` draws."
    ))
}
