//! Holds the CSV file and the flat file against the JSONL file, row by row.

use super::faults::Faults;
use crate::diagnostic::{Error, shorten};
use crate::release::{Formulas, Release, Row, Rows};

/// The other files that hold the same rows.
pub fn open_copies(release: &Release, errors: &mut Error) -> Vec<Rows> {
    let about = &release.manifest.about;
    let mut open = |name: String| {
        let path = release.path(&name).ok().filter(|_| release.manifest.files.contains_key(&name))?;
        errors.keep(Rows::open(&path))
    };
    let csv = open(about.csv_name())
        .map(|csv| if about.csv_formulas == Formulas::Escape { csv.unescaping() } else { csv });
    csv.into_iter().chain(open(about.flat_name())).collect()
}

/// Compares the copy's next row with `row`. Gives false once the copy has lost its place, since comparing further
/// would only repeat the fault.
pub fn is_in_step(copy: &mut Rows, row: &Row, errors: &mut Error) -> bool {
    let next = copy.next();
    let mut faults = Faults { path: &copy.path, errors };
    let Some(next) = next else {
        faults.file(
            &copy.path,
            format!("`{}`: this file ends before that row of the JSONL file", shorten(&row.id, 120)),
        );
        return false;
    };
    let Some((line, copied)) = faults.errors.keep(next) else { return false };
    if let Some(column) = row.differing_column(&copied) {
        let name = copy.path.file_name().unwrap_or_default().to_string_lossy();
        faults.row(line, row, format!("`{column}` in `{name}` differs from the JSONL file"));
    }
    copied.id == row.id
}
