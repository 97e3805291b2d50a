//! Columns of text for a terminal.

use unicode_width::UnicodeWidthStr;

use crate::diagnostic::printable;

/// Lays the rows out in columns: the first aligned to the left, and the others to the right. A row of one
/// cell, such as a heading, does not widen its column.
pub fn aligned(rows: &[Vec<String>]) -> String {
    let rows: Vec<Vec<String>> =
        rows.iter().map(|row| row.iter().map(|cell| one_line(cell)).collect()).collect();
    let width = |column: usize| {
        rows.iter()
            .filter(|row| row.len() > 1)
            .filter_map(|row| row.get(column))
            .map(|cell| cell.width())
            .max()
    };
    let widths: Vec<usize> = (0..).map_while(width).collect();
    let mut out = String::new();
    for row in &rows {
        for (column, cell) in row.iter().enumerate() {
            let padding = " ".repeat(widths.get(column).unwrap_or(&0).saturating_sub(cell.width()));
            out += &if column == 0 { format!("{cell}{padding}") } else { format!("  {padding}{cell}") };
        }
        out.truncate(out.trim_end_matches(' ').len());
        out.push('\n');
    }
    out
}

/// The text with its line breaks and control characters made visible.
pub fn one_line(text: &str) -> String {
    printable(text).replace('\n', "\\n")
}
