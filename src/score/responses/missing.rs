//! How pandas, R, databases and spreadsheets write a cell that holds nothing. `strict_scorer.py` has the same lists.

use crate::value::Json;

/// No model, run or reply is likely to be called so.
const MISSING: [&str; 6] = ["NA", "NaN", "nan", "<NA>", "#N/A", "\\N"];
/// In lower case. A spreadsheet writes "false" in its own language.
const NO_ERROR: &str = "na n/a nan nat <na> #n/a \\n none null nil no - 0 0.0 [] {} f false \
    falsch faux falso onwaar falskt falsk usann epätosi fałsz nepravda hamis yanliş yanlış ложь";

pub fn is_missing(cell: &str) -> bool {
    let cell = cell.trim();
    cell.is_empty() || MISSING.contains(&cell)
}

/// The cell as text, or `None` if it is empty or null.
pub fn label(value: Option<Json>) -> Option<String> {
    match value? {
        Json::Null => None,
        Json::String(text) => Some(text.trim().to_string()).filter(|text| !text.is_empty()),
        other => Some(other.to_string()),
    }
}

/// As [`label`], for a column that some rows leave out. There a word such as `NA` is nothing too.
pub fn optional_label(value: Option<Json>) -> Option<String> {
    label(value).filter(|label| !is_missing(label))
}

/// What an `error` cell says, unless that is "no error".
pub fn cause(error: Option<Json>) -> Option<String> {
    label(error).filter(|label| {
        let label = label.to_lowercase();
        NO_ERROR.split(' ').all(|word| word != label)
    })
}
