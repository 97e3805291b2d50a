//! A suite's own macros: those under `macros` in a book, and those in the files that its books share.

use std::collections::BTreeMap;

use super::facts::Facts;
use super::template::Template;
use crate::wording::template_text::TemplateText;

/// The name under which the engine keeps a book's `macros`.
pub const OWN_MACROS: &str = "#macros";

/// What each macro or file does, which counts as done by a template that uses it.
#[derive(Default)]
pub struct Macros {
    pub(super) own: BTreeMap<String, Facts>,
    pub(super) files: BTreeMap<String, Facts>,
    pub(super) sources: BTreeMap<String, TemplateText>,
}

impl Macros {
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.own.keys().map(String::as_str)
    }

    /// Imports the book's macros that the template names. `variables` hide those of the same name.
    pub(super) fn supply(&self, template: &mut Template, variables: &[&str]) {
        let is_used = |name: &&str| template.facts.names.contains(*name) && !variables.contains(name);
        let used: Vec<&str> = self.names().filter(is_used).collect();
        if !used.is_empty() {
            let import = format!("{{% from \"{OWN_MACROS}\" import {} %}}", used.join(", "));
            template.bounded.insert_str(0, &import);
            for (range, _) in &mut template.origins {
                *range = range.start + import.len()..range.end + import.len();
            }
        }
        used.iter().for_each(|name| template.facts.absorb(&self.own[*name]));
        self.absorb_files(&mut template.facts);
    }

    pub(super) fn absorb_files(&self, facts: &mut Facts) {
        let imported: Vec<&Facts> = facts.imports.iter().filter_map(|name| self.files.get(name)).collect();
        imported.into_iter().for_each(|other| facts.absorb(other));
    }
}
