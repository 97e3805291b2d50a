//! Starts a suite that needs nothing outside its own folder.

use std::fs;
use std::path::Path;

use super::tree::Tree;
use super::{BOOKS, Location, SETTINGS};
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
        let mut text = source.text.clone();
        if name == SETTINGS {
            let books = files.settings.phrasebooks.as_ref().map(|(_, node)| (node, BOOKS.to_string()));
            let books = books.filter(|_| files.books.iter().any(|book| book.source.is_some()));
            let renamed = files.settings.name_node.as_ref().map(|node| (node, name_for(folder)));
            let mut edits: Vec<_> =
                books.into_iter().chain(renamed).map(|(node, new)| (node.span(), new)).collect();
            edits.sort_by_key(|(span, _)| std::cmp::Reverse(span.range().start));
            edits.into_iter().for_each(|(span, new)| text.replace_range(span.range(), &new));
        }
        let path = root.join(name);
        let written =
            fs::create_dir_all(path.parent().unwrap_or(&root)).and_then(|()| fs::write(&path, text));
        written.map_err(|error| Diagnostic::io("write", &folder.join(name), &error))?;
    }
    Ok(if folder.exists() { staging.commit_into(SETTINGS) } else { staging.commit(SETTINGS) }?)
}

fn name_for(folder: &Path) -> String {
    let folder = folder.canonicalize().unwrap_or(folder.into());
    let name = folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let words: Vec<&str> = name
        .split(|one: char| !one.is_alphanumeric() && one != '_')
        .filter(|word| !word.is_empty())
        .collect();
    Some(words.join("-"))
        .filter(|name| is_slug(name) && name != "cases" && name.len() <= 100)
        .unwrap_or("my-suite".into())
}
