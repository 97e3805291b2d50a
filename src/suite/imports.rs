//! Finds the files of macros that a suite's templates import.

use std::path::Path;
use std::sync::Arc;

use crate::diagnostic::Source;
use crate::syntax::is_slug;

/// The built-in macros have these names, whatever lies beside the books.
const BUILT_IN: [&str; 2] = ["numbers", "types"];
const MOST_FILES: usize = 64;

/// The files that `sources` import, each after those that it imports itself. `read` gives one, if it is there.
///
/// A file that nothing imports is no part of the suite.
pub fn shared_files<'s>(
    sources: impl IntoIterator<Item = &'s Arc<Source>>,
    read: &mut dyn FnMut(&Path) -> Option<Arc<Source>>,
) -> Vec<(String, Arc<Source>)> {
    let mut search = Search { read, tried: Vec::new(), found: Vec::new() };
    sources.into_iter().for_each(|source| search.follow(&source.text));
    search.found
}

struct Search<'r> {
    read: &'r mut dyn FnMut(&Path) -> Option<Arc<Source>>,
    tried: Vec<String>,
    found: Vec<(String, Arc<Source>)>,
}

impl Search<'_> {
    fn follow(&mut self, text: &str) {
        for name in imported_names(text) {
            if self.tried.len() == MOST_FILES || self.tried.iter().any(|known| known == name) {
                continue;
            }
            self.tried.push(name.into());
            if let Some(file) = (self.read)(Path::new(&format!("{name}.jinja"))) {
                self.follow(&file.text);
                self.found.push((name.into(), file));
            }
        }
    }
}

/// The quotes around a name may be escaped or doubled, since a template stands in YAML or in a string.
fn imported_names(text: &str) -> impl Iterator<Item = &str> {
    text.split("{%").skip(1).filter_map(|tag| {
        let tag = tag.trim_start_matches(['-', '+']).trim_start();
        let quoted = tag.strip_prefix("from").or(tag.strip_prefix("import"))?.split_whitespace().next()?;
        let name = quoted.trim_matches(['"', '\'', '\\']);
        Some(name.strip_suffix(".jinja").unwrap_or(name))
            .filter(|name| is_slug(name) && !BUILT_IN.contains(name))
    })
}
