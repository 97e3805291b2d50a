//! Definitions, references and the other uses of a name in its file.

use super::cursor::Cursor;
use super::index::{Occurrence, Role};
use super::positions::Locator;
use crate::value::Json;

/// From a use, its declaration and then its wording in each book. From one of those, the others.
pub fn definitions(cursor: &Cursor, locator: &mut Locator) -> Json {
    let Some(name) = cursor.name() else { return Json::Null };
    let all = || cursor.analysis.index.all_of(&name.referent);
    let declarations = all().filter(|one| one.is_declaration());
    let wordings = all()
        .filter(|one| matches!((&one.role, &name.role), (Role::Wording, Role::Use | Role::Declaration(_))));
    let mut targets: Vec<&Occurrence> = declarations.chain(wordings).collect();
    if targets.len() > 1 {
        targets.retain(|target| !std::ptr::eq(*target, name));
    }
    if targets.is_empty() {
        // A pool that serves several fields has no declaration but itself.
        targets.extend(all().find(|one| matches!(one.role, Role::Pool)));
    }
    targets.into_iter().map(|target| locator.location(&target.span)).collect()
}

pub fn references(cursor: &Cursor, locator: &mut Locator, with_declaration: bool) -> Json {
    let Some(name) = cursor.name() else { return Json::Null };
    let all = cursor.analysis.index.all_of(&name.referent);
    all.filter(|one| with_declaration || !one.is_declaration())
        .map(|one| locator.location(&one.span))
        .collect()
}

pub fn highlights(cursor: &Cursor, locator: &mut Locator) -> Json {
    let Some(name) = cursor.name() else { return Json::Null };
    let same = cursor.analysis.index.in_file(cursor.source).filter(|one| one.referent == name.referent);
    same.map(|one| serde_json::json!({"range": locator.range(&one.span)})).collect()
}
