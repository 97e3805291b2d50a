//! Starts a suite that needs nothing outside its own folder.

use std::fs;
use std::path::Path;

use super::tree::Tree;
use super::{BOOKS, Files, Location, SETTINGS};
use crate::diagnostic::{Diagnostic, Error, Result};
use crate::release::Staging;
use crate::syntax::is_slug;

/// Copies a suite, or the starter, and names the copy after its folder.
#[expect(clippy::disallowed_methods, reason = "it writes the new suite")]
pub fn create(folder: &Path, from: Option<Location>) -> Result<()> {
    let from = from.unwrap_or(Location { tree: Tree::Embedded, folder: "templates/starter".into() });
    let mut errors = Error::default();
    let files = from.read(&mut errors);
    let Some(files) = files.filter(|_| errors.is_empty()) else { return Err(errors) };
    let staging = Staging::guarded(folder, |folder, _| {
        Err(Diagnostic::new(format!("`{}` is not empty", folder.display()))
            .hint("nothing was touched; name a new folder"))
    })?;
    let root = staging.folder();
    for (name, source) in &files.named {
        let text = if name == SETTINGS {
            settings_of_copy(&source.text, &files, folder)
        } else {
            source.text.clone()
        };
        let path = root.join(name);
        let written =
            fs::create_dir_all(path.parent().unwrap_or(&root)).and_then(|()| fs::write(&path, text));
        written.map_err(|error| Diagnostic::io("write", &folder.join(name), &error))?;
    }
    // A folder that `suite.yaml` names must be there, even with no book in it.
    if files.settings.phrasebooks.is_some() {
        let made = fs::create_dir_all(root.join(BOOKS));
        made.map_err(|error| Diagnostic::io("write", &folder.join(BOOKS), &error))?;
    }
    Ok(if folder.exists() { staging.commit_into(SETTINGS) } else { staging.commit(SETTINGS) }?)
}

/// The text of `suite.yaml`, with the copy's name and with the folder that its phrasebooks are copied to.
fn settings_of_copy(original: &str, files: &Files, folder: &Path) -> String {
    let mut edits = Vec::new();
    if let Some((_, node)) = &files.settings.phrasebooks {
        edits.push((node.span().range(), BOOKS.to_string()));
    }
    if let Some(node) = &files.settings.name_node {
        edits.push((node.span().range(), name_for(folder)));
    }
    // The last comes first, so that no edit moves the place of another.
    edits.sort_by_key(|(range, _)| std::cmp::Reverse(range.start));
    let mut text = original.to_string();
    for (range, new) in edits {
        text.replace_range(range, &new);
    }
    text
}

fn name_for(folder: &Path) -> String {
    let folder = folder.canonicalize().unwrap_or(folder.into());
    let name = folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let words: Vec<&str> = name
        .split(|one: char| !one.is_alphanumeric() && one != '_')
        .filter(|word| !word.is_empty())
        .collect();
    Some(words.join("-"))
        .filter(|name| is_slug(name) && !name.eq_ignore_ascii_case("cases") && name.len() <= 100)
        .unwrap_or("my-suite".into())
}
