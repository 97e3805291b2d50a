//! Reports the rows that a run did not answer, and the responses that answer no row.

use super::labels;
use super::store::Store;
use crate::diagnostic::{Diagnostic, Error, Result, closest, count, listed, shorten};

/// How many missing ids a message names.
const NAMED: usize = 8;

/// The rows to which a run has no response.
#[derive(Clone, Default)]
pub struct MissingRows {
    rows: usize,
    first_ids: Vec<String>,
}

impl MissingRows {
    pub fn add(&mut self, id: &str) {
        self.rows += 1;
        if self.rows <= NAMED {
            self.first_ids.push(id.into());
        }
    }

    /// Reports the missing rows together with the responses that no row took, since a misspelt id causes one of each.
    pub fn report(&self, store: &Store, run: usize, errors: &mut Error) -> Result<()> {
        let path = &store.runs[run].file;
        for unknown in store.left_over(run)? {
            let message = format!("the release has no row `{}`", shorten(&unknown.id, 120));
            let hint = match closest(&unknown.id, self.first_ids.iter().map(String::as_str)) {
                Some(near) => format!("did you mean `{near}`?"),
                None => "these responses may be to another release".into(),
            };
            errors.push(Diagnostic::new(message).hint(hint).on_line(path, unknown.line));
        }
        if self.rows > 0 {
            let message = format!(
                "responses{} are missing for {}: {}{}",
                labels::within_its_file(&store.runs, run),
                count(self.rows, "row"),
                listed(&self.first_ids),
                if self.rows > NAMED { ", …" } else { "" }
            );
            let hint = "record a failed call as `{\"id\": …, \"error\": …}`, or score one language with `--lang`; \
                join a batch's output and error files into one";
            errors.push(Diagnostic::new(message).hint(hint).in_file(path));
        }
        Ok(())
    }
}
